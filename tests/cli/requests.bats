#!/usr/bin/env bats
# --requests: every request of a batch is accounted for.

load common

# result ID CONTENT: a batch's line. ID is JSON.
result() {
    jq -nc --argjson id "$1" --arg content "$2" '{custom_id: $id, response: {status_code: 200,
        body: {choices: [{message: {content: $content}, finish_reason: "stop"}]}}}'
}

ledger() {
    jlsift -q --all --provider auto --requests requests.jsonl "$@" |
        jq -c '[.id, .reason // "accepted", .warnings[]?.rule]'
}

@test "a request with no result is a missing letter that holds it" {
    printf '%s\n' '{"custom_id":"a"}' '{"custom_id":"b","body":{"n":1.50}}' >requests.jsonl
    result '"a"' '{}' | jlsift -q --provider auto --requests requests.jsonl -d dead.jsonl >/dev/null
    same "$(jq -c '[.id, .reason]' dead.jsonl)" '["b","missing"]'
    contains "$(<dead.jsonl)" '"request":{"custom_id":"b","body":{"n":1.50}}'
}

@test "missing letters are not lost when they share a gzipped pipe with the accepted lines" {
    echo '{"custom_id":"a"}' >requests.jsonl
    ln -s /dev/stdout out.gz
    jlsift --provider auto --requests requests.jsonl -o out.gz -d - </dev/null | gzip -d >out
    same "$(jq -c '[.id, .reason]' out)" '["a","missing"]'
}

@test "a failed result still accounts for its request" {
    echo '{"custom_id":"a"}' >requests.jsonl
    same "$(ledger <<<'{"custom_id":"a","error":{"code":"batch_expired"}}')" '["a","provider-error"]'
}

@test "only a second accepted result is a duplicate" {
    echo '{"custom_id":"a"}' >requests.jsonl
    run -0 ledger < <(result '"a"' '{' && result '"a"' '{}' && result '"a"' '[]')
    same "$output" '["a","truncated"]
["a","accepted"]
["a","duplicate-id"]'
}

@test "a duplicate names the file and line of the result that was accepted" {
    printf '%s\n' '{"custom_id":"a"}' '{"custom_id":"b"}' >requests.jsonl
    result '"a"' '{}' >first.jsonl
    result '"b"' '{}' >second.jsonl
    run -1 jlsift -q --provider auto --requests requests.jsonl {first,second}.jsonl - \
        < <(cat first.jsonl second.jsonl)
    contains "$output" "already accepted, at first.jsonl:1"
    contains "$output" "already accepted, at second.jsonl:1"
}

@test "an unknown id is a warning, and a number is not a string" {
    printf '%s\n' '{"custom_id":7}' '{"custom_id":8.0}' >requests.jsonl
    run -0 ledger < <(result '"7"' '{}' && result 8 '{}')
    same "$output" '["7","accepted","unknown-id"]
[8,"accepted"]
[7,"missing"]'
}

@test "a request's id is where its provider puts it" {
    printf '%s\n' '{"id":"x","custom_id":"a"}' '{"key":"b"}' '{"recordId":"c"}' '{"id":"d"}' \
        '{"request":{"labels":{"custom_id":"e"}}}' >requests.jsonl
    same "$(ledger </dev/null | jq -r '.[0]' | xargs)" "a b c d e"
}

@test "--id is tried on the requests first" {
    printf '%s\n' '{"row":1,"id":"x"}' '{"custom_id":2}' >requests.jsonl
    same "$(ledger --id /row </dev/null | jq -r '.[0]' | xargs)" "1 2"
}

@test "gzip, CRLF, a byte-order mark and blank lines change nothing" {
    printf '\xEF\xBB\xBF{"custom_id":"a"}\r\n\r\n {"custom_id":\r"b"} \r\n' | gzip >requests.jsonl
    run -0 ledger < <(result '"a"' '{}')
    same "$output" '["a","accepted"]
["b","missing"]'
}

@test "a wrong request file stops the run, and names the line" {
    while IFS='|' read -r line message; do
        printf '%s\n' '{"key":"a"}' "$line" >requests.jsonl
        run -2 jlsift --provider auto --requests requests.jsonl </dev/null
        contains "$output" "requests.jsonl:2: $message"
    done <<'END'
{"key":|the request is not JSON
{"name":"b"}|the request has no id
{"requests":[{"key":"b"}]}|this is a list of requests; `jq -c '.requests[]'`
[{"key":"b"}]|this is a list of requests; `jq -c '.[]'`
{"key":"a"}|the id "a" is also that of line 1
{"key":"b","key":"c"}|the request has a key more than once
END
    run -2 jlsift --provider auto --requests absent.jsonl </dev/null
    contains "$output" "absent.jsonl"
}

@test "nothing is called missing when an input could not be read" {
    echo '{"custom_id":"a"}' >requests.jsonl
    run -3 --separate-stderr jlsift -q --all --provider auto --requests requests.jsonl absent.jsonl
    same "$output" ""
}

# prefilled TEXT [STOP]: Anthropic's result for the request r1.
prefilled() {
    jq -nc --arg text "$1" --arg stop "${2-end_turn}" '{custom_id: "r1", result: {type: "succeeded",
        message: {content: [{type: "text", text: $text}], stop_reason: $stop}}}'
}

