#!/bin/bash
# Sessions: their process sets follow the order, and no rank waits without need or without end.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build sessions.c
build session_steps.c -pthread
LAUNCH_SECONDS=60

# needs_sessions WHEN
needs_sessions() {
    capture /dev/null bare 1 ./sessions "$1"
    ((STATUS != 77)) || skip "this MPI has no sessions"
    ((STATUS == 0)) || [[ $1 == never ]] || skip "this MPI cannot mix sessions and MPI_Init so"
}

session() {
    needs_sessions "$1"
    prints "$SIX_MAP"$'\nradixrank://node 3\nradixrank://core 1' preloaded 6 "${SIX[@]}" ./sessions "$1"
}
for when in never before after; do
    check "a session's world and process sets, with MPI_Init $when" session $when
done

outlives_world() {
    SIX+=(RADIXRANK_{RECORD=recording,COLLECTIVES=all,BCAST_FROM=1} "RADIXRANK_COMMUNICATORS=call=split order=packed")
    session early
}
check "its communicators work after MPI_Finalize, with the features on" outlives_world

session_errors() {
    needs_sessions never
    prints 0,1 preloaded 2 ./sessions never
    aborts preloaded 2 RADIXRANK_ORDER=1-1 ./sessions never
    one_message "not a permutation"
}
check "a session with nothing set, and with a bad setting" session_errors

# ranks_after STEP...: each process's rank in the last group that it asked for.
ranks_after() {
    preloaded 6 "${SIX[@]}" ./session_steps open "$@" print close | sort | cut -d ' ' -f 2 | paste -s -d ,
}
first_call() {
    needs_sessions never
    prints "$1" ranks_after "${@:2}"
}
check "the first call may be for the group of one of our sets" first_call 0,1,2,0,1,2 node
check "or for its description" first_call "$SIX_MAP" describe world
check "or come from several threads at once" first_call "$SIX_MAP" threads

one_rank() {
    needs_sessions never
    prints "0 -1" preloaded 1 RADIXRANK_ORDER=spread ./session_steps open print close
    prints "0 0" preloaded 1 RADIXRANK_ORDER=spread RADIXRANK_HIERARCHY=1,1 ./session_steps open world list print close
    prints "0 0" preloaded 1 RADIXRANK_ORDER=spread ./session_steps open world print close
}
check "a job of one rank" one_rank

# first_has "SETTING..." PROGRAM...: of four ranks, only the first has the settings.
first_has() {
    # shellcheck disable=SC2086
    launch -n 1 env LD_PRELOAD="$PRELOAD" $1 "${@:2}" : -n 3 env LD_PRELOAD="$PRELOAD" "${@:2}" </dev/null
}
verbose_on_one() {
    needs_sessions never
    prints 0,1,2,3 first_has RADIXRANK_VERBOSE=1 ./sessions never
}
check "VERBOSE on rank 0 alone makes no rank wait" verbose_on_one

# mixed SETTING STEP...
mixed() {
    LAUNCH_SECONDS=10 capture /dev/null bare 6 ./session_steps "${@:2}"
    ((STATUS == 0)) || skip "this MPI has no sessions, or cannot mix them and MPI_Init so"
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" "$1" ./session_steps "${@:2}"
}
check "one rank opens a session before MPI_Init, and no rank waits for it" \
    mixed RADIXRANK_TIMEOUT=1000 0:open 0:self init 0:close finalize

LAUNCH_SECONDS=10 bare 2 ./session_steps 0:open 0:meet bare-init 1:open 1:meet close finalize >out 2>&1 ||
    INIT_WAITS="this MPI has no sessions, or its MPI_Init waits for a rank that is in one"
SKIP_REASON=${INIT_WAITS:-}
check "one rank needs the order while the others are in MPI_Init" \
    mixed RADIXRANK_TIMEOUT=4 1:open 1:world init 1:close finalize
check "also if that is rank 0, and it lists the sets" mixed RADIXRANK_TIMEOUT=4 0:open 0:list init 0:close finalize
SKIP_REASON=

never_asked() {
    needs_sessions never
    aborts preloaded 4 RADIXRANK_ORDER=spread RADIXRANK_TIMEOUT=1 ./session_steps open 0:world 2:world stay
    one_message "rank 0 needs the order" "some of the 4 ranks did not answer within 3 s"
}
check "ranks that never ask for the world end the job with one message" never_asked

set_on_one() {
    needs_sessions never
    aborts first_has "RADIXRANK_ORDER=spread RADIXRANK_TIMEOUT=1" ./sessions never
    one_message "the same settings"
}
check "so does an order on one rank alone" set_on_one

never_initialised() {
    needs_sessions after
    aborts preloaded 2 RADIXRANK_ORDER=spread RADIXRANK_TIMEOUT=2 ./session_steps open world 0:init stay
    one_message "uses a session and did not call MPI_Init"
}
SKIP_REASON=${INIT_WAITS:-}
check "and MPI_Init on one rank alone" never_initialised

finish
