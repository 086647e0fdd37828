#!/bin/bash
# With the features on, calls in which the ranks differ, by right or by mistake, end as MPI's own do.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build unusual_calls.c -lm
LAUNCH_SECONDS=30

with_features() {
    preloaded 4 "RADIXRANK_HIERARCHY=2,2" RADIXRANK_{COLLECTIVES=all,REORDER=all,HSPLIT=1,RECORD=recording} \
        RADIXRANK_{BCAST,REDUCE}_FROM=1 ./unusual_calls "$1"
}

check "a root that is told of its mistake can call again" prints "41 0 0 0" with_features corrected
check "a truncated broadcast calls that rank's handler once" prints "0 0 0 11" with_features truncated
check "a failed send or put is not recorded, and calls its handler once" prints "11 11 11 11" with_features to-nobody
check "placing a graph leaves the rounding mode alone" prints "0 2 1 3" with_features floating-point

out_of_range() {
    [[ $MPI_FAMILY != openmpi ]] || skip "this MPI refuses the call"
    prints "0 1 2 3" with_features out-of-range
}
check "a graph with a neighbour out of range is left as MPI made it" out_of_range

shared_memory() {
    exits 0 bare 4 ./unusual_calls shared-memory
    [[ $(<out) != -* ]] || skip "this MPI has no hardware split types"
    prints "$(<out)" with_features shared-memory
}
check "mpi_shared_memory is MPI's to answer" shared_memory

crossed() {
    exits 0 with_features crossed
    equal "$(json recording/recording.json '*((c["call"], c["sequence"], s["root"], s["bytes"])
        for c in d["communicators"][1:] for s in c["collectives"][0]["sizes"])')" \
        "('dup', 1, 0, 4) ('dup', 2, 1, 8) ('other', 1, 2, 12) ('other', 2, 3, 16)"
}
check "calls that ranks start in different orders are recorded under their own duplicates" crossed

finish