# prefill TEXT: leaves `asked`, with a request that has written TEXT for the model.
prefill() {
    jq -nc --arg text "$1" '{custom_id: "r1", params: {max_tokens: 5, messages:
        [{role: "user", content: "Where?"}, {role: "assistant", content: $text}]}}' >asked
}

@test "a prefill is joined to its answer, in any API's request" {
    while read -r request; do
        echo "{\"custom_id\":\"r1\",$request}" >asked
        prefilled '"a":1}' | jlsift -q --all --provider auto --requests asked >out
        same "$request $(jq -c '[.value, .repairs]' out)" \
            "$request "'[{"a":1},[{"kind":"prefill","at":0}]]'
    done <<'END'
"params":{"messages":[{"role":"assistant","content":[{"type":"text","text":"{"}]}]}
"body":{"messages":[{"role":"user","content":"?"},{"role":"assistant","content":"{","prefix":true}]}
"body":{"input":[{"role":"assistant","content":[{"type":"output_text","text":"{"}]}]}
"request":{"contents":[{"role":"model","parts":[{"text":"hm","thought":true},{"text":"{"}]}]}
"modelInput":{"messages":[{"role":"assistant","content":[{"text":"{"}]}]}
"modelInput":{"prompt":"\n\nHuman: ?\n\nAssistant: No.\n\nHuman: ?\n\nAssistant: {"}
"body":{"prompt":"<|im_start|>user\n?<|im_end|>\n<|im_start|>assistant\n{"}
"input":{"messages":[{"role":"assistant","content":"{","partial":true}]}
"request":{"messages":[{"role":"assistant","text":"{"}]}
END
}

@test "only the last turn is a prefill, and only the model's" {
    echo '{"custom_id":"r1","params":{"messages":[{"role":"assistant","content":"{"},{"role":"user","content":"{"}]}}' >asked
    same "$(prefilled '"a":1}' | jlsift -q --all --provider auto --requests asked | jq -r .reason)" syntax
}

@test "a whole answer is left alone, but no inner part is taken for one" {
    prefill '{"a":'
    local sift=(jlsift -q --provider auto --requests asked --repair --emit value)
    same "$(prefilled '{"a":2}' | "${sift[@]}")" '{"a":2}'
    same "$(prefilled $'```json\n{"a":2}\n```' | "${sift[@]}")" '{"a":2}'
    same "$(prefilled '{"b":2}} Anything else?' | "${sift[@]}")" '{"a":{"b":2}}'
}

@test "a letter keeps its prefill, and a replay joins it" {
    prefill '{'
    prefilled '"a":1,}' | jlsift -q --all --provider auto --requests asked >letters
    same "$(jq -c '[.prefill, .payload, .repairable]' letters)" '["{","{\"a\":1,}",["trailing-comma"]]'
    same "$(jlsift -q --replay --provider auto --repair --emit value letters)" '{"a":1}'
}

@test "a retry is held to the joined answer, and a request made afresh is joined again" {
    prefill '{'
    echo '{"properties":{"a":{"type":"integer"}}}' >schema.json
    local contract=(-q --all --provider auto -s schema.json)
    local model=(--model m --command "'$TOOLS/chat-server.py' script")
    prefilled '"a":"1"}' | jlsift "${contract[@]}" --requests asked >letters
    echo '{"say":{"a":2}}' >script
    same "$(jlsift-retry "${contract[@]}" "${model[@]}" letters | jq -r .reason)" meaning-changed

    prefilled '"a":1,"b' max_tokens | jlsift "${contract[@]}" --requests asked >letters
    echo '{"say":"\"a\":1,\"b\":2}"}' >script
    jlsift-retry "${contract[@]}" "${model[@]}" --requests asked --max-tokens 50 letters >out
    same "$(jq -c '[.value, .retries[0].text]' out)" '[{"a":1,"b":2},"{\"a\":1,\"b\":2}"]'
}

@test "--redact keeps a repeated request's id out of the message" {
    printf '{"id":"ann@example.com"}\n%.0s' 1 2 >asked
    run -2 jlsift --redact --id /id --payload /o --requests asked </dev/null
    contains "$output" "asked:2: the id of this request is also that of line 1"
}
