#!/bin/bash
# radixrank compare. No test here depends on a time: the program prints a model's,
# and limits are reached by moving the command's clock.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build model.c
build_preload fake_clock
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

# disqualified TEXT COMMAND...
disqualified() {
    MISBEHAVE=spread exits 1 "${@:2}"
    has out "not ranked: $1" "No order could be ranked"
    has "$(json "$RESULTS" 'd["runs"][-2]["log"]')" "time 2"
    equal "$(json "$RESULTS" 'd["runs"][-1]["phase"]')" control
}
check "a failed run keeps its output" disqualified "exit status 3" compare --orders spread -- "${MPI[@]}" ./model crash
check "a different result is refused" disqualified "the result was '-1.6', not '-1.5D0'" \
    compare --orders spread --check 'energy (\S+)' -- "${MPI[@]}" ./model wrong

# Passes a job's output on. Once that says which process hangs, it writes the id to FAKE_CLOCK.
cat >watch.sh <<'END'
"$@" | {
    trap '' TERM
    while read -r first rest; do
        echo "$first $rest"
        [ "$first" != hanging ] || { echo "$rest" >pid && mv pid "$FAKE_CLOCK"; }
    done
}
END

# compare_with_hang OPTION...: under spread the job hangs, and a day passes at once.
compare_with_hang() {
    rm -f hanging.pid
    # shellcheck disable=SC2086
    MISBEHAVE=spread FAKE_CLOCK=hanging.pid LD_PRELOAD=$BARE:$WORK/fake_clock.so \
        compare --orders spread "$@" -- timeout 60 sh watch.sh $MPIEXEC -n 4 ./model hang
}

timed_out() {
    disqualified "timed out" compare_with_hang --timeout 1h
    eventually has_ended "$(<hanging.pid)"
}
check "a run that hangs is ended" timed_out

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

# A launcher that, like srun near the time limit, starts only as many steps as ./steps says.
cat >limited.sh <<'END'
read -r left <steps
[ "$left" -gt 0 ] || { echo "srun: error: Unable to create step"; exit 1; }
echo $((left - 1)) >steps
exec "$@"
END

shared_failure() {
    echo 2 >steps
    exits 1 compare --fresh -- sh limited.sh "${MPI[@]}" ./model
    has err "no order is blamed for the 1 failed run" "Unable to create step"
    equal "$(json "$RESULTS" 'd["finished"], d["candidates"][1]["failure"]')" "False None"
    # As the first release left it.
    "$PYTHON" - "$RESULTS" <<'END'
import json, sys
d = json.load(open(sys.argv[1]))
d["runs"].append(dict(d["runs"][-1], candidate=1, order="0-1", value=None, failure="exit status 1"))
json.dump(dict(d, finished=True), open(sys.argv[1], "w"))
END
    echo 99 >steps
    exits 0 compare -- sh limited.sh "${MPI[@]}" ./model
    has err "Retrying 1 failed run"
    has out "Order 0-1 is 2.00 times as fast"
}
check "a failure that the baseline shares is not the order's" shared_failure

# The launch line appends the job's output to a log, unless SILENT names the order.
# shellcheck disable=SC2016
LOGGED=(sh -c '"$@" >printed; [ "$RADIXRANK_ORDER" = "${SILENT:-}" ] || cat printed >>"md log"' -
    "${MPI[@]}" ./model)

from_files() {
    echo "time 1000" >"md log"
    # shellcheck disable=SC2016
    exits 0 compare --fresh --metric-file "md log" --check 'energy (\S+)' --check-file "./md log" \
        --prepare 'echo "[${RADIXRANK_ORDER:-}]" >>prepared' -- "${LOGGED[@]}"
    has out "Order 0-1 is 2.00 times as fast"
    equal "$(uniq -c prepared | xargs)" "9 []"
    equal "$(<"md log.before-1")" "time 1000"
    equal "$(grep -c time "md log")" 1
}
check "a command runs before each run, and figures come from a file" from_files

