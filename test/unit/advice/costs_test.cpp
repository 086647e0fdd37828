#include "core/advice/costs.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(Costs, BadDistancesAreRefused) {
    const auto levels = layout_of("2,2").levels();
    EXPECT_REFUSED(LevelCosts::parse("1,10", levels), "an inner level is further");
    EXPECT_REFUSED(LevelCosts::parse("10,-1", levels), "'-1' is not a distance");
    EXPECT_EQ(LevelCosts::parse("10,1", layout_of("switch:2,node:2,core:2").levels()).per_byte,
              (Distances{15, 10, 1}));
}

TEST(Costs, MemoryIsSharedByANumaDomainASocketOrANode) {
    for (const auto &[hierarchy, level] : {std::pair{"node:2,socket:2,numa:2,l3:2,core:2", 2},
                                           {"2,2,2", 1},
                                           {"node:2,l3:2,core:2", 0},
                                           {"2,2,2,2", 1},
                                           {"2,2", 0},
                                           {"4", -1}})
        EXPECT_EQ(memory_level(layout_of(hierarchy).levels()), level) << hierarchy;
}

TEST(Costs, CapacitiesHoldForAnotherNumberOfRanksOnANode) {
    const Scratch scratch;
    const auto measured_on = layout_of("2,2,4").levels();
    const std::string text = LevelCosts::parse("8,2,1", measured_on).json(measured_on);
    const Capacities capacities =
        LevelCosts::read(scratch.file("costs", text), layout_of("4,32").levels()).capacities;
    EXPECT_DOUBLE_EQ(capacities.links[0], 1e9);
    EXPECT_DOUBLE_EQ(capacities.memory, 8e9);
    EXPECT_REFUSED(
        LevelCosts::read(scratch.file("costs", replaced(text, ":1000000000.0", ":0")), measured_on),
        "a capacity is below");
}

TEST(Costs, ThoseOfVersion1GiveCapacities) {
    const LevelCosts costs = LevelCosts::read(SOURCE_FOLDER "/test/released/24e80d6/costs.json",
                                              layout_of("2,2").levels());
    EXPECT_NEAR(costs.per_byte[0], 0.42826, 1e-5);
    EXPECT_NEAR(costs.per_message[1], 4567.65, 0.01);
    EXPECT_NEAR(costs.capacities.links[0] / 1e9, 2 / 0.42826, 1e-3);
    EXPECT_NEAR(costs.capacities.memory / 1e9, 2 / 0.42476, 1e-3);
}

} // namespace
} // namespace radixrank
