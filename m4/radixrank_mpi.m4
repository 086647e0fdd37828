# RR_FIND_MPI: from the compilers in MPICC, sets WITH_MPICH and MPICH_CPPFLAGS, and the same for
# OPENMPI and STANDARD. MPI_FAMILY and the other variables of scripts/describe-mpi describe the first.
# The libraries are compiled with CC and CXX, because MPICC would link them to libmpi.
AC_DEFUN([RR_FIND_MPI], [
AC_ARG_VAR([MPICC], [C compilers of the MPIs to build for, separated by spaces or commas (mpicc)])
AC_ARG_VAR([MPI_LIBRARIES], [their shared libraries, for radixrank bench (as they link them)])
AC_ARG_VAR([MPICXX], [the first MPI's C++ compiler, for the tests])
AC_ARG_VAR([MPIFC], [its Fortran compiler, for the tests])
AC_ARG_VAR([MPIEXEC], [its launcher, for the tests])
AC_CHECK_PROGS([MPICC], [mpicc], [mpicc])

rr_describe() { CC=$CC CXX=$CXX $SHELL "$srcdir/scripts/describe-mpi" "$[]1" 2>&AS_MESSAGE_LOG_FD; }

# Of two compilers for one ABI, the header of the later standard serves both.
rr_add_compiler() {
    AC_MSG_CHECKING([for the mpi.h of $[]1])
    rr_description=`rr_describe "$[]1"` || AC_MSG_ERROR([$[]1 cannot compile an MPI program.
Install the package libmpich-dev or libopenmpi-dev (mpich-devel or openmpi-devel), or load an MPI
module, and name its compiler: ./configure MPICC=mpicc.mpich], [1])
    eval "`echo "$rr_description" | sed 's/^/rr_/'`"
    test -n "$rr_MPI_FAMILY" ||
        AC_MSG_ERROR([$[]1 has neither MPICH's ABI, nor Open MPI's, nor the standard one.])
    AC_MSG_RESULT([$rr_MPI_INCLUDE ($rr_MPI_FAMILY)])
    AS_VAR_COPY([rr_so_far], [rr_version_$rr_MPI_FAMILY])
    if test "$rr_MPI_VERSION" -gt "${rr_so_far:-0}"; then
        AS_VAR_COPY([rr_version_$rr_MPI_FAMILY], [rr_MPI_VERSION])
        AS_VAR_COPY([rr_flags_$rr_MPI_FAMILY], [rr_MPI_CPPFLAGS])
    fi
    rr_libraries="${rr_libraries:+$rr_libraries }$rr_MPI_LIBRARY"
    test -z "$FIRST_MPICC" || return 0
    FIRST_MPICC=$[]1 MPI_FAMILY=$rr_MPI_FAMILY MPI_ENV=$rr_MPI_ENV
    MPI_INCLUDE=$rr_MPI_INCLUDE MPI_CPPFLAGS=$rr_MPI_CPPFLAGS
    : "${MPICXX:=$rr_MPICXX}" "${MPIFC:=$rr_MPIFC}" "${MPIEXEC:=$rr_MPIEXEC}"
}

# A compiler may have flags, or a command such as ccache before it. So the next one starts at a word
# that is a command, or is named like an MPI compiler, once the words so far are a compiler.
FIRST_MPICC= rr_compiler= rr_libraries=
for rr_word in `echo " $MPICC" | sed ':next; s/\( [[^- ,]][[^ ,]]*\),/\1 /; t next'`; do
    rr_name=`basename -- "$rr_word"`
    AS_CASE([$rr_word:$rr_name], [-*], [rr_starts=false], [*:mpi*cc*], [rr_starts=:],
        [rr_starts=false; command -v "$rr_word" >/dev/null && test ! -d "$rr_word" && rr_starts=:])
    if $rr_starts && test -n "$rr_compiler"; then
        AS_CASE([$rr_compiler], [*mpi*cc*], [], [rr_describe "$rr_compiler" >/dev/null || rr_starts=false])
        if $rr_starts; then rr_add_compiler "$rr_compiler" && rr_compiler=; fi
    fi
    rr_compiler="${rr_compiler:+$rr_compiler }$rr_word"
done
rr_add_compiler "$rr_compiler"

: "${MPI_LIBRARIES=$rr_libraries}"
AC_SUBST([MPICH_CPPFLAGS], [$rr_flags_mpich])
AC_SUBST([OPENMPI_CPPFLAGS], [$rr_flags_openmpi])
AC_SUBST([STANDARD_CPPFLAGS], [$rr_flags_standard])
AM_CONDITIONAL([WITH_MPICH], [test -n "$MPICH_CPPFLAGS"])
AM_CONDITIONAL([WITH_OPENMPI], [test -n "$OPENMPI_CPPFLAGS"])
AM_CONDITIONAL([WITH_STANDARD], [test -n "$STANDARD_CPPFLAGS"])
AC_SUBST([FIRST_MPICC])
AC_SUBST([MPI_FAMILY])
AC_SUBST([MPI_INCLUDE])
AC_SUBST([MPI_CPPFLAGS])
AC_SUBST([MPI_ENV])
])

# RR_NEED(PREFIX, MODULE, DEBIAN PACKAGE, RPM PACKAGE, CONDA PACKAGE)
AC_DEFUN([RR_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing.
Install the package $3 (Debian, Ubuntu), $4 (RHEL) or $5 (conda-forge).
If it is in a prefix of your own, add that prefix's pkgconfig folders to PKG_CONFIG_PATH.])])])
