#!/usr/bin/env bats
# jlsift-retry with a batch's requests, through a batch API, and through a command.
# shellcheck disable=SC2030,SC2031  # setup gives each test a CONTRACT of its own

load retry

round_trip() {
    jlsift-retry "${CONTRACT[@]}" -q --model m --write-batch asks "$@" letters
    "$TOOLS/chat-server.py" script <asks | tac >batch-results
    jlsift-retry "${CONTRACT[@]}" -q --all --read-batch batch-results "$@" letters >out
}

@test "with --requests, feedback is a further turn, and the request's settings hold" {
    request a 'seed: 7, temperature: 1, n: 3, stream: true'
    result a '{"sku":"B200","qty":0}'
    sift_batch
    answers '{"sku":"B200","qty":2}'
    retry
    same "$(got '[.id, .verdict]')" '["a","accepted"]'
    same "$(asked '.body | del(.messages)')" '{"model":"old","temperature":1,"max_tokens":20,"seed":7}'
    same "$(asked '.body.messages | map(.role), .[0].content, .[1].content')" \
        '["user","assistant","user"] "order a" "{\"sku\":\"B200\",\"qty\":0}"'
}

@test "missing and failed requests are asked afresh, with nothing to guard" {
    request failed
    request missing
    request refused
    echo '{"custom_id":"failed","response":null,"error":{"message":"expired"}}' >results
    result refused '' content_filter
    sift_batch
    steps '{"say":{"sku":"B200","qty":2},"always":true}'
    retry -j1
    same "$(got '[.id, .reason // .value.qty]')" '["failed",2] ["refused","refusal"] ["missing",2]'
    same "$(asked '[.body.messages[].content]')" '["order failed"] ["order missing"]'
    CONTRACT=(-s schema.json --provider auto)
    retry
    cmp out letters
}

@test "the first answer to a missing request is what later ones are held to" {
    request a
    sift_batch
    answers '{"sku":"B200","qty":0}'
    retry
    mv out letters
    echo '{"say":{"sku":"A100","qty":2}}' >script
    retry --retries 2
    same "$(got '[.reason, .request.custom_id]')" '["meaning-changed","a"]'
}

@test "a cut answer is asked again only with a larger limit, and a loop never" {
    request cut
    request loop
    result cut '{"sku":"B200","qty":1' length
    result loop "{\"sku\":\"$(printf 'again and %.0s' {1..100})" length
    sift_batch
    for limit in '' --max-tokens=20; do
        retry $limit
        cmp out letters
    done
    answers '{"sku":"B200","qty":12}'
    retry --max-tokens 21
    same "$(got '.value.qty // .errors[0].rule')" '12 "repetition-loop"'
    same "$(asked '.body | [.max_tokens, .messages[].content]')" '[21,"order cut"]'
}

@test "what a cut answer had finished must be unchanged" {
    request text
    request tool
    result text '{"sku":"B200","qty":1' length
    echo '{"custom_id":"tool","result":{"type":"succeeded","message":{"type":"message","stop_reason":"max_tokens",
        "content":[{"type":"tool_use","input":{"sku":"B200"}}]}}}' | jq -c . >>results
    sift_batch
    steps '{"say":{"sku":"A100","qty":12},"always":true}'
    retry --max-tokens 100
    same "$(got '[.reason, .errors[].path]')" '["meaning-changed","/sku"] ["meaning-changed","/sku"]'
}

@test "an answer that is cut again needs a larger limit again" {
    request a 'max_completion_tokens: 20'
    result a '{"sku":"B2' length
    sift_batch
    steps '{"say":"{\"sku\":\"B200\",\"q","finish":"length"}'
    retry --retries 5 --max-tokens 30
    same "$(got '[.reason, .retries[].max_tokens]')" '["retry-exhausted",30]'
    mv out letters
    retry --retries 5 --max-tokens 30
    echo '{"say":{"sku":"B200","qty":2}}' >script
    retry --retries 5 --max-tokens 40
    same "$(got .verdict)" '"accepted"'
    same "$(asked '.body | [.max_tokens, .max_completion_tokens]')" '[null,30] [null,40]'
}

