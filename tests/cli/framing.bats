#!/usr/bin/env bats
# --frame and --each: input that is not one record to a line.

load common

# sifts INPUT EXPECTED OPTION...: INPUT is for printf %b. EXPECTED has each accepted value and each
# letter's reason, and then the exit status.
sifts() {
    local status=0
    printf '%b' "$1" | jlsift -q --all "${@:3}" >records 2>messages || status=$?
    same "$(jq -r '.reason // (.value | tojson)' records | paste -sd ' ') => $status" "$2"
}

values() {
    sifts "$1" "$2" --frame values "${@:3}"
}

each() {
    sifts "$2" "$3" --each "$1" "${@:4}"
}

# cri EXPECTED LINE...: a line that starts with `out` or `err` is given a time.
cri() {
    sifts "$(printf '%s\\n' "${@:2}" | sed -E 's/(^|\\n)(out|err) /\12026-03-01T10:00:00.1Z std\2 /g')" \
        "$1" --frame cri
}

letters() {
    jq -c "select(.reason) | $1" records | paste -sd ' '
}

@test "the shared cases" {
    run -0 "$TOOLS/cases.py" "$ROOT/tests/cases/inputs.jsonl" --only='--frame|--each'
}

@test "values may be glued or spaced in any way, and be of any type" {
    values '{"a":"}{\\""}{"a":[]}[1]"x" 1.5\ttrue\rnull\n\n-2' '{"a":"}{\""} {"a":[]} [1] "x" 1.5 true null -2 => 0'
    values '\xef\xbb\xbf{\r\n "a": 1\r\n}\r\n\xef\xbb\xbf{"a":2}\r\n' '{"a":1} {"a":2} => 0'
    values ' \n' ' => 0'
}

@test "a record comes out on one line, with its tokens unchanged" {
    run -0 jlsift --frame values <<<$'{\r\n "a b" : [ 1.50, 1E3,\n"\\u00e9 \\" \\/" ]\n}{"kept": "as is"}'
    same "$output" '{"a b":[1.50,1E3,"\u00e9 \" \/"]}
{"kept": "as is"}'
}

@test "a record's place is where it began, and equal records on a line have different keys" {
    values '{"a":1}{"a":1}\n  {\n"a":1}' '{"a":1} {"a":1} {"a":1} => 0'
    same "$(jq -c '[.line, .offset, .frame]' records | xargs)" '[1,0,values] [1,7,values] [2,17,values]'
    same "$(jq .key records | sort -u | wc -l)" 3
    same "$(jq -r .key records | sed -n 2p)" "$(printf '%s\0%s\0%s' - 1:7 '{"a":1}' | xxh128sum | cut -c -32)"
}

@test "a record whose brackets and quotes are in order costs only itself" {
    values '{"a":NaN,"b":{"c":1}}{"a":2}' 'syntax {"a":2} => 0'
    each '' '[{"a":oops},{"a":"\\x"},{"a":1,},3]' 'syntax syntax syntax 3 => 0'
    values '{\n "a": True,\n}{"a":2}' '{"a":true} {"a":2} => 0' --repair
}

@test "after a broken record, reading resumes at a bracket in the first column" {
    values '{\n "a" 1,\n "b": {"c":1}\n}\n{"a":2}\n' 'syntax {"a":2} => 0'
    same "$(letters '[.raw, .fragment]')" '["{\n \"a\" 1,\n \"b\": {\"c\":1}\n}",true]'
    values '{"a":"cut,\n{"a":2}\n{"a":3,\n{"a":4}\n' 'truncated {"a":2} truncated {"a":4} => 0'
    values 'Traceback:\n  {"in":1}\n{"a":2}\n404 not found\n[3]\n' 'syntax {"a":2} syntax [3] => 0'
    values '{"a":1}{' '{"a":1} truncated => 0'
    lacks "$(letters .errors)" --frame
}

