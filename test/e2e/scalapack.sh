#!/bin/bash
# Prebuilt Fortran and C programs that we did not write: Debian's scalapack-mpi-test.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
TESTERS=$(echo /usr/lib/*/scalapack/"$MPI_FAMILY"-tests)
LAUNCH_SECONDS=300

# run_tester PROGRAM ORDER: on four ranks, of which some must have moved.
run_tester() {
    [[ -x $TESTERS/$1 ]] || skip "scalapack-mpi-test is not installed"
    [[ $MPI_CPPFLAGS == -I/usr/* ]] || skip "the testers need the system's MPI"
    cp -L "$TESTERS"/*.dat "$TESTERS"/BLACS/*.dat .
    # BLACS's auxiliary tests mostly wait, and end by aborting the job.
    sed -i "/Run AUX/s/'T'/'F'/" bt.dat
    exits 0 preloaded 4 RADIXRANK_HIERARCHY=2,2 RADIXRANK_ORDER="$2" RADIXRANK_VERBOSE=1 "$TESTERS/$1"
    grep -q ': [23] of 4 ranks moved' err || fail "nothing moved:" "$(cat err)"
}

scalapack() {
    run_tester "$@"
    grep -qE '^ *[1-9][0-9]* tests completed and passed' out || fail "$(tail out)"
    grep -qE '^ *0 tests completed and failed' out || fail "$(tail out)"
}

blacs() {
    run_tester "$@"
    equal "$(grep -c 'TESTS: BEGIN' out) $(grep -c 'TESTS; .* 0 FAILED' out)" "22 22"
}

for tester in xdlu xzqr; do
    check "ScaLAPACK $tester under spread" scalapack "$tester" spread
done
for tester in xdgblu xsinv; do
    check "ScaLAPACK $tester under random:4" scalapack "$tester" random:4
done
check "BLACS xCbtest under spread" blacs xCbtest spread
check "BLACS xFbtest under random:4" blacs xFbtest random:4

finish
