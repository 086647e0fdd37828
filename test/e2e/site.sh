#!/bin/bash
# The site config and the module file. test/packaging.sh checks where `make install` puts them.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
build_preload fake_cluster
set_preload "$LIBRARY" "$WORK/fake_cluster.so"
export FAKE_MACHINE="package:1 core:2 pu:1" FAKE_CORES="0 1 0 1 0 1 0 1"
HOSTS="FAKE_HOSTS=a a b b c c d d"

mkdir etc
cp "$SOURCE/config/site.cfg" "$SOURCE/test/released/24e80d6/costs.json" etc
printf '%s\n' "SwitchName=left Nodes=a,c" "SwitchName=right Nodes=b,d" "SwitchName=top Switches=left,right" >etc/topology.conf
printf '\norder = "spread";\n' >etc/orders.cfg
export RADIXRANK_SITE_CONFIG=$WORK/etc/site.cfg
BAD=RADIXRANK_SITE_CONFIG=etc/orders.cfg

nothing_set() {
    prints 0,1,2,3 preloaded 4 "$HOSTS" FAKE_LOG=idle.log ./ranks
    [[ ! -e idle.log ]]
    prints 0,1 preloaded 2 "$HOSTS" $BAD ./ranks
    prints 0,1 preloaded 2 "$HOSTS" $BAD RADIXRANK_ORDER=none ./ranks
    build ranks.c -o linked -Wl,--no-as-needed "$LIBRARY" "-Wl,-rpath,${LIBRARY%/*}:$LD_RUN_PATH"
    prints 0,1 preloaded 2 "$HOSTS" $BAD ./linked
}
check "alone it switches nothing on, even if it is broken" nothing_set

network() {
    exits 0 preloaded 8 "$HOSTS" RADIXRANK_ORDER=packed RADIXRANK_VERBOSE=1 ./ranks
    equal "$(<out)" 0,1,4,5,2,3,6,7
    one_message "switch:2,node:2,core:2" "site config: $WORK/etc/site.cfg:" "network = 'topology.conf'"
}
check "config/site.cfg gives a job its switches" network

check "a user cancels its network" \
    prints 0,1,2,3,4,5,6,7 preloaded 8 "$HOSTS" RADIXRANK_ORDER=packed RADIXRANK_NETWORK=none ./ranks
check "level numbers keep their meaning" \
    prints 0,4,1,5,2,6,3,7 preloaded 8 "$HOSTS" RADIXRANK_ORDER=0-1 ./ranks

unlisted_host() {
    exits 0 preloaded 4 "FAKE_HOSTS=a a login login" RADIXRANK_ORDER=spread ./ranks
    equal "$(<out)" 0,2,1,3
    one_message "warning: going on without the site config" "'login' is not in this network"
}
check "a job with a host that it does not list goes on without it" unlisted_host

# shellcheck disable=SC2016
check "only rank 0's counts" prints 0,1,4,5,2,3,6,7 preloaded 8 "$HOSTS" RADIXRANK_ORDER=packed bash -c \
    '((OMPI_COMM_WORLD_RANK + PMI_RANK == 0)) || RADIXRANK_SITE_CONFIG=missing; exec ./ranks'

other_key() {
    exits 0 preloaded 4 "$HOSTS" $BAD RADIXRANK_ORDER=spread ./ranks
    equal "$(<out)" 0,2,1,3
    one_message "warning: going on without the site config" "etc/orders.cfg:2: order = 'spread'" "Move it to a file"
    exits 1 env $BAD radixrank doctor
    has out etc/orders.cfg:2
    exits 0 env $BAD radixrank run --order packed --site-config none --dry-run -- ./ranks
    has out RADIXRANK_SITE_CONFIG=none
}
check "a mistake in it costs a job one warning, and doctor names it" other_key

doctor() {
    exits 0 env RADIXRANK_COSTS=mine.json radixrank doctor
    has out RADIXRANK_COSTS=mine.json "site config: $WORK/etc/site.cfg:" "network = 'topology.conf'"
    lacks out "costs = "
}
check "doctor says where each value comes from" doctor

# Nodes 0 and 1 talk, and nodes 2 and 3.
printf '%s\n' '%%MatrixMarket matrix coordinate integer general' '8 8 2' '1 3 1000' '5 7 1000' >pairs.mtx
MACHINE=(--hierarchy "4,2" --json)

costs() {
    radixrank advise pairs.mtx "${MACHINE[@]}" --costs etc/costs.json >stated.json
    exits 0 radixrank advise pairs.mtx "${MACHINE[@]}"
    one_message "using site config" "costs = 'costs.json'"
    equal "$(json out 'd["candidates"]')" "$(json stated.json 'd["candidates"]')"
    exits 0 radixrank advise pairs.mtx "${MACHINE[@]}" --costs none
    lacks err radixrank:
    unequal "$(json out 'd["candidates"]')" "$(json stated.json 'd["candidates"]')"
}
check "advise takes its costs" costs

hosts() {
    local map=(radixrank map --matrix pairs.mtx "${MACHINE[@]}") plain
    plain=$("${map[@]}" --hosts a,b,c,d --network none)
    exits 0 "${map[@]}" --hosts a,b,c,d
    one_message "using site config" "network = 'topology.conf'"
    equal "$(<out)" "$("${map[@]}" --hosts a,b,c,d --network etc/topology.conf)"
    unequal "$(<out)" "$plain"
    prints "$plain" "${map[@]}"
    exits 0 "${map[@]}" --hosts a,b,c,login
    one_message "warning: going on without" "'login'"
    equal "$(<out)" "$plain"
}
check "map takes its network for the hosts that it is given" hosts

