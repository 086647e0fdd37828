// Where every process of a job sits. Each rank keeps one, so it takes ten bytes a process.
#pragma once

#include "core/order/placement.hpp"

#include <optional>

namespace radixrank {

struct Atlas {
    static Atlas deserialize(const std::string &record);
    std::string serialize() const;

    int size() const { return static_cast<int>(slots.size()); }
    Layout layout() const;

    // The level of that name; "hwloc://" may come first, and MPI's "mpi_shared_memory" is the node.
    std::optional<int> level_named(std::string_view name) const;

    // The slots, first and past the last, that share a member of `level` with `slot`.
    std::pair<int, int> member_around(int slot, int level) const;

    std::vector<Level> levels;
    std::vector<std::string> node_aliases; // further names of the node, such as its only socket
    std::vector<std::uint8_t> breaks;    // as Layout::breaks
    std::vector<std::uint8_t>
        depths;             // by slot: how many levels have a member that holds its binding
    std::vector<int> slots; // by launcher rank
    std::vector<int> ranks; // by launcher rank, the new one
};

} // namespace radixrank
