# shellcheck shell=bash
# What the end-to-end tests are written in. Each `check` is one TAP result.

# shellcheck source=test/support/launch.sh
source "$(dirname "${BASH_SOURCE[0]}")/launch.sh"
checks=0

# check TITLE COMMAND...: the command runs in a subshell that stops at its first failure.
check() {
    local status
    (
        set -e -o pipefail
        "${@:2}"
    ) >check.log 2>&1
    status=$?
    checks=$((checks + 1))
    case $status in
    0) echo "ok $checks - $1" ;;
    77) echo "ok $checks - $1 # SKIP $(tail -n 1 check.log)" ;;
    *) echo "not ok $checks - $1" && sed 's/^/# /' check.log ;;
    esac
}

finish() { echo "1..$checks"; }

skip() { echo "$*" && exit 77; }

fail() { printf '%s\n' "$@" && exit 1; }

equal() { [[ $1 == "$2" ]] || fail "got:      $1" "expected: $2"; }

# has FILE TEXT...
has() {
    local text
    for text in "${@:2}"; do
        grep -qF -- "$text" "$1" || fail "missing: $text" "in:" "$(cat "$1")"
    done
}

# prints EXPECTED COMMAND...: succeeds with that output, and radixrank says nothing.
prints() {
    "${@:2}" >out 2>err || fail "exit status $?" "$(cat out err)"
    equal "$(<out)" "$1"
    equal "$(grep radixrank: err)" ""
}

# exits STATUS COMMAND...: leaves the output in ./out and ./err.
exits() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    # Hydra 5 reports the ranks that it kills while they exit, with or without us.
    if ((status == 9 && $1 != 0)) && [[ $($MPIEXEC --version) =~ HYDRA.*Version:\ *[5-9] ]]; then return; fi
    ((status == $1)) || fail "exit status $status, expected $1" "$(cat out err)"
}

# one_message TEXT...: ./err holds exactly one message, with each text in it.
one_message() {
    [[ $(grep -c '^radixrank:' err) == 1 ]] || fail "expected one message:" "$(cat err)"
    has err "$@"
}

# build_fortran FILE [FLAG...]
build_fortran() {
    command -v "${MPIFC%% *}" >/dev/null || skip "no Fortran compiler"
    if build "$@" 2>err; then return; fi
    grep -q "different version of GNU Fortran" err || fail "$(<err)"
    skip "MPI's modules are another compiler's"
}

# json FILE EXPRESSION: prints a Python expression of the document `d`.
json() { "$PYTHON" -c "import json, sys; d = json.load(open(sys.argv[1])); print($2)" "$1"; }

# An order for six ranks that is not its own inverse, and its map.
# shellcheck disable=SC2034
SIX=("RADIXRANK_HIERARCHY=2,3" RADIXRANK_ORDER=spread) SIX_MAP=0,2,4,1,3,5

# refuses TEXT ARGUMENT...: radixrank takes them for bad input, and says why.
refuses() {
    exits 2 timeout 20 radixrank "${@:2}"
    one_message "$1"
    equal "$(<out)" ""
}
