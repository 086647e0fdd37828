#include "cli/machine_options.hpp"
#include "core/base/variables.hpp"
#include "core/config/environment.hpp"
#include "core/config/settings.hpp"
#include "core/launcher/launched_rank.hpp"
#include "core/launcher/own_order.hpp"
#include "core/order/order_spec.hpp"
#include "core/topology/job_cpus.hpp"
#include "core/topology/openmp.hpp"
#include "tool/bind/node_shares.hpp"
#include "tool/bind/pin_file.hpp"
#include "tool/bind/rank_variables.hpp"
#include "tool/draw/table.hpp"
#include "tool/launch/process.hpp"

namespace radixrank {
namespace {

constexpr int most_ranks_on_a_node = 16384;

LaunchedRank local_rank_from(const Arguments &arguments) {
    const auto told = LaunchedRank::of(current_environment());
    const bool is_alone = !is_rank_of_a_job(current_environment());
    const auto rank = arguments.number("--local-rank", 0);
    const auto ranks = arguments.number("--procs", 1, most_ranks_on_a_node);
    if (!told && !rank && !arguments.has("--dry-run") && (!is_alone || ranks > 1))
        throw Error("the launcher does not say which of a node's ranks this is.",
                    "Give --local-rank and --procs from its variables, in a script.");
    const LaunchedRank own{.rank = told ? told->rank : std::nullopt,
                           .ranks = told ? told->ranks : 0,
                           .local_rank = rank.value_or(told ? told->local_rank : 0),
                           .local_ranks = ranks.value_or(told                ? told->local_ranks
                                                         : is_alone && !rank ? 1
                                                                             : 0)};
    if (own.local_ranks == 0)
        throw Error("the launcher does not say how many ranks this node has.", "Give --procs N.");
    if (own.local_rank >= own.local_ranks || own.local_ranks > most_ranks_on_a_node)
        throw Error("the node has more than " +
                        counted(std::min(own.local_ranks, most_ranks_on_a_node), "rank") + ".",
                    "Correct --procs, or leave it out.");
    return own;
}

// A described node may be another than this one, so a dry run takes all of it.
NodeTopology job_part_of_node(const Arguments &arguments) {
    const bool with_gpus = !arguments.has("--no-gpu") && !arguments.has("--pin-only");
    const auto described = topology_from(arguments, with_gpus);
    NodeTopology machine = described ? *described : NodeTopology::this_host(with_gpus);
    if (described && arguments.has("--dry-run"))
        return machine;
    return machine.limited_to(
        cpus_of_job(machine, CpuSet::of_this_thread(), current_environment()));
}

// Whether each rank sees only its own. A query may load the scheduler, so it is the last resort.
bool launcher_binds_gpus(const GpuInventory &inventory, const std::vector<Gpu> &visible) {
    const auto rank = LaunchedRank::of(current_environment());
    if (rank && rank->launcher->binds_gpus)
        return rank->launcher->binds_gpus(current_environment());
    if (!rank || !rank->launcher->gpu_binding_query || rank->local_ranks == 1 || visible.empty() ||
        visible.size() == usable_gpus(inventory, {}).size())
        return false;
    const Launch query{.command = {"/bin/sh", "-c", rank->launcher->gpu_binding_query},
                       .environment = current_environment()};
    const int answer = run_logged(query, "/dev/null", 0).exit_status;
    if (answer > 1 && rank->local_rank == 0)
        say("warning: the launcher does not say whether it has bound the GPUs, so they are left "
            "alone.\nMake the command `" +
            std::string(rank->launcher->commands) + "` work in the job, or give --no-gpu.");
    return answer != 1;
}

std::vector<Gpu> gpus_to_hand_out(const Arguments &arguments, const Settings &settings,
                                  const NodeTopology &machine) {
    if (arguments.has("--gpu") && arguments.has("--no-gpu"))
        throw Error("--gpu and --no-gpu contradict each other.", "Leave out one.");
    if (arguments.has("--no-gpu") ||
        (settings.values.count("gpu") != 0 && !settings.gpu && !arguments.has("--gpu")))
        return {};
    const GpuInventory inventory = machine.gpu_inventory();
    auto gpus = gpus_to_share_out(inventory, gpu_variables_of_this_process());
    if (launcher_binds_gpus(inventory, gpus))
        return {};
    if (gpus.empty() && (arguments.has("--gpu") || settings.gpu))
        throw Error("a GPU is asked for, but the job has none on this node.",
                    "Ask the scheduler for some, or leave out --gpu and RADIXRANK_GPU.");
    return gpus;
}

ShareRequest share_request_from(const Arguments &arguments, const Settings &settings, int ranks) {
    ShareRequest request{.ranks = ranks,
                         .select = settings.select,
                         .cores_per_rank = arguments.number("--cores-per-rank", 1, 16384),
                         .reserved = core_request_from(arguments).reserved};
    if (arguments.has("--select")) {
        arguments.read("--select", OrderSpec::parse_levels);
        request.select = arguments.text("--select");
    }
    if (!request.cores_per_rank && settings.values.count("cores_per_rank") != 0)
        request.cores_per_rank = settings.cores_per_rank;
    if (const auto threads = threads_asked_for(current_environment());
        threads && !request.cores_per_rank && !request.select.empty())
        request.cores_per_rank =
            (*threads - 1) / arguments.number("--threads-per-core").value_or(1) + 1;
    return request;
}

std::string gpu_list(const Share &share) {
    return join(share.gpus, ",", [](const Gpu &gpu) { return gpu.id; });
}

std::string shares_table(const std::vector<Share> &shares, const ThreadRequest &threads) {
    std::vector<Row> rows = {{"local rank", "CPUs", "threads", "GPUs", "OMP_PLACES"}};
    for (const Share &share : shares) {
        Variables environment = current_environment();
        set_thread_variables(share.cores, threads, environment);
        rows.push_back({std::to_string(rows.size() - 1), share.cores.threads().text(),
                        printable(environment["OMP_NUM_THREADS"]),
                        share.gpus.empty() ? "-" : printable(gpu_list(share)),
                        threads.are_pinned ? printable(environment["OMP_PLACES"], SIZE_MAX) : "-"});
    }
    return aligned(rows);
}

void warn_of_crowding(const std::vector<Share> &shares, const NodeTopology &machine) {
    CpuSet used;
    for (const Share &share : shares)
        used |= share.cores.threads();
    const int threads = threads_asked_for(current_environment()).value_or(1);
    if (std::int64_t{threads} * count_of(shares) > used.size())
        say("warning: " + counted(count_of(shares), "rank") + " of " + counted(threads, "thread") +
            " share " + counted(used.size(), "CPU") + ", of the job's " +
            std::to_string(machine.usable_threads().size()) +
            " on this node.\nUse fewer ranks or threads, or give them more cores.");
}

// It leaves threads and GPUs as they would be without `bind`.
[[noreturn]] void pin_by_map(const Arguments &arguments) {
    const LaunchedRank own = LaunchedRank::of(current_environment()).value_or(LaunchedRank());
    const PinnedNode node = PinnedNode::read(arguments.required("--map"), own);
    if (node.cpus.empty() || arguments.launch_line.empty())
        throw Error("--pin-only needs a map with CPUs, and a program.", "Leave it out.");
    const CpuSet cpus =
        shares_on(node.cpus, job_part_of_node(arguments), {})[node.slot_of(own.rank.value_or(0))]
            .cores.threads();
    if (!cpus.bind_this_process())
        throw Error("the system forbids binding a rank to the CPUs " + cpus.text() + ".",
                    "Use the preload, which moves no process.", Fault::system);
    exec_launch({.command = arguments.launch_line, .environment = current_environment()});
}

int run_bind(const Arguments &arguments) {
    if (arguments.launch_line.empty() && !arguments.has("--dry-run"))
        throw Error("bind needs a program.",
                    "Put it after --, as in: mpiexec -n 4 radixrank bind -- ./app");
    if (arguments.has("--map"))
        ::setenv(pinned_by_map_variable, "1", 1);
    if (arguments.has("--pin-only"))
        pin_by_map(arguments);
    Settings settings;
    settings.load(Environment(own_entries()).values, ReadSite::if_needed);
    const ThreadRequest threads{.per_core = arguments.number("--threads-per-core"),
                                .are_pinned = arguments.has("--threads-per-core") ||
                                              variables_bind_threads()};
    const LaunchedRank own = local_rank_from(arguments);
    const ShareRequest request = share_request_from(arguments, settings, own.local_ranks);
    const auto mapped = arguments.has("--map")
                            ? std::optional(PinnedNode::read(arguments.text("--map"), own))
                            : std::nullopt;
    const NodeTopology machine = job_part_of_node(arguments);
    const auto gpus = gpus_to_hand_out(arguments, settings, machine);
    const auto shares = mapped && !mapped->cpus.empty() ? shares_on(mapped->cpus, machine, gpus)
                                                        : node_shares(machine, gpus, request);
    if (own.local_rank == 0)
        warn_of_crowding(shares, machine);
    if (arguments.has("--dry-run")) {
        print(own.local_rank == 0 ? shares_table(shares, threads) : "");
        return 0;
    }

    const Share &share = shares[mapped ? mapped->slot_of(own.rank.value_or(0)) : own.local_rank];
    if (!share.cores.threads().bind_this_process())
        throw Error(
            "the system forbids binding a rank to its share of the CPUs " +
                machine.usable_threads().text() + ".",
            "Let each rank use all of the job's: srun --cpu-bind=none. Check any --topology.",
            Fault::system);
    if (!share.gpus.empty())
        restrict_process_to_gpus(share.gpus.front().vendor, gpu_list(share).c_str());
    Launch launch{.command = arguments.launch_line, .environment = current_environment()};
    set_thread_variables(share.cores, threads, launch.environment);
    launch.environment[job_cpus_variable] = machine.usable_threads().text();
    // The library must not choose again.
    if (!settings.select.empty())
        launch.environment[variable_of("select")] = "none";
    if (settings.gpu)
        launch.environment[variable_of("gpu")] = "0";
    exec_launch(launch);
}

} // namespace

Command bind_command() {
    return {
        .name = "bind",
        .summary = "give each rank its cores and GPUs before it starts",
        .usage = "[OPTION...] -- PROGRAM [ARGUMENT...]",
        .description =
            "Stands between the launcher and the program. From the launcher's local rank it takes "
            "a share of the CPUs and GPUs that the job has on the node, sets the mask, "
            "OMP_NUM_THREADS and the GPU vendor's variable, and becomes the program. If "
            "OMP_PROC_BIND or OMP_PLACES asks for pinned threads, it sets their places too. "
            "It needs no preload, so it suits static programs too.\n"
            "By default the shares are equal, stay inside NUMA domains, and lie beside their GPUs. "
            "RADIXRANK_SELECT, RADIXRANK_CORES_PER_RANK and RADIXRANK_GPU stand for the options.",
        .options = {{"--select", "ORDER",
                     "the cores that `radixrank select` gives under this order"},
                    {"--cores-per-rank", "N",
                     "cores for each rank (an even share; with --select, OMP_NUM_THREADS or 1)"},
                    {"--map", "FILE",
                     "a map file: each rank takes the share of its slot, or the CPUs that the file "
                     "gives it"},
                    {"--pin-only", "", "with such CPUs, set no variable"},
                    {"--threads-per-core", "N", "pin N OpenMP threads on each core"},
                    {"--reserved", "LIST", "cores to leave out, by OS number, as in 0,8,16-17"},
                    {"--gpu", "", "fail if the job has no GPU"},
                    {"--no-gpu", "",
                     "leave the GPUs alone, and place ranks without regard to them"},
                    {"--procs", "N", "ranks on the node (as the launcher says)"},
                    {"--local-rank", "N", "which of them this is (likewise)"},
                    {"--topology", "FILE", "the node's hardware, from `lstopo FILE.xml`"},
                    {"--dry-run", "", "print every rank's share, and start nothing"}},
        .examples = {{"Share each node evenly", "srun --cpu-bind=none radixrank bind -- ./app"},
                     {"What would two ranks get on this node?",
                      "radixrank bind --procs 2 --dry-run"}},
        .run = run_bind};
}

} // namespace radixrank
