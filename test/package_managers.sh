#!/bin/bash
# Spack and EasyBuild each install the tarball and the last commit, with the system's compilers and
# libraries, as docs/install.md says. The README's first example must run under each module they write.
#
# Usage: TEST_ENVIRONMENT=$PWD/build/main/test/environment.sh bash test/package_managers.sh [PATTERN]
#   PATTERN  runs only the checks whose titles match it, such as Spack or git
#   JOBS     how many compilers run at once (one for each core)
# It takes Lmod, Debian's two MPIs, and spack or eb on PATH. It fetches nothing, so Spack must already
# have its solver and its packages, and have installed compiler-wrapper. It builds four times.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/support/tap.sh"
PATTERN=${1:-.}
: "${JOBS:=$(nproc)}"
export GIT_ALLOW_PROTOCOL=file LMOD_IGNORE_CACHE=1 MODULEPATH=
unset LD_RUN_PATH
LMOD_INIT=/usr/share/lmod/lmod/init/bash
[[ -e $LMOD_INIT ]] || SKIP_REASON="no Lmod"
type -P mpicc.mpich mpicc.openmpi >/dev/null || SKIP_REASON="it takes Debian's two MPIs"

VERSION=$(sed -n 's/^VERSION = //p' "$BUILD/Makefile")
TARBALL=$WORK/radixrank-$VERSION.tar.gz
RECIPES=$WORK/radixrank-$VERSION/config
GIT_URL=file://$WORK/radixrank.git
mkdir site
cp "$SOURCE/docs/examples/slow-network.json" site/costs.json
echo 'bcast_from = "1K"; costs = "costs.json";' >site/radixrank.cfg
HAS_SLURM=$([[ -e /usr/include/slurm/spank.h ]] && grep -l -e --with-slurm "$SOURCE/configure" || true)

make_tarball() {
    make -C "$BUILD" dist
    cp "$BUILD/${TARBALL##*/}" "$TARBALL"
    tar -xf "$TARBALL"
}
check "make dist" make_tarball

needs_clone() {
    [[ -e $SOURCE/.git ]] || skip "not a git checkout"
    [[ -e $WORK/radixrank.git ]] || git clone --quiet --bare "file://$(realpath "$SOURCE")" "$WORK/radixrank.git"
    git -C "$WORK/radixrank.git" update-ref refs/heads/main HEAD
}

# with_module COMMAND...: in a shell that has loaded the module in ./modules.
# shellcheck disable=SC2016
with_module() {
    timeout -k 5 300 bash -c 'source "$0" && module use "$PWD/modules" && module load radixrank && "$@"' \
        "$LMOD_INIT" "$@"
}

# serves PREFIX MPI...
serves() {
    local mpi
    prints "$1/bin/radixrank" with_module type -P radixrank
    exits 0 with_module env
    lacks out '^(LD_PRELOAD|MPICC)='
    for mpi in "${@:2}"; do
        use_mpi "mpicc.$mpi"
        $MPICC -o app "$SOURCE/docs/examples/halo.c"
        # Sixteen ranks share our cores.
        LD_PRELOAD=$BARE exits 0 with_module radixrank run --learn "learnt.$mpi" -- "$MPIEXEC" -n 16 ./app
        lacks err "radixrank: warning"
        exits 0 with_module radixrank jobs "learnt.$mpi"
        has out app

        build ranks.c
        set_preload "$(with_module radixrank --print-library)"
        prints "$SIX_MAP" preloaded 6 "${SIX[@]}" ./ranks
    done
    ln -s "$1/share/modulefiles/radixrank" modules/radixrank-preload
    prints "$1/lib/libradixrank.so" with_module eval 'module load radixrank-preload && printenv LD_PRELOAD'
}

# The library that `serves` has left in PRELOAD finds it too, with no module loaded.
reads_site_config() {
    exits 0 with_module radixrank doctor
    has out "radixrank.cfg:1: bcast_from = '1K'" costs.json
    exits 0 preloaded 2 RADIXRANK_VERBOSE=1 ./ranks
    has err "radixrank.cfg:1: bcast_from = '1K'"
}

# external PACKAGE VERSION [PREFIX]
external() { echo "    $1: {buildable: false, externals: [{spec: '$1@$2', prefix: ${3:-/usr}}]}"; }

# Spack takes an MPI's compiler from PREFIX/bin/mpicc, which in Debian's /usr is only one of them.
external_mpi() {
    mkdir -p "$1/bin"
    ln -s "/usr/bin/mpicc.$1" "$1/bin/mpicc"
    external "$1" "$2" "$PWD/$1"
}

