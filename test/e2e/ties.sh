#!/bin/bash
# LEARN renumbers ranks only where nothing outside MPI can tell, and says what holds the others.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/learning.sh
source "$SOURCE/test/support/learning.sh"
build habits.c
mkdir d{0..7}
touch input{0..7}

# with_habit HABIT WRAPPER [SETTING...]: the wrapper is shell text, which has the launcher's rank in r.
with_habit() {
    # shellcheck disable=SC2016
    local LEARNING_PROGRAM=(bash -c 'r=$((OMPI_COMM_WORLD_RANK + PMI_RANK)); '"$2"' exec "$0" "$1"' "$WORK/habits" "$1")
    learning "$WORK/learnt" "${@:3}"
}

# is_tied TEXT HABIT [WRAPPER]
is_tied() {
    rm -rf learnt
    prints $IN_ORDER with_habit "$2" "${3:-}"
    prints $IN_ORDER with_habit "$2" "${3:-}"
    equal "$(job learnt 'j["state"]')" tied
    has jobs.json "$1"
}
while IFS='|' read -r text habit wrapper; do
    check "tied: $habit $wrapper" is_tied "$text" "$habit" "$wrapper"
done <<'END'
rank 5 opened for writing|fopen
rank 5 opened for writing|open
opened for writing|at-exit
log' open for writing|none|exec {fd}>>log;
rank 1 starts with 'pipe:|none|echo $r | TZ=UTC
rank 5 used MPI-IO without all other ranks|own-io
rank 5 ran another program|child
MPI_Comm_split_type|split-type
MPI_Win_allocate_shared|window
with shmat|shmat
rank 1 has another working folder|none|cd d$r;
rank 1 differs from rank 0 in the variable PIECE|none|PIECE=$r
input1' open|none|<input$r
END

# is_free HABIT [WRAPPER]
is_free() {
    rm -rf learnt
    prints $IN_ORDER with_habit "$1" "${2:-}"
    renumbers with_habit "$1" "${2:-}"
}
while IFS='|' read -r habit wrapper; do check "free: $habit $wrapper" is_free "$habit" "$wrapper"; done <<'END'
first-writes
all-read
world-io
none|CUDA_VISIBLE_DEVICES=$r OMP_PLACES={$r}
END

# Two nodes have four ranks each. With a stride of 3, only a map that joins ranks 0 and 4 gains.
keeps_gpus() {
    build steady.c
    build_preload fake_cluster
    set_preload "$LIBRARY" "$WORK/fake_cluster.so"
    export FAKE_HOSTS="a a a a b b b b" FAKE_CORES="0 1 2 3 0 1 2 3" FAKE_MACHINE="core:4 pu:1"
    prints $IN_ORDER learning gpus CUDA_VISIBLE_DEVICES=0,1
    prints $IN_ORDER learning gpus CUDA_VISIBLE_DEVICES=0,1
    renumbers learning gpus CUDA_VISIBLE_DEVICES=0,1 RADIXRANK_MOVE=ranks
    prints $IN_ORDER learning other-gpus CUDA_VISIBLE_DEVICES=0,1 STRIDE=7
    renumbers learning other-gpus CUDA_VISIBLE_DEVICES=0,1 STRIDE=7
    equal "$("$PYTHON" -c "print(*(rank % 4 for rank in [$(<out)]))")" "0 1 2 3 0 1 2 3"
}
check "ranks that see two GPUs move only so that each keeps its remainder" keeps_gpus

script_has_log() { is_free none 9>>script.log; }
check "free: a file that the job script has open" script_has_log

in_fortran() {
    build_fortran restart_file.F90
    exits 0 preloaded 4 RADIXRANK_RECORD=rec ./restart_file
    has rec/recording.json "rank 3 opened for writing" restart.bin
}
check "Fortran's files are seen too" in_fortran

explained() {
    is_tied "opened for writing" fopen
    for command in "jobs learnt" "advise $(echo learnt/*)"; do
        # shellcheck disable=SC2086
        radixrank $command | tr '\n' ' ' >text
        has text "because rank 5 opened for writing" "forgoes a predicted" RADIXRANK_MOVE=ranks
    done
    renumbers with_habit fopen "" RADIXRANK_MOVE=ranks
    prints 0,2,4,6,1,3,5,7 with_habit fopen "" RADIXRANK_ORDER=spread
}
check "jobs and advise give the reason, and MOVE=ranks or a stated order overrules it" explained

wrapped_later() {
    is_free none
    # shellcheck disable=SC2016
    goes_on "LEARN is back to the launcher's order, because rank 1 differs from rank 0" with_habit none 'PIECE=$r'
}
check "a tie that a placed job starts with holds that very run" wrapped_later

first_checkpoint() {
    is_free on-request
    renumbers with_habit on-request "" CHECKPOINT=1
    mv out written_under
    goes_on "may need RADIXRANK_ORDER=file:$(echo "$WORK"/learnt/*)/used.map" with_habit on-request ""
    prints "$(<written_under)" with_habit on-request "" RADIXRANK_ORDER="file:$(echo learnt/*/used.map)"
}
check "one that it shows later holds the next, which names the map that the files were written under" first_checkpoint

only_watched() {
    rm -rf learnt
    for _ in 1 2; do prints $IN_ORDER with_habit none "" RADIXRANK_MOVE=none; done
    equal "$(job learnt 'j["state"], j["runs"], j["predicted_gain"] >= 0')" "watching 2 True"
    renumbers with_habit none ""
}
check "under MOVE=none a job is recorded, and keeps its order" only_watched

finish
