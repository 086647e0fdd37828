#!/bin/bash
# From a recording to advice, to ORDER=auto and to a short comparison.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build pairs.c
$MPICC -o halo "$SOURCE/docs/examples/halo.c"
FOUR=("RADIXRANK_HIERARCHY=4,4")
# On so slow a network, the noise in these short runs' computing decides nothing.
export RADIXRANK_COSTS=$SOURCE/test/support/slow_network.json
# shellcheck disable=SC2086
LD_PRELOAD=$BARE radixrank run --hierarchy 4,4 --record halo.rec -- timeout 120 $MPIEXEC -n 16 ./halo "it's" >halo.out
preloaded 16 "${FOUR[@]}" RADIXRANK_RECORD=pairs.rec ./pairs 7 100000 >/dev/null

# 20 steps send 512 bytes each way along each edge.
tiles() {
    radixrank advise halo.rec --json >advice.json
    equal "$(json advice.json 'd["best"]["kind"], d["keep_default"],
        [round(c["bytes_between_nodes"] / 20480) for c in (d["best"], d["default"])]')" "grid False [8, 12]"
    radixrank advise halo.rec >out
    has out "halo ran for" "Advice: use order grid:4x4 to place the 4 x 4 grid in tiles of 2 x 2" "cart_create"
    equal "$(tail -n 1 out | cut -c 5-)" "$(json advice.json 'd["command"]')"
    has out "./halo 'it'\\''s'"
    prints "$(<halo.out)" env LD_PRELOAD="$BARE" RADIXRANK_REPORT=tiled.json bash -c "$(tail -n 1 out)"
    equal "$(json tiled.json 'sorted(p["rank"] for p in d["processes"][:4])')" "[0, 1, 4, 5]"
}
check "a grid is named and tiled, and the advised command does it" tiles

# Two nodes can halve the grid by rows or by columns. Which of those the model finds quicker depends
# on the order in which the recorded calls came.
default_kept() {
    radixrank advise halo.rec --hierarchy '*,8' --json >halved.json
    equal "$(json halved.json 'd["best"]["bytes_between_nodes"] == d["default"]["bytes_between_nodes"]')" True
    radixrank advise halo.rec --hierarchy 1,16 >out
    has out "keep the default"
}
check "on other hierarchies nothing sends less than the default" default_kept

automatic() {
    radixrank advise pairs.rec --output best.map --json >advice.json
    equal "$(json advice.json 'd["best"]["kind"], all(d["best"]["seconds"] < c["seconds"]
        for c in d["candidates"] if c["kind"] != "map")')" "map True"
    exits 0 preloaded 16 "${FOUR[@]}" RADIXRANK_ORDER=auto RADIXRANK_PROFILE=pairs.rec RADIXRANK_VERBOSE=1 ./pairs 7 10
    equal "$(<out)" "$(<best.map)"
    one_message "order auto (graph map)"
}
check "auto applies the advice, here a map that beats every order" automatic

stored() {
    cp -r pairs.rec stored.rec
    radixrank advise stored.rec --store --orders-only --output order.map >/dev/null
    unequal "$(<order.map)" "$(<best.map)"
    prints "$(<order.map)" preloaded 16 "${FOUR[@]}" RADIXRANK_ORDER=auto RADIXRANK_PROFILE=stored.rec ./pairs 7 10
    exits 0 preloaded 16 RADIXRANK_HIERARCHY=2,8 RADIXRANK_ORDER=auto RADIXRANK_PROFILE=stored.rec ./pairs 7 10
    one_message "advice.json is for another recording or hierarchy"
}
check "auto takes stored advice, unless that is stale" stored

misfits() {
    exits 2 preloaded 4 RADIXRANK_ORDER=auto RADIXRANK_PROFILE=pairs.rec ./pairs 1 1
    one_message "RADIXRANK_PROFILE=pairs.rec" "is of 16 ranks, but there are 4 here"
    exits 2 preloaded 2 RADIXRANK_ORDER=auto ./pairs 1 1
    one_message "needs a recording"
    refuses "is of 16 ranks" advise pairs.rec --hierarchy 2,2
}
check "a profile of another size, or none, gets a message" misfits

damaged() {
    cp -r pairs.rec cut.rec
    sed -i '$s/.$//' cut.rec/traffic.mtx
    refuses "traffic.mtx: the file is cut short, changed, or of another recording" advise cut.rec
    cp halo.rec/traffic.mtx cut.rec
    refuses "traffic.mtx: the file is cut short" advise cut.rec
    head -c 400 pairs.rec/recording.json >cut.rec/recording.json
    refuses "recording.json: the file is cut short" advise cut.rec
    echo '{"format": "other"}' >cut.rec/recording.json
    refuses "not a radixrank-recording file" advise cut.rec
    refuses "there is no recording in '.'" advise .
    refuses "the machine is not described" advise pairs.rec/traffic.mtx
}
check "a damaged or foreign recording gets no advice" damaged

page() {
    cp -r pairs.rec '<script>.rec'
    radixrank advise '<script>.rec' --html page.html >/dev/null
    equal "$(grep -c '<svg' page.html)" 3
    lacks page.html '<script|src=|href="[^d]'
    has page.html "&lt;script&gt;.rec" "Placement can help: a map" "As advised: a map" "rank 15: " "to slot"
}
check "the report is one file, and users' text stays text" page

few_runs() {
    # shellcheck disable=SC2086
    LD_PRELOAD=$BARE radixrank compare --profile pairs.rec --hierarchy 4,4 --max-orders 2 --repeats 2 --json \
        --metric '^0,(\d+)' --timeout 60 -- timeout 60 $MPIEXEC -n 16 ./pairs 7 10 >results.json
    equal "$(json results.json 'len({run["order"] for run in d["runs"]})')" 3
    equal "$(grep -hv '#' radixrank-compare/advised-*.map | grep -cxF "$(<best.map)")" 1
}
check "compare --profile tries only the best few" few_runs

# Two pairs talk on the first node. Where memory is slow, one of them does better on the second.
own_costs() {
    echo '{"format": "radixrank-costs", "version": 2, "node_memory_bytes_per_second": 1e6, "levels": [
        {"level": 0, "name": "node", "ns_per_byte": 2, "ns_per_message": 500, "link_bytes_per_second": 1e9}]}' >slow.json
    printf '%s\n' '%%MatrixMarket matrix coordinate integer general' '8 8 4' '1 2 90' '3 4 90' '2 3 60' '4 1 60' >two.mtx
    local auto=(RADIXRANK_{HIERARCHY=2x4,ORDER=auto,PROFILE=two.mtx,VERBOSE=1})
    exits 0 preloaded 8 "${auto[@]}" RADIXRANK_COSTS=none ./pairs 1 1
    one_message "order auto (default)"
    exits 0 preloaded 8 "${auto[@]}" RADIXRANK_COSTS=slow.json ./pairs 1 1
    equal "$(cut -d , -f 1-4 out | tr , '\n' | grep -x '[0-3]' | sort | xargs)" "0 1"
    exits 2 preloaded 8 "${auto[@]}" RADIXRANK_COSTS=missing.json ./pairs 1 1
    one_message "RADIXRANK_COSTS=missing.json"
}
check "COSTS gives auto the machine's capacities" own_costs

finish
