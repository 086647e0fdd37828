#!/bin/bash
# Whatever LEARN's and RECORD's folders hold or do, no job fails and no good file is lost.
# FAULT_SEED gives other faults.
[[ ${HAS_OWN_MOUNTS:-} ]] || ! unshare --mount true 2>/dev/null || HAS_OWN_MOUNTS=1 exec unshare --mount bash "$0"
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/learning.sh
source "$SOURCE/test/support/learning.sh"
build steady.c
build_preload faulty_files
learning known >/dev/null

sums_of() { find "$@" -type f -exec md5sum {} + | sort; }

users_folders() {
    mkdir -p mixed/case-64-{1,2}
    for folder in mixed/case-*; do
        echo '{"solver": "mine"}' >"$folder/job.json"
        truncate -s 1500M "$folder/traffic.mtx"
    done
    prints $IN_ORDER learning mixed
    equal "$(echo mixed/case-*/*)" "$(echo mixed/case-64-{1,2}/{job.json,traffic.mtx})"
}
check "a user's folders that look like entries stay" users_folders

later_release() {
    cp -a known later
    sed -i 's/^  "version": [0-9]*/  "version": 99/' later/*/*.json later/.history-*/*.json
    sums_of later >before
    goes_on "is from a later release" learning later
    equal "$(sums_of later)" "$(<before)"
}
check "so do a later release's files" later_release

users_recording_folder() {
    mkdir -p own/partial
    echo mine | tee own/{traffic.mtx,partial/recording.json} >/dev/null
    goes_on "This job's recording goes to" preloaded 8 RADIXRANK_RECORD=own ./steady
    equal "$(cat own/traffic.mtx own/partial/* | xargs)" "mine mine"
    exits 0 radixrank advise own/recording-*
}
check "and a user's files in RECORD's folder" users_recording_folder

runs_in_totals() { radixrank jobs "$1" --by user --json >totals.json && json totals.json 'd["total"]["runs"]'; }

released_entry() {
    cp -a "$SOURCE/test/released/0c5159d/learnt" old
    chmod -R u+w old
    equal "$(job old 'j["program"], j["ranks"], j["runs"], j["state"]')" "steady 8 2 tied"
    has jobs.json "no run has yet shown"
    exits 0 radixrank advise old/*
    equal "$(runs_in_totals old)" 2
    # It is named after its user and its program's path.
    mkdir upgraded && mv old/* "upgraded/steady-8-$("$PYTHON" - "$(realpath steady)" <<'END'
import json, os, sys
hash = 0xCBF29CE484222325
for byte in json.dumps([os.getuid(), sys.argv[1]], separators=(",", ":")).encode():
    hash = (hash ^ byte) * 0x100000001B3 % 2**64
print(hash)
END
    )"
    cp -a upgraded by-default
    cp -a upgraded shared && chmod 1777 shared
    renumbers learning shared RADIXRANK_MOVE=ranks
    equal "$(job shared 'j["runs"], len(d["jobs"]), "/user-" in j["entry"]') $(runs_in_totals shared)" "3 1 True 3"
    renumbers learning upgraded RADIXRANK_MOVE=ranks
    equal "$(<out)" "$(grep -v '#' "$SOURCE"/test/released/0c5159d/learnt/*/learnt.map | xargs | tr ' ' ,)"
    equal "$(job upgraded 'j["runs"], len(d["jobs"])')" "3 1"
    grep -q '"seconds":0.3954169553750001' upgraded/.history-*/runs-*.json
    exits 0 learning by-default
    equal "$(<out)" $IN_ORDER
    cmp by-default/*/{learnt,used}.map
    renumbers learning by-default
}
check "an entry of release 0c5159d is migrated whole, and places its job once a run has shown no tie" released_entry

full_quota() {
    [[ ${HAS_OWN_MOUNTS:-} ]] || skip "it takes a mount namespace"
    mkdir small && mount -t tmpfs -o size=256k,mode=700 tmpfs small
    trap 'umount small' EXIT
    for stride in 1 5 7; do preloaded 8 RADIXRANK_{HIERARCHY=2x4,LEARN=small} STRIDE=$stride ./steady $stride >/dev/null; done
    sums_of small/*/{job,map}*.json small/.history-* >before
    head -c 1M /dev/zero >small/users 2>/dev/null || true
    prints $IN_ORDER learning small
    renumbers learning small
    md5sum --quiet -c before
    [[ -s small/users ]]
}
check "on a full disk, older jobs' recordings make room" full_quota

