#include "core/launcher/own_order.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(OwnOrder, BlockAndCyclicLaunchesHaveNone) {
    for (const Ints &nodes : {Ints{0},
                              {0, 0, 0, 1, 1, 2},
                              {0, 1, 2, 0, 1, 2, 0},
                              {0, 1, 2, 1, 2, 2},
                              {0, 0, 1, 1, 0, 0, 1},
                              {0, 1, 1, 0, 1, 1}})
        EXPECT_EQ(own_order_of_launch({{"MPICH_RANK_REORDER_METHOD", "1"},
                                       {"SLURM_DISTRIBUTION", "cyclic"},
                                       {"SLURM_CPU_BIND_TYPE", "mask_cpu:"}},
                                      {"mpiexec", "--map-by", "node"}, nodes),
                  "")
            << join(nodes, ",");
}

TEST(OwnOrder, ShowsInTheHostsInAVariableOrInAnOption) {
    for (const Ints &nodes : {Ints{0, 1, 0, 2}, {0, 1, 1, 0, 0, 1}, {0, 0, 1, 1, 0, 1, 0, 1}})
        EXPECT_EQ(own_order_of_launch({}, {}, nodes), "its ranks' hosts") << join(nodes, ",");
    const Variables signs = {{"MPICH_RANK_REORDER_METHOD", "3"},
                             {"OMPI_MCA_rmaps_rank_file_path", "ranks"},
                             {"SLURM_DISTRIBUTION", "arbitrary"},
                             {"SLURM_CPU_BIND_TYPE", "map_cpu:"}};
    for (const auto &sign : signs)
        EXPECT_EQ(own_order_of_launch({sign}, {}, {0, 1}), sign.first);
    for (const Words &options :
         {Words{"-rf", "f"}, {"--map-by", "rankfile:file=f"}, {"-bind-to", "user:1,0"}})
        EXPECT_EQ(own_order_of_launch({}, options, {0, 1}), "an option of its launcher")
            << options[0];
}

} // namespace
} // namespace radixrank
