#!/usr/bin/env bats
# jlsift-retry: feedback, the budget, and which letters are retried.
# shellcheck disable=SC2030,SC2031  # setup gives each test a CONTRACT of its own

load retry

feedback() {
    jq -r '.body.messages[-1].content' calls
}

@test "a mended answer is accepted, as the record of the same line" {
    outputs '{"sku":"B200","qty":"两件"}'
    answers '{"sku":"B200","qty":2}'
    retry --label run=2
    same "$(got '[.verdict, .value, .id, .labels]')" '["accepted",{"sku":"B200","qty":2},"r1",{"run":"2"}]'
    same "$(got '[.key, .source, .line, .time]')" "$(jq -c '[.key, .source, .line, .time]' letters)"
    same "$(got '.retries[] | .latency_ms |= type')" \
        '{"text":"{\"sku\":\"B200\",\"qty\":2}","result":"accepted","model":"scripted","latency_ms":"number","usage":{"input_tokens":10,"output_tokens":5}}'
}

@test "feedback has the output, every error with its rule, value and limit, and the schema" {
    outputs '{"sku":7,"qty":-2}'
    answers '{"sku":"7","qty":2}'
    retry --model m --keep /note
    contains "$(feedback)" '{"sku":7,"qty":-2}'
    contains "$(feedback)" '- /qty: -2 is below the minimum, 1 (rule: minimum; value: -2; limit: 1)'
    contains "$(feedback)" '- /sku: '
    contains "$(feedback)" 'Do not change /note.'
    contains "$(feedback)" "$(jq -c . schema.json)"
    same "$(asked '.body | del(.messages)')" '{"model":"m","temperature":0}'
}

@test "feedback on syntax shows the place, and not the advice that was meant for the user" {
    outputs '{"sku":"B200","qty":2,}' '{"sku":"B200" "qty":2}'
    jlsift-retry "${CONTRACT[@]}" --dry-run letters >calls
    contains "$(feedback)" 'Correct only its syntax'
    contains "$(feedback)" 'where it reads: "qty":2}'
    lacks "$(feedback)" --repair
}

@test "the request's settings can be chosen" {
    orders 1
    body() { jlsift-retry "${CONTRACT[@]}" -q --dry-run "$@" letters | jq -c '.body | del(.messages)'; }
    same "$(body --temperature none)" '{}'
    same "$(body --temperature 0.2 --max-tokens 50)" '{"temperature":0.2,"max_tokens":50}'
    contains "$(body --max-tokens 50 --max-tokens-name max_completion_tokens)" '"max_completion_tokens":50'
    contains "$(body --response-format=object)" '"response_format":{"type":"json_object"}'
    same "$(body --response-format | jq -c .response_format)" \
        "$(jq -c '{type: "json_schema", json_schema: {name: "answer", strict: false, schema: .}}' schema.json)"
    contains "$(body --response-format=strict)" '"strict":true'
}

@test "--prompt replaces the wording, however it was saved, and an output is never a template" {
    outputs '{"sku":"{{schema}}","qty":0}'
    printf '\xEF\xBB\xBF修正 {{ output }}\r\n{{errors}}\r\n' >prompt
    jlsift-retry "${CONTRACT[@]}" --dry-run --prompt prompt letters >calls
    same "$(feedback)" '修正 {"sku":"{{schema}}","qty":0}
- /qty: 0 is below the minimum, 1 (rule: minimum; value: 0; limit: 1)

JSON Schema:
'"$(jq -c . schema.json)"
}

@test "a prompt that cannot be right is refused" {
    orders 1
    echo 'Mend {{erors}}' >prompt
    run -2 retry --prompt prompt
    contains "$output" 'prompt: there is no placeholder {{erors}}'
    echo 'Mend it' | iconv -t UTF-16 >prompt
    run -2 retry --prompt prompt
    contains "$output" 'not UTF-8'
    echo >prompt
    run -2 retry --prompt prompt
    contains "$output" 'is empty'
}

