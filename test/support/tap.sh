# shellcheck shell=bash
# What the end-to-end tests are written in. Each `check` is one TAP result.

# shellcheck source=test/support/launch.sh
source "$(dirname "${BASH_SOURCE[0]}")/launch.sh"
checks=0
SKIP_REASON= # while it is set, each check is skipped

# Bash drops the exit status of a $(...) in an argument, and of a <(...). The ERR trap runs there too,
# and what it writes to this file outlives the subshell. As with set -e, a command that is tested by
# `if`, `!`, `&&` or `||` is exempt, with all that it calls; run ours through `exits` instead.
FAILURES=$WORK/check.failures
note_failure() {
    [[ -e $FAILURES && $2 == "( "* ]] || # a subshell that passes on a failure already noted
        echo "${BASH_SOURCE[1]##*/}:${BASH_LINENO[0]}: exit status $1: $2" >>"$FAILURES"
}
set -E -o pipefail
shopt -s inherit_errexit
trap 'note_failure $? "$BASH_COMMAND"' ERR

# not_ok TITLE [LOG]
not_ok() {
    echo "not ok $((++checks)) - $1"
    sed 's/^/# /' "${@:2}" "$FAILURES"
    rm "$FAILURES"
}

# A failure outside any check is a result of its own.
report_set_up() { [[ ! -e $FAILURES ]] || not_ok "set-up"; }

# check TITLE COMMAND...: the command runs in a subshell that stops at its first failure. It gets no
# input, which could be the rest of a table of checks.
check() {
    report_set_up
    rm -f check.skip
    (
        set -e
        [[ ! $SKIP_REASON ]] || skip "$SKIP_REASON"
        "${@:2}"
    ) </dev/null >check.log 2>&1
    if [[ -e $FAILURES ]]; then
        not_ok "$1" check.log
    elif [[ -e check.skip ]]; then
        echo "ok $((++checks)) - $1 # SKIP $(<check.skip)"
    else
        echo "ok $((++checks)) - $1"
    fi
}

finish() {
    report_set_up
    echo "# ${0##*/} took $SECONDS s"
    echo "1..$checks"
}

# skip REASON: only after a probe of the machine that runs none of our code.
skip() {
    echo "$*" >"$WORK/check.skip"
    exit 0
}

fail() {
    printf '%s\n' "$@" >>"$FAILURES"
    exit 1
}

# An empty text is what a missing file or figure gives, so none of these accepts one.
equal() { [[ $2 && $1 == "$2" ]] || fail "got:      $1" "expected: ${2:-any text}"; }

unequal() { [[ $1 && $2 && $1 != "$2" ]] || fail "expected two different texts:" "$1" "$2"; }

# within NUMBER LEAST [MOST]
within() {
    [[ $* =~ ^[0-9]+(\ [0-9]+)+$ ]] || fail "expected numbers: $*"
    (($1 >= $2 && $1 <= ${3:-$1})) || fail "got $1, expected from $2${3:+ to $3}"
}

# has FILE TEXT...
has() {
    local text
    for text in "${@:2}"; do
        grep -qF -- "${text:?}" "$1" || fail "missing: $text" "in:" "$(cat "$1")"
    done
}

# capture FILE COMMAND...: leaves the output in ./out and ./err, the exit status in STATUS, and the
# failures in FILE. The command stops at its first failure, which before a `||` it would not.
capture() {
    local FAILURES=$1
    set +e
    (
        set -e
        "${@:2}"
    ) >out 2>err
    STATUS=$?
    set -e
    # Without the library, many a program prints just what is expected.
    if grep -q 'cannot be preloaded' err; then STATUS=127; fi
}

# exits STATUS COMMAND...: leaves the output in ./out and ./err.
exits() {
    local failures=$FAILURES MPIEXEC=$MPIEXEC
    if (($1 != 0)); then
        failures=/dev/null
        [[ ! $($MPIEXEC --version) =~ HYDRA.*Version:\ *([5-9]|4\.[3-9]) ]] || MPIEXEC+=" -print-all-exitcodes"
    fi
    capture "$failures" "${@:2}"
    if ((STATUS == 9)) && ranks_exited_or_were_killed "$1"; then STATUS=$1; fi
    ((STATUS == $1)) || fail "exit status $STATUS, expected $1" "$(cat out err)"
    sed -i '/^\[mpiexec@.*\] Exit codes: /d' out
}

# ranks_exited_or_were_killed STATUS: once a rank fails, Hydra kills the others, and from 4.3 on it may
# report their SIGKILL as the job's status. It lists each rank's as wait(2) gives it, or 0 if unknown.
ranks_exited_or_were_killed() {
    local statuses
    statuses=$(sed -n '/^\[mpiexec@.*\] Exit codes: /{s/\[[^]]*\]//g; s/[^0-9]\+/\n/gp}' out | grep -vxE '0|9|' | sort -u)
    [[ $statuses == $(($1 << 8)) ]]
}

