#!/usr/bin/env bats
# --payload, --id and --stop: an answer in a line of any shape.

load common

# judge FILTER [OPTION]...: what jq's filter makes of each line's record.
judge() {
    local filter=$1
    shift
    jlsift -q --all "$@" | jq -c "$filter"
}

@test "a string is parsed, and any other value is taken as it is" {
    run -0 jlsift -q --payload /out/0 --emit value <<'END'
{"out":["{ \"b\": 1.50,\n \"a\": 1e2 }"]}
{"out":[{"qty": 2}]}
{"out":[false]}
{"out":["\"[1]\""]}
END
    same "$output" '{"b":1.50,"a":1e2}
{"qty":2}
false
"[1]"'
}

@test "the schema judges the payload, not the line" {
    echo '{"required":["qty"]}' >schema.json
    run -0 judge '[.reason, .errors[0].path]' -s schema.json --payload /out <<<'{"qty":1,"out":"{}"}'
    same "$output" '["schema","/qty"]'
}

@test "an absent, null or blank payload is no-payload" {
    run -0 judge '[.reason, .errors[0].message]' --payload /out <<'END'
{}
{"out":null}
{"out":" \n"}
END
    same "$output" '["no-payload","the payload, /out, is absent"]
["no-payload","the payload, /out, is null"]
["no-payload","the payload, /out, is blank"]'
}

@test "a fault's offset says which text it counts in" {
    run -0 judge '.errors[0] | [.layer, .at]' --payload /out <<'END'
{"out":"[1 2]"}
{"out":[1 2]}
END
    same "$output" '["payload",3]
["line",10]'
}

@test "a payload's letter gives no advice that is meant for files" {
    jq -nc '{out: ("\"a\": 1}", "{", "{}, 1")}' >in.jsonl
    run -0 judge '.errors[0].message' --payload /out in.jsonl
    contains "$output" "a request begins the model's answer"
    lacks "$output" "jq"
}

@test "a payload's repeated keys are rejected, each with its path" {
    echo '{"out":"{\"a\":1,\"a\":2,\"a\":3,\"b\":[{\"c\":1,\"c\":2}]}"}' >in.jsonl
    same "$(judge '[.reason, .errors[].path]' --payload /out in.jsonl)" \
        '["duplicate-key","/a","/b/0/c"]'
    same "$(judge .value --payload /out --allow-duplicate-keys in.jsonl)" '{"a":3,"b":[{"c":2}]}'
}

@test "the id keeps its type, on records and on letters" {
    run -0 judge '[.verdict, .id]' --payload /out --id /n <<'END'
{"n":7,"out":"{}"}
{"n":"7","out":"{"}
{"out":"{}"}
END
    same "$output" '["accepted",7]
["dead-letter","7"]
["accepted",null]'
}

@test "--stop knows every provider's values, in any case" {
    while read -r expected stops; do
        for stop in $stops; do
            echo "{\"out\":\"{}\",\"why\":\"$stop\"}"
        done >in.jsonl
        same "$(judge '.reason // "accepted"' --payload /out --stop /why in.jsonl | uniq)" \
            "\"$expected\""
    done <<'END'
accepted stop STOP tool_calls end_turn stop_sequence completed ALTERNATIVE_STATUS_FINAL
truncated length MAX_TOKENS max_output_tokens ALTERNATIVE_STATUS_TRUNCATED_FINAL
refusal content_filter refusal SAFETY guardrail_intervened blacklist
provider-error error MALFORMED_FUNCTION_CALL pause_turn stopped
END
}

@test "a stop reason that is not there vouches for nothing" {
    run -0 judge '[.reason, .errors[0].message]' --payload /out --stop /wy <<<'{"out":"{}"}'
    same "$output" '["provider-error","the line has no stop reason at /wy"]'
}

@test "without --payload, --id and --stop apply to the line itself" {
    run -0 judge '[.id, .reason, .value.qty]' --id /n --stop /why <<'END'
{"n":1,"why":"stop","qty":2}
{"n":2,"why":"length","qty":2}
END
    same "$output" '[1,null,2]
[2,"truncated",null]'
}

@test "LaTeX that was read as an escape is accepted with a warning" {
    jq -nc '{out: "{\"a\":[\"\\frac{1}{2}\"],\"b\":\"\\beta\",\"c\":\"\\\\frac \\f 1\"}"}' >in.jsonl
    same "$(judge '[.verdict, (.warnings[] | .rule, .path)]' --payload /out in.jsonl)" \
        '["accepted","latex-escape","/a/0","latex-escape","/b"]'
    contains "$(judge '.warnings[0].message' --payload /out in.jsonl)" 'frac'
    same "$(judge '.warnings | length' --payload /out <<<'{"out":{"a":"\frac"}}')" 1
}

@test "a raw form feed that repair escapes draws the warning too" {
    jq -nc '{out: "[\"\f \frac\"]"}' >in.jsonl
    contains "$(judge '.warnings[0].message' --payload /out --repair in.jsonl)" 'frac'
}

@test "a plain line draws no warning about LaTeX" {
    same "$(judge '.warnings | length' --id /a <<<'{"a":"\frac"}')" 0
}

@test "warnings about LaTeX are bounded" {
    jq -nc '{out: [range(100000) | "\frac"]}' >in.jsonl
    same "$(judge '.warnings | length' --payload /out --max-errors 5 in.jsonl)" 5
}

@test "a letter says where its payload was, and the report marks the fault there" {
    echo '{"properties":{"qty":{"minimum":1}}}' >schema.json
    # Both strings fit the error, so only the letter can tell which was judged.
    echo '{"draft":"{\"qty\":0,\"a\":1}","out":["{\"qty\":0,\"b\":2}"]}' >in
    jlsift -s schema.json --payload /out/0 -r letters in
    same "$(jq -r .payload_at letters)" /out/0
    run -0 jlsift-report letters
    contains "$output" '{"qty":0,"b":2}'
}

@test "no reader of lines splits a letter, and what is accepted keeps its bytes" {
    local breaks=$'\xc2\x85\xe2\x80\xa8\xe2\x80\xa9 \xc2\xa0\xe2\x80\xa6'
    echo '{"additionalProperties":{"type":"integer"}}' >schema.json
    printf '{"id":"%s","out":{"%s":"%s"}}\n{"id":"%s\n' "$breaks"{,,,} >"bad$breaks"
    jlsift -q --all -s schema.json --payload /out --id /id "bad$breaks" >letters
    same "$(python3 -c 'print(len(open("letters", encoding="utf-8").read().splitlines()))')" 2
    jq -r .raw letters | cmp - "bad$breaks"
    same "$(jq -r '.errors[0].got // empty' letters)" "$breaks"

    printf '{"out":"\\"%s\\""}\n' "$breaks" >good
    jlsift -q good | cmp - good
    jlsift -q --all --payload /out good | grep -qF "\"value\":\"$breaks\""
}