@test "other providers' conversations carry over if they are all text" {
    cat >requests <<'END'
{"custom_id":"anthropic","params":{"max_tokens":9,"system":"be exact","messages":[{"role":"user","content":[{"type":"text","text":"two"}]}]}}
{"key":"gemini","request":{"contents":[{"parts":[{"text":"one"}]},{"role":"model","parts":[{"text":"ok"}]}]}}
{"custom_id":"responses","body":{"instructions":"be exact","input":"two"}}
{"custom_id":"image","params":{"messages":[{"role":"user","content":[{"type":"image","source":{}}]}]}}
END
    sift_batch
    jlsift-retry "${CONTRACT[@]}" --dry-run letters >calls
    same "$(asked '.body | [.max_tokens, .messages[][]]')" \
        '[9,"system","be exact","user","two"] [null,"user","one","assistant","ok"] [null,"system","be exact","user","two"]'
}

@test "a request gets no second accepted result" {
    request a
    result a '{"sku":"B200","qty":0}'
    result a '{"sku":"B200","qty":-1}'
    sift_batch
    steps '{"say":{"sku":"B200","qty":2},"always":true}'
    retry
    same "$(got '.reason // .verdict')" '"accepted" "duplicate-id"'
}

@test "the batch round trip" {
    outputs '{"sku":"S1-","qty":0}' '{"sku":"fine","qty":1}' '{"sku":"B200","qty":0}'
    mends 1
    answers '{"sku":"A100","qty":1}'
    run -0 jlsift-retry "${CONTRACT[@]}" --model m --write-batch asks -r rejected letters
    same "$output" 'jlsift-retry: wrote requests for 2 of 2 letters'
    [[ ! -e rejected ]]
    same "$(jq -c '[.custom_id, .method, .url, .body.model]' asks)" \
        "$(jq -c 'select(.reason) | [.key, "POST", "/v1/chat/completions", "m"]' letters)"
    round_trip
    same "$(got '.reason // .value.sku')" '"S1-" "fine" "meaning-changed"'
    same "$(got '.retries[]? | [.latency_ms, .usage.output_tokens]')" '[null,5] [null,5]'
}

@test "each round of a batch is one retry" {
    outputs '{"sku":"B200","qty":-2,}'
    answers '{"sku":"B200","qty":-2}'
    round_trip --retries 2
    same "$(got '[.reason, .retries[].result]')" '["syntax","schema"]'
    mv out letters
    echo '{"say":{"sku":"B200","qty":2}}' >script
    round_trip --retries 2
    same "$(got '[.value.qty, .retries[].result]')" '[2,"schema","accepted"]'
}

@test "a letter whose result failed or is absent is passed on" {
    orders 3
    steps '{"when":"S1-","status":500}'
    mends 3
    run -3 round_trip --max-calls 2
    same "$output" 'jlsift-retry: the batch answered with HTTP status 500'
    same "$(sed 2d out)" "$(sed 2d letters)"
    same "$(got .verdict)" '"rejected" "accepted" "rejected"'
}

@test "results that no letter asks for are pointed out" {
    orders 2
    mends 2
    round_trip
    run -0 jlsift-retry "${CONTRACT[@]}" -q -o good --read-batch batch-results <(head -n 1 letters)
    contains "$output" 'no letter asked for 1 of the results'
}

# read_batch FILE: from `letters` to `out`, with the answers in that file.
read_batch() {
    jlsift-retry "${CONTRACT[@]}" -q --all --read-batch "$1" letters >out
}

@test "a result that is spoilt holds up no other letter" {
    orders 3
    mends 3
    round_trip
    spoilt() {
        sed "2$1" batch-results >spoilt
        run -3 read_batch spoilt
        contains "$output" "--read-batch: spoilt:2: the result $2"
        same "$(got .verdict)" '"accepted" "rejected" "accepted"'
        same "$(sed -n 2p out)" "$(sed -n 2p letters)"
    }
    spoilt 's/.\{20\}$//' 'is not JSON'
    spoilt 's/S2/\xff/' 'is not JSON'
    spoilt 's/.*/{}/' "has no letter's key"
}

@test "the results in a damaged archive count, as far as they go" {
    orders 2
    mends 2
    round_trip
    gzip <batch-results | head -c -4 >cut.gz
    run -3 read_batch cut.gz
    contains "$output" '--read-batch: cut.gz'
    same "$(got .verdict)" '"accepted" "accepted"'
}

@test "a file without any result is refused before a stream is touched" {
    orders 1
    echo '[{"custom_id":"a"}]' >list
    for file in absent list; do
        run -2 jlsift-retry "${CONTRACT[@]}" -o good --read-batch $file letters
        [[ ! -e good ]]
    done
    contains "$output" 'list:1: this is a list of results'
}

