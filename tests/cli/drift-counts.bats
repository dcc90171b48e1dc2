#!/usr/bin/env bats
# jlsift --drift: the members that a summary lists.
# shellcheck disable=SC2016  # dollars in JSON

load common

# members OPTION...: one line for each member of the summary, sorted.
members() {
    jlsift --drift --summary summary.json -r rejected -d dead "$@" >accepted
    jq -r '.members[] | [.schema // empty, .path, .count, .declared] | join(" ")' summary.json |
        LC_ALL=C sort
}

@test "a member counts once for each record, accepted or rejected, and no verdict changes" {
    echo '{"required":["id"],"properties":{"items":{"items":{"$ref":"#/$defs/item"}}},
        "$defs":{"item":{"anyOf":[{"properties":{"sku":{}}},{"type":"null"}]}}}' >schema.json
    printf '%s\n' '{"id":1,"items":[{"sku":1},{"sku":2,"a/b":3}]}' '{"items":[],"7":0}' '{"id":' >in
    same "$(members -s schema.json in)" "/7 1 false
/id 1 true
/items 2 true
/items/*/a~1b 1 false
/items/*/sku 1 true"
    same "$(cat accepted)" "$(head -1 in)"
    jlsift -s schema.json --summary plain.json -r rejected -d dead in >accepted
    same "$(jq -c 'del(.members)' summary.json)" "$(cat plain.json)"
}

@test "keys that are data become a star" {
    echo '{"properties":{"credit":{"additionalProperties":{"type":"number"}},"seen":{}}}' >schema.json
    seq 1000 2999 | sed 's/.*/{"credit":{"ann":1,"bob":2},"seen":{"u&":{"at":1}}}/' >in
    same "$(members -s schema.json in)" "/credit 2000 true
/credit/* 2000 true
/seen 2000 true
/seen/* 2000 false
/seen/*/at 2000 false"
}

@test "a map's keys become a star even if its values' schema has no type" {
    echo '{"additionalProperties":{"properties":{"x":{}}}}' >schema.json
    same "$(members -s schema.json <<<'{"ann":{"x":1}}')" "/* 1 true
/*/x 1 true"
}

@test "--redact hides each key that the contract does not name" {
    echo '{"properties":{"id":{}}}' >schema.json
    echo '{"id":1,"secret":{"private":1}}' >in
    same "$(members -s schema.json --redact in)" "/* 1 false
/*/* 1 false
/id 1 true"
}

@test "a member is declared by its record's own schema" {
    mkdir schemas
    echo '{"properties":{"t":{},"x":{}}}' >schemas/a.json
    echo '{"properties":{"t":{}}}' >schemas/b.json
    printf '%s\n' '{"t":"a","x":1}' '{"t":"b","x":1}' '{"t":"c"}' >in
    same "$(members -s schemas --tag /t in)" "/t 1 false
a /t 1 true
a /x 1 true
b /t 1 true
b /x 1 false"
}

@test "the members are the same under -O and with any number of threads" {
    mkdir in
    for part in 1 2 3; do
        seq 6000 | sed "s/.*/{\"id\":&,\"k$part-&\":{\"n\":[{\"p$part\":1}]}}/" >"in/$part.jsonl"
    done
    members -j1 in >one
    contains "$(cat one)" "/id 18000 false"
    same "$(members -j4 -O out in)" "$(cat one)"
}

@test "a summary says when members were left out" {
    printf '{"a":%.0s' {1..40} >in
    printf '1%s\n' "$(printf '}%.0s' {1..40})" >>in
    same "$(members in | wc -l)" 32
    same "$(jq .members_cut summary.json)" true
}
