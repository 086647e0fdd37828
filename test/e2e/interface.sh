#!/bin/bash
# Programs that link to the library: radixrank.h, the Fortran module, and the examples.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
LINK=(-I"$SOURCE/include" -L"$LIBDIR" "-Wl,-rpath,$LIBDIR:$LD_RUN_PATH" -lradixrank)
build hsplit.c "${LINK[@]}"
build_preload fake_cluster
set_preload "$LIBRARY" "$WORK/fake_cluster.so"

# The machine of the paper's Figure 1, whose examples have a second node beside it.
export FAKE_MACHINE="package:2 numa:1 l3:1 l2:2 l1:2 core:1 pu:1" FAKE_HOSTS="a a a a a a a a b"
papers() { preloaded 9 FAKE_CORES="$1 0-7" ./hsplit "${@:2}"; }

check "the paper's example of uniform bindings" prints "node: 0,1,2,3,4,5,6,7 8 roots 0,8
socket: 0,1,2,3 4,5,6,7 roots 0,4
l2: 0,1 2,3 4,5 6,7 roots 0,2 4,6
core: 0 1 2 3 4 5 6 7 roots 0,1 2,3 4,5 6,7
shared: l2 socket node cluster" papers "0 1 2 3 4 5 6 7"

check "and of mixed bindings" prints "node: 0,1,2,3,4,5,6,7 8 roots 0,8
socket: 0,1,2,3 4,5,6,7 roots 0,4
l2: 0,1 2,3 roots 0,2
core: 0 1 roots 0,1
shared: l2 socket node cluster" papers "0 1 2-3 2-3 4-7 4-7 4-7 4-7"

check "unbound processes go no deeper than the node" prints "node: 0,1,2,3,4,5,6,7 8 roots 0,8
shared: node node node cluster" papers "0-7 0-7 0-7 0-7 0-7 0-7 0-7 0-7"
check "an info key picks a level" prints "socket: 0,1,2,3 4,5,6,7 roots 0,4" papers "0 1 2 3 4 5 6 7" NUMANode

check "also one that divides nothing" prints "node: 0,1 roots 0" preloaded 2 FAKE_CORES="0 1" ./hsplit socket

STATED="switch: 0,2,4,6 1,3,5,7 roots 0,1
node: 0,4 1,5 2,6 3,7 roots 0,2 1,3
core: 0 1 2 3 4 5 6 7 roots 0,4 1,5 2,6 3,7
shared: cluster switch node"
check "stated levels count, with no preload and on a reordered world" prints "$STATED" \
    bare 8 RADIXRANK_HIERARCHY=switch:2,node:2,core:2 RADIXRANK_ORDER=spread ./hsplit

after_mpi() {
    set_preload "$BARE" "$(libmpi_of hsplit)"
    prints $'node: 0,1 2,3 roots 0,2\ncore: 0 1 2 3 roots 0,1 2,3\nshared: node cluster' \
        preloaded 4 RADIXRANK_HIERARCHY=2,2 ./hsplit
}
check "it works when MPI comes first, so that MPI_Init is not ours" after_mpi

in_fortran() {
    needs_compiler "$MPIFC"
    $MPIFC -c "$SOURCE/include/radixrank.f90"
    build_fortran hardware.F90 radixrank.o "${LINK[@]}"
    prints "node 8 2
socket 4 2
core 1 4
node
0,4,8,12,1,5,9,13,2,6,10,14,3,7,11,15
0,1,4,5,2,3,6,7,8,9,12,13,10,11,14,15" bare 16 RADIXRANK_HIERARCHY=2,2,4 RADIXRANK_REORDER=cart ./hardware
}
check "from Fortran, 2,2,4 splits into 8, 4 and 1" in_fortran

summa() {
    $MPICC -o summa "$SOURCE/docs/examples/summa.c" "${LINK[@]}"
    prints "128 x 128 product, 0 wrong entries" bare 16 RADIXRANK_HIERARCHY=2,2,4 RADIXRANK_ORDER=random:2 ./summa
    prints "16 x 16 product, 0 wrong entries" bare 4 ./summa 8
}
check "the SUMMA example" summa

halo() {
    set_preload "$LIBRARY"
    $MPICC -o halo "$SOURCE/docs/examples/halo.c"
    local expected
    expected=$(bare 12 ./halo cart)
    prints "$expected" preloaded 12 'RADIXRANK_HIERARCHY=*,5' RADIXRANK_REORDER=all ./halo cart
    prints "$expected" preloaded 12 'RADIXRANK_HIERARCHY=*,5' RADIXRANK_REORDER=all ./halo graph
}
check "the halo example gives one result on uneven nodes" halo

finish
