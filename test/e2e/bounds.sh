#!/bin/bash
# What the features keep for each communicator stays within the bounds in docs/limits.md.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build growth.c
build_preload count_translations
set_preload "$LIBRARY" "$WORK/count_translations.so"
COLLECTIVES=("RADIXRANK_HIERARCHY=2,2" RADIXRANK_COLLECTIVES=all RADIXRANK_{BCAST,ALLREDUCE}_FROM=100)

# The lower bound shows that our broadcast ran. The upper leaves MPI room for its own buffers.
buffers() { within "$(preloaded 4 "${COLLECTIVES[@]}" ./growth buffers)" $((6 << 20)) $((15 << 20)); }
check "a communicator keeps 1 MiB, and not its largest buffer" buffers

unused() { within "$(preloaded 4 "${COLLECTIVES[@]}" ./growth unused)" 1 400; }
check "it keeps no table of members if MPI's own call runs" unused

freed() {
    exits 0 preloaded 2 RADIXRANK_RECORD=recording ./growth freed
    within "$(<out)" 0 100000 # an entry for each would take 500,000; MPI's own heap varies
    one_message "more communicators than a recording keeps apart"
    equal "$(json recording/recording.json \
        'sum(u["calls"] for c in d["communicators"] for u in c["collectives"] if u["name"] == "barrier")')" 5500
    exits 0 radixrank advise recording
}
check "the recorder stops growing with freed communicators, and still counts their calls" freed

check "no group is translated for a new communicator" \
    prints 0 preloaded 4 "${COLLECTIVES[@]}" RADIXRANK_{RECORD=recording,REORDER=all,HSPLIT=1} \
    "RADIXRANK_COMMUNICATORS=call=dup order=spread" ./growth translations

finish
