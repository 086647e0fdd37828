AC_PREREQ([2.69])
AC_INIT([radixrank], [0.2.0])
AC_CONFIG_SRCDIR([include/radixrank.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# Autoconf's default adds -g, which takes a third of the time and nine tenths of the space.
: "${CFLAGS=-O2}"
# The command's own code leaves all heavy work to core, and compiles in two thirds of the time at -O1.
AS_VAR_SET_IF([CXXFLAGS], [], [CXXFLAGS='' OPTIMIZATION=-O2 COMMAND_OPTIMIZATION=-O1])
AC_SUBST([OPTIMIZATION])
AC_SUBST([COMMAND_OPTIMIZATION])
AC_PROG_CC
AC_PROG_CXX
AC_PROG_AWK
AC_PROG_RANLIB
AM_PROG_AR
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([Install the package pkg-config.])])
AM_PATH_PYTHON([3.6], [], [AC_MSG_ERROR([Python 3.6 or later is missing. Install the package python3.])])
RR_FIND_MPI

AC_LANG([C++])
rr_cxxflags=$CXXFLAGS
CXXFLAGS="-std=c++17 $CXXFLAGS"
AC_MSG_CHECKING([whether $CXX has C++17])
AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <filesystem>], [return std::filesystem::exists("a");])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_ERROR([$CXX lacks C++17. Install the package g++, or load a module of GCC 9 or later.])])
CXXFLAGS=$rr_cxxflags

# An application may bring an older libstdc++, which would then be the only one in the process.
# libgcc stays shared: an error handler of the application may throw through our frames.
AC_MSG_CHECKING([whether a library can hold its own libstdc++])
rr_ldflags=$LDFLAGS
OWN_LIBSTDCXX=-static-libstdc++
LDFLAGS="$LDFLAGS -fPIC -shared $OWN_LIBSTDCXX"
AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <stdexcept>], [throw std::runtime_error("a");])],
    [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); OWN_LIBSTDCXX=])
LDFLAGS=$rr_ldflags
AC_SUBST([OWN_LIBSTDCXX])

RR_NEED([HWLOC], [hwloc >= 2.1], [libhwloc-dev], [hwloc-devel], [libhwloc])
RR_NEED([LIBCONFIG], [libconfig >= 1.5], [libconfig-dev], [libconfig-devel], [libconfig])
RR_NEED([YAML], [yaml-0.1], [libyaml-dev], [libyaml-devel], [yaml])
RR_FIND_METIS
RR_FIND_SLURM
RR_NEED([JSON], [nlohmann_json >= 3.9], [nlohmann-json3-dev], [json-devel], [nlohmann_json])
RR_NEED([CLI11], [CLI11 >= 2.1], [libcli11-dev], [cli11-devel], [cli11])
PKG_CHECK_MODULES([GTEST], [gtest_main], [rr_gtest=yes], [rr_gtest=no
    AC_MSG_WARN([make check will leave out the unit tests. For them, install the package libgtest-dev.])])
AM_CONDITIONAL([HAVE_GTEST], [test $rr_gtest = yes])

# Libraries in a user's prefix are found without LD_LIBRARY_PATH.
for rr_flag in $HWLOC_LIBS $LIBCONFIG_LIBS $YAML_LIBS $GTEST_LIBS; do
    RUN_PATHS=$RUN_PATHS`echo "$rr_flag" | sed -n 's/^-L/ -Wl,-rpath,/p'`
done
AC_SUBST([RUN_PATHS])

# In a build with AddressSanitizer, the tests must preload its library before ours.
AS_CASE([$CFLAGS], [*-fsanitize=address*], [SANITIZER_PRELOAD=`$CC -print-file-name=libasan.so`])
AC_SUBST([SANITIZER_PRELOAD])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNINGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile radixrank.pc test/environment.sh])
AC_OUTPUT
