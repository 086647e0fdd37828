#!/bin/bash
# radixrank doctor.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
export LD_PRELOAD=$BARE
read -ra MPI <<<"timeout 60 $MPIEXEC"

# diagnosed STATUS TEXT ARGUMENT...
diagnosed() {
    exits "$1" radixrank doctor "${@:3}"
    has out "$2"
}
check "a program of this MPI" diagnosed 0 "like this build" ./ranks
check "a launch line that loads the library" \
    diagnosed 0 "reached all 3 ranks" -- "${MPI[@]}" -n 3 env LD_PRELOAD="$PRELOAD" ./ranks

not_loaded() {
    RADIXRANK_ORDER=spread diagnosed 0 "run plainly it would not load it" -- "${MPI[@]}" -n 3 ./ranks
    lacks out "reached all"
    LD_PRELOAD=$PRELOAD diagnosed 1 "never saw MPI_Init" -- "${MPI[@]}" -n 3 env LD_PRELOAD="$BARE" ./ranks
}
check "one that does not, or that drops it" not_loaded

placed() {
    needs_two_cores
    build openmp.c -fopenmp
    diagnosed 0 "[ab]" -- taskset -c 0,1 "${MPI[@]}" -n 2 radixrank bind -- ./openmp
    lacks out ^warning
    diagnosed 0 "ranks 0-1 are unbound" -- taskset -c 0,1 "${MPI[@]}" -n 2 ./ranks
    has out "[**]"
    OMP_NUM_THREADS=2 OMP_PLACES='{0},{1}' OMP_PROC_BIND=master \
        diagnosed 0 "2 OpenMP threads of rank 0 share 1 core" -- "${MPI[@]}" -n 1 ./openmp
}
check "where ranks and threads are" placed

# Cores 0 and 1 are on the socket of GPUs 2 and 3.
gpus() {
    needs_two_cores
    local line=("${MPI[@]}" -n 1 env HWLOC_XMLFILE="$SOURCE/test/support/four_gpus.xml")
    diagnosed 0 "rank 0 has a far GPU" -- "${line[@]}" CUDA_VISIBLE_DEVICES=0 taskset -c 0 ./ranks
    has out "GPUs 1, 2, 3 are idle"
}
check "far and idle GPUs" gpus

settings() {
    echo 'order = "spread";' >job.cfg
    RADIXRANK_CONFIG=job.cfg diagnosed 0 "job.cfg:1: order = 'spread'"
    RADIXRANK_HIERARCHY=2,0 diagnosed 1 "0 members"
    radixrank doctor --json >doctor.json
    equal "$(json doctor.json "'$MPI_FAMILY' in d['abis'], d['ok']")" "True True"
}
check "the settings in force" settings

static() {
    echo 'int PMPI_Init(void) { return 0; } int main(void) { return PMPI_Init(); }' >static.c
    $CC -o inside static.c
    diagnosed 1 "has MPI linked in statically" ./inside
    $CC -static -o static static.c || skip "no static libc"
    diagnosed 1 "is linked statically" ./static
}
check "static linking" static

bypassed() {
    local line=("${MPI[@]}" -n 2 env -u LD_PRELOAD ./ranks)
    diagnosed 1 "never saw MPI_Init" -- "${line[@]}"
    exits 1 radixrank compare -- "${line[@]}"
    one_message "nothing can be ranked" "never saw MPI_Init"
}
check "doctor and compare notice a line that drops the preload" bypassed

finish
