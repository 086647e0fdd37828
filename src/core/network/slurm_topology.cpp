#include "core/network/slurm_topology.hpp"

#include "core/base/error.hpp"
#include "core/network/name_list.hpp"

#include <unordered_map>

namespace radixrank {
namespace {

using Point = SlurmTorus::Point;

double volume(const Point &extents) { return 1.0 * extents[0] * extents[1] * extents[2]; }

// A switch's nodes are those of its children, which `scontrol show topology` repeats.
const std::string &children_of(const SlurmEntry &entry) {
    return entry.switches.empty() ? entry.nodes : entry.switches;
}

void check_topology_size(const SlurmTopology &topology) {
    NameCount count;
    for (const auto *list : {&topology.switches, &topology.blocks, &topology.rings})
        for (const SlurmEntry &entry : *list)
            from_source(entry.place, [&] { count.add_list(children_of(entry)); });
    for (const SlurmTorus &torus : topology.tori) {
        from_source(torus.place, [&] {
            count.add(volume(torus.extents));
            for (const auto &region : torus.regions)
                count.add_list(region.nodes);
        });
    }
}

// By tier, from the smallest: how many blocks make up one of the next size.
std::vector<std::size_t> block_widths(const Words &texts) {
    std::vector<std::size_t> widths;
    std::uint64_t before = 0;
    for (const auto &text : texts) {
        const auto size = parse_unsigned(text, 1 << 30).value_or(0);
        if (size == 0 || (before > 0 && size % before != 0))
            throw Error(quote(text) + " cannot be a block size.",
                        "Each must be a multiple of the one before, as in 8,16,32.");
        if (before > 0 && size > before)
            widths.push_back(size / before);
        before = size;
    }
    return widths;
}

class Builder {
public:
    explicit Builder(const SlurmTopology &topology) : topology_(topology) {}

    Network build(const std::string &path) {
        for (const auto *list : {&topology_.switches, &topology_.blocks})
            for (const SlurmEntry &entry : *list)
                define(entry);
        children_.resize(entries_.size());
        for (int i = 0; i < count_of(entries_); i++)
            from_source(entries_[i]->place, [&] { connect_children(i); });
        for (int i = 0; i < count_of(entries_); i++)
            height_of(i, 0);
        from_source(printable(path), [&] { add_larger_blocks(); });
        for (const SlurmEntry &ring : topology_.rings) {
            const Point extents = {count_of(expand_names(ring.nodes)), 1, 1};
            add_torus({.place = ring.place,
                       .extents = extents,
                       .regions = {{.corner = {}, .extents = extents, .nodes = ring.nodes}}});
        }
        for (const SlurmTorus &torus : topology_.tori)
            from_source(torus.place, [&] { add_torus(torus); });
        network_.join_separate_parts();
        return std::move(network_);
    }

private:
    int add_switch(const std::string &name, int height) {
        network_.devices.push_back({.name = name, .is_switch = true, .height = height});
        return count_of(network_.devices) - 1;
    }

    void add_host(int leaf, const std::string &name, double speed) {
        const auto [host, fresh] = hosts_.try_emplace(name, count_of(network_.devices));
        if (fresh)
            network_.devices.push_back({.name = name});
        network_.connect(leaf, host->second, speed);
    }

    void define(const SlurmEntry &entry) {
        if (!switches_.emplace(entry.name, add_switch(entry.name, 0)).second)
            throw Error(quote(entry.name) + " is defined twice.", "Remove one.").at(entry.place);
        entries_.push_back(&entry);
    }

    void connect_children(int parent) {
        const SlurmEntry &entry = *entries_[parent];
        for (const auto &name : expand_names(children_of(entry))) {
            if (entry.switches.empty()) {
                add_host(parent, name, entry.speed);
            } else if (const auto child = switches_.find(name); child != switches_.end()) {
                children_[parent].push_back(child->second);
                network_.connect(parent, child->second, entry.speed);
            } else {
                throw Error("there is no switch " + quote(name) + ".",
                            "Define it, or take it out of this list.");
            }
        }
    }

