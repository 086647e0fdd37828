#include "core/advice/resources.hpp"

#include "core/base/text.hpp"

namespace radixrank {

Resources::Resources(const Layout &layout, const LevelCosts &costs)
    : level_index_(layout), node_level_(radixrank::node_level(layout.levels())),
      memory_level_(radixrank::memory_level(layout.levels())),
      deepest_level_(layout.depth() - (has_links(layout.levels(), layout.depth() - 1) ? 1 : 2)),
      width_(deepest_level_ + 2), node_starts_(layout.node_starts()),
      members_(width_ * layout.size()) {
    for (int level = -1; level <= deepest_level_; level++) {
        const std::vector<int> starts = layout.starts(level);
        const int members = count_of(starts) - 1;
        const double link = level < 0 ? 0 : 1 / costs.capacities.links[level];
        const double own_memory = level == memory_level_ ? 1 / costs.capacities.memory : 0;
        for (int i = 0; i < members; i++) {
            for (int slot = starts[i]; slot < starts[i + 1]; slot++)
                members_[slot * width_ + level + 1] = member_count();
            levels_.push_back(level);
            first_slots_.push_back(starts[i]);
            slot_counts_.push_back(starts[i + 1] - starts[i]);
            prices_.insert(prices_.end(), {link, link, own_memory});
            mean_prices_.insert(mean_prices_.end(),
                                {link / 2 / members, link / 2 / members, own_memory / members});
        }
    }
    first_of_ranks_ = count();
    if (std::isfinite(costs.capacities.rank) && node_starts_.size() > 2) {
        prices_.resize(first_of_ranks_ + 2 * layout.size(), 1 / costs.capacities.rank);
        mean_prices_.resize(prices_.size(), 0);
    }
    for (const double nanoseconds : costs.per_message)
        message_prices_.push_back(1e-9 * nanoseconds);
    message_prices_.push_back(0);
}

int senders_in(const TrafficPhase &phase) {
    std::vector<char> sends(phase.pairs.ranks);
    for (const Flow &flow : phase.pairs.flows)
        sends[flow.from] = 1;
    for (const auto &group : phase.groups)
        for (const int rank : group.members)
            sends[rank] = 1;
    return std::max(static_cast<int>(std::count(sends.begin(), sends.end(), 1)), 1);
}

} // namespace radixrank
