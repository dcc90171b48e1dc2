#!/usr/bin/env bats
# jlsift-retry against a scripted chat server on loopback.

load retry

KEY=sk-test-0123456789abcdef

over_http() {
    need_feature CURL
    served --all -q "$@" letters >out
}

# A skip within `run` would be lost.
fails_over_http() {
    need_feature CURL
    run "-$1" over_http "${@:2}"
}

@test "a quantity in words is mended" {
    outputs '{"sku":"B200","qty":"两件"}'
    answers '{"sku":"B200","qty":2}'
    over_http
    same "$(got '[.verdict, .value]')" '["accepted",{"sku":"B200","qty":2}]'
    same "$(asked '[.path, .key, .body.model]')" '["/v1/chat/completions",null,"m"]'
}

@test "the same with another SKU is refused" {
    outputs '{"sku":"B200","qty":"两件"}'
    answers '{"sku":"A100","qty":2}'
    over_http
    same "$(got '[.reason, (.errors[] | .path, .limit, .got)]')" '["meaning-changed","/sku","B200","A100"]'
}

@test "a syntax error, a range error and then success take two retries" {
    outputs '{"sku":"B200","qty":-2,}'
    answers '{"sku":"B200","qty":-2}' '{"sku":"B200","qty":2}'
    over_http --retries 1
    same "$(got '[.reason, .retries[].result]')" '["retry-exhausted","schema"]'
    over_http --retries 2
    same "$(got '[.value.qty, .retries[].result]')" '[2,"schema","accepted"]'
}

@test "a failure on the way is tried again, and uses up no retry" {
    orders 8
    steps '{"when":"S1-","status":429}' '{"when":"S2-","status":500}' '{"when":"S3-","hang":true}' \
        '{"when":"S4-","body":"<html>Bad gateway</html>"}' '{"when":"S5-","drop":true}' \
        '{"when":"S6-","body":{"error":{"message":"busy"}}}' '{"when":"S7-","body":{"hello":1}}' \
        '{"when":"S8-","status":400,"headers":{"x-should-retry":"true"}}'
    mends 8 'always: true'
    over_http --timeout 2 --summary summary
    same "$(jq -c '[.verdict, (.retries | length)]' out | uniq -c)" '      8 ["accepted",1]'
    same "$(jq .retry.calls summary)" "$(call_count)"
    (($(call_count) >= 16))
}

@test "a failure that lasts is named, and its letter is passed on" {
    orders 1
    lasting() {
        echo "$1" >script
        fails_over_http 3 --transport-retries 0 "${@:3}"
        same "$output" "jlsift-retry: the endpoint $2"
        cmp out letters
    }
    lasting '{"status":429}' 'answered with HTTP status 429'
    lasting '{"status":500,"body":{"error":{"message":"oops"}},"headers":{"x-request-id":"q7"}}' \
        'answered with HTTP status 500: "oops" (request q7)'
    lasting '{"status":400,"body":{"error":{"message":"S1- is bad"}}}' 'answered with HTTP status 400' --redact
    lasting '{"hang":true}' 'did not answer in time' --timeout 0.2
    lasting '{"body":"<html>"}' 'answered with a body that is not JSON'
    lasting "{\"say\":\"$(printf '%2000s' x)\"}" 'sent a response that is longer than --max-line' --max-line 1K
}

@test "a call is sent three times at most, with a longer wait each time" {
    orders 1
    steps '{"status":503,"always":true}'
    fails_over_http 3
    same "$(jq -sc '[length, .[1].at - .[0].at >= 0.37, .[2].at - .[1].at >= 0.74]' calls)" '[3,true,true]'
}

@test "a request that is refused is not sent again, and the others go on" {
    orders 3
    steps '{"when":"S1-","status":400}' '{"when":"S2-","status":500,"headers":{"x-should-retry":"false"}}'
    mends 3
    fails_over_http 3
    same "$(got .verdict)" '"rejected" "rejected" "accepted"'
    same "$(call_count)" 3
}

@test "a server's own words are quoted, in whatever form they come" {
    orders 1
    refused() {
        echo "{\"status\":400,\"body\":$1}" >script
        fails_over_http 3
        contains "$output" "HTTP status 400$2"
    }
    refused '"no model is loaded\n"' ': "no model is loaded"'
    refused '{"detail":"temperature is not allowed"}' ': "temperature is not allowed"'
    refused '"<html>Bad Request</html>"' ''
    lacks "$output" html
}

