#include "tool/bench/level_costs.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

std::vector<Level> two_nodes() { return layout_of("2,4").levels(); }

// Each figure is up to `noise` times too large.
std::vector<CostsRound> noisy_rounds(int count, double noise, unsigned seed = 1) {
    std::mt19937 random(seed);
    const auto noisy = [&](double value) { return value * std::pow(noise, random() % 1000 / 1e3); };
    std::vector<CostsRound> rounds(count);
    for (CostsRound &round : rounds)
        round = {{.latency = noisy(1500),
                  .alone = noisy(0.125),
                  .together = noisy(0.41),
                  .overhead = noisy(0.01)},
                 {.latency = noisy(300),
                  .alone = noisy(0.1),
                  .together = noisy(0.202),
                  .overhead = noisy(0.002)}};
    return rounds;
}

TEST(LevelCostsBench, ThreeQuietRoundsGiveTheMachine) {
    for (unsigned seed = 0; seed < 100; seed++) {
        const LevelCosts costs = settled_costs(noisy_rounds(3, 1.05, seed), two_nodes());
        EXPECT_NEAR(costs.per_message[0], 1500, 75);
        EXPECT_NEAR(costs.per_message[1], 300, 15);
        EXPECT_NEAR(costs.capacities.links[0], 10e9, 0.5e9);
        EXPECT_NEAR(costs.capacities.memory, 20e9, 1e9);
        EXPECT_NEAR(costs.capacities.rank, 8e9, 0.4e9);
    }
}

TEST(LevelCostsBench, ADisturbedRoundTakesAnotherAndLeavesNoTrace) {
    auto rounds = noisy_rounds(4, 1);
    rounds[0][1].latency = 34e6;
    EXPECT_DOUBLE_EQ(settled_costs(rounds, two_nodes()).per_message[1], 300);
    rounds.pop_back();
    EXPECT_REFUSED(settled_costs(rounds, two_nodes()),
                   "3 rounds: at the level core, a message took from 300 to 34000000 ns");
}

TEST(LevelCostsBench, NoiseThatIsNothingBesideASlowNetworkIsLetPass) {
    auto rounds = noisy_rounds(3, 1);
    rounds[0][1].together = 0.3;
    EXPECT_REFUSED(settled_costs(rounds, two_nodes()), "not settle");
    for (CostsRound &round : rounds)
        round[0].together = 40;
    EXPECT_DOUBLE_EQ(settled_costs(rounds, two_nodes()).per_byte[1], 0.2);
}

TEST(LevelCostsBench, NoisyRoundsNeverSettle) {
    for (unsigned seed = 0; seed < 100; seed++)
        for (int count = 3; count <= 9; count++)
            EXPECT_REFUSED(settled_costs(noisy_rounds(count, 3, seed), two_nodes()), "not settle");
}

TEST(LevelCostsBench, AbsurdFiguresAreRefusedHoweverSteady) {
    const auto settle = [](double LevelSample::*field, double value) {
        auto rounds = noisy_rounds(3, 1);
        for (CostsRound &round : rounds)
            round[0].*field = value;
        settled_costs(rounds, two_nodes());
    };
    EXPECT_REFUSED(settle(&LevelSample::latency, 34e6), "cannot be the hardware's");
    EXPECT_REFUSED(settle(&LevelSample::overhead, 0.41), "cannot be the hardware's");
    EXPECT_REFUSED(settle(&LevelSample::overhead, 0.5), "cannot be the hardware's");
    EXPECT_REFUSED(settle(&LevelSample::alone, 1e-6), "cannot be the hardware's");
    EXPECT_REFUSED(settle(&LevelSample::overhead, 0.3), "hardly longer than tiny ones");
}

TEST(LevelCostsBench, WhatWasNotMeasuredIsNotWritten) {
    const auto file_for = [](const char *hierarchy) {
        const auto levels = layout_of(hierarchy).levels();
        return settled_costs(noisy_rounds(3, 1), levels).json(levels);
    };
    EXPECT_EQ(file_for("1,4").find("rank_bytes"), std::string::npos);
    EXPECT_EQ(file_for("4,1").find("memory"), std::string::npos);
}

TEST(LevelCostsBench, EachLevelNeedsItsLine) {
    const std::string first = "[7] radixrank-costs 0 1.5e+03 1 2 3 0\n";
    EXPECT_EQ(read_costs_round(first + "radixrank-costs 1 1 2 3 4 0", two_nodes())[0].latency,
              1500);
    EXPECT_REFUSED(read_costs_round(first + "radixrank-costs 1 1 2 inf 4 0", two_nodes()),
                   "no result for the level core");
}

} // namespace
} // namespace radixrank
