#include "core/launcher/slurm_step.hpp"

#include "core/launcher/named_cpus.hpp"

#include <climits>

namespace radixrank {
namespace {

int count_in(std::string_view text, int otherwise) {
    return static_cast<int>(parse_unsigned(trim(text), INT_MAX).value_or(otherwise));
}

std::vector<int> cpus_in_map(std::string_view list) {
    std::vector<int> ids;
    for (auto item : split(list, ","))
        if (const auto id = parse_unsigned(take(item, "*"), 1 << 14))
            ids.push_back(static_cast<int>(*id));
    return ids;
}

int width_of_slurms_masks(std::string_view list) {
    const auto masks = split(list, ",");
    for (const auto mask : masks)
        if (!starts_with(mask, "0x") || mask.size() != masks.front().size() ||
            mask.find_first_not_of("0123456789ABCDEF", 2) != std::string_view::npos)
            return 0;
    return 4 * (count_of(masks.front()) - 2);
}

} // namespace

SlurmStep::SlurmStep(const Variables &variables) {
    const auto text = [&](const std::string &name) { return value_of(variables, name); };
    node_name = text("SLURMD_NODENAME");
    if (!text("SLURM_TOPOLOGY_ADDR").empty() && !text("SLURM_TOPOLOGY_ADDR_PATTERN").empty())
        switch_address = text("SLURM_TOPOLOGY_ADDR") + " " + text("SLURM_TOPOLOGY_ADDR_PATTERN");
    const std::string list = text("SLURM_CPU_BIND_LIST");
    const bool is_map = text("SLURM_CPU_BIND_TYPE").find("map_cpu") != std::string::npos;
    bound_cpus = is_map ? cpus_in_map(list) : cpus_in_masks(list);
    width_of_own_masks = width_of_slurms_masks(list);
    cpus_on_node = count_in(text("SLURM_CPUS_ON_NODE"), 0);
}

bool slurm_binds_gpus(const Variables &variables) {
    const auto has = [&](const char *name, const char *word) {
        return value_of(variables, name).find(word) != std::string::npos;
    };
    const std::string gpus_by_task =
        first_value(variables, {"SLURM_GPU_BIND", "SLURM_TRES_BIND", "SLURM_GPUS_PER_TASK",
                                "SLURM_NTASKS_PER_GPU"});
    return !has("SLURM_GPU_BIND", "none") && !has("SLURM_TRES_BIND", "none") &&
           (!gpus_by_task.empty() || has("SLURM_TRES_PER_TASK", "gpu"));
}

// From a list such as "2(x3),1".
int slurm_tasks_on_node(const Variables &variables) {
    for (const char *name :
         {"SLURM_STEP_TASKS_PER_NODE", "SLURM_TASKS_PER_NODE", "SLURM_NTASKS_PER_NODE"}) {
        std::int64_t node = count_in(value_of(variables, "SLURM_NODEID"), 0);
        const std::string list = value_of(variables, name);
        for (const auto item : split(list, ",")) {
            const auto numbers = split(item, "(x)");
            const int tasks = count_in(numbers.front(), 0);
            node -= numbers.size() > 2 ? count_in(numbers[2], 1) : 1;
            if (tasks > 0 && (node < 0 || all_digits(list)))
                return tasks;
        }
    }
    return 0;
}

} // namespace radixrank
