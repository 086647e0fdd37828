# RR_FIND_SLURM: sets SLURM_CPPFLAGS and the conditional WITH_SLURM. The plugin links no library.
AC_DEFUN([RR_FIND_SLURM], [
AC_ARG_WITH([slurm], [AS_HELP_STRING([--with-slurm@<:@=DIR@:>@],
    [build the Slurm plugin, for the Slurm installed in DIR (default: if slurm/spank.h is found)])],
    [], [with_slurm=check])
AC_MSG_CHECKING([whether to build the Slurm plugin])
rr_slurm=no rr_header=slurm/spank.h SLURM_CPPFLAGS=
# By its full path, lest the system's header stand in for one that DIR lacks.
AS_CASE([$with_slurm], [yes|no|check], [],
    [SLURM_CPPFLAGS=-I$with_slurm/include rr_header=$with_slurm/include/slurm/spank.h])
AS_IF([test "$with_slurm" != no], [
    rr_cppflags=$CPPFLAGS
    CPPFLAGS="$SLURM_CPPFLAGS $CPPFLAGS"
    AC_LANG_PUSH([C])
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([#include <$rr_header>])], [rr_slurm=yes],
        [rr_slurm="no, there is no $rr_header"])
    AC_LANG_POP([C])
    CPPFLAGS=$rr_cppflags])
AC_MSG_RESULT([$rr_slurm])
AS_IF([test "$rr_slurm" != yes && test "$with_slurm" != no && test "$with_slurm" != check],
    [AC_MSG_ERROR([$rr_header is missing.
Install the package libslurm-dev (Debian, Ubuntu) or slurm-devel (RHEL).
If Slurm is in a prefix of its own, give its full path to --with-slurm.], [1])])
AC_SUBST([SLURM_CPPFLAGS])
AM_CONDITIONAL([WITH_SLURM], [test "$rr_slurm" = yes])
])
