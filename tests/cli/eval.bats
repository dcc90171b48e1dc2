#!/usr/bin/env bats
# jlsift-eval: levels, members, classes, joining, gold files and gates.

load common

# gold LINE...
gold() {
    printf '%s\n' "$@" >gold.jsonl
}

# answers LINE...: sifts lines of {"id":...,"a":...} into run.jsonl.
answers() {
    printf '%s\n' "$@" | jlsift -q --all --payload /a --id /id >run.jsonl
}

# figures FILTER [OPTION]...: what jq makes of the score of run.jsonl.
figures() {
    jlsift-eval --gold gold.jsonl --json "${@:2}" run.jsonl 2>warnings.txt | jq -c "$1"
}

# refused PART [OPTION]...
refused() {
    run -2 jlsift-eval --gold gold.jsonl "${@:2}" run.jsonl
    contains "$output" "$1"
}

# sift_sample VERSION: writes VERSION.jsonl.
sift_sample() {
    jlsift -q --all -s "$SAMPLES/eval/schema.json" --rules "$SAMPLES/eval/rules.json" --repair \
        --payload /answer --id /id --carry latency_ms=/latency_ms --label "prompt=$1" \
        "$SAMPLES/eval/$1.jsonl" >"$1.jsonl"
}

use_sample() {
    cp "$SAMPLES/eval/gold.jsonl" .
    sift_sample v1
    cp v1.jsonl run.jsonl
}

@test "keeps the levels apart" {
    use_sample
    same "$(figures '[.cases, .parsed, .structural, .accepted, .semantic]' --ignore /summary)" \
        '[12,11,10,9,6]'
    same "$(figures '[.reasons.truncated, .schema, .rules, .repaired]')" \
        '[1,{"enum at /category":1},{"refund_needs_order":1},1]'
}

@test "the terminal view shows a rare class that is always missed" {
    use_sample
    run -0 jlsift-eval --gold gold.jsonl --ignore /summary --classes /category run.jsonl
    output=$(tr -s ' ' <<<"$output")
    contains "$output" 'equals the gold 6 50.0%'
    contains "$output" 'fraud - 0% 0.000 2 always missed'
    contains "$output" $'gold \\ answer shipping billing product fraud (none)\n shipping 3 0 0 0 1'
    contains "$output" 'line 3 "t3" /order: "A-1003", not null'
    contains "$output" 'By prompt'
    contains "$output" 'latency_ms 12'
}

@test "gives precision, recall and F1 by class" {
    use_sample
    same "$(figures '.fields["/category"].classes.billing | [.precision, .recall, .f1, .support]' \
        --classes /category)" '[0.6,1,0.75,3]'
    refused 'no answer in gold.jsonl has /categroy' --classes /categroy
    refused 'outside --field' --field /order --classes /category
}

@test "classes of different types stay apart, and * stands for each element" {
    gold '{"id":1,"expected":[3,"3",null]}'
    answers '{"id":1,"a":[3.0,3,null,"x"]}'
    same "$(figures '.fields["/*"].classes | map_values([.support, .predicted])' --classes '/*')" \
        '{"\"3\"":[1,0],"3":[1,2],"null":[1,1],"x":[0,1]}'
}

@test "tells invented, omitted and extra members apart" {
    gold '{"id":1,"expected":{"a":null,"b":1,"c":{"d":[{"e":1},{"e":2}]}}}'
    answers '{"id":1,"a":{"a":5,"c":{"d":[{"e":1},{"e":3}]},"z":0}}'
    same "$(figures '.fields | [.["/a"].invented, .["/b"].omitted, .["/z"].extra]')" '[1,1,1]'
    same "$(figures '.fields["/c/d/*/e"] | [.correct, .total]')" '[1,2]'
    same "$(figures .semantic --ignore /a --ignore /b --ignore /z)" 0
    same "$(figures .semantic --ignore /a --ignore /b --ignore /z --ignore '/c/d/*/e')" 1
}

@test "numbers compare by exact value, and members in any order" {
    gold '{"id":1,"expected":{"a":1.50,"b":100}}' '{"id":2,"expected":9007199254740993}' \
        '{"id":3,"expected":[1,2]}' '{"id":4,"expected":{"a":3}}'
    answers '{"id":1,"a":{"b":1e2,"a":1.5}}' '{"id":2,"a":9007199254740992}' '{"id":3,"a":[2,1]}' \
        '{"id":4,"a":{"a":"3"}}'
    same "$(figures '[.wrong[].id]')" '[2,3,4]'
}

