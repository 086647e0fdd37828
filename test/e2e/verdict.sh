#!/bin/bash
# The verdict says where a run's time went, and promises only what a placement can change.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/learning.sh
source "$SOURCE/test/support/learning.sh"
build uneven.c
build coupled.c
SLOW=$SOURCE/test/support/slow_network.json

# followed CALL: every message and collective is in a stretch, from its start to its finish.
followed() {
    preloaded 4 RADIXRANK_{HIERARCHY=2x2,RECORD="$1.rec"} ./uneven "$1"
    equal "$(awk -F , '$1 == 3 && $11 > $9 { calls[$3 $4] += $6 }
        END { print calls["send1"], calls["receive1"], calls["ibarrier"] }' "$1.rec/channels.csv")" "10 10 10"
}
for call in sendrecv mprobe persistent waitany testall; do
    check "a recording follows calls to their finish: $call" followed $call
done

# Waiting in any call of MPI is not computing. Two ranks may each have a core, and eight may not.
parted() {
    preloaded "$1" RADIXRANK_RECORD=parted.rec ./uneven sendrecv
    equal "$(json parted.rec/recording.json '[r for r, s in enumerate(d["computing_seconds"])
        if s > max(d["computing_seconds"]) / 20]')" "[1]"
}
check "only the rank that computes is counted as computing" parted 2
check "also where ranks outnumber the cores" parted 8

waiting() {
    radixrank advise sendrecv.rec --json >advice.json
    equal "$(json advice.json 'd["saving_of_run"] < 0.01, d["time"]["waiting"] > d["time"]["computing"],
        round(sum(d["time"].values()), 6)')" "True True 1.0"
    equal "$(json advice.json 'd["saving_range"][0] <= d["saving_of_run"] <= d["saving_range"][1]')" True
    radixrank advise sendrecv.rec | sed '/^$/q' | tr '\n' ' ' >out
    has out "uneven ran for" "% waiting for other ranks" "Placement "
    radixrank advise sendrecv.rec --hierarchy 4,1 | tr '\n' ' ' >out
    has out "uneven would run for" "rank 1 computes for" "Placement will not help"
}
check "waiting for a busy rank is not blamed on the network" waiting

slow_network() {
    radixrank advise sendrecv.rec --hierarchy '*,3' --costs "$SLOW" --json >advice.json
    equal "$(json advice.json 'd["time"]["transfer"] > 0.5, d["saving_range"] == 2 * [d["saving_of_run"]]')" "True True"
}
check "on a slow network the same run is held back by transfer" slow_network

at_end() {
    exits 0 preloaded 4 RADIXRANK_{HIERARCHY=2x2,SUMMARY=1} ./uneven sendrecv
    one_message "uneven ran for" "% computing" "Placement "
    within "$(wc -l <err)" 3 7
    exits 0 preloaded 4 RADIXRANK_{HIERARCHY=2x2,SUMMARY=1,ORDER=spread,COSTS="$SLOW"} ./uneven sendrecv
    one_message "The placement in use is as quick as any found"
}
check "SUMMARY gives the verdict at the job's end" at_end

unbound() {
    needs_two_cores
    exits 0 preloaded 2 RADIXRANK_{SUMMARY=1,RECORD=unbound.rec} ./uneven sendrecv
    has err "2 of 2 ranks are unbound"
    radixrank advise unbound.rec >out
    has out "2 of 2 ranks are unbound"
    exits 0 preloaded 2 RADIXRANK_SUMMARY=1 radixrank bind -- ./uneven sendrecv
    one_message "uneven ran for"
    lacks err "unbound|share"
}
check "bad binding is named, and good binding is not" unbound

# Ranks 0 to 3 are one program, on the first two nodes. Only 2 with 3 and 4 with 7 can share a node.
two_programs() {
    local job=(env LD_PRELOAD="$PRELOAD" RADIXRANK_{HIERARCHY=4x2,COSTS="$SLOW"} "$@" ./coupled)
    launch -n 4 "${job[@]}" sea : -n 4 "${job[@]}" air </dev/null
}
coupled() {
    two_programs RADIXRANK_RECORD=coupled.rec
    radixrank advise coupled.rec --costs "$SLOW" --output coupled.map --json >advice.json
    equal "$(json advice.json '[round(d[c]["bytes_between_nodes"] / 1e5) for c in ("default", "best")]')" "[6, 4]"
    prints "$(<coupled.map)" two_programs RADIXRANK_{ORDER=auto,PROFILE=coupled.rec}

    preloaded 8 RADIXRANK_{HIERARCHY=4x2,RECORD=one.rec} ./coupled
    radixrank advise one.rec --costs "$SLOW" --store
    exits 0 two_programs RADIXRANK_{ORDER=auto,PROFILE=one.rec}
    one_message "advice.json moves ranks between this job's programs"
}
check "advice for a coupled job is the map that it gets" coupled

after_trial() {
    build steady.c
    prints $IN_ORDER learning learnt
    sed -i 's/"saving": .*/"saving": [0, 0, 0],/; s/"seconds": .*/"seconds": 1e-6,/' learnt/*/{map-*,job}.json
    prints $IN_ORDER learning learnt
    renumbers learning learnt
}
check "LEARN judges a job with no gain again after a far longer run" after_trial

finish
