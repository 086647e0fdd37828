#include "runtime/record/gathering.hpp"

#include "runtime/record/comm_stats.hpp"
#include "runtime/record/thread_counters.hpp"
#include "unit/helpers.hpp"

#include <set>

namespace radixrank {
namespace {

TEST(Gathering, ARankOfADenseJobHandsInASampleThatKeepsItsBytes) {
    constexpr int ranks = 10000;
    start_comm_stats();
    for (int peer = 0; peer < ranks; peer++)
        ThreadCounters::of_this_thread()->with(ActivityKey(), peer).blocks.add(1000);
    std::vector<std::string> parts;
    for (OwnUsage usage = {}; usage.rank < 2; usage.rank++)
        parts.push_back(counts_so_far(ranks, usage, ""));
    EXPECT_LT(parts[0].size() * ranks, 60'000'000U);

    const GatheredRecording sum = sum_of_counts(parts);
    const std::vector<Flow> &flows = sum.recording.collective_traffic.flows;
    double bytes = 0;
    std::set<int> receivers;
    for (const Flow &flow : flows) {
        bytes += flow.bytes;
        receivers.insert(flow.to);
    }
    EXPECT_TRUE(sum.is_sampled && sum.recording.collective_traffic.estimated);
    EXPECT_NEAR(bytes, 2000.0 * ranks, 20.0 * ranks);
    EXPECT_GT(receivers.size(), flows.size() * 9 / 10);
}

} // namespace
} // namespace radixrank
