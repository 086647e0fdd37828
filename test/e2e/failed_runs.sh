#!/bin/bash
# A job that fails under LEARN's map goes back to the launcher's order, and no other does.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/learning.sh
source "$SOURCE/test/support/learning.sh"
# shellcheck source=test/support/killing.sh
source "$SOURCE/test/support/killing.sh"
build habits.c
build steady.c
ulimit -c 0

# fails_once HARM TEXT
fails_once() {
    LEARNING_PROGRAM=(./habits "moved-$1")
    prints $IN_ORDER learning "$1"
    capture /dev/null learning "$1"
    has err "LEARN has renumbered"
    unequal "$STATUS" 0
    goes_on "LEARN is back to the launcher's order, because run 2, which had the map, $2" learning "$1"
    prints $IN_ORDER learning "$1"
    equal "$(job "$1" 'j["state"]')" failed
}
check "after an abort" fails_once abort "failed: rank 5 called MPI_Abort with code 3"
in_handler() {
    [[ ! $SANITIZER_PRELOAD ]] || skip "a sanitizer has its own malloc"
    LAUNCH_SECONDS=3 capture /dev/null bare 8 ALWAYS=1 ./habits moved-corruption
    ((STATUS == 6)) || skip "this MPI cannot abort from within malloc"
    LAUNCH_SECONDS=20 fails_once corruption "failed: rank 5 called MPI_Abort with code 6"
}
check "also by a signal handler within malloc" in_handler
check "after a crash" fails_once crash "crashed, hung or was killed"
check "after a kill" fails_once kill "crashed, hung or was killed"
check "after one rank's exit status" fails_once status "failed: rank 5 exited with status 1"

hangs() {
    LEARNING_PROGRAM=(./habits moved-hang)
    prints $IN_ORDER learning hung
    (capture /dev/null learning hung) &
    eventually test -e hanging
    equal "$(job hung 'j["state"], j["runs"]')" "placed 2"
    rmdir hanging
    wait $!
    goes_on "run 2, which had the map, crashed, hung or was killed" learning hung
}
check "after a hang, but not while the run is going" hangs

fails_anyway() {
    LEARNING_PROGRAM=(./habits moved-abort)
    prints $IN_ORDER learning input
    for _ in 1 2; do aborts learning input ALWAYS=1; done
    equal "$(job input 'j["state"]')" placed
}
check "the map is not blamed if the job fails without it too" fails_anyway

time_limits() {
    for run in 1 2 3; do
        killed_when "is_recorded limit $run" KILL 8 RADIXRANK_{HIERARCHY=2x4,LEARN=limit}
    done
    has err "LEARN has renumbered"
    equal "$(job limit 'j["reason"], j["runs"], j["last_got"]')" "None 3 map"
}
# is_recorded FOLDER RUN: whether the job's first partial recording has been stored in that run.
is_recorded() {
    [[ $(grep -L '"seconds": 0.0,' "$1"/.history-*/run-* 2>/dev/null | wc -l) == "$2" && -e $(echo "$1"/*/phases.csv) ]]
}
check "a job whose every run meets its time limit learns, and has not failed" time_limits

finish
