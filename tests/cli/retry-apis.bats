#!/usr/bin/env bats
# jlsift-retry in each API: the requests that it writes, and the calls that it makes.
# shellcheck disable=SC2030,SC2031  # setup gives each test a CONTRACT of its own

load retry

# cases: leaves the `requests` and `letters` of retry-apis.jsonl. Those without a response are missing.
cases() {
    jq -c .request "$ROOT/tests/cases/retry-apis.jsonl" >requests
    jq -c 'select(.response) | {custom_id: (.request.custom_id // .request.key), response}' \
        "$ROOT/tests/cases/retry-apis.jsonl" >results
    sift_batch
}

# body ID OPTION...: leaves the body of that request's retry in `calls`.
body() {
    grep -F "\"id\":\"$1\"" letters | jlsift-retry "${CONTRACT[@]}" -q --dry-run "${@:2}" |
        jq -c '.body // .params // .request' >calls
}

# reaches API RESPONSE: one letter is mended over HTTP, by a response of that API.
reaches() {
    need_feature CURL
    outputs '{"sku":"B200","qty":0}'
    jq -nc --arg text '{"sku":"B200","qty":2}' "{body: $2}" >script
    served --api "$1" --all -q letters >out
    same "$(got '[.verdict, .value.qty]')" '["accepted",2]'
}

