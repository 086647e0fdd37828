#include "core/launcher/slurm_step.hpp"

#include "core/base/text.hpp"

#include <climits>

namespace radixrank {
namespace {

int count_in(std::string_view text, int otherwise) {
    return static_cast<int>(parse_unsigned(trim(text), INT_MAX).value_or(otherwise));
}

// The list has masks, or with map_cpu numbers.
std::vector<int> cpus_in(const std::string &list, bool are_masks) {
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
    return ids;
}

} // namespace

SlurmStep::SlurmStep(const Variables &variables) {
    const auto text = [&](const std::string &name) { return value_of(variables, name); };
    const auto has = [&](const std::string &name, const char *word) {
        return text(name).find(word) != std::string::npos;
    };
    node_name = text("SLURMD_NODENAME");
    if (!text("SLURM_TOPOLOGY_ADDR").empty() && !text("SLURM_TOPOLOGY_ADDR_PATTERN").empty())
        switch_address = text("SLURM_TOPOLOGY_ADDR") + " " + text("SLURM_TOPOLOGY_ADDR_PATTERN");
    bound_cpus =
        cpus_in(lower(text("SLURM_CPU_BIND_LIST")), !has("SLURM_CPU_BIND_TYPE", "map_cpu"));
    cpus_on_node = count_in(text("SLURM_CPUS_ON_NODE"), 0);
    const std::string gpus_by_task = text("SLURM_GPU_BIND") + text("SLURM_TRES_BIND") +
                                     text("SLURM_GPUS_PER_TASK") + text("SLURM_NTASKS_PER_GPU");
    binds_gpus = !has("SLURM_GPU_BIND", "none") && !has("SLURM_TRES_BIND", "none") &&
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
