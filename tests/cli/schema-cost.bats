#!/usr/bin/env bats
# The cost of checking, counted in instructions and bytes, and depths that would overflow a stack.
# shellcheck disable=SC2016,SC2034,SC2154  # a schema's $ is its own; schema.bash shares variables

load common
load schema

# nested DEPTH OPENER CORE CLOSER
nested() {
    jq -nr --args '$ARGS.positional as [$depth, $opener, $core, $closer] |
        ($depth | tonumber) as $n | $opener * $n + $core + $closer * $n' "$@"
}

# outcome [WRAPPER]...: for each line on standard input, its reason or "ok", and the path of its
# last error. The value is cut off, since jq cannot read one that is very deep.
outcome() {
    "$@" "$BUILD/jlsift" --all --quiet --jobs 1 "${options[@]}" | sed -E 's/,"(value|raw)":.*/}/' |
        tee records | jq -r '[.reason // "ok", .errors[-1].path // empty] | join(" ")'
}

# judged_as OUTCOME...: judges standard input, and adds the schema's instructions to the file "costs".
judged_as() {
    no_sanitizer "counting instructions"
    command -v valgrind >/dev/null || skip "needs valgrind"
    same "$(outcome valgrind --quiet --tool=callgrind --callgrind-out-file=profile \
        --toggle-collect=schema_check --toggle-collect=schema_unquote_numbers)" "$(printf '%s\n' "$@")"
    sed -n 's/^totals: //p' profile >>costs
}

# cost_grew_at_most TIMES: from the last count but one to the last.
cost_grew_at_most() {
    local before after
    read -r before after < <(tail -n 2 costs | xargs)
    echo "from $before to $after instructions"
    ((before > 0 && after <= before * $1))
}

# fits_in MEBIBYTES OUTCOME: the file "line" is judged in so much address space.
fits_in() {
    no_sanitizer "a cap on memory"
    same "$(ulimit -v $(($1 * 1024)) && outcome <line)" "$2"
}

@test "many members are named, required, depended on and evaluated in linear time" {
    for n in 300 3000; do
        schema "$(jq -nc --argjson n $n '[range($n / 2; $n + 2) | "k\(.)"] | {required: .,
            propertyNames: {pattern: "^k"}, dependentRequired: (map({key: ., value: ["k1"]}) | from_entries),
            anyOf: [{patternProperties: {"^k": {}}}, {}], unevaluatedProperties: false}')"
        judged_as "schema /k$((n + 1))" <<<"{$(seq -f '"k%.0f":1' $n | paste -sd ,)}"
    done
    cost_grew_at_most 13
}

@test "--strict finds members that only a dependency names in linear time" {
    for n in 300 3000; do
        schema "$(jq -nc --argjson n $n '{properties: {},
            dependentRequired: {k1: [range($n) | "k\(. + 1)"]}}')" --strict
        judged_as ok <<<"{$(seq -f '"k%.0f":1' $n | paste -sd ,)}"
    done
    cost_grew_at_most 13
}

@test "items are unique, or the last is not, in linear time" {
    schema '{"uniqueItems": true}'
    for n in 1500 15000; do
        judged_as ok ok ok ok "schema /$n" < <(
            for form in '%.0f' '1e%.0f' '"%.0f"' '{"a":[%.0f]}'; do
                echo "[$(seq -f "$form" $n | paste -sd ,)]"
            done
            echo "[$(seq -s , $n),1.0]"
        )
    done
    cost_grew_at_most 18
}

@test "uniqueItems takes memory only for the items that differ, and for one array at a time" {
    schema '{"uniqueItems": true}' --max-errors 1
    echo "[$(yes 0 | head -n 2000000 | paste -sd ,)]" >line
    fits_in 100 "schema /1"
    schema '{"items": {"allOf": [{"uniqueItems": true}, {"uniqueItems": true}, {"uniqueItems": true}]}}'
    echo "[$(yes '[1,2,3,4,5]' | head -n 300000 | paste -sd ,)]" >line
    fits_in 100 ok
}

@test "the marks and outcomes of small items take no memory that lasts" {
    schema "$(jq -nc '{items: {anyOf: [range(20) | {required: ["a"]}, {}], unevaluatedProperties: false}}')"
    echo "[$(yes '{}' | head -n 200000 | paste -sd ,)]" >line
    fits_in 100 ok
    schema "$(jq -nc '{"$ref": "#/$defs/a"} as $a | {prefixItems: [$a], items: $a,
        "$defs": {a: {dependentRequired: ([range(64) |
        {key: "k\(.)", value: []}] | from_entries)}}}')"
    echo "[$(yes '{}' | head -n 1000000 | paste -sd ,)]" >line
    fits_in 100 ok
}

