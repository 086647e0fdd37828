#!/bin/bash
# Choosing the ranks' cores: radixrank bind, RADIXRANK_SELECT, and compare --select.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build where.c
export LD_PRELOAD=$BARE
read -ra MPI <<<"timeout 60 $MPIEXEC"

selected() {
    local cores expected
    cores=$(usable_cores | wc -l)
    ((cores > 1)) || skip "one core"
    radixrank select --order packed --procs 2 --json >cores.json
    expected=$(json cores.json '*("+".join(map(str, r["threads"])) for r in d["ranks"])')
    exits 0 radixrank run --select packed --report report.json -- "${MPI[@]}" -n 2 ./where
    equal "$(sed 's/[^ ]*://g' out)" "$expected"
    equal "$(json report.json 'd["hierarchy"], d["levels"][1] == "rank"')" "[1, 2] False"
}
check "SELECT binds the ranks as radixrank select says" selected

too_few_cores() {
    local before
    before=$(bare 2 ./where)
    exits 2 preloaded 2 RADIXRANK_SELECT=spread RADIXRANK_CORES_PER_RANK=9999 ./where
    one_message "RADIXRANK_SELECT=spread: 2 ranks of 9999 cores cannot fit"

    # On this invented machine, the job has every core, but the system refuses the second rank's.
    build_preload fake_cluster
    set_preload "$LIBRARY" "$WORK/fake_cluster.so"
    export FAKE_MACHINE="package:2 core:500 pu:1" FAKE_CORES="0-999 0-999"
    exits 0 preloaded 2 RADIXRANK_SELECT=spread RADIXRANK_ON_ERROR=warn ./where
    one_message "cpuset forbids binding it to core"
    equal "$(<out)" "$before"
}
check "SELECT says when the cpuset forbids it, and under warn undoes the rest" too_few_cores

masked() {
    needs_two_cores
    exits 0 taskset -c 1 "${MPI[@]}" -n 1 env LD_PRELOAD="$PRELOAD" RADIXRANK_SELECT=packed ./where
    equal "$(cut -d : -f 2 out)" 1
    exits 0 taskset -c 1 radixrank select --order packed --procs 1
    equal "$(<out)" 1
}
check "select and SELECT stay inside the job's mask" masked

named_cpus() {
    needs_two_cores
    local line
    case $($MPIEXEC --version) in
    *Intel*) line=(env I_MPI_PIN=1 I_MPI_PIN_PROCESSOR_LIST=1 "${MPI[@]}") ;;
    *HYDRA*) line=("${MPI[@]}" -bind-to user:1) ;;
    *) line=("${MPI[@]}" --cpu-set 1 --bind-to core) ;;
    esac
    exits 0 "${line[@]}" -n 1 ./where
    mv out before
    exits 0 "${line[@]}" -n 1 radixrank bind -- ./where
    equal "$(<out)" "$(<before)"
    exits 0 "${line[@]}" -n 1 env LD_PRELOAD="$PRELOAD" RADIXRANK_SELECT=packed ./where
    equal "$(<out)" "$(<before)"
}
check "bind and SELECT stay on the CPUs that the launcher was given" named_cpus

