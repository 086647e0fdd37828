#!/bin/bash
# RADIXRANK_COLLECTIVES gives MPI's own results, and runs only where it should.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build collectives.cpp -O1 -std=c++17 -pthread
build one_collective.c
build_preload count_sends
set_preload "$LIBRARY" "$WORK/count_sends.so"
ALWAYS=(RADIXRANK_COLLECTIVES=all RADIXRANK_{BCAST,REDUCE,ALLREDUCE,ALLGATHER}_FROM=0)

agree() {
    prints "$(printf '%s\n' Allgather Allreduce Bcast Neighbor_all{gather,toall}{,v} Reduce)" \
        preloaded "$1" "${ALWAYS[@]}" RADIXRANK_HIERARCHY="$2" ./collectives "${@:3}"
}
check "each call takes our path and gives MPI's results, on 2,2,2" agree 8 2,2,2 1 12
check "on uneven nodes" agree 11 '*,2,2' 2 8
check "under switches" agree 12 switch:2,node:3,core:2 3 6
check "from three threads at once" agree 6 2,3 4 3 3

SPREAD=("RADIXRANK_HIERARCHY=4,4" RADIXRANK_ORDER=spread)
halved() {
    local once more
    once=$(sends 16 "${SPREAD[@]}" RADIXRANK_COLLECTIVES=neighbor ./one_collective neighbor 8 1)
    more=$(sends 16 "${SPREAD[@]}" RADIXRANK_COLLECTIVES=neighbor ./one_collective neighbor 8 2)
    ((more > once && 2 * (more - once) <= 16 * 24)) || fail "$((more - once)) messages"
}
check "combining halves a Moore neighbourhood's messages" halved

switch_over() {
    echo 'hierarchy = [2, 2]; order = "spread"; collectives = ["bcast"]; bcast_from = "2K";' >job.cfg
    prints 3 sends 4 RADIXRANK_CONFIG=job.cfg ./one_collective bcast 2048 1
    prints 0 sends 4 RADIXRANK_CONFIG=job.cfg ./one_collective bcast 2047 1
    prints 0 sends 4 RADIXRANK_CONFIG=job.cfg ./one_collective allreduce 1000000 1
}
check "the config file chooses the calls and the sizes" switch_over
check "Reduce is ours on packed ranks too" \
    prints 3 sends 4 "${ALWAYS[@]}" RADIXRANK_HIERARCHY=2,2 ./one_collective reduce 1000 1
check "Allreduce on packed ranks is left to MPI" \
    prints 0 sends 4 "${ALWAYS[@]}" RADIXRANK_HIERARCHY=2,2 ./one_collective allreduce 1000000 1
check "one node is left to MPI" prints 0 sends 4 "${ALWAYS[@]}" ./one_collective bcast 1000000 1

finish
