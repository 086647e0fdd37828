#include "core/topology/launched_rank.hpp"

#include "core/base/file.hpp"
#include "core/base/variables.hpp"

#include <array>
#include <climits>

#include <unistd.h>

namespace radixrank {
namespace {

struct LauncherVariables {
    const char *local_rank;
    const char *local_ranks;
};

// Slurm is last, because the others' ranks inherit its variables.
constexpr LauncherVariables launchers[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
    {"FLUX_TASK_LOCAL_ID", ""},
    {"SLURM_LOCALID", ""}};

// Otherwise a narrow mask is the user's, as from taskset. Open MPI 5, PALS and Flux do not say, and
// bind by default.
bool launcher_has_bound_rank() {
    constexpr std::array signs = {"OMPI_MCA_orte_bound_at_launch",
                                  "HYDRA_USER_PROVIDED_BINDING",
                                  "I_MPI_PIN_INFO",
                                  "PRTE_LAUNCHED",
                                  "PALS_RANKID",
                                  "FLUX_TASK_RANK"};
    return std::any_of(signs.begin(), signs.end(), variable);
}

std::optional<int> number_in(const char *name) {
    const auto number = parse_unsigned(trim(variable_text(name)), INT_MAX);
    return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

const LauncherVariables *own_launcher() {
    for (const auto &launcher : launchers)
        if (number_in(launcher.local_rank))
            return &launcher;
    return nullptr;
}

bool is_slurm(const LauncherVariables *launcher) { return launcher == std::end(launchers) - 1; }

// From a list such as "2(x3),1".
int slurm_tasks_on_this_node() {
    for (const char *name :
         {"SLURM_STEP_TASKS_PER_NODE", "SLURM_TASKS_PER_NODE", "SLURM_NTASKS_PER_NODE"}) {
        std::int64_t node = number_in("SLURM_NODEID").value_or(0);
        const std::string list = variable_text(name);
        for (const auto item : split(list, ",")) {
            const auto numbers = split(item, "(x)");
            const auto tasks = parse_unsigned(numbers.front(), INT_MAX);
            node -= static_cast<std::int64_t>(
                numbers.size() > 2 ? parse_unsigned(numbers[2], INT_MAX).value_or(1) : 1);
            if (tasks && (node < 0 || all_digits(list)))
                return static_cast<int>(*tasks);
        }
    }
    return 0;
}

// Flux does not say, but spreads ranks evenly unless it is told otherwise.
int flux_tasks_on_this_node() {
    const int ranks = number_in("FLUX_JOB_SIZE").value_or(0);
    const int nodes = std::max(number_in("FLUX_JOB_NNODES").value_or(1), 1);
    return ranks % nodes == 0 ? ranks / nodes : 0;
}

// Of all the step's ranks on this node: masks, or with map_cpu numbers.
CpuSet slurm_bindings() {
    const bool are_masks =
        variable_text("SLURM_CPU_BIND_TYPE").find("map_cpu") == std::string::npos;
    const std::string list = lower(variable_text("SLURM_CPU_BIND_LIST"));
    std::vector<int> ids;
    for (auto item : split(list, ",")) {
        item = take(item, "*");
        if (const auto id = parse_unsigned(item, 1 << 14); id && !are_masks)
            ids.push_back(static_cast<int>(*id));
        for (int place = 0; are_masks && place < count_of(item); place++) {
            const auto digit =
                std::string_view("0123456789abcdef").find(item[item.size() - 1 - place]);
            for (int bit = 0; digit != std::string_view::npos && bit < 4; bit++)
                if (digit >> bit & 1)
                    ids.push_back(4 * place + bit);
        }
    }
    return CpuSet(ids);
}

// Slurm's CPUs may be cores or threads, which is no doubt only if a cgroup holds that many.
bool step_has_all_of(const NodeTopology &machine) {
    const int cpus = number_in("SLURM_CPUS_ON_NODE").value_or(0);
    return cpus >= (machine.has_forbidden_threads() ? count_of(machine.cores())
                                                    : machine.usable_threads().size());
}

} // namespace

RankAncestors RankAncestors::of_this_process() {
    const LauncherVariables *launcher = own_launcher();
    int outermost = getpid();
    if (!launcher)
        return {.outermost = outermost, .launcher = 0};
    const std::string entry = std::string(1, '\0') + launcher->local_rank + "=" +
                              variable_text(launcher->local_rank) + '\0';
    int process = getppid();
    while (process > 1) {
        const std::string folder = "/proc/" + std::to_string(process);
        if (('\0' + read_system_file(folder + "/environ")).find(entry) == std::string::npos)
            break;
        outermost = process;
        const std::string status = read_system_file(folder + "/stat"); // PID (NAME) STATE PARENT
        const auto fields = words_of(std::string_view(status).substr(status.rfind(')') + 1));
        process = fields.size() > 1
                      ? static_cast<int>(parse_unsigned(fields[1], INT_MAX).value_or(0))
                      : 0;
    }
    return {.outermost = outermost, .launcher = process};
}

std::optional<LaunchedRank> LaunchedRank::of_this_process() {
    const LauncherVariables *launcher = own_launcher();
    if (!launcher)
        return std::nullopt;
    const int local_rank = number_in(launcher->local_rank).value_or(0);
    return LaunchedRank{.local_rank = local_rank,
                        .local_ranks =
                            number_in(launcher->local_ranks)
                                .value_or(is_slurm(launcher) ? slurm_tasks_on_this_node()
                                                             : flux_tasks_on_this_node())};
}

CpuSet cpus_of_job(const NodeTopology &machine, const CpuSet &masks) {
    if (const auto from_bind = variable(job_cpus_variable))
        return CpuSet::parse(*from_bind);
    const LauncherVariables *launcher = own_launcher();
    if (!launcher)
        return masks;
    if (is_slurm(launcher)) {
        CpuSet bound = slurm_bindings();
        if (bound.empty())
            return masks;
        return step_has_all_of(machine) ? machine.usable_threads() : bound |= masks;
    }
    const CpuSet wider = launcher_has_bound_rank()
                             ? CpuSet::of_thread(RankAncestors::of_this_process().launcher)
                             : CpuSet();
    return wider.empty() ? masks : wider;
}

} // namespace radixrank
