#!/bin/bash
# On an MPI that the installation cannot serve in full, no rank moves.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
SPREAD=(RADIXRANK_{HIERARCHY=2x2,ORDER=spread})

# declined OUTPUT TEXT PROGRAM...: which prints OUTPUT when it runs untouched.
declined() {
    prints "$1" preloaded 4 "${@:3}"
    exits 1 preloaded 4 "${SPREAD[@]}" "${@:3}"
    one_message "$2"
    lacks out '^(0,|size)'
    exits 0 preloaded 4 "${SPREAD[@]}" RADIXRANK_ON_ERROR=warn "${@:3}"
    one_message "$2" "goes on in the launcher's order"
    equal "$(<out)" "$1"
}

# diagnosed TEXT ARGUMENT...
diagnosed() {
    exits 1 radixrank doctor "${@:2}"
    has out "$1"
}

unknown_abi() {
    $CC -DLIBRARY -shared -fPIC -o libother.so "$SOURCE/test/programs/other_abi.c"
    $CC -o other "$SOURCE/test/programs/other_abi.c" -L. -lother -Wl,-rpath,"$WORK"
    declined $'size 1\nsize 1\nsize 1\nsize 1' "libother.so) has neither MPICH's ABI" ./other
    diagnosed "has neither MPICH's ABI" ./other
}
check "an MPI of an unknown ABI" unknown_abi

no_runtime() {
    build ranks.c
    mkdir partial
    cp "$LIBDIR"/libradixrank*.so partial
    rm "partial/libradixrank-runtime-$MPI_FAMILY.so"
    set_preload "$WORK/partial/libradixrank.so"
    declined 0,1,2,3 "no runtime library for it" ./ranks
    diagnosed "but this build is not for that" --library partial/libradixrank.so ./ranks
}
check "an MPI that the installation was not built for" no_runtime

# with_function NAME CALL: links ./ranks to a further library of MPI, which has that function.
with_function() {
    echo "int P$1(void) { return 0; } int $1(void) { return 0; }" >later.c
    echo "int $1(void); int unused(void) { return $2; }" >caller.c
    $CC -shared -fPIC -o liblater.so later.c
    build ranks.c caller.c -L. -Wl,--no-as-needed,-rpath,"$WORK:$LD_RUN_PATH" -llater
}

later_standard() {
    with_function MPI_Comm_of_tomorrow 0
    declined 0,1,2,3 "liblater.so has MPI_Comm_of_tomorrow" ./ranks
    diagnosed "has MPI_Comm_of_tomorrow" ./ranks
}
check "an MPI with a standard function that we do not know" later_standard

later_extension() {
    with_function MPIX_Comm_of_tomorrow 0
    prints 0,2,1,3 preloaded 4 "${SPREAD[@]}" ./ranks
    with_function MPIX_Comm_of_tomorrow "MPIX_Comm_of_tomorrow()"
    declined 0,1,2,3 "the program calls MPIX_Comm_of_tomorrow" ./ranks
    diagnosed "calls MPIX_Comm_of_tomorrow" ./ranks
}
check "an unknown extension counts only if the program calls it" later_extension

finish
