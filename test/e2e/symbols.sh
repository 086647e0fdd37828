#!/bin/bash
# What the libraries export, need and do on the call path.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build first_calls.c

exported() { nm -D --defined-only "$1" | awk '{ sub(/@.*/, "", $3); print $3 }' | sort -u; }

# only FILE PATTERN: every line matches.
only() {
    sed -E "/$2/d" "$1" >others
    lacks others .
}

# The compiler, not the generator's parser, says which prototypes take a communicator.
no_gap() {
    local libmpi
    libmpi=$(libmpi_of first_calls)
    export CCACHE_DISABLE=1
    $CC -fsyntax-only -aux-info prototypes -x c /dev/null || skip "$CC has no -aux-info"
    # shellcheck disable=SC2086
    $CC $MPI_CPPFLAGS -I"$SOURCE/src" -fsyntax-only -aux-info prototypes -x c "$SOURCE/src/abi/mpi_family.h"
    local name='s/^[^(]*[ *]P\?\(MPIX\?_[A-Za-z_0-9]*\) (.*/\1\nP\1/p'
    sed -n "$name" prototypes | sort -u >declared
    grep -E '[(,] ?(const )?(MPI_Comm|struct ompi_communicator_t \*)[,)]' prototypes |
        sed -n "$name" | sort -u >with_comm
    exported "$libmpi" | grep -E '^P?MPIX?_.*[a-z]' >in_libmpi
    comm -12 with_comm in_libmpi >needed
    (($(wc -l <needed) > 250)) || fail "only $(wc -l <needed) functions were found"
    exported "$LIBRARY" | comm -13 - needed >unwrapped
    only unwrapped '_(Abort|Comm_c2f|Comm_toint)$'
    # A function that no header declares could take a communicator unseen.
    comm -23 in_libmpi declared >undeclared
    only undeclared '_(c|f|f08)2(c|f|f08)$'
}
check "every function of libmpi that takes a communicator is wrapped" no_gap

nothing_else() {
    exported "$LIBRARY" | tr '[:upper:]' '[:lower:]' >names
    has names pmpi_init
    only names '^(p?mpi[xi]?_|ompi_|radixrank_)'
    equal "$(exported "$BUILD/libradixrank-runtime.so")" radixrank_runtime_open_3
}
check "nothing else is exported" nothing_else

libc_only() {
    readelf -d "$LIBRARY" | grep NEEDED >libraries
    only libraries '\[(libc|libdl|libpthread)\.so|\[ld-'
}
check "the shim needs only libc" libc_only

build_preload count_calls
set_preload "$WORK/count_calls.so" "$LIBRARY"
check "even a first call takes no lock and no memory" \
    prints "$SIX_MAP"$'\n'"0 events" preloaded 6 "${SIX[@]}" ./first_calls

finish
