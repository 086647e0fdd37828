# RR_FIND_MPI: sets MPI_CPPFLAGS and MPI_FAMILY from MPICC, and finds that MPI's other tools.
# The libraries are compiled with CC and CXX, because MPICC would link them to libmpi.
AC_DEFUN([RR_FIND_MPI], [
AC_ARG_VAR([MPICC], [C compiler of the MPI to build for (mpicc)])
AC_ARG_VAR([MPICXX], [its C++ compiler, for the tests])
AC_ARG_VAR([MPIFC], [its Fortran compiler, for the tests])
AC_ARG_VAR([MPIEXEC], [its launcher, for the tests])
AC_CHECK_PROGS([MPICC], [mpicc], [mpicc])

AC_MSG_CHECKING([for the mpi.h of $MPICC])
cat >conftest.c <<EOF
#include <mpi.h>
#if defined OPEN_MPI
family=openmpi
#elif defined MPICH_VERSION && !defined MPI_ABI
family=mpich
#endif
EOF
# conda's wrappers name a compiler that may not be installed; ours can stand in for it.
MPI_ENV=
if ! $MPICC -E conftest.c >conftest.i 2>&AS_MESSAGE_LOG_FD; then
    MPI_ENV="MPICH_CC='$CC' MPICH_CXX='$CXX' MPICH_FC=gfortran"
    MPI_ENV="$MPI_ENV OMPI_CC='$CC' OMPI_CXX='$CXX' OMPI_FC=gfortran"
    eval "$MPI_ENV $MPICC -E conftest.c" >conftest.i 2>&AS_MESSAGE_LOG_FD ||
        AC_MSG_ERROR([$MPICC cannot compile an MPI program.
Install the package libmpich-dev or libopenmpi-dev (mpich-devel or openmpi-devel), or load an MPI
module, and name its compiler: ./configure MPICC=mpicc.mpich], [1])
fi
rr_folder=`sed -n 's|^.* "\(.*\)/mpi\.h".*|\1|p' conftest.i | sed 1q`
MPI_FAMILY=`sed -n 's/^family *= *//p' conftest.i`
rm -f conftest.c conftest.i
test -n "$MPI_FAMILY" ||
    AC_MSG_ERROR([$MPICC belongs to neither MPICH nor Open MPI, nor to an MPI derived from them.])
AC_MSG_RESULT([$rr_folder ($MPI_FAMILY)])
AC_SUBST([MPI_CPPFLAGS], ["-I$rr_folder"])
AC_SUBST([MPI_FAMILY])
AC_SUBST([MPI_ENV])

rr_sibling() { echo "$MPICC" | sed -n "s|mpicc\([[^/ ]]*\).*\$|$[]1\1|p"; }
: "${MPICXX:=`rr_sibling mpicxx`}" "${MPIFC:=`rr_sibling mpifort`}"
: "${MPIEXEC:=`rr_sibling mpiexec`}"
])

# RR_NEED(PREFIX, MODULE, DEBIAN PACKAGE, RPM PACKAGE, CONDA PACKAGE)
AC_DEFUN([RR_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing.
Install the package $3 (Debian, Ubuntu), $4 (RHEL) or $5 (conda-forge).
If it is in a prefix of your own, add that prefix's pkgconfig folders to PKG_CONFIG_PATH.])])])
