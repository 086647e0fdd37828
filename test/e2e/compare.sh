#!/bin/bash
# radixrank compare and bench. No test here depends on a time: the program prints a model's.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build model.c
export LD_PRELOAD=$BARE
read -ra MPI <<<"timeout 60 $MPIEXEC -n 4"
RESULTS=radixrank-compare/results.json

compare() { radixrank compare --hierarchy 2,2 --metric 'time (\d+)' --repeats 2 "$@"; }
runs() { json "$RESULTS" '*(r["phase"][0] + ":" + r["order"] for r in d["runs"])'; }

finds_the_best() {
    exits 0 compare --check 'energy (\S+)' -- "${MPI[@]}" ./model "it's one argument"
    has out "Order 0-1 is 2.00 times as fast as the default" "measured afresh"
    has err "[9/9] confirm"
    equal "$(runs)" "w:none s:none s:0-1 s:0-1 s:none c:0-1 c:none c:none c:0-1"
    equal "$(wc -l <radixrank-compare/results.csv)" 10
    has radixrank-compare/chart.svg "0-1, afresh"
    equal "$(eval "$(grep ' run --' out)" | head -n 1)" "time 2"
    equal "$(eval "${MPI[*]} $(grep ' env LD_PRELOAD' out) ./model" | head -n 1)" "time 2"
}
check "the best order is found, and the pasted lines give it" finds_the_best

with_itself() {
    exits 0 compare --baseline spread --orders spread -- "${MPI[@]}" ./model
    has out "no difference"
    equal "$(json radixrank-compare/earlier-1/results.json 'd["verdict"]')" faster
}
check "an order against itself is no difference, and the earlier results are kept" with_itself

# disqualified FAULT TEXT OPTION...
disqualified() {
    MISBEHAVE=spread exits 1 compare --orders spread "${@:3}" -- "${MPI[@]}" ./model "$1"
    has out "not ranked: $2" "No order could be ranked"
    has "$(json "$RESULTS" 'd["runs"][-1]["log"]')" "time 2"
}
check "a failed run keeps its output" disqualified crash "exit status 3"
check "a run that hangs is ended" disqualified hang "timed out" --timeout 5
check "a different result is refused" \
    disqualified wrong "the result was '-1.6', not '-1.5D0'" --check 'energy (\S+)'

overridden() {
    exits 1 compare --orders spread -- "${MPI[@]}" env RADIXRANK_ORDER=none ./model
    has out "not ranked: the launch line set the order to 'none' instead"
}
check "a run whose order did not take effect is not ranked" overridden

resumes() {
    # The fourth run kills the comparison.
    # shellcheck disable=SC2016
    local line=(sh -c 'echo >>count; [ "$(wc -l <count)" != 4 ] || { kill -KILL $PPID; exit; }; "$@"' -
        "${MPI[@]}" ./model)
    exits 137 compare -- "${line[@]}"
    equal "$(runs)" "w:none s:none s:0-1"
    exits 0 compare -- "${line[@]}"
    has err "resuming after 3 runs"
    equal "$(runs)" "w:none s:none s:0-1 w:none s:0-1 s:none c:0-1 c:none c:none c:0-1"
}
check "a killed comparison resumes" resumes

interrupted() {
    "$BUILD/radixrank" compare --output stopped -- sh -c 'echo $$ >child; exec sleep 100' 2>err &
    eventually test -s child
    refuses "another comparison is using" compare --output stopped -- true
    kill -TERM $!
    ends_with 143 $!
    [[ ! -e /proc/$(<child) ]]
}
check "a stopped comparison ends its run, and a second one cannot share its folder" interrupted

out_of_budget() {
    MISBEHAVE=spread exits 0 compare --orders spread --budget 8 --json -- "${MPI[@]}" ./model hang
    has err "the budget is spent"
    equal "$(json out 'd["finished"], d["verdict"]')" "False inconclusive"
}
check "the budget ends a comparison" out_of_budget

dry_run() {
    exits 0 radixrank compare --dry-run --hierarchy 2,2,2,2,2,2,2,2,2,2 --output dry -- touch ran
    has out "at most 136" 0-1-2-3-4-5-6-7-8-9
    [[ ! -e ran && ! -e dry ]]
}
check "a dry run starts nothing, and samples a deep hierarchy" dry_run

bench() {
    exits 0 radixrank bench --hierarchy 2,2 --comm-size 2 --sizes 1K,64K --time 0.005 --output b -- "${MPI[@]}"
    has out "allreduce   64 KiB  0-1"
    # 2 orders, 3 collectives, 2 sizes, alone and at once
    equal "$(json b/bench.json 'sum(0 < r["decile_1"] <= r["decile_9"] for r in d["results"])')" 24
    equal "$(wc -l <b/bench.csv)" 25
    has b/bench.svg "allgather, all groups at once"
    refuses "do not divide a job of 4 ranks" bench --comm-size 3 --output b -- "${MPI[@]}"
}
check "bench measures every collective, size and order" bench

# Simulated time is computed, and so the same on every run.
reversal() {
    [[ $MPI_FAMILY == mpich ]] || skip "it does not depend on the MPI"
    command -v smpirun >/dev/null || skip "libsimgrid-dev is not installed"
    unset LD_PRELOAD
    timeout -k 5 300 "$SOURCE/scripts/simulate" radixrank --output s >out
    equal "$(json s/bench.json '*(max((r for r in d["results"] if (r["groups"], r["bytes"]) == (g, 2**20)),
        key=lambda r: r["mb_per_s"])["order"] for g in ("one", "all"))')" "spread packed"
}
check "under SimGrid, spread wins for one group and packed for all" reversal

finish