@test "failing that, the rest is one letter and the input is damaged" {
    values '{"a":1}{"a":"cu{"b":{"c":1}}{"a":3}' '{"a":1} syntax => 3' --summary summary
    same "$(letters .raw)" '"{\"a\":\"cu{\"b\":{\"c\":1}}{\"a\":3}"'
    contains "$(<messages)" "line 1 (offset 7)"
    same "$(jq -r '.inputs[0].status' summary)" damaged
}

@test "no part of a broken record is accepted" {
    values '{"a":{"x":1}},"b":{"c":1}}' 'syntax => 3'
    values '{\n  "a": 1,\n    "x": 1\n  }\n}\n{"a":2}' 'syntax {"a":2} => 0'
    values '{\n"a" 1,\n"b": [\n{"c":1},\n{"c":2}\n]\n}\n{"a":2}' 'syntax {"a":2} => 0'
    values '[\n{"c":1}\n{"c":2}\n]\n' 'truncated syntax => 3'
    values '    {"c":1}\n  ]\n}\n{"a":2}' 'syntax {"a":2} => 0'
    values '{\n"a": 1,\n"x": 1\n}\n}\n{"a":2}' 'syntax {"a":2} => 0'
    values '{\n"a": 1\n}\n,"b": 2\n}\n{"a":2}' 'syntax {"a":2} => 0'
    values '[\n1\n]\n]\n{"a":2}' 'syntax {"a":2} => 0'
    each '' '[{"a":{"x":1}},"b":{"c":1}}]' 'syntax => 3'
    each /R '{"R":[{"a":1},\n{"R":[{"a":2}]}\n{"R":[{"a":3}]}\n' '{"a":1} syntax {"a":3} => 0'
    values '[oops,{"c":1}]' 'syntax => 0' --repair=prose
}

@test "nor is it on replay, with repairs, or by jlsift-retry" {
    printf '{"c":1}, "b"\n{"c":2} ]\n[oops,{"c":3}]\n' | jlsift -q --frame values -d dead
    echo '{"R":[],"R":[{"c":4}]} {"c":5}' | jlsift -q --each /R -r dead -d dead
    printf '{"c":6}\n2026-03-01T10:00:00Z stdout P {"c":7}\n' | jlsift -q --frame cri -d dead
    echo '{"type":"object"}' >schema
    run -0 jlsift --replay -s schema --repair --repair=prose --allow-duplicate-keys -r left -d left dead
    same "$output" "jlsift: 0 of 7 letters are now accepted"
    grep '"fragment":true' dead >fragments
    run -0 jlsift-retry -q --repair --command 'touch called' -r again -d again fragments
    same "$output" ""
    cmp fragments again
    [[ ! -e called ]]
}

@test "a whole record's letter has its own bytes, and is replayed, reported and scored" {
    echo '{"properties":{"qty":{"minimum":1}}}' >schema
    printf '[{"id":1,"qty":1},{\n "id": 2,\n "qty": 0\n}]' >in
    jlsift -s schema --each '' --id /id --all in >records
    same "$(jlsift-report --raw records)" $'{\n "id": 2,\n "qty": 0\n}'
    contains "$(jlsift-report records)" '^^^^^^^^'
    echo '{}' >loose
    same "$(jlsift -q --replay -s loose --each '' --emit value records)" '{"id":2,"qty":0}'
    same "$(jlsift -q --replay -s loose records | jq .key)" "$(letters .key)"
    same "$(jlsift-retry -q -s loose --each '' --command false --emit value records | tail -n 1)" '{"id":2,"qty":0}'
    printf '{"id":%d,"expected":{"id":%d,"qty":1}}\n' 1 1 2 2 >gold
    run -0 jlsift-eval --gold gold records
    contains "$output" 50
}

@test "--each finds its array in every value, among other members and however its key is spelt" {
    each /R '{"R":[1,2]}{"a":{"R":[0]},"\\u0052":[3],"z":[0]}\n{"R":[]}' '1 2 3 => 0'
    each /a~1b/1/c '{"a/b":[{"c":[0]},{"c":[[1],"x"]},{"c":[0]}]}' '[1] "x" => 0'
    each /0 '[[1],[0]] {"0":[2]}' '1 2 => 0'
    each / '{"":[1]}' '1 => 0'
}

