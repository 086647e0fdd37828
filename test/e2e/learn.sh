#!/bin/bash
# With RADIXRANK_LEARN alone, a job is placed by its own earlier runs, and is never ended by that.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/learning.sh
source "$SOURCE/test/support/learning.sh"
build steady.c

# gets MAP COMMAND...
gets() {
    renumbers "${@:2}"
    equal "$(<out)" "$1"
}

# by_auto [SETTING...]: prints the map that auto gives.
by_auto() {
    preloaded 8 RADIXRANK_HIERARCHY=2,4 RADIXRANK_RECORD=rec "$@" ./steady >/dev/null
    preloaded 8 RADIXRANK_{HIERARCHY=2x4,ORDER=auto,PROFILE=rec} "$@" ./steady
}
ADVISED=$(by_auto)

second_run() {
    unequal "$ADVISED" $IN_ORDER
    prints $IN_ORDER learning first
    cp -a first once
    gets "$ADVISED" learning first
    equal "$(job first 'j["program"], j["ranks"], j["runs"], j["state"], j["last_got"], j["next_gets"]')" "steady 8 2 placed map map"
    equal "$(job first 'j["measured_gain"], j["measured_gain_interval"], j["core_hours_saved"]')" "None None 0.0"
    equal "$(stat -c %a first/* first/.history-* | xargs)" "700 700"
    exits 0 radixrank jobs first first
    has out steady placed "not yet known"
    exits 0 radixrank advise first/*
    has out "not yet known"
}
check "the second run is placed as auto would place it, and proves nothing yet" second_run

# copy_of_first FOLDER: as it was after one run.
copy_of_first() { cp -a once "$1"; }

# experiment FOLDER SECONDS: prints what each of eight runs got, if those with the map take so long
# and the others take 10.
experiment() {
    for _ in {1..8}; do
        exits 0 learning "$1"
        retime "$1" "$2 if got == 'map' else 10"
        [[ $(<out) == "$IN_ORDER" ]] && printf - || printf m
        cat err >>"$1.messages"
    done
}

proven() {
    equal "$(experiment proven 8)" -mm-mmm-
    equal "$(job proven 'j["state"], j["last_got"], j["next_gets"], round(j["measured_gain"], 3)')" "placed launcher map 0.2"
    equal "$(job proven '0 < j["measured_gain_interval"][0] < 0.2 < j["measured_gain_interval"][1]')" True
    equal "$(job proven 'round(j["core_hours_saved"] * 3600)')" $((5 * 8 * 2))
    exits 0 radixrank advise proven/*/
    head -n 1 out >first_line
    has first_line "Measured in 8 runs, the map saves 20.0% of a run"
    exits 0 radixrank advise proven/* --json
    equal "$(json out 'len(d["measured_gain_interval"])')" 2
}
check "control runs prove a gain, which jobs and advise give with its range" proven

slower() {
    equal "$(experiment slow 30)" -mm-----
    equal "$(grep -c "because runs with the map were slower" slow.messages)" 1
    equal "$(job slow 'j["state"], round(j["measured_gain"], 3), j["next_gets"]')" "slower -2.0 launcher"
}
check "a job goes back to the launcher's order if its runs were slower, and says so once" slower

held_fixed() {
    copy_of_first fixed
    prints $IN_ORDER learning fixed RADIXRANK_ORDER=none
    prints "$ADVISED" learning fixed RADIXRANK_ORDER="file:$(echo first/*/learnt.map)"
    equal "$(job fixed 'j["runs"]')" 1
}
check "a stated order wins, and can hold the map fixed" held_fixed

own_entries() {
    copy_of_first apart
    prints $IN_ORDER preloaded 8 RADIXRANK_{HIERARCHY=2x4,LEARN=apart} ./steady other
    prints 0,1,2,3 preloaded 4 RADIXRANK_{HIERARCHY=2x2,LEARN=apart} ./steady
    prints 0 preloaded 1 RADIXRANK_LEARN=apart ./steady
    radixrank jobs apart --json >jobs.json
    equal "$(json jobs.json '*sorted((j["ranks"], j["runs"]) for j in d["jobs"])')" "(4, 1) (8, 2)"
}
check "a job is its size and its traffic, whatever its arguments; one rank has none" own_entries

copied() {
    copy_of_first copied
    cp steady renamed
    LEARNING_PROGRAM=(./renamed)
    gets "$ADVISED" learning copied
    $MPICC -O1 -o renamed "$SOURCE/test/programs/steady.c"
    prints $IN_ORDER learning copied
}
check "a program is known by its content" copied

