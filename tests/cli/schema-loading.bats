#!/usr/bin/env bats
# Reading a schema: mistakes, warnings, drafts, references and FILE#POINTER.
# shellcheck disable=SC2016,SC2030,SC2031,SC2034,SC2154  # $ is JSON's; variables are shared

load common
load schema

@test "a wrong schema is named by file, line, place and cause, and no output is touched" {
    schema '{"properties": {
               "qty": {"type": "integr"}}}' -o kept.jsonl
    echo kept >kept.jsonl
    run -2 jlsift "${options[@]}" <<<'{}'
    same "$output" 'jlsift: schema.json:2: /properties/qty/type: "integr" is not a type; did you mean "integer"?'
    same "$(cat kept.jsonl)" kept
}

@test "each kind of mistake has its cause" {
    while IFS='|' read -r text cause; do
        schema "$text"
        stops "$cause"
    done <<'END'
{"minimum": "1"}|/minimum: this must be a number, not "1"
{"minLength": -1}|this must be a whole number, 0 or more, not -1
{"multipleOf": 0}|this must be above 0
{"required": true}|list the name in "required" beside "properties"
{"anyOf": []}|this must be an array of one or more schemas
{"properties": {"a": "string"}}|/properties/a: this must be a schema
{"pattern": "[a-Z]"}|a range runs backwards, at character 4
{"$ref": "#/$defs/ordr", "$defs": {"order": {}}}|there is no "ordr" in #/$defs; did you mean "order"?
{"$ref": "item.json"}|there is no file item.json
{"type": "object",}|schema.json:1:18: not JSON: a trailing comma
type: object|this is YAML, so its name must end in .yaml or .yml
END
}

@test "a loop of references is refused only if it consumes no input" {
    schema '{"$ref": "#/$defs/a", "$defs": {"a": {"anyOf": [{"type": "null"}, {"$ref": "#"}]}}}'
    stops '/$defs/a/anyOf/1/$ref: this leads back to itself'
    schema '{"type": "array", "items": {"$ref": "#"}}'
    accepts '[[], [[]]]'
}

@test "a schema may be saved with a byte-order mark and CRLF" {
    schema $'\xEF\xBB\xBF{\r\n"type":\r\n"null"}\r'
    warns
    rejects 1 '1 is a number, not null'
}

@test "an unknown keyword or format is warned of once, with the nearest name" {
    schema '{"requierd": ["a"], "items": {"requierd": [], "format": "datetime"}, "x-own": 1}'
    warns '1: /requierd: the unknown keyword "requierd" checks nothing; did you mean "required"?' \
        '1: /items/format: the unknown format "datetime" checks nothing; did you mean "date-time"?'
    accepts '{}' '["never"]'
}

@test "nullable has no effect, and its warning says what to write" {
    schema '{"type": "string", "nullable": true}'
    warns $'1: /nullable: "nullable" is OpenAPI 3.0\'s, and has no effect; to allow null, write "type": ["string", "null"]'
    rejects null 'null is not a string'
}

@test "what generators add needs no warning, unless it leaves a format unchecked" {
    schema '{"title": "T", "discriminator": {"propertyName": "k"}, "markdownDescription": "",
             "properties": {"n": {"format": "int64"}, "id": {"format": "ulid", "pattern": "^0"}}}'
    warns
    schema '{"format": "nanoid"}'
    warns '1: /format: the unknown format "nanoid" checks nothing'
}

@test "a keyword that the draft ignores is warned of" {
    schema '{"const": 1}' --draft 4
    warns '1: /const: "const" checks nothing in draft 4; it came with draft 6'
    schema '{"$ref": "#/definitions/a", "minimum": 1, "definitions": {"a": {}}}' --draft 7
    warns '1: /minimum: in draft 7 a keyword beside "$ref" checks nothing; put the two in "allOf"'
    accepts 0
}

@test "another draft's form, which can mean only one thing, is read with a warning" {
    schema '{"minimum": 0, "exclusiveMinimum": true}'
    warns '1: /exclusiveMinimum: in draft 2020-12 this must be a number; it is read as in draft 4'
    rejects 0 '0 is not above the exclusive minimum, 0'
    schema '{"items": [{"type": "null"}], "additionalItems": false}'
    warns '1: /items: in draft 2020-12 a list of schemas belongs in "prefixItems"; it is read as in draft 2019-09'
    rejects '[1, 2]' '/0: 1 is a number, not null' '/1: no value is allowed here'
    schema '{"$ref": "urn:a", "definitions": {"a": {"id": "urn:a", "type": "null"}}}'
    warns '1: /$ref: in draft 2020-12 a reference cannot name an "id", only an "$id"; it is read as in draft 4'
    rejects 1 '1 is a number, not null'
}

@test "a type in capitals, and a keyword that is left unset, are read with a warning" {
    schema '{"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "OBJECT", "properties": [], "enum": null}'
    warns '1: /properties: "properties" cannot be [], and is ignored' \
        '1: /enum: "enum" cannot be null, and is ignored' \
        $'1: /type: a type\'s name is in lower case; it is read as "object"'
    rejects 1 '1 is a number, not an object'
}

