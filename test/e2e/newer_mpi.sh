#!/bin/bash
# Under a later release of its MPI, whose new functions it does not wrap, a build moves no rank.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
PREFIX=${NEWER_MPIS:-}/$MPI_FAMILY
if [[ ! ${NEWER_MPIS:-} || $MPI_CPPFLAGS != -I/usr/* ]]; then
    SKIP_REASON="it takes a build for the system's MPI, and a later one in NEWER_MPIS"
fi
MPICC=$PREFIX/bin/mpicc MPIEXEC=$PREFIX/bin/mpiexec LD_RUN_PATH=$PREFIX/lib
SPREAD=(RADIXRANK_{HIERARCHY=2x2,ORDER=spread})

untouched() {
    build persistent_gather.c
    prints 0,1,2,3 preloaded 4 ./persistent_gather
}
check "with nothing set, the program runs untouched" untouched

stopped() {
    exits 1 preloaded 4 "${SPREAD[@]}" ./persistent_gather
    one_message "is newer than the one that this libradixrank.so was built for" "./configure MPICC="
    lacks out '^0,'
}
check "an order gets one message, and no wrong data" stopped

warned() {
    exits 0 preloaded 4 "${SPREAD[@]}" RADIXRANK_ON_ERROR=warn ./persistent_gather
    one_message "goes on in the launcher's order"
    equal "$(<out)" 0,1,2,3
}
check "under ON_ERROR=warn it runs untouched" warned

diagnosed() {
    exits 1 radixrank doctor ./persistent_gather
    has out "but this build is for an older one, which lacked MPI_"
}
check "doctor says so beforehand" diagnosed

finish
