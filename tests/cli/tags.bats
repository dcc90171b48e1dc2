#!/usr/bin/env bats
# A folder of schemas, and --tag.
# shellcheck disable=SC2016,SC2154  # $ref is JSON Schema's; bats sets stderr

load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p d/issues
    echo '{"required":["ref"],"properties":{"type":{},"ref":{"$ref":"common.json#/$defs/ref"},
        "size":{"type":"integer"}}}' >d/push.json
    echo '{"$defs":{"ref":{"type":"string"}}}' >d/common.json
    echo '{"required":["title"]}' >d/issues/opened.schema.json
    echo 'required: [stars]' >d/star.yml
    echo 'Not a schema.' >d/README.md
}

# judged FILTER OPTION...: what jq makes of each record, on one line.
judged() {
    jlsift -s d --tag /type --all "${@:2}" | jq -c "$1" | paste -sd ' '
}

@test "the cases of many schemas" {
    "$TOOLS/cases.py" "$ROOT/tests/cases/schemas.jsonl" --only='--t(ag|ools)'
}

@test "a line is held to the schema that it names, and to no other" {
    same "$(judged '[.schema, .errors[0].path]' <<'END'
{"type":"push","ref":"a"}
{"type":"push","title":"fits another schema"}
{"type":"push","ref":1}
{"type":"issues/opened","title":"a"}
{"type":"star"}
END
    )" '["push",null] ["push","/ref"] ["push","/ref"] ["issues/opened",null] ["star","/stars"]'
}

@test "a shared file is read in the dialect of each schema that refers to it" {
    echo '{"$defs":{"list":{"max_items":1}}}' >d/lists.json
    local members='"properties":{"list":{"$ref":"lists.json#/$defs/list"}}'
    echo "{$members}" | tee d/a.json >d/c.json
    echo "{\"type\":\"OBJECT\",$members}" >d/b.json
    printf '{"type":"%s","list":[1,2]}\n' a b c >in
    same "$(judged '.errors[0].rule' in)" 'null "maxItems" null'
}

@test "a tag that names no schema is rejected, unless there is a default" {
    echo true >outside.json
    printf '%s\n' '{"type":"psuh"}' '{"type":"common"}' '{"type":"../outside"}' '{"type":7}' '{}' >in
    same "$(judged '.errors[0].rule + " " + .errors[0].path' in | tr -d '"')" \
        "$(yes 'unknown-tag /type' | head -n 5 | paste -sd ' ')"
    run -1 --separate-stderr jlsift -s d --tag /type in
    contains "$stderr" 'there is no schema for the tag "psuh"; did you mean "push"?'
    contains "$stderr" "the line's tag, /type, is not a string"
    contains "$stderr" "the line's tag, /type, is absent"
    echo '{"required":["type"]}' >d/_default.json
    same "$(judged '[.schema, .reason]' in)" \
        "$(printf '["_default",null] %.0s' 1 2 3 4)"'["_default","schema"]'
}

@test "the summary counts by schema, whatever the threads, and a cause belongs to its schema" {
    echo '{"required":["ref"]}' >d/tag.json
    yes $'{"type":"tag"}\n{"type":"push"}\n{"type":"push","ref":"a"}\n{"type":"x"}' | head -n 40000 >in
    jlsift -s d --tag /type -j 3 -o /dev/null -r /dev/null --summary summary.json in
    same "$(jq -c '.schemas, [.causes[] | [.schema, .rule, .count]]' summary.json)" \
        '{"push":{"accepted":10000,"rejected":10000,"dead_letter":0},"tag":{"accepted":0,"rejected":10000,"dead_letter":0}}
[["push","required",10000],["tag","required",10000],[null,"unknown-tag",10000]]'
}

@test "the tag of an envelope tells repair what to look for, and names a dead letter's schema" {
    echo '{"type":"array"}' >d/list.json
    echo '{"type":"object"}' >d/map.json
    same "$(judged '[.schema, .reason, .value]' --payload /out --repair <<'END'
{"type":"list","out":"See {\"a\":1} or [2]."}
{"type":"map","out":"See {\"a\":1} or [2]."}
{"type":"map","out":"{\"a\":"}
END
    )" '["list",null,[2]] ["map",null,{"a":1}] ["map","truncated",null]'
}

@test "--strict, --repair=numbers, fills and rules use the line's schema" {
    echo '{"fill":[{"name":"f","field":"size","value":"self.ref == \"fill\" ? dyn(\"big\") : dyn(2)"}],
        "rules":[{"name":"r","check":"self.ref != \"bad\""}]}' >rules.json
    same "$(judged '[.schema, .errors[0].rule, .repairs[0].kind]' --strict --repair=numbers --rules rules.json <<'END'
{"type":"push","ref":"1","size":"2"}
{"type":"push","ref":"a","title":"b"}
{"type":"push","ref":"fill"}
{"type":"push","ref":"bad"}
END
    )" '["push",null,"numbers"] ["push","additionalProperties",null] ["push","type","fill"] ["push","r","fill"]'
}

@test "--redact keeps the names that a schema has, and not an unknown tag" {
    printf '%s\n' '{"type":"star"}' '{"type":"secret"}' >in
    run -1 jlsift -s d --tag /type --redact --summary - -o /dev/null in
    contains "$output" /stars
    lacks "$output" secret
}

@test "a replay finds a schema that has been added, which changes the fingerprint" {
    echo '{"type":"fork"}' | jlsift -s d --tag /type -r letters
    echo true >d/fork.json
    jlsift -s d --tag /type --replay --emit record letters >again
    same "$(jq -sc '[.[1].verdict, .[1].schema, .[0].contract != .[1].contract]' letters again)" \
        '["accepted","fork",true]'
}

refused() {
    local code=0
    jlsift "${@:2}" 2>said </dev/null || code=$?
    same "$code" 2
    contains "$(<said)" "$1"
}

@test "a folder that cannot serve is refused at the start" {
    refused "add --tag POINTER" -s d
    refused "--tag needs --schema DIR" -s d/push.json --tag /type
    refused "nowhere: No such file" -s nowhere --tag /type
    refused "--tools cannot go with" -s d --tag /type --tools auto
    refused d/common.json -s d --tag /type -o d/common.json
    mkdir empty
    refused "the folder has no schema" -s empty --tag /type
    echo '{"minimum":"1"}' >d/wrong.json
    refused "d/wrong.json:1" -s d --tag /type
    echo true >d/push.yaml
    refused 'd/push.json and d/push.yaml are both the schema of the tag "push"' -s d --tag /type
}

@test "a replay that leaves out --tag warns of what it accepts" {
    mkdir by-type
    echo '{"required":["title"]}' >by-type/issue.json
    echo '{}' >any.json
    echo '{"type":"issue"}' | jlsift -s by-type --tag /type -r letters
    run -0 jlsift --replay -s any.json letters
    contains "$output" "1 letter was made with --tag"
}
