#!/bin/bash
# The hierarchy is found from hosts, hwloc and bindings.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
build_preload fake_cluster
set_preload "$LIBRARY" "$WORK/fake_cluster.so"
export FAKE_MACHINE="package:2 numa:1 l3:1 core:2 pu:1"
BLOCK=("FAKE_HOSTS=a a a a b b b b" "FAKE_CORES=0 1 2 3 0 1 2 3")
CYCLIC=("FAKE_HOSTS=a b a b a b a b" "FAKE_CORES=0 0 2 2 1 1 3 3")

check "level names on a block launch" \
    prints 0,4,1,5,2,6,3,7 preloaded 8 "${BLOCK[@]}" RADIXRANK_ORDER=socket,node,core ./ranks
check "the same order on a cyclic launch, with a level that the machine lacks" \
    prints 0,2,1,3,4,6,5,7 preloaded 8 "${CYCLIC[@]}" RADIXRANK_ORDER=die,socket,node,core ./ranks
check "packed undoes a cyclic launch" \
    prints 0,4,2,6,1,5,3,7 preloaded 8 "${CYCLIC[@]}" RADIXRANK_ORDER=packed ./ranks
check "a stated hierarchy applies to the slots" prints 0,4,2,6,1,5,3,7 \
    preloaded 8 "${CYCLIC[@]}" RADIXRANK_ORDER=packed RADIXRANK_HIERARCHY=2,4 ./ranks
check "BASE=launcher renumbers launcher ranks" prints 0,4,2,6,1,5,3,7 \
    preloaded 8 "${CYCLIC[@]}" RADIXRANK_ORDER=spread RADIXRANK_BASE=launcher ./ranks
check "unbound ranks on uneven nodes" prints 0,2,4,1,3 \
    preloaded 5 "FAKE_HOSTS=a a a b b" "FAKE_CORES=0-3 0-3 0-3 0-3 0-3" RADIXRANK_ORDER=0-1 ./ranks
check "a rank on several cores is one slot" prints 0,2,1,3 \
    preloaded 4 "FAKE_HOSTS=a a b b" "FAKE_CORES=0-1 2-3 0-1 2-3" RADIXRANK_ORDER=node,core ./ranks

portable_example() {
    prints 0,2,1,3 preloaded 4 "${BLOCK[@]}" RADIXRANK_CONFIG="$SOURCE/config/portable.cfg" ./ranks
    equal "$(json placement.json 'd["hierarchy"], d["levels"], d["detected"]')" \
        "[1, 2, 2] ['node', 'socket', 'core'] True"
}
check "config/portable.cfg" portable_example

start_up_work() {
    exits 0 preloaded 8 "${CYCLIC[@]}" FAKE_LOG=eight.log RADIXRANK_ORDER=packed ./ranks
    equal "$(grep discovery eight.log | sort | xargs)" "discovery 0 discovery 1"
    exits 0 preloaded 4 "${CYCLIC[@]}" FAKE_LOG=four.log RADIXRANK_ORDER=packed ./ranks
    has eight.log 'collective 0'
    equal "$(grep -c 'collective 0' eight.log)" "$(grep -c 'collective 0' four.log)"
}
check "one discovery per node, and a fixed number of collectives" start_up_work

real_bindings() {
    local cores
    read -ra cores < <("$PYTHON" -c 'import os; print(*sorted(os.sched_getaffinity(0)))')
    ((${#cores[@]} > 1)) || skip "one core"
    unset FAKE_MACHINE
    # shellcheck disable=SC2016
    prints 0,2,1,3 preloaded 4 RADIXRANK_ORDER=packed RADIXRANK_REPORT=real.json bash -c \
        'shift $(((OMPI_COMM_WORLD_RANK + PMI_RANK) % 2)); exec taskset -c "$1" ./ranks' - "${cores[@]}"
    equal "$(json real.json 'd["hierarchy"], d["processes"][2]["cores"]')" "[1, 2, 2] ${cores[1]}"
}
check "real bindings on this machine" real_bindings

finish
