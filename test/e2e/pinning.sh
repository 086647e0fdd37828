#!/bin/bash
# LEARN tries pinning processes among the job's own CPUs, and each keeps its rank.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/learning.sh
source "$SOURCE/test/support/learning.sh"
build where.c
build steady.c
build_preload fake_cluster

# on_two_cores FOLDER [SETTING...] PROGRAM: two unbound ranks.
on_two_cores() { preloaded 2 taskset -c 0,1 env RADIXRANK_LEARN="$1" "${@:2}"; }

# second_run_has CORES [SETTING...]
second_run_has() {
    needs_two_cores
    rm -rf learnt
    for _ in 1 2; do exits 0 on_two_cores learnt "${@:2}" ./where; done
    equal "$(sed 's/[^ ]*://g' out)" "$1"
}
announced() {
    second_run_has "0 1" RADIXRANK_REPORT=report.json
    one_message "LEARN has pinned 2 of 2 ranks" RADIXRANK_MOVE=none
    has report.json "learnt: pinned" '"cores":"1"'
}
check "unbound ranks get a core each, and the job is told" announced
check "also under MOVE=cores" second_run_has "0 1" RADIXRANK_MOVE=cores
for setting in RADIXRANK_MOVE=none OMP_NUM_THREADS=2 OMP_PROC_BIND=true SLURM_CPUS_ON_NODE=1; do
    check "not with $setting" second_run_has "0+1 0+1" $setting
done
check "nor if OpenMP has decided on a thread for each core" second_run_has "0+1 0+1" LD_PRELOAD="$PRELOAD:libgomp.so.1"
check "and not beyond the job's mask" second_run_has "1 1" taskset -c 1

# found SECONDS STATE NEXT: pinned runs take so long, and others 10.
found() {
    needs_two_cores
    for _ in {1..6}; do
        exits 0 on_two_cores "found-$1" ./steady
        retime "found-$1" "$1 if got == 'pinned' else 10"
    done
    equal "$(job "found-$1" 'j["state"], j["next_gets"], j["measured_for"]')" "$2 $3 pinned"
}
check "pinning is kept if it gains" found 5 placed pinned
check "and dropped if it loses" found 20 slower launcher

# on_fake_nodes CORES SETTING...: two nodes of two sockets. It runs twice, and prints the pins by rank.
on_fake_nodes() {
    set_preload "$LIBRARY" "$WORK/fake_cluster.so"
    rm -rf learnt
    for _ in 1 2; do
        rm -f log
        exits 0 preloaded 8 FAKE_{HOSTS="a a b b a a b b",CORES="$1",MACHINE="package:2 numa:1 core:2 pu:1",LOG=log} \
            RADIXRANK_LEARN=learnt "${@:2}" ./steady
        equal "$(<out)" $IN_ORDER
    done
    grep '^[0-9]' log | sort -nk 2 | sed 's/\([0-9]*\)-[0-9]* \(.*\)/\2:\1/' | xargs
}

# With this stride, ranks 0 and 1 trade messages, and so do 2 and 7, 3 and 6, and 4 and 5. The launch
# has each pair on one node, but on two sockets.
within_nodes() {
    local pins
    pins=$(on_fake_nodes "0 2 0 1 1 3 2 3" STRIDE=7 RADIXRANK_{MOVE=cores,REPORT=report.json})
    has err "LEARN has pinned"
    json report.json '*(p["cores"] for p in sorted(d["processes"], key=lambda p: p["rank"]))' >by_rank
    read -ra cores <by_rank
    for pair in 0,1 2,7 3,6 4,5; do equal $((cores[${pair%,*}] / 2)) $((cores[${pair#*,}] / 2)); done
    equal "$(printf '%s\n' "${cores[@]}" | sort | xargs)" "0 0 1 1 2 2 3 3"
    for pin in $pins; do equal "${cores[${pin%:*}]}" "${pin#*:}"; done
    within "$(wc -w <<<"$pins")" 4
}
check "the part of a map that lies within nodes is carried out by pinning" within_nodes

finish
