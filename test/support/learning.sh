# shellcheck shell=bash
# For tests of RADIXRANK_LEARN, on eight ranks.

# shellcheck disable=SC2034
IN_ORDER=0,1,2,3,4,5,6,7
LEARNING_PROGRAM=(./steady)

# learning FOLDER [SETTING...] [WRAPPER...]
learning() { preloaded 8 RADIXRANK_HIERARCHY=2,4 RADIXRANK_LEARN="$1" "${@:2}" "${LEARNING_PROGRAM[@]}"; }

# renumbers COMMAND...: succeeds in another order than the launcher's, and says so in one line.
renumbers() {
    exits 0 "$@"
    unequal "$(<out)" $IN_ORDER
    one_message "LEARN has renumbered" RADIXRANK_MOVE=none
    equal "$(wc -l <err)" 1
}

# goes_on TEXT COMMAND...: succeeds in the launcher's order, with that one message.
goes_on() {
    exits 0 "${@:2}"
    one_message "$1"
    equal "$(<out)" $IN_ORDER
}

# retime FOLDER EXPRESSION: sets the seconds of each run, by a Python expression of what it `got`.
retime() {
    "$PYTHON" - "$2" "$1"/.history-*/run-*[0-9].json <<'END'
import json, sys
for path in sys.argv[2:]:
    run = json.load(open(path))
    json.dump({**run, "seconds": eval(sys.argv[1], {"got": run["got"]})}, open(path, "w"))
END
}

# job FOLDER EXPRESSION: of its first job, `j`.
job() {
    radixrank jobs "$1" --json >jobs.json
    json jobs.json "*(lambda j: [$2])(d['jobs'][0])"
}
