// What a map must respect besides traffic: memory, files, computing time and the user's own list.
#pragma once

#include "core/mapping/quotas.hpp"
#include "core/order/placement.hpp"
#include "core/recording/recording.hpp"

namespace radixrank {

// The ranks of `apart` must be spread evenly. Those that stand out by memory or by files written
// may be no more crowded than `launch` has them, in number or in amount. The first quota matters
// most.
std::vector<Quota> quotas_for(const RankUsage &usage, const std::vector<int> &apart,
                              const Placement &launch);

// The first that the map breaks; null if it meets all.
const Quota *broken_quota(const std::vector<Quota> &quotas, const Layout &layout, const Map &map);

// Whether the ranks' computing times differ by more than noise.
bool is_computing_uneven(const RankUsage &usage);

// The computing time for each slot, on the busiest node and in the busiest member of
// `memory_level`, over that of the whole job. It is the mean of the two, and 1 if all are even.
double computing_imbalance(const RankUsage &usage, const Layout &layout, int memory_level,
                           const Map &map);

} // namespace radixrank
