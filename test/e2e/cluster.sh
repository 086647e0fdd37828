#!/bin/bash
# On scripts/cluster: bytes between nodes, remote ranks, and exported placements.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/cluster.sh
source "$SOURCE/test/support/cluster.sh"
[[ $MPI_CPPFLAGS == -I/usr/* ]] || SKIP_REASON="it takes the system's MPI"
check "the cluster starts" cluster up
build ranks.c
build where.c
RUN=(timeout -k 5 120 "$SOURCE/scripts/cluster" run "$MPI_FAMILY")

# One LU factorisation of 1000 x 1000 on a 4 x 4 grid. The tester reads these by position.
printf '%s\n' "'LU'" "'cluster'" "'LU.out'" 6 1 1000 1000 1 32 1 1 1 1 1 4 4 1.0 F >LU.dat

# sent LAYOUT OPTION... -- PROGRAM...: kilobytes between nodes.
sent() {
    local before after options=() layout=$1
    while shift && [[ $1 != -- ]]; do options+=("$1"); done
    before=$(cluster bytes)
    exits 0 radixrank run "${options[@]}" -- "${RUN[@]}" "$layout" "${@:2}"
    after=$(cluster bytes)
    echo $(((after - before) / 1000))
}

# sent_by_xdlu LAYOUT ORDER
sent_by_xdlu() {
    sent "$1" --order "$2" -- /usr/lib/*/scalapack/"$MPI_FAMILY"-tests/xdlu
    has out PASSED
}

halved() {
    compgen -G "/usr/lib/*/scalapack/$MPI_FAMILY-tests/xdlu" || skip "scalapack-mpi-test is not installed"
    local block
    block=$(sent_by_xdlu block none)
    within "$block" 20000
    within "$(sent_by_xdlu block spread)" $((block * 40 / 100)) $((block * 55 / 100))
    within "$(sent_by_xdlu cyclic packed)" $((block * 95 / 100)) $((block * 105 / 100))
}
check "xdlu sends half the bytes under spread, and packed undoes a cyclic launch" halved

# An edge carries 2 x 2 kB x 100 steps. Headers and start-up come on top.
tiled() {
    $MPICC -O2 -o halo "$SOURCE/docs/examples/halo.c"
    local rows checksum kind
    rows=$(sent block --order none -- ./halo cart 256 100)
    checksum=$(<out)
    within "$rows" $((12 * 409)) $((12 * 500))
    for kind in cart graph; do
        within "$(sent block --reorder cart,graph -- ./halo $kind 256 100)" $((8 * 409)) $((rows * 72 / 100))
        equal "$(<out)" "$checksum"
    done
}
check "a halo exchange's bytes fall by a third under reorder = true" tiled

advised() {
    build pairs.c
    sent cyclic --record rec -- ./pairs 7 500000
    local predicted best_order
    read -r predicted best_order < <(radixrank advise rec --json | json /dev/stdin '*(int(c["bytes_between_nodes"] / 1000)
        for c in (d["best"], min(d["candidates"][1:], key=lambda c: c["bytes_between_nodes"])))')
    within "$(sent cyclic --order auto --profile rec -- ./pairs 7 500000)" "$predicted" "$best_order"
}
check "auto sends less than any order could for an irregular pattern" advised

along_hardware() {
    build one_collective.c
    local ours=(block --order spread --collectives all --)
    within "$(sent "${ours[@]}" ./one_collective bcast 1000000 3)" 9000 9900
    local packed
    packed=$(sent block --order packed -- ./one_collective allgather 65536 2)
    within "$(sent "${ours[@]}" ./one_collective allgather 65536 2)" 6291 "$packed"
}
check "under spread, Bcast enters each node once, and Allgather sends no more than under packed" along_hardware

echo "${RUN[*]} node0,node0,node0,node1,node1,node1 \"\$@\" ./ranks" >job.sh
check "run reaches remote ranks through a script" prints "$SIX_MAP" radixrank run --order spread -- sh job.sh
if [[ $MPI_FAMILY == mpich ]]; then forwarding=(-genvlist UCX_TLS); else forwarding=(-x HOME); fi
check "and with ${forwarding[*]}" prints "$SIX_MAP" radixrank run --order spread -- sh job.sh "${forwarding[@]}"

# Open MPI's lists refuse or replace one another.
own_list() {
    [[ $MPI_FAMILY == openmpi ]] || skip "it is for Open MPI"
    # shellcheck disable=SC2016
    local line=(sh job.sh sh -c '[ "$OWN" = kept ] && exec "$0"')
    OWN=kept OMPI_MCA_mca_base_env_list=OWN prints "$SIX_MAP" radixrank run --order spread -- "${line[@]}"
    mkdir -p home/.openmpi
    echo "mca_base_env_list = OWN=kept" >home/.openmpi/mca-params.conf
    HOME=$WORK/home prints "$SIX_MAP" radixrank run --order spread -- "${line[@]}"
}
check "and with the user's mca_base_env_list, in a variable or a file" own_list

with_equals_sign() {
    exits 0 radixrank run --record a=b.rec -- env A=B sh job.sh
    equal "$(json a=b.rec/recording.json 'd["launch_line"]')" "env A=B sh job.sh"
}
check "and with a = in a setting's value" with_equals_sign

# Nodes 0 and 2 are in group 6, and the others in group 7. Each sits on two switches.
slingshot() {
    local node card
    for node in 0 1 2 3; do
        for card in 0 1; do
            "$CLUSTER/rsh" node$node "ip link add hsn$card type veth peer name port$card && ip link set hsn$card address \
                02:00:00:00:3$((node % 2 * 8)):$((card * 4))$node"
        done
    done
    local job=(-- "${RUN[@]}" "node0,node0,node1,node1,node2,node2,node3,node3" ./ranks)
    exits 0 radixrank run --order packed --verbose "${job[@]}"
    equal "$(<out)" 0,1,4,5,2,3,6,7
    one_message "switch:2,node:2,"
    prints 0,4,1,5,2,6,3,7 radixrank run --order 0-1 "${job[@]}"
    for node in 0 1 2 3; do "$CLUSTER/rsh" node$node "ip link del hsn0 && ip link del hsn1"; done
}
check "Slingshot's groups are found from the addresses, and an order of numbers is as without them" slingshot

# Four nodes of this machine's first two cores, under two invented switches.
MACHINE=(--hierarchy "switch:2,node:2,core:2") RANKS=8
echo 1,0,3,2,5,4,7,6 >mirrored.map
echo 0,5,1,3,2,7,4,6 >scattered.map

exported() { radixrank export "${MACHINE[@]}" --order "$order" --hosts 'node[0-3]' --format "$1"; }

# lands ORDER LAUNCH: the function LAUNCH runs ./where with no preload.
lands() {
    local order=$1 expected=$1.places
    needs_two_cores
    if [[ ! -e $expected ]]; then
        # shellcheck disable=SC2016
        exits 0 radixrank run "${MACHINE[@]}" --order "$order" -- "${RUN[@]}" \
            node0,node0,node1,node1,node2,node2,node3,node3 \
            bash -c 'exec taskset -c $(((OMPI_COMM_WORLD_RANK + PMI_RANK) % 2)) ./where'
        mv out "$expected"
    fi
    unequal "$(<"$expected")" "node0:0 node0:1 node1:0 node1:1 node2:0 node2:1 node3:0 node3:1"
    exits 0 "$2"
    equal "$(<out)" "$(<"$expected")"
}

by_hydra() {
    exported hydra >hosts
    CLUSTER_BY_HOSTNAME=1 cluster mpiexec mpich -f hosts -n $RANKS ./where
}

by_rankfile() {
    exported rankfile >ranks.txt
    cluster mpiexec openmpi -rf ranks.txt -n $RANKS ./where
}

# shellcheck disable=SC2046
by_srun() {
    exported hostfile >hosts
    exported slurm >options
    [[ $(<options) != *arbitrary* ]] || export SLURM_HOSTFILE=hosts
    cluster head srun $(<options) ./where
}

# shellcheck disable=SC2046
by_srun_masks() {
    exported hostfile >hosts
    SLURM_HOSTFILE=hosts cluster head srun -n 8 -m arbitrary --cpu-bind="$(exported mask_cpu)" ./where
}

# check_landings LAUNCH
check_landings() {
    local order
    for order in 1-0-2 0-1-2 file:mirrored.map file:scattered.map; do
        check "$order lands $1 where the preload puts it" lands "$order" "$1"
    done
}

# wide_ranks LAUNCH: a rank of two cores on each node.
wide_ranks() {
    needs_two_cores
    local order=spread MACHINE=(--hierarchy "switch:2,node:2,core:1" --cores-per-rank 2) RANKS=4
    exits 0 "$1"
    equal "$(<out)" "node0:0+1 node2:0+1 node1:0+1 node3:0+1"
}

# on_threads EXPECTED OPTION...: the masks of a step on the node with hardware threads.
on_threads() {
    lstopo --input 'package:2 core:2 pu:2(indexes=0,4,2,6,1,5,3,7)' --force threads.xml || skip "no lstopo"
    local options
    read -ra options <<<"$(radixrank export --topology threads.xml --order packed --format slurm "${@:2}")"
    exits 0 cluster head salloc -Q -p threads --exclusive srun "${options[@]}" printenv SLURM_CPU_BIND_LIST
    equal "$(sed 's/0x//g' out | sort -u)" "$1"
}

# bound_by_srun EXPECTED OPTION...
bound_by_srun() {
    needs_two_cores
    prints "$1" cluster head taskset -c 0,1 srun -N 2 "${@:2}" "$BINDIR/radixrank" bind -- ./where
}

if [[ $MPI_FAMILY == mpich ]]; then
    check_landings by_hydra
    check "so do ranks of two cores" wide_ranks by_hydra
    [[ -x /usr/sbin/slurmd ]] || SKIP_REASON=${SKIP_REASON:-slurmd is not installed}
    check "Slurm starts" cluster slurm
    check "run reaches srun's ranks despite --export=NONE" prints "$SIX_MAP" radixrank run --order spread \
        -- timeout 60 "$SOURCE/scripts/cluster" head srun -N 2 -n 6 --export=NONE "$WORK/ranks"
    check_landings by_srun
    check_landings by_srun_masks
    check "so do ranks of two cores" wide_ranks by_srun
    check "with hardware threads, srun starts ranks of one core" on_threads 11,22 --procs 2 --select spread
    check "and of two" on_threads 55,aa --cores-per-rank 2
    check "and on a part of the node" on_threads aa --cores-per-rank 2 --reserved 0,2
    check "bind shares out srun's nodes, also if they have different numbers of ranks" \
        bound_by_srun "node0:0 node0:1 node1:0+1" -n 3 --cpu-bind=none
    SRUN_EXPORT_ENV=HOME check "run reaches srun's ranks despite SRUN_EXPORT_ENV" prints "$SIX_MAP" \
        radixrank run --order spread -- timeout 60 "$SOURCE/scripts/cluster" head srun -N 2 -n 6 "$WORK/ranks"
else
    check_landings by_rankfile
    check "so do ranks of two cores" wide_ranks by_rankfile
fi

finish
