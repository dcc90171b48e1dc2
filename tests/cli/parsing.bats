#!/usr/bin/env bats
# Syntax: cut text, wrong text, and what the message says about each.

load common

# cause_of FORMAT: the reason, rule and place of a line that printf makes.
cause_of() {
    # shellcheck disable=SC2059
    printf "$1\n" | jlsift --all | jq -r '"\(.reason) \(.errors[0].rule) \(.errors[0].at)"'
}

# message_of FORMAT: what is said of such a line.
message_of() {
    # shellcheck disable=SC2059
    printf "$1\n" | jlsift --all | jq -r '.errors[0].message'
}

@test "each of the line cases gets its result" {
    run -0 "$TOOLS/lines.py" cases "$ROOT/tests/cases/lines.jsonl"
    same "$output" "27 cases"
}

@test "each file of JSONTestSuite that fits on a line gets its result" {
    need_shared
    run -0 "$TOOLS/lines.py" corpus "$SHARED/corpus/json-parsing"
    same "$output" "93 good, 182 bad"
}

@test "a syntax error is named and placed" {
    same "$(cause_of '\x60\x60\x60json')" "syntax fence 0"
    same "$(cause_of 'Here it is: {"a":1}')" "syntax prose 0"
    same "$(cause_of '2026-05-14 started')" "syntax prose 0"
    same "$(cause_of '{"a":1,}')" "syntax trailing-comma 6"
    same "$(cause_of '[1, 2 , ]')" "syntax trailing-comma 6"
    same "$(cause_of '{"a":1 /* one */}')" "syntax comments 7"
    same "$(cause_of '{"a":NaN}')" "syntax non-finite 5"
    same "$(cause_of '{"a":-Infinity}')" "syntax non-finite 5"
    same "$(cause_of '\0\0{"a":1}')" "syntax nul-bytes 0"
    same "$(cause_of '{"a":1}{"a":2}')" "syntax trailing-data 7"
    same "$(cause_of '{"a":1}\r{"a":2}')" "syntax cr-line-ends 7"
    same "$(cause_of '{"m":"disk fu{"m":"ok"}')" "syntax glued-records 13"
    same "$(cause_of "{'a':1}")" "syntax single-quotes 1"
    same "$(cause_of '{a:1}')" "syntax bare-keys 1"
    same "$(cause_of '{"a":None}')" "syntax python-literals 5"
    same "$(cause_of '{"a":"x\ty"}')" "syntax control-chars 7"
    same "$(cause_of '{"a":"C:\\dir"}')" "syntax invalid-escape 8"
    same "$(cause_of '{"a":"the "big" one"}')" "syntax unescaped-quote 10"
    same "$(cause_of '{"a":1 "b":2}')" "syntax missing-comma 7"
    same "$(cause_of '{"a":[1}')" "syntax wrong-closer 7"
    same "$(cause_of '{"a":007}')" "syntax number 6"
}

@test "a log's plain lines are prose, even where they start as an array does" {
    same "$(cause_of '[INFO] started')" "syntax prose 0"
    same "$(cause_of '[2026-05-14 09:30:00] {"a":1}')" "syntax prose 0"
    same "$(cause_of '[1, two] ')" "syntax bare-word 4"
    same "$(cause_of '[[one] ]')" "syntax bare-word 2"
    contains "$(message_of '2026-05-14T09:30:00Z stdout F {"a":1}')" "before the JSON"
}

@test "what other programs and pasting leave in a line is named" {
    contains "$(message_of '\033[32m{"a":1}\033[0m')" colour
    contains "$(message_of '\036{"a":1}')" "tr -d '\\036'"
    contains "$(message_of '\032')" Ctrl-Z
    contains "$(message_of '{\\"a\\":1}')" "quotes are escaped"
    contains "$(message_of '{"a":1}}')" "bracket is left over"
    contains "$(message_of '{"a":1}, {"a":2}')" "a second record"
    contains "$(message_of '1\n\x1f\x8b\x08')" gzip
    same "$(cause_of '\xe2\x80\x8b{"a":1}')" "syntax invisible 0"
    same "$(cause_of '{"a":\xe2\x80\x98x\xe2\x80\x99}')" "syntax curly-quotes 5"
}

@test "a place counts a byte-order mark, which the letter keeps" {
    same "$(cause_of '\xef\xbb\xbf{"a":1,}')" "syntax trailing-comma 9"
}

@test "text that is not UTF-8 points to iconv, and is kept as base64" {
    printf '{"a":"caf\xe9!"}\n' | jlsift --all >letter
    contains "$(jq -r '.errors[0].message' letter)" iconv
    same "$(jq -r .raw_base64 letter | base64 -d | od -An -tx1 | tr -d ' \n')" 7b2261223a22636166e921227d
}

@test "UTF-16 points to iconv, with or without its mark" {
    for encoding in UTF-16 UTF-16LE UTF-16BE; do
        run -1 jlsift < <(echo '{"a":1}' | iconv -t $encoding)
        contains "${lines[0]}" iconv
    done
}

@test "every line of a file from PowerShell is put down to UTF-16, and the remedy works" {
    { printf '\xff\xfe'; printf '{"a":1}\r\n{"a":"é"}\r\n{"a":"я"}\r\n' | iconv -f UTF-8 -t UTF-16LE; } >in
    same "$(jlsift -q --all in | jq '.errors[0].message | contains("UTF-16")' | sort -u)" true
    run -1 jlsift in
    contains "$output" "iconv -f UTF-16 -t UTF-8"
    run -0 jlsift < <(iconv -f UTF-16 -t UTF-8 in)
    same "${lines[1]}" '{"a":"é"}'
    contains "$(message_of '\xff\xfe\0\0{\0\0\0')" UTF-32
}

@test "a pretty-printed document points to --frame, even when its letters have a file" {
    jq -n '{a: [1, 2]}' >document.json
    run -0 jlsift -d dead document.json
    contains "$output" "document.json: this looks like pretty-printed JSON"
    contains "$output" "--frame values"
}

@test "one large array points to --each" {
    echo '[{"a":1},{"a":2}]' >array.json
    run -0 jlsift -o out array.json
    contains "$output" "--each ''"
    run -0 jlsift --all --max-line 10 array.json
    contains "$output" "one large array"
}

@test "depth is a limit, which outranks being cut" {
    same "$(printf '[[[1]]]\n[[[[1]]]]\n[[[[\n[[[\n' | jlsift --all --max-depth 3 | jq -r .reason | xargs)" \
        "null limit limit truncated"
}

@test "a repeated key is rejected with its path, unless the last may win" {
    run -0 jlsift --all <<<'{"a":{"b":1,"b":2}}'
    same "$(jq -c '[.reason, .errors[0].path]' <<<"$output")" '["duplicate-key","/a/b"]'
    echo '{"properties":{"b":{"const":2}}}' >schema.json
    run -0 jlsift --allow-duplicate-keys -s schema.json <<<'{"b":1, "b":2}'
    same "$output" '{"b":1, "b":2}'
}