@test "the requests of all four APIs pass the types of the official SDKs" {
    need_python_tools
    cases
    for api in chat responses anthropic gemini; do
        write=(jlsift-retry -q --api "$api" --model m)
        "${write[@]}" "${CONTRACT[@]}" --temperature none --write-batch $api-own letters 2>/dev/null
        "${write[@]}" "${CONTRACT[@]}" --temperature none --response-format --max-tokens 5000 \
            --write-batch $api-changed letters 2>/dev/null
        "${write[@]}" -s schema.json --provider auto --write-batch $api-alone letters
    done
    total=$(cat ./*-own ./*-changed ./*-alone | wc -l)
    ((total > 100))
    sed -n '/tool_use_id/s//tool_id/p' anthropic-own >anthropic-spoilt
    run -0 python3 "$TOOLS/sdk_requests.py" ./*-own ./*-changed ./*-alone anthropic-spoilt
    same "$(cut -d: -f1 <<<"$output" | xargs)" "anthropic-spoilt $((total + 1))"
}

@test "a request that is made afresh in its own API is the user's own" {
    cases
    for id in chat-image chat-bare responses-history anthropic-image gemini-cache; do
        body $id --api "${id%-*}"
        same "$(jq -cS . calls)" \
            "$(grep -F "\"$id\"" requests | jq -cS '.body // .params // .request // del(.custom_id)')"
    done
}

@test "a tool call is given back with its thinking, and the feedback is its result" {
    cases
    body chat-call
    same "$(asked '.temperature, .n, .stream, .messages[1], (.messages[2:][] | del(.content))')" \
        '1 null null {"role":"assistant","content":null,"tool_calls":[{"id":"call_1","type":"function","function":{"name":"order","arguments":"{\"sku\":\"B200\",\"qty\":0}"}}]} {"role":"tool","tool_call_id":"call_1"}'
    contains "$(asked '.messages[2].content')" 'Make every tool call again'
    body responses-call --api responses
    same "$(asked '.input | map(.id // .call_id // .role)')" '["user","rs_1","fc_1","call_1"]'
    body responses-unstored --api responses
    same "$(asked '.input | map(.id // .type // .role)')" '["user","function_call","function_call_output"]'
    body anthropic-call --api anthropic
    same "$(asked '.messages[1:][].content | map(.signature // .input // .tool_use_id // .type)')" \
        '["c2ln","redacted_thinking",{"sku":"B200","qty":null}] ["toolu_1"]'
    body gemini-call --api gemini
    same "$(asked '.generationConfig, .contents[1].parts[0].thoughtSignature,
        (.contents[2].parts[].functionResponse | .id, .name, (.response.error | test("/qty")))')" \
        'null "c2ln" "f1" "order" true'
}

@test "a prefill is part of the answer's turn, and DeepSeek gets its reasoning back" {
    request mistral 'continue_final_message: true,
        messages: [{role: "user", content: "x"}, {role: "assistant", content: "{", prefix: true}]'
    result mistral '"sku":"B200","qty":0}'
    request deepseek 'tools: [{type: "function"}]'
    result deepseek '{"sku":"B200","qty":0}'
    sed -i '2s/"content"/"reasoning_content":"hm",&/' results
    sift_batch
    body mistral
    same "$(asked '.continue_final_message, .messages[1], (.messages | length)')" \
        'null {"role":"assistant","content":"{\"sku\":\"B200\",\"qty\":0}"} 3'
    body deepseek
    same "$(asked '.messages[1].reasoning_content')" '"hm"'
}

@test "a request that would lose something is not made afresh, and its letter says why" {
    cat >requests <<'END'
{"id":1,"model":"m","prompt":"this receipt","images":["AAAA"]}
{"id":2,"model":"m","messages":[{"role":"user","content":"this receipt","images":["AAAA"]}]}
{"id":3,"model":"m","messages":[{"role":"user","content":"this receipt","attachments":["f1"]}]}
{"id":4,"body":{"input":"again","previous_response_id":"r"}}
{"id":5,"body":{"input":"again","prompt":{"id":"p"}}}
{"id":6,"body":{"input":"two","text":{"format":{"type":"json_object"}}}}
{"id":7,"request":{"contents":[{"parts":[{"text":"x"}]}],"cachedContent":"c"}}
{"id":8,"request":{"contents":[{"parts":[{"text":"x"}]}],"generationConfig":{"responseSchema":{"type":"OBJECT"}}}}
{"id":9,"params":{"messages":[{"role":"user","content":"x"}],"tools":[{"name":"order"}]}}
{"id":10,"messages":[{"role":"assistant","content":"","tool_calls":[{"function":{}}]},{"role":"tool","content":"3"}]}
END
    sift_batch
    run -0 retry
    contains "$output" 'warning: 10 of the letters could not be retried'
    same "$(call_count)" 0
    same "$(jq -r '.warnings[].message | split("\"")[1]' out | xargs)" \
        'images images attachments previous_response_id prompt text cachedContent responseSchema tools tool_calls'
    same "$(got 'select(.id == 9) | .reason, .warnings[].rule, .warnings[].message')" \
        '"missing" "not-resent" "the request was not made again, as its \"tools\" cannot be carried over to the chat API; --api anthropic keeps it whole"'
    mv out letters
    retry
    cmp out letters
    same "$(jlsift-retry "${CONTRACT[@]}" -q --dry-run --response-format letters 2>/dev/null | wc -l)" 3
}

@test "the temperature and the token limit are the original's, unless they are chosen" {
    request none
    echo '{"custom_id":"warm","body":{"input":"x","temperature":0.7,"max_output_tokens":9}}' >>requests
    echo '{"key":"inline","contents":"x","config":{"system_instruction":"be exact"}}' >>requests
    sift_batch
    settings() {
        jlsift-retry "${CONTRACT[@]}" -q --dry-run "$@" letters >calls
        asked '.body | del(.model, .messages)'
    }
    same "$(settings)" '{"temperature":0,"max_tokens":20} {"temperature":0.7,"max_completion_tokens":9} {"temperature":0}'
    same "$(settings --api chat --max-tokens-name n_predict)" '{"n_predict":20} {"temperature":0.7,"n_predict":9} {}'
    same "$(asked '.body.messages | select(length > 1)[0].content')" '"be exact"'
    same "$(settings --temperature 1 | jq -c .temperature | xargs)" '1 1 1'
}

@test "a batch is not written without a model, nor with another vendor's" {
    echo '{"custom_id":"a","params":{"model":"claude","messages":[{"role":"user","content":"x"}]}}' >requests
    sift_batch
    run -2 jlsift-retry "${CONTRACT[@]}" --write-batch asks letters
    contains "$output" 'give --model'
    jlsift-retry "${CONTRACT[@]}" -q --api anthropic --write-batch asks letters
    same "$(jq -c '.params | [.model, .max_tokens]' asks)" '["claude",4096]'
}

@test "a batch that is too large for its API is warned of" {
    no_sanitizer "so large a batch"
    seq 50001 | sed 's/.*/{"id":&,"prompt":"x"}/' >requests
    jlsift --provider auto --requests requests --all /dev/null >letters
    run -0 jlsift-retry --provider auto --requests requests --model m --write-batch /dev/null letters
    contains "$output" 'at most 50000 requests'
}

@test "chat over HTTP, and Azure's header" {
    export OPENAI_API_KEY=k1
    # shellcheck disable=SC2016
    reaches chat '{choices: [{message: {content: $text}, finish_reason: "stop"}]}'
    "$TOOLS/chat-server.py" script jlsift-retry "${CONTRACT[@]}" -q --model m \
        --endpoint '{url}/openai/deployments/d?api-version=1' letters >out
    same "$(asked '[.path, .key, .headers["api-key"]]')" \
        '["/v1/chat/completions","Bearer k1",null] ["/v1/openai/deployments/d/chat/completions?api-version=1","Bearer k1","k1"]'
}

@test "responses over HTTP" {
    export OPENAI_API_KEY=k1
    # shellcheck disable=SC2016
    reaches responses '{object: "response", status: "completed",
        output: [{type: "message", content: [{type: "output_text", $text}]}]}'
    same "$(asked '[.path, .key, .body.model, .body.input[].role]')" '["/v1/responses","Bearer k1","m","user"]'
}