# An environment that leaves the user's own installations and settings as they are. METIS and Slurm do
# not tell pkg-config their versions, so theirs are Debian 12's.
enter_spack() {
    type -P spack || skip "spack is not on PATH"
    spack find compiler-wrapper || skip "Spack has not installed compiler-wrapper"
    cat >spack.yaml <<END
spack:
  view: false
  bootstrap: {enable: false}
  upstreams: {own: {install_tree: $(spack python -c 'import spack.store; print(spack.store.STORE.root)')}}
  concretizer: {reuse: false, static_analysis: true}
  config: {install_tree: {root: $PWD/store}, build_stage: [$PWD/stage], source_cache: $PWD/sources}
  "mirrors:": {}
  modules:
    default:
      roots: {tcl: $PWD/modules}
      arch_folder: false
      enable: [tcl]
      tcl: {exclude_implicits: true, hash_length: 0, projections: {all: '{name}/{version}'}}
  packages:
    mpi: {buildable: false}
$(external hwloc "$(pkg-config --modversion hwloc)")
$(external libconfig "$(pkg-config --modversion libconfig)")
$(external libyaml "$(pkg-config --modversion yaml-0.1)")
$(external metis 5.1.0)
$(external nlohmann-json "$(pkg-config --modversion nlohmann_json)")
$(external cli11 "$(pkg-config --modversion CLI11)")
$(external slurm 22.05.8)
$(external_mpi mpich "$(pkg-config --modversion mpich)")
$(external_mpi openmpi "$(pkg-config --modversion ompi)")
END
    export SPACK_ENV=$PWD
    spack compiler find /usr/bin
    spack external find --not-buildable --path /usr autoconf automake gmake pkgconf python
    spack repo add "$RECIPES/spack/spack_repo/radixrank"
}

spack_tarball() {
    enter_spack
    install -D -t mirror/radixrank "$TARBALL"
    spack mirror add --type source radixrank "$PWD/mirror"
    spack install --add -j "$JOBS" radixrank abis=mpich,openmpi sysconfdir="$WORK/site" ${HAS_SLURM:++slurm}
    local prefix
    prefix=$(spack location -i radixrank)
    serves "$prefix" mpich openmpi
    reads_site_config
    [[ ! $HAS_SLURM ]] || test -f "$prefix/lib/slurm/radixrank.so"
}

spack_git() {
    needs_clone
    enter_spack
    spack config add "packages:radixrank:package_attributes:git:'$GIT_URL'"
    spack install --add -j "$JOBS" radixrank@main ^mpich
    local prefix
    prefix=$(spack location -i radixrank)
    serves "$prefix" mpich
    test ! -e "$prefix/lib/slurm"
}

# easybuild OPTION...: installs into ./software, with the module in ./modules.
easybuild() {
    type -P eb || skip "eb is not on PATH"
    unset "${!EASYBUILD_INSTALLPATH@}" EASYBUILD_{BUILD,REPOSITORY,SOURCE}PATH # they would win over --prefix
    # EasyBuild would download a config.guess, which our configure does not use.
    printf '%s\n' 'def pre_fetch_hook(block):' '    block.obtain_config_guess = lambda: None' >hooks.py
    ((EUID != 0)) || set -- --allow-use-as-root-and-accept-consequences "$@"
    PATH=$PATH:${LMOD_INIT%/*/*}/libexec XDG_CONFIG_HOME=$PWD XDG_CONFIG_DIRS=$PWD \
        eb "$RECIPES/easybuild/radixrank-$VERSION.eb" \
        --prefix="$PWD" --suffix-modules-path= --hooks=hooks.py --parallel="$JOBS" "$@"
}

easybuild_tarball() {
    easybuild --sourcepath="$WORK" --try-amend=local_mpicc="mpicc.mpich mpicc.openmpi" \
        --try-amend=local_sysconfdir="$WORK/site"
    serves "$PWD/software/radixrank/$VERSION" mpich openmpi
    reads_site_config
}

easybuild_git() {
    needs_clone
    easybuild --try-amend=local_mpicc=mpicc.mpich --try-amend=local_git_url="$GIT_URL" \
        --try-amend=local_git_commit="$(git -C "$SOURCE" rev-parse HEAD)"
    serves "$PWD/software/radixrank/$VERSION" mpich
}

in_own_folder() {
    mkdir "$1"
    cd "$1"
    "$1"
}

while read -r function title; do
    [[ ! $title =~ $PATTERN ]] || check "$title" in_own_folder "$function"
done <<END
spack_tarball      Spack installs the tarball, for two MPIs
spack_git          Spack installs from git
easybuild_tarball  EasyBuild installs the tarball, for two MPIs
easybuild_git      EasyBuild installs from git
END

finish