@test "--normalize folds case, spaces and Unicode forms, but not accents" {
    gold '{"id":1,"expected":{"s":"Straße Café 1"}}' '{"id":2,"expected":{"s":"café"}}' \
        '{"id":3,"expected":{"s":""}}'
    answers '{"id":1,"a":{"s":" STRASSE\u00a0 cafe\u0301\t１"}}' '{"id":2,"a":{"s":"cafe"}}' \
        '{"id":3,"a":{"s":" "}}'
    same "$(figures .semantic)" 0
    same "$(figures '[.wrong[].id]' --normalize)" '[2]'
    same "$(figures '.fields["/s"].classes["Straße Café 1"].recall' --normalize --classes /s)" 1
}

@test "--field takes gold of whole answers, or of that member alone" {
    answers '{"id":1,"a":{"x":"yes","why":"so"}}' '{"id":2,"a":{"x":"no"}}'
    gold '{"id":1,"expected":{"x":"yes","why":"other"}}' '{"id":2,"expected":{"x":"yes"}}'
    same "$(figures '[.semantic, (.fields | keys)]' --field /x)" '[1,["/x"]]'
    gold '{"n":1,"label":"yes"}' '{"n":2,"label":"yes"}'
    same "$(figures .semantic --field /x --gold-id /n --gold-value /label)" 1
    same "$(figures .semantic --gold-id /n --gold-value /label)" 0
    contains "$(<warnings.txt)" '(object against string); see --field'
}

@test "a case with no record, or a rejected one, is wrong" {
    gold '{"id":1,"expected":{"n":1}}' '{"id":2,"expected":{"n":2}}' '{"id":3,"expected":{"n":1}}'
    echo '{"properties":{"n":{"maximum":1}}}' >schema.json
    printf '%s\n' '{"id":2,"a":{"n":2}}' '{"id":1,"a":{"n":1}}' |
        jlsift -q --all -s schema.json --payload /a --id /id >run.jsonl
    same "$(figures '[.semantic, .rejected_but_equal, .fields["/n"].total, [.wrong[].outcome]]')" \
        '[1,1,3,["schema","no-record"]]'
}

@test "7 finds \"7\" with a warning, unless the gold has both" {
    answers '{"id":"7","a":1}' '{"id":8.0,"a":2}'
    gold '{"id":7,"expected":1}' '{"id":"8","expected":2}'
    same "$(figures .semantic)" 2
    contains "$(<warnings.txt)" 'ids matched as text with ids that are numbers: 2'
    gold '{"id":7,"expected":0}' '{"id":"7","expected":1}'
    same "$(figures '[.wrong[].id]')" '[7]'
}

@test "repeated ids are trials, if their gold agrees" {
    answers '{"id":1,"a":5}' '{"id":1,"a":6}' '{"id":1,"a":5}'
    gold '{"id":1,"expected":5}' '{"id":1,"expected":5}'
    same "$(figures '[.cases, .semantic, .surplus]')" '[2,1,1]'
    contains "$(<warnings.txt)" 'an earlier one has their id: 1, first at -:3, id 1'
    gold '{"id":1,"expected":5}' '{"id":1,"expected":6}'
    refused 'gold.jsonl:2: the id 1 has another answer on line 1'
    same "$(figures .semantic --by-line)" 2
}

@test "records without a case are counted, and none with one is an error" {
    answers '{"id":"a","a":1}' '{"id":"b","a":1}'
    gold '{"id":"b","expected":1}'
    same "$(figures '[.semantic, .unmatched]')" '[1,1]'
    contains "$(<warnings.txt)" 'they have no case: 1, first at -:1, id "a"'
    gold '{"id":"B","expected":1}'
    refused 'no record has the id of a case'
}

@test "joins by line number where there are no ids, unless a blank line shifts them" {
    printf '%s\n' 1 '[' 3 | jlsift -q --all >run.jsonl
    gold '{"expected":1}' '{"expected":2}' '{"expected":3}' ''
    same "$(figures '[.joined_by, .parsed, .semantic]')" '["line",2,2]'
    gold '{"expected":1}' '' '{"expected":2}' '{"expected":3}'
    refused '-:2 falls on a blank line of gold.jsonl'
    printf '%s\n' 1 '' 2 3 | jlsift -q --all >run.jsonl
    same "$(figures .semantic)" 3
    gold '{"expected":1}' '{"expected":2}' '{"expected":3}'
    refused 'a blank line in the input'
}

