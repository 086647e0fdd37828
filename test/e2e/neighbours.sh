#!/bin/bash
# The library lives beside profilers and other programs.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
$MPICC -shared -fPIC -o libprofiler.so "$SOURCE/test/support/profiler.c"

# Each rank's profiler must have seen one MPI_Init, and one send on the world to the next rank.
profiled() {
    rm -f profile.*
    set_preload "$1"
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" "$2"
    equal "$(cat profile.* | xargs)" "0:1:1:1 1:1:1:2 2:1:1:3 3:1:1:4 4:1:1:5 5:1:1:0"
}
check "a profiler preloaded before us" profiled "$WORK/libprofiler.so:$LIBRARY" ./ranks
check "a profiler preloaded after us" profiled "$LIBRARY:$WORK/libprofiler.so" ./ranks

$MPICC -o with_static "$SOURCE/test/programs/ranks.c" "$SOURCE/test/support/profiler.c"
$MPICC -o with_shared "$SOURCE/test/programs/ranks.c" -L. -lprofiler -Wl,-rpath,"$WORK:$LD_RUN_PATH"
check "a profiler linked statically" profiled "$LIBRARY" ./with_static
check "a profiler linked dynamically" profiled "$LIBRARY" ./with_shared

twice() {
    cp "$LIBDIR"/libradixrank*.so .
    set_preload "$LIBRARY" "$WORK/libradixrank.so"
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" RADIXRANK_BASE=launcher ./ranks
}
check "two copies of the library reorder once" twice

check "a program without MPI, also under LD_BIND_NOW" \
    prints hello env LD_PRELOAD="$LIBRARY" LD_BIND_NOW=1 RADIXRANK_ORDER=nonsense sh -c 'echo hello'

serial_stubs() {
    $CC -DSTUBS -shared -fPIC -o libstubs.so "$SOURCE/test/programs/serial_stubs.c"
    $CC -o serial "$SOURCE/test/programs/serial_stubs.c" -L. -lstubs -Wl,-rpath,"$WORK"
    prints "size 1" env LD_PRELOAD="$LIBRARY" "${SIX[@]}" ./serial
}
check "a program with serial MPI stubs" serial_stubs

finish
