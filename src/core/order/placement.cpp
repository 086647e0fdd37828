#include "core/order/placement.hpp"

#include "core/base/text.hpp"

namespace radixrank {

Placement Placement::of_slots(const Layout &job, const std::vector<int> &slots) {
    auto ranks = sequence(count_of(slots));
    std::sort(ranks.begin(), ranks.end(), [&](int a, int b) { return slots[a] < slots[b]; });
    std::vector<int> ascending;
    for (const int rank : ranks)
        ascending.push_back(slots[rank]);
    return {job.restricted_to(ascending), Map(ranks)};
}

std::vector<int> Placement::ranks_under(const Map &other) const {
    std::vector<int> ranks(size());
    for (int slot = 0; slot < size(); slot++)
        ranks[map.ranks_by_slot()[slot]] = other.ranks_by_slot()[slot];
    return ranks;
}

} // namespace radixrank
