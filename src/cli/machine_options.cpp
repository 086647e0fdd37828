#include "cli/machine_options.hpp"

#include "core/placement/plan.hpp"

namespace radixrank {

std::vector<Option> node_options() {
    return {
        {"--topology", "FILE", "a node's hardware, from `lstopo FILE.xml`; `here` for this node"},
        {"--reserved", "LIST", "cores to leave out, by OS number, as in 0,8,16-17"},
        {"--cores-per-rank", "N", "cores for each rank (1)"}};
}

std::vector<Option> cluster_options() {
    return std::vector<Option>{
               {"--hierarchy", "H",
                "the slots, outermost level first: 2,2,4 or node:2,socket:2,core:4"},
               {"--nodes", "N", "how many nodes, with --topology or for a * in the hierarchy"}} +
           node_options();
}

Seating seating_from(const Arguments &arguments) {
    Seating seating;
    if (arguments.has("--reserved"))
        seating.reserved = arguments.read("--reserved", CpuSet::parse);
    seating.cores_per_rank = arguments.number("--cores-per-rank", 1, 16384).value_or(1);
    return seating;
}

std::optional<Machine> machine_from(const Arguments &arguments) {
    if (!arguments.has("--topology"))
        return std::nullopt;
    const std::string path = arguments.text("--topology");
    return from_source("--topology", [&] {
        return path == "here" ? Machine::this_host() : Machine::from_xml(path);
    });
}

Cluster cluster_from(const Arguments &arguments) {
    Description description{
        {}, machine_from(arguments), arguments.number("--nodes"), seating_from(arguments)};
    if (arguments.has("--hierarchy"))
        description.hierarchy =
            arguments.read("--hierarchy", [](const auto &text) { return Hierarchy::parse(text); });
    return Cluster(description);
}

Map map_from(const Arguments &arguments, const Layout &layout) {
    return arguments.read("--order",
                          [&](const auto &text) { return map_of(OrderSpec::parse(text), layout); });
}

int group_size_from(const Arguments &arguments, const std::vector<Level> &levels, int slots) {
    int nodes = 1;
    for (int level = 0; level <= node_level(levels); level++)
        nodes *= levels[level].count;
    const int usual = nodes == 1 || nodes >= slots ? levels.back().count : (slots - 1) / nodes + 1;
    return arguments.number("--comm-size", 1, slots).value_or(std::min(usual, slots));
}

} // namespace radixrank
