#include "tool/export/node_sequence.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

bool says(const std::string &warning, const char *text) {
    return warning.find(text) != std::string::npos;
}

NodeSequence repeating(const Ints &nodes, int times) {
    Ints all;
    for (int time = 0; time < times; time++)
        all.insert(all.end(), nodes.begin(), nodes.end());
    return NodeSequence(all);
}

TEST(NodeSequence, APlaneGoesRoundAllNodesAndMayEndEarly) {
    EXPECT_EQ(NodeSequence({0, 0, 0}).plane(), 3);
    EXPECT_EQ(NodeSequence({0, 1, 2, 0, 1, 2}).plane(), 1);
    EXPECT_EQ(NodeSequence({0, 0, 1, 1, 0}).plane(), 2);
    for (const Ints &nodes : {Ints{0, 1, 1}, {0, 0, 1, 0, 0}, {0, 1, 0, 2}, {1, 0}})
        EXPECT_EQ(NodeSequence(nodes).plane(), 0);
}

TEST(NodeSequence, AFluxTaskmapJoinsNodesAndRounds) {
    const NodeSequence nodes({0, 1, 0, 1, 2, 2, 3, 3, 1});
    EXPECT_EQ(nodes.flux_taskmap(), "[[0,2,1,2],[2,2,2,1],[1,1,1,1]]");
}

TEST(NodeSequence, HydraPartsAHostOfSeveralLines) {
    EXPECT_EQ(repeating({0, 1}, 1000).check_for_hydra(), "");
    EXPECT_EQ(NodeSequence({0, 1, 1}).check_for_hydra(), "");
    EXPECT_TRUE(
        says(NodeSequence({0, 1, 1, 0}).check_for_hydra(), "3 lines for as many nodes, not for 2"));
}

TEST(NodeSequence, HydrasMappingNumbersTheLines) {
    EXPECT_FALSE(says(repeating({0, 1, 1}, 37).check_for_hydra(), "crashes"));
    EXPECT_TRUE(says(repeating({0, 1, 1}, 38).check_for_hydra(), "this map's has 682 bytes"));
    EXPECT_TRUE(says(repeating({0, 1, 1}, 80).check_for_hydra(), "MPICH 4.0 crashes"));
    EXPECT_REFUSED(repeating({0, 1, 1}, 81).check_for_hydra(), "1024 bytes");
}

TEST(NodeSequence, SlurmsMappingGrowsWithTheRounds) {
    EXPECT_EQ(repeating({0, 1}, 83).check_for_slurm(), "");
    EXPECT_TRUE(says(repeating({0, 1}, 84).check_for_slurm(), "this map's has 680 bytes"));
    EXPECT_FALSE(says(repeating({0, 1}, 126).check_for_slurm(), "MPICH 5"));
    EXPECT_TRUE(says(repeating({0, 1}, 127).check_for_slurm(), "MPICH 5"));
    EXPECT_FALSE(says(repeating({0, 1, 1}, 8189).check_for_slurm(), "pmix"));
    EXPECT_TRUE(says(repeating({0, 1, 1}, 8190).check_for_slurm(), "pmix"));
}

TEST(NodeSequence, AnArbitraryDistributionPartsRanksThatShareANode) {
    EXPECT_EQ(NodeSequence({1, 0}).check_for_slurm(), "");
    EXPECT_TRUE(says(NodeSequence({1, 0, 0}).check_for_slurm(), "each rank for a node"));
}

} // namespace
} // namespace radixrank