@test "errors far into a long array do not each search it from its start" {
    schema '{"items": {"type": "array"}}' --max-errors 1000
    for n in 50 500; do
        judged_as "schema /$((n * 101 - 1))" <<<"$(jq -nc "[(range($n * 100) | [0]), range($n)]")"
    done
    cost_grew_at_most 13
}

@test "a recursive union whose branches all descend is neither exponential nor quadratic" {
    for union in anyOf oneOf; do
        schema "$(jq -n --arg union "$union" '{type: "object", properties: {a: {"$ref": "#"}}} as $node |
            {($union): [$node + {required: ["b"]}, $node + {required: ["c"]}, $node, {type: "null"}],
             unevaluatedProperties: false}')" --strict
        for n in 50 200; do
            judged_as ok "schema $(nested $n /a '' '')" < <(
                nested $n '{"a":' null '}'
                nested $n '{"a":' 1 '}'
            )
        done
        cost_grew_at_most 6
    done
}

# Two branches that a value is always equally near to.
tied_union() {
    schema "$(jq -nc '{anyOf: [("x", "y") | {type: "object", properties: {c: {"$ref": "#"},
        p: {items: {type: "integer"}}, (.): {type: "integer"}}}]}')"
}

@test "a nest of tied unions is explained to its bottom in linear time" {
    tied_union
    for n in 50 500; do
        judged_as "schema $(nested $n /c '' '')" < <(nested $n '{"c":' 3 '}')
    done
    cost_grew_at_most 13
}

@test "past the budget, a union is explained briefly, and the verdict stays" {
    tied_union
    leaf="{\"p\":[$(yes 0 | head -n 20000 | paste -sd ,),\"x\"]}"
    judged_as "schema /c/p/20000" < <(nested 1 '{"c":' "$leaf" '}')
    judged_as "schema /c" < <(nested 100 '{"c":' "$leaf" '}')
    same "$(jq -r '.errors[].message' records)" "the value fits none of the 2 alternatives"
    cost_grew_at_most 10
}

@test "a miss in a huge enum gets no hint, and costs no more than in a small one" {
    for n in 100 100000; do
        schema "$(jq -nc "{enum: [range($n) | \"SKU-\\(.)\"]}")"
        judged_as "schema " <<<'"sku-7"'
        jq -r '.errors[].message | sub(".* and "; "")' records >>messages
    done
    same "$(<messages)" $'88 more; did you mean "SKU-7"?\n99988 more'
    cost_grew_at_most 3
}

@test "the hints of one record share its budget" {
    for n in 30 300; do
        schema "$(jq -nc '{items: {properties: ([range(5000) | {key: "name\(.)", value: {}}] |
            from_entries)}}')" --strict --max-errors 1000
        judged_as "schema /$((n - 1))/nmae7" <<<"$(jq -nc "[range($n) | {nmae7: 1}]")"
    done
    same "$(jq -r '.errors[0, -1].message' records)" 'the member "nmae7" is not declared; did you mean "name7"?
the member "nmae7" is not declared'
    cost_grew_at_most 2
}

@test "the patterns of one record share its budget, and the next record has its own" {
    schema '{"items": {"not": {"pattern": "^(\\w+\\s?)*$"}}, "maxItems": 1000}'
    same "$(jq -nc '(1000, 1, 1001) | [range(.) | "a" * 16 + "!"]' | outcome | xargs)" \
        "undecided /999 ok schema"
}

@test "a pattern that is quick on its string is decided after the budget is spent" {
    schema '{"items": {"pattern": "^(a+)+$"}}'
    same "$(jq -nc '[(range(20) | "a" * 50 + "!"), "b"]' | outcome)" "schema /20"
}

@test "definitions that each use the next twice are not exponential" {
    for n in 12 24; do
        schema "$(jq -n --argjson n $n '{"$ref": "#/$defs/0", "$defs": ([(range($n) |
            {"$ref": "#/$defs/\(. + 1)"} | {allOf: [., .]}), {type: "integer"}] |
            with_entries(.key |= tostring))}')" --strict
        judged_as ok "schema " <<<$'1\ntrue'
    done
    cost_grew_at_most 3
    rejects true 'true is a boolean, not an integer'
}