bad_files() {
    echo 'costs = "no-costs"; network = "topology.conf"; routes = "no-routes";' >etc/stale.cfg
    exits 0 preloaded 8 "$HOSTS" RADIXRANK_SITE_CONFIG=etc/stale.cfg RADIXRANK_ORDER=auto \
        RADIXRANK_PROFILE=pairs.mtx ./ranks
    has err "warning: going on without" "$WORK/etc/no-costs" "$WORK/etc/no-routes"
    unequal "$(<out)" 0,1,2,3,4,5,6,7
}
check "auto goes on without the files that are missing" bad_files

same_names_as_libconfig() {
    echo 'int config_init(void) { __builtin_trap(); }' >own.c
    build ranks.c own.c -rdynamic -o own_config
    exits 0 preloaded 4 "$HOSTS" RADIXRANK_ORDER=spread ./own_config
    equal "$(<out)" 0,2,1,3
    # The program's names cannot reach a libconfig that the runtime holds itself.
    [[ -e $LIBDIR/libradixrank-private-config.so ]] ||
        one_message "going on without the site config: the program has functions named like libconfig's"
}
check "a program with a config_init of its own goes on without it" same_names_as_libconfig

unset RADIXRANK_SITE_CONFIG
LMOD_INIT=/usr/share/lmod/lmod/init/bash
[[ -e $LMOD_INIT ]] || SKIP_REASON="no Lmod"

# An installation, and a site's folder of modules with a link into it.
HERE=$(realpath "$WORK")
mkdir -p prefix/{bin,lib,share/man,share/modulefiles/radixrank} modules/radixrank
ln -s "$(realpath "$BINDIR/radixrank")" prefix/bin
ln -s "$(realpath "$LIBRARY")" prefix/lib/libradixrank.so
cp "$SOURCE/config/modulefile" prefix/share/modulefiles/radixrank/1
ln -s "$WORK/prefix/share/modulefiles/radixrank/1" modules/radixrank/1

# with_lmod FOLDER SCRIPT: Lmod's own functions do not bear `set -e`.
with_lmod() {
    MODULEPATH=$WORK/$1 HOME=$WORK LMOD_IGNORE_CACHE=1 timeout -k 5 300 bash -c "source $LMOD_INIT; $2"
}

# shellcheck disable=SC2016
load_and_unload() {
    exits 0 with_lmod modules 'export LD_PRELOAD=libm.so.6 MANPATH=/own:: PATH=/usr/bin:/bin
        show() { env | grep -E "^(LD_|MAN|PATH|PKG_|OMPI_|PMIX_|RADIXRANK_)" | sort >"$1"; }
        show before; module load radixrank && show loaded; module unload radixrank && show after'
    has loaded "LD_PRELOAD=libm.so.6:$HERE/prefix/lib/libradixrank.so" "PATH=$HERE/prefix/bin:/usr/bin" \
        "MANPATH=$HERE/prefix/share/man:/own:" "PKG_CONFIG_PATH=$HERE/prefix/lib/pkgconfig" "LD_PRELOAD,RADIXRANK_*"
    lacks loaded ^RADIXRANK_
    equal "$(<after)" "$(<before)"
    prints unset with_lmod modules 'unset MANPATH; module load radixrank && echo "${MANPATH-unset}"'
}
check "the module loads through a link, and unloading restores all" load_and_unload

copied() {
    cp -rL modules copies
    exits 1 with_lmod copies 'module load radixrank'
    has err "a copy cannot find it"
}
check "a copy of the module file says what is wrong" copied

loaded() { with_lmod modules "export LD_PRELOAD=$BARE; module load radixrank && $1"; }

under_the_module() {
    [[ ! $SANITIZER_PRELOAD ]] || skip "the launcher cannot run under a sanitizer"
    local line="$MPIEXEC -n 6 ./ranks"
    prints 0,1,2,3,4,5 loaded "$line"
    prints "$SIX_MAP" loaded "${SIX[*]} $line"
    prints "$SIX_MAP" loaded "radixrank run --hierarchy 2,3 --order spread -- $line"
    exits 0 loaded "radixrank compare --hierarchy 2,3 --orders spread --repeats 2 -- $line"
    has radixrank-compare/results.csv spread
}
check "under the module a user sets only the order, and run and compare work" under_the_module

# shellcheck disable=SC2016
own_lists() {
    [[ $MPI_FAMILY == openmpi ]] || skip "it is for Open MPI"
    local show='sh -c '\''echo "$OWN ${LD_PRELOAD##*/}"'\' way
    echo "-x OWN=mine" >own.conf
    for way in "--mca mca_base_env_list OWN=mine" "--tune own.conf" "-x OWN=mine"; do
        prints "mine libradixrank.so" loaded "timeout 60 $MPIEXEC -n 1 $way $show"
    done
    prints " libm.so.6" loaded "timeout 60 $MPIEXEC -n 1 -x LD_PRELOAD=libm.so.6 $show"
}
check "as a default, it leaves a job's own ways to forward variables alone" own_lists

finish
