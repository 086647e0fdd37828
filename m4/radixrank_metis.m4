# RR_FIND_METIS: sets METIS_CFLAGS, which holds the path of the shared library. It is loaded at run
# time, not linked. METIS has no pkg-config file, so the prefixes of PKG_CONFIG_PATH are searched.
AC_DEFUN([RR_FIND_METIS], [
AC_ARG_VAR([METIS_PREFIX], [where METIS 5 is installed as a shared library])
AC_ARG_VAR([METIS_LIBRARY], [the path to load METIS by, or the name of a copy of it in libdir])
AC_MSG_CHECKING([for METIS])
rr_metis=
rr_multiarch=`$CC -print-multiarch 2>/dev/null`
for rr_prefix in $METIS_PREFIX `echo "$PKG_CONFIG_PATH" | sed 's|/[[^/]]*/pkgconfig||g; s/:/ /g'`; do
    for rr_folder in lib lib64 "lib/$rr_multiarch"; do
        rr_file=$rr_prefix/$rr_folder/libmetis.so
        if test -z "$rr_metis" && test -f "$rr_file" && test -f "$rr_prefix/include/metis.h"; then
            rr_metis=$rr_file METIS_CFLAGS=-I$rr_prefix/include
        fi
    done
done
test -n "$rr_metis$METIS_PREFIX" || rr_metis=`$CC -print-file-name=libmetis.so`
test -f "$rr_metis" || AC_MSG_ERROR([libmetis.so is missing.
Install the package libmetis-dev (Debian, Ubuntu), metis-devel (RHEL) or metis (conda-forge).
If it is in a prefix of your own, name that prefix in METIS_PREFIX.], [1])
# By its soname, which nodes without the development package have too.
rr_soname=`objdump -p "$rr_metis" | sed -n 's/^ *SONAME *//p'`
rr_metis=`cd "${rr_metis%/*}" && pwd -P`/${rr_soname:-libmetis.so}
rr_metis=${METIS_LIBRARY:-$rr_metis}
AC_MSG_RESULT([$rr_metis])
AC_SUBST([METIS_CFLAGS], ["$METIS_CFLAGS -DMETIS_LIBRARY='\"$rr_metis\"'"])
])
