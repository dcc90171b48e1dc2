#!/usr/bin/env bats
# Schemas and rules in YAML.
# shellcheck disable=SC2016,SC2030,SC2031,SC2034,SC2154  # $ref is JSON Schema's; schema.bash reads options

load common
load schema

# yaml TEXT: as `schema`, with printf's escapes.
yaml() {
    printf '%b\n' "$1" >schema.yaml
    options=(--schema schema.yaml)
}

fingerprint() {
    jlsift --quiet --summary summary.json "$@" </dev/null
    grep -o '"contract": *"[0-9a-f]\{16\}"' summary.json
}

@test "YAML and the JSON that it stands for have one fingerprint" {
    cat >schema.yaml <<'END'
# A comment.
x-text: [NO, yes, on, 1_000, 12:30, 2026-05-14, 0b1, -0x1F, 1e, ., "12", 'null', !!str 1, é]
x-numbers: [0x1F, 0o17, +1, .5, -.5e+3, 1., 1.50, 1E400, 0xFFFFFFFFFFFFFFFFFF, !!int "7", -0]
x-others: [~, null, TRUE, False, "\0\u2028"]
x-keys: {200: a, 1.50: b, true: c, ~: d, .inf: e, "<<": f, empty: }
x-base: &base {a: 1, b: &two [2]}
x-merged:
  <<: [*base, {a: 3, c: *two}]
  b: own
x-block: |
  one
  two
END
    cat >schema.json <<'END'
{"x-text": ["NO", "yes", "on", "1_000", "12:30", "2026-05-14", "0b1", "-0x1F", "1e", ".", "12", "null", "1", "é"],
 "x-numbers": [31, 15, 1, 0.5, -0.5e+3, 1.0, 1.50, 1E400, 4722366482869645213695, 7, -0],
 "x-others": [null, null, true, false, "\u0000\u2028"],
 "x-keys": {"200": "a", "1.50": "b", "true": "c", "~": "d", ".inf": "e", "<<": "f", "empty": null},
 "x-base": {"a": 1, "b": [2]}, "x-merged": {"b": "own", "a": 1, "c": [2]}, "x-block": "one\ntwo\n"}
END
    expected=$(fingerprint -s schema.json)
    same "$(fingerprint -s schema.yaml)" "$expected"
    { printf '\xEF\xBB\xBF---\r\n' && sed 's/$/\r/' schema.yaml; } >WINDOWS.YML
    same "$(fingerprint -s WINDOWS.YML)" "$expected"
    sed -i 's/1\.50,/1.5,/' schema.yaml
    [[ $(fingerprint -s schema.yaml) != "$expected" ]]
}

@test "YAML that JSON cannot hold, or that has two readings, is refused with its line" {
    while IFS='|' read -r text message; do
        yaml "$text"
        stops "schema.yaml$message"
    done <<'END'
type: number\nmaximum: -.inf|:2: JSON has no number -.inf
const: .NaN|:1: JSON has no number .NaN
type: string\n\ntype: number|:3: the key "type" is given again, after line 1
200: a\n"200": b|:2: the key "200" is given again
type: string\n---\ntype: number|:2: a second document starts here
[a]: 1|:1: a key must be text
items: !include other.yaml|:1: !include is a YAML tag
const: ! x|:1: ! is a YAML tag
const: !!int x|:1: this is not what its tag, !!int, says
items: *item|:1: the alias *item has no anchor
items: &a\n  items: *a|:2: the alias *a is inside its own anchor
<<: 1|:1: << merges only mappings
title: a\nconst: "a\xC2\x85b"|:2: readers of YAML disagree on whether U+0085 ends a line
title: a\nconst: caf\xE9|:2: this is not UTF-8
title: a\nconst: \x01|:2: not YAML: control characters
items:\n\ttype: string|:2:1: not YAML:
# nothing|: there is nothing in this file
title: a\n\nuniqueItems: yes|:3: /uniqueItems: this must be true or false, not "yes"
END
}

@test "aliases that explode and deep nesting are refused" {
    {
        echo 'a0: &a0 [x, x]'
        for i in {1..99}; do echo "a$i: &a$i [*a$((i - 1)), *a$((i - 1))]"; done
    } >schema.yaml
    options=(--schema schema.yaml)
    stops 'the aliases expand to more than 16 MiB'
    yaml "const: $(printf '%0100000d' 0 | tr 0 '[')"
    stops 'nested more than 512 levels deep'
    open=$(printf '%0300d' 0 | tr 0 '[')
    yaml "a: &a $open${open//[/]}\nb: $open*a${open//[/]}"
    stops 'schema.yaml:2: it is nested more than 512 levels deep'
}

@test "warnings give the line of YAML" {
    yaml '%YAML 1.1\n---\nproperties:\n  zip:\n    enum: [01234]\n    maxLenght: 5'
    run jlsift --check --quiet "${options[@]}"
    contains "$output" 'schema.yaml: this is read as YAML 1.2'
    contains "$output" 'schema.yaml:5: 01234 is the number 1234'
    contains "$output" 'schema.yaml:6: /properties/zip/maxLenght: the unknown keyword'
}

@test "a reference leads from JSON to YAML and back" {
    mkdir parts
    echo 'list: {items: {$ref: ../sku.json}}' >parts/lists.yml
    echo '{"type": "string"}' >sku.json
    schema '{"$ref": "parts/lists#/list"}'
    rejects '[null]' '/0: null is not a string'
}

@test "a relative reference that is not found says where it starts, and its --refs mends it" {
    mkdir api elsewhere
    echo '$ref: sku.yaml' >api/order.yaml
    echo 'type: string' >elsewhere/sku.yaml
    options=(--schema api/order.yaml)
    stops 'there is no file api/sku.yaml' 'starts from the folder of api/order.yaml'
    advice=${stderr##*--refs }
    options+=(--refs "${advice/%DIR/elsewhere}")
    rejects null 'null is not a string'
}

@test "rules may be YAML, and a mistake gives its line" {
    printf '%s\n' 'rules:' '  - name: nordic' '    check: >' "      self.country in ['NO', 'SE']" >rules.yaml
    options=(--rules rules.yaml)
    accepts '{"country": "NO"}'
    sift <<<'{"country": "FR"}'
    contains "$output" '"rule":"nordic"'
    printf '%s\n' '' '  - name: broken' '    check: self.a +' >>rules.yaml
    stops 'rules.yaml:7: rule broken'
}