@test "Retry-After is obeyed, in seconds and in milliseconds" {
    orders 1
    steps '{"status":429,"headers":{"Retry-After":"1.2"}}' \
        '{"status":429,"headers":{"retry-after-ms":"1100","Retry-After":"999"}}'
    mends 1
    over_http
    same "$(jq -sc '[.[1].at - .[0].at >= 1.19, .[2].at - .[1].at >= 1.09]' calls)" '[true,true]'
}

@test "Retry-After may have leading zeros" {
    orders 1
    steps '{"status":429,"headers":{"Retry-After":"0600"}}'
    fails_over_http 3
    contains "$output" 'asks for a wait of 600 s'
}

@test "a long Retry-After or a spent quota ends the calls, and loses no letter" {
    orders 3
    for step in '"headers":{"Retry-After":"121"}' '"headers":{"Retry-After":"Fri, 31 Dec 2100 23:59:59 GMT"}' \
        '"body":{"error":{"code":"insufficient_quota"}}'; do
        echo "{\"status\":429,$step}" >script
        : >calls
        fails_over_http 3 -j1
        cmp out letters
        same "$(call_count)" 1
    done
}

@test "an endpoint that is down is not asked for every letter" {
    orders 100
    steps '{"drop":true,"always":true}'
    fails_over_http 3 -j2 --transport-retries 0
    cmp out letters
    (($(call_count) <= 5))
}

@test "calls run side by side, up to --jobs, and records keep their order" {
    orders 12
    mends 12 'after: (if . == 1 then 12 else 4 end)'
    over_http -j4
    same "$(got .line)" "$(seq -s ' ' 12)"
    same "$(jq -s 'map(.open) | max' calls)" 4
    same "$(jq -r .verdict out | uniq)" accepted
}

@test "the key comes from the environment, and the URL may have a query" {
    need_feature CURL
    orders 1
    mends 1
    OPENAI_API_KEY=$KEY$'\r\n' over_http
    OPENAI_API_KEY=other MINE=$KEY over_http --api-key-env MINE
    for path in '/?v=1' /chat/completions; do
        "$TOOLS/chat-server.py" script jlsift-retry "${CONTRACT[@]}" --endpoint "{url}$path" --model m letters
    done
    same "$(asked .key)" "\"Bearer $KEY\" \"Bearer $KEY\" null null"
    same "$(jq -r .path calls | tail -n 2)" $'/v1/chat/completions?v=1\n/v1/chat/completions'
}

@test "a key or a URL that cannot be right is refused before any call, and not quoted" {
    orders 1
    fails_over_http 2 --api-key-env $KEY
    same "$output" 'jlsift-retry: the variable that --api-key-env names is not set'
    OPENAI_API_KEY=$'one\nX-Two: 2' fails_over_http 2
    contains "$output" 'no header can hold'
    run -2 jlsift-retry --endpoint "file://$PWD/letters" --model m letters
    contains "$output" 'starts with http://'
    same "$(call_count)" 0
}

@test "a wrong key stops at once, and loses no letter" {
    orders 50
    steps '{"status":401,"body":{"error":{"message":"wrong: {key}"}},"always":true}'
    OPENAI_API_KEY=$KEY fails_over_http 2 -j1 --summary summary
    same "$output" 'jlsift-retry: the endpoint answered with HTTP status 401: the API key is wrong or missing'
    same "$(call_count)" 1
    cmp out letters
    same "$(jq .complete summary)" false
}

@test "a wrong model or a redirect stops likewise" {
    orders 5
    steps '{"status":404,"body":{"error":{"message":"no model m"}}}'
    fails_over_http 2 -j1
    contains "$output" '404: "no model m"'
    echo '{"status":307,"headers":{"Location":"/elsewhere"}}' >script
    fails_over_http 2 -j1
    same "$(call_count)" 2
}

@test "a key that the server quotes reaches no message or record" {
    orders 3
    steps '{"when":"S1-","status":400,"body":{"error":{"message":"you sent {key}"}}}' \
        '{"when":"S2-","say":"{key}"}' '{"when":"S3-","status":400,"headers":{"x-request-id":"{key}"}}'
    OPENAI_API_KEY=$KEY fails_over_http 3
    contains "$output" 'you sent Bearer ***'
    lacks "$output$(cat out)" $KEY
}

@test "--endpoint works, or else the build says that it lacks libcurl" {
    orders 1
    mends 1
    if has_feature CURL; then
        served letters
    else
        run -2 served letters
        contains "$output" '--endpoint needs libcurl, and this jlsift was built without it'
    fi
}
