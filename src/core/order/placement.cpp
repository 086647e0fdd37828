#include "core/order/placement.hpp"

#include <algorithm>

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

Map Placement::within_kinds(const Map &wanted, const std::vector<int> &kinds) const {
    if (kinds.empty())
        return wanted;
    std::vector<std::vector<int>> spare(*std::max_element(kinds.begin(), kinds.end()) + 1);
    for (int rank = size() - 1; rank >= 0; rank--)
        spare[kinds[rank]].push_back(rank);
    std::vector<int> ranks(size());
    for (const int slot : wanted.slots_by_rank()) {
        std::vector<int> &of_kind = spare[kinds[map.ranks_by_slot()[slot]]];
        ranks[slot] = of_kind.back();
        of_kind.pop_back();
    }
    return Map(ranks);
}

} // namespace radixrank