    int height_of(int index, int depth) {
        int &height = network_.devices[index].height;
        if (height < 0 || depth > 100)
            throw Error("the switch " + quote(entries_[index]->name) +
                            (height < 0 ? " is below itself." : " is over 100 switches down."),
                        "Break the loop: a switch lists only those under it.")
                .at(entries_[index]->place);
        if (height == 0) {
            height = -1;
            int below = 0;
            for (const int child : children_[index])
                below = std::max(below, height_of(child, depth + 1));
            height = below + 1;
        }
        return height;
    }

    // Consecutive blocks make up larger ones: of the stated sizes, or else of each power of two.
    void add_larger_blocks() {
        const auto widths = block_widths(topology_.block_sizes);
        std::vector<int> blocks;
        for (const SlurmEntry &block : topology_.blocks)
            blocks.push_back(switches_.at(block.name));
        for (int tier = 0; blocks.size() > 1; tier++) {
            const std::size_t width = topology_.block_sizes.empty() ? 2
                                      : tier < count_of(widths)     ? widths[tier]
                                                                    : blocks.size();
            std::vector<int> larger;
            for (std::size_t i = 0; i < blocks.size(); i++) {
                if (i % width == 0)
                    larger.push_back(add_switch("blocks", tier + 2));
                network_.connect(larger.back(), blocks[i]);
            }
            blocks = larger;
        }
    }

    // Each cell has a switch, with a link to the next in each direction.
    void add_torus(const SlurmTorus &torus) {
        const Point &size = torus.extents;
        const int first = count_of(network_.devices);
        const auto cell_at = [&](const Point &point) {
            return first + point[0] + size[0] * (point[1] + size[1] * point[2]);
        };
        const auto point_in = [](const Point &extents, int index) {
            return Point{index % extents[0], index / extents[0] % extents[1],
                         index / extents[0] / extents[1]};
        };
        const int cells = static_cast<int>(volume(size));
        for (int cell = 0; cell < cells; cell++)
            add_switch("cell", 1);
        for (int cell = 0; cell < cells; cell++) {
            for (int axis = 0; axis < 3; axis++) {
                Point next = point_in(size, cell);
                next.at(axis) = (next.at(axis) + 1) % size.at(axis);
                if (next.at(axis) > 0 || size.at(axis) > 2)
                    network_.connect(first + cell, cell_at(next));
            }
        }
        for (const auto &region : torus.regions) {
            const Words names = expand_names(region.nodes);
            for (int i = 0; i < count_of(names); i++) {
                Point point = point_in(region.extents, i);
                for (int axis = 0; axis < 3; axis++) {
                    const bool is_outside = point.at(axis) >= region.extents.at(axis);
                    point.at(axis) += region.corner.at(axis);
                    if (is_outside || point.at(axis) >= size.at(axis))
                        throw Error("the node " + quote(names[i]) +
                                        " lies outside the torus or its region.",
                                    "Check dims and anchor against the nodes.");
                }
                add_host(cell_at(point), names[i], 1);
            }
        }
    }

    const SlurmTopology &topology_;
    Network network_;
    std::vector<const SlurmEntry *> entries_; // of the first devices
    std::unordered_map<std::string, int> switches_;
    std::unordered_map<std::string, int> hosts_;
    std::vector<std::vector<int>> children_;
};

} // namespace

Network network_of(const SlurmTopology &topology, const std::string &path) {
    if (topology.is_empty())
        throw Error("there is no switch or block in this file, nor a ring or torus.",
                    "Give Slurm's topology.conf or topology.yaml, or the output of ibnetdiscover.")
            .at(printable(path));
    check_topology_size(topology);
    Network network = Builder(topology).build(path);
    network.is_slurms = true;
    network.warning = topology.warning;
    network.cure_for_missing_host = topology.other_topologies;
    return network;
}

} // namespace radixrank
