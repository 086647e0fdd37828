#!/bin/bash
# A recording survives a killed job, other jobs and a full disk, and says whose it is.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/killing.sh
source "$SOURCE/test/support/killing.sh"
build steady.c
build ranks.c
RECORD=("RADIXRANK_HIERARCHY=2,4" RADIXRANK_RECORD=rec)

pairs_in() { grep -v % "$1/traffic.mtx" | tail -n +2 | cut -d ' ' -f 1,2 | xargs; }
RING="1 2 2 5 3 8 4 3 5 6 6 1 7 4 8 7"

killed() {
    rm -rf rec
    killed_after rec/phases.csv "$1" 8 "${RECORD[@]}" RADIXRANK_ORDER=spread SLURM_JOB_ID=77
    equal "$(json rec/recording.json 'd["partial"], d["job_id"], d["command"], d["date"][:2]')" "True 77 ['./steady'] 20"
    equal "$(pairs_in rec)" "$RING"
    within "$(find rec -maxdepth 1 | wc -l)" 8 10
    exits 0 radixrank advise rec
    has out "had not ended"
    [[ $1 == KILL ]] || compgen -G 'handled.*'
}
check "a job killed by SIGKILL leaves a partial recording" killed KILL
check "so does SIGTERM, which reaches the program's own handler" killed TERM

complete_stays() {
    preloaded 8 "${RECORD[@]}" STRIDE=5 ./steady
    cp rec/recording.json complete.json
    equal "$(json complete.json 'd["partial"]')" False
    killed_after rec/partial/phases.csv KILL 8 "${RECORD[@]}"
    cmp rec/recording.json complete.json
    exits 0 radixrank advise rec
    equal "$(pairs_in rec/partial)" "$RING"
    preloaded 8 "${RECORD[@]}" ./steady
    [[ ! -e rec/partial ]]
}
check "a complete recording replaces a partial one, and is not replaced by one" complete_stays

other_program() {
    exits 0 preloaded 8 RADIXRANK_{HIERARCHY=2x4,ORDER=auto,PROFILE=rec} ./ranks
    one_message "is a recording of 'steady', but this is 'ranks'"
    exits 0 preloaded 1 RADIXRANK_RECORD=rec ./ranks
    one_message "this recording of 'ranks' has replaced one of 'steady'"
    prints 0 preloaded 1 RADIXRANK_RECORD=rec ./ranks
}
check "another program's recording gets a warning, under auto and when it is replaced" other_program

full_disk() {
    exits 1 radixrank explain --hierarchy 2,2 --order spread --svg /dev/full
    one_message "the disk is full"
    exits 1 bash -c 'radixrank orders --hierarchy 2,2 >/dev/full'
    one_message "the disk is full"
    exits 1 preloaded 2 RADIXRANK_REPORT=/dev/full ./ranks
    one_message "the disk is full"
}
check "a full disk is named as such, with status 1" full_disk

finish
