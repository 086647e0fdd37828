// Where every process of a job sits, in the form that each rank keeps: ten bytes a process.
#pragma once

#include "core/plan/plan.hpp"

#include <mutex>

namespace radixrank {

class JobLayout {
public:
    static std::string serialize(const Plan &plan);
    explicit JobLayout(const std::string &serialized);

    int size() const { return static_cast<int>(slots_.size()); }
    const std::vector<Level> &levels() const { return levels_; }

    // Both are by launcher rank.
    const std::vector<int> &slots() const { return slots_; }
    const std::vector<int> &new_ranks() const { return new_ranks_; }

    // How many levels have a member that holds the slot's binding.
    int bound_depth(int slot) const { return bound_depths_[slot]; }

    // It takes several times the memory of the rest, so it is made when first wanted.
    const Layout &layout() const;

    // Of the launcher's ranks.
    Placement launch() const { return {layout(), Map(inverse(slots_))}; }

    // The level of that name; "hwloc://" may come first, and MPI's "mpi_shared_memory" is the node.
    std::optional<int> level_named(std::string_view name) const;

    // The slots, first and past the last, that share a member of `level` with `slot`.
    std::pair<int, int> member_around(int slot, int level) const;

private:
    std::vector<Level> levels_;
    std::vector<std::string> node_aliases_;
    std::vector<std::uint8_t> breaks_; // as Layout::breaks
    std::vector<std::uint8_t> bound_depths_;
    std::vector<int> slots_;
    std::vector<int> new_ranks_;
    mutable std::once_flag layout_made_;
    mutable std::optional<Layout> layout_;
};

} // namespace radixrank
