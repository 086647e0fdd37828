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

// From a file with levels of these names, which cost 9, 8, ... ns a byte.
LevelCosts read_named(const std::string &names, const std::string &hierarchy) {
    std::vector<Level> measured_on;
    Words distances;
    for (const auto name : words_of(names)) {
        distances.push_back(std::to_string(9 - measured_on.size()));
        measured_on.push_back({.count = 2, .name = std::string(name == "-" ? "" : name)});
    }
    const std::string text = LevelCosts::parse(join(distances, ","), measured_on).json(measured_on);
    return LevelCosts::read(Scratch().file("costs", text), layout_of(hierarchy).levels());
}

TEST(Costs, ALevelThatIsNoneOfTheMachinesIsRefused) {
    EXPECT_REFUSED(
        read_named("nodes core", "2,2"),
        "level 'nodes' is none of the machine's, which is node:2,core:2.\nDid you mean node?");
    EXPECT_REFUSED(read_named("node halve core", "node:2,half:2,core:2"), "Did you mean half?");
    EXPECT_REFUSED(read_named("- - - -", "2,2"), "its level 2 is none");
}

TEST(Costs, AFileServesJobsThatDivideFewerLevels) {
    const std::string machine = "switch2 switch node socket core";
    EXPECT_EQ(read_named(machine, "node:4,rank:4").per_byte, (Distances{7, 5}));
    EXPECT_EQ(read_named(machine, "node:4,rank:1").per_byte, (Distances{7, 5}));
    EXPECT_EQ(read_named(machine, "switch:2,node:2,socket:2").per_byte, (Distances{8, 7, 6}));
}

TEST(Costs, EachTierOfSwitchesGetsItsOwn) {
    const auto levels = layout_of("switch2:2,switch:2,node:2").levels();
    auto detected = levels;
    detected[0].aliases.emplace_back("switch");
    const std::string text = LevelCosts::parse("9,8,7", levels).json(levels);
    EXPECT_EQ(LevelCosts::read(Scratch().file("costs", text), detected).per_byte,
              (Distances{9, 8, 7}));
}

TEST(Costs, CountAsMeasuredIfTheFileHasWhatPartsTheNodes) {
    EXPECT_TRUE(read_named("node core", "2,2,2").is_measured);
    EXPECT_TRUE(read_named("core", "1,2,2").is_measured);
    EXPECT_FALSE(read_named("core", "2,2").is_measured);
    EXPECT_FALSE(read_named("node", "1,2").is_measured);
    EXPECT_FALSE(read_named("node core", "switch:2,node:2,core:2").is_measured);
    EXPECT_FALSE(LevelCosts::usual(layout_of("2,2").levels()).is_measured);
}

TEST(Costs, ARankHasALimitOnlyIfTheFileStatesOne) {
    const auto levels = layout_of("2,2").levels();
    const std::string text = LevelCosts::usual(levels).json(levels);
    EXPECT_EQ(LevelCosts::read(Scratch().file("costs", text), levels).capacities.rank, 10e9);
    EXPECT_EQ(read_named("node core", "2,2").capacities.rank, HUGE_VAL);
}

TEST(Costs, UsualLatenciesLeaveTheMapperItsWeightOfAMessage) {
    const LevelCosts costs =
        LevelCosts::usual(layout_of("switch:2,node:2,socket:2,core:2").levels());
    EXPECT_EQ(join(costs.per_message, " ", [](double ns) { return std::lround(ns); }),
              "1800 1500 600 300");
    EXPECT_DOUBLE_EQ(costs.message_bytes(), 256);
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
