#!/bin/bash
# A program sees what it would without the library, but for the ranks.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
for program in identity attributes handlers finalize persistent spawn ranks two_sides; do build $program.c -w; done
build threads.c -pthread

# Both runs print a map, and all else must be the same.
same_but_for_ranks() {
    exits 0 bare 6 "$@"
    sed "s/^0,1,2,3,4,5$/$SIX_MAP/" out >expected
    has expected "$SIX_MAP"
    prints "$(<expected)" preloaded 6 "${SIX[@]}" "$@"
}
check "identity, derived communicators, windows and files" same_but_for_ranks ./identity
check "attributes" same_but_for_ranks ./attributes
check "error handlers" same_but_for_ranks ./handlers
check "callbacks in MPI_Finalize" same_but_for_ranks ./finalize
check "the same with a request left unfreed" same_but_for_ranks ./finalize leak
check "persistent collectives" same_but_for_ranks ./persistent
check "MPI_THREAD_MULTIPLE" same_but_for_ranks ./threads

check "collectives between two halves whose launcher ranks interleave" \
    prints 0,2,4,6,1,3,5,7 preloaded 8 RADIXRANK_{HIERARCHY=2x4,ORDER=spread} ./two_sides

from_groups() {
    capture /dev/null bare 8 ./two_sides groups
    ((STATUS == 0)) || skip "it is for MPI 5"
    prints 0,2,4,6,1,3,5,7 preloaded 8 RADIXRANK_{HIERARCHY=2x4,ORDER=spread} ./two_sides groups
    exits 0 preloaded 8 RADIXRANK_RECORD=rec ./two_sides groups
    has rec/recording.json "made an intercommunicator"
}
check "also if they are joined by their groups; and in MPICH 5 that keeps LEARN from moving them" from_groups

check "MPI_Abort keeps its exit status" exits 42 preloaded 6 "${SIX[@]}" ./handlers abort

fatal_error() {
    aborts bare 6 ./handlers error
    exits "$STATUS" preloaded 6 "${SIX[@]}" ./handlers error
}
check "a fatal error keeps its exit status" fatal_error

two_programs() {
    local each=(-n 4 env LD_PRELOAD="$PRELOAD" "RADIXRANK_HIERARCHY=4,2" RADIXRANK_ORDER=spread ./ranks)
    launch "${each[@]}" : "${each[@]}"
}
check "an MPMD launch is permuted within each program" prints 0,2,1,3,4,6,5,7 two_programs

two_executables() {
    cp ranks other
    # shellcheck disable=SC2016
    preloaded 8 RADIXRANK_HIERARCHY=4,2 RADIXRANK_ORDER=spread \
        bash -c '((OMPI_COMM_WORLD_RANK + PMI_RANK < 4)) && exec ./ranks; exec ./other'
}
check "so are two executables under one MPI_APPNUM" prints 0,2,1,3,4,6,5,7 two_executables

two_commands() {
    # shellcheck disable=SC2016
    preloaded 8 RADIXRANK_HIERARCHY=4,2 RADIXRANK_ORDER=spread \
        bash -c 'exec ./ranks role$(((OMPI_COMM_WORLD_RANK + PMI_RANK) / 4))'
}
check "and one executable with two lists of arguments" prints 0,2,1,3,4,6,5,7 two_commands

spawned() {
    echo 0,2,1 >three.map
    local ranks=(env LD_PRELOAD="$PRELOAD" RADIXRANK_ORDER=file:three.map "$WORK/spawn")
    LAUNCH_SECONDS=30 bare 3 ./spawn env LD_PRELOAD="$BARE" "$WORK/spawn" ||
        skip "this MPI cannot spawn"
    prints 0,2,1 launch -n 3 "${ranks[@]}" "${ranks[@]}"
}
check "spawned children are left alone" spawned

finish
