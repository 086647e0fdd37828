#include "tool/export/export.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "tool/export/bindings.hpp"
#include "tool/export/gpu_script.hpp"
#include "tool/export/node_sequence.hpp"

namespace radixrank {
namespace {

// The placement rank by rank.
class View {
public:
    explicit View(const ExportRequest &request)
        : request_(request), slots_(request.map.slots_by_rank()) {}

    int ranks() const { return count_of(slots_); }
    int per_node() const { return count_of(request_.slot_cores); }
    int nodes() const { return ranks() / per_node(); }
    int node_of(int rank) const { return slots_[rank] / per_node(); }
    const SlotCores &cores_of(int rank) const {
        return request_.slot_cores[slots_[rank] % per_node()];
    }

    std::string host(int node, const char *stand_in = "node") const {
        return request_.hosts.empty() ? stand_in + std::to_string(node) : request_.hosts[node];
    }

    std::string host_advice() const {
        return request_.hosts.empty() ? "warning: the hosts are called node0, node1, ... here.\n"
                                        "Give their names with --hosts or --hostfile."
                                      : "";
    }

    NodeSequence node_sequence() const {
        std::vector<int> nodes = slots_;
        for (int &node : nodes)
            node /= per_node();
        return NodeSequence(nodes);
    }

    // A node's cores in the order of its ranks; nothing if that differs between nodes.
    std::optional<std::vector<SlotCores>> common_cores() const {
        std::vector<std::vector<int>> local(nodes());
        for (const int slot : slots_)
            local[slot / per_node()].push_back(slot % per_node());
        if (std::count(local.begin(), local.end(), local.front()) != nodes())
            return std::nullopt;
        std::vector<SlotCores> slot_cores;
        for (const int cores_of_slot : local.front())
            slot_cores.push_back(request_.slot_cores[cores_of_slot]);
        return slot_cores;
    }

