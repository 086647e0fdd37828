#!/bin/bash
# Orders give the published maps on live ranks, and messages follow them.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
build echo_input.c
build created.c
build dims.c

while read -r order map; do
    check "2,2,4 under $order" \
        prints "$map" preloaded 16 RADIXRANK_HIERARCHY=2,2,4 RADIXRANK_ORDER="$order" ./ranks
done <<EOF
0-1-2 0,4,8,12,2,6,10,14,1,5,9,13,3,7,11,15
0-2-1 0,2,4,6,8,10,12,14,1,3,5,7,9,11,13,15
1-0-2 0,4,8,12,1,5,9,13,2,6,10,14,3,7,11,15
1-2-0 0,2,4,6,1,3,5,7,8,10,12,14,9,11,13,15
2-0-1 0,1,2,3,8,9,10,11,4,5,6,7,12,13,14,15
2-1-0 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
EOF

check "nothing set changes nothing" prints 0,1,2,3 preloaded 4 ./ranks
check "an empty variable is unset" prints 0,1,2,3 preloaded 4 RADIXRANK_ORDER= ./ranks
check "none switches off, whatever the hierarchy" \
    prints 0,1,2,3 preloaded 4 RADIXRANK_ORDER=none RADIXRANK_HIERARCHY=2,2,4 ./ranks
check "a part-filled last node" \
    prints 0,2,4,1,3 preloaded 5 RADIXRANK_ORDER=spread 'RADIXRANK_HIERARCHY=*,3' ./ranks
check "a random order" prints 0,2,4,5,3,1 preloaded 6 RADIXRANK_ORDER=random:7 ./ranks
check "a job of one" prints 0 preloaded 1 RADIXRANK_ORDER=spread ./ranks

# A grid of 2 x 6 on nodes of 4, in tiles of 2 x 2.
TILES=0,1,6,7,2,3,8,9,4,5,10,11
UNTILED=$(seq -s, 0 11)
twelve() { preloaded 12 RADIXRANK_HIERARCHY=3,4 "$@"; }
check "a grid" prints "$TILES" twelve RADIXRANK_ORDER=grid:2x6 ./ranks
echo 'order = "grid: 2 x *";' >grid.cfg
check "a grid with a *, in a config file" prints "$TILES" twelve RADIXRANK_CONFIG=grid.cfg ./ranks
check "a grid on a part-filled last node" prints 0,1,5,6,2,3,7,8,4,9 \
    preloaded 10 'RADIXRANK_HIERARCHY=*,4' RADIXRANK_ORDER=grid:2x5 ./ranks
check "a grid is exported" \
    prints "$TILES" bash -c "radixrank export --hierarchy 3,4 --order grid:2x6 --format cray | paste -sd,"

unfit_grid() {
    exits 2 twelve RADIXRANK_ORDER=grid:4x4 ./ranks
    one_message RADIXRANK_ORDER "16 ranks" "has 12" "grid:*x*, which here is 4x3"
}
check "a grid that does not fit stops the job" unfit_grid

grid_rules() {
    exits 0 twelve RADIXRANK_COMMUNICATORS="call=dup order=grid:2x*; call=split order=grid:4x4" ./created
    equal "$(xargs <out)" "$UNTILED $UNTILED $TILES $UNTILED"
    one_message warning grid:4x4 split "12 ranks"
}
check "a rule's grid applies where it fits, and warns once elsewhere" grid_rules

reordered_part() {
    build reorder.c -I"$SOURCE/include" -L"$LIBDIR" "-Wl,-rpath,$LIBDIR:$LD_RUN_PATH" -lradixrank
    prints "$TILES" preloaded 16 RADIXRANK_HIERARCHY=4,4 ./reorder 12 'grid:2x*'
}
check "radixrank_comm_reorder fits a grid to its communicator" reordered_part

# The rule is MPICH's. Open MPI's differs at the sizes that only MPICH is given.
like_dims_create() {
    local sizes=(2 7 12 20 36 48 60 64 96 128 360 1000 1024 4096) size extents
    [[ $($MPIEXEC --version) != *HYDRA* ]] || sizes+=(72 240 576 1800 2160 3696)
    bare 1 ./dims "${sizes[@]}" >dims.txt
    equal "$(wc -l <dims.txt)" $((3 * ${#sizes[@]}))
    while read -r size extents; do
        exits 2 radixrank explain --hierarchy "$size" --order "grid:$(tr -s 0-9 1 <<<"$extents")"
        has err "which here is $extents."
    done <dims.txt
}
check "a * takes this MPI's MPI_Dims_create extent" like_dims_create

printf '\xef\xbb\xbf# from Windows\r\n0,3\r\n\r\n1-2\r\n' >windows.map
check "a map file" prints 0,3,1,2 preloaded 4 RADIXRANK_ORDER=file:windows.map ./ranks

moved_first_rank() {
    echo 1,2,0 >moved.map
    exits 0 preloaded 3 RADIXRANK_ORDER=file:moved.map ./ranks
    equal "$(<out)" 1,2,0
    one_message "standard input goes to rank 1"
}
check "a map that moves rank 0 gets a warning" moved_first_rank

with_input() { echo hello | launch -n 6 env LD_PRELOAD="$PRELOAD" "${SIX[@]}" ./echo_input; }
check "rank 0 keeps standard input" prints "hello"$'\n'"$SIX_MAP" with_input

finish
