#!/bin/bash
# A random program observes the same with every feature on as without the library: the same results,
# error classes, handler calls and callbacks, also when the library's allocations fail.
#
#   DIFFERENTIAL_SEEDS="$(seq 100)"  the long run: these seeds, and many more start-up failures
#   DIFFERENTIAL_STEPS=20            so many steps in each program
#   DIFFERENTIAL_KINDS="idup free"   only these kinds of step; main.cpp lists them
#   DIFFERENTIAL_ONLY_SEEDS=1        no other checks than those of the seeds
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
mapfile -t SEEDS < <(xargs -n 1 <<<"${DIFFERENTIAL_SEEDS:-1 2 3 4}")
read -ra KINDS <<<"${DIFFERENTIAL_KINDS:-}"
STEPS=${DIFFERENTIAL_STEPS:-100}
LAUNCH_SECONDS=${LAUNCH_SECONDS:-60}

# As one file, which reads the headers once.
printf '#include "%s"\n' "$SOURCE"/test/programs/differential/*.cpp >differential.cpp
$MPICXX -std=c++17 -O0 -pthread -DMPICH_SKIP_MPICXX -DOMPI_SKIP_MPICXX -o differential differential.cpp
build_preload count_sends
build_preload fail_allocation -O1
set_preload "$LIBRARY" "$WORK/count_sends.so"

# choose_job SEED [STEPS [KIND...]]: sets SEED, RANKS, SETTINGS and PROGRAM, and runs the program
# without the library in the folder BARE_LOGS. The seed also chooses the hierarchy and the sizes.
choose_job() {
    local jobs=("8 2,2,2" "4 2,2" "6 3,2" "7 *,3" "5 *,2") hierarchy rules call
    SEED=$1
    read -r RANKS hierarchy <<<"${jobs[SEED % ${#jobs[@]}]}"
    for call in dup split split_type create create_group cart_create graph_create; do
        rules+="${rules:+; }call=$call order=none"
    done
    SETTINGS=(RADIXRANK_{ORDER=spread,COLLECTIVES=all,REORDER=all,HSPLIT=1,RECORD=recording}
        "RADIXRANK_HIERARCHY=$hierarchy" "RADIXRANK_COMMUNICATORS=$rules")
    ((SEED % 2 == 0)) || SETTINGS+=(RADIXRANK_{BCAST,REDUCE,ALLREDUCE,ALLGATHER}_FROM=1)
    if (($# == 1)); then set -- "$SEED" "$STEPS" "${KINDS[@]}"; fi
    PROGRAM=("$WORK/differential" "$@")
    BARE_LOGS=$(IFS=_ && echo "bare_$*")
    [[ ! -e $BARE_LOGS/is_complete ]] || return 0
    run_in "$BARE_LOGS" bare
    ended_well "$BARE_LOGS"
    cat "$BARE_LOGS"/log.* >all_logs
    lacks all_logs WRONG
    equal "$(grep -c '^MPI_Finalize: returned 0' all_logs)" "$RANKS"
    touch "$BARE_LOGS/is_complete"
}

# run_in FOLDER bare|preloaded [NAME=VALUE...]: leaves the logs in FOLDER, the messages in ./err,
# and the exit status in STATUS.
run_in() {
    rm -rf "$1"
    mkdir "$1"
    RUN="seed $SEED: $2 $RANKS ${*:3} differential ${PROGRAM[*]:1}"
    capture /dev/null launch_in "$@"
}

launch_in() {
    cd "$1"
    "$2" "$RANKS" "${@:3}" "${PROGRAM[@]}"
}

ended_well() {
    ((STATUS == 0)) || fail "$RUN" "exit status $STATUS; the last lines of the logs:" \
        "$(tail -qn 1 "$1"/log.*.0 2>&1 || true)" "$(head -n 20 err)"
}

# same_files NAME FOLDER FOLDER: NAME is log or bits.
same_files() {
    (cd "$2" && grep -H '' "$1".*) >expected
    (cd "$3" && grep -H '' "$1".*) >got
    cmp -s expected got || fail "$RUN" "< is $2, > is $3:" "$(diff expected got | head -n 12 || true)"
}

# agrees FOLDER [NAME=VALUE...]
agrees() {
    run_in "$1" preloaded "${SETTINGS[@]}" "${@:2}"
    ended_well "$1"
    same_files log "$BARE_LOGS" "$1"
}

agrees_on_seed() {
    choose_job "$1"
    agrees ours
    # docs/limits.md describes the one warning that a random program may earn, on MPICH 5 alone.
    if [[ $($MPIEXEC --version) =~ HYDRA.*Version:\ *5\. ]]; then
        sed -i '/one side of an intercommunicator has both the lowest and the highest/d' err
    fi
    lacks err radixrank:
    has ours/recording/recording.json '"spread"'
    cat ours/sends.* >>our_calls
}
for seed in "${SEEDS[@]}"; do
    check "seed $seed gives the same logs with every feature on" agrees_on_seed "$seed"
done

# So that equal logs cannot come from leaving every call to MPI.
ran_our_collectives() {
    local call
    for call in Bcast Reduce Allreduce Allgather Neighbor_all{gather,toall}{,v}; do
        grep -qx "$call" our_calls || fail "the library sent nothing in any $call"
    done
}

needs_malloc() { [[ ! ${SANITIZER_PRELOAD:-} ]] || skip "the sanitizer's malloc comes first"; }

# inject_failures: later runs preload fail_allocation.so, whose log is ours/failures.
inject_failures() {
    needs_malloc
    set_preload "$LIBRARY" "$WORK/count_sends.so" "$WORK/fail_allocation.so"
    SETTINGS+=(FAIL_LOG=failures)
}

# The seed chooses the rank, and which of its allocations fail.
agrees_with_failures() {
    choose_job "$1"
    inject_failures
    local rank=FAIL_RANK=$((SEED / 2 % RANKS)) nth=$((1 + SEED * 7 % 41))
    local ways=("$rank FAIL_AT=$nth" "$rank FAIL_ONE_IN=20" "$rank FAIL_FROM=$nth" FAIL_ONE_IN=100)
    # shellcheck disable=SC2086
    agrees ours FAIL_AFTER_INIT=1 FAIL_SEED="$SEED" ${ways[SEED % 4]}
    has ours/failures failed
}
for seed in "${SEEDS[@]}"; do
    check "seed $seed does when allocations fail after start-up" agrees_with_failures "$seed"
done

if [[ ${DIFFERENTIAL_ONLY_SEEDS:-} ]]; then
    finish
    exit
fi
check "each of the library's collectives ran" ran_our_collectives

repeats_bits() {
    choose_job 7 6 sum
    agrees first
    has first/sends.0.0 Reduce Allreduce
    agrees second
    same_files bits first second
}
check "two runs give floating-point sums with the same bits" repeats_bits

# The program makes no duplicate here, so the rule could match only one that MPI-IO makes.
writes_in_order() {
    choose_job 6 1 write
    agrees ours "RADIXRANK_COMMUNICATORS=call=dup order=packed"
}
check "a rule for duplicates leaves an ordered write in order" writes_in_order

# at_start_up OUTCOME RANK SAMPLES [NAME=VALUE...]: fails that many of the rank's allocations in
# MPI_Init, evenly spaced, one in each run. The logs are the same in either order of the ranks.
at_start_up() {
    choose_job 1 4 bcast reduce
    inject_failures
    SETTINGS+=("FAIL_RANK=$2" "${@:4}")
    agrees ours
    local total sample
    total=$(sed -n 's/^start-up //p' ours/failures)
    within "$total" 10
    for ((sample = 0; sample < $3 && sample < total; sample++)); do
        run_in ours preloaded "${SETTINGS[@]}" \
            FAIL_AT=$(($3 < total ? 1 + total * (2 * sample + 1) / (2 * $3) : 1 + sample))
        has ours/failures failed
        "$1"
    done
}

goes_on() {
    ended_well ours
    same_files log "$BARE_LOGS" ours
}

# Not by a timeout, SIGABRT or SIGSEGV.
goes_on_or_says_why() {
    if [[ $STATUS == @(0|6|11|124|134|137|139) ]]; then
        goes_on
    elif ! grep -q ^radixrank: err; then
        fail "$RUN" "exit status $STATUS without a message" "$(head -n 20 out err)"
    fi
}

SAMPLES=${DIFFERENTIAL_SEEDS:+150}
for rank in 0 3; do
    check "under warn, a job goes on when an allocation of rank $rank fails in start-up" \
        at_start_up goes_on "$rank" "${SAMPLES:-4}" RADIXRANK_ON_ERROR=warn
    check "by default, that of rank $rank lets the job go on or ends it with a message" \
        at_start_up goes_on_or_says_why "$rank" "${SAMPLES:-2}"
done

over_2_gib() {
    LAUNCH_SECONDS=300
    choose_job 1 1 over-2-gib
    agrees ours
}
if [[ ${DIFFERENTIAL_SEEDS:-} ]]; then
    check "a broadcast of more than 2 GiB arrives" over_2_gib
fi

finish