@test "anthropic over HTTP, which never gets OpenAI's key" {
    export OPENAI_API_KEY=k1 ANTHROPIC_API_KEY=k2
    # shellcheck disable=SC2016
    reaches anthropic '{type: "message", stop_reason: "end_turn", content: [{type: "text", $text}]}'
    same "$(asked '[.path, .key, .headers["x-api-key", "anthropic-version"], .body.max_tokens]')" \
        '["/v1/messages",null,"k2","2023-06-01",4096]'
}

@test "gemini over HTTP, through a command, and by batch" {
    export OPENAI_API_KEY=k1 GEMINI_API_KEY=k3 GOOGLE_API_KEY=
    # shellcheck disable=SC2016
    reaches gemini '{candidates: [{finishReason: "STOP", content: {parts: [{$text}]}}]}'
    same "$(asked '[.path, .key, .headers["x-goog-api-key"], .body.model, .body.generationConfig]')" \
        '["/v1/models/m:generateContent",null,"k3",null,{"temperature":0}]'
    retry --api gemini
    same "$(got .verdict)" '"accepted"'
    jlsift-retry "${CONTRACT[@]}" -q --api gemini --write-batch - letters | "$TOOLS/chat-server.py" script >answers
    jlsift-retry "${CONTRACT[@]}" -q --api gemini --all --read-batch answers letters >out
    same "$(got .verdict)" '"accepted"'
}

@test "each provider's failures are read for what they are" {
    need_feature CURL
    orders 5
    steps '{"when":"S1-","status":403,"body":{"error":{"message":"flagged","metadata":{"reasons":["x"]}}}}' \
        '{"when":"S2-","status":498,"headers":{"retry-after-ms":1}}' \
        '{"when":"S3-","status":400,"body":[{"error":{"message":"in an array"}}]}' \
        '{"when":"S4-","status":400,"body":{"error":{"message":"Unsupported value","param":"temperature"}}}' \
        '{"when":"S5-","status":429,"body":[{"error":{"details":[{},{"retryDelay":"121s"}]}}]}'
    mends 2
    sed -i '/"say".*S1-/d' script
    run -3 to_out served -j1 --all letters
    same "$(got .verdict)" '"rejected" "accepted" "rejected" "rejected" "rejected"'
    for words in flagged 'in an array' '--temperature none' 'a wait of 121 s'; do
        contains "$output" "$words"
    done
    echo '{"status":400,"body":{"error":{"details":[{"reason":"API_KEY_INVALID"}]}},"always":true}' >script
    run -2 to_out served -j1 --api gemini --all letters
}

@test "under --tag, a retry has its own schema and cannot change its tag" {
    mkdir schemas
    echo '{"properties":{"n":{"minimum":1}}}' >schemas/a.json
    echo '{"properties":{"n":{"maximum":5},"t":{"const":"never"}}}' >schemas/b.json
    CONTRACT=(-s schemas --tag /t)
    printf '%s\n' '{"t":"a","n":0}' '{"t":"b","n":3}' '{"t":"c"}' | jlsift "${CONTRACT[@]}" --all >letters
    answers '{"t":"a","n":2}' '{"t":"a","n":3}'
    retry -j1
    same "$(got '.reason // .verdict')" '"accepted" "meaning-changed" "schema"'
    same "$(asked '.body.messages[0].content | split("JSON Schema:")[1] | test("minimum")')" 'true false'
}

