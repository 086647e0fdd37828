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
    gets "$ADVISED" learning first
    gets "$ADVISED" learning first
    equal "$(job first 'j["program"], j["ranks"], j["runs"], j["state"], j["measured_gain"] is None')" "steady 8 3 placed False"
    equal "$(stat -c %a first/*)" 700
    exits 0 radixrank jobs first first
    has out steady placed
    exits 0 radixrank advise first/*
}
check "the second run is placed as auto would place it, and later ones alike" second_run

# copy_of_first FOLDER: without the runs that had the map, whose times are noise.
copy_of_first() {
    cp -a first "$1"
    grep -L '"map": null' "$1"/*/run-* | xargs rm
}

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
    equal "$(find apart -mindepth 1 -maxdepth 1 | wc -l)" 3
}
check "other arguments and sizes have their own entries, and one rank has none" own_entries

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
    gets "$advised" learning changed $pairs STRIDE=7 RADIXRANK_REPORT=report.json
    has report.json "learnt: "
}
check "it learns again when its traffic has changed" changed_traffic

slower() {
    cp -a first slow
    "$PYTHON" - slow/*/run-* <<'END'
import json, sys
for path in sys.argv[1:]:
    run = json.load(open(path))
    json.dump({**run, "seconds": 2e-3 if run["map"] else 1e-3}, open(path, "w"))
END
    equal "$(job slow 'j["state"], round(j["measured_gain"], 3)')" "slower -1.0"
    goes_on "because runs with the map were slower" learning slow
}
check "it goes back to the launcher's order if its runs were slower" slower

damaged() {
    copy_of_first damaged
    truncate -s 50 damaged/*/map-*.json
    mkfifo "$(echo damaged/*)/run-1.json"
    goes_on "is damaged" learning damaged
    gets "$ADVISED" learning damaged
}
check "a damaged entry costs one warning, and is learnt again" damaged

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
    cp one.py two.py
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
