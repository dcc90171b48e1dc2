#!/usr/bin/env bats
# What a rejected record is told: errors, hints, unions and --strict.
# shellcheck disable=SC2016,SC2034,SC2154  # a schema's $ is its own; schema.bash shares variables

load common
load schema

PETS='{"oneOf": [{"$ref": "#/$defs/cat"}, {"$ref": "#/$defs/dog"}], "$defs": {
  "cat": {"type": "object", "required": ["kind"],
          "properties": {"kind": {"const": "cat"}, "lives": {"maximum": 9}}},
  "dog": {"type": "object", "required": ["kind", "bark"],
          "properties": {"kind": {"const": "dog"}, "bark": {"type": "string"}}}}}'

@test "an error has the value's path, the keyword, the value, the limit and the schema's path" {
    schema '{"properties": {"a/b": {"items": {"$ref": "#/$defs/n"}}}, "$defs": {"n": {"minimum": 1}}}'
    rejects '{"a/b": [1, -2]}' '/a~1b/1: -2 is below the minimum, 1'
    same "$(jq -c '.errors[0] | [.stage, .rule, .got, .limit, .schema_path]' <<<"$output")" \
        '["schema","minimum",-2,1,"#/$defs/n/minimum"]'
}

@test "all errors are given, each once, whatever the order in which they are found" {
    schema '{"allOf": [
      {"items": {"required": ["id"], "properties": {"b": {"items": {"type": "null"}}}}},
      {"items": {"required": ["id"], "properties": {"a": {"maxLength": 1}}}}]}'
    rejects '[{"a": "xy", "b": [[], null, {}]}, {"id": 1, "b": [true], "a": "xyz"}]' \
        '/0/b/0: [] is an array, not null' \
        '/0/b/2: {} is an object, not null' \
        '/0/id: the required member "id" is missing' \
        '/1/b/0: true is a boolean, not null' \
        '/0/a: the string has 2 characters, more than the maximum, 1' \
        '/1/a: the string has 3 characters, more than the maximum, 1'
}

@test "a long value is shortened" {
    schema '{"type": "null"}'
    sift < <(jq -n '"x" * 5000')
    same "$(jq -c '.errors[0] | [.shortened, (tojson | length < 600)]' <<<"$output")" '[true,true]'
}

@test "numbers are exact" {
    schema '{"multipleOf": 0.01, "maximum": 9007199254740992}'
    accepts 143.48 9007199254740992 1e2
    rejects 9007199254740993 '9007199254740993 is above the maximum, 9007199254740992'
    schema '{"uniqueItems": true}'
    accepts '[9007199254740992, 9007199254740993]'
    rejects '[{"a": 1, "b": 10}, {"b": 1e1, "a": 1.0}]' '/1: {"b":1e1,"a":1.0} repeats the item at index 0'
}

@test "a tagged union reports the branch that the tag names, or else the tag" {
    schema "$PETS"
    rejects '{"kind": "cat", "lives": 10}' '/lives: 10 is above the maximum, 9'
    rejects '{"kind": "dog", "lives": 10}' '/bark: the required member "bark" is missing'
    rejects '{"kind": "Dog"}' '/kind: "Dog" is not one of "cat", "dog"; did you mean "dog"?'
    rejects '{"lives": 1}' '/kind: the required member "kind" is missing'
}

@test "another union reports the branch of the value's type, or that most of it fits" {
    schema '{"anyOf": [{"type": "string", "minLength": 2},
      {"type": "object", "required": ["street", "city"]},
      {"type": "object", "required": ["lat", "lon"], "properties": {"lat": {"maximum": 90}}}]}'
    rejects '"x"' 'the string has 1 character, fewer than the minimum, 2'
    rejects '{"lat": 91, "lon": 0}' '/lat: 91 is above the maximum, 90'
    rejects true 'true is a boolean, not an object or a string'
}

@test "an optional value has the error of what it would be" {
    schema '{"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]}'
    accepts null 1
    rejects 0 '0 is below the minimum, 1'
    rejects '[]' '[] is an array, not an integer'
}

@test "a union says so when two branches are as near, or both fit" {
    schema '{"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}'
    rejects '{}' 'the value fits none of the 2 alternatives: the required member "a" is missing; or the required member "b" is missing'
    rejects '{"a": 1, "b": 2}' '{"a":1,"b":2} fits alternatives 1 and 2, and may fit only one'
}

