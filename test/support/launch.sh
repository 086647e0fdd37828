# shellcheck shell=bash
# Compiles and launches MPI programs for the tests and benchmarks. Sourcing it moves to a scratch
# folder, which is removed on exit.
#
# It uses the build and the first MPI that TEST_ENVIRONMENT describes, unless TEST_PREFIX names an
# installation or an unpacked archive, or TEST_MPICC another MPI's compiler.

# shellcheck source=/dev/null
source "${TEST_ENVIRONMENT:?name the file test/environment.sh of a build folder}"
# shellcheck disable=SC2034
if [[ ${TEST_PREFIX:-} ]]; then
    BINDIR=$TEST_PREFIX/bin LIBDIR=$TEST_PREFIX/lib MANDIR=$TEST_PREFIX/share/man/man1 SANITIZER_PRELOAD=
else
    BINDIR=$BUILD LIBDIR=$BUILD MANDIR=$BUILD
fi
LIBRARY=$LIBDIR/libradixrank.so
PATH=$BINDIR:$PATH
WORK=$(mktemp -d)
# A launcher may leave ranks behind when a job fails. Those run a program from our scratch folder.
clean_up() {
    find /proc/[0-9]*/exe -maxdepth 0 -lname "$WORK/*" 2>/dev/null | cut -d / -f 3 | xargs -r kill -KILL || true
    rm -rf "$WORK"
}
trap clean_up EXIT
cd "$WORK" || exit
unset "${!RADIXRANK_@}"
export XDG_CACHE_HOME=$WORK/.cache

# Open MPI 4 and 5: any number of unbound ranks, for any user. Left to itself it would spend a
# second on each launch looking for networks, and another before it ends a failed job.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=^openib,ofi,uct
export OMPI_MCA_odls_base_sigkill_timeout=0 OMPI_MCA_orte_tmpdir_base=$WORK
# Intel MPI and MVAPICH bind ranks unless told not to. Intel's default algorithms crash when ranks
# describe the same data by different datatypes.
export I_MPI_PIN=0 MVP_ENABLE_AFFINITY=0
export I_MPI_ADJUST_{ALLGATHER=3,REDUCE=2,ALLREDUCE=1,BCAST=1}

# use_mpi [COMPILER]: builds and launches with that MPI from now on.
use_mpi() {
    local description
    if (($# > 0)); then
        description=$(CC=$CC "$SOURCE/scripts/describe-mpi" "$1") || return
        eval "$description"
        MPICC=$1
    fi
    [[ ! $MPI_ENV ]] || eval "export $MPI_ENV"
    # conda's compilers leave it to the user's flags to say where libmpi is.
    export LD_RUN_PATH=$MPI_INCLUDE/../lib${OWN_RUN_PATH:+:$OWN_RUN_PATH}
}
OWN_RUN_PATH=${LD_RUN_PATH:-}
use_mpi ${TEST_MPICC:+"$TEST_MPICC"} || exit

# build FILE [FLAG...]: compiles test/programs/FILE to ./NAME.
build() {
    local file=$1 compiler=$MPICC
    # shellcheck disable=SC2153
    case $file in
    *.cpp) compiler=$MPICXX ;;
    *.F90) compiler=$MPIFC ;;
    esac
    $compiler -o "$(basename "${file%.*}")" "$SOURCE/test/programs/$file" "${@:2}"
}

# build_preload NAME [FLAG...]: compiles test/support/NAME.c to ./NAME.so, not linked to MPI.
build_preload() {
    # shellcheck disable=SC2086
    $CC -D_GNU_SOURCE -shared -fPIC $MPI_CPPFLAGS -o "$1.so" "$SOURCE/test/support/$1.c" "${@:2}" -ldl
}

build_preload yield || exit
BARE=$WORK/yield.so

# set_preload LIBRARY...: what `preloaded` loads. ASan's runtime, which the environment file of a
# sanitized build names in SANITIZER_PRELOAD, works only as the first library.
set_preload() {
    local IFS=:
    PRELOAD=${SANITIZER_PRELOAD:+$SANITIZER_PRELOAD:}$*:$BARE
}
set_preload "$LIBRARY"

launch() {
    # shellcheck disable=SC2086
    timeout -k 5 "${LAUNCH_SECONDS:-120}" $MPIEXEC "$@"
}

# preloaded RANKS [NAME=VALUE...] PROGRAM...
preloaded() { launch -n "$1" env LD_PRELOAD="$PRELOAD" "${@:2}" </dev/null; }

# bare RANKS [NAME=VALUE...] PROGRAM...
bare() { launch -n "$1" env LD_PRELOAD="$BARE" "${@:2}" </dev/null; }
