#!/usr/bin/env bats
# jlsift-infer.
# shellcheck disable=SC2016  # dollars in JSON

load common

# learned FILTER OPTION...: a part of the schema of the file "in".
learned() {
    jlsift-infer "${@:2}" in | jq -c "$1"
}

@test "the schema is short, indented and in the data's order" {
    cat >in <<'END'
{"id":1,"at":"2026-05-14T09:30:00Z","price":3,"tags":["a"],"user":{"mail":"a@example.com"},"x":null}
{"id":2,"note":"n","at":"2026-05-15T09:30:00Z","price":3.0,"tags":[],"user":null,"x":null}
END
    same "$(jlsift-infer in)" '{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "type": "object",
  "properties": {
    "id": {"type": "integer"},
    "note": {"type": "string"},
    "at": {"type": "string", "format": "date-time"},
    "price": {"type": "number"},
    "tags": {"type": "array", "items": {"type": "string"}},
    "user": {
      "type": ["object", "null"],
      "properties": {
        "mail": {"type": "string", "format": "email"}
      },
      "required": ["mail"]
    },
    "x": {}
  },
  "required": ["id", "at", "price", "tags", "user", "x"]
}'
}

@test "it accepts every record that it was made from, whatever the threads" {
    python3 "$TOOLS/infer_property.py" 1 120
}

@test "an enum needs many values, few distinct, and none new lately" {
    seq 400 | awk '{ w = $1 % 2 ? "on" : "off"; printf "{\"sure\":\"%s\",\"late\":\"%s\",", w, \
        ($1 > 300 ? "new" : w); printf "\"one\":\"a\",\"host\":\"h%d\"}\n", $1 % 2 }' >in
    same "$(learned '.properties | map_values(.enum)')" \
        '{"sure":["on","off"],"late":null,"one":null,"host":null}'
    sed -i '50,$d' in
    same "$(learned .properties.sure)" '{"type":"string"}'
}

@test "a member that was seldom seen is not required, and may be null where nulls are usual" {
    seq 40 | sed 's/.*/{"n":&}/; 1,2s/}/,"o":{"s":"x"}}/' >in
    same "$(learned .properties.o)" '{"type":"object","properties":{"s":{"type":"string"}}}'
    echo '{"n":0,"a":null,"b":null,"c":null,"d":null,"e":null}' >>in
    same "$(learned '.properties | [.n.type, .o.properties.s.type]')" '["integer",["string","null"]]'
}

@test "ids as keys become additionalProperties, and names beside them stay" {
    seq 3000 | sed 's/.*/{"by":{"total":1,"user&":{"n":&}},"sha256":1}/' >in
    same "$(learned '.properties | keys, (.by | .required, (.properties | keys), .additionalProperties)')" \
        '["by","sha256"]
["total"]
["total"]
{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"]}'
}

@test "--rare leaves the dirt out, and says where it is" {
    seq 1000 | sed 's/.*/{"n":&,"day":"2026-05-14"}/
        5s/:5,/:"5",/; 70s/"n":70,//; 80s/2026-05-14/soon/; 90s/{/{"dbg":1,/' >in
    jlsift-infer --rare 0.5% in >schema.json 2>said
    same "$(tr -s ' ' <said)" "jlsift-infer: the schema leaves out what is rare in its 1,000 records:
 Count Member What is rare First at
 1 /day is not of the format date in:80
 1 /dbg is present in:90
 1 /n is a string in:5
 1 /n is missing in:70"
    run -1 jlsift -s schema.json -o good in
    same "$(cut -d: -f2 <<<"$output" | xargs)" "5 70 80"
    same "$(learned .required --rare 0.1%)" '["day"]'
}

@test "--profile is a table, safe for a terminal" {
    printf '%s\n' '{"n":5,"s":"a"}' '{"n":-1.5,"s":"a","\u001b":[1]}' >in
    run -0 jlsift-infer --profile in
    contains "$(tr -s ' ' <<<"$output")" '/n ██████████ 100% 2 integer 50'
    contains "$output" '-1.5 to 5'
    contains "$output" '"a" 100%'
    contains "$output" '█████·····'
    lacks "$output" $'\e'
}

@test "bad lines are counted and named, and a damaged archive gives status 3" {
    mkdir logs
    printf '\xef\xbb\xbf{"a":1}\r\n\r\n{"a":\r\nnot JSON\r\n' | gzip >logs/1.gz
    run -0 --separate-stderr jlsift-infer logs
    same "$(jq -c .required <<<"$output")" '["a"]'
    # shellcheck disable=SC2154  # run sets it
    contains "$stderr" "logs/1.gz:3: dead-letter: truncated"
    contains "$stderr" "nothing was learned from 2 of 3 lines: 1 truncated, 1 syntax"
    head -c -4 logs/1.gz >logs/2.gz
    run -3 jlsift-infer logs
    run -1 jlsift-infer /dev/null
    run -2 bash -c 'jlsift-infer logs/1.gz >/dev/full'
}

@test "--tag -O writes a folder that jlsift reads, and no file outside it" {
    printf '{"t":%s,"p":{"n":1}}\n' '"a/b"' '"c.schema"' 7 '"../up"' '".hidden"' >in
    run -0 jlsift-infer --tag /t --payload /p -O schemas in
    contains "$output" 'in:4: the tag "../up" is no safe name for a file'
    same "$(find . -name '*.json' | LC_ALL=C sort | xargs)" \
        "./schemas/_default.json ./schemas/a/b.json ./schemas/c.schema.schema.json"
    same "$(jlsift -s schemas --tag /t --payload /p --all in | jq -r .schema | xargs)" \
        "a/b c.schema _default _default _default"
}

@test "it learns from models' answers, and from the elements of an array" {
    printf '%s\n' '{"choices":[{"message":{"content":"```json\n{\"qty\": 2,}\n```"},"finish_reason":"stop"}]}' >in
    same "$(learned .required --provider openai --repair)" '["qty"]'
    printf '{"Records": [\n {"a": 1},\n {"a": 2, "b": 3}\n]}\n' >in
    same "$(learned .required --each /Records)" '["a"]'
}

@test "past its limits it claims less, says so, and still accepts every record" {
    python3 -c 'import json
for i in range(6000):
    print(json.dumps({"id": i, f"a{i % 400}": {f"b{i}": {f"c{j}": j for j in range(5)}}}))
print(json.dumps({"id": 0, "big": {f"k{i}": {f"j{j}": 0 for j in range(150)} for i in range(150)}}))' >in
    jlsift-infer -j1 in >one.json 2>said
    contains "$(cat said)" "too many paths"
    jlsift-infer -j4 in 2>said | cmp - one.json
    same "$(jq -c .required one.json)" '["id"]'
    jlsift -s one.json in | cmp - in
}

@test "options that do not go together are refused" {
    run -2 jlsift-infer --tag /t /dev/null
    contains "$output" "--tag needs -O DIR"
    run -2 jlsift-infer -O out /dev/null
    run -2 jlsift-infer --rare 80% /dev/null
    run -2 jlsift-infer --profile --rare 1% /dev/null
}
