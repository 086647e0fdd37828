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

# installs SOURCE_FOLDER
installs() {
    mkdir -p "$1/build/here"
    (cd "$1/build/here" && ../../configure --prefix="$WORK/prefix-$1" --enable-werror MPICC="$MPICC" &&
        make install)
    rm -rf "$1"
    set_preload "$WORK/prefix-$1/lib/libradixrank.so"
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" ./ranks
}

from_tarball() {
    mkdir tarball
    tar -xf "$BUILD"/radixrank-*.tar.gz -C tarball --strip-components=1
    installs tarball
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

missing() {
    mkdir -p bare
    cd bare
    exits 1 "$SOURCE/configure" MPICC=no-such-mpicc
    has err libmpich-dev
    exits 1 env PKG_CONFIG_LIBDIR=/nonexistent "$SOURCE/configure" MPICC="$MPICC"
    has err libhwloc-dev
}
check "configure names the package that is missing" missing

finish