@test "a value without that array is a letter" {
    each /R '{"Rs":[{"a":1}]} {"R":{"a":1}} 7 [1] {"R":[1]}' 'no-payload no-payload no-payload no-payload 1 => 0'
    contains "$(head -n 1 records)" '--each /Rs would find one'
    contains "$(jlsift-report records)" "Check that --each"
    same "$(letters .raw | cut -d ' ' -f 2,3)" '"{\"R\":{\"a\":1}}" "7"'
}

@test "an envelope that is wrong outside its array is a letter too" {
    each /R '{"a":oops,"R":[1]}{"R":[2],"z":"\xff"}{"R":[3,]}' '1 syntax 2 encoding 3 syntax => 0'
    each '' '[1,2,] [3]' '1 2 syntax 3 => 0'
    same "$(letters '.errors[0].rule')" '"trailing-comma"'
    each /R '{"R":[1],"R":[2]}' '1 duplicate-key => 0'
    same "$(letters .raw)" '"{\"R\":[],\"R\":[2]}"'
    each /R '{"R":[1]] "z":2}\n{"R":[2]}' '1 syntax 2 => 0'
    each /R '{"a" 1,"R":[1]}' 'syntax => 3'
}

@test "an array that is cut off is damaged, and a last number may have lost digits" {
    each /R '{"R":[{"a":1},' '{"a":1} truncated => 3'
    each /R '{"R":[{"a":1}]' '{"a":1} truncated => 3'
    each '' '[1,23' '1 truncated => 3'
}

@test "within an array, reading resumes at an element that is indented as the broken one was" {
    each '' '[\n  {\n    "a" [\n      {"c":1}\n    ]\n  },\n  {\n    "a": 2\n  }\n]' 'syntax {"a":2} => 0'
    each '' '[\n{"a":["cut\n{"a":2},\n{"a":3}\n]' 'truncated {"a":2} {"a":3} => 0'
    each '' '[\n{\n"a" 1,\n"b": [\n{"c":1},\n{"c":2}\n]\n}\n]' 'syntax => 3'
}

@test "a container's pieces are joined for each stream" {
    cri '{"e":1} {"a":"é x"} {"e":2} => 0' 'out P {"a":"\xc3' 'err F {"e":1}\r' 'err P {"e"' \
        'out P \xa9 ' 'out F x"}' 'out F' 'out F ' '' 'err F:x :2}'
    same "$(jq .line records | xargs)" '2 1 3'
}

@test "what is not a container's whole message is a letter" {
    cri 'syntax syntax {"a":2} truncated => 0' '{"a":1}' 'out F text' 'out F {"a":2}' 'err P {"a":3}'
    same "$(letters '.errors[0].rule')" '"not-cri" "prose" "missing-piece"'
    contains "$(jlsift-report records)" "lacks a piece"
    contains "$(jlsift-report records)" "runtime's prefix"
    cri 'syntax truncated => 0' 'out P {"a":"x' '2026-03-0 damaged' 'out F z"}'
}

@test "a container log whose lines end in CR alone is told so" {
    for tag in F P; do
        printf "2026-03-01T10:00:00Z stdout $tag %s\r" '{"a":1}' '{"a":2}' >in
        for frame in cri lines; do
            contains "$(jlsift --frame $frame -d dead in 2>&1)" "end in CR alone"
        done
        contains "$(jlsift -q --frame cri --max-line 40 --all in)" "end in CR alone"
    done
}

