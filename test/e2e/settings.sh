#!/bin/bash
# The config file, the report and the verbose line.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c

simple_example() {
    exits 0 preloaded 16 RADIXRANK_CONFIG="$SOURCE/config/simple.cfg" ./ranks
    equal "$(<out)" 0,4,8,12,1,5,9,13,2,6,10,14,3,7,11,15
    one_message "order 1-0-2 (socket,node,core) on hierarchy node:2,socket:2,core:4: 12 of 16 ranks"
}
check "config/simple.cfg" simple_example

echo 'hierarchy = "2x3"; order = "packed";' >job.cfg
check "the environment wins over the file" \
    prints "$SIX_MAP" preloaded 6 RADIXRANK_CONFIG=job.cfg RADIXRANK_ORDER=node,core ./ranks

only_first_reads() {
    mkdir -p elsewhere
    launch -n 6 env LD_PRELOAD="$PRELOAD" RADIXRANK_CONFIG=job.cfg RADIXRANK_ORDER=spread \
        bash -c "((OMPI_COMM_WORLD_RANK + PMI_RANK == 0)) || cd elsewhere; exec $WORK/ranks"
}
check "only rank 0 needs the file" prints "$SIX_MAP" only_first_reads

report() {
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" RADIXRANK_REPORT=report.json ./ranks
    equal "$(json report.json 'd["version"], d["hierarchy"], d["order"], d["error"]')" \
        "1 [2, 3] [0, 1] None"
    equal "$(json report.json '[(p["launcher_rank"], p["rank"]) for p in d["processes"]]')" \
        "[(0, 0), (1, 2), (2, 4), (3, 1), (4, 3), (5, 5)]"
    equal "$(json report.json 'd["processes"][5]["cores"]')" \
        "$(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)"
    [[ $(json report.json 'd["processes"][5]["host"]') == "$(uname -n | cut -d. -f1)"* ]]
    equal "$(echo report.json*)" report.json
}
check "the report" report

summary() {
    mkdir empty
    (cd empty && preloaded 4 RADIXRANK_{SUMMARY=1,SNAPSHOT_AFTER=1} ../ranks) >out 2>err
    equal "$(<out) in $(find empty)" "0,1,2,3 in empty"
    lacks err "lost|warning"
    exits 0 preloaded 4 RADIXRANK_{SUMMARY=1,COSTS=missing.json} ./ranks
    one_message "RADIXRANK_COSTS=missing.json" "The job goes on"
    exits 0 launch -n 2 env LD_PRELOAD="$PRELOAD" RADIXRANK_{SUMMARY=1,TIMEOUT=1} ./ranks : -n 1 env LD_PRELOAD="$BARE" ./ranks
    one_message "rank 2 of 3" "The job goes on"
}
check "a summary alone writes no file, and ends no job" summary

misspelt() {
    exits 0 preloaded 6 "${SIX[@]}" RADIXRANK_VERBOS=1 ./ranks
    equal "$(<out)" "$SIX_MAP"
    one_message "ignoring RADIXRANK_VERBOS" "Did you mean RADIXRANK_VERBOSE?"
}
check "an unknown variable only warns" misspelt

finish
