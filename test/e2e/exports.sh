#!/bin/bash
# This MPI's launcher starts what `radixrank export` writes for it, on one node. cluster.sh has several.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build where.c
export LD_PRELOAD=$BARE
read -ra MPI <<<"timeout 60 $MPIEXEC"

HOST=$(hostname)
echo 1,0 >reversed.map

# launches OPTION...: prints each rank's cores.
launches() {
    needs_two_cores
    local export=(radixrank export --hosts "$HOST" "$@") ranks options
    ranks=$("${export[@]}" --format hostfile | wc -l)
    case $($MPIEXEC --version) in
    *Intel*) read -ra options <<<"$("${export[@]}" --format intel)" ;;
    HYDRA*) "${export[@]}" --format hydra >placed && options=(-f placed -n "$ranks") ;;
    *" 4."*) "${export[@]}" --format rankfile >placed 2>/dev/null && options=(-rf placed -n "$ranks") ;;
    *) "${export[@]}" --format rankfile >placed 2>advice && options=(--map-by rankfile:file=placed -n "$ranks") ;;
    esac
    if grep -qs -- "--bind-to none" advice; then options+=(--bind-to none); fi
    # Under the last, Open MPI 5 binds nothing.
    unset OMPI_MCA_hwloc_base_binding_policy PRTE_MCA_hwloc_default_binding_policy PRTE_MCA_rmaps_default_mapping_policy
    taskset -c 0,1 "${MPI[@]}" "${options[@]}" ./where | sed 's/[^ ]*://g'
}
check "one core a rank" prints "1 0" launches --hierarchy node:1,core:2 --order file:reversed.map
check "two cores a rank" prints 0+1 launches --hierarchy node:1,core:1 --cores-per-rank 2 --order packed
check "fewer ranks than cores" prints 0 launches --hierarchy node:1,core:2 --procs 1 --order packed
check "no binding" prints "0+1 0+1" launches --hierarchy node:1,core:2 --order packed --no-bind

# Two addresses of this machine stand for two nodes.
parted_nodes() {
    [[ $($MPIEXEC --version) == HYDRA* ]] || skip "not MPICH's Hydra"
    echo 0,3,1,2 >scattered.map
    exits 0 radixrank export --hierarchy 2,2 --order file:scattered.map --no-bind --hosts '127.0.0.[1-2]' --format hydra
    one_message "3 lines for as many nodes, not for 2"
    mv out lines
    # Hydra dies of SIGPIPE if a node's ranks end before it has finished starting the others.
    exits 0 "${MPI[@]}" -launcher fork -f lines -n 4 sh -c 'printenv MPI_LOCALNRANKS; sleep 1'
    equal "$(sort out | xargs)" "1 1 2 2"
}
check "export warns where Hydra parts a node" parted_nodes

finish
