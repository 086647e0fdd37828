#!/bin/bash
# --via launcher: with no preload, each rank is on the host and core that the preload gives it.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/cluster.sh
source "$SOURCE/test/support/cluster.sh"
build where.c
build steady.c
read -ra HERE <<<"timeout 60 $MPIEXEC"
export LD_PRELOAD=$BARE

# via ARGUMENT...
via() { radixrank run --via launcher "$@" </dev/null; }

echo 1,0 >swap.map
by_hand() {
    needs_two_cores
    exits 0 taskset -c 0,1 "${HERE[@]}" -n 2 radixrank bind --map swap.map -- ./where
    equal "$(sed 's/[^ ]*://g' out)" "1 0"
}
check "bind --map gives each rank the share of its slot" by_hand

elsewhere() {
    echo "0,1 # on elsewhere, CPUs 0 0" >elsewhere.map
    exits 1 launch -n 1 radixrank bind --map elsewhere.map -- ./where
    one_message "the map wants it on 'elsewhere'"
}
check "and stops a rank that is on another host than the map says" elsewhere

outside_job() {
    needs_two_cores
    echo "0 # on $(hostname), CPUs 1" >outside.map
    exits 1 taskset -c 0 "${HERE[@]}" -n 1 radixrank bind --map outside.map --pin-only -- ./where
    one_message "the job has only 0"
}
check "or that the map wants on CPUs which are not the job's" outside_job

with_own_bind() {
    needs_two_cores
    # shellcheck disable=SC2016
    OMP_PROC_BIND=spread prints "0:1:{1} 1:0:{0}" bash -c "taskset -c 0,1 radixrank run --via launcher --order file:swap.map -- ${HERE[*]} -n 2 \
        radixrank bind -- "'sh -c '\''echo $((OMPI_COMM_WORLD_RANK + PMI_RANK)):$(taskset -pc $$ | cut -d " " -f 6):$OMP_PLACES'\'' | sort | xargs'
}
check "the user's own bind sets the threads' places by the map" with_own_bind

# Hydra can die of SIGPIPE if a rank ends before it has passed on the end of the input.
unchanged() {
    # shellcheck disable=SC2016
    echo input | exits 3 radixrank run --via launcher --order spread -- "${HERE[@]}" -n 1 sh -c 'head -n 1; echo "$LD_PRELOAD ${OMP_PLACES:-none}"; sleep 0.3; exit 3'
    equal "$(head -n 2 out | xargs)" "input $BARE none"
    equal "$(echo .radixrank-*)" ".radixrank-*"
}
check "the program keeps its input, variables and exit status" unchanged

refusals() {
    refuses "names no launcher" run --via launcher --order spread -- ./where
    refuses "no program" run --via launcher --order spread -- "${HERE[@]}" -n 2 ./absent
    refuses "needs an order" run --via launcher -- "${HERE[@]}" -n 2 ./where
    refuses "Write launcher or preload" run --via hand --order spread -- "${HERE[@]}" -n 2 ./where
    refuses "describes 6 processes" run --via launcher --hierarchy 2,3 --order spread -- "${HERE[@]}" -n 2 ./where
    exits 0 via --hierarchy 2,3 --order spread --on-error warn -- "${HERE[@]}" -n 2 ./where
    one_message "goes on in the launcher's order"
}
check "what cannot be placed is refused before the program starts" refusals

RATE=10gbit check "the cluster starts" cluster up
ON_HEAD=(timeout -k 5 120 "$SOURCE/scripts/cluster" head)

# Neither is its own inverse, and the second needs other cores on each node.
echo 0,3,6,1,4,7,2,5 >shifted.map
echo 0,5,1,3,2,7,6,4 >scattered.map

# lands ORDER: under the launch line LINE, which puts two ranks on each node and binds them. The
# command WITHIN, if there is one, provides the allocation.
WITHIN=()
lands() {
    needs_two_cores
    exits 0 "${WITHIN[@]}" radixrank run --order "$1" -- "${LINE[@]}" ./where
    mv out by_preload
    unequal "$(<by_preload)" "node0:0 node0:1 node1:0 node1:1 node2:0 node2:1 node3:0 node3:1"
    CLUSTER_BY_HOSTNAME=1 exits 0 "${WITHIN[@]}" radixrank run --via launcher --order "$1" -- "${LINE[@]}" ./where
    equal "$(<out)" "$(<by_preload)"
}

# check_landings LAUNCHER
check_landings() {
    local order
    for order in spread file:scattered.map; do check "$1 puts $order where the preload does" lands $order; done
}

two_programs() {
    needs_two_cores
    CLUSTER_BY_HOSTNAME=1 exits 0 via --order file:shifted.map -- "${LINE[@]:0:${#LINE[@]}-2}" -n 3 ./where a : -n 5 ./where b
    equal "$(<out)" "node0:0 node1:1 node3:0 node0:1 node2:0 node3:1 node1:0 node2:1"
}

