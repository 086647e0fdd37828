#include "core/matrix/thinning.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// All pairs, with a message for each 10 bytes. Each rank sends far more to the next.
Traffic ring_over_all_pairs(int ranks) {
    Traffic traffic{ranks, {}};
    for (int from = 0; from < ranks; from++) {
        for (int to = 0; to < ranks; to++) {
            const double bytes = to == (from + 1) % ranks ? 1e5 + from : to % 4 == 0 ? 70 : 10;
            traffic.flows.push_back({from, to, bytes, bytes / 10});
        }
    }
    return traffic;
}

void expect_sample_of(const Traffic &whole, const Traffic &sample, std::size_t most_flows) {
    EXPECT_TRUE(sample.estimated);
    EXPECT_EQ(sample.ranks, whole.ranks);
    EXPECT_LE(sample.flows.size(), most_flows);
    EXPECT_GT(sample.flows.size(), most_flows * 3 / 4);
    std::vector<double> missing(whole.ranks);
    for (const Flow &flow : whole.flows)
        missing[flow.from] += flow.bytes;
    int heavy = 0;
    double light[2] = {};
    for (const Flow &flow : sample.flows) {
        missing[flow.from] -= flow.bytes;
        EXPECT_NEAR(flow.messages, flow.bytes / 10, 1e-6);
        if (flow.to == (flow.from + 1) % whole.ranks)
            heavy += flow.bytes == 1e5 + flow.from ? 1 : 0;
        else
            light[flow.to % 4 == 0 ? 1 : 0] += flow.bytes;
    }
    EXPECT_EQ(heavy, whole.ranks);
    EXPECT_NEAR(light[1] / (light[0] + light[1]), 0.7, 0.03);
    for (const double bytes : missing)
        EXPECT_NEAR(bytes, 0, 1e-6);
}

TEST(Thinning, KeepsHeavyFlowsAndTotalsWithoutBias) {
    const Traffic whole = ring_over_all_pairs(200);
    expect_sample_of(whole, thinned(whole, 4000), 4000);
    FlowCollector collector(8000);
    for (const Flow &flow : whole.flows)
        collector.add(flow);
    expect_sample_of(whole, collector.finish(200), 4000);
}

TEST(Thinning, LeavesFewEnoughFlowsAlone) {
    const Traffic whole = ring_over_all_pairs(10);
    FlowCollector collector(100);
    for (const Flow &flow : whole.flows)
        collector.add(flow);
    for (const Traffic &same : {thinned(whole, 100), collector.finish(10)}) {
        EXPECT_FALSE(same.estimated);
        EXPECT_EQ(same.flows.size(), 100U);
    }
}

TEST(Thinning, KeepsTheWholeTotalInAnyRoom) {
    std::mt19937 random(1);
    Traffic whole = random_traffic(300, 3, random);
    for (Flow &flow : whole.flows)
        flow = {flow.from, flow.to, flow.to % 3 == 0 ? 0 : std::pow(flow.bytes, 6), 0};
    for (const std::size_t most_flows : {1, 2, 5, 100, 800}) {
        const Traffic sample = thinned(whole, most_flows);
        EXPECT_LE(sample.flows.size(), most_flows);
        EXPECT_NEAR(sample.bytes() / whole.bytes(), 1, 1e-9) << most_flows;
    }
}

TEST(Thinning, SeesAFlowOfManyEmptyMessagesAsHeavy) {
    Traffic traffic = ring_over_all_pairs(50);
    traffic.flows.push_back({7, 3, 0, 1e6});
    EXPECT_EQ(thinned(traffic, 300).flows.back().messages, 1e6);
}

} // namespace
} // namespace radixrank
