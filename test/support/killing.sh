# shellcheck shell=bash
# For tests of jobs that are killed.

# killed_when CONDITION SIGNAL RANKS SETTING...: runs ./steady without end, and once that command
# succeeds sends each rank the signal.
killed_when() {
    rm -rf pid.* handled.*
    (capture /dev/null preloaded "$3" ROUNDS=0 PAUSE=5000 RADIXRANK_SNAPSHOT_AFTER=1 "${@:4}" ./steady) &
    # shellcheck disable=SC2086
    eventually $1
    # The launcher may already have ended the others.
    readlink pid.* | xargs kill "-$2" || true
    wait $!
}

# killed_after FILE SIGNAL RANKS SETTING...
killed_after() { killed_when "test -e $1" "${@:2}"; }