@test "an answer goes through the whole contract, repairs and rules too" {
    echo '{"rules":[{"name":"few","check":"self.qty <= line.most"}]}' >rules.json
    CONTRACT+=(--rules rules.json --repair)
    echo '{"id":1,"most":5,"text":"{\"sku\":\"B200\",\"qty\":0}"}' | jlsift "${CONTRACT[@]}" --all >letters
    answers '{"sku":"B200","qty":6}' $'```json\n{"sku":"B200","qty":5}\n```'
    retry --retries 2
    same "$(got '[.retries[].result, .value.qty, .repairs[].kind]')" '["rule","accepted",5,"fence"]'
}

@test "whole lines can be retried, and streams and the summary are the filter's" {
    CONTRACT=(-s schema.json)
    printf '{"sku":"S%d-","qty":%d}\n' 1 0 2 5 3 0 | jlsift "${CONTRACT[@]}" --all >letters
    mends 1
    answers '{"sku":"S3-","qty":-1}'
    run -0 commanded --emit value -o good -d dead --audit audit --summary summary letters
    same "$output" 'jlsift-retry: recovered 1 of 2 retried; calls: 2, tokens in: 20, out: 10'
    same "$(cat good)" '{"sku":"S1-","qty":1}
{"sku":"S2-","qty":5}'
    same "$(jq -c '[.reason, .errors[0].got, .raw]' dead)" '["retry-exhausted",-1,"{\"sku\":\"S3-\",\"qty\":0}"]'
    same "$(jq .line audit)" 1
    same "$(jq -c '[.program, .lines, .accepted, .dead_letter, .retry]' summary)" \
        '["jlsift-retry",3,2,1,{"retried":2,"recovered":1,"calls":2,"input_tokens":20,"output_tokens":10,"recovered_share":0.5}]'
}

@test "earlier answers count against the budget, and the guard remembers them" {
    outputs '{"sku":"B200" "qty":-2}'
    answers '{"sku":"B200","qty":-2}'
    retry
    mv out letters
    retry
    cmp out letters
    same "$(call_count)" 1
    : >script
    answers '{"sku":"A100","qty":2}'
    retry --retries 2
    same "$(got '[.reason, .retries[].result]')" '["meaning-changed","schema","meaning-changed"]'
    contains "$(feedback)" '-2 is below the minimum'
}

@test "a spent budget passes the rest on, and a second run finishes the job" {
    orders 5
    mends 5
    run -0 --separate-stderr commanded --all --max-calls 2 letters
    # shellcheck disable=SC2154  # run sets it
    contains "$stderr" '3 left for another run, as --max-calls was reached'
    same "$(tail -n 3 <<<"$output")" "$(tail -n 3 letters)"
    echo "$output" >letters
    retry
    same "$(got .value.qty)" '1 1 1 1 1'
    same "$(call_count)" 5
}

@test "a letter that the budget stops halfway keeps its reason and its answers" {
    orders 1
    answers '{"sku":"S1-","qty":-1}'
    retry --retries 3 --max-calls 1
    same "$(got '[.reason, .errors[0].got, .retries[].errors[0].got]')" '["schema",0,-1]'
}

@test "--max-spend-tokens starts no call once it is reached, even if the server counts none" {
    orders 4
    mends 4
    retry -j1 --max-spend-tokens 30
    same "$(got .verdict)" '"accepted" "accepted" "rejected" "rejected"'
    : >script
    mends 4 'usage: null'
    retry -j1 --max-spend-tokens 30
    same "$(got .verdict)" '"accepted" "rejected" "rejected" "rejected"'
}

@test "--dry-run shows the requests, calls no one and touches no stream" {
    outputs '{"sku":"A","qty":0}' '{"sku":"B","qty":1}' ''
    run -0 --separate-stderr commanded --dry-run -o good -r rejected letters
    same "$stderr" 'jlsift-retry: would send requests for 1 of 2 letters'
    same "$(jq -r .custom_id <<<"$output")" "$(head -n 1 letters | jq -r .key)"
    [[ ! -s calls && ! -e good && ! -e rejected ]]
}

