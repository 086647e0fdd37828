#!/bin/bash
# A recording knows what happens at the same time, and what else each rank needs. Advice heeds both.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build phases.c
FOUR=("RADIXRANK_HIERARCHY=4,4")
# On so slow a network, the noise in these short runs' computing decides nothing.
export RADIXRANK_COSTS=$SOURCE/test/support/slow_network.json

# advised PATTERN [SETTING...]: records it, and leaves the advice in PATTERN.json and PATTERN.map.
advised() {
    preloaded 16 "${FOUR[@]}" RADIXRANK_RECORD="$1.rec" "${@:2}" ./phases "$1" >/dev/null
    radixrank advise "$1.rec" --json --output "$1.map" >"$1.json"
}

# on_each_node MAP CONDITION: how many ranks r of each node meet the condition.
on_each_node() { "$PYTHON" -c "m = [$(<"$1")]; print(*(sum($2 for r in m[n:n + 4]) for n in range(0, 16, 4)))"; }

alltoall_phases() {
    json "$1.rec/recording.json" 'len({u["phase"] for c in d["communicators"] for u in c["collectives"]
        if u["name"] == "alltoall"})'
}

alone() {
    advised alone
    equal "$(on_each_node alone.map 'r < 8')" "2 2 2 2"
    equal "$(json alone.json 'd["best"]["bytes_between_nodes"] > d["default"]["bytes_between_nodes"]')" True
    radixrank advise alone.rec | tr '\n' ' ' >out
    has out "a node's network link: the busiest, on node 0," "in the Alltoall among 8 ranks" "over 4 nodes in place of 2" "% of the run"
}
check "a group that talks alone is spread over all links" alone

together() {
    advised together
    equal "$(alltoall_phases together) $(json together.json 'd["keep_default"]')" "1 True"
}
check "groups that talk at once stay packed" together

in_turn() {
    advised "$@"
    equal "$(alltoall_phases "$1")" 2
    equal "$(on_each_node "$1.map" 'r < 8')" "2 2 2 2"
}
check "groups that take turns at barriers share the nodes" in_turn turns-by-barriers
check "as do those that hand over by messages, under any order" in_turn turns-by-messages RADIXRANK_ORDER=random:1

tags() {
    advised tags
    equal "$(json tags.rec/recording.json 'd["main_phase"]')" 0
    equal "$(grep '^[0-9]*,0,' tags.rec/phases.csv)" "1,0,3,100000,5"
    equal "$(json tags.json 'round(sum(d["default"]["bytes"]) / 16e3)')" 450
}
check "tags in flight together are one phase, and a later tag is another" tags

# kept_apart PATTERN FIELD LEAST CONDITION WORDS
kept_apart() {
    advised "$1"
    equal "$(json "$1.rec/recording.json" "all((n - min(d['$2']) >= $3) == ($4) for r, n in enumerate(d['$2']))")" True
    equal "$(on_each_node "$1.map" "$4")" "1 1 1 1"
    equal "$(json "$1.json" 'd["keep_default"], d["candidates"][1]["refused"]')" "False $1"
    radixrank advise "$1.rec" | tr '\n' ' ' >out
    has out "Refused: " "puts 4 of the 4 ranks that $5 on one node"
}
check "ranks that hold most memory are found, and not crowded" kept_apart memory peak_memory 50e6 'r % 4 == 1' "hold most memory"
check "nor those that write most files" kept_apart files file_bytes 4e6 'r % 4 == 2' "write most files"

by_hand() {
    advised strided
    equal "$(on_each_node strided.map 'r % 4 == 0')" "4 0 0 0"
    radixrank advise strided.rec --apart 0-15:4 --output apart.map >/dev/null
    equal "$(on_each_node apart.map 'r % 4 == 0')" "1 1 1 1"
    prints "$(<apart.map)" preloaded 16 "${FOUR[@]}" RADIXRANK_{ORDER=auto,PROFILE=strided.rec,APART=0-15:4} ./phases strided
    radixrank advise strided.rec --apart 4-7 --orders-only --output apart.map >/dev/null
    equal "$(on_each_node apart.map '4 <= r <= 7')" "1 1 1 1"
}
check "APART spreads the ranks that it names, even if the default does not" by_hand

apart_ignored() {
    radixrank advise strided.rec --store >/dev/null
    exits 0 preloaded 16 "${FOUR[@]}" RADIXRANK_{ORDER=auto,PROFILE=strided.rec,APART=0-15:4} ./phases strided
    one_message "advice.json crowds ranks that this job keeps apart"
    equal "$(on_each_node out 'r % 4 == 0')" "1 1 1 1"
    exits 0 preloaded 16 "${FOUR[@]}" RADIXRANK_{ORDER=spread,APART=0-15:4} ./phases strided
    one_message "RADIXRANK_APART=0-15:4 are not spread evenly"
    exits 2 preloaded 4 RADIXRANK_{ORDER=spread,APART=4} ./phases strided
    one_message "RADIXRANK_APART=4: there is no rank 4"
    refuses "--apart 0-16: there is no rank 16" advise strided.rec --costs none --apart 0-16
}
check "stored advice or an order that defeats APART is not passed over in silence" apart_ignored

computing() {
    preloaded 4 RADIXRANK_{HIERARCHY=2x2,RECORD=computing.rec} ./phases computing >/dev/null
    radixrank advise computing.rec --costs none --output even.map >out
    has out "Advice: even out the computing"
    equal "$(<even.map)" 0,2,1,3
}
check "computing is evened out where traffic does not care" computing

unseen() {
    preloaded 4 RADIXRANK_RECORD=io.rec ./phases mpi-io >/dev/null
    equal "$(json io.rec/recording.json 'd["mpi_io_bytes"]')" 262144
    radixrank advise io.rec >out
    has out "Unseen: the program moved 262 kB through collective MPI-IO"
}
check "traffic that MPI-IO hides is named" unseen

finish