@test "a wide union of constants or tags does not try each for each item" {
    for n in 100 1000; do
        schema "$(jq -nc --argjson n $n '{properties: {
            a: {items: {oneOf: [range($n) | {const: "c\(.)", title: "Choice \(.)"}]}},
            b: {items: {oneOf: [range($n) | {properties: {kind: {const: .}}}]}}}}')" --strict
        judged_as ok "schema /a/1" "schema /b/0/extra" < <(jq -nc --argjson n $n '
            {a: [range(5000) | "c\(. % $n)"], b: [range(5000) | {kind: (. % $n)}]},
            {a: ["c0", "c\($n)"]}, {b: [{kind: 7, extra: 1}]}')
    done
    cost_grew_at_most 2
}

@test "a wide union still sees its overlaps, and the branches that name no value" {
    schema "$(jq -nc '{oneOf: [{minimum: 18, type: "number"}, (range(20) | {const: .}),
        {enum: [3, "a", "a", [1]]}]}')"
    accepts 0 1.0 20 '"a"' '[1.0]'
    rejects 3 '3 fits alternatives 5 and 22, and may fit only one'
    rejects 19 '19 fits alternatives 1 and 21, and may fit only one'
    schema "$(jq -nc '{anyOf: [(range(20) | {properties: {kind: {const: "k\(.)"}, n: {const: 1}},
        required: ["kind"]}), {required: ["other"]}]}')"
    accepts '{"kind": "k19"}' '{"kind": "new", "other": 1}' '{"other": 1}'
    rejects '{"kind": "k19", "n": 2}' '/n: 2 is not 1'
}

@test "--strict follows a long chain of unions in linear time" {
    for n in 48 480; do
        schema "$(jq -n --argjson n $n '{items: {"$ref": "#/$defs/0"}, "$defs": ([(range($n) |
            {anyOf: [{"$ref": "#/$defs/\(. + 1)"}, {required: ["x"]}]}), {properties: {a: {}}}] |
            with_entries(.key |= tostring))}')" --strict
        judged_as "schema /20/b" <<<"$(jq -nc '[(range(20) | {a: 1}), {b: 1}]')"
    done
    cost_grew_at_most 20
}

@test "a huge exponent is never written out" {
    schema '{"type": "integer", "multipleOf": 0.04, "minimum": 1, "not": {"const": 20e999999998}}'
    accepts 1e999999999
    rejects 2e999999999 '2e999999999 is not allowed, as it fits {"const":20e999999998}'
    schema '{"multipleOf": 7}'
    accepts 7e999999999
    rejects 1e999999999 '1e999999999 is not a multiple of 7'
    rejects 7e-999999999 '7e-999999999 is not a multiple of 7'
}

@test "a schema of megabytes compiles, with a path of 50,000 references" {
    jq -n '{"$ref": "#/$defs/0", "$defs": ([(range(50000) |
        {type: "array", items: {"$ref": "#/$defs/\(. + 1)"}}), {}] |
        to_entries | map({key: "\(.key)", value}) | from_entries)}' >large.json
    options=(--schema large.json)
    rejects '[[null]]' '/0/0: null is not an array'
}

@test "a schema that is too deep is refused" {
    schema "$(nested 500 '{"not":' '{}' '}')"
    accepts 1
    schema "$(nested 100000 '{"not":' '{}' '}')"
    stops 'nested more than 512 levels deep'
    schema "$(jq -n '{"$ref": "#/$defs/0", "$defs": ([(range(2000) | {"$ref": "#/$defs/\(. + 1)"}), {}] |
        with_entries(.key |= tostring))}')"
    stops 'nested more than 1000 deep'
}

@test "a record that is too deep for its schema is undecided" {
    schema "$(nested 200 '{"minItems":0,"allOf":[' '{"items":{"$ref":"#"}}' ']}')" --max-depth 5000
    accepts '[[[]]]'
    contains "$(nested 5000 '[' '' ']' | outcome)" "undecided /0/0/0"
}

@test "--strict adds little for a valid record where its schema is plain" {
    jq -nc '[range(500) | {a: 1, b: {c: "x"}}]' >line
    for strict in '' --strict; do
        schema '{"items": {"properties": {"a": {"type": "integer"}, "b": {"properties": {"c": {}}}}}}' $strict
        judged_as ok <line
    done
    cost_grew_at_most 2
}
