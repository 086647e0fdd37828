#!/bin/bash
# A function of MPI that is found with dlsym sees the new ranks.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
LIBMPI=$(libmpi_of ranks)

some_calls() {
    build by_dlsym.c -DSOME -D_GNU_SOURCE -ldl
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" ./by_dlsym "$LIBMPI"
}
check "on libmpi's own handle, beside calls that are linked" some_calls

ranks_of_unlinked() { preloaded 6 "$@" ./by_dlsym "$LIBMPI" | sort | cut -d ' ' -f 2 | paste -s -d ,; }
all_calls() {
    # shellcheck disable=SC2086
    $CC -O1 $MPI_CPPFLAGS -o by_dlsym "$SOURCE/test/programs/by_dlsym.c" -ldl
    prints "$SIX_MAP" ranks_of_unlinked "${SIX[@]}"
    prints 0,1,2,3,4,5 ranks_of_unlinked
}
check "in a program that is not linked to MPI" all_calls

# profiled LIBRARY...
profiled() {
    set_preload "$@"
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" ./ranks
}
build_preload forwarding_profiler
check "in a profiler that comes before us" profiled "$WORK/forwarding_profiler.so" "$LIBRARY"
check "or after us" profiled "$LIBRARY" "$WORK/forwarding_profiler.so"

deeply_bound() {
    [[ ! $SANITIZER_PRELOAD ]] || skip "a sanitizer refuses RTLD_DEEPBIND"
    build deeply_bound.c -D_GNU_SOURCE -DMODULE -shared -fPIC "-Wl,-z,$2" -o module.so
    build deeply_bound.c -D_GNU_SOURCE -ldl
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" ./deeply_bound ./module.so "$@"
}
for when in {before,after}" "{now,lazy}; do
    # shellcheck disable=SC2086
    check "so do the calls of a library under RTLD_DEEPBIND: $when" deeply_bound $when
done

private_stand_in() {
    echo 'int MPI_Initialized(int *flag) { __builtin_trap(); }' >stand_in.c
    $CC -shared -fPIC -o stand_in.so stand_in.c
    echo '#include <dlfcn.h>
        int main(int argc, char **argv) {
            dlopen("./stand_in.so", RTLD_LAZY);
            return ((int (*)(int, char **))dlsym(dlopen(argv[1], RTLD_LAZY), "main"))(argc, argv);
        }' >loads_both.c
    $CC -o loads_both loads_both.c -ldl
    build deeply_bound.c -DMODULE -shared -fPIC -Wl,-z,lazy -o module.so
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" ./loads_both ./module.so
}
check "a private library's stand-in for a function of MPI is not taken for MPI's" private_stand_in

finish