@test "what feedback cannot mend is passed on unchanged" {
    echo '{"rules":[{"name":"few","check":"self.qty < 100","severity":"critical"}]}' >rules.json
    CONTRACT+=(--rules rules.json --repair --max-depth 5)
    outputs '{"sku":"A","qty":1}' '{"sku":"A","qty":100}' '' 'I cannot help with that.' \
        '{"sku":"A","qty":' '{"sku":"A","qty":1} {"sku":"B","qty":1}' '[[[[[[1]]]]]]' \
        '{"sku":"\ud800","qty":1}' '{"sku":"A" "qty":1'
    echo '{"id":"torn" "text":"{}"}' | jlsift "${CONTRACT[@]}" --all >>letters
    retry --max-tokens 1000
    cmp out letters
    same "$(call_count)" 0
}

@test "an answer with a critical error is rejected for good" {
    echo '{"rules":[{"name":"few","check":"self.qty < 100","severity":"critical"}]}' >rules.json
    CONTRACT+=(--rules rules.json)
    orders 1
    answers '{"sku":"S1-","qty":100}'
    retry --retries 5
    same "$(got '[.reason, .errors[].severity]')" '["rule","critical"]'
    mv out letters
    retry --retries 5
    same "$(call_count)" 1
}

@test "an answer that is refused or cut ends the letter, though its text would pass" {
    orders 2
    mends 2 'finish: ["", "content_filter", "length"][.]'
    retry --retries 5
    same "$(got '[.reason, .retries[].result]')" '["retry-exhausted","refusal"] ["retry-exhausted","truncated"]'
    mv out letters
    retry --retries 5
    cmp out letters
    same "$(call_count)" 2
}

@test "an answer that could not be checked is kept, and judged later without a call" {
    echo '{"rules":[{"name":"judge","command":["./judge"]}]}' >rules.json
    printf '#!/bin/sh\nexit 1\n' >judge
    chmod +x judge
    CONTRACT+=(--rules rules.json)
    orders 1
    mends 1
    run -3 retry
    same "$(got '[.reason, .retries[].result]')" '["schema","undecided"]'
    mv out letters
    printf '#!/bin/sh\nwhile read -r _; do echo %s; done\n' "'{\"ok\":true}'" >judge
    retry
    same "$(got '[.verdict, .value.qty]')" '["accepted",1]'
    same "$(call_count)" 1
}

@test "a letter that the contract now accepts costs no call" {
    orders 1
    sed -i 's/"minimum": 1/"minimum": 0/' schema.json
    retry
    same "$(got '[.verdict, .value.qty, .retries]')" '["accepted",0,null]'
    same "$(call_count)" 0
}

@test "letters are read as a replay reads them" {
    orders 1
    mends 1
    { printf '\xEF\xBB\xBF'; sed 's/$/\r/' letters; echo; cat letters; head -c 50 letters; } | gzip >saved
    commanded --all --summary summary saved >out
    same "$(got '.reason // .verdict')" '"accepted" "truncated"'
    same "$(jq -c '[.lines, .blank, .duplicates]' summary)" '[4,1,1]'
    CONTRACT=(--payload /text)
    run -2 retry
    contains "$output" 'this letter was judged with --schema'
    retry --force
}

@test "mistakes in the options are named" {
    orders 1
    refused() {
        run -2 jlsift-retry "${@:2}" letters
        contains "$output" "$1"
    }
    refused 'give one way to reach the model'
    refused 'give one way to reach the model' --command cat --read-batch results
    refused '--endpoint needs --model' --endpoint http://127.0.0.1/v1
    refused '--write-batch needs --model' --write-batch batch
    refused 'needs --schema' --dry-run --response-format
    refused 'neither a number' --dry-run --temperature warm
    refused 'not a number of seconds' --dry-run --timeout 0
    refused '--keep' --dry-run --keep sku
    refused '--emit line' --command cat --emit line
    refused '--max-calls can' --read-batch results --max-spend-tokens 9
    refused 'letters' --command cat -r letters
    refused 'letters' --write-batch letters --model m
    [[ -s letters ]]
}