@test "records are not joined across damage to an archive" {
    { printf '{"a":1}{"a":"x' | gzip; echo junk; printf 'y"}\n{"a":2}' | gzip; } >in.gz
    run -3 --separate-stderr jlsift --frame values --all in.gz
    same "$(jq -c '.reason // .value' <<<"$output" | xargs)" '{a:1} truncated syntax {a:2}'
    printf '2026-03-01T10:00:00Z stdout %s\n' 'P {"a":"x' 'F y"}' >log
    { head -n 1 log | gzip; echo junk; tail -n 1 log | gzip; } >log.gz
    run -3 --separate-stderr jlsift --frame cri --all log.gz
    same "$(jq -r .reason <<<"$output" | xargs)" 'truncated truncated'
}

@test "--max-line counts a record, and --spill keeps it" {
    long=\"$(head -c 300000 /dev/zero | tr '\0' x)\"
    printf '[1,%s,"just too long",%s,2]' "$long" "$long" >array
    printf '2026-03-01T10:00:00Z std%s\n' "out P $long" "err P $long" 'out F' 'err F' >log
    run -0 jlsift --each '' --max-line 10 --spill spill -d dead array
    same "$output" $'1\n2'
    run -0 jlsift --frame cri --max-line 10 --spill spill -d dead log
    jlsift-report --raw dead | cmp - <(printf '%s\n' "$long" '"just too long"' "$long"{,,})
    same "$(find spill -type f | wc -l)" 5
}

@test "threads and pipes change nothing" {
    { echo '{"R":['; seq -f '{"n":%.0f},' 200000; echo '0]}'; } >in
    jlsift --each /R --max-line 20 --emit record -j 1 <in >one
    gzip -1 <in | jlsift --each /R --max-line 20 --emit record -j 4 | cmp - one
    same "$(wc -l <one)" 200001
}

@test "a record on a pipe comes out at the end of its line" {
    mkfifo pipe
    jlsift --frame values <pipe >out 3>&- &
    { printf '{\n "a": 1\n}\n' && eventually grep -q '{"a":1}' out; } >pipe
    wait
}

@test "the options are checked, and are in the fingerprint only when used" {
    run -2 jlsift --frame json
    contains "$output" "is not lines, values or cri"
    run -2 jlsift --each Records
    run -2 jlsift --each '' --frame cri
    contains "$output" "cannot go with --frame cri"
    fingerprint() { jlsift --all "$@" <<<'[1]' | jq .contract; }
    same "$(fingerprint --frame lines)" "$(fingerprint)"
    same "$(fingerprint --each '' --frame values)" "$(fingerprint --each '')"
    same "$({ fingerprint; fingerprint --frame values; fingerprint --frame cri; fingerprint --each ''
        fingerprint --each /a; } | sort -u | wc -l)" 5
}

@test "a file that needs one of them is told which, also past --max-line" {
    advice() { printf '%b' "$1" >in && jlsift -o out -d dead "${@:2}" in 2>&1; }
    contains "$(advice '{"a":1}{"a":2}')" "--frame values"
    contains "$(advice '{\n "a": 1\n}\n')" "--frame values"
    contains "$(advice '[\n {"a": 1}\n]\n')" "--each ''"
    contains "$(advice '[{"a":1},{"a":2}]' --frame values)" "--each ''"
    contains "$(advice '{"Records":[{"a":1}]}')" "--each /Records"
    contains "$(advice '{\n "n": 1, "d": {"my rows": [{"a":1},{"a":2}]}\n}')" "--each '/d/my rows'"
    lacks "$(advice '{\n"secret": [{"a":1},{"a":2}]}' --redact)" secret
    contains "$(advice '2026-03-01T10:00:00Z stdout F {}\n')" "--frame cri"
    same "$(advice '{"items":[{"a":1},{"a":2}]}')" ""
    many=$(printf '{"a":"é"},%.0s' {1..9000})
    contains "$(advice "{\"v\":1,\"rows\":[$many{}]}" --max-line 1K)" "--each /rows"
    contains "$(tail -n 1 dead | jq .errors)" "--each /rows"
    contains "$(advice "${many//,/}" --max-line 1K; tail -n 1 dead | jq .errors)" "--frame values"
}