# aborts COMMAND...: fails with a status of MPI's choosing, but not that of a timeout, of a program
# that is missing, or of SIGSEGV.
aborts() {
    capture /dev/null "$@"
    [[ $STATUS != @(0|11|124|125|126|127|137|139) ]] || fail "exit status $STATUS" "$(cat out err)"
}

# prints EXPECTED COMMAND...: succeeds with that output, and radixrank says nothing.
prints() {
    exits 0 "${@:2}"
    equal "$(<out)" "$1"
    lacks err radixrank:
}

# lacks FILE PATTERN: the file can be read, and no line matches the extended regular expression.
lacks() {
    local status=0
    grep -qE -- "$2" "$1" || status=$?
    ((status == 1)) || fail "unwanted: $2" "in:" "$(cat "$1")"
}

# eventually COMMAND...: tries until it succeeds, for half a minute.
eventually() {
    for _ in {1..600}; do
        if "$@"; then return 0; fi
        sleep 0.05
    done
    fail "gave up waiting for: $*"
}

# has_ended PID: also if no parent has collected it yet.
has_ended() { ! grep -qs '^State:\s[^Z]' "/proc/${1:?}/status"; }

# ends_with STATUS PID: of a command that the check has started with `&`.
ends_with() {
    local status=0
    eventually has_ended "$2"
    wait "$2" || status=$?
    equal "$status" "$1"
}

# one_message TEXT...: ./err holds exactly one message, with each text in it.
one_message() {
    [[ $(grep -c '^radixrank:' err) == 1 ]] || fail "expected one message:" "$(cat err)"
    has err "$@"
}

# needs_compiler COMMAND
needs_compiler() { $1 --version >/dev/null || skip "no compiler behind '$1'"; }

# build_fortran FILE [FLAG...]
build_fortran() {
    needs_compiler "$MPIFC"
    if build "$@" 2>err; then return 0; fi
    grep -qE "different version of GNU Fortran|Reading module .*mpi_f08.mod.* Unexpected EOF" err || fail "$(<err)"
    skip "MPI's modules are another compiler's"
}

# Prints PACKAGE:THREADS for each core that this process may use, as the kernel has them.
usable_cores() {
    local thread
    for thread in $("$PYTHON" -c 'import os; print(*sorted(os.sched_getaffinity(0)))'); do
        paste -d : "/sys/devices/system/cpu/cpu$thread"/topology/{physical_package_id,thread_siblings_list}
    done | awk '!seen[$0]++'
}

needs_two_cores() {
    [[ "$(usable_cores | xargs) " == "0:0 0:1 "* ]] || skip "it takes cores 0 and 1 of one socket, of one thread each"
}

# sends RANKS SETTING... PROGRAM...: with count_sends.so preloaded, prints how many messages the
# library itself sent.
sends() {
    rm -f sends.log
    preloaded "$1" SENDS_LOG=sends.log "${@:2}" >&2
    equal "$(wc -l <sends.log)" "$1"
    awk '{ sum += $1 } END { print sum }' sends.log
}

# libmpi_of PROGRAM
libmpi_of() { ldd "$1" | awk '$1 ~ /^libmpi(ch|_abi)?\.so/ { print $3 }' | grep ^/; }

# needs_mpi4py: sets MPI4PY to the settings and the command that run a script on this MPI.
needs_mpi4py() {
    [[ ${MPI4PY_PYTHON:-} ]] || skip "MPI4PY_PYTHON names no Python with mpi4py's wheel"
    [[ $MPI_FAMILY != standard ]] || skip "mpi4py's wheel has no module for the standard ABI"
    local libmpi
    build ranks.c
    libmpi=$(libmpi_of ranks)
    # The wheel knows the library of MPICH's ABI by its upstream name alone.
    mkdir -p upstream_name
    [[ $MPI_FAMILY != mpich || $libmpi == */libmpi.so.12 ]] || ln -sf "$libmpi" upstream_name/libmpi.so.12
    # shellcheck disable=SC2034
    MPI4PY=("MPI4PY_LIBMPI=$libmpi" "LD_LIBRARY_PATH=$WORK/upstream_name:${libmpi%/*}" "$MPI4PY_PYTHON")
}

# A command that hangs must not hang the suite.
radixrank() { timeout -k 5 300 radixrank "$@"; }

# json FILE EXPRESSION: prints a Python expression of the document `d`.
json() { "$PYTHON" -c "import json, sys; d = json.load(open(sys.argv[1])); print($2)" "$1"; }

# An order for six ranks that is not its own inverse, and its map.
# shellcheck disable=SC2034
SIX=("RADIXRANK_HIERARCHY=2,3" RADIXRANK_ORDER=spread) SIX_MAP=0,2,4,1,3,5

# refuses TEXT ARGUMENT...: radixrank takes them for bad input, and says why.
refuses() {
    exits 2 timeout 20 radixrank "${@:2}"
    one_message "$1"
    lacks out .
}
