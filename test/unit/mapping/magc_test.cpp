#include "core/mapping/magc.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Ints gpus_for(const NodeTopology &machine, int ranks, const Traffic &traffic = {}) {
    const int cores = count_of(machine.cores()) / ranks;
    auto slot_cores = NodeSlots::of(machine, {{}, std::max(cores, 1), ranks}).slot_cores;
    slot_cores.resize(ranks);
    return gpus_by_rank(machine, slot_cores, Map::identity(ranks), traffic);
}

const NodeTopology &four_gpus() {
    static const NodeTopology machine =
        NodeTopology::from_xml(SOURCE_FOLDER "/test/support/four_gpus.xml");
    return machine;
}

TEST(Gpus, AreNumberedByTheirBusAndChosenByNearness) {
    ASSERT_EQ(four_gpus().gpus().size(), 4U);
    const Ints chosen = gpus_for(four_gpus(), 4);
    EXPECT_TRUE(chosen[0] + chosen[1] == 5 && chosen[2] + chosen[3] == 1);
    const Ints two = gpus_for(four_gpus(), 2);
    EXPECT_TRUE(two[0] >= 2 && two[1] < 2);
}

TEST(Gpus, AreSharedEvenlyWhereverTheRanksAre) {
    const auto gpus = four_gpus().gpus();
    std::mt19937 random(1);
    for (int ranks = 1; ranks <= 13; ranks++) {
        const std::vector<RankCores> cores(ranks, {gpus[3].location, gpus[3].near});
        const Ints chosen =
            assign_gpus(gpus, cores, Graph(random_traffic(ranks, ranks % 3, random)));
        for (int gpu = 0; gpu < 4; gpu++) {
            const auto users = std::count(chosen.begin(), chosen.end(), gpu);
            EXPECT_TRUE(users == ranks / 4 || users == (ranks + 3) / 4);
        }
    }
}

TEST(Gpus, OfRecordedMachines) {
    if (shared_files("hwloc").empty())
        GTEST_SKIP() << "the recorded machines are not here";
    const std::map<std::string, int> counts = {{"tioga", 8}, {"lassen", 4}, {"corona", 4},
                                               {"turin", 4}, {"arm64", 2},  {"xeon-2x6", 3}};
    for (const auto &path : shared_files("hwloc")) {
        const NodeTopology machine = NodeTopology::from_xml(path);
        int expected = 0;
        for (const auto &[name, count] : counts)
            expected += path.find(name) != std::string::npos ? count : 0;
        ASSERT_EQ(count_of(machine.gpus()), expected) << path;
        if (path.find("tioga") == std::string::npos)
            continue;
        Ints pairs = gpus_for(machine, 8);
        for (int &gpu : pairs)
            gpu /= 2;
        EXPECT_EQ(pairs, (Ints{2, 2, 1, 1, 3, 3, 0, 0}));
    }
}

} // namespace
} // namespace radixrank
