#include "core/topology/node_slots.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/order/map.hpp"
#include "core/topology/detect.hpp"

namespace radixrank {
namespace {

constexpr int most_cores = 1 << 20;

using Chunks = std::vector<std::vector<int>>;

// Cuts `usable` into chunks of `size` that agree on `levels` levels. Nothing if some member of
// that level is too small for one.
Chunks chunks_within(const Layout &layout, const std::vector<int> &usable, int levels, int size) {
    Chunks chunks;
    for (auto first = usable.begin(); first != usable.end();) {
        const auto end = std::find_if(first, usable.end(), [&](int core) {
            return layout.shared_levels(*first, core) < levels;
        });
        if (end - first < size)
            return {};
        for (; end - first >= size; first += size)
            chunks.emplace_back(first, first + size);
        first = end;
    }
    return chunks;
}

NodeSlots slots_from_cores(const Layout &layout, const std::vector<Core> &cores,
                           const CoreRequest &core_request) {
    std::vector<int> usable;
    for (int core = 0; core < count_of(cores); core++) {
        if (!cores[core].threads.intersects(core_request.reserved))
            usable.push_back(core);
    }
    const int room = count_of(usable) / core_request.cores_per_rank;
    if (room < std::max(core_request.ranks, 1))
        throw Error(counted(std::max(core_request.ranks, 1), "rank") + " of " +
                        counted(core_request.cores_per_rank, "core") +
                        " cannot fit: the job's cpuset and reserved cores leave " +
                        std::to_string(usable.size()) + ".",
                    "Use fewer ranks or cores per rank, or ask for whole nodes.");
    Chunks chunks;
    for (int levels = layout.depth();
         count_of(chunks) < (core_request.ranks > 0 ? core_request.ranks : room);)
        chunks = chunks_within(layout, usable, levels--, core_request.cores_per_rank);

    std::vector<int> firsts;
    std::vector<SlotCores> slot_cores(chunks.size());
    for (std::size_t slot = 0; slot < chunks.size(); slot++) {
        firsts.push_back(chunks[slot].front());
        for (const int core : chunks[slot])
            slot_cores[slot].cores.push_back(cores[core]);
    }
    return {.layout = layout.restricted_to(firsts), .slot_cores = slot_cores};
}

Layout without_idle_levels(const Layout &layout) {
    std::vector<Level> levels;
    std::vector<std::vector<int>> digits;
    for (int index = 0; index < layout.depth(); index++) {
        const Level &level = layout.levels()[index];
        if (level.count > 1 || (levels.empty() && index + 1 == layout.depth())) {
            levels.push_back(level);
            digits.push_back(layout.digits(index));
        } else if (!levels.empty()) {
            auto &aliases = levels.back().aliases;
            aliases.insert(aliases.end(), level.aliases.begin(), level.aliases.end());
        }
    }
    return {levels, digits};
}

} // namespace

CpuSet SlotCores::threads() const {
    CpuSet all;
    for (const auto &core : cores)
        all |= core.threads;
    return all;
}

std::vector<int> SlotCores::os_ids() const {
    std::vector<int> ids;
    for (const auto &core : cores)
        ids.push_back(core.threads.ids().front());
    return ids;
}

std::vector<LocatedCore> located_cores(const NodeTopology &machine) {
    const auto threads = machine.cores();
    std::vector<LocatedCore> cores;
    for (const Location &location : machine.locate(threads))
        cores.push_back({.threads = threads[cores.size()], .location = location});
    return cores;
}

NodeSlots NodeSlots::of(const NodeTopology &machine, const CoreRequest &core_request) {
    return of(located_cores(machine), core_request);
}

NodeSlots NodeSlots::of(const std::vector<LocatedCore> &located, const CoreRequest &core_request) {
    if (located.empty())
        throw Error("the topology has no core that a job may use.", "Export it on a compute node.");
    std::vector<Position> positions;
    for (const LocatedCore &core : located)
        positions.push_back({0, core.location});
    const Detection found = detect(positions);
    std::vector<Core> cores;
    for (const int logical : found.launch.map.ranks_by_slot())
        cores.push_back({logical, located[logical].threads});
    NodeSlots slots = slots_from_cores(found.launch.layout, cores, core_request);
    slots.layout = without_idle_levels(slots.layout);
    return slots;
}

NodeSlots NodeSlots::of(const std::vector<Level> &levels, const CoreRequest &core_request) {
    const int size = size_of(levels);
    if (size > most_cores)
        throw Error("a node of " + counted(size, "core") + " is beyond the limit of " +
                        std::to_string(most_cores) + ".",
                    "Check which level of the hierarchy is the node.");
    std::vector<Core> cores;
    for (int id = 0; id < size; id++)
        cores.push_back({id, CpuSet({id})});
    return slots_from_cores(Layout(levels, size), cores, core_request);
}

NodeSlots NodeSlots::of(const NodeTopology &machine, const Hierarchy &hierarchy,
                        const CoreRequest &core_request) {
    std::vector<Core> cores;
    for (const auto &cores_of_slot : of(machine, {}).slot_cores)
        cores.push_back(cores_of_slot.cores.front());
    const int size = count_of(cores);
    if (hierarchy.size().value_or(size) != size)
        throw Error("the topology has " + counted(size, "core") + ", and the hierarchy does not.",
                    "Correct it, or leave it out.");
    return slots_from_cores(Layout(hierarchy.fitted_to(size), size), cores, core_request);
}

std::vector<SlotCores> NodeSlots::select(const Order &order, int ranks) const {
    if (ranks > layout.size())
        throw Error(counted(ranks, "rank") + " cannot fit in " + counted(layout.size(), "slot") +
                        ".",
                    "Use fewer ranks.");
    const auto slots = Map(layout, order).slots_by_rank();
    std::vector<SlotCores> chosen;
    for (int rank = 0; rank < ranks; rank++)
        chosen.push_back(slot_cores[slots[rank]]);
    return chosen;
}

} // namespace radixrank