# with_openmp LIBRARY COMMAND...: ./openmp uses that runtime, on a node of cores 0 and 1.
with_openmp() {
    needs_two_cores
    [[ $($CC -print-file-name="$1") == /* ]] || skip "no $1"
    $MPICC -fopenmp -c "$SOURCE/test/programs/openmp.c"
    $MPICC -o openmp openmp.o -l:"$1"
    MPI=(taskset -c "0,1" "${MPI[@]}")
    "${@:2}"
}

threads_under_bind() {
    # Pinning them would confine the program's other threads, and its children, to one core.
    prints 0+1,0+1 "${MPI[@]}" -n 1 radixrank bind -- ./openmp
    export OMP_PROC_BIND=spread
    prints 0,1 "${MPI[@]}" -n 1 radixrank bind -- ./openmp
    prints "0 1" "${MPI[@]}" -n 2 radixrank bind -- ./openmp
    prints "0 1" "${MPI[@]}" -n 2 radixrank bind --select spread -- ./openmp
    prints 1 "${MPI[@]}" -n 1 radixrank bind --reserved 0 -- ./openmp
    prints 1 taskset -c 1 "${MPI[@]:3}" -n 1 radixrank bind -- ./openmp
    OMP_PLACES='{1},{0}' GOMP_CPU_AFFINITY="1 0" prints 0,1 "${MPI[@]}" -n 1 radixrank bind -- ./openmp
    # A launcher's own binding is no limit.
    I_MPI_PIN=1 I_MPI_PIN_DOMAIN=core prints 0,1 "${MPI[@]}" -n 1 --bind-to core radixrank bind -- ./openmp
    # The two are shown as the threads of one core.
    local one_core=(-n 1 env HWLOC_SYNTHETIC="core:1 pu:2" radixrank bind)
    prints 0+1 "${MPI[@]}" "${one_core[@]}" -- ./openmp
    unset OMP_PROC_BIND
    prints 0,1 "${MPI[@]}" "${one_core[@]}" --threads-per-core 2 -- ./openmp
}

# Either the threads are on the selected cores, or the job says that they are not.
selected_threads() {
    export OMP_PROC_BIND=true OMP_NUM_THREADS=1
    exits 0 radixrank run --select packed -- "${MPI[@]}" -n 2 ./openmp
    [[ $(<out) == "0 1" ]] || one_message "cannot hold" "radixrank bind"
    prints "0 1" radixrank run --select packed -- "${MPI[@]}" -n 2 radixrank bind -- ./openmp
    OMP_PROC_BIND=false prints "0 1" radixrank run --select packed -- "${MPI[@]}" -n 2 ./openmp
}

for runtime in libgomp.so.1 libomp.so.5; do
    check "bind puts each thread of $runtime on its core" with_openmp $runtime threads_under_bind
    check "SELECT holds under OMP_PROC_BIND with $runtime, or names the cure" with_openmp $runtime selected_threads
done

# gpus_under_bind SETTING...: cores 0 and 1 are on the socket of GPUs 2 and 3.
gpus_under_bind() {
    needs_two_cores
    local rank
    for rank in 0 1; do
        taskset -c 0,1 env HWLOC_XMLFILE="$SOURCE/test/support/four_gpus.xml" "$@" \
            radixrank bind --procs 2 --local-rank $rank -- printenv CUDA_VISIBLE_DEVICES
    done | xargs
}
check "bind hands out only the job's GPUs" prints "1 3" gpus_under_bind CUDA_VISIBLE_DEVICES=1,3
check "and leaves those that srun has bound" prints "0,1 0,1" gpus_under_bind CUDA_VISIBLE_DEVICES=0,1 \
    SLURM_GPUS_PER_TASK=2 SLURM_LOCALID=0 SLURM_STEP_ID=0

# gpus_under_flux OPTIONS: a stand-in for the command describes a job with those shell options.
gpus_under_flux() {
    printf '#!/bin/sh\necho %q\n' "{\"attributes\":{\"system\":{\"shell\":{\"options\":{$1}}}}}" >flux
    chmod +x flux
    gpus_under_bind PATH="$PWD:$PATH" CUDA_VISIBLE_DEVICES=0,1 FLUX_TASK_LOCAL_ID=0 FLUX_JOB_SIZE=2
}
check "or Flux" prints "0,1 0,1" gpus_under_flux '"gpu-affinity":"per-task"'
check "which otherwise leaves them to bind" prints "0 1" gpus_under_flux ''

# As in a step of a batch script, or in a rank of another MPI's launcher.
outer_launchers() {
    needs_two_cores
    local outer=(OMPI_COMM_WORLD_LOCAL_RANK=0 OMPI_COMM_WORLD_LOCAL_SIZE=1)
    [[ $($MPIEXEC --version) =~ HYDRA|Intel ]] || outer=(MPI_LOCALRANKID=0 MPI_LOCALNRANKS=1)
    exits 0 env "${outer[@]}" SLURM_LOCALID=0 SLURM_STEP_ID=0 SLURM_GPUS_PER_TASK=1 CUDA_VISIBLE_DEVICES=0,1 \
        taskset -c 0,1 "${MPI[@]}" -n 2 env HWLOC_XMLFILE="$SOURCE/test/support/four_gpus.xml" \
        radixrank bind -- printenv CUDA_VISIBLE_DEVICES
    equal "$(sort out | xargs)" "0 1"
}
check "only the launcher that started the rank counts" outer_launchers

impossible() {
    exits 2 launch -n 2 radixrank bind --cores-per-rank 9999 -- ./where
    one_message "2 ranks of 9999 cores cannot fit"
    HWLOC_SYNTHETIC="core:2 pu:1" refuses "the job has none" bind --gpu -- true
    PMI_RANK=0 refuses "--local-rank" bind -- true
    refuses "needs a program" bind
}
check "bind says once what it cannot do" impossible

# The program's "time" is 1 if it is bound to core 0, and else 2.
best_cores() {
    needs_two_cores
    # shellcheck disable=SC2016
    echo './where | awk -F : '\''{ print "time", $2 == "0" ? 1 : 2 }'\' >timed.sh
    exits 0 radixrank compare --select all --metric 'time (\d+)' --repeats 2 -- taskset -c 0,1 "${MPI[@]}" -n 1 sh timed.sh
    has out "select=packed" "2.00 times as fast" "--select packed"
}
check "compare searches the choice of cores" best_cores

finish
