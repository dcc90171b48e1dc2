#!/usr/bin/env bats
# The scanner changes nothing but speed.

load common

# both_ways ARGUMENT...: every output and the status are the same with and without the scanner.
both_ways() {
    local parser code
    rm -rf scanner yajl
    for parser in scanner yajl; do
        mkdir "$parser"
        code=0
        env -C "$parser" jlsift --parser "$parser" -r rejected -d dead --summary summary "$@" \
            >"$parser/accepted" 2>"$parser/messages" || code=$?
        echo $code >"$parser/status"
    done
    diff -r scanner yajl
    [[ $(<yajl/status) == [01] ]]
    [[ -s yajl/accepted || -s yajl/rejected || -s yajl/dead ]]
}

# check_stops COMPILER...: builds tests/tools/check_stops.c as ./check
check_stops() {
    "$@" -std=c11 -D_GNU_SOURCE -O2 -Wall -Wextra -Wconversion -Werror -I"$ROOT/src" -o check \
        "$TOOLS/check_stops.c" "$ROOT/src/json/stops.c"
}

@test "this processor's form and the portable one find every stop, and pass only UTF-8" {
    check_stops cc
    ./check
}

@test "so does the NEON form" {
    [[ $(command -v qemu-aarch64) && -d /usr/aarch64-linux-gnu/lib ]] ||
        skip "needs clang, qemu-user and Debian's cross libraries for arm64"
    check_stops clang --target=aarch64-linux-gnu -static
    same "$(qemu-aarch64 ./check)" "the vector and portable forms are right"
}

@test "--parser names the two parsers, and leaves the fingerprint alone" {
    run -2 jlsift --parser simd </dev/null
    contains "$output" "scanner or yajl"
    echo '{' >in
    jlsift -q -d default in || :
    jlsift -q -d other --parser yajl in || :
    [[ -s default ]]
    cmp default other
}

@test "the samples and cases give the same bytes both ways" {
    local files=("$SAMPLES"/*/*.{jsonl,log} "$ROOT"/tests/cases/*.jsonl)
    both_ways "${files[@]}"
    both_ways --provider auto --repair "${files[@]}"
    jq -c '.[] | {payload: .}' "$ROOT"/tests/cases/*.jsonl >payloads
    both_ways --payload /payload --repair "$PWD/payloads"
}

@test "the public test data give the same bytes both ways" {
    need_shared
    local corpus=$SHARED/corpus
    both_ways "$corpus"/json-parsing/*.json "$corpus"/{logs,events,model-output}/*
    both_ways --payload /output --repair "$corpus"/model-output/zeroeval-*
    both_ways --payload /raw --repair "$corpus/model-output/uiassert-vlm.jsonl"
    both_ways --provider gemini "$corpus/model-output/gemini-batch.jsonl"
    # As payloads, whole files keep their layout, and what is accepted is written from its tape.
    python3 - "$corpus" >documents <<'END'
import json, pathlib, sys
for path in sorted(pathlib.Path(sys.argv[1]).rglob("*.json")):
    print(json.dumps({"text": path.read_bytes().decode(errors="replace")}))
END
    both_ways --payload /text "$PWD/documents"
}
