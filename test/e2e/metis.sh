#!/bin/bash
# METIS is found wherever radixrank is put, and leaves the process's signal handlers alone.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build pairs.c
build_preload watch_signals

{
    printf '%s\n' "%%MatrixMarket matrix coordinate integer general" "64 64 64"
    for rank in {0..63}; do echo $((rank + 1)) $(((rank * 7 + 3) % 64 + 1)) $((100 + rank)); done
} >traffic.mtx

# map_with COMMAND: prints what became of the handlers.
map_with() {
    set_preload "$WORK/watch_signals.so"
    timeout 120 env LD_PRELOAD="$PRELOAD" "$1" map --hierarchy 4,16 --matrix traffic.mtx --output traffic.map |
        tail -n 1
}
check "the command's handlers are left alone" prints intact map_with "$BINDIR/radixrank"

# map_in_job LIBRARY: rank 0 computes a map. METIS is used only for more than 32 ranks.
JOB=(33 "RADIXRANK_HIERARCHY=3,11")
preloaded "${JOB[@]}" RADIXRANK_RECORD=pairs.rec ./pairs 7 10 >/dev/null
map_in_job() {
    set_preload "$1" "$WORK/watch_signals.so"
    exits 0 preloaded "${JOB[@]}" RADIXRANK_ORDER=auto RADIXRANK_PROFILE=pairs.rec ./pairs 7 10
    equal "$(grep -o intact out | wc -l)" 33
}
# copy_to FOLDER: the command and the libraries, side by side.
copy_to() {
    mkdir "$1"
    cp "$BINDIR/radixrank" "$LIBDIR"/libradixrank*.so "$1"
}

moved() {
    copy_to moved
    prints intact map_with moved/radixrank
    map_in_job "$WORK/moved/libradixrank.so"
    lacks err radixrank:
}
check "so are a job's, and a moved installation finds libradixrank-metis.so" moved

missing() {
    copy_to partial
    rm partial/libradixrank-metis.so
    exits 0 map_with partial/radixrank
    one_message "cannot load METIS, so maps will be poorer" libradixrank-metis.so
    map_in_job "$WORK/partial/libradixrank.so"
    one_message "cannot load METIS, so maps will be poorer"
}
check "without that library, maps are made without METIS" missing

finish
