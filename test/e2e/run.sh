#!/bin/bash
# radixrank run, radixrank doctor, and RADIXRANK_SELECT.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
build where.c
export LD_PRELOAD=$BARE
read -ra MPI <<<"timeout 60 $MPIEXEC"

in_order() { radixrank run --hierarchy 2,3 --order spread -- "$@"; }

check "a launch line" prints "$SIX_MAP" in_order "${MPI[@]}" -n 6 ./ranks

echo "${MPI[*]} -n 6 ./ranks" >job.sh
check "a script" prints "$SIX_MAP" in_order sh job.sh

check "a launch line that sets LD_PRELOAD itself" \
    prints "$SIX_MAP" in_order "${MPI[@]}" -n 6 env LD_PRELOAD="$BARE" ./ranks
check "the user's LD_PRELOAD stays" prints "$LIBRARY:$BARE" in_order printenv LD_PRELOAD

# shellcheck disable=SC2016
check "arguments arrive unchanged" prints '<a b><"it'\''s"><$HOME><><--><--help><LD_PRELOAD=x>' \
    in_order printf '<%s>' 'a b' "\"it's\"" '$HOME' '' -- --help LD_PRELOAD=x

check "every setting has an option" prints 1 radixrank run --hsplit -- printenv RADIXRANK_HSPLIT

check "the exit status passes through" exits 7 in_order sh -c 'exit 7'

signalled() {
    "$BINDIR/radixrank" run --order spread -- \
        bash -c 'trap "exit 9" USR1; : >ready; while ((SECONDS < 100)); do sleep 0.05; done' &
    eventually test -e ready
    kill -USR1 $!
    ends_with 9 $!
}
check "signals pass through" signalled

check "a dry run prints a line that works" \
    prints "$SIX_MAP" eval "$(radixrank run --dry-run --hierarchy 2,3 --order spread -- sh job.sh)"

selected() {
    local cores expected
    cores=$(usable_cores | wc -l)
    ((cores > 1)) || skip "one core"
    radixrank select --order packed --procs 2 --json >cores.json
    expected=$(json cores.json '*("+".join(map(str, r["threads"])) for r in d["ranks"])')
    exits 0 radixrank run --select packed --report report.json -- "${MPI[@]}" -n 2 ./where
    equal "$(sed 's/[^ ]*://g' out)" "$expected"
    equal "$(json report.json 'd["hierarchy"], d["levels"][1] == "rank"')" "[1, 2] False"
}
check "SELECT binds the ranks as radixrank select says" selected

too_few_cores() {
    local before
    before=$(bare 2 ./where)
    exits 2 preloaded 2 RADIXRANK_SELECT=spread RADIXRANK_CORES_PER_RANK=9999 ./where
    one_message "RADIXRANK_SELECT=spread: 2 ranks of 9999 cores cannot fit"

    # On this invented machine, the second rank's core is one that the system refuses.
    build_preload fake_cluster
    set_preload "$LIBRARY" "$WORK/fake_cluster.so"
    export FAKE_MACHINE="package:2 core:2048 pu:1"
    exits 0 preloaded 2 RADIXRANK_SELECT=spread RADIXRANK_ON_ERROR=warn ./where
    one_message "cpuset forbids binding it to core"
    equal "$(<out)" "$before"
}
check "SELECT says when the cpuset forbids it, and under warn undoes the rest" too_few_cores

# diagnosed STATUS TEXT ARGUMENT...
diagnosed() {
    exits "$1" radixrank doctor "${@:3}"
    has out "$2"
}
check "doctor: a program of this MPI" diagnosed 0 "like this build" ./ranks
check "doctor: a launch line" diagnosed 0 "reached all 3 ranks" -- "${MPI[@]}" -n 3 ./ranks

settings() {
    echo 'order = "spread";' >job.cfg
    RADIXRANK_CONFIG=job.cfg diagnosed 0 "job.cfg:1: order = 'spread'"
    RADIXRANK_HIERARCHY=2,0 diagnosed 1 "0 members"
    radixrank doctor --json >doctor.json
    equal "$(json doctor.json "d['mpi'] == d['abis'][0], '$MPI_FAMILY' in d['abis'], d['ok']")" "True True True"
}
check "doctor: the settings in force" settings

static() {
    echo 'int PMPI_Init(void) { return 0; } int main(void) { return PMPI_Init(); }' >static.c
    $CC -o inside static.c
    diagnosed 1 "has MPI linked in statically" ./inside
    $CC -static -o static static.c || skip "no static libc"
    diagnosed 1 "is linked statically" ./static
}
check "doctor: static linking" static

bypassed() {
    $CC -o by_dlsym "$SOURCE/test/programs/by_dlsym.c" -ldl
    local line=("${MPI[@]}" -n 2 ./by_dlsym "$(libmpi_of ranks)")
    diagnosed 1 "dlsym" ./by_dlsym
    diagnosed 1 "never saw MPI_Init" -- "${line[@]}"
    exits 1 radixrank compare -- "${line[@]}"
    one_message "nothing can be ranked" "never saw MPI_Init"
}
check "doctor and compare notice a program that goes round the preload" bypassed

finish