@test "under --tools, each call gets a result, and the answer may be new calls" {
    calls() {
        jq -nc --arg qty "$1" '{choices: [{finish_reason: "tool_calls", message: {tool_calls: (["1", $qty] |
            map({id: "c\(.)", type: "function", function: {name: "order", arguments: "{\"qty\":\(.)}"}}))}}]}'
    }
    request a 'tools: [{type: "function", function: {name: "order", parameters: {properties: {qty: {minimum: 1}}}}}]'
    calls 0 | jq -c '{custom_id: "a", response: {body: .}}' >results
    CONTRACT=(--tools auto --requests requests)
    jlsift "${CONTRACT[@]}" --all results >letters
    calls 2 | jq -c '{body: .}' >script
    retry
    same "$(got '.value | map(.arguments.qty)')" '[1,2]'
    same "$(asked '.body.messages[2:] | map(.tool_call_id), (.[0].content | test("/1/arguments/qty"))')" '["c1","c0"] true'
}

@test "without --tools, an answer cannot call another tool" {
    call() {
        jq -nc --arg name "$1" --argjson qty "$2" '{body: {choices: [{finish_reason: "tool_calls", message:
            {tool_calls: [{type: "function", function: {name: $name, arguments: ({sku: "A", $qty} | tojson)}}]}}]}}'
    }
    CONTRACT=(-s schema.json --provider auto)
    call order 0 | jq -c '{response: .} | ., .' | jlsift "${CONTRACT[@]}" --all >letters
    steps "$(call order 2)" "$(call cancel 2)"
    retry -j1
    same "$(got '.reason, (.errors[]? | [.rule, .limit, .got])')" \
        'null "meaning-changed" ["other-tool","order","cancel"]'
}

@test "a forgotten --tag is refused before any call, and a forgotten --strict is warned of" {
    mkdir schemas
    cp schema.json schemas/a.json
    CONTRACT=(-s schema.json)
    echo '{"t":"a","qty":0}' | jlsift -s schemas --tag /t --all >letters
    run -2 commanded letters
    contains "$output" 'letters:1: this letter was judged with --tag'
    same "$(call_count)" 0
    run -0 commanded --dry-run --force letters
    contains "$output" 'for 1 of 1 letters'
    printf '%s\n' '{"qty":0}' '{"qty":-1}' | jlsift -s schema.json --strict --all >letters
    run -0 commanded --dry-run letters
    same "$(grep -c 'made with --strict' <<<"$output")" 1
}

@test "a Gemini request whose contents is one turn is kept whole" {
    echo '{"key":"a","request":{"contents":{"parts":{"text":"hi"}},"tools":[{"googleSearch":{}}]}}' >requests
    echo '{"key":"a","response":{"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"{}","thoughtSignature":"s"}]}}]}}' >results
    sift_batch
    body a --api gemini
    same "$(asked '.tools, .contents[0], .contents[1].parts[0].thoughtSignature')" \
        '[{"googleSearch":{}}] {"parts":{"text":"hi"}} "s"'
}

@test "a token limit within the thinking budget is warned of" {
    echo '{"custom_id":"a","params":{"model":"m","max_tokens":4000,"thinking":{"type":"enabled","budget_tokens":2000},"messages":[{"role":"user","content":"hi"}]}}' >requests
    sift_batch
    run -0 to_out commanded --dry-run -q --api anthropic --max-tokens 2000 letters
    contains "$output" 'thinking budget of 2000'
    run -0 to_out commanded --dry-run -q --api anthropic --max-tokens 2001 letters
    same "$output" ''
}

@test "a dry run leaves out what the journal answers, and starts no journal" {
    orders 2
    mends 2
    run -0 to_out commanded --dry-run --journal paid letters
    contains "$output" 'for 2 of 2'
    [[ ! -e paid ]]
    retry -j1 --journal paid --max-calls 1
    run -0 to_out commanded --dry-run --journal paid letters
    contains "$output" 'for 1 of 2'
    contains "$(cat out)" S2-
}

@test "a chat call whose arguments are not JSON is given back as text" {
    request a 'tools: [{type: "function", function: {name: "order"}}]'
    jq -nc '{custom_id: "a", response: {body: {choices: [{finish_reason: "tool_calls", message:
        {tool_calls: [{id: "c", type: "function", function: {name: "order", arguments: "{qty:1}"}}]}}]}}}' >results
    sift_batch
    body a
    same "$(asked '.messages[1]')" '{"role":"assistant","content":"{qty:1}"}'
}
