#!/usr/bin/env bats
# The Python module, and the samples of the library. `make check-pip` tests their installation.

load common

export PYTHONPATH=$BATS_FILE_TMPDIR

setup() {
    no_sanitizer "a library that Python loads"
    cd "$BATS_TEST_TMPDIR" || return
}

setup_file() {
    ! has_sanitizer || return 0
    "$ROOT/tests/library/build-module" "$BUILD" "$BATS_FILE_TMPDIR"
    cc -I"$ROOT/src/library" "$SAMPLES/library/check.c" -o "$BATS_FILE_TMPDIR/check" \
        "$BUILD/libjlsift.so.1" -Wl,-rpath,"$BUILD"
}

# same_records KIND FOLDER LEAST
same_records() {
    ln -sf "$BATS_FILE_TMPDIR/check" .
    count=$(python3 "$ROOT/tests/library/same_records.py" "$1" "$2")
    echo "$count records"
    ((count >= $3))
}

@test "the module checks, asks, and is safe across threads and fork" {
    need_python_tools
    python3 "$ROOT/tests/library/test_module.py"
}

@test "the module, the library and the filter give the same records for the cases" {
    same_records cases "$ROOT/tests/cases" 280
}

@test "the module, the library and the filter give the same records for the corpus" {
    need_shared
    same_records corpus "$SHARED/corpus" 2000
}

@test "ask gives the results of jlsift-retry for the guard's cases" {
    same_records guard "$ROOT/tests/cases" 120
}

@test "the sample asks again through the openai client" {
    need_python_tools
    printf '%s\n' '{"say":{"sku":"A1","qty":0}}' '{"say":{"sku":"A1","qty":2}}' >script
    run -0 "$TOOLS/chat-server.py" script env OPENAI_API_KEY=test 'OPENAI_BASE_URL={url}' \
        python3 "$SAMPLES/library/ask.py" "Two of A1, please."
    same "$output" "sku='A1' qty=2"
    same "$(jq -r '[.body.messages[].role] | join(" ")' calls)" $'system user\nsystem user assistant user'
}

@test "the manual's examples print what it says" {
    need_python_tools
    python3 -m doctest "$ROOT/src/python/README.md"
}
