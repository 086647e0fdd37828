#!/bin/bash
# The archive and the wheel that scripts/bundle has left in build/ work wherever they are put, on
# Debian's two MPIs, and beside a program's own copies of their libraries.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/support/tap.sh"
VERSION=$(sed -n 's/^AC_INIT(\[radixrank\], \[\([^]]*\)\].*/\1/p' "$SOURCE/configure.ac")
ARCH=$(uname -m)
NAME=radixrank-$VERSION-linux-$ARCH
WHEEL=$SOURCE/build/radixrank-$VERSION-py3-none-manylinux2014_$ARCH.manylinux_2_17_$ARCH.whl
TOOLS=$SOURCE/build/bundle/tools

# use_installation FOLDER
use_installation() {
    PATH=$1/bin:$PATH
    set_preload "$1/lib/libradixrank.so"
}

for mpi in mpich openmpi; do
    use_mpi mpicc.$mpi
    build ranks.c
    mv ranks ranks.$mpi
done
use_mpi mpicc.mpich

# Settings that take every library: the config file libconfig, the network libyaml, and finding the
# slots hwloc.
printf '%s\n' "- topology: t" "  tree:" "    switches:" "    - {switch: s, nodes: '$(hostname)'}" >topology.yaml
printf '%s\n' "hierarchy = [2, 3];" 'order = "spread";' >six.cfg
printf '%s\n' 'order = "packed";' 'network = "topology.yaml";' >network.cfg
{
    printf '%s\n' "%%MatrixMarket matrix coordinate integer general" "64 64 64"
    for rank in {0..63}; do echo $((rank + 1)) $(((rank * 7 + 3) % 64 + 1)) $((100 + rank)); done
} >traffic.mtx
MAP=(map --hierarchy "4,16" --matrix traffic.mtx --output traffic.map)

unpacked() {
    mkdir first
    tar -xf "$SOURCE/build/$NAME.tar.gz" -C first
    equal "$(ls -A first)" "$NAME"
    use_installation "$WORK/first/$NAME"
    prints "$SIX_MAP" preloaded 6 "${SIX[@]}" ./ranks.mpich
}
check "the archive is one folder, which works where it is unpacked" unpacked

BUNDLE=$WORK/elsewhere/moved
mkdir elsewhere
mv "first/$NAME" "$BUNDLE"
use_installation "$BUNDLE"

contents() {
    cd "$BUNDLE"
    ls {lib/libradixrank-runtime,libexec/radixrank/radixrank-bench}-{mpich,openmpi,standard}.so \
        include/radixrank.{h,f90} share/man/man{1/radixrank.1,1/radixrank-run.1,3/radixrank.3,7/radixrank.7} \
        share/doc/radixrank/{README,docs/tutorial.md}
    cd "$WORK"
    prints "$BUNDLE/lib/libradixrank.so" radixrank --print-library
}
check "it has a runtime for each ABI, the headers and the documents" contents

slurm_plugin() {
    ls "$BUNDLE/share/radixrank/slurm/spank.c"
    [[ ! -e $BUNDLE/lib/slurm ]]
    $CC -E - <<<'#include <slurm/spank.h>' >/dev/null || skip "no slurm/spank.h"
    $CC -shared -fPIC -o radixrank.so "$BUNDLE/share/radixrank/slurm/spank.c"
}
check "it has the Slurm plugin as source, which one command builds" slurm_plugin

reorders() {
    use_mpi "mpicc.$1"
    prints "$SIX_MAP" preloaded 6 RADIXRANK_CONFIG=six.cfg "./ranks.$1"
    prints "$SIX_MAP" radixrank run --hierarchy 2,3 --order spread -- \
        timeout 120 "$MPIEXEC" -n 6 "./ranks.$1"
}
for mpi in mpich openmpi; do
    check "moved, it reorders ranks on $mpi, from a config file and by the command" reorders $mpi
done

benchmarks() {
    use_mpi "mpicc.$1"
    exits 0 env LD_PRELOAD="$BARE" timeout 120 radixrank bench --hierarchy 2,2 --comm-size 2 --time 0.005 \
        --orders spread --collectives alltoall --sizes 1K --output "bench.$1" -- "$MPIEXEC" -n 4
    equal "$(realpath "$(json "bench.$1/bench.json" 'd["mpi_library"]')")" "$(realpath "$(libmpi_of "ranks.$1")")"
}
for mpi in mpich openmpi; do
    check "bench finds the library of $mpi, and runs on it" benchmarks $mpi
done

