#include "core/launcher/launched_rank.hpp"

#include "core/launcher/named_cpus.hpp"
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

TEST(LaunchedRank, ABatchScriptIsNoRank) {
    EXPECT_FALSE(is_rank_of_a_job(
        {{"SLURM_LOCALID", "0"}, {"SLURM_PROCID", "0"}, {"SLURM_TASKS_PER_NODE", "4"}}));
}

TEST(LaunchedRank, SrunOnACrayIsNotPals) {
    const auto rank = LaunchedRank::of({{"PALS_LOCAL_RANKID", "1"},
                                        {"PALS_RANKID", "1"},
                                        {"PMI_LOCAL_SIZE", "8"},
                                        {"SLURM_LOCALID", "1"},
                                        {"SLURM_STEP_TASKS_PER_NODE", "8"}})
                          .value_or(LaunchedRank());
    EXPECT_EQ(rank.launcher, &srun());
    EXPECT_EQ(rank.local_ranks, 8);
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
                              {"SLURM_STEP_ID", "0"},
                              {"SLURM_CPU_BIND_TYPE", type},
                              {"SLURM_CPU_BIND_LIST", list},
                              {"SLURM_CPUS_ON_NODE", on_node}});
        return cpus_of_job(two_socket_node(), CpuSet({1}), step).text();
    };
    EXPECT_EQ(cpus("mask_cpu:", "0x0202,0x0C0C", "6"), "1-3,9-11");
    EXPECT_EQ(cpus("map_cpu:", "1,5*2", "4"), "1,5");
    EXPECT_EQ(cpus("mask_cpu:", "0x0002,0x0004", "16"), "0-15");
    EXPECT_EQ(cpus("none", "", "16"), "1");
    // A user's list holds even if the step has the whole node.
    EXPECT_EQ(cpus("map_cpu:", "1,5", "16"), "1,5");
    for (const char *list : {"2,c", "0x2,0xC", "0x0002,0x000c"})
        EXPECT_EQ(cpus("mask_cpu:", list, "16"), "1-3") << list;
}

TEST(LaunchedRank, AJobHasOnlyTheCpusThatTheUserHasNamed) {
    const auto cpus = [](const char *local_rank, Variables variables) {
        variables[local_rank] = "0";
        return cpus_of_job(two_socket_node(), CpuSet::parse("0-15"), variables).text();
    };
    const char *open_mpi = "OMPI_COMM_WORLD_LOCAL_RANK";
    EXPECT_EQ(cpus(open_mpi, {{"OMPI_MCA_hwloc_base_cpu_set", "1,4-5"}}), "1,4-5,9,12-13");
    EXPECT_EQ(cpus(open_mpi, {{"OMPI_MCA_hwloc_base_cpu_list", "1-2"},
                              {"OMPI_MCA_hwloc_base_use_hwthreads_as_cpus", "1"}}),
              "1,8");
    const char *hydra = "MPI_LOCALRANKID";
    EXPECT_EQ(cpus(hydra, {{"HYDRA_BINDING", "user:0+8,2-3"}}), "0,2-3,8");
    EXPECT_EQ(cpus(hydra, {{"I_MPI_PIN_DOMAIN", "[0x3,c0]"}}), "0-1,6-7");
    EXPECT_EQ(cpus(hydra, {{"I_MPI_PIN_PROCESSOR_LIST", "4-7:map=scatter"},
                           {"I_MPI_PIN_PROCESSOR_EXCLUDE_LIST", "5"}}),
              "4,6-7");
    for (const char *no_cpus : {"allcores", "99", "3-1", "-"})
        EXPECT_EQ(cpus(hydra, {{"I_MPI_PIN_PROCESSOR_LIST", no_cpus}}), "0-15") << no_cpus;
    EXPECT_EQ(cpus(hydra, {{"OMPI_MCA_hwloc_base_cpu_set", "1"}}), "0-15");
}

TEST(Launchers, NameCpusOnTheirCommandLines) {
    const auto named = [](const char *local_rank, const Words &options) {
        const Launcher *launcher =
            LaunchedRank::of({{local_rank, "0"}}).value_or(LaunchedRank()).launcher;
        return join(cpus_named_to(*launcher, options, {}), " ", [](const NamedCpus &cpus) {
            return join(cpus.numbers, ",") +
                   (cpus.kind == NamedCpus::logical_threads ? " threads" : "");
        });
    };
    const char *open_mpi = "OMPI_COMM_WORLD_LOCAL_RANK";
    EXPECT_EQ(named(open_mpi, {"prterun", "--cpu-set=2-4"}), "2,3,4");
    EXPECT_EQ(named(open_mpi, {"prted", "--prtemca", "hwloc_default_cpu_list", "7"}), "7");
    EXPECT_EQ(named(open_mpi, {"prterun", "--map-by", "PE-LIST=1,3:HWTCPUS"}), "1,3 threads");
    EXPECT_EQ(named(open_mpi, {"prterun", "--map-by", "ppr:2:numa", "--cpu-set"}), "");
    EXPECT_EQ(named("MPI_LOCALRANKID", {"mpiexec", "-bind-to", "core:2"}), "");
}

} // namespace
} // namespace radixrank
