#!/usr/bin/env bats
# What OpenAPI and Gemini add to JSON Schema, and formats that are turned off by name.
# shellcheck disable=SC2016,SC2034,SC2154  # $ref is JSON Schema's; schema.bash reads options

load common
load schema

# api VERSION: writes api.yaml, whose components are on standard input. "@X" refers to X.
api() {
    printf 'openapi: %s\ncomponents:\n schemas:\n' "$1" >api.yaml
    sed -E 's/^/  /; s|@(\w+)|{$ref: "#/components/schemas/\1"}|g' >>api.yaml
}

# component NAME [OPTION]...
component() {
    options=(--schema "api.yaml#/components/schemas/$1" "${@:2}")
}

@test "the shared cases of dialects" {
    "$TOOLS/cases.py" "$ROOT/tests/cases/schemas.jsonl" --skip='--t(ag|ools)'
}

@test "nullable adds null to a type in OpenAPI 3.0, and in the files that it refers to" {
    echo '{"type": "number", "nullable": true, "minimum": 0, "exclusiveMinimum": true}' >n.json
    api 3.0 <<'END'
A: {properties: {n: {$ref: n.json}, s: {type: string, nullable: false}}}
B: {properties: {e: {type: string, nullable: true, enum: [x]}, r: {nullable: true, allOf: [@S]}}}
S: {type: string}
END
    component A
    warns
    accepts '{"n": null}' '{"n": 0.1}'
    rejects '{"n": 0, "s": null}' '/n: 0 is not above the exclusive minimum, 0' '/s: null is not a string'
    component B
    rejects '{"e": null, "r": null}' '/e: null is not "x"' '/r: null is not a string'
    contains "$stderr" 'add it to "enum" too'
    contains "$stderr" 'api.yaml:5: /components/schemas/B/properties/r/nullable: in OpenAPI 3.0'
    sed -i 's/3\.0$/3.1.0/' api.yaml
    component A
    rejects '{"n": null}' '/n: null is not a number'
}

@test "int32 and int64 count in OpenAPI alone" {
    api 3.1.0 <<<'A: {properties: {a: {type: number, format: int32}, b: {type: integer, format: int64}}}'
    component A
    accepts '{"a": 2147483647, "b": 9223372036854775807}' '{"a": -2147483648, "b": -9223372036854775808}'
    rejects '{"a": 2147483648, "b": -9223372036854775809}' \
        '/a: 2147483648 is outside the range of the format, "int32"' \
        '/b: -9223372036854775809 is outside the range of the format, "int64"'
    rejects '{"a": 1.5}' '/a: 1.5 is not an integer'
    component A --no-formats=int32
    accepts '{"a": 2147483648}'
    schema '{"format": "int32", "oneOf": [{}], "discriminator": {"propertyName": "k"}}'
    accepts 2147483648 '{}'
}

@test "a discriminator picks the one branch that an object must fit" {
    for union in oneOf anyOf; do
        api 3.1.0 <<END
Pay:
  $union: [@Card, @Cash, @Gift, {type: "null"}]
  discriminator: {propertyName: k, mapping: {card: "#/components/schemas/Card", 7: Card}}
Card: {type: object, properties: {last4: {type: string}}}
Cash: {type: object}
Gift: {type: object, properties: {k: {const: gift}}}
END
        component Pay
        warns
        accepts '{"k": "card"}' '{"k": 7}' '{"k": "Cash", "last4": 1}' '{"k": "gift"}' null
        rejects '{"k": "card", "last4": null}' '/last4: null is not a string'
        rejects '{"k": "Card"}' '/k: "Card" is not one of "card", "7", 7, "Cash", "gift"; did you mean "card"?'
        rejects '{}' '/k: the required member "k" is missing'
    done
}

@test "under --strict, a discriminator declares its tag and leaves the rest to the branch" {
    api 3.1.0 <<'END'
Pay: {oneOf: [@Card, @Cash], discriminator: {propertyName: k}}
Card: {type: object, properties: {last4: {type: string}}}
Cash: {type: object}
END
    component Pay --strict
    accepts '{"k": "Card", "last4": "1234"}' '{"k": "Cash", "note": 1}'
    rejects '{"k": "Card", "note": 1}' '/note: the member "note" is not declared'
    contains "$output" '"#/components/schemas/Card/properties"'
}

@test "a parent's discriminator picks among the schemas that build on it" {
    echo '{allOf: [$ref: "api.yaml#/components/schemas/Pet"], required: [fins]}' >fish.yaml
    api 3.0.3 <<'END'
Pet: {type: object, nullable: true, required: [name], discriminator: {propertyName: k, mapping: {dog: Dog, fish: ./fish.yaml}}}
Animal: @Pet
Cat: {allOf: [@Animal, {required: [lives]}]}
Kitten: {allOf: [@Cat], required: [weeks]}
Dog: {allOf: [@Pet], required: [bark], discriminator: {propertyName: k}}
Puppy: {allOf: [@Dog]}
Home: {properties: {pet: {allOf: [@Animal]}}}
END
    component Pet
    warns
    accepts '{"k": "Pet", "name": 1}' '{"k": "Kitten", "name": 1, "lives": 9, "weeks": 3}' null \
        '{"k": "dog", "name": 1, "bark": 1}' '{"k": "fish", "name": 1, "fins": 2}'
    rejects '{"k": "Kitten", "name": 1, "weeks": 3}' '/lives: the required member "lives" is missing'
    rejects '{"k": "fish", "fins": 2}' '/name: the required member "name" is missing'
    rejects '{"name": 1}' '/k: the required member "k" is missing'
    contains "$output" '"#/components/schemas/Pet/discriminator"'
    component Home
    rejects '{"pet": {"k": "Cat", "name": 1}}' '/pet/lives: the required member "lives" is missing'
    rejects '{"pet": {"k": "Home", "name": 1}}' \
        '/pet/k: "Home" is not one of "Pet", "Cat", "dog", "Kitten", "Puppy", "fish"'
}