    std::vector<SlotCores> one_list(const std::string &launcher) const {
        if (auto slot_cores = common_cores())
            return *slot_cores;
        throw Error(
            launcher + " takes one list of cores for all nodes, and this map needs a " +
                "different one on each.",
            "Use the preload or a rankfile, or add --no-bind to place ranks on nodes only.");
    }

private:
    const ExportRequest &request_;
    std::vector<int> slots_;
};

std::string hostfile_advice(const std::string &use) {
    return "this map needs a host file too.\nWrite one with --format hostfile, and " + use + ".";
}

std::string both(const std::string &advice, const std::string &more) {
    return advice + (advice.empty() || more.empty() ? "" : "\n") + more;
}

// Adds `option` with the hosts' names, unless they are too many for a command line.
void add_hosts(Export &result, const ExportRequest &request, const std::string &option,
               const std::string &file_option) {
    const std::string hosts = join(request.hosts, ",");
    if (!fits_one_argument(hosts))
        result.advice = "warning: the hosts are left out, since Linux allows an argument 128 KiB.\n"
                        "List them in a file, one a line, and pass it with " +
                        file_option + ".";
    else if (!hosts.empty())
        result.text += " " + option + " " + hosts;
}

// For a format that goes on a command line.
template <Export (*Write)(const ExportRequest &)>
Export as_arguments(const ExportRequest &request) {
    Export result = Write(request);
    for (const auto word : split(result.text, " \n"))
        if (!fits_one_argument(word))
            throw Error("this export needs an argument of " + std::to_string(word.size()) +
                            " bytes, and Linux allows 128 KiB.",
                        "Use the preload.");
    return result;
}

Export cray(const ExportRequest &request) {
    const auto &ranks = request.map.ranks_by_slot();
    std::string text;
    for (std::size_t slot = 0; slot < ranks.size(); slot++)
        text += std::to_string(ranks[slot]) +
                ((slot + 1) % request.slot_cores.size() == 0 ? "\n" : ",");
    return {text, ""};
}

Export slurm(const ExportRequest &request) {
    const View view(request);
    const NodeSequence nodes = view.node_sequence();
    const int plane = nodes.plane();
    std::string text = "--ntasks=" + std::to_string(view.ranks());
    if (plane == 0)
        text += " --distribution=arbitrary";
    else
        text += " --nodes=" + std::to_string(view.nodes()) +
                " --ntasks-per-node=" + std::to_string(view.per_node()) +
                " --distribution=plane=" + std::to_string(plane);
    // It counts hardware threads, and confines the step to that many of Slurm's own choice. So
    // beside masks it is safe only if that choice is the whole node.
    int cpus = 0;
    for (const SlotCores &cores_of_slot : request.slot_cores)
        cpus = std::max(cpus, cores_of_slot.threads().size());
    const bool is_whole_node = cpus == count_of(request.slot_cores.front().cores) &&
                               cpus * view.per_node() == request.cores_of_node;
    if (cpus > 1 && (!request.bind || is_whole_node))
        text += " --cpus-per-task=" + std::to_string(cpus);
    if (request.bind) {
        const auto slot_cores = view.one_list("Slurm");
        const bool single = cpus == 1;
        text +=
            " --cpu-bind=" + (single ? map_cpu(slot_cores) : "mask_cpu:" + mask_list(slot_cores));
    }
    return {text + "\n", both(nodes.check_for_slurm(),
                              plane == 0 ? hostfile_advice("name it in SLURM_HOSTFILE") : "")};
}

Export map_list(const ExportRequest &request) {
    return {map_cpu(View(request).one_list("Slurm")) + "\n", ""};
}

Export masks(const ExportRequest &request) {
    return {"mask_cpu:" + mask_list(View(request).one_list("Slurm")) + "\n", ""};
}

Export hostfile(const ExportRequest &request) {
    const View view(request);
    std::string text;
    for (int rank = 0; rank < view.ranks(); rank++)
        text += view.host(view.node_of(rank)) + "\n";
    // With a plane, the format slurm needs no such file.
    const NodeSequence nodes = view.node_sequence();
    return {text, both(view.host_advice(), nodes.plane() == 0 ? nodes.check_for_slurm() : "")};
}

Export rankfile(const ExportRequest &request) {
    const View view(request);
    std::string text;
    for (int rank = 0; rank < view.ranks(); rank++) {
        text += "rank " + std::to_string(rank) + "=" + view.host(view.node_of(rank), "+n") +
                " slot=" +
                (request.bind ? rankfile_cores(view.cores_of(rank))
                              : "0-" + std::to_string(request.cores_of_node - 1)) +
                "\n";
    }
    return {text, request.bind ? "" : "Open MPI 5 takes this file only beside --bind-to none."};
}

// Hydra goes round its host file, and starts one proxy per line. So each host gets a single line
// where that can give the map, and otherwise one for each run of its ranks.
Export hydra(const ExportRequest &request) {
    const View view(request);
    const NodeSequence nodes = view.node_sequence();
    const int plane = nodes.plane();
    const int lines_end = plane > 0 ? plane * view.nodes() : view.ranks();
    std::string text;
    for (int line = 0, first = 0; first < lines_end; line++) {
        const auto [node, length] = nodes.runs()[line];
        std::vector<SlotCores> slot_cores;
        for (int round = first; round < view.ranks(); round += lines_end)
            for (int rank = round; rank < round + length; rank++)
                slot_cores.push_back(view.cores_of(rank));
        text += view.host(node) + ":" + std::to_string(length) +
                (request.bind ? " binding=" + hydra_binding(slot_cores) : "") + "\n";
        first += length;
    }
    return {text, both(view.host_advice(), nodes.check_for_hydra())};
}

Export intel(const ExportRequest &request) {
    const View view(request);
    const int plane = view.node_sequence().plane();
    Export result = {"-n " + std::to_string(view.ranks()), ""};
    if (plane > 0) {
        result.text += " -ppn " + std::to_string(plane);
        add_hosts(result, request, "-hosts", "-f");
    } else {
        result.advice = hostfile_advice("pass it with -machinefile");
    }
    // Under a scheduler it would otherwise ignore -ppn.
    result.text += " -genv I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0";
    // I_MPI_PIN_PROCESSOR_LIST would be sorted.
    if (request.bind)
        result.text += " -genv I_MPI_PIN=1 -genv I_MPI_PIN_DOMAIN=[" +
                       mask_list(view.one_list("Intel MPI")) + "]";
    result.text += '\n';
    return result;
}

Export flux(const ExportRequest &request) {
    const View view(request);
    const NodeSequence nodes = view.node_sequence();
    std::string taskmap = nodes.plane() > 0 ? "cyclic:" + std::to_string(nodes.plane())
                                            : "'manual:" + nodes.flux_taskmap() + "'";
    std::string advice;
    if (!fits_one_argument("--taskmap=" + taskmap)) {
        taskmap = "hostfile:radixrank.hosts";
        advice = hostfile_advice("call it radixrank.hosts");
    }
    std::string text = "--nodes=" + std::to_string(view.nodes()) +
                       " --ntasks=" + std::to_string(view.ranks()) +
                       " --exclusive --taskmap=" + taskmap;
    if (request.bind)
        text += " -o mpibind=off -o 'cpu-affinity=map:" +
                join(view.one_list("Flux"), ";",
                     [](const SlotCores &s) { return s.threads().text(); }) +
                "'";
    return {text + "\n", advice};
}

Export pals(const ExportRequest &request) {
    const View view(request);
    if (view.node_sequence().plane() != view.per_node())
        throw Error("PALS fills one node after another, and this map does not.",
                    "Use the preload. With Cray MPICH, launch with the export of --order packed, "
                    "and give this map in the format cray.");
    Export result = {
        "-n " + std::to_string(view.ranks()) + " --ppn " + std::to_string(view.per_node()), ""};
    add_hosts(result, request, "--hosts", "--hostfile");
    const auto cpus_of = [](const SlotCores &cores_of_slot) {
        return cores_of_slot.threads().text();
    };
    result.text += " --cpu-bind " +
                   (request.bind ? "list:" + join(view.one_list("PALS"), ":", cpus_of) : "none") +
                   "\n";
    return result;
}

} // namespace

const std::vector<ExportFormat> &export_formats() {
    static const std::vector<ExportFormat> formats = {
        {"slurm", "options for srun", as_arguments<slurm>},
        {"map_cpu", "a value for srun's --cpu-bind; it places ranks inside a node only",
         as_arguments<map_list>},
        {"mask_cpu", "the same as masks, for ranks of several cores or threads",
         as_arguments<masks>},
        {"hostfile", "each rank's host, for SLURM_HOSTFILE with srun -m arbitrary", hostfile},
        {"rankfile", "for Open MPI's -rf FILE (4) or --map-by rankfile:file=FILE (5)", rankfile},
        {"hydra", "a host file with bindings, for MPICH's mpiexec -f FILE", hydra},
        {"cray", "MPICH_RANK_ORDER, for MPICH_RANK_REORDER_METHOD=3; also a map file", cray},
        {"intel", "options for Intel MPI's mpiexec", as_arguments<intel>},
        {"flux", "options for flux run", as_arguments<flux>},
        {"pals", "options for the mpiexec of HPE's PALS, as on Aurora and Polaris",
         as_arguments<pals>},
        {"gpu", "a wrapper script that gives each rank its GPU; it needs --topology", gpu_script},
    };
    return formats;
}

const ExportFormat &export_format(std::string_view name) {
    std::vector<std::string> names;
    for (const auto &format : export_formats()) {
        if (replaced(lower(name), "-", "_") == format.name)
            return format;
        names.emplace_back(format.name);
    }
    throw Error("there is no format " + quote(name) + ".",
                did_you_mean(name, names) + "The formats are " + join(names, ", ") + ".");
}

} // namespace radixrank