@test "a schema's own draft outranks --draft, however its address is spelt" {
    for address in http://json-schema.org/draft-04/schema{#,} https://json-schema.org/draft-04/schema \
        http://iglucentral.com/schemas/com.snowplowanalytics.self-desc/schema/jsonschema/1-0-0#; do
        schema '{"$schema": "'"$address"'", "type": "integer"}' --draft 7
        rejects 1.0 '1.0 is not an integer; write it without a fraction or an exponent'
    done
}

@test "an unknown draft is not guessed, but --draft may stand in" {
    schema '{"$schema": "https://example.com/meta", "type": "null"}'
    stops 'choose one with --draft' '--refs https://example.com/=DIR'
    options+=(--draft 7)
    warns '1: there is no meta-schema for https://example.com/meta, so it is read as draft 7'
    rejects 1 '1 is a number, not null'
}

@test "a relative reference is a file beside the one that holds it" {
    mkdir 'my parts'
    echo '{"items": {"$ref": "sku.json#/$defs/sku"}}' >'my parts/list.json'
    echo '{"$defs": {"sku": {"type": "string"}}}' >'my parts/sku.json'
    schema '{"$id": "https://example.com/order.json", "$ref": "my%20parts/list.json"}'
    rejects '[null]' '/0: null is not a string'
    contains "$output" 'sku.json#/$defs/sku/type'
}

@test "a remote reference is not fetched, and names the --refs that mends it" {
    schema '{"$ref": "https://example.com/v1/item.json"}'
    stops 'save https://example.com/v1/item.json as DIR/item.json' '--refs https://example.com/v1/=DIR'
    mkdir saved
    echo '{"type": "null"}' >saved/item.json
    options+=(--refs https://example.com/v1/=saved)
    rejects 1 '1 is a number, not null'
    options+=(--refs example.com=saved)
    stops 'write URI=DIR'
}

@test "a reference to a meta-schema needs no file" {
    for address in http://json-schema.org/draft-0{4,6,7}/schema# \
        https://json-schema.org/draft/{2019-09,2020-12}/schema; do
        schema '{"$ref": "'"$address"'"}'
        accepts '{"items": {"minLength": 1}}'
        rejects '{"items": {"minLength": -1}}' '/items/minLength: -1 is below the minimum, 0'
    done
    schema '{"$ref": "http://json-schema.org/draft-07/schema#/definitions/nonNegativeInteger"}'
    rejects -1 '-1 is below the minimum, 0'
}

@test "the built-in meta-schemas judge as the published ones do" {
    need_shared
    local published=$SHARED/corpus/meta-schemas
    find "$published" -type f -print0 | xargs -0 jq -c '.properties // {} | keys[] as $key |
        null, true, 0, -1, 1.5, "a", "a b#c", "(", [], ["a"], ["a", "a"], [{}], [1], {}, {"(": {}},
        {a: (1, true, {}, [], ["b"])} | {($key): .}' | sort -u >in.jsonl
    for address in http://json-schema.org/draft-0{4,6,7}/schema \
        https://json-schema.org/draft/{2019-09,2020-12}/{schema,meta/{core,applicator,validation}}; do
        schema '{"$ref": "'"$address"'"}'
        jlsift "${options[@]}" -q -r /dev/null in.jsonl >built-in
        jlsift "${options[@]}" -q -r /dev/null in.jsonl --refs={http,https}"://json-schema.org/=$published" >filed
        [[ -s filed ]]
        diff built-in filed
    done
}

@test "FILE#POINTER picks a schema out of an OpenAPI description, with its references" {
    schema '{"openapi": "3.0.3", "components": {"schemas": {
      "Order": {"properties": {"total": {"$ref": "#/components/schemas/Money"}}},
      "Money": {"minimum": 0, "exclusiveMinimum": true}}}}'
    stops "--schema 'schema.json#/components/schemas/Order'"
    options=(--schema 'schema.json#/components/schemas/Order')
    warns
    rejects '{"total": 0}' '/total: 0 is not above the exclusive minimum, 0'
    options=(--schema 'schema.json#/components/schemas/Ordr')
    stops 'did you mean "Order"?'
}

@test "a tool definition is not taken for a schema, and the one within has its own definitions" {
    schema '{"type": "function", "function": {"name": "f", "parameters":
      {"properties": {"a": {"$ref": "#/$defs/a"}}, "$defs": {"a": {"type": "string"}}}}}'
    stops "--schema 'schema.json#/function/parameters'"
    options=(--schema 'schema.json#/function/parameters')
    rejects '{"a": null}' '/a: null is not a string'
}

@test "a file of definitions alone is warned of" {
    schema '{"$defs": {"order": {"type": "object"}}}'
    warns " this schema only holds definitions, and accepts everything; name one, as in --schema 'schema.json#/\$defs/order'"
}

@test "a backreference that may differ from JavaScript's draws a warning, and still works" {
    schema '{"pattern": "^(?:(a)|b)*\\1$"}'
    run jlsift --check --quiet "${options[@]}"
    same "$status" 0
    contains "$output" "may not match the same strings as in JavaScript"
    accepts '"aa"'
    schema '{"pattern": "^(a|b)*\\1$"}'
    warns
}
