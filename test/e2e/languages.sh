#!/bin/bash
# Every language sees the same reordered world.
# shellcheck source=test/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"

runs() { prints "$SIX_MAP" preloaded 6 "${SIX[@]}" "$@"; }

in_cxx() {
    needs_compiler "$MPICXX"
    build bindings.cpp -w
    runs ./bindings
}
check "C++" in_cxx

in_fortran() {
    local flags=(-w -fallow-argument-mismatch "-D$1")
    [[ $MPI_FAMILY != openmpi ]] || flags+=(-DOPEN_MPI)
    build_fortran fortran.F90 "${flags[@]}"
    runs ./fortran
}
check "Fortran with mpif.h" in_fortran MPIF_H
check "Fortran with use mpi" in_fortran USE_MPI
check "Fortran with use mpi_f08" in_fortran USE_F08

through_dlopen() {
    $CC -o load_module "$SOURCE/test/programs/load_module.c" -ldl
    build attributes.c -w -shared -fPIC
    exits 0 preloaded 6 "${SIX[@]}" ./load_module ./attributes
    equal "$(head -n 1 out)" "$SIX_MAP"
}
check "MPI loaded privately with dlopen" through_dlopen

in_python() {
    needs_mpi4py
    runs "${MPI4PY[@]}" "$SOURCE/test/programs/ranks.py"
}
check "mpi4py" in_python

finish