@test "of several results for a letter, the first answer counts" {
    orders 1
    local key
    key=$(jq -r .key letters)
    failure() { echo "{\"custom_id\":\"$key\",\"error\":{\"message\":\"expired\"}}" >>results; }
    failure
    result "$key" '{"sku":"S1-","qty":1}'
    result "$key" '{"sku":"S1-","qty":1}'
    failure
    run -0 read_batch results
    same "$output" ''
    result "$key" '{"sku":"S1-","qty":2}'
    run -0 read_batch results
    contains "$output" '1 of the results answer a letter once more'
    same "$(got .value.qty)" 1
}

@test "a request that kills the command holds up no other letter" {
    orders 8
    mends 8
    run -3 --separate-stderr jlsift-retry "${CONTRACT[@]}" --all --transport-retries 1 \
        --command "sed -u '/S2-/Q' | '$TOOLS/chat-server.py' script" letters
    same "$(jq -r 'select(.reason).id' <<<"$output")" r2
}

@test "an answer that is not JSON fails no other call to the command" {
    orders 4
    mends 4
    run -3 --separate-stderr jlsift-retry "${CONTRACT[@]}" --all --transport-retries 0 \
        --command "'$TOOLS/chat-server.py' script | sed -u 's/S2-.*//'" letters
    same "$(jq -r 'select(.reason).id' <<<"$output")" r2
}

@test "answers are taken in while a rule keeps the program waiting" {
    echo '{"rules":[{"name":"judge","command":["./judge"]}]}' >rules.json
    cat >judge <<'END'
#!/bin/sh
touch judging
until [ -e taken ]; do sleep 0.02; done
while read -r _; do echo '{"ok":true}'; done
END
    # The second answer is more than a pipe holds.
    cat >pad <<'END'
#!/bin/sh
read -r first && printf '%s\n' "$first"
read -r second && printf '%2000000s\n' "$second"
touch taken
END
    chmod +x judge pad
    CONTRACT+=(--rules rules.json)
    orders 2
    mends 1
    steps '{"when":"S2-","say":{"sku":"S2-","qty":1},"until":"judging"}'
    jlsift-retry "${CONTRACT[@]}" --all --command "'$TOOLS/chat-server.py' script | ./pad" letters >out
    same "$(got .verdict)" '"accepted" "accepted"'
}

@test "a command may answer in any order" {
    orders 2
    mends 2
    jlsift-retry "${CONTRACT[@]}" --command "head -n 2 | '$TOOLS/chat-server.py' script | tac" letters >out
    same "$(got .value.sku)" '"S1-" "S2-"'
}

@test "a command that dies is started again" {
    orders 2
    mends 2
    jlsift-retry "${CONTRACT[@]}" --command "mkdir once 2>&- && exit 1; '$TOOLS/chat-server.py' script" letters >out
    same "$(got '.retries | length')" '1 1'
}

@test "a command that fails is named, and loses no letter" {
    orders 2
    failing() {
        run -3 --separate-stderr jlsift-retry "${CONTRACT[@]}" --all --transport-retries 0 --command "${@:2}" letters
        # shellcheck disable=SC2154  # run sets it
        contains "$stderr" "the command $1"
        same "$output" "$(cat letters)"
    }
    failing 'exited with status 7' 'exit 7'
    failing 'wrote a line that is not JSON' 'echo Loading; cat >/dev/null'
    failing 'wrote a line without the custom_id' 'echo {}; cat >/dev/null'
    failing "answered with JSON that is no model's response" cat
    failing 'did not answer in time' 'sleep 60' --timeout 0.2
}

@test "a choice is held after its tool's schema has left the cache" {
    jq -nc 'range(1100) | {custom_id: "\(.)", body: {model: "m", messages: [{role: "user", content: "?"}],
        tools: [{type: "function", function: {name: "f", parameters: {title: "\(.)", properties: {v: {enum: ["lamp", "clock"]}}}}}]}}' >requests
    call() {
        jq -c --arg v "$1" '{custom_id: (.key // .custom_id), response: {status_code: 200, body: {choices: [{
            finish_reason: "tool_calls", message:
            {tool_calls: [{id: "c", type: "function", function: {name: "f", arguments: ({$v} | tojson)}}]}}]}}}'
    }
    CONTRACT=(--tools auto --provider openai --requests requests --all -q)
    call clocks <requests | jlsift "${CONTRACT[@]}" >letters
    call lamp <letters >results
    jlsift-retry "${CONTRACT[@]}" --read-batch results letters >out
    same "$(jq -r .reason out | uniq -c | xargs)" '1100 meaning-changed'
}