chain() {
    for step in 1 2 3; do
        LEARNING_PROGRAM=(./steady -step "$step" "part$step.log")
        if ((step < 3)); then prints $IN_ORDER learning chain; else gets "$ADVISED" learning chain; fi
    done
}
check "a chain is placed once two steps have had the same traffic" chain

# in_folder NAME SETTING...
in_folder() (mkdir -p "$1" && cd "$1" && LEARNING_PROGRAM=(../steady) && learning ../by-folder "${@:2}")

folders() {
    prints $IN_ORDER in_folder a
    prints $IN_ORDER in_folder b STRIDE=1
    gets "$ADVISED" in_folder a
    prints $IN_ORDER in_folder b STRIDE=1
    exits 0 radixrank jobs by-folder
    has out "in $(realpath a) " "in $(realpath b) "
}
check "one command has another kind of work in each folder, and jobs tells them apart" folders

other_nodes() {
    copy_of_first other
    gets "$ADVISED" learning other RADIXRANK_HIERARCHY=switch:1,node:2,core:4
    gets "$(by_auto RADIXRANK_HIERARCHY=2,2,2)" learning other RADIXRANK_HIERARCHY=2,2,2
}
check "a known job is placed on nodes of another shape" other_nodes

changed_traffic() {
    local pairs=RADIXRANK_HIERARCHY=4x2 advised
    advised=$(by_auto $pairs STRIDE=7)
    prints $IN_ORDER learning changed $pairs
    prints $IN_ORDER learning changed $pairs STRIDE=7
    prints $IN_ORDER learning changed $pairs STRIDE=7
    gets "$advised" learning changed $pairs STRIDE=7 RADIXRANK_REPORT=report.json
    has report.json "learnt: "
}
check "it learns again when its traffic has changed for good" changed_traffic

# No run ends before all have chosen. The first two start in turn, and the others together.
at_once() {
    local run runs=()
    copy_of_first together
    trap 'touch all_chosen' EXIT
    for run in {1..5}; do
        learning together WAIT_FOR=all_chosen >"map.$run" 2>"err.$run" &
        runs+=($!)
        ((run > 2)) || eventually test -s "map.$run"
    done
    for run in {1..5}; do eventually test -s "map.$run"; done
    touch all_chosen
    for run in "${runs[@]}"; do wait "$run"; done
    equal "$(cat map.? | grep -cx "$ADVISED")" 2
    cat err.? >err
    lacks err warning
    equal "$(job together 'j["runs"]')" 6
}
check "of runs that go on at once, only two try an unproven map" at_once

# damaged FILES
damaged() {
    rm -rf damaged && copy_of_first damaged
    # shellcheck disable=SC2206
    local files=(damaged/$1)
    truncate -s 50 "${files[0]}"
    mkfifo "$(echo damaged/.history-*)/run-1.json"
    exits 0 radixrank jobs damaged
    one_message "${files[0]}" damaged
    goes_on "is damaged" learning damaged
    gets "$ADVISED" learning damaged
}
for files in '*/map-*.json' '*/job.json' '.history-*/run-*.json'; do
    check "a damaged $files is named, costs one warning, and is learnt again" damaged "$files"
done

touch file
check "so does a folder that cannot be made" goes_on "cannot make the folder" learning file/folder
check "and a setting that does not fit the step" goes_on "describes 6 processes" learning first RADIXRANK_HIERARCHY=2,3

without_runtime() {
    cp "$LIBRARY" alone.so
    set_preload "$WORK/alone.so"
    goes_on "no runtime library" learning first
}
check "and an MPI that the installation cannot serve" without_runtime

scripts() {
    needs_mpi4py
    cp "$SOURCE/test/programs/ranks.py" one.py
    { cat one.py && echo "# another"; } >two.py
    for script in one.py two.py; do prints 0,1 preloaded 2 RADIXRANK_LEARN=scripts "${MPI4PY[@]}" $script; done
    radixrank jobs scripts --json >jobs.json
    equal "$(json jobs.json '*sorted(j["program"] for j in d["jobs"])')" "one.py two.py"
}
check "an interpreter's scripts are programs of their own" scripts

in_session() {
    build sessions.c
    capture /dev/null bare 1 ./sessions after
    ((STATUS == 0)) || skip "this MPI has no sessions, or cannot open one before MPI_Init"
    prints 0,1 preloaded 2 RADIXRANK_LEARN=unused ./sessions after
    [[ ! -e unused ]]
}
check "a program that opens a session first is left alone" in_session

check "jobs refuses a folder that is not there" refuses "cannot read the folder 'absent'" jobs absent

finish
