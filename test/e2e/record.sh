#!/bin/bash
# RADIXRANK_RECORD counts what a program sends, whatever its language and its order.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build traffic.c -pthread

entries() { grep -v % "$1" | tail -n +2; }
recorded() { paste -d ' ' <(entries "$1/traffic.mtx") <(entries "$1/messages.mtx" | cut -d ' ' -f 3); }
calls() { json "$1/recording.json" '*((c["call"], *c["members"], u["name"], u["calls"], u["bytes"])
    for c in d["communicators"] for u in c["collectives"] if u["bytes"]), sep="\n"' | tr -d "(),'"; }

# exact FOLDER SETTING... PROGRAM...
exact() {
    preloaded 4 RADIXRANK_HIERARCHY=2,2 RADIXRANK_RECORD="$1" "${@:2}" >truth
    (($(wc -l <truth) >= 4))
    equal "$(recorded "$1")" "$(<truth)"
}
check "bytes and messages of every kind of send" exact plain ./traffic
check "and from threads that come and go" exact threaded ./traffic threads

collectives() {
    equal "$(calls plain)" "world 0 1 2 3 alltoallv 1 48
world 0 1 2 3 bcast 2 2000
world 0 1 2 3 gather 1 20
world 0 1 2 3 iallgather 1 32
cart_create 0 1 2 3 neighbor_allgather 1 600
split 0 2 allreduce 1 400
split 1 3 allreduce 1 400"
    equal "$(entries plain/collective-traffic.mtx | xargs)" "1 2 112 2 1 100 2 3 112 3 2 100 3 4 112 4 1 12 4 3 100"
    equal "$(json plain/recording.json '0 <= d["mpi_seconds"] <= d["seconds"] > 0, d["program"]')" "True traffic"
}
check "collectives, by communicator" collectives

any_order() {
    local ours=(RADIXRANK_ORDER=spread RADIXRANK_COLLECTIVES=all RADIXRANK_BCAST_FROM=0) without
    exact spread "${ours[@]}" ./traffic
    equal "$(cat spread/*.mtx; calls spread)" "$(cat plain/*.mtx; calls plain)"

    build_preload count_sends
    set_preload "$LIBRARY" "$WORK/count_sends.so"
    without=$(sends 4 RADIXRANK_HIERARCHY=2,2 RADIXRANK_RECORD=counted ./traffic)
    within "$(sends 4 RADIXRANK_HIERARCHY=2,2 RADIXRANK_RECORD=counted "${ours[@]}" ./traffic)" $((without + 1))
}
check "the same under another order, and under our own collectives" any_order

ring() {
    rm -rf ring.rec
    preloaded 3 RADIXRANK_RECORD=ring.rec RADIXRANK_ORDER=random:3 "$@"
    equal "$(recorded ring.rec | xargs; calls ring.rec)" $'1 2 40 1 2 3 40 1 3 1 40 1\nworld 0 1 2 allreduce 1 40'
}
in_fortran() {
    build_fortran ring.F90 "$@"
    ring ./ring
}
check "from Fortran" in_fortran
check "from mpi_f08" in_fortran -DF08

in_python() {
    needs_mpi4py
    ring "${MPI4PY[@]}" "$SOURCE/test/programs/ring.py"
}
check "from Python" in_python

behind_profiler() {
    build_preload profiler
    set_preload "$LIBRARY" "$WORK/profiler.so"
    preloaded 4 RADIXRANK_RECORD=profiled ./traffic >/dev/null
    within "$(cut -d : -f 3 profile.0)" 1 # the sends that it saw
    equal "$(recorded profiled)" "$(recorded plain)"
}
check "a profiler's calls count once" behind_profiler

unwritable() {
    touch file
    exits 2 preloaded 2 RADIXRANK_RECORD=file/rec ./traffic
    one_message "RADIXRANK_RECORD=file/rec: cannot make the folder"
    exits 2 preloaded 2 RADIXRANK_RECORD=/proc/self ./traffic
    one_message "cannot write"
    lacks out '^[0-9]'
}
check "an unwritable folder stops the job at MPI_Init" unwritable

# on_devices SONAME
on_devices() {
    $CC -shared -fPIC -Wl,-soname,"$1" -o "$1" "$SOURCE/test/support/fake_gpu.c"
    build devices.c "./$1" -Wl,-rpath,"$WORK" -ldl
    preloaded 4 RADIXRANK_RECORD=gpu.rec ./devices
    equal "$(entries gpu.rec/gpu.mtx | xargs)" "1 3 1000 2 4 1000 3 1 1000 4 2 1000"
    equal "$(entries gpu.rec/traffic.mtx | wc -l)" 8
}
gpu_runtime() {
    [[ $MPI_CPPFLAGS == -I/usr/* ]] || skip "this MPI may itself call the stand-in"
    on_devices "$1"
}
check "device buffers are told apart under CUDA" gpu_runtime libcuda.so.1
check "and under ROCm" gpu_runtime libhsa-runtime64.so.1

finish
