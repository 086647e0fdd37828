#include "core/recording/collective_traffic.hpp"

#include "core/advice/level_totals.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

const char *const mpich_4 = "MPICH 4.0.2";
const char *const open_mpi_4 = "Open MPI 4.1.4";
const char *const open_mpi_5 = "Open MPI 5.0.11";

struct OneCall {
    std::string library;
    std::string name;
    double bytes;
    int root = 0;

    TrafficPhase among(const Ints &members, int ranks) const {
        RecordedJob job{.launch = {layout_of("1"), Map::identity(1)},
                        .order = "",
                        .identity = {},
                        .mpi = starts_with(library, "Open") ? "openmpi" : "mpich",
                        .mpi_library = library};
        TrafficPhase phase{.pairs = {ranks, {}}};
        add_collective_traffic({.call = "split", .members = members},
                               {.name = name, .sizes = {{root, 1, bytes}}}, job, phase);
        return phase;
    }

    LevelTotals totals(const Ints &members, const std::string &hierarchy = "4,4") const {
        const Layout layout = layout_of(hierarchy);
        return LevelTotals::of({.phases = {among(members, layout.size())}}, layout,
                               Map::identity(layout.size()));
    }

    // On four nodes of four slots, in units of the call's bytes.
    double crossings(const Ints &members) const {
        return totals(members).bytes_between_nodes / bytes;
    }
};

Ints in_blocks() { return sequence(16); }
Ints dealt_out() { return {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15}; }

TEST(CollectiveTraffic, MpichsLargeBcastIgnoresTheNodes) {
    EXPECT_EQ((OneCall{mpich_4, "bcast", 500e3}.crossings(dealt_out())), 3);
    EXPECT_EQ((OneCall{mpich_4, "bcast", 600e3}.crossings(in_blocks())), 1 + 4 * 15 / 16.0);
    EXPECT_EQ((OneCall{mpich_4, "bcast", 600e3}.crossings(dealt_out())), 1 + 15);
    EXPECT_EQ((OneCall{mpich_4, "bcast_init", 600e3}.crossings(dealt_out())), 3);
    EXPECT_GT((OneCall{mpich_4, "bcast", 13e3}.crossings(sequence(15))), 4);
}

TEST(CollectiveTraffic, MpichsReductionsRunAmongTheNodesAtAnySize) {
    for (const Ints &members : {in_blocks(), dealt_out(), sequence(13)}) {
        EXPECT_EQ((OneCall{mpich_4, "allreduce", 8}.crossings(members)), 4 * 2);
        EXPECT_EQ((OneCall{mpich_4, "allreduce", 1e7}.crossings(members)), 2 * 3);
        EXPECT_EQ((OneCall{mpich_4, "reduce", 2048, 5}.crossings(members)), 3);
        EXPECT_EQ((OneCall{mpich_4, "reduce", 1e7}.crossings(members)), 3 + 1);
        EXPECT_EQ((OneCall{mpich_4, "reduce", 1e7, 5}.crossings(members)), 3 + 1 + 1);
    }
}

TEST(CollectiveTraffic, MpichsScanFollowsNodesOfConsecutiveRanks) {
    EXPECT_EQ((OneCall{mpich_4, "scan", 8}.crossings(in_blocks())), 4 * 2 + 3);
    EXPECT_EQ((OneCall{mpich_4, "scan", 8}.crossings(dealt_out())), 16 * 2);
}

TEST(CollectiveTraffic, OpenMpisEvenRanksStandInForThoseBeyondAPowerOfTwo) {
    EXPECT_EQ((OneCall{open_mpi_4, "allreduce", 1e6}.crossings({3, 4, 5})), 2.5 + 2);
}

TEST(CollectiveTraffic, ASmallAlltoallIsBrucks) {
    const auto sent = [](const char *library, int ranks, double block) {
        const LevelTotals totals = OneCall{library, "alltoall", block * ranks * ranks}.totals(
            sequence(ranks), "node:" + std::to_string(ranks));
        return std::pair(totals.messages[0] / ranks, totals.bytes[0] / ranks / block);
    };
    EXPECT_EQ(sent(mpich_4, 16, 256), std::pair(4.0, 32.0));
    EXPECT_EQ(sent(mpich_4, 11, 256), std::pair(4.0, 17.0));
    EXPECT_EQ(sent(mpich_4, 16, 264), std::pair(15.0, 15.0));
    EXPECT_EQ(sent(open_mpi_4, 16, 504), std::pair(4.0, 32.0));
    EXPECT_EQ(sent(open_mpi_4, 15, 8), std::pair(14.0, 14.0));
}