filled_meanwhile() {
    [[ ${HAS_OWN_MOUNTS:-} ]] || skip "it takes a mount namespace"
    mkdir tight && mount -t tmpfs -o size=256k,mode=700 tmpfs tight
    trap 'umount tight' EXIT
    preloaded 8 RADIXRANK_RECORD=tight/rec ./steady
    sums_of tight/rec >before
    # There is room to start, and for a part of the new recording.
    head -c 1M /dev/zero >tight/users 2>/dev/null || truncate -s -12k tight/users
    goes_on "the disk is full" preloaded 8 RADIXRANK_RECORD=tight/rec STRIDE=5 ./steady
    has err "the recording is lost"
    equal "$(sums_of tight/rec)" "$(<before)"
}
check "a recording that fills the disk is lost whole, and the one before stays" filled_meanwhile

set_preload "$LIBRARY" "$WORK/faulty_files.so"
FAULTY=(FAULTY_FOLDER="$WORK/faulty")

answers_late() {
    cp -a known faulty
    trap 'rm -f answer' EXIT
    exits 0 learning faulty "${FAULTY[@]}" FAULT_AT=1 ROUNDS=100 PAUSE=10000 &
    eventually grep -qs "does not answer" err
    touch answer
    wait $!
    equal "$(<out)" $IN_ORDER
    renumbers learning faulty
}
check "a mount that hangs for a while costs LEARN one run as launched" answers_late
check "one that never answers costs RECORD one warning" goes_on "does not answer" preloaded 8 RADIXRANK_RECORD="$WORK/faulty" "${FAULTY[@]}" FAULT_AT=1 ./steady

# Four ranks start sooner. With another stride, the job reads all that it knows and learns again.
small_job() { preloaded 4 RADIXRANK_{HIERARCHY=2x2,LEARN=faulty} "$@" ./steady; }

# The store's code is the same under every MPI, so the others take a smaller sample.
each_call_fails() {
    local errors=(5 13 24 28 116 122) step=3 calls at fault entry # EIO, EACCES, EMFILE, ENOSPC, ESTALE, EDQUOT
    [[ $MPI_CPPFLAGS == -I/usr/*mpich* ]] || step=24
    RANDOM=${FAULT_SEED:-1}
    rm -rf faulty
    for _ in 1 2; do small_job STRIDE=1 >/dev/null 2>&1; done
    entry=$(echo faulty/*)
    echo mine >"$entry/notes"
    cp -a faulty sound
    sums_of faulty/*/{job.json,notes} faulty/.history-* >before
    exits 0 small_job "${FAULTY[@]}"
    calls=$(grep -c '^call ' err)
    within "$calls" 100
    for call in open read write fsync rename link unlink readdir; do has err "call $call "; done
    for ((at = 1 + RANDOM % step; at <= calls; at += step)); do
        rm -r faulty && cp -a sound faulty
        fault=("FAULT_AT=$at" "FAULT_ERRNO=${errors[RANDOM % 6]}" "FAULT_LASTS=$((RANDOM % 3 == 0))")
        echo "${fault[*]}"
        exits 0 small_job "${FAULTY[@]}" "${fault[@]}"
        equal "$(tr , '\n' <out | sort | xargs)" "0 1 2 3"
        within "$(grep -c warning: err || true)" 0 1
        md5sum --quiet -c before
        exits 0 radixrank jobs faulty --json
        lacks err .
        equal "$(json out "[j['advice'] is None for j in d['jobs'] if j['entry'] == '$entry']")" "[False]"
        exits 0 radixrank advise "$entry"
    done
    echo "$calls calls" >calls
}
check "calls on the store fail in turn" each_call_fails
[[ ! -e calls ]] || echo "# $(<calls)"

finish
