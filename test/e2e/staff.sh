#!/bin/bash
# A site's folder, with real accounts: what staff see, and that users are kept from each other.
# shellcheck disable=SC2016
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/learning.sh
source "$SOURCE/test/support/learning.sh"
# Accounts that every system has. All are in one group, and one is also in the staff's.
FIRST=daemon SECOND=bin STAFF=nobody USERS_GROUP=4000 STAFF_GROUP=4001
((EUID == 0)) && setpriv --reuid $FIRST true || SKIP_REASON="it takes root"
[[ $MPI_FAMILY == mpich && $MPI_CPPFLAGS == -I/usr/* ]] || SKIP_REASON="it takes the system's MPICH"

umask 022
chmod 1777 "$WORK"
mkdir -p prefix/{bin,etc,lib}
cp "$BINDIR/radixrank" prefix/bin
cp "$LIBDIR"/libradixrank*.so prefix/lib
build steady.c
build uneven.c
chmod -R a+rX .
PATH=$WORK/prefix/bin:$PATH
set_preload "$WORK/prefix/lib/libradixrank.so"
FOLDER=$WORK/prefix/jobs

# as ACCOUNT COMMAND...: with a umask that closes every file.
as() (
    local groups=$USERS_GROUP
    [[ $1 != "$STAFF" ]] || groups+=,$STAFF_GROUP
    umask "${UMASK:-077}"
    exec timeout -k 5 120 setpriv --reuid "$1" --regid $USERS_GROUP --groups $groups \
        env XDG_CACHE_HOME="$WORK/cache-$1" "${@:2}"
)

# run ACCOUNT ID [SETTING...] PROGRAM...
# shellcheck disable=SC2086
run() { as "$1" $MPIEXEC -n 8 env LD_PRELOAD="$PRELOAD" RADIXRANK_HIERARCHY=2,4 SLURM_JOB_ID="$2" "${@:3}"; }

site() { echo "learn = \"$FOLDER\"; move = \"$1\";" >prefix/etc/radixrank.cfg; }
part_of() { echo "$FOLDER/user-$(id -u "$1")"; }
report() { as $STAFF radixrank jobs "$FOLDER" "$@"; }

# totals KEY EXPRESSION [OPTION...]: of `g`, the groups by name.
totals() {
    report --by "$1" --json "${@:3}" >totals.json
    json totals.json "*(lambda g: [$2])({g['$1']: g for g in d['groups']})"
}

watching() {
    install -d -m 3777 -g $STAFF_GROUP "$FOLDER"
    site none
    prints $IN_ORDER run $FIRST 1 ./steady secret-argument
    prints $IN_ORDER run $FIRST 1 ./steady secret-argument
    UMASK=000 exits 0 run $SECOND 2 ./uneven sendrecv
    UMASK=000 exits 0 run $SECOND 3 sh -c 'exec ./steady 2>secret-file.$PMI_RANK'
    equal "$(totals user 'sorted((name, g[name]["runs"]) for name in g)')" "[('bin', 2), ('daemon', 2)]"
    equal "$(totals program 'g["uneven"]["core_hours_waiting"] > g["uneven"]["core_hours_transfer"]')" True
    equal "$(totals program '*sorted(r["move"] for r in g["steady"]["rules"] if r["move"] != "cores")')" "ranks safe"
    exits 0 report --job 1
    equal "$(grep -c "^1: steady of $FIRST at" out)" 2
    exits 0 report --job 3
    tr -s " \n" " " <out >one_line
    has one_line "rank 1 starts with a file"
    exits 0 report
    has out "($FIRST's)" watching
    lacks err .
}
check "staff see all users' figures, with advice that no job has worked out" watching

arguments_are_private() {
    grep -rq secret-argument "$(part_of $FIRST)"
    grep -rq secret-file "$(part_of $SECOND)"
    as $STAFF sh -c 'find "$1" -type f -readable -exec cat {} + 2>/dev/null; true' - "$FOLDER" >seen
    has seen radixrank-steps radixrank-recording
    lacks seen secret
}
check "but no argument and no path, in any file" arguments_are_private

others_see_nothing() {
    exits 0 as $FIRST sh -c 'find "$1" -mindepth 1 2>/dev/null; true' - "$(part_of $SECOND)"
    lacks out .
    exits 0 as $FIRST radixrank jobs --by user
    one_message "leaving out the jobs of 1 user"
    lacks out "^$SECOND|uneven"
    exits 2 as $FIRST radixrank jobs --job 2
    exits 0 as $FIRST radixrank jobs
    has out secret-argument
}
check "users see their own jobs, and nothing of another's" others_see_nothing

formats() {
    local name='@<b>"*'
    cp steady "$name" && echo >>"$name"
    prints $IN_ORDER run $FIRST 4 "./$name"
    exits 0 report --csv --html "$WORK/hours.html"
    has out "program,runs,core_hours_used," "\"'@<b>\"\"*\",1,"
    has hours.html "<svg" "@&lt;b&gt;" "By user" $SECOND
    lacks hours.html '<b>|<script|src=|href="[^d]|url\('
    exits 0 report --job 4 --csv
    has out "job_id,array_id,user,program," "4,,$FIRST,"
    equal "$(totals user 'd["total"]["runs"]' --since 2000-01-01) $(totals user 'd["total"]["runs"]' --since 2200-01-01)" "5 0"
    refuses "not a date" jobs "$FOLDER" --since yesterday
    refuses "program or user" jobs "$FOLDER" --by group
    refuses "different reports" jobs "$FOLDER" --job 1 --by user
}
check "the page, CSV and JSON keep a program's name as text" formats

names_taken() {
    local victim
    victim=$(part_of $STAFF)
    install -d -o $STAFF elsewhere
    as $SECOND ln -s "$WORK/elsewhere" "$victim"
    as $SECOND mkdir -m 777 "$victim-1" "$FOLDER/.steps-$(id -u $STAFF)"
    site safe
    prints $IN_ORDER run $STAFF 5 ./steady
    as $SECOND rm "$victim"
    renumbers run $STAFF 6 ./steady
    equal "$(find elsewhere "$victim-1" "$FOLDER/.steps-$(id -u $STAFF)" -mindepth 1 | wc -l)" 0
    aborts as $SECOND mv "$(part_of $FIRST)" "$FOLDER/moved"
    aborts as $SECOND touch "$(part_of $FIRST)/file"
    aborts as $STAFF touch "$(part_of $FIRST)/file"
}
check "a user who takes another's names changes no placement, and gets no file" names_taken

odd_files() {
    local ledger before
    ledger=$(part_of $SECOND)/.steps-$(id -u $SECOND)
    before=$(totals user "g['$FIRST']['runs'], g['$FIRST']['core_hours_used'], g['$FIRST']['core_hours_to_be_had_high'] > 0")
    UMASK=022 as $SECOND bash -ec 'cd "$1"
        name() { echo "steps-$(date +%s%N)x1.tsv"; }
        mkfifo "$(name)"; mkdir "$(name)"; ln -s /dev/zero "$(name)"; ln -s "$(ls "$2"/.steps-*/step-* 2>/dev/null)x" "$(name)"
        truncate -s 1T "$(name)"
        { echo "radixrank-steps 1:"; head -c 100000 /dev/urandom; } >"$(name)"
        for file in steady-*/traffic.mtx uneven-*/recording.json; do rm "$file"; mkfifo "$file"; done
        cd "$3"
        mkdir large-8-1 && echo "{\"format\": \"radixrank-job\", \"version\": 1," >large-8-1/job.json
        truncate -s 1T large-8-1/job.json
        mkdir steady-8-1 .history-1 user-1-a && mkfifo steady-8-1/job.json .steps-1 && ln -s . user-2-a
        truncate -s 1T .history-1/"run-$(date +%s%N)x1.json"' - "$ledger" "$(part_of $FIRST)" "$FOLDER"
    exits 0 report --by user --advice-time 2
    has err "leaving out some steps of $SECOND"
    equal "$(totals user "g['$FIRST']['runs'], g['$FIRST']['core_hours_used'], g['$FIRST']['core_hours_to_be_had_high'] > 0" --advice-time 2)" "$before"
    exits 0 report --advice-time 1
    exits 0 report --job 1
    ulimit -v 2000000
    exits 0 radixrank jobs "$FOLDER" --advice-time 1
    exits 0 radixrank jobs "$FOLDER" --html root.html --advice-time 1
}
check "no file of one user's stops the staff's report" odd_files

another_users_folder() {
    FOLDER=$WORK/made-by-a-user
    as $SECOND mkdir -m 1777 "$FOLDER"
    site safe
    goes_on "is another user's" run $FIRST 7 ./steady
    FOLDER+=/within
    site safe
    goes_on "is another user's" run $FIRST 7 ./steady
    equal "$(find "${FOLDER%/*}" | wc -l)" 1
}
check "a site's folder that a user has made is not used" another_users_folder

without_staff() {
    FOLDER=$WORK/prefix/no-staff
    install -d -m 1777 -g $USERS_GROUP "$FOLDER"
    UMASK=000 prints $IN_ORDER run $FIRST 8 RADIXRANK_LEARN="$FOLDER" ./steady
    equal "$(stat -c %a "$(part_of $FIRST)")" 700
    equal "$(job "$FOLDER" 'j["user"], j["runs"], j["command"]')" "$FIRST 1 []"
}
check "without the setgid bit, only root sees a user's figures" without_staff

finish
