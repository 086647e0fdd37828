#!/bin/bash
# The site config has LEARN watch and place jobs whose users have set nothing.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/learning.sh
source "$SOURCE/test/support/learning.sh"
build steady.c
build_preload fake_cluster
set_preload "$LIBRARY" "$WORK/fake_cluster.so"
export FAKE_MACHINE="package:1 core:4 pu:1" FAKE_CORES="0 1 2 3 0 1 2 3" RADIXRANK_SITE_CONFIG=$WORK/site.cfg
HOSTS="a a a a b b b b"

# site FOLDER [TEXT]
site() { echo "learn = \"$1\"; ${2:-}" >site.cfg; }

# app [SETTING...]
app() { preloaded 8 FAKE_HOSTS="$HOSTS" "$@" ./steady; }

# why ID
why() { radixrank jobs --job "$1" --json >steps.json && json steps.json '*(s["why"] for s in d["steps"])'; }

rollout() {
    site all 'move = "none";'
    prints $IN_ORDER app SLURM_JOB_ID=1
    prints $IN_ORDER app SLURM_JOB_ID=2
    equal "$(find all -name '*map*' | wc -l)" 0
    equal "$(job all 'j["state"], j["reason"], j["predicted_gain_range"][1] > 0')" \
        'watching the site config has move = "none" True'
    exits 0 radixrank jobs --by program
    has out "2 runs used" '{ match = "steady"; move = "safe"; }'
    site all 'move = "none"; by_program = ({ match = "st*"; move = "safe"; });'
    renumbers app SLURM_JOB_ID=3
    exits 0 radixrank jobs --job 1
    has out "% computing" 'radixrank changed nothing, because the site config has move = "none"'
    exits 0 radixrank jobs --job 3
    has out "3: steady of" "8 ranks on 2 nodes" "radixrank renumbered"
    equal "$(why 3)" "LEARN was trying that"
    cp -a all known
    site all 'move = "none";'
    goes_on "back to the launcher's order, because the site config has" app
    prints $IN_ORDER app
}
check "jobs are watched with no advice, the report gives the rule, and that rule places them" rollout

# again [TEXT]: with a job that is known, and is placed unless something holds it back.
again() { rm -rf all && cp -a known all && site all "${1:-}"; }

users_win() {
    again 'move = "ranks";'
    prints $IN_ORDER app RADIXRANK_MOVE=none SLURM_JOB_ID=4
    equal "$(why 4)" "RADIXRANK_MOVE is none"
    prints $IN_ORDER app RADIXRANK_LEARN=none SLURM_JOB_ID=5
    prints $IN_ORDER app RADIXRANK_ORDER=none SLURM_JOB_ID=5
    prints $IN_ORDER app RADIXRANK_LEARN=mine SLURM_JOB_ID=5
    refuses "no step of the job '5' is known" jobs --job 5
    prints 0,2,4,6,1,3,5,7 app RADIXRANK_ORDER=spread SLURM_JOB_ID=6
    equal "$(why 6)" "its user has stated an order"
    again 'move = "none";'
    renumbers app RADIXRANK_MOVE=safe RADIXRANK_LEARN=@site
}
check "a user's own settings win" users_win

excluded() {
    again "by_program = ({ match = \"$(pwd -P)/*\"; learn = \"none\"; });"
    prints $IN_ORDER app SLURM_JOB_ID=7
    equal "$(why 7)" "the site config excludes its program"
    equal "$(json steps.json '*((s["ending"], s["watched"], s["seconds"] > 0) for s in d["steps"])')" "('finished', False, True)"
    equal "$(job all 'j["runs"]')" 3
}
check "an excluded program is only counted" excluded

own_order() {
    again 'move = "ranks";'
    prints $IN_ORDER app MPICH_RANK_REORDER_METHOD=3 SLURM_JOB_ID=8
    equal "$(why 8)" "it has an order of its own, by MPICH_RANK_REORDER_METHOD"
    HOSTS="a b b a a b a b" FAKE_CORES="0 0 1 1 2 2 3 3" prints $IN_ORDER app SLURM_JOB_ID=9
    echo 0,1 >two.map
    exits 0 preloaded 2 FAKE_HOSTS="a a" SLURM_JOB_ID=10 "$BINDIR/radixrank" bind --map two.map -- ./steady
    equal "$(why 10)" "it has an order of its own, by PINNED_BY_RADIXRANK_MAP"
    equal "$(why 9)" "it has an order of its own, by its ranks' hosts"
}
check "a job with an order of its own is only watched" own_order