@test "gold with a byte-order mark, CRLF, blank lines and gzip scores the same" {
    use_sample
    expected=$(figures 'del(.wrong[].line)')
    { printf '\xef\xbb\xbf' && sed 's/$/\r\n\r/' "$SAMPLES/eval/gold.jsonl"; } | gzip >gold.jsonl
    same "$(figures 'del(.wrong[].line)')" "$expected"
}

@test "gold of another shape gets a message that names the cause" {
    answers '{"id":1,"a":1}'
    gold '' && refused 'gold.jsonl: it has no cases'
    gold '[{"id":1,"expected":1}]' && refused "jq -c '.[]'"
    gold '[' '{"id":1,"expected":1}' ']' && refused "jq -c '.[]'"
    gold '{' '"id":1,"expected":1}' && refused 'jq -c . '
    gold 'id,expected' '1,1' && refused 'gold is JSON Lines'
    gold '{"id":1,"Expected":1}' && refused 'did you mean --gold-value /Expected?'
    gold '{"id":1,"expected":1}' && refused 'nothing at /key' --gold-id /key
    gold '{"id":1,"expected":1,"expected":2}' && refused 'a key twice'
    gold '{"id":1,"expected":1}' '{"expected":1}' && refused 'gold.jsonl:2: it has no id'
    gold '{"id":1,"expected":1}' '{"id":2,"exp' && refused 'gold.jsonl:2: not JSON'
    rm gold.jsonl && refused 'No such file'
}

@test "torn, repeated, unreadable and foreign records are told of" {
    gold '{"id":1,"expected":1}'
    answers '{"id":1,"a":1}'
    echo '{"jlsift":1,"verd' >torn.jsonl
    same "$(figures '[.semantic, .torn, .duplicates]' torn.jsonl run.jsonl)" '[1,1,1]'
    run -3 jlsift-eval --gold gold.jsonl --min-semantic 1 absent.jsonl
    run -1 jlsift-eval --gold gold.jsonl --min-semantic 1 /dev/null
    contains "$output" 'there are no records'
    echo '{"plain":"value"}' >run.jsonl
    refused 'jlsift --all'
    run -2 jlsift-eval --gold - <gold.jsonl
    contains "$output" 'standard input'
}

@test "--baseline lists the cases that got better and worse" {
    use_sample
    sift_sample v2
    cp v2.jsonl run.jsonl
    same "$(figures '.baseline | [.semantic, [.better[].id], [.worse[] | .id, .path]]' \
        --ignore /summary --baseline v1.jsonl)" '[6,["t3","t6","t7","t8","t11"],["t9","/refund"]]'
    run -0 jlsift-eval --gold gold.jsonl --ignore /summary --baseline v1.jsonl v2.jsonl
    contains "$(tr -s ' ' <<<"$output")" 'equals the gold 10 83.3% 50.0% +4'
    contains "$output" 'Worse than the baseline: 1'
}

@test "the gates are exact" {
    use_sample
    gate=(jlsift-eval --gold gold.jsonl --ignore /summary run.jsonl)
    run -0 "${gate[@]}" --min-semantic 50% --min-structural 0.833
    run -1 "${gate[@]}" --min-semantic 0.500000001
    contains "$output" '6 of 12 (50.0%) is below --min-semantic 0.500000001'
    run -1 "${gate[@]}" --min-structural 83.4%
    refused 'not a share such as 95% or 0.95' --min-semantic 95
}

@test "shows the model, tokens and the cost of retries" {
    gold '{"id":1,"expected":1}'
    answers '{"id":1,"a":1}'
    jq -c '. + {model: "m", usage: {input_tokens: 70, output_tokens: 5},
        retries: [{latency_ms: 20}, {latency_ms: 30}]}' run.jsonl >retried.jsonl
    mv retried.jsonl run.jsonl
    same "$(figures '[.labels.model.m.semantic, (.measures | map_values(.total))]')" \
        '[1,{"input_tokens":70,"output_tokens":5,"retries":2,"retry_latency_ms":50}]'
}

@test "no control code reaches the terminal, and a failed write is an error" {
    gold '{"id":"\u009b1m","expected":{"\u001b[2J":"\u001b[31m"}}'
    answers '{"id":"\u009b1m","a":{"\u001b[2J":"\u001b[32m"}}'
    run -0 jlsift-eval --gold gold.jsonl --classes $'/\e[2J' run.jsonl
    lacks "$output" $'\e'
    lacks "$output" $'\xc2\x9b'
    run -2 bash -c 'jlsift-eval --gold gold.jsonl run.jsonl >/dev/full'
}

