#include "core/launcher/launchers.hpp"

#include "core/launcher/slurm_step.hpp"

#include <climits>

namespace radixrank {
namespace {

// Flux spreads ranks evenly unless it is told otherwise.
int flux_tasks_on_node(const Variables &variables) {
    const auto ranks = parse_unsigned(value_of(variables, "FLUX_JOB_SIZE"), INT_MAX).value_or(0);
    const auto nodes = parse_unsigned(value_of(variables, "FLUX_JOB_NNODES"), INT_MAX).value_or(1);
    return nodes > 0 && ranks % nodes == 0 ? static_cast<int>(ranks / nodes) : 0;
}

} // namespace

// Open MPI 5, PALS and Flux do not say whether they have bound a rank, and do so by default.
const std::vector<Launcher> &launchers() {
    static const auto *const table = new std::vector<Launcher>{
        // Open MPI, which forwards only what it is told to: see open_mpi_forwarding.hpp.
        {.name = "Open MPI",
         .commands = "mpiexec* mpirun* orterun prterun",
         .local_rank = "OMPI_COMM_WORLD_LOCAL_RANK",
         .rank = "OMPI_COMM_WORLD_RANK",
         .ranks = "OMPI_COMM_WORLD_SIZE",
         .local_ranks = "OMPI_COMM_WORLD_LOCAL_SIZE",
         .signs_of_binding = "OMPI_MCA_orte_bound_at_launch PRTE_LAUNCHED",
         .variable_starts = "OMPI_ OPAL_ ORTE_ PRTE_ PMIX_",
         // Version 4 passes its options on as variables, and version 5 does not.
         .cpu_options = {{.options = "cpu-set cpu-list hwloc_default_cpu_list",
                          .variables = "OMPI_MCA_hwloc_base_cpu_set OMPI_MCA_hwloc_base_cpu_list "
                                       "PRTE_MCA_hwloc_default_cpu_list",
                          .notation = CpuOption::cores},
                         {.options = "map-by rmaps_default_mapping_policy",
                          .variables = "PRTE_MCA_rmaps_default_mapping_policy",
                          .before_list = "pe-list=",
                          .notation = CpuOption::cores}},
         .threads_as_cores = "use-hwthread-cpus hwtcpus OMPI_MCA_hwloc_base_use_hwthreads_as_cpus",
         .assigning_options = "x"},
        // Hydra, of MPICH and Intel MPI
        {.name = "Hydra",
         .commands = "mpiexec* mpirun*",
         .local_rank = "MPI_LOCALRANKID",
         .rank = "PMI_RANK PMI_ID PMIX_RANK",
         .ranks = "PMI_SIZE",
         .node_name = "MPIR_CVAR_CH3_INTERFACE_HOSTNAME",
         .local_ranks = "MPI_LOCALNRANKS",
         .signs_of_binding = "HYDRA_USER_PROVIDED_BINDING I_MPI_PIN_INFO",
         .variable_starts = "PMI_ HYDRA_ HYDI_ MPI_LOCAL MPIR_CVAR_ I_MPI_",
         .cpu_options =
             {{.options = "bind-to binding", .variables = "HYDRA_BINDING", .before_list = "user:"},
              {.variables = "I_MPI_PIN_DOMAIN", .before_list = "[", .notation = CpuOption::masks},
              {.variables = "I_MPI_PIN_PROCESSOR_LIST"},
              {.variables = "I_MPI_PIN_PROCESSOR_EXCLUDE_LIST",
               .notation = CpuOption::excluded_cpus}},
         .assigning_options = "env genv",
         .pair_options = "env genv",
         .list_options = "envlist genvlist",
         .none_options = "envnone genvnone"},
        // MVAPICH's
        {.name = "mpirun_rsh",
         .commands = "mpirun_rsh",
         .local_rank = "MV2_COMM_WORLD_LOCAL_RANK",
         .rank = "MV2_COMM_WORLD_RANK",
         .ranks = "MV2_COMM_WORLD_SIZE",
         .local_ranks = "MV2_COMM_WORLD_LOCAL_SIZE",
         .variable_starts = "MV2_ MVP_"},
        // Cray's PALS
        {.name = "PALS",
         .commands = "mpiexec aprun",
         .local_rank = "PALS_LOCAL_RANKID",
         .rank = "PALS_RANKID",
         .ranks = "PMI_SIZE",
         .local_ranks = "PALS_LOCAL_SIZE",
         .signs_of_binding = "PALS_RANKID",
         .variable_starts = "PALS_ ALPS_ SLINGSHOT_",
         .cpu_options = {{.variables = "PALS_CPU_BIND", .before_list = "list:"}}},
        {.name = "Flux",
         .commands = "flux",
         .local_rank = "FLUX_TASK_LOCAL_ID",
         .rank = "FLUX_TASK_RANK",
         .ranks = "FLUX_JOB_SIZE",
         .count_local_ranks = flux_tasks_on_node,
         .signs_of_binding = "FLUX_TASK_RANK",
         .variable_starts = "FLUX_",
         .gpu_binding_query = R"(job=$(flux job info "$FLUX_JOB_ID" jobspec) || exit 2
             echo "$job" | grep -qE '"gpu-affinity": *"(per-task|map:)')"},
        // sbatch gives a script most of a task's variables, but not those of a step.
        {.name = "srun",
         .commands = "srun",
         .local_rank = "SLURM_LOCALID",
         .signs_of_launch = "SLURM_STEP_ID SLURM_STEP_TASKS_PER_NODE",
         .rank = "SLURM_PROCID",
         .ranks = "SLURM_STEP_NUM_TASKS SLURM_NTASKS",
         .node_name = "SLURMD_NODENAME",
         .count_local_ranks = slurm_tasks_on_node,
         .variable_starts = "SLURM_ SLURMD_",
         .binds_gpus = slurm_binds_gpus,
         .export_variables = "SLURM_EXPORT_ENV SRUN_EXPORT_ENV"}};
    return *table;
}

const Launcher &srun() { return launchers().back(); }

const std::vector<Scheduler> &schedulers() {
    static const auto *const table = new std::vector<Scheduler>{
        {.job_id = "SLURM_JOB_ID",
         .step_id = "SLURM_STEP_ID",
         .array_id = "SLURM_ARRAY_JOB_ID",
         .array_index = "SLURM_ARRAY_TASK_ID",
         .host_list = "SLURM_JOB_NODELIST",
         .cores_per_rank = "SLURM_CPUS_PER_TASK",
         .granted_gpus = "SLURM_STEP_GPUS SLURM_JOB_GPUS"},
        {.job_id = "PBS_JOBID", .host_file = "PBS_NODEFILE", .variable_starts = "PBS_"},
        {.job_id = "LSB_JOBID", .host_list = "LSB_MCPU_HOSTS", .variable_starts = "LSB_ JSM_"},
        {.job_id = "FLUX_JOB_ID"},
        {.job_id = "JOB_ID", .host_file = "PE_HOSTFILE"}}; // Grid Engine
    return *table;
}

std::string first_value(const Variables &variables, const Words &names) {
    for (const std::string &name : names)
        if (std::string value = value_of(variables, name); !value.empty())
            return value;
    return "";
}

int cores_per_rank(const Variables &variables) {
    Words names = column_of(schedulers(), &Scheduler::cores_per_rank);
    names.emplace_back("OMP_NUM_THREADS");
    int most = 1;
    for (const std::string &name : names)
        if (const auto count = parse_unsigned(value_of(variables, name), 1024))
            most = std::max(most, static_cast<int>(*count));
    return most;
}

bool is_launcher_command(const std::string &file_name) {
    for (const std::string &command : column_of(launchers(), &Launcher::commands))
        if (command.back() == '*' ? starts_with(file_name, command.substr(0, command.size() - 1))
                                  : file_name == command)
            return true;
    return false;
}

} // namespace radixrank
