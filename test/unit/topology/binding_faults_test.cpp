#include "core/topology/binding_faults.hpp"

#include "unit/invented_nodes.hpp"

namespace radixrank {
namespace {

// How many ranks share a core, are unbound, and crowd a domain. Each word is a rank's CPUs.
std::string faulty(const std::string &ranks, const std::string &job_cpus = "0-15",
                   bool uses_gpus = false) {
    std::vector<CpuSet> bindings;
    for (const auto cpus : words_of(ranks))
        bindings.push_back(CpuSet::parse(cpus));
    return join(faulty_ranks(two_socket_node(), bindings, CpuSet::parse(job_cpus), uses_gpus), " ");
}

TEST(BindingFaults, RanksThatShareACore) {
    EXPECT_EQ(faulty("0 0 1 4 12 5"), "4 0 0");
    EXPECT_EQ(faulty(join(sequence(16), " ")), "0 0 0");
    EXPECT_EQ(faulty("0 8", "0,8"), "0 0 0");
    EXPECT_EQ(faulty("0-1 0-1 0-1", ""), "3 3 0");
    EXPECT_EQ(faulty("0 99 99"), "0 0 0");
}

TEST(BindingFaults, UnboundRanks) {
    EXPECT_EQ(faulty("0-15 0-15 3"), "0 2 0");
    EXPECT_EQ(faulty("0-15"), "0 0 0");
    EXPECT_EQ(faulty("0-3 4-7 0-3 4-7"), "0 0 0");
}

TEST(BindingFaults, RanksThatCrowdANumaDomain) {
    EXPECT_EQ(faulty("0 1 2 3"), "0 0 4");
    EXPECT_EQ(faulty("0 1 2 3 4 5"), "0 0 4");
    EXPECT_EQ(faulty("0-3 0-3"), "0 0 2");
    for (const char *fair : {"0 1 4", "0 1 2 3 4 5 6", "0-3", "0 1 2 3 4-7"})
        EXPECT_EQ(faulty(fair), "0 0 0") << fair;
    EXPECT_EQ(faulty("0 1 2 3", "0-3,8-11"), "0 0 0");
    EXPECT_EQ(faulty("0 1 2 3", "0-15", true), "0 0 0");
}

TEST(BindingFaults, ComeWorstFirstAndSurviveJson) {
    const auto faults = binding_faults({{0, 1, 4}, {}, {2, 0, 4}}, 16);
    EXPECT_EQ(join(binding_faults_from_json(binding_faults_to_json(faults)), "\n",
                   [](const BindingFault &fault) { return fault.text(); }),
              "2 of 16 ranks share cores. Start no more ranks than there are cores, under "
              "`radixrank bind --`.\n"
              "1 of 16 ranks is unbound. Put `radixrank bind --` in front of the program.\n"
              "8 of 16 ranks crowd a NUMA domain while another has room. Spread them with "
              "`radixrank bind --`.");
}

TEST(BindingFaults, DamagedEntriesAreRefused) {
    for (const char *text :
         {"{}", "[3]", "[{}]", R"([{"kind": "loose", "ranks": 1, "job_size": 2}])",
          R"([{"kind": "unbound", "ranks": 3, "job_size": 2}])",
          R"([{"kind": "unbound", "ranks": 0, "job_size": 2}])",
          R"([{"kind": "unbound", "ranks": "1", "job_size": 2}])",
          R"([{"kind": "unbound", "ranks": 1, "job_size": 4294967298}])"})
        EXPECT_REFUSED(binding_faults_from_json(Json::parse(text)), "is damaged") << text;
}

} // namespace
} // namespace radixrank
