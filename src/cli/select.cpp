#include "cli/machine_options.hpp"
#include "core/order/order_spec.hpp"
#include "core/topology/job_cpus.hpp"
#include "tool/export/bindings.hpp"
#include "tool/reports/order_reports.hpp"

namespace radixrank {
namespace {

NodeTopology job_part_of_this_host() {
    const NodeTopology machine = NodeTopology::this_host();
    return machine.limited_to(
        cpus_of_job(machine, CpuSet::of_this_thread(), current_environment()));
}

NodeSlots slots_from(const Arguments &arguments) {
    const CoreRequest core_request = core_request_from(arguments);
    const auto machine = topology_from(arguments);
    if (!arguments.has("--hierarchy"))
        return NodeSlots::of(machine ? *machine : job_part_of_this_host(), core_request);
    return arguments.read("--hierarchy", [&](const std::string &text) {
        const auto hierarchy = Hierarchy::parse(text, Hierarchy::Scope::node);
        if (machine)
            return NodeSlots::of(*machine, hierarchy, core_request);
        const auto size = hierarchy.size();
        if (!size)
            throw Error("there is nothing to fit the * to.",
                        "Write the count, or give --topology.");
        return NodeSlots::of(hierarchy.fitted_to(*size), core_request);
    });
}

std::string formatted(const std::string &format, const std::vector<SlotCores> &slot_cores) {
    if (format == "list")
        return core_list(slot_cores);
    if (format == "map_cpu")
        return map_cpu(slot_cores);
    if (format == "mask_cpu")
        return "mask_cpu:" + mask_list(slot_cores);
    if (format == "hydra")
        return hydra_binding(slot_cores);
    throw Error("there is no format " + quote(format) + ".",
                "Write list, map_cpu, mask_cpu or hydra.");
}

int run_select(const Arguments &arguments) {
    arguments.required("--procs");
    const int ranks = arguments.number("--procs").value_or(1);
    const NodeSlots slots = slots_from(arguments);
    const Order order = arguments.read("--order", [&](const std::string &text) {
        return OrderSpec::parse_levels(text).resolve(slots.layout.levels());
    });
    const auto slot_cores = slots.select(order, ranks);
    const std::string format = replaced(lower(arguments.text("--format", "list")), "-", "_");
    print(arguments.has("--json") ? selection_json(slots.layout, order, slot_cores)
                                  : formatted(format, slot_cores) + "\n");
    return 0;
}

} // namespace

Command select_command() {
    return {
        .name = "select",
        .summary = "choose the cores for a job that uses only some of a node's",
        .usage = "--order ORDER --procs N [OPTION...]",
        .description =
            "Prints the cores of a node's first N ranks under an order, rank by rank. The "
            "hierarchy is that of one node, with no node level. With --topology, or with neither "
            "option for this node, the numbers are the operating system's. With neither, only the "
            "CPUs that the command may run on are chosen; --topology here takes them all.\n"
            "RADIXRANK_SELECT makes the same choice inside a job.",
        .options =
            std::vector<Option>{
                {"--hierarchy", "H", "one node's cores: 2,4,2,8 or socket:2,numa:4,core:16"}} +
            node_options() +
            std::vector<Option>{{"--order", "ORDER", "0-1-2-3, numa,socket,core, packed or spread"},
                                {"--procs", "N", "ranks on the node"},
                                {"--format", "NAME",
                                 "list (the default), map_cpu or mask_cpu for srun --cpu-bind, or "
                                 "hydra for mpiexec -bind-to"},
                                {"--json", "", "print JSON"}},
        .examples = {{"The first core of each NUMA domain",
                      "radixrank select --hierarchy 2,4,2,8 --order 0-1-2-3 --procs 8"},
                     {"Masks for four ranks of two cores, clear of core 0",
                      "radixrank select --hierarchy 2,8 --order spread --procs 4 --cores-per-rank "
                      "2 --reserved 0 --format mask_cpu"}},
        .run = run_select};
}

} // namespace radixrank
