#!/usr/bin/env bats
# jlsift-retry: answers that change the meaning. tests/unit/guard.c has the many small cases.
# shellcheck disable=SC2030,SC2031  # setup gives each test a CONTRACT of its own

load retry

# outcome FIRST ANSWER...: the result of each answer.
outcome() {
    outputs "$1"
    : >script
    answers "${@:2}"
    retry --retries $(($# - 1)) "${OPTIONS[@]}"
    jq -r '[.retries[].result] | join(" ")' out
}

@test "a fault is freed, and not its member" {
    "$TOOLS/guard_cases.py" "$ROOT/tests/cases/guard.jsonl"
}

@test "real answers, broken at random, come back with every value that they had or not at all" {
    need_shared
    "$TOOLS/guard_cases.py" --real /output "$SHARED"/corpus/model-output/zeroeval-*.jsonl
    "$TOOLS/guard_cases.py" --real /raw "$SHARED/corpus/model-output/uiassert-vlm.jsonl"
}

@test "a change within a wrapper is shown at its new place" {
    same "$(outcome '{"order":{"sku":"B200","qty":2}}' '{"sku":"B200","qty":99}')" meaning-changed
    same "$(got '.errors[] | [.path, .limit, .got]')" '["/qty",2,99]'
}

@test "too many moves to follow are refused" {
    local members
    members=$(jq -nc '[range(5000) | {key: "k\(.)", value: .}] | from_entries + {sku: "B", qty: 1}')
    same "$(outcome "{\"order\":$members}" "$members")" meaning-changed
    got '.errors[].message' | grep -q 'too many members'
}

@test "a choice is held even where there are too many to compare" {
    jq -n '{items: {enum: ([range(5000) | "c\(.)"] + ["lamp", "clock"])}}' >schema.json
    array() { jq -nc "[range(19) | \"$1\"] + [\"$2\"]"; }
    same "$(outcome "$(array clocks clocks)" "$(array clock clock)")" accepted
    same "$(outcome "$(array clocks clocks)" "$(array clock lamp)")" meaning-changed
}

@test "a changed member is refused, and the letter shows each change" {
    same "$(outcome '{"sku":"B200","qty":0,"note":"rush"}' '{"sku":"A100","qty":2,"gift":true}' '{}')" \
        meaning-changed
    same "$(got '[.verdict, .reason, .value]')" '["dead-letter","meaning-changed",null]'
    same "$(got '.errors[] | [.stage, .path, .message]')" \
        '["retry","/gift","the answer added true"] ["retry","/note","the answer dropped \"rush\""] ["retry","/sku","the answer changed \"B200\" to \"A100\""]'
    same "$(got .raw)" "$(jq .raw letters)"
}

@test "a letter whose meaning was changed is not asked again, even after a replay" {
    outcome '{"sku":"B200","qty":0}' '{"sku":"A100","qty":2}'
    cat out <(jlsift "${CONTRACT[@]}" --replay --all out) | sed '2s/"key":"./"key":"x/' >letters
    retry --retries 5
    same "$(got .reason)" '"meaning-changed" "meaning-changed"'
    same "$(call_count)" 1
}

@test "a missing member may be added, and order and spelling are free" {
    same "$(outcome '{"sku":"é","price":1.50}' '{"price":15e-1,"qty":1,"sku":"\u00e9"}')" accepted
}

@test "elements are not taken for members" {
    echo '{"type":"object"}' >schema.json
    same "$(outcome '["B200",2]' '{"sku":"B200","qty":2}')" meaning-changed
}

@test "--keep pins a member that an error names" {
    OPTIONS=(--keep /qty)
    same "$(outcome '{"sku":"B200","qty":0}' '{"sku":"B200","qty":2}')" meaning-changed
    same "$(got '.errors[] | [.rule, .path, .limit, .got]')" '["keep","/qty",0,2]'
    same "$(outcome '{"sku":200,"qty":1}' '{"sku":"200","qty":1}')" accepted
}

@test "a misspelt --keep is pointed out" {
    orders 1
    run -0 jlsift-retry "${CONTRACT[@]}" -q --write-batch asks --model m --keep /sku --keep /SKU letters
    same "$output" 'jlsift-retry: warning: --keep /SKU: neither the schema nor a rule has a member "SKU"'
}

@test "after a syntax error, the tokens must be the same" {
    same "$(outcome '{"sku":"B200" "qty":12}' '{"sku":"B200","qty":12}')" accepted
    same "$(outcome '{"sku":"B200" "qty":12}' '{"sku":"B200","qty":2}')" meaning-changed
    same "$(outcome '{"sku":"B200","qty":-2,}' '{"sku":"B200","qty":2}')" meaning-changed
}

@test "a broken answer in between does not move what is held" {
    same "$(outcome '{"sku":"B200","qty":0}' '{"sku":"A100" "qty":2}' '{"sku":"A100","qty":2}')" \
        'syntax meaning-changed'
    same "$(outcome '{"sku":"B200","qty":0}' '{"sku":"A","sku":"A","qty":2}' '{"sku":"A","qty":2}')" \
        'duplicate-key meaning-changed'
}

@test "a repeated key is free, and no other" {
    same "$(outcome '{"sku":"B200","qty":1,"qty":2}' '{"sku":"B200","qty":1}')" accepted
    same "$(outcome '{"sku":"B200","qty":1,"qty":2}' '{"sku":"A100","qty":1}')" meaning-changed
}

@test "what the contract itself fills or unquotes is no change" {
    echo '{"fill":[{"field":"price","value":"self.qty * 10"}]}' >rules.json
    CONTRACT+=(--rules rules.json --repair=numbers)
    same "$(outcome '{"sku":5,"qty":"2","price":1}' '{"sku":"5","qty":2,"price":3}')" accepted
    same "$(got .value)" '{"sku":"5","qty":2,"price":20}'
    same "$(outcome '{"sku":"B","qty":"2",}' '{"sku":"B","qty":"2"}')" accepted
}

@test "a filled member is free, even where the fill had nothing to change" {
    echo '{"fill":[{"field":"price","value":"self.qty * 10"}]}' >rules.json
    CONTRACT+=(--rules rules.json)
    same "$(outcome '{"sku":"B","qty":0,"price":0}' '{"sku":"B","qty":2,"price":20}')" accepted
}

@test "a fill from a table's column of the same name frees that member of each element" {
    printf 'sku,price\nA,5\n' >catalog.csv
    echo '{"tables":{"catalog":{"file":"catalog.csv","key":"sku"}},
        "fill":[{"each":"/parts","field":"price","value":"catalog[self.sku].price"}]}' >rules.json
    CONTRACT+=(--rules rules.json)
    local first='{"sku":"B","qty":0,"price":1,"parts":[{"sku":"A","price":1}]}'
    same "$(outcome "$first" '{"sku":"B","qty":2,"price":1,"parts":[{"sku":"A","price":9}]}')" accepted
    same "$(outcome "$first" '{"sku":"B","qty":2,"price":9,"parts":[{"sku":"A","price":1}]}')" meaning-changed
}

@test "a fill that tidies a member does not let the answer change it" {
    echo '{"fill":[{"field":"sku","value":"self.sku.upperAscii()"}]}' >rules.json
    CONTRACT+=(--rules rules.json)
    same "$(outcome '{"sku":"b200","qty":0}' '{"sku":"a100","qty":2}')" meaning-changed
    same "$(outcome '{"sku":"b200","qty":0}' '{"sku":"b200","qty":2}')" accepted
    same "$(got .value.sku)" '"B200"'
}
