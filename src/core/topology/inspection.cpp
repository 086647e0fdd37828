#include "core/topology/inspection.hpp"

#include "core/base/bytes.hpp"
#include "core/base/file.hpp"
#include "core/base/variables.hpp"
#include "core/topology/job_cpus.hpp"
#include "core/topology/openmp.hpp"

namespace radixrank {
namespace {

constexpr std::string_view inspection_heading = "radixrank-inspection 1\n";

// From lists such as "mlx5_0:1,mlx5_1:1".
Words cards_named_by_variables() {
    Words names;
    for (const char *name : {"UCX_NET_DEVICES", "FI_CXI_DEVICE_NAME", "FI_VERBS_DEVICE_NAME",
                             "PSM3_NIC", "MV2_IBA_HCA", "OMPI_MCA_btl_openib_if_include"}) {
        const std::string list = variable_text(name);
        for (const auto item : split(list, ",:"))
            if (!item.empty() && !all_digits(item))
                names.emplace_back(item);
    }
    return names;
}

std::string node_bytes(const NodeTopology &machine, const std::string &host,
                       const CpuSet &job_cpus) {
    Words cores;
    for (const LocatedCore &core : located_cores(machine))
        cores.push_back(to_bytes(core.threads.ids(), core.location));
    Words cards;
    for (const NetworkCard &card : machine.network_cards())
        cards.push_back(to_bytes(card.names, card.model, card.is_fabric, card.near.ids()));
    return to_bytes(host, job_cpus.ids(), cores, cards);
}

// Returns the job's CPUs as its first rank saw them.
CpuSet read_node(const std::string &bytes, InspectedNode &node) {
    std::vector<int> job_cpus;
    std::vector<int> ids;
    Words cores;
    Words cards;
    from_bytes(bytes, node.host, job_cpus, cores, cards);
    for (const auto &item : cores) {
        LocatedCore &core = node.cores.emplace_back();
        from_bytes(item, ids, core.location);
        core.threads = CpuSet(ids);
    }
    for (const auto &item : cards) {
        NetworkCard &card = node.network_cards.emplace_back();
        from_bytes(item, card.names, card.model, card.is_fabric, ids);
        card.near = CpuSet(ids);
    }
    return CpuSet(job_cpus);
}

// A device cgroup for each rank shows each a part of the job's.
void add_new_gpus(const std::vector<Gpu> &gpus, std::vector<Gpu> &known) {
    for (const Gpu &gpu : gpus)
        if (std::none_of(known.begin(), known.end(),
                         [&](const Gpu &other) { return other.name == gpu.name; }))
            known.push_back(gpu);
}

void keep_cores_in(const CpuSet &cpus, std::vector<LocatedCore> &cores) {
    for (LocatedCore &core : cores)
        core.threads = core.threads & cpus;
    cores.erase(std::remove_if(cores.begin(), cores.end(),
                               [](const LocatedCore &core) { return core.threads.empty(); }),
                cores.end());
}

} // namespace

std::string inspect_this_process(int rank, const std::string &host, const std::string &gpu,
                                 bool describes_node) {
    const NodeTopology machine = NodeTopology::this_host(true);
    std::vector<CpuSet> masks = openmp_thread_masks();
    if (masks.empty())
        masks = {CpuSet::of_this_thread()};
    CpuSet cpus = openmp_places(AskRuntime::always);
    std::vector<std::vector<int>> threads;
    for (const CpuSet &mask : masks) {
        cpus |= mask;
        threads.push_back(mask.ids());
    }
    const GpuInventory inventory = machine.gpu_inventory();
    const Variables variables = gpu_variables_of_this_process();
    std::vector<Gpu> gpus = usable_gpus(inventory, variables);
    gpus.erase(std::remove_if(gpus.begin(), gpus.end(),
                              [&](const Gpu &own) { return !gpu.empty() && own.id != gpu; }),
               gpus.end());
    return to_bytes(rank, cpus.ids(), threads, serialize_gpus(gpus),
                    serialize_gpus(gpus_of_job(inventory, variables)), cards_named_by_variables(),
                    describes_node ? node_bytes(machine, host,
                                                cpus_of_job(machine, cpus, current_environment()))
                                   : std::string());
}

std::string inspection_file(const std::vector<std::string> &parts, const std::vector<int> &nodes) {
    return std::string(inspection_heading) + to_bytes(parts, nodes);
}

std::optional<std::vector<InspectedNode>> read_inspection(const std::string &path) {
    const std::string bytes = read_system_file(path);
    if (!starts_with(bytes, inspection_heading))
        return std::nullopt;
    Words parts;
    std::vector<int> node_of;
    from_bytes(std::string_view(bytes).substr(inspection_heading.size()), parts, node_of);
    std::vector<InspectedNode> nodes;
    std::vector<CpuSet> job_cpus;
    for (std::size_t process = 0; process < parts.size(); process++) {
        InspectedRank rank;
        std::vector<int> cpus;
        std::vector<std::vector<int>> threads;
        std::string own_gpus;
        std::string job_gpus;
        std::string description;
        from_bytes(parts[process], rank.rank, cpus, threads, own_gpus, job_gpus, rank.network_cards,
                   description);
        rank.cpus = CpuSet(cpus);
        for (const auto &ids : threads)
            rank.threads.emplace_back(ids);
        rank.gpus = deserialize_gpus(own_gpus);
        if (!description.empty())
            job_cpus.push_back(read_node(description, nodes.emplace_back()));
        InspectedNode &node = nodes.at(node_of.at(process));
        job_cpus[node_of[process]] |= rank.cpus;
        add_new_gpus(deserialize_gpus(job_gpus), node.gpus);
        node.ranks.push_back(rank);
    }
    for (std::size_t node = 0; node < nodes.size(); node++)
        keep_cores_in(job_cpus[node], nodes[node].cores);
    return nodes;
}

} // namespace radixrank