site_config() {
    mkdir "$BUNDLE/etc"
    trap 'rm -r "$BUNDLE/etc"' EXIT
    cp topology.yaml "$BUNDLE/etc"
    echo 'network = "topology.yaml";' >"$BUNDLE/etc/radixrank.cfg"
    local source="site config: $BUNDLE/etc/radixrank.cfg:1: network = 'topology.yaml'"
    exits 0 preloaded 2 RADIXRANK_ORDER=packed RADIXRANK_VERBOSE=1 ./ranks.mpich
    one_message "$source"
    exits 0 radixrank doctor
    has out "$source"
}
check "a job and the command read etc/radixrank.cfg" site_config

# with_module NAME SCRIPT
with_module() {
    MODULEPATH=$BUNDLE/share/modulefiles PATH=/usr/bin:/bin HOME=$WORK LMOD_IGNORE_CACHE=1 LD_PRELOAD=$BARE \
        timeout -k 5 300 bash -c "source $LMOD_INIT; module load $1 && $2"
}

modules() {
    local LMOD_INIT=/usr/share/lmod/lmod/init/bash line="$MPIEXEC -n 6 ./ranks.mpich"
    [[ -e $LMOD_INIT ]] || skip "no Lmod"
    prints "$SIX_MAP" with_module radixrank "${SIX[*]} $line"
    prints 0,1,2,3,4,5 with_module radixrank-tools "${SIX[*]} $line"
    prints "$SIX_MAP" with_module radixrank-tools "radixrank run --hierarchy 2,3 --order spread -- $line"
}
check "its modules follow it, and only one of them preloads" modules

# calls_metis FILE...: the loader's log shows that we looked up a function in the bundle's METIS.
calls_metis() { grep -q "to $BUNDLE/[^ ]*metis.so .*METIS_PartGraph" "$@"; }

command_finds_metis() {
    exits 0 env LD_DEBUG=bindings LD_DEBUG_OUTPUT=command.bindings timeout 120 radixrank "${MAP[@]}"
    lacks err radixrank:
    calls_metis command.bindings.*
}
check "the command maps with the bundle's METIS" command_finds_metis

# METIS is used only for more than 32 ranks.
job_finds_metis() {
    build pairs.c
    local job=(33 "RADIXRANK_HIERARCHY=3,11")
    preloaded "${job[@]}" RADIXRANK_RECORD=pairs.rec ./pairs 7 10
    exits 0 preloaded "${job[@]}" RADIXRANK_ORDER=auto RADIXRANK_PROFILE=pairs.rec \
        LD_DEBUG=bindings LD_DEBUG_OUTPUT=job.bindings ./pairs 7 10
    lacks err radixrank:
    calls_metis job.bindings.*
}
check "so does a job" job_finds_metis

# The bundle's libxml2 reads it; hwloc's own parser knows no comments.
xml_topology() {
    sed '2a <!-- a comment -->' "$SOURCE/test/support/four_gpus.xml" >node.xml
    exits 0 radixrank explain --topology node.xml --order packed
    has out node:1,socket:2,thread:2
}
check "the command reads an XML topology" xml_topology

# uses_every_library PROGRAM [NAME=VALUE...]
uses_every_library() {
    prints "$SIX_MAP" preloaded 6 RADIXRANK_CONFIG=six.cfg "${@:2}" "$1"
    prints 0,1 preloaded 2 RADIXRANK_CONFIG=network.cfg "${@:2}" "$1"
}

own_symbols() {
    use_mpi "mpicc.$1"
    build ranks.c "$SOURCE/test/support/namesakes.c" -D_GNU_SOURCE -rdynamic -ldl
    uses_every_library ./ranks
}
for mpi in mpich openmpi; do
    check "a program with its own hwloc_*, config_* and yaml_* functions, on $mpi" own_symbols $mpi
done

# Libraries that have our dependencies' sonames, and little else. MPI itself loads libhwloc.so.15.
SONAMES=(libconfig.so.11 libyaml-0.so.2 libmetis.so libiconv.so.2)
mkdir own
for soname in "${SONAMES[@]}"; do
    build_preload namesakes -Wl,-soname,"$soname"
    mv namesakes.so "own/$soname"
done

# Prints each symbol that the loader bound between the bundle and another file, but for those of
# glibc and libgcc_s, and the shim's, whose job is to stand between a program and MPI.
shared_symbols() {
    awk -v ours="$BUNDLE/" '$2 == "binding" && (index($4, ours) == 1) != (index($7, ours) == 1) &&
        $7 !~ /\/(libc|libm|libdl|libpthread|librt|libgcc_s|ld-linux[^\/]*)\.so/ &&
        $4 " " $7 !~ /\/libradixrank\.so/ && $11 !~ /^.(P?MPI|ompi)_/ && $12 !~ /GLIBC_/' "$@"
}