@test "a near miss names the nearest choice or member" {
    schema '{"properties": {"status": {"enum": ["shipped", "pending"]}}, "required": ["status"],
             "additionalProperties": false}'
    rejects '{"status": "shiped"}' '/status: "shiped" is not one of "shipped", "pending"; did you mean "shipped"?'
    rejects '{"status": "lost"}' '/status: "lost" is not one of "shipped", "pending"'
    rejects '{"status": "unshipped"}' '/status: "unshipped" is not one of "shipped", "pending"'
    rejects '{"stauts": "pending"}' \
        '/stauts: the member "stauts" is not allowed; did you mean "status"?' \
        '/status: the required member "status" is missing; is "stauts" meant for it?'
}

@test "a value in quotes is told to lose them" {
    schema '{"type": ["integer", "array"]}'
    rejects '"3"' '"3" is a string, not an array or an integer; write it without quotes'
    rejects '"3.5"' '"3.5" is a string, not an array or an integer'
    rejects '"[3]"' '"[3]" is a string, not an array or an integer; write the value itself, not its JSON text in a string'
}

@test "a date in another spelling is respelt, unless it is ambiguous" {
    schema '{"format": "date"}'
    rejects '"May 3, 2026"' '"May 3, 2026" is not a date such as 2026-05-14; write it as 2026-05-03'
    rejects '"01/02/2026"' '"01/02/2026" is not a date such as 2026-05-14; it is ambiguous, as it could mean 2026-01-02 or 2026-02-01'
    schema '{"format": "date"}' --no-formats
    accepts '"May 3, 2026"'
}

@test "a pattern past its budget makes a record undecided, unless it is invalid anyway" {
    schema '{"pattern": "^(a+)+$", "maxLength": 70}'
    sift < <(jq -n '"a" * (60, 80) + "b"')
    same "$(jq -r '.verdict, .reason' <<<"$output" | xargs)" "dead-letter undecided rejected schema"
}

@test "--strict takes only plain digits for an integer" {
    schema '{"type": "integer"}'
    accepts 3 3.0 3e0
    schema '{"type": "integer"}' --strict
    accepts 3 -3
    rejects 3.0 '3.0 is not an integer; write it without a fraction or an exponent'
    rejects 3.5 '3.5 is not an integer'
    rejects '"3"' '"3" is a string, not an integer; write it without quotes'
    rejects true 'true is a boolean, not an integer'
    schema '{"anyOf": [{"type": "integer"}, {"type": "number"}]}' --strict
    accepts 3.0
}

@test "--strict refuses a member that no part of allOf or a reference declares" {
    schema '{"allOf": [{"$ref": "#/$defs/base"}, {"properties": {"discount": {}}}],
             "$defs": {"base": {"properties": {"id": {}}}}}' --strict
    accepts '{"id": 1, "discount": {"free": "form"}}'
    rejects '{"id": 1, "discount_pct": 5}' '/discount_pct: the member "discount_pct" is not declared'
}

@test "--strict leaves what a schema allows in so many words" {
    schema '{"properties": {"a": {}}, "additionalProperties": true}' --strict
    accepts '{"b": 1}'
    schema '{"properties": {"a": {}}, "patternProperties": {"^x-": {}}, "required": ["b"]}' --strict
    accepts '{"b": 1, "x-c": 2}'
}

@test "--strict goes by the branch that fits" {
    schema "$PETS" --strict
    accepts '{"kind": "cat", "lives": 9}'
    rejects '{"kind": "cat", "bark": "no"}' '/bark: the member "bark" is not declared'
}

@test "--strict does not change what a condition or a negation means" {
    schema '{"if": {"properties": {"a": {"type": "integer"}}}, "then": {"required": ["b"]}}' --strict
    rejects '{"a": 1.0}' '/b: the required member "b" is missing'
    schema '{"not": {"type": "integer"}}' --strict
    rejects 3.0 '3.0 is not allowed, as it fits {"type":"integer"}'
}

@test "a branch that allows nothing, as in Zod's optional, is never the one that was meant" {
    schema '{"properties": {"n": {"anyOf": [{"not": {}}, {"type": "integer", "minimum": 1}]},
        "never": {"not": {}}, "any": {"anyOf": [{"not": {"type": "number"}}, {"minimum": 1}]}}}'
    accepts '{"n": 1, "any": 1.5}' '{"any": "a"}'
    rejects '{"n": 0, "any": 0}' '/n: 0 is below the minimum, 1' '/any: 0 is below the minimum, 1'
    rejects '{"n": "3"}' '/n: "3" is a string, not an integer; write it without quotes'
    rejects '{"never": 1}' '/never: no value is allowed here'
    options+=(--repair=numbers)
    accepts '{"n": "3"}'
}
