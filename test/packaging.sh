#!/bin/bash
# The tarball and a clone build, install, and work with the build tree gone. It builds the project
# several times, so scripts/check runs it once and `make check` does not.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/support/tap.sh"
export MAKEFLAGS
MAKEFLAGS=-j$(nproc)
build ranks.c

check "make distcheck" make -C "$BUILD" distcheck TESTS=test/e2e/settings.sh check_PROGRAMS= \
    DISTCHECK_CONFIGURE_FLAGS="MPICC=$MPICC --enable-werror"

# test/package_managers.sh installs with them.
recipes() {
    local version package easyconfig
    version=$(sed -n 's/^AC_INIT(\[radixrank\], \[\([^]]*\)\].*/\1/p' "$SOURCE/configure.ac")
    package=config/spack/spack_repo/radixrank/packages/radixrank/package.py
    easyconfig=config/easybuild/radixrank-$version.eb
    mkdir recipes
    tar -xf "$BUILD/radixrank-$version.tar.gz" -C recipes --strip-components=1
    cd recipes
    has config/spack/spack_repo/radixrank/repo.yaml "namespace: radixrank"
    has "$package" "version(\"$version\")" "/radixrank-$version.tar.gz"
    has "$easyconfig" "version = '$version'"
}
check "the tarball holds the recipes for Spack and EasyBuild, of its own version" recipes

# installs SOURCE_FOLDER [OPTION...]
installs() {
    mkdir -p "$1/build/here"
    (cd "$1/build/here" && ../../configure --prefix="$WORK/prefix-$1" --enable-werror MPICC="$MPICC" "${@:2}" &&
        make install)
    rm -rf "$1"
    set_preload "$WORK/prefix-$1/lib/libradixrank.so"
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" ./ranks
}

from_tarball() {
    mkdir tarball
    tar -xf "$BUILD"/radixrank-*.tar.gz -C tarball --strip-components=1
    mkdir -p prefix-tarball/site/etc
    echo 'bcast_from = "1K";' >prefix-tarball/site/etc/radixrank.cfg
    installs tarball --sysconfdir="$WORK/prefix-tarball/site/etc" --datadir="$WORK/prefix-tarball/site/data/deep"
}
check "installed from the tarball" from_tarball

from_clone() {
    [[ -e $SOURCE/.git ]] || skip "not a git checkout"
    git clone --quiet "file://$(realpath "$SOURCE")" clone
    clone/autogen.sh
    installs clone
}
check "installed from a clone" from_clone

linked() {
    printf '#include <radixrank.h>\n#include <stdio.h>\nint main(void) { puts(radixrank_version()); }' >v.c
    export PKG_CONFIG_PATH=$WORK/prefix-tarball/lib/pkgconfig
    # shellcheck disable=SC2046
    $MPICC -o v v.c $(pkg-config --cflags --libs radixrank)
    prints "$(pkg-config --modversion radixrank)" ./v
}
check "a program links through pkg-config" linked

site_config() {
    mv prefix-tarball moved
    local source
    source="site config: $(realpath moved)/site/etc/radixrank.cfg:1: bcast_from = '1K'"
    set_preload "$WORK/moved/lib/libradixrank.so"
    exits 0 preloaded 2 RADIXRANK_VERBOSE=1 ./ranks
    one_message "$source"
    ln -s moved/bin/radixrank link
    exits 0 ./link doctor
    has out "$source"
    exits 0 preloaded 2 RADIXRANK_VERBOSE=1 RADIXRANK_SITE_CONFIG=none ./ranks
    lacks err "site config"
}
check "a moved installation finds the site config that was there before it" site_config

# loads MODULE: prints LD_PRELOAD, the command's path and the first folder of MANPATH.
# shellcheck disable=SC2016
loads() {
    MODULEPATH=$WORK/moved/site/data/deep/modulefiles MANPATH=/own HOME=$WORK LMOD_IGNORE_CACHE=1 bash -c \
        'source $0; module load $1 && echo "${LD_PRELOAD-unset} $(type -P radixrank) ${MANPATH%%:*}"' "$LMOD_INIT" "$1"
}

modules() {
    local LMOD_INIT=/usr/share/lmod/lmod/init/bash prefix
    [[ -e $LMOD_INIT ]] || skip "no Lmod"
    prefix=$(realpath moved)
    prints "$prefix/lib/libradixrank.so $prefix/bin/radixrank $prefix/share/man" loads radixrank
    prints "unset $prefix/bin/radixrank $prefix/share/man" loads radixrank-tools
}
check "its modules follow it, and only one of them preloads" modules

missing() {
    mkdir -p bare
    cd bare
    exits 1 "$SOURCE/configure" MPICC=no-such-mpicc
    has err libmpich-dev
    exits 1 env PKG_CONFIG_LIBDIR=/nonexistent "$SOURCE/configure" MPICC="$MPICC"
    has err libhwloc-dev
}
check "configure names the package that is missing" missing

slurm_plugin() {
    ls moved/site/data/deep/radixrank/slurm/spank.c
    if $CC -E - <<<'#include <slurm/spank.h>' >/dev/null; then ls moved/lib/slurm/radixrank.so; fi
    mkdir -p slurm
    cd slurm
    exits 0 "$SOURCE/configure" MPICC="$MPICC" --without-slurm
    has out "whether to build the Slurm plugin... no"
    exits 1 "$SOURCE/configure" MPICC="$MPICC" --with-slurm=/nonexistent
    has err libslurm-dev
}
check "the Slurm plugin is built where its header is, unless configure is told otherwise" slurm_plugin

# configured MPICC: prints the first compiler, and the ABIs that get a runtime.
configured() {
    "$SOURCE/configure" --quiet MPICC="$1"
    sed -nE 's/^FIRST_MPICC = //p; s/^(MPICH|OPENMPI|STANDARD)_CPPFLAGS = .+/\1/p' Makefile | paste -s -d ' '
}

several_compilers() {
    type -P mpicc.mpich mpicc.openmpi || skip "it takes Debian's two MPIs"
    mkdir -p several
    cd several
    prints "mpicc.openmpi OPENMPI" configured mpicc.openmpi
    prints "mpicc.openmpi MPICH OPENMPI" configured mpicc.openmpi,mpicc.mpich
    prints "env mpicc.mpich -O1 MPICH OPENMPI" configured "env mpicc.mpich -O1 mpicc.openmpi"
}
check "MPICC names one compiler or several, each with its flags" several_compilers

system_metis() {
    [[ -e /usr/include/metis.h ]] || skip "METIS is not in /usr"
    mkdir -p metis
    cd metis
    exits 0 "$SOURCE/configure" MPICC="$MPICC" METIS_PREFIX=/usr
    has out "checking for METIS... /usr/lib"
}
check "METIS_PREFIX may name the system's prefix" system_metis

finish
