#!/bin/bash
# Start-up touches none of the program's messages, whichever ranks have the library and the settings.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build first_messages.c
build ranks.c
LAUNCH_SECONDS=60

# by_rank PATTERN SETTING...: a letter for each rank. With s it has the library and the settings,
# with l the library alone, with n the same and ORDER=none, and with - neither.
by_rank() {
    # shellcheck disable=SC2016
    bare ${#1} bash -c 'case ${0:OMPI_COMM_WORLD_RANK + PMI_RANK:1} in
        s) exec env LD_PRELOAD="$@" ./first_messages ;;
        l) exec env LD_PRELOAD="$1" ./first_messages ;;
        n) exec env LD_PRELOAD="$@" RADIXRANK_ORDER=none ./first_messages ;;
        *) exec ./first_messages ;;
        esac' "$1" "$PRELOAD" "${@:2}"
}
in_order() { seq -s , 0 $((${#1} - 1)); }

# Any wait for a missing rank would outlast the launch's time limit.
PATIENT=RADIXRANK_TIMEOUT=1000

for pattern in ll-- --ll l-l-; do
    check "$pattern: with nothing set, the job runs as without the library" prints 0,1,2,3 by_rank $pattern
done

# warned TEXT PATTERN SETTING...
warned() {
    exits 0 by_rank "${@:2}" $PATIENT
    equal "$(<out)" "$(in_order "$2")"
    one_message warning: "$1"
}
check "under LEARN it runs as launched, with one warning" warned "has not reached rank 2 of 4" ss-s RADIXRANK_LEARN=learnt
check "also if rank 0 is the one without" warned "rank 1 has settings" -sss RADIXRANK_LEARN=learnt
check "or a rank that others would report to" \
    warned "has not reached rank 1 of 36" "s-$(printf 's%.0s' {1..34})" RADIXRANK_LEARN=learnt
check "and so it does under ON_ERROR=warn" warned "has not reached rank 3" sss- RADIXRANK_{ORDER=spread,ON_ERROR=warn}
check "or VERBOSE" warned "has not reached rank 3" sss- RADIXRANK_VERBOSE=1

# ended TEXT PATTERN SETTING...
ended() {
    aborts by_rank "${@:2}" $PATIENT
    one_message "$1"
    lacks out '^0,'
}
check "a stated order ends it at once, and names the rank" ended "has not reached rank 2 of 4" ss-- RADIXRANK_ORDER=spread
check "so does a stated feature" ended "has not reached rank 1 of 4" s-ss RADIXRANK_RECORD=rec

for pattern in nnll llnn nn-- --nn; do
    check "$pattern: ORDER=none ends no job" prints 0,1,2,3 by_rank $pattern $PATIENT
done
switched_off() {
    for settings in "ssn ORDER=spread" "nss ORDER=spread" "nnn HIERARCHY=x" "nnn CONFIG=absent" "nn- RECORD=rec"; do
        exits 0 by_rank "${settings% *}" "RADIXRANK_${settings#* }" $PATIENT
        equal "$(<out)" 0,1,2
    done
}
check "whatever else is set" switched_off

only_on_first() {
    exits 0 by_rank slll RADIXRANK_{VERBOSE=1,REPORT=report.json,LEARN=first,MOVE=none}
    one_message "learnt: learning"
    [[ -s report.json && -s $(echo first/*/recording.json) ]]
}
check "settings that only rank 0 needs work there alone" only_on_first

many_ranks() {
    prints "$(seq -s , 0 2 34),$(seq -s , 1 2 35)" \
        by_rank "$(printf 's%.0s' {1..36})" RADIXRANK_{HIERARCHY=2x18,ORDER=spread,BASE=launcher}
}
check "an order reaches more ranks than report to rank 0" many_ranks

without_store() {
    build_preload hidden_store
    set_preload "$LIBRARY" "$WORK/hidden_store.so"
    prints "$SIX_MAP" by_rank ssssss "${SIX[@]}"
    prints 0,1,2,3 by_rank l-l- $PATIENT
    exits 0 by_rank sss- RADIXRANK_{LEARN=learnt,TIMEOUT=1}
    equal "$(<out)" 0,1,2,3
    one_message warning: "rank 3 of 4 did not answer"
}
check "where the launcher's store is out of reach, only ranks with settings wait" without_store

helper() {
    # shellcheck disable=SC2016
    local command='env -i PATH="$PATH" LD_PRELOAD="$LD_PRELOAD" $(env | grep -E "^(RADIXRANK|OMPI_ALLOW|ASAN|I_MPI_R|LD_LIB)") ./ranks'
    capture /dev/null bare 2 ./first_messages "$command"
    ((STATUS == 0)) || skip "this MPI cannot start one process by itself"
    prints "$SIX_MAP"$'\n0' preloaded 6 "${SIX[@]}" RADIXRANK_RECORD=rec ./first_messages "$command"
    equal "$(json rec/recording.json 'd["ranks"]')" 6
}
check "a rank's one-process helper is left alone" helper

finish