@test "a union's branches may build on it, and a default takes the tags that are left" {
    api 3.2.0 <<'END'
Pet: {required: [name], oneOf: [@Cat, @Other], discriminator: {propertyName: k, defaultMapping: Other}}
Cat: {allOf: [@Pet], required: [lives]}
Other: {allOf: [@Pet], required: [legs]}
Sold: {allOf: [@Pet], required: [price]}
END
    component Sold
    accepts '{"k": "Cat", "name": 1, "lives": 9, "legs": 4, "price": 1}' \
        '{"name": 1, "legs": 4, "price": 1}' '{"k": "Ant", "name": 1, "legs": 6, "price": 1}'
    rejects '{"k": "Cat", "name": 1, "legs": 4, "price": 1}' '/lives: the required member "lives" is missing'
}

@test "what a discriminator says in vain is warned of" {
    api 3.0.3 <<'END'
A: {oneOf: [@B, {type: object}], discriminator: {propertyName: k, mapping: {x: Gone, c: C}}}
B: {discriminator: {propertyName: j}, properties: {c: @C}}
C: {discriminator: k}
END
    component A
    accepts '{"k": "B"}'
    for warning in 'mapping/x: this leads to no schema' 'mapping/c: this schema is not in the union' \
        'oneOf/1: no value of the discriminator picks' 'B/discriminator: this checks nothing' \
        'C/discriminator: this checks nothing without a "propertyName"'; do
        contains "$stderr" "$warning"
    done
}

@test "Gemini's spellings count in its schemas, and in no others" {
    schema '{"type": "OBJECT", "properties": {"max_items": {"type": "ARRAY", "maxItems": "1"},
      "room": {"type": "INTEGER", "format": "enum", "enum": ["101"], "nullable": true}}}'
    warns
    accepts '{"room": 101}' '{"room": null}'
    rejects '{"max_items": [1, 2], "room": 1}' \
        '/max_items: the array has 2 items, more than the maximum, 1' '/room: 1 is not 101'
    schema '{"type": "array", "max_items": 1}'
    accepts '[1, 2]'
    schema '{"type": "array", "maxItems": "1"}'
    stops '/maxItems: this must be a whole number'
}

@test "--no-formats=NAME turns off those formats alone" {
    schema '{"prefixItems": [{"format": "date"}, {"format": "time"}, {"format": "uuid"}]}' \
        --no-formats=date --no-formats=uuid,date
    rejects '["", "", ""]' '/1: "" is not a time such as 09:30:00Z'
    for option in --quiet --no-formats --no-formats={date,'date,uuid','uuid,date,date'}; do
        jlsift -s schema.json "$option" --summary summary.json </dev/null
        grep -o '"contract": *"[0-9a-f]*"' summary.json
    done >fingerprints
    same "$(uniq fingerprints | wc -l) $(sort -u fingerprints | wc -l)" '4 4'
    echo '[""]' >./date
    same "$(jlsift -q -s schema.json --no-formats date)" '[""]'
    options=(--schema schema.json --no-formats=datetime)
    stops 'there is no format "datetime"; did you mean date-time?'
}

@test "the advice to turn a format off is not sent to a model" {
    schema '{"items": {"format": "duration"}}'
    jlsift -q --all -s schema.json --payload /text <<<'{"text": "[\"PT2.5S\", \"soon\"]"}' >letters
    same "$(grep -o -e '--no-formats=duration' letters)" --no-formats=duration
    run jlsift-retry -s schema.json --payload /text --command 'tee -a asked >/dev/null' --timeout 1 letters
    contains "$(<asked)" 'its numbers must be whole'
    [[ $(<asked) != *--no-formats* ]]
}

@test "FastAPI's description and google-genai's schemas are read as they are written" {
    need_python_tools
    python3 "$TOOLS/sdk_schemas.py"
    for file in api.json api.yaml; do
        options=(--schema "$file#/components/schemas/Visit")
        warns
        rejects "$(<visit.json)" \
            '/at: "2026-03-01T08:00:00" is not a date and time such as 2026-05-14T09:30:00Z; it has no offset from UTC; if it is in UTC, write it as 2026-03-01T08:00:00Z; --no-formats=date-time turns this check off' \
            '/took: "PT2.5S" is not a duration such as P1DT12H; its numbers must be whole; --no-formats=duration turns this check off'
    done
    options+=('--no-formats=date-time,duration')
    accepts "$(<visit.json)" '{"pet": {"kind": "cat", "coat": "short"}, "country": "NO"}'
    rejects '{"pet": {"kind": "dog", "fleas": 2147483648}}' '/pet/fleas: 2147483648 is outside the range of the format, "int32"'
    rejects '{"pet": {"kind": "cat", "coat": "long"}}' '/pet/combed: the required member "combed" is missing'
    rejects '{"pet": {}}' '/pet/kind: the required member "kind" is missing'

    for file in gemini-{fields,aliases}.json; do
        options=(--schema "$file")
        warns
        accepts '{"tags": ["a"], "size": null, "id": null}' '{"tags": [], "size": "S", "id": 1}'
        rejects '{"tags": ["", "b"], "size": "M", "id": true}' \
            '/tags: the array has 2 items, more than the maximum, 1' \
            '/tags/0: the string has 0 characters, fewer than the minimum, 1' \
            '/size: "M" is not "S"' '/id: true is a boolean, not a string or an integer'
    done
}
