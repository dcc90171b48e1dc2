# Loaded by every command-line test. Each test starts in an empty folder of its own, with the built
# programs on its PATH and a fixed clock.
# shellcheck disable=SC2034  # the tests use these variables

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${JLSIFT_BUILD:-$ROOT/build}
SAMPLES=$ROOT/samples
TOOLS=$ROOT/tests/tools
SHARED=${JLSIFT_SHARED:-$ROOT/../shared}

# The system's python3 starts ten times as fast as a version manager's stand-in for it.
export PATH=$BUILD:/usr/bin:$PATH
# JLSIFT_TEST_OPTIONS, such as --jobs=1, are added to every call of jlsift.
[[ ! ${JLSIFT_TEST_OPTIONS-} ]] || export PATH=$TOOLS/with-options:$PATH JLSIFT_BUILD=$BUILD
export SOURCE_DATE_EPOCH=1778751000 # 2026-05-14T09:30:00Z
export PYTHONDONTWRITEBYTECODE=1
# A make that a test runs is no part of the one that runs the tests.
unset MAKEFLAGS MAKELEVEL MFLAGS


setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Skips a test that needs the public test data, where that is absent.
need_shared() {
    [[ -d $SHARED/corpus ]] || skip "no test data in $SHARED"
}

# Puts the programs of tests/requirements.txt, and a python3 that has its libraries, on the PATH.
need_python_tools() {
    [[ -e $ROOT/build-python/requirements.txt ]] || skip "tests/tools/install-python-tools has not run"
    PATH=$ROOT/build-python/bin:$PATH
}

# has_feature NAME: whether config.h defines HAVE_NAME. CI runs each file of tests that calls this
# in a build without the optional libraries too.
has_feature() {
    grep -q "define HAVE_$1 1" "$BUILD/config.h"
}

need_feature() {
    has_feature "$1" || skip "built without $1"
}

# has_sanitizer [KIND]: whether the build has that kind of sanitizer, or else any.
has_sanitizer() {
    grep -q "^CFLAGS.*-fsanitize=${1:-}" "$BUILD/Makefile"
}

# no_sanitizer WHAT [KIND]: skips under it. bats cannot skip from a subshell, or from setup_file.
no_sanitizer() {
    ! has_sanitizer "${2:-}" || skip "$1 cannot go with a sanitizer"
}

# same ACTUAL EXPECTED
same() {
    [[ $1 == "$2" ]] && return
    printf 'expected: %s\n     got: %s\n' "$2" "$1" >&2
    return 1
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] && return
    printf 'expected to find: %s\n              in: %s\n' "$2" "$1" >&2
    return 1
}

# lacks TEXT PART
lacks() {
    [[ $1 != *"$2"* ]] && return
    printf 'did not expect: %s\n            in: %s\n' "$2" "$1" >&2
    return 1
}

# eventually COMMAND...: waits up to 20 seconds for it to succeed.
eventually() {
    for _ in {1..400}; do
        "$@" && return
        sleep 0.05
    done
    echo "never happened: $*" >&2
    return 1
}