TEST(CollectiveTraffic, OpenMpi5FollowsNodesThatHaveEqualShares) {
    const Ints unequal = {0, 1, 2, 3, 4, 5, 8, 9, 10, 12, 13, 14};
    const Ints equal = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
    for (const char *name : {"bcast", "reduce", "gather", "scatter", "allgather"})
        EXPECT_EQ((OneCall{open_mpi_5, name, 1e5}.totals(unequal).bytes),
                  (OneCall{open_mpi_4, name, 1e5}.totals(unequal).bytes));
    EXPECT_EQ((OneCall{open_mpi_4, "bcast", 1e5}.crossings(equal)), 9);
    EXPECT_EQ((OneCall{open_mpi_5, "bcast", 1e5}.crossings(equal)), 3);
    EXPECT_EQ((OneCall{"Open MPI 10.0", "bcast", 1e5}.crossings(equal)), 3);
    EXPECT_EQ((OneCall{open_mpi_5, "allgather", 1e5}.crossings(equal)), 3);
    EXPECT_EQ((OneCall{open_mpi_5, "allreduce", 1e5}.crossings(unequal)), 4 + 3);
}

TEST(CollectiveTraffic, TheRootsNodeTakesAllThatIsGathered) {
    const Layout layout = layout_of("4,4");
    const GroupTraffic group =
        OneCall{open_mpi_5, "gather", 16e3, 9}.among(in_blocks(), 16).groups[0];
    const Ints leaders = group.leaders->leaders(in_blocks(), in_blocks(), layout.node_starts());
    Distances received(4);
    group.leaders->each_flow(leaders, in_blocks(), [&](int, int to, const Flow &flow) {
        received[to / 4] += flow.bytes;
    });
    EXPECT_EQ(received, (Distances{0, 0, 12e3, 0}));
}

TEST(CollectiveTraffic, EveryRuleReachesAllMembersThroughFewPairs) {
    const Words names =
        list_items("barrier bcast reduce allreduce scan exscan gather scatter "
                   "allgather allgatherv alltoall reduce_scatter reduce_scatter_block",
                   ",");
    for (const char *library : {mpich_4, open_mpi_4, open_mpi_5})
        for (const std::string &name : names)
            for (const int ranks : {2, 3, 7, 8, 17, 32, 70, 128})
                for (int power = 1; power < 12; power++) {
                    const double bytes = std::pow(7, power);
                    const OneCall call{library, ranks % 2 == 0 ? name : name + "_init", bytes, 1};
                    const TrafficPhase phase = call.among(sequence(ranks), ranks);
                    std::vector<double> by_rank(ranks);
                    add_bytes_by_rank(phase, by_rank);
                    ASSERT_FALSE(contains(by_rank, 0.0)) << library << " " << name << " " << ranks;
                    ASSERT_LE(count_of(phase.pairs.flows), 2 * ranks * (1 + std::log2(ranks)));
                }
}

TEST(CollectiveRules, NameOnlyStepsThatExist) {
    const Words names = list_items("barrier bcast reduce allreduce gather scatter allgather "
                                   "allgatherv alltoall reduce_scatter reduce_scatter_block",
                                   ",");
    for (const char *family : {"mpich", "openmpi"}) {
        const auto &rules =
            CollectiveRules::of(RecordedJob{{layout_of("1"), Map::identity(1)}, "", {}, family});
        for (const std::string &name : names)
            for (int ranks = 2; ranks <= 4096; ranks *= 2)
                for (int power = 0; power < 37; power++)
                    for (const std::string &form : {name, "i" + name})
                        CollectiveSteps(rules, 2).add({form, 0, 1, 8},
                                                      rules.steps(form, ranks, std::pow(2, power)));
    }
    EXPECT_THROW(CollectiveSteps(CollectiveRules::of({}), 2).add({"bcast", 0, 1, 8}, "rink"),
                 std::logic_error);
}

} // namespace
} // namespace radixrank
