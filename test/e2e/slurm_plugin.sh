#!/bin/bash
# The Slurm plugin, for an ordinary user of scripts/cluster.
# shellcheck disable=SC2016
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
# shellcheck source=test/support/cluster.sh
source "$SOURCE/test/support/cluster.sh"
[[ $MPI_FAMILY == mpich && $MPI_CPPFLAGS == -I/usr/* ]] || SKIP_REASON="it takes the system's MPICH"
[[ ! $SANITIZER_PRELOAD ]] || SKIP_REASON="the plugin preloads no sanitizer"
[[ -x /usr/sbin/slurmd ]] || SKIP_REASON="slurmd is not installed"
$CC -E - <<<'#include <slurm/spank.h>' &>/dev/null || SKIP_REASON="slurm/spank.h is not installed"

umask 022
chmod 1777 "$WORK"
PREFIX=$(pwd -P)/prefix
OURS=$PREFIX/lib/libradixrank.so
PATH=$PREFIX/bin:$PATH
LAUNCHED=0,1,2,3,4,5 SPREAD=$SIX_MAP
SIX_TASKS=(-N 2 -n 6)

# plugstack ARGUMENT...: through a link, and as `required`, under which a failed hook fails the step.
plugstack() { echo "required $WORK/link.so $*" >"$CLUSTER/slurm/plugstack.conf"; }

# A copy, since the user may not reach the build. The archive has the plugin only as source.
start() {
    mkdir -p prefix/{bin,lib/slurm}
    cp "$BINDIR/radixrank" prefix/bin
    cp "$LIBDIR"/libradixrank*.so prefix/lib
    if [[ -e $LIBDIR/slurm/radixrank.so ]]; then
        cp "$LIBDIR/slurm/radixrank.so" prefix/lib/slurm
    else
        $CC -shared -fPIC -o prefix/lib/slurm/radixrank.so "$SOURCE/src/slurm/spank.c"
    fi
    chmod -R a+rX prefix
    ln -s prefix/lib/slurm/radixrank.so link.so
    build ranks.c
    printf '%s\n' '#!/bin/sh' 'echo "${LD_PRELOAD--} ${RADIXRANK_ORDER--} ${RADIXRANK_LEARN--}"' >show
    chmod +x show
    cluster up
    cluster slurm
    plugstack
}
check "Slurm starts" start

# user [NAME=VALUE...] COMMAND...
user() { cluster as user1 "$@"; }

# batch SCRIPT OPTION...: prints the job's output. sbatch --wait would sleep for up to 8 s too long.
batch() {
    local id
    id=$(user sbatch --parsable -o %j.out -e %j.err "${SIX_TASKS[@]}" "${@:2}" \
        --wrap "trap 'echo \$? >\$SLURM_JOB_ID.status' EXIT; set -e; $1")
    eventually test -s "$id.status"
    cat "$id.out"
    cat "$id.err" >&2
    return "$(<"$id.status")"
}

# allocated SCRIPT OPTION...
allocated() { user salloc -Q "${SIX_TASKS[@]}" "${@:2}" sh -ec "$1"; }

lines() { printf '%s\n' "$@"; }

as_user() {
    prints "$(lines "user1 users" "user1 users")" user srun -N 2 sh -c 'echo $(id -un) $(id -Gn)'
    prints "users hpcstaff" cluster as admin1 srun id -Gn
}
check "tasks run as their user" as_user

only_libc() { equal "$(objdump -p link.so | awk '$1 == "NEEDED" { print $2 }' | grep -v ^ld-)" libc.so.6; }
check "the plugin needs only libc" only_libc

helps() {
    local command
    for command in srun salloc sbatch; do
        exits 0 user $command --help
        has out "--radixrank=ORDER|learn|off"
    done
}
check "srun, salloc and sbatch have the option" helps

check "an order reorders the ranks" prints "$SPREAD" user srun "${SIX_TASKS[@]}" --radixrank=spread ./ranks
check "also under --export=NONE" \
    prints "$SPREAD" user srun "${SIX_TASKS[@]}" --export=NONE --radixrank=spread ./ranks

# task_sees EXPECTED ARGUMENTS VARIABLES OPTIONS: each of the last three is a list of words.
# shellcheck disable=SC2086
task_sees() {
    plugstack $2
    prints "$1" user $3 srun $4 ./show
}

# In the table, LIB is the library and OWN another preload.
cp "$BARE" own.so
mkdir other && cp own.so other/libradixrank.so
while IFS='|' read -r title arguments variables options expected; do
    row="$expected|$arguments|$variables|$options"
    row=${row//LIB/$OURS} && row=${row//OWN/$WORK/own.so} && row=${row//OTHER/$WORK/other/libradixrank.so}
    IFS='|' read -ra row <<<"$row|"
    check "$title" task_sees "${row[@]}"
done <<'END'
nothing is added unasked||||- - -
nor under default=off|default=off|||- - -
nor for a site config or an empty variable||RADIXRANK_SITE_CONFIG=none RADIXRANK_GPU=||- - -
a setting brings the library||RADIXRANK_VERBOSE=1||LIB - -
the library comes last||LD_PRELOAD=OWN|--radixrank=packed|OWN:LIB packed -
and once||LD_PRELOAD=LIB:OWN|--radixrank=packed|LIB:OWN packed -
and not beside another installation's||LD_PRELOAD=OTHER|--radixrank=packed|OTHER packed -
library= names another|library=OTHER||--radixrank=packed|OTHER packed -
the option wins over a variable||RADIXRANK_ORDER=spread|--radixrank=packed|LIB packed -
learn removes the order||RADIXRANK_ORDER=spread|--radixrank=learn|LIB - @site
learn keeps the user's folder||RADIXRANK_LEARN=mine|--radixrank=learn --export=NONE|LIB - mine
but not none||RADIXRANK_LEARN=None|--radixrank=learn|LIB - @site
off removes every copy||LD_PRELOAD=LIB:OWN:OTHER:OWN:LIB|--radixrank=off|OWN:OWN none -
off wins over the default|default=learn|LD_PRELOAD=LIB RADIXRANK_LEARN=mine|--radixrank=off|- none mine
default=learn only preloads|default=learn||--export=NONE|LIB - -
and leaves the user's order|default=learn|RADIXRANK_ORDER=packed||LIB packed -
a default order yields to the user's|default=spread|RADIXRANK_ORDER=packed||LIB packed -
and to LEARN|default=spread|RADIXRANK_LEARN=mine||LIB - mine
and to a config file|default=spread|RADIXRANK_CONFIG=mine||LIB - -
and to MOVE|default=spread|RADIXRANK_MOVE=none||LIB - -
and to the option|default=spread||--radixrank=learn|LIB - @site
END

site_config() {
    plugstack site_config=/site.cfg
    prints /site.cfg user srun printenv RADIXRANK_SITE_CONFIG
    prints none user RADIXRANK_SITE_CONFIG=none srun printenv RADIXRANK_SITE_CONFIG
    prints "- - -" user srun ./show
}
check "site_config= yields to the user's, and brings no library" site_config

learns() {
    plugstack
    exits 0 user RADIXRANK_LEARN="$WORK/store" RADIXRANK_ORDER=bad srun "${SIX_TASKS[@]}" --radixrank=learn ./ranks
    equal "$(<out)" "$LAUNCHED"
    exits 0 user radixrank jobs store
    has out ranks
}
check "a job under learn is recorded" learns

# job_order batch|allocated OPTION...
job_order() {
    plugstack
    prints "$(lines "$SPREAD" "$SPREAD" "$LAUNCHED" "$LAUNCHED" "- none -" "$OURS - @site" "$OURS - -")" "$1" '
        srun ./ranks
        timeout 60 mpiexec.mpich ./ranks
        RADIXRANK_ORDER=packed srun ./ranks
        srun --radixrank=packed ./ranks
        srun -N 1 -n 1 --radixrank=off ./show
        srun -N 1 -n 1 --radixrank=learn ./show
        unset RADIXRANK_ORDER
        srun -N 1 -n 1 --export=ALL ./show' --radixrank=spread "${@:2}"
}
check "sbatch's order holds for srun and mpiexec, until the script says otherwise" job_order batch
check "so does salloc's" job_order allocated

without_exports() {
    local script='./show; srun ./ranks; RADIXRANK_ORDER=packed srun ./ranks' option
    printf '%s\0' PATH=/usr/bin "SLURM_CONF=$CLUSTER/slurm/conf" RADIXRANK_ORDER=bad >exports
    for option in --export=NONE --export-file=exports; do
        prints "$(lines "$OURS spread -" "$SPREAD" "$LAUNCHED")" batch "$script" --radixrank=spread $option
    done
}
check "and sbatch's under --export=NONE and --export-file" without_exports

job_off() {
    plugstack default=learn
    prints "$(lines "- none -" "- none -" "- none -" "$SPREAD" "$SPREAD")" batch '
        ./show
        srun -N 1 -n 1 ./show
        srun -N 1 -n 1 --export=NONE ./show
        RADIXRANK_ORDER=spread srun ./ranks
        srun --radixrank=spread ./ranks' --radixrank=off
}
check "a job's off holds in its steps, until the script says otherwise" job_off

commands_win() {
    plugstack
    prints "$SPREAD" batch '
        radixrank run --order spread -- srun ./ranks
        radixrank compare --orders spread --repeats 2 --output compared -- srun ./ranks >compare.log 2>&1
        ' --radixrank=random:1
    # A run fails unless its report shows the order that compare asked for.
    equal "$(awk -F , 'NR > 1 { print $3 ":" $7 }' compared/results.csv | sort -u | xargs)" "none: spread:"
}
check "radixrank run and compare win over the job's order" commands_win

via_launcher() {
    build where.c
    exits 0 batch 'radixrank run --via launcher --order spread -- srun ./where' --radixrank=random:1 -w "node[0-1]"
    equal "$(sed 's/:[^ ]*//g' out)" "node0 node1 node0 node1 node0 node1"
}
check "an order that the launcher has applied is not applied again" via_launcher

default_order() {
    plugstack default=spread
    prints "$(lines "$SPREAD" "$SPREAD" "$OURS - mine" "$OURS spread mine" unset)" batch '
        srun ./ranks
        timeout 60 mpiexec.mpich ./ranks
        export RADIXRANK_LEARN=mine
        srun -N 1 -n 1 ./show
        export RADIXRANK_ORDER=spread
        srun -N 1 -n 1 ./show
        srun -N 1 -n 1 sh -c "echo \${RADIXRANK_ON_ERROR-unset}"'
}
check "a default order yields to what the script sets" default_order

bad_orders() {
    plugstack default=sprad
    exits 0 user srun "${SIX_TASKS[@]}" ./ranks
    equal "$(<out)" "$LAUNCHED"
    one_message sprad
    aborts user srun "${SIX_TASKS[@]}" --radixrank=sprad ./ranks
    one_message sprad
    aborts user srun --radixrank= ./show
    has err "--radixrank needs a value"
}
check "the site's bad order is a warning, and the user's an error" bad_orders

open_mpi() {
    [[ -e $PREFIX/lib/libradixrank-runtime-openmpi.so ]] || skip "the build has no runtime for Open MPI"
    needs_compiler mpicc.openmpi
    mpicc.openmpi -o ranks.openmpi "$SOURCE/test/programs/ranks.c"
    local line="timeout 60 mpiexec.openmpi ./ranks.openmpi"
    plugstack
    prints "$(lines "$SPREAD" "$LAUNCHED")" batch "$line; RADIXRANK_ORDER=packed $line" --radixrank=spread
    # --export=NONE drops the cluster's settings too, and Open MPI 4's srun would inherit it.
    local settings="OMPI_MCA_plm_rsh_agent=/bin/false OMPI_MCA_orte_tmpdir_base=/dev/shm OMPI_MCA_pml=ob1"
    prints "$SPREAD" batch "unset SLURM_EXPORT_ENV; $settings $line" --radixrank=spread --export=NONE
    plugstack default=spread
    prints "$SPREAD" batch "RADIXRANK_LEARN=mine $line"
}
check "Open MPI's ranks agree across nodes" open_mpi

# goes_on TEXT EXPECTED [NAME=VALUE...]: two tasks on a node run, with one complaint.
goes_on() {
    exits 0 user "${@:3}" srun -n 2 --radixrank=packed ./show
    equal "$(<out)" "$(lines "$2" "$2")"
    equal "$(grep -c . err)" 1
    has err radixrank: "$1"
}

bad_libraries() {
    install -m 600 own.so secret.so
    cp own.so a:b.so
    local library text
    while read -r library text; do
        plugstack "library=$WORK/$library"
        goes_on "$text" "- packed -"
    done <<'END'
missing.so No such file
secret.so Permission denied
other not a file
a:b.so a space or a colon
END
}
check "a library that cannot be preloaded fails no step" bad_libraries

bad_arguments() {
    local argument
    for argument in defualt=learn default= library=relative.so; do
        plugstack $argument
        goes_on "ignoring '$argument'" "$OURS packed -"
    done
}
check "nor does a bad argument" bad_arguments

huge_preload() {
    plugstack
    local list
    list=$(printf '%131050s' '' | tr ' ' :)
    echo "$list" >list
    exits 0 user sh -c 'LD_PRELOAD=$(cat list) exec srun --radixrank=packed printenv LD_PRELOAD'
    cmp out list
    has err "LD_PRELOAD would be too long"
}
check "nor does an LD_PRELOAD with no room left" huge_preload

moved() {
    mv prefix "a space"
    ln -sf "a space/lib/slurm/radixrank.so" link.so
    goes_on "a space or a colon" "- packed -"
    mv "a space" moved
    ln -sf moved/lib/slurm/radixrank.so link.so
    prints "$SPREAD" user srun "${SIX_TASKS[@]}" --radixrank=spread ./ranks
}
check "a moved installation finds its library, and a space in its path fails no step" moved

finish