own_libraries() {
    build ranks.c -Wl,--no-as-needed,-rpath,"$WORK/own" own/* -lhwloc -l:libstdc++.so.6
    uses_every_library ./ranks LD_BIND_NOW=1 LD_DEBUG=bindings LD_DEBUG_OUTPUT=own.bindings
    cat own.bindings.* >bindings
    grep -q "binding file $BUNDLE/lib/libradixrank-runtime.*hwloc_topology_init" bindings
    shared_symbols bindings >shared
    lacks shared .
}
check "a program that links libraries of the same sonames, and libstdc++, shares no symbol" own_libraries

own_libraries_later() {
    build loads_later.c -D_GNU_SOURCE -Wl,-rpath,"$WORK/own" -ldl
    prints "$(printf '%s\n' "$SIX_MAP" "${SONAMES[@]/#/$WORK/own/}")" \
        preloaded 6 RADIXRANK_CONFIG=six.cfg ./loads_later "${SONAMES[@]}"
}
check "a program that loads them after MPI_Init gets its own" own_libraries_later

linked() {
    printf '#include <radixrank.h>\n#include <stdio.h>\nint main(void) { puts(radixrank_version()); }' >v.c
    # shellcheck disable=SC2046
    $MPICC -o v v.c $(PKG_CONFIG_PATH=$BUNDLE/lib/pkgconfig pkg-config --cflags --libs radixrank)
    prints "$VERSION" ./v
}
check "a program links through pkg-config" linked

# The C library that scripts/bundle built against, with its loader. libgcc_s comes with the compiler.
oldest_glibc() {
    local glibc=$TOOLS/$ARCH-conda-linux-gnu/sysroot/lib64 libraries=("$BUNDLE"/lib/libradixrank{,-runtime*}.so)
    exits 0 timeout 120 env LD_PRELOAD="${libraries[*]}" LD_BIND_NOW=1 LD_DEBUG=bindings LD_DEBUG_OUTPUT=old.bindings \
        "$glibc/ld-2.17.so" --library-path "$glibc:$TOOLS/lib" "$BUNDLE/bin/radixrank" "${MAP[@]}"
    lacks err .
    has old.bindings.* "to $glibc/libc.so.6"
    calls_metis old.bindings.*
}
check "the libraries load on glibc 2.17, and the command maps there" oldest_glibc

licences() {
    local folder=$BUNDLE/share/doc/radixrank/licences work words library
    while read -r work words; do
        cat "$folder/$work"/* >texts
        has texts "$words"
        has "$folder/README" "$work "
    done <<'END'
libhwloc Inria
libconfig GNU LESSER GENERAL PUBLIC LICENSE
yaml Kirill Simonov
metis Apache License
libxml2-16 Daniel Veillard
libiconv GNU LESSER GENERAL PUBLIC LICENSE
libzlib Jean-loup Gailly
libstdc++ GCC RUNTIME LIBRARY EXCEPTION
libstdc++ 17. Interpretation of Sections 15 and 16.
nlohmann_json Niels Lohmann
cli11 University of Cincinnati
mpich Argonne
openmpi Indiana University
END
    for library in "$BUNDLE"/lib/*.so*; do
        [[ $library == */libradixrank@(|-metis|-runtime*).so ]] || has "$folder/README" "lib/${library##*/}"
    done
}
check "each dependency has its licence text" licences

files_in() { find "$1" ! -type d ! -name '*.pyc' -o -name '*radixrank*' | sort; }

wheel() {
    "$PYTHON" -m venv venv
    files_in venv >before
    venv/bin/pip install --quiet --no-index "$WHEEL"
    PATH=$WORK/venv/bin:$PATH
    prints "$WORK/venv/lib/libradixrank.so" radixrank --print-library
    reorders mpich
    reorders openmpi
    BUNDLE=$WORK/venv command_finds_metis
    venv/bin/pip uninstall --quiet --yes radixrank
    files_in venv | diff before -
}
check "the wheel installs the command, which runs a job, and uninstalls without a trace" wheel

refuses_unportable() {
    mkdir -p bad/lib
    echo 'void *dlopen(const char *, int); void config_init(void); const char *home = "/build/here/etc";
          void hwloc_own(void) { dlopen(home, 0); config_init(); }' >bad.c
    $CC -shared -fPIC -o bad/lib/libbad.so bad.c -Wl,-rpath,/opt/lib own/libconfig.so.11
    exits 1 env PYTHONPATH="$SOURCE" "$TOOLS/bin/python" -B -m scripts.bundling.verify bad 2.17 /build/here
    has err "needs GLIBC_2.34" "run path '/opt/lib'" "needs libconfig.so.11" "imports config_init" \
        "exports hwloc_own" "holds the path /build/here"
}
check "scripts/bundle's own check refuses a library that would not run everywhere" refuses_unportable

without_conda() {
    mkdir few
    ln -s "$(type -P dirname)" "$(type -P uname)" few
    exits 1 env PATH="$WORK/few" "$SOURCE/scripts/bundle"
    has err "no micromamba, mamba or conda"
}
check "scripts/bundle says what to install" without_conda

finish
