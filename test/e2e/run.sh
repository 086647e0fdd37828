#!/bin/bash
# radixrank run.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
build ranks.c
export LD_PRELOAD=$BARE
read -ra MPI <<<"timeout 60 $MPIEXEC"

in_order() { radixrank run --hierarchy 2,3 --order spread -- "$@"; }

check "a launch line" prints "$SIX_MAP" in_order "${MPI[@]}" -n 6 ./ranks

echo "${MPI[*]} -n 6 ./ranks" >job.sh
check "a script" prints "$SIX_MAP" in_order sh job.sh

check "a launch line that sets LD_PRELOAD itself" \
    prints "$SIX_MAP" in_order "${MPI[@]}" -n 6 env LD_PRELOAD="$BARE" ./ranks

# without_mpi EXPECTED COMMAND...
without_mpi() {
    exits 0 "${@:2}"
    equal "$(<out)" "$1"
}
check "the user's LD_PRELOAD stays" without_mpi "$LIBRARY:$BARE" in_order printenv LD_PRELOAD

# shellcheck disable=SC2016
check "arguments arrive unchanged" without_mpi '<a b><"it'\''s"><$HOME><><--><--help><LD_PRELOAD=x>' \
    in_order printf '<%s>' 'a b' "\"it's\"" '$HOME' '' -- --help LD_PRELOAD=x

# Under ON_ERROR=warn any text will do as a value.
options_of_settings() {
    local variable option value
    grep '^\.B RADIXRANK_' "$SOURCE/docs/man/radixrank.7" | grep -o 'RADIXRANK_[A-Z_]*' |
        grep -vxE 'RADIXRANK_(INSPECTION|PLACED|RUN_MARKER)' | sort -u >variables
    radixrank run --help >help
    equal "$(grep -E '^  --' help | grep -cvE '^  --(library|dry-run|via) ')" "$(wc -l <variables)"
    while read -r variable; do
        option=(--"$(tr A-Z_ a-z- <<<"${variable#RADIXRANK_}")")
        case $variable in
        *_TIMEOUT) option=(--init-timeout) value=7 ;;
        *_ORDER) value=spread ;;
        *_ON_ERROR) value=abort ;;
        *_VERBOSE | *_GPU | *_HSPLIT | *_SUMMARY) value=1 ;;
        *) value=/$variable ;;
        esac
        [[ $value == 1 ]] || option+=("$value")
        RADIXRANK_ON_ERROR=warn without_mpi "$value" radixrank run "${option[@]}" -- printenv "$variable"
    done <variables
}
check "every setting of the manual has an option, which sets it" options_of_settings

check "the exit status passes through" exits 7 in_order sh -c 'exit 7'

signalled() {
    "$BINDIR/radixrank" run --order spread -- \
        bash -c 'trap "exit 9" USR1; : >ready; while ((SECONDS < 100)); do sleep 0.05; done' &
    eventually test -e ready
    kill -USR1 $!
    ends_with 9 $!
}
check "signals pass through" signalled

killed() {
    "$PYTHON" -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' \
        radixrank run --order spread -- sh -c 'kill -TERM $$' >status
    equal "$(<status)" -15
    find . -name '.radixrank-run-*' >left
    lacks left .
}
check "it dies of the signal that the launch died of, and leaves nothing behind" killed

check "a dry run prints a line that works" \
    prints "$SIX_MAP" eval "$(radixrank run --dry-run --hierarchy 2,3 --order spread -- sh job.sh)"

no_effect() {
    echo "${MPI[*]} -n 6 env LD_PRELOAD=$BARE ./ranks" >overwrites.sh
    exits 0 in_order sh overwrites.sh
    one_message "no sign that the library took effect"
    find . -name '.radixrank-run-*' >left
    lacks left .
}
check "a launch that the library never reached gets a warning" no_effect

# keeps_both OPTION...: the ranks have the library, and the variable OWN that the options give them.
keeps_both() {
    # shellcheck disable=SC2016
    prints "$SIX_MAP" in_order "${MPI[@]}" "$@" -n 6 sh -c '[ "$OWN" = "$0" ] && exec ./ranks' "$BARE"
}
if [[ $MPI_FAMILY == openmpi ]]; then
    check "with -x" keeps_both -x OWN="$BARE" -x LD_PRELOAD="$BARE"
    check "with mca_base_env_list on the line" keeps_both --mca mca_base_env_list "OWN=$BARE;LD_PRELOAD=$BARE"
    OMPI_MCA_mca_base_env_list="OWN=$BARE;LD_PRELOAD=$BARE" check "or in a variable" keeps_both
    printf -- '-x %s\n' OWN="$BARE" LD_PRELOAD="$BARE" >tuning
    check "with a --tune file" keeps_both --tune tuning
else
    check "with -genv" keeps_both -genv OWN "$BARE" -genv LD_PRELOAD "$BARE"
    check "with -env and -envnone" keeps_both -envnone -env OWN "$BARE" -env LD_PRELOAD "$BARE"
    OWN=$BARE check "with -genvlist" keeps_both -genvlist OWN,LD_LIBRARY_PATH
fi

if [[ $MPI_FAMILY == openmpi ]]; then
    echo "-n 6 -x LD_PRELOAD=$BARE ./ranks" >apps
    FROM_FILE=("${MPI[@]}" --app apps)
else
    echo "-n 6 -env LD_PRELOAD $BARE ./ranks" >apps
    FROM_FILE=("${MPI[@]}" -configfile apps)
fi
check "an app file that sets LD_PRELOAD itself" prints "$SIX_MAP" in_order "${FROM_FILE[@]}"
check "and its dry run" \
    prints "$SIX_MAP" eval "$(radixrank run --dry-run --hierarchy 2,3 --order spread -- "${FROM_FILE[@]}")"

sanitized() {
    $MPICC -fsanitize=address -o sanitized "$SOURCE/test/programs/ranks.c" || skip "no AddressSanitizer"
    export ASAN_OPTIONS=detect_leaks=0
    LD_PRELOAD='' "${MPI[@]}" -n 1 ./sanitized || skip "this MPI does not run under it"
    prints "$SIX_MAP" in_order "${MPI[@]}" -n 6 ./sanitized
}
check "a program under AddressSanitizer" sanitized

finish
