#!/bin/bash
# Recording trips no limit that the program lives within.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build at_limits.c
RECORDING=(RADIXRANK_{RECORD=rec,LEARN=learnt,SNAPSHOT_AFTER=1})

# partly_recorded LIMIT
partly_recorded() {
    rm -rf rec enough
    prints 0,1,2,3 preloaded 4 "${RECORDING[@]}" ./at_limits "$1" 60 &
    eventually test -e rec/phases.csv
    equal "$(json rec/recording.json 'd["partial"]')" True
    touch enough
    wait $!
    rm enough
}

small_stacks() {
    ulimit -s unlimited || skip "the stack's size is limited"
    partly_recorded nothing
}
check "thread-local data beyond the 2 MB of a new thread's stack" small_stacks
check "ranks that wait in MPI_Finalize have a part in a partial recording" partly_recorded finalize

check "the program's last descriptor" prints 0,1,2,3 preloaded 4 "${RECORDING[@]}" ./at_limits descriptors 2.5

file_size() {
    exits 0 preloaded 4 "${RECORDING[@]}" ./at_limits file-size 1.5
    has err "File too large"
}
check "ulimit -f" file_size

address_space() {
    [[ ! $SANITIZER_PRELOAD ]] || skip "a sanitizer reserves terabytes"
    build at_limits.c -DTHREAD_LOCAL_MB=400
    # shellcheck disable=SC2016
    local peak=(bash -c './at_limits nothing 1.5 & while grep -s VmPeak /proc/$!/status; do sleep 0.1; done')
    local without with
    without=$(bare 2 "${peak[@]}" | awk '/VmPeak/ && $2 > most { most = $2 } END { print most }')
    with=$(preloaded 2 "${RECORDING[@]}" "${peak[@]}" | awk '/VmPeak/ && $2 > most { most = $2 } END { print most }')
    within "$with" "$without" $((without + 100000))
}
check "400 MB of thread-local data are not copied for a thread of ours" address_space

finish
