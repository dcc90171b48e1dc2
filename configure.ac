AC_INIT([jlsift], [1.0.0])
AC_CONFIG_SRCDIR([src/json/tape.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
PKG_PROG_PKG_CONFIG

dnl JLSIFT_TRY_FLAGS(VARIABLE, FLAGS): appends each flag that compiles and links without a warning.
AC_DEFUN([JLSIFT_TRY_FLAGS], [
for flag in $2; do
    AC_MSG_CHECKING([whether $CC takes $flag])
    saved_cflags=$CFLAGS
    CFLAGS="$CFLAGS -Werror $flag"
    AC_LINK_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
        [AC_MSG_RESULT([yes]); $1="[$]$1 $flag"], [AC_MSG_RESULT([no])])
    CFLAGS=$saved_cflags
done
AC_SUBST([$1])])

JLSIFT_TRY_FLAGS([WARNING_CFLAGS], [-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 \
    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wvla -Wundef \
    -Wno-missing-field-initializers])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

AC_ARG_ENABLE([hardening],
    [AS_HELP_STRING([--disable-hardening], [leave hardening flags to CFLAGS and LDFLAGS])])
AS_IF([test "$enable_hardening" != no], [
    JLSIFT_TRY_FLAGS([HARDENING_CFLAGS],
        [-fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=2])
    JLSIFT_TRY_FLAGS([LINK_FLAGS], [-Wl,-z,relro -Wl,-z,now])])
JLSIFT_TRY_FLAGS([LINK_FLAGS], [-Wl,--as-needed])
dnl The objects go into the shared library too, so a distribution's -fPIE must not have the last word.
AS_CASE([$CFLAGS], [*-fPIE*|*-fpie*], [CFLAGS="$CFLAGS -fPIC"])

PKG_CHECK_MODULES([CORE], [yajl >= 2.1 zlib gmp libxxhash >= 0.8])
PKG_CHECK_MODULES([SCHEMA], [libpcre2-8 >= 10.33 liburiparser yaml-0.1 >= 0.2.5])
AC_CHECK_LIB([unistring], [u8_check], [CORE_LIBS="$CORE_LIBS -lunistring"],
    [AC_MSG_ERROR([libunistring is needed])])
AC_CHECK_LIB([csv], [csv_parse], [AC_SUBST([CSV_LIBS], [-lcsv])],
    [AC_MSG_ERROR([libcsv is needed])])

dnl JLSIFT_OPTIONAL(NAME, PREFIX, MODULE, PURPOSE, [CHECK]): a library that is used if it is there.
dnl CHECK stands in for pkg-config, and sets have_NAME.
AC_DEFUN([JLSIFT_OPTIONAL], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [build without $4])])
have_$1=no
AS_IF([test "$with_$1" != no],
    [m4_default([$5], [PKG_CHECK_MODULES([$2], [$3], [have_$1=yes], [:])])])
AS_IF([test "$have_$1" = yes], [AC_DEFINE([HAVE_$2], [1], [Define for $4.])],
    [test "$with_$1" = yes], [AC_MSG_ERROR([$3 is needed for --with-$1])],
    [AC_MSG_NOTICE([building without $4])])
AM_CONDITIONAL([HAVE_$2], [test "$have_$1" = yes])])

JLSIFT_OPTIONAL([idn2], [IDN2], [libidn2], [international host names])
JLSIFT_OPTIONAL([sqlite], [SQLITE], [sqlite3], [SQLite tables])
JLSIFT_OPTIONAL([postgres], [POSTGRES], [libpq >= 14], [PostgreSQL tables])
JLSIFT_OPTIONAL([curl], [CURL], [libcurl >= 7.68], [HTTP endpoints in jlsift-retry])
JLSIFT_OPTIONAL([zstd], [ZSTD], [libzstd >= 1.4], [zstd compression])
JLSIFT_OPTIONAL([lzma], [LZMA], [liblzma], [xz compression])
JLSIFT_OPTIONAL([bzip2], [BZIP2], [libbz2], [bzip2 compression], [AC_CHECK_HEADER([bzlib.h],
    [AC_CHECK_LIB([bz2], [BZ2_bzDecompress], [have_bzip2=yes; AC_SUBST([BZIP2_LIBS], [-lbz2])])])])
JLSIFT_OPTIONAL([isal], [ISAL], [libisal], [ISA-L, which reads gzip faster than zlib])
CORE_CFLAGS="$CORE_CFLAGS $ZSTD_CFLAGS $LZMA_CFLAGS $ISAL_CFLAGS"
CORE_LIBS="$CORE_LIBS $ZSTD_LIBS $LZMA_LIBS $BZIP2_LIBS $ISAL_LIBS"
dnl libpq is not linked, but loaded when a table needs it.
AM_COND_IF([HAVE_POSTGRES], [AC_SEARCH_LIBS([dlopen], [dl])])

dnl Only the tests need cmocka.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [:], [CMOCKA_LIBS=-lcmocka])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