rankfile() {
    [[ $MPI_FAMILY == openmpi && $($MPIEXEC --version) == *" 4."* ]] || skip "it is for Open MPI 4"
    site by-rankfile 'move = "ranks";'
    printf 'rank %s=localhost slot=0\n' 0 1 >rankfile
    prints 0,1 launch -n 2 -rf rankfile env LD_PRELOAD="$PRELOAD" FAKE_HOSTS="a a" SLURM_JOB_ID=1 ./steady
    why 1 >out
    has out "it has an order of its own"
}
check "so is one with a rankfile" rankfile

mistakes() {
    again 'move = "all";'
    goes_on "site.cfg:1: move = 'all'" app
    goes_on "site.cfg:1: move = 'all'" app RADIXRANK_ON_ERROR=abort RADIXRANK_SELECT=none
    exits 1 radixrank doctor
    has out "site.cfg:1: move = 'all'"
    site steady/folder
    goes_on "cannot make the folder" app RADIXRANK_ON_ERROR=abort
    mkdir -m 777 open && site open
    goes_on "lacks the sticky bit" app
    equal "$(find open | wc -l)" 1
    again
    goes_on "no-such-costs" app RADIXRANK_COSTS=no-such-costs
}
check "no mistake in it ends a job" mistakes

not_served() {
    again
    # shellcheck disable=SC2016
    prints $IN_ORDER launch -n 8 bash -c '((OMPI_COMM_WORLD_RANK + PMI_RANK == 5)) && LD_PRELOAD=$1 || LD_PRELOAD=$2
        export LD_PRELOAD; exec ./steady' - "$BARE" "$PRELOAD" </dev/null
    if [[ $MPI_CPPFLAGS == -I/usr/*mpich* ]]; then # which starts without hwloc
        prints $IN_ORDER app RADIXRANK_MOVE=none HWLOC_COMPONENTS=stop SLURM_JOB_ID=11 env -u FAKE_MACHINE
        refuses "no step" jobs --job 11
    fi
    cp "$LIBRARY" alone.so
    set_preload "$WORK/alone.so"
    prints $IN_ORDER app
}
check "a job that cannot be watched hears nothing of it" not_served

without_store() {
    again
    build_preload hidden_store
    set_preload "$LIBRARY" "$WORK/fake_cluster.so" "$WORK/hidden_store.so"
    prints $IN_ORDER app
    diff -r known all
    renumbers app RADIXRANK_TIMEOUT=60
}
check "where the launcher's store is out of reach, watching takes a variable too" without_store

hung_folder() {
    again
    build_preload faulty_files
    set_preload "$LIBRARY" "$WORK/fake_cluster.so" "$WORK/faulty_files.so"
    goes_on "does not answer" app FAULTY_FOLDER="$WORK/all" FAULT_AT=1 RADIXRANK_RECORD=own-recording
    exits 0 radixrank advise own-recording
}
check "a site's folder that hangs costs a user neither the job nor its recording" hung_folder

installed() {
    mkdir -p prefix/{etc,lib}
    cp "$LIBDIR"/libradixrank*.so prefix/lib
    echo 'learn = "../watched";' >prefix/etc/radixrank.cfg
    unset RADIXRANK_SITE_CONFIG
    set_preload "$WORK/prefix/lib/libradixrank.so" "$WORK/fake_cluster.so"
    prints $IN_ORDER app
    renumbers app
    equal "$(job prefix/watched 'j["runs"]')" 2
}
check "the installation's own file needs no variable" installed

trial_launches() {
    again 'move = "ranks";'
    export LD_PRELOAD=$PRELOAD FAKE_HOSTS=$HOSTS
    # shellcheck disable=SC2086
    exits 0 radixrank doctor -- timeout 60 $MPIEXEC -n 8 ./steady
    # shellcheck disable=SC2086
    exits 0 radixrank compare --orders spread --repeats 2 -- timeout 60 $MPIEXEC -n 8 ./steady
    unset LD_PRELOAD
    diff -r known all
}
[[ ! $SANITIZER_PRELOAD ]] || SKIP_REASON="the launcher cannot run under a sanitizer"
check "the launches of doctor and compare are left alone" trial_launches

finish