# Its advice is for the job as launched, whichever way it was placed.
recorded() {
    needs_two_cores
    exits 0 radixrank run --learn learnt --record plain -- "${LINE[@]}" env STRIDE=7 ./steady
    export CLUSTER_BY_HOSTNAME=1
    exits 0 via --order auto --profile plain --learn learnt --record placed --report report.json -- "${LINE[@]}" env STRIDE=7 ./steady
    equal "$(<out)" 0,1,2,3,4,5,6,7
    equal "$(json placed/recording.json 'd["order"], d["launcher_ranks"], d["shared_levels"]')" \
        "auto $(json plain/recording.json 'd["launcher_ranks"], d["shared_levels"]')"
    equal "$(json placed/recording.json 'd["placed_ranks"]')" "$(json report.json '[p["rank"] for p in d["processes"]]')"
    radixrank jobs learnt --json >jobs.json
    equal "$(json jobs.json '[(j["runs"], j["last_got"]) for j in d["jobs"]]')" "[(2, 'map')]"
}

# The program has no MPI. Its "time" is 1 if rank 1 is on node1, and else 2. Open MPI 5 can hang on ranks
# that end at once.
compared() {
    # shellcheck disable=SC2016
    echo '[ $((OMPI_COMM_WORLD_RANK + PMI_RANK)) != 1 ] || { [ "$(hostname)" = node1 ] && echo time 1 || echo time 2; }; sleep 0.1' >timed.sh
    exits 0 radixrank compare --via launcher --metric 'time (\d+)' --repeats 2 -- "${LINE[@]}" sh timed.sh
    has out "2.00 times as fast" "--order 0-1 --via launcher"
}

LAUNCHER=$(command -v "${MPIEXEC%% *}")
unset PRTE_MCA_rmaps_default_mapping_policy
case $($MPIEXEC --version) in
*Open*) LINE=("${ON_HEAD[@]}" "$LAUNCHER" -H "node0:2,node1:2,node2:2,node3:2" --bind-to core -n 8) ;;
*Intel*) LINE=("${ON_HEAD[@]}" env I_MPI_PIN=1 I_MPI_FABRICS=ofi FI_PROVIDER=tcp "$LAUNCHER" -bootstrap rsh -bootstrap-exec "$CLUSTER/rsh" -iface br0 -hosts "node0,node1,node2,node3" -ppn 2 -n 8) ;;
# Over UCX's TCP transport, MPICH 5 often fails in MPI_Finalize.
*" 5."*) LINE=("${ON_HEAD[@]}" env MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp "$LAUNCHER" -hosts "node0,node1,node2,node3" -ppn 2 -bind-to core -n 8) ;;
*) LINE=("${ON_HEAD[@]}" "$LAUNCHER" -hosts "node0,node1,node2,node3" -ppn 2 -bind-to core -n 8) ;;
esac
check_landings mpiexec
check "also for two programs" two_programs
check "a recording and LEARN see that job under that map" recorded
check "compare times a program that no preload can reach" compared

overruled() {
    needs_two_cores
    exits 1 via --order spread -- "${LINE[@]}" --dist=block touch started
    one_message "trial launch"
    [[ ! -e started ]]
}

in_batch_job() {
    needs_two_cores
    cluster head sbatch -Q --wait -N 4 --ntasks-per-node 2 -o batch.out \
        --wrap "$BINDIR/radixrank run --via launcher --order spread -- $* ./where" || fail "$(<batch.out)"
    equal "$(<batch.out)" "node0:0 node1:0 node2:0 node3:0 node0:1 node1:1 node2:1 node3:1"
}

if [[ $MPI_CPPFLAGS == -I/usr/* ]]; then
    [[ -x /usr/sbin/slurmd ]] || SKIP_REASON=${SKIP_REASON:-slurmd is not installed}
    check "Slurm starts" cluster slurm
    if [[ $MPI_FAMILY == mpich ]]; then
        LINE=("${ON_HEAD[@]}" srun -N4 -n 8 "--cpu-bind=map_cpu:0,1")
        check_landings srun
        check "a line that overrules the placement is found out before the program starts" overruled
        check "srun takes the hosts and ranks of a batch job" in_batch_job srun --cpu-bind=map_cpu:0,1
    fi
    check "mpiexec takes those of a batch job" in_batch_job env HYDRA_IFACE=eth0 SLURM_CPU_BIND=none timeout 60 "$LAUNCHER" --bind-to core
fi

if [[ $MPI_CPPFLAGS == -I/usr/*mpich* ]]; then
    command -v flux >/dev/null || SKIP_REASON=${SKIP_REASON:-Flux is not installed}
    WITHIN=("${ON_HEAD[@]}" "$LAUNCHER" -hosts "node0,node1,node2,node3" -n 4 flux start)
    LINE=(flux run -N4 -n8 -o cpu-affinity=per-task)
    check_landings "flux run"
fi

finish
