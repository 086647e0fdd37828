#!/bin/bash
# reorder = true, rules and hardware splits, for unmodified programs.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build topologies.c
build created.c
build many_communicators.c

edges() { preloaded 16 RADIXRANK_HIERARCHY=4,4 "$@" | xargs; }
UNMOVED="grid 12 ring 20 smaller 8 graph 24 adjacent 24 distributed 24"
check "all topology calls tile the grid" \
    prints "grid 8 ring 8 smaller 6 graph 8 adjacent 8 distributed 8" edges RADIXRANK_REORDER=cart,graph ./topologies 1
check "with reorder false, no rank moves" prints "$UNMOVED" edges RADIXRANK_REORDER=cart,graph ./topologies 0
check "graph alone leaves grids to MPI" \
    prints "grid 12 ring 20 smaller 8 graph 8 adjacent 8 distributed 8" edges RADIXRANK_REORDER=graph ./topologies 1
check "the same on a reordered world" prints "grid 8 ring 8 smaller 6 graph 8 adjacent 8 distributed 8" \
    edges RADIXRANK_REORDER=all RADIXRANK_ORDER=random:5 ./topologies 1

cat >rules.cfg <<'END'
hierarchy = [2, 3];
communicators = (
    { call = "split"; size = 6; sequence = 2; order = "spread"; },
    { call = "dup"; size = 5; order = "spread"; },
    { call = "MPI_Cart_create"; order = [0, 1]; }
);
END
ruled() { preloaded 6 RADIXRANK_CONFIG=rules.cfg ./created | xargs; }
check "rules match by call, size and sequence" prints "0,1,2,3,4,5 $SIX_MAP 0,1,2,3,4,5 $SIX_MAP" ruled

example() { preloaded 4 RADIXRANK_HIERARCHY=2,2 RADIXRANK_CONFIG="$SOURCE/config/communicators.cfg" ./created | xargs; }
check "config/communicators.cfg" prints "0,2,1,3 0,1,2,3 0,1,2,3 0,1,2,3" example

bad_rule() {
    exits 2 preloaded 2 RADIXRANK_COMMUNICATORS="call=dup order=2-1-0" ./created
    one_message "RADIXRANK_COMMUNICATORS" "the order has 3 levels"
}
check "a rule that cannot apply stops the job at MPI_Init" bad_rule

hardware_splits() {
    preloaded 8 RADIXRANK_HIERARCHY=2,2,2 RADIXRANK_HSPLIT=1 ./created splits >out
    [[ $(<out) != none ]] || skip "this MPI has no hardware split types"
    equal "$(<out)" "node 4, socket 2, core 1, guided 1, shared 8"
}
check "Hsplit serves MPI_Comm_split_type" hardware_splits

ALL=("RADIXRANK_HIERARCHY=2,2" RADIXRANK_REORDER=all RADIXRANK_COLLECTIVES=all RADIXRANK_BCAST_FROM=0
    RADIXRANK_ORDER=spread "RADIXRANK_COMMUNICATORS=call=split order=spread")
build_preload count_communicators
set_preload "$LIBRARY" "$WORK/count_communicators.so"
check "a freed communicator leaves none behind" prints "0 more" preloaded 4 "${ALL[@]}" ./many_communicators cycle

# MPICH runs out by itself, at 2,048. Open MPI has far more.
check "collectives go on when MPI has no communicator left, and beyond our 128" \
    exits 0 preloaded 4 "${ALL[@]}" MOST_COMMUNICATORS=2100 ./many_communicators exhaust

finish
