#include "core/plan/job_layout.hpp"

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"

namespace radixrank {

std::string JobLayout::serialize(const Plan &plan) {
    const Layout &layout = plan.job.launch.layout;
    std::vector<std::string> levels;
    for (const auto &level : layout.levels())
        levels.push_back(to_bytes(level.count, level.name, level.aliases));
    const auto narrowed = [](const std::vector<int> &numbers) {
        return std::vector<std::uint8_t>(numbers.begin(), numbers.end());
    };
    auto bound_depths = narrowed(plan.job.bound_depths);
    bound_depths.resize(layout.size(), layout.depth());
    return to_bytes(levels, plan.job.node_aliases, narrowed(layout.breaks()), bound_depths,
                    plan.job.launch.map.slots_by_rank(), plan.ranks_by_process);
}

JobLayout::JobLayout(const std::string &serialized) {
    std::vector<std::string> levels;
    from_bytes(serialized, levels, node_aliases_, breaks_, bound_depths_, slots_, new_ranks_);
    for (const auto &item : levels) {
        Level &level = levels_.emplace_back();
        from_bytes(item, level.count, level.name, level.aliases);
    }
}

const Layout &JobLayout::layout() const {
    std::call_once(layout_made_, [this] {
        layout_ = Layout::from_breaks(levels_, {breaks_.begin(), breaks_.end()});
    });
    return *layout_; // NOLINT(bugprone-unchecked-optional-access)
}

std::optional<int> JobLayout::level_named(std::string_view name) const {
    std::string word = canonical_level_name(replaced(lower(name), "hwloc://", ""));
    if (word == "mpi_shared_memory" || contains(node_aliases_, word))
        word = "node";
    for (int level = count_of(levels_) - 1; level >= 0; level--)
        if (word == level_label(levels_, level) || contains(levels_[level].aliases, word))
            return level;
    return std::nullopt;
}

std::pair<int, int> JobLayout::member_around(int slot, int level) const {
    int first = slot;
    int end = slot + 1;
    while (first > 0 && breaks_[first] > level)
        first--;
    while (end < size() && breaks_[end] > level)
        end++;
    return {first, end};
}

} // namespace radixrank