stale_file() {
    SILENT=0-1 exits 1 compare --metric-file "md log" --prepare 'echo time 1 >>"md log"' -- "${LOGGED[@]}"
    has out "not ranked: it did not write 'md log'"
}
check "a file that this run did not write is not read" stale_file

failed_preparation() {
    local options=(--prepare 'sh limited.sh true' --orders spread -- "${MPI[@]}" ./model)
    echo 2 >steps
    exits 1 compare --quiet "${options[@]}"
    one_message "--prepare 'sh limited.sh true' failed: exit status 1" "Unable to create step"
    equal "$(runs)" "w:none s:none"
}
check "a failed --prepare stops the comparison, and blames no order" failed_preparation

slow_preparation() {
    # Preparing for the warm-up takes a day, and so the whole budget.
    local line=(--prepare 'touch day' -- "${MPI[@]::${#MPI[@]}-1}" 1 ./model)
    FAKE_CLOCK=day LD_PRELOAD=$BARE:$WORK/fake_clock.so exits 0 radixrank compare --timeout 1h "${line[@]}"
    equal "$(json "$RESULTS" 'd["runs"][0]["seconds"] < 3600')" True
    rm day
    FAKE_CLOCK=day LD_PRELOAD=$BARE:$WORK/fake_clock.so exits 1 radixrank compare --budget 1h "${line[@]}"
    has err "the budget ran out during the warm-up"
}
check "the time of --prepare is the budget's, and not the run's" slow_preparation

# With the collectives, the job's time is a tenth.
cat >gains.sh <<'END'
"$@" | if [ "${RADIXRANK_COLLECTIVES:-}" ]; then cat; else sed '/^time/s/$/0/'; fi
END

with_and_without() {
    exits 0 compare --try collectives=all -- sh gains.sh "${MPI[@]}" ./model
    has out "Order 0-1 with collectives=all is 20.00 times" "default with collectives=all" \
        "RADIXRANK_COLLECTIVES=all RADIXRANK_HIERARCHY=2,2 RADIXRANK_ORDER=0-1"
    equal "$(json "$RESULTS" 'd["best"], d["best_settings"]')" "0-1 {'RADIXRANK_COLLECTIVES': 'all'}"
    equal "$(eval "$(grep ' run --' out)" | grep time)" "time 2"
}
check "orders run with and without a setting, and the pasted line has the winning one" with_and_without

advised_names() {
    echo 0,1,2,3 >advised.map
    exits 0 compare --orders advised.map "0-1 of node:2,core:2" -- "${MPI[@]}" ./model
    has out "file:advised.map " "Order 0-1 of node:2,core:2 is 2.00" "--hierarchy node:2,core:2 --order 0-1"
}
check "orders are taken and printed as advise writes them" advised_names

interrupted() {
    "$BINDIR/radixrank" compare --output stopped -- sh -c 'echo $$ >child; exec sleep 100' 2>err &
    eventually test -s child
    refuses "another comparison is using" compare --output stopped -- true
    kill -TERM $!
    ends_with 143 $!
    [[ ! -e /proc/$(<child) ]]
}
check "a stopped comparison ends its run, and a second one cannot share its folder" interrupted

check "a file needs its pattern" refuses "Give --check REGEX too" compare --check-file log -- true

out_of_budget() {
    exits 0 compare_with_hang --budget 1h --json
    has err "the budget is spent"
    equal "$(json out 'd["finished"], d["verdict"]')" "False inconclusive"
    equal "$(runs)" "w:none s:none"
    eventually has_ended "$(<hanging.pid)"
}
check "the budget ends a comparison" out_of_budget

dry_run() {
    exits 0 radixrank compare --dry-run --hierarchy 2,2,2,2,2,2,2,2,2,2 --output dry -- touch ran
    has out "at most 136" 0-1-2-3-4-5-6-7-8-9
    [[ ! -e ran && ! -e dry ]]
}
check "a dry run starts nothing, and samples a deep hierarchy" dry_run

finish
