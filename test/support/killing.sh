# shellcheck shell=bash
# For tests of jobs that are killed.

# killed_after FILE SIGNAL RANKS SETTING...: runs ./steady without end, and once FILE exists sends
# each rank the signal.
killed_after() {
    rm -f pid.* handled.*
    (capture /dev/null preloaded "$3" ROUNDS=0 PAUSE=5000 RADIXRANK_SNAPSHOT_AFTER=1 "${@:4}" ./steady) &
    eventually compgen -G "$1" >/dev/null
    # The launcher may already have ended the others.
    cat pid.* | xargs kill "-$2" || true
    wait $!
}