@test "an --ignore that leaves nothing out draws a warning" {
    echo '{"expected":{"note":"a"}}' >gold.jsonl
    echo '{"note":"b"}' | jlsift -q --all >records.jsonl
    run -0 jlsift-eval --gold gold.jsonl --ignore /note --ignore /notes records.jsonl
    contains "$output" '--ignore /notes left nothing out'
    lacks "$output" '--ignore /note left'
}

@test "a member that the gold never has is named, if no answer is right" {
    echo '{"expected":{"a":1}}' >gold.jsonl
    echo '{"a":1,"note":"b"}' | jlsift -q --all >records.jsonl
    contains "$(jlsift-eval --gold gold.jsonl records.jsonl 2>&1)" 'the gold never has /note'
    lacks "$(jlsift-eval --gold gold.jsonl --ignore /note records.jsonl 2>&1)" warning
}

@test "its figures on real answers equal an independent calculation" {
    need_shared
    real=$SHARED/corpus/model-output/uiassert-vlm.jsonl
    sift=(jlsift -q --all --payload /raw --id /test_id --carry profile=/profile
        --carry latency_ms=/cost/latency_ms "$real")
    score=(jlsift-eval --gold "$real" --gold-id /test_id --field /result --classes /result --json)
    "${sift[@]}" --repair | "${score[@]}" | python3 "$TOOLS/eval_reference.py" "$real" --unfence
    "${sift[@]}" | "${score[@]}" | python3 "$TOOLS/eval_reference.py" "$real"
}

@test "--unordered takes an array as a multiset, at any depth and beside the other options" {
    gold '{"id":1,"expected":{"l":[1,2,2]}}' '{"id":2,"expected":{"l":[1,2,2]}}' \
        '{"id":3,"expected":{"l":[{"n":"A","t":[1,2],"why":"x"},{"n":"B","t":[]}]}}'
    answers '{"id":1,"a":{"l":[2,1.0,2]}}' '{"id":2,"a":{"l":[2,1,1]}}' \
        '{"id":3,"a":{"l":[{"t":[],"n":"b","why":"y"},{"n":"a","t":[2,1]}]}}'
    right='.fields["/l"].correct'
    same "$(figures "$right")" 0
    same "$(figures "$right" --unordered /l)" 1
    same "$(figures "$right" --unordered /l --unordered '/l/*/t' --ignore '/l/*/why' --normalize)" 2
    figures . --unordered /m >/dev/null
    contains "$(<warnings.txt)" '--unordered "/m" names no array of the gold'
}

@test "--unordered holds a wrong element against the one most like it, in classes too" {
    gold '{"id":1,"expected":[{"k":"a","n":1},{"k":"b","n":2},{"k":"c","n":3}]}'
    answers '{"id":1,"a":[{"k":"c","n":9},{"k":"a","n":8}]}'
    same "$(figures '.fields["/*/k"] | [.correct, .classes.b.unanswered, .classes.c.confusion]' \
        --unordered '' --classes '/*/k')" '[2,1,{"c":1}]'
}

@test "--tolerance is exact and absolute, and reads a number in a string" {
    gold '{"id":1,"expected":{"a":0.3,"b":"12.50","c":1e30,"d":5,"e":7}}'
    answers '{"id":1,"a":{"a":0.4,"b":12.4,"c":1000000000000000000000000000001,"d":" 5","e":"7"}}'
    same "$(figures '[.fields[].correct]' --tolerance 0.1)" '[1,1,0,0,1]'
    same "$(figures '[.fields[].correct]' --tolerance 0)" '[0,0,0,0,1]'
    same "$(figures '[.fields[].correct]')" '[0,0,0,0,0]'
    refused 'is not a difference such as' --tolerance 5%
}

@test "under a tolerance, elements are paired so that all of them match, if they can" {
    gold '{"id":1,"expected":{"l":[[0,0],[1,2]]}}' "{\"id\":2,\"expected\":{\"l\":[$(seq -s, 20000)]}}"
    answers '{"id":1,"a":{"l":[[0,1],[1,0]]}}' "{\"id\":2,\"a\":{\"l\":[$(seq -s, 20001 -1 2)]}}"
    same "$(figures '.fields["/l"].correct' --unordered /l --tolerance 1)" 2
}
