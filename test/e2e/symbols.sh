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

# The compiler says which prototypes take a communicator.
no_gap() {
    export CCACHE_DISABLE=1
    $CC -fsyntax-only -aux-info prototypes -x c /dev/null || skip "$CC has no -aux-info"
    printf '%s\n' '#include <mpi.h>' '#ifdef OPEN_MPI' '#include <mpi-ext.h>' '#endif' >headers.c
    # shellcheck disable=SC2086
    $CC $MPI_CPPFLAGS -DOMPI_OMIT_MPI1_COMPAT_DECLS=0 -fsyntax-only -aux-info prototypes headers.c
    exported "$(libmpi_of first_calls)" | grep -E '^P?MPIX?_[A-Z][a-z]' >in_libmpi
    PYTHONPATH=$SOURCE/src "$PYTHON" -B "$SOURCE/test/support/compare_prototypes.py" prototypes in_libmpi >out
    lacks out MPI
    within "$(<out)" 150
    sed -nE 's/^(MPI\w+).*/\1\nP\1/p' "$SOURCE/src/abi/wrapped_functions.txt" | sort -u >in_table
    exported "$LIBRARY" | comm -13 - in_table >unwrapped
    lacks unwrapped .
}
check "every function of libmpi that takes a communicator is wrapped, with its own parameters" no_gap

constants() {
    build constants.c -w -D_GNU_SOURCE -I"$SOURCE/src" "$SOURCE"/src/abi/{abis,constants}.c known_functions.c -ldl
    prints "$MPI_FAMILY" bare 1 ./constants
}
"$PYTHON" -B "$SOURCE/src/abi/function_tables.py" >known_functions.c
check "the shim's constants are those of mpi.h" constants

# same_answers PROGRAM...
same_answers() {
    bare 1 "$@" >expected
    has expected "MPI_Send 1" " 0 0"
    prints "$(<expected)" preloaded 1 "$@"
    prints "$(<expected)" preloaded 1 RADIXRANK_ORDER=spread "$@"
}
build probes.c -D_GNU_SOURCE -fPIC -ldl
check "a program that probes for functions finds those of its MPI alone" same_answers ./probes

probes_from_module() {
    $CC -o load_module "$SOURCE/test/programs/load_module.c" -ldl
    build probes.c -D_GNU_SOURCE -shared -fPIC -ldl
    same_answers ./load_module ./probes
}
check "so does a module that brings MPI with it" probes_from_module

nothing_else() {
    exported "$LIBRARY" | tr '[:upper:]' '[:lower:]' >names
    has names pmpi_init
    only names '^(p?mpi[xi]?_|ompi_|radixrank_|(__asan_default_options|dlsym|(opal_mca_pmix3x_)?pmix_commit)$)'
    exported "$LIBDIR/libradixrank-runtime-$MPI_FAMILY.so" >names
    has names radixrank_runtime_open_5
    only names '^radixrank_runtime_(open_5|has_large_counts)$'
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
