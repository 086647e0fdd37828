#include "tool/bind/node_shares.hpp"
#include "tool/bind/rank_variables.hpp"

#include "unit/invented_nodes.hpp"

namespace radixrank {
namespace {

// Each rank's cores, and then its GPUs after a colon.
std::string shares_of(const NodeTopology &machine, const ShareRequest &request) {
    return join(node_shares(machine, machine.gpus(), request), " ", [](const Share &share) {
        return CpuSet(share.cores.os_ids()).text() + (share.gpus.empty() ? "" : ":") +
               join(share.gpus, ",", [](const Gpu &gpu) { return gpu.id; });
    });
}

TEST(NodeShares, AreEqualAndStayInsideNumaDomains) {
    const NodeTopology machine = two_socket_node();
    EXPECT_EQ(shares_of(machine, {1}), "0-7");
    EXPECT_EQ(shares_of(machine, {3}), "0-1 2-3 4-5");
    EXPECT_EQ(shares_of(machine, {2, "", 1}), "0 4");
    EXPECT_EQ(shares_of(machine, {2, "", {}, CpuSet({0})}), "1-3 4-6");
    EXPECT_EQ(shares_of(machine.limited_to(CpuSet::parse("2-3,6-7")), {2}), "2-3 6-7");
    EXPECT_EQ(shares_of(machine, {10}), "0 8 9 2 3 4 12 13 6 7");
    EXPECT_REFUSED(shares_of(machine, {3, "", 3}), "3 ranks of 3 cores");
}

TEST(NodeShares, FollowAnOrderIfOneIsGiven) {
    EXPECT_EQ(shares_of(two_socket_node(), {3, "packed", 2}), "0-1 2-3 4-5");
    EXPECT_EQ(shares_of(two_socket_node(), {4, "spread"}), "0 4 1 5");
}

TEST(NodeShares, LieBesideTheirGpus) {
    const NodeTopology machine = four_cards_of(amd_card);
    EXPECT_EQ(shares_of(machine, {4}), "0-1:2 2-3:3 4-5:0 6-7:1");
    EXPECT_EQ(shares_of(machine, {2}), "0-3:2,3 4-7:0,1");
    EXPECT_EQ(shares_of(machine, {8}), "0:2 1:2 2:3 3:3 4:0 5:0 6:1 7:1");
}

TEST(NodeShares, NeverOverlapNorLeaveTheJobsCpus) {
    const NodeTopology machine = four_cards_of(nvidia_card);
    std::mt19937 random(2);
    for (int trial = 0; trial < 300; trial++) {
        Ints threads = sequence(16);
        std::shuffle(threads.begin(), threads.end(), random);
        threads.resize(1 + random() % 16);
        const CpuSet job(threads);
        const int ranks = 1 + static_cast<int>(random() % threads.size());
        CpuSet taken;
        for (const Share &share : node_shares(machine.limited_to(job), machine.gpus(), {ranks})) {
            const CpuSet own = share.cores.threads();
            ASSERT_TRUE(!own.empty() && job.includes(own) && !taken.intersects(own))
                << ranks << " on " << job.text();
            ASSERT_FALSE(share.gpus.empty());
            taken |= own;
        }
    }
}

// As LUMI's documentation gives it by hand. The recorded node is of the same make.
TEST(NodeShares, OnALumiGNode) {
    if (shared_files("hwloc").empty())
        GTEST_SKIP() << "the recorded machines are not here";
    EXPECT_EQ(shares_of(NodeTopology::from_xml(shared_path("hwloc/tioga-epyc7a53-mi250x.xml")),
                        {8, "", {}, CpuSet({0, 8, 16, 24, 32, 40, 48, 56})}),
              "1-7:4 9-15:5 17-23:2 25-31:3 33-39:6 41-47:7 49-55:0 57-63:1");
}

std::string openmp_under(Variables environment, std::optional<int> threads_per_core = {}) {
    set_thread_variables({{{0, CpuSet({0, 8})}, {1, CpuSet({1, 9})}}},
                         {.per_core = threads_per_core, .are_pinned = true}, environment);
    return environment["OMP_NUM_THREADS"] + " " + environment["OMP_PLACES"] + " " +
           environment["OMP_PROC_BIND"] + environment["GOMP_CPU_AFFINITY"] +
           environment["KMP_AFFINITY"];
}

TEST(RankVariables, PinNoThreadUnasked) {
    Variables environment;
    set_thread_variables({{{0, CpuSet({0, 8})}, {1, CpuSet({1, 9})}}}, {}, environment);
    EXPECT_EQ(environment["OMP_NUM_THREADS"], "2");
    EXPECT_EQ(environment.count("OMP_PLACES") + environment.count("OMP_PROC_BIND"), 0U);
}

TEST(RankVariables, KeepTheUsersChoicesButNoListOfCpus) {
    EXPECT_EQ(openmp_under({}), "2 {0,8},{1,9} spread");
    EXPECT_EQ(openmp_under({}, 2), "4 {0},{8},{1},{9} spread");
    EXPECT_EQ(openmp_under({{"OMP_NUM_THREADS", "3,2"}}), "3,2 {0},{8},{1},{9} spread");
    EXPECT_EQ(openmp_under({{"OMP_PLACES", "threads"}, {"OMP_PROC_BIND", "close"}}),
              "2 threads close");
    EXPECT_EQ(openmp_under({{"OMP_PLACES", "{4},{5}"},
                            {"GOMP_CPU_AFFINITY", "4 5"},
                            {"KMP_AFFINITY", "proclist=[4],explicit"}}),
              "2 {0,8},{1,9} spread");
}

} // namespace
} // namespace radixrank
