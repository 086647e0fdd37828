#include "core/launcher/launched_rank.hpp"

#include "core/topology/job_cpus.hpp"
#include "unit/invented_nodes.hpp"

namespace radixrank {
namespace {

std::string told_by(const Variables &variables) {
    const LaunchedRank rank = LaunchedRank::of(variables).value_or(LaunchedRank());
    return std::to_string(rank.local_rank) + " of " + std::to_string(rank.local_ranks);
}

TEST(LaunchedRank, EachLauncherTellsTheLocalRank) {
    EXPECT_EQ(told_by({{"MPI_LOCALRANKID", "1"}, {"MPI_LOCALNRANKS", "3"}, {"SLURM_LOCALID", "0"}}),
              "1 of 3");
    EXPECT_EQ(told_by({{"PALS_LOCAL_RANKID", "5"}, {"PALS_LOCAL_SIZE", "12"}}), "5 of 12");
    EXPECT_EQ(
        told_by({{"FLUX_TASK_LOCAL_ID", "2"}, {"FLUX_JOB_SIZE", "8"}, {"FLUX_JOB_NNODES", "2"}}),
        "2 of 4");
    EXPECT_EQ(
        told_by({{"FLUX_TASK_LOCAL_ID", "2"}, {"FLUX_JOB_SIZE", "7"}, {"FLUX_JOB_NNODES", "2"}}),
        "2 of 0");
    for (const int node : {0, 2, 3, 5})
        EXPECT_EQ(told_by({{"SLURM_LOCALID", "0"},
                           {"SLURM_NODEID", std::to_string(node)},
                           {"SLURM_STEP_TASKS_PER_NODE", "4(x3),2,1(x2)"}}),
                  node < 3    ? "0 of 4"
                  : node == 3 ? "0 of 2"
                              : "0 of 1");
}

TEST(Launchers, AreKnownOnALaunchLine) {
    for (const char *name : {"mpiexec.hydra", "mpirun", "prterun", "srun", "flux", "aprun"})
        EXPECT_TRUE(is_launcher_command(name)) << name;
    for (const char *name : {"", "mpi", "fluxes"})
        EXPECT_FALSE(is_launcher_command(name)) << name;
}

TEST(LaunchedRank, ASlurmStepHasTheCpusOfAllItsMasks) {
    const auto cpus = [](const char *type, const char *list, const char *on_node) {
        const Variables step({{"SLURM_LOCALID", "0"},
                              {"SLURM_CPU_BIND_TYPE", type},
                              {"SLURM_CPU_BIND_LIST", list},
                              {"SLURM_CPUS_ON_NODE", on_node}});
        return cpus_of_job(two_socket_node(), CpuSet({1}), step).text();
    };
    EXPECT_EQ(cpus("mask_cpu:", "0x0202,0x0C0C", "6"), "1-3,9-11");
    EXPECT_EQ(cpus("map_cpu:", "1,5*2", "4"), "1,5");
    EXPECT_EQ(cpus("mask_cpu:", "0x0002,0x0004", "16"), "0-15");
    EXPECT_EQ(cpus("none", "", "16"), "1");
}

} // namespace
} // namespace radixrank
