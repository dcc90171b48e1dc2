#!/usr/bin/env bats
# jlsift-retry pays for no answer twice, makes no call that cannot help, and holds only so much.
# shellcheck disable=SC2030,SC2031  # setup gives each test a CONTRACT of its own

load retry

@test "a run that is killed at random moments resumes from its journal to the same output" {
    need_feature CURL
    orders 60
    command=(jlsift-retry "${CONTRACT[@]}" -q --endpoint '{url}' --model m --retries 2 -j4
        --emit value -o out letters)
    kills=$("$TOOLS/kill-retry.py" 1 4 "${command[@]}" --journal journal)
    ((kills > 1))
    seq 60 | sed 's/.*/{"sku":"S&-","qty":1}/' | cmp - out
}

@test "the same command goes on where its budget ended, and then costs nothing" {
    orders 5
    mends 5
    run -0 to_out commanded --max-calls 3 --all letters
    contains "$output" 'with --journal FILE, the same command can safely be run again'
    : >calls
    run -0 to_out commanded --max-calls 3 --journal journal --all letters
    contains "$output" 'to resume, run the same command again'
    run -0 to_out commanded --max-calls 0 --journal journal -r left letters
    contains "$output" '-r and -d append, so first move their files away'
    printf '{"call":"0123' >>journal
    run -0 to_out commanded --max-calls 3 --journal journal --all letters
    contains "$output" 'recovered 5 of 5 retried; calls: 2, tokens in: 20, out: 10; answers from the journal: 3'
    mv out whole
    retry --max-calls 0 --journal journal
    cmp out whole
    same "$(call_count) $(stat -c %a journal)" '5 600'
    retry --journal journal --temperature 1
    same "$(call_count)" 10
}

@test "answers are in the journal while a slow call holds up the output" {
    need_feature CURL
    orders 4
    steps '{"when":"S1-","until":"go","status":400}'
    mends 4
    served --journal journal -q --all letters >out 2>/dev/null &
    touch journal
    eventually has_lines 3 journal
    [[ ! -s out ]]
    touch go
    wait $! || (($? == 3))
    same "$(wc -l <journal)" 3
}

@test "a journal is a file of its own" {
    orders 1
    cp letters other
    gzip <letters >archive
    for file in letters other archive out /dev/null; do
        run -2 commanded --journal $file -o out letters
    done
    cmp letters other
    same "$(call_count)" 0
}

@test "the answers that wait behind a slow call are bounded in bytes" {
    need_feature CURL
    orders 120
    steps '{"when":"S1-","hang":true}'
    printf '{"always":true,"say":"{}%1000000s"}\n' '' >>script
    served --timeout 3 --transport-retries 0 -j2 --all -q letters 2>/dev/null | head -1 >out
    # Those that came before the slow one was given up, at most.
    (($(jq -s '.[0].at as $start | map(select(.at < $start + 2.9)) | length' calls) < 30))
}

@test "a long broken answer is guarded in memory that is a small multiple of its size" {
    no_sanitizer "measuring memory"
    CONTRACT=()
    zeros=$(yes 0, | head -n 300000 | tr -d '\n')
    echo "{\"q\":1 \"a\":[${zeros}0]}" | jlsift --all >letters
    printf '{"say":"{\\"q\\":1,\\"a\\":[%s0]}"}\n' "$zeros" >script
    jlsift-retry -q --model m --write-batch - letters | "$TOOLS/chat-server.py" script >answers
    /usr/bin/time -f %M -o peak jlsift-retry -q --emit value --read-batch answers letters >out
    same "$(wc -c <out)" 600016
    (($(<peak) < 40000))
}

@test "libcurl sends no request again by itself" {
    need_feature CURL
    orders 3
    steps '{"when":"S2-","drop":true,"always":true}'
    mends 3
    run -3 to_out served -j1 --transport-retries 0 --all letters
    contains "$output" 'calls: 3,'
    same "$(call_count)" 3
}

@test "a key is hidden however the server escapes it" {
    need_feature CURL
    orders 3
    cat >script <<'END'
{"when":"S1-","status":400,"body":"{\"error\":{\"message\":\"bad mock0123456789\\/abcdef\"}}"}
{"when":"S2-","status":400,"body":"{\"error\":{\"message\":\"not \\u006dock0123456789\\u002Fabcdef\"}}"}
{"when":"S3-","say":"{\"sku\":\"S3-\",\"qty\":\"mock0123456789\\/abcdef\"}"}
END
    OPENAI_API_KEY=mock0123456789/abcdef run -3 served --journal journal --all letters
    contains "$output" '"bad ***"'
    contains "$output" '"not ***"'
    lacks "$output$(cat journal)" ock0123456789
}

@test "prose costs no call, even if it ends in a bracket" {
    outputs 'Dear Anna, your lamps are here. Regards, [Your Name]'
    retry
    cmp out letters
    same "$(call_count)" 0
}

@test "an error at the root costs no call, unless the value can be unwrapped" {
    order='{"sku":"B200","qty":2}'
    outputs "[$order,$order]" 42 '"sorry"' "[$order]" "$(jq -R . <<<"$order")" "{\"order\":$order}"
    steps "{\"say\":$order,\"always\":true}"
    retry
    same "$(got '.reason // .verdict') $(call_count)" '"schema" "schema" "schema" "accepted" "accepted" "accepted" 3'
    echo '{"enum":["yes","no"]}' >schema.json
    outputs '"maybe"'
    echo '{"say":"\"no\""}' >script
    retry
    cmp out letters
    retry --free ''
    same "$(got .value)" '"no"'
}

@test "--free lets a member change, in broken text too, but not one that is kept" {
    outputs '{"sku":"A","qty":0,"note":"x"}' '{"sku":"A" "qty":1,"note":"x"}'
    steps '{"say":{"sku":"A","qty":1,"note":"y"},"always":true}'
    retry --free /note 2>/dev/null
    same "$(got .value.note)" '"y" "y"'
    retry --free /qty
    same "$(got .reason)" '"meaning-changed" "meaning-changed"'
    retry --free /note --keep /note 2>/dev/null
    same "$(got .reason)" '"meaning-changed" "meaning-changed"'
}

@test "--resend asks again where no answer could be held to the first, and the record says so" {
    for id in prose refused broken; do
        request $id
    done
    result prose 'I would rather not.'
    result refused '' content_filter
    result broken '{"sku":"A" "qty":1}'
    sift_batch
    steps '{"when":"order refused","say":"","finish":"content_filter"}' '{"say":{"sku":"B200","qty":2},"always":true}'
    retry --resend syntax,refusal --retries 2
    same "$(got '[.reason, .retries[].resent]')" '[null,true] [null,true,true] ["meaning-changed",null]'
    same "$(asked '.body.messages | length' | tr ' ' '\n' | sort | xargs)" '1 1 1 3'
    run -2 retry --resend meaning-changed
    run -2 jlsift-retry --resend syntax --dry-run letters
    contains "$output" 'needs the original requests'
}

@test "a rule's command may name several paths, and each is freed" {
    jq -n '{rules: [{name: "sum", command: ["jq", "-c", "--unbuffered",
        "{ok: (.value.a == .value.b), path: [\"/a\", \"/b\"]}"]}]}' >rules.json
    CONTRACT=(--rules rules.json --payload /text)
    outputs '{"a":1,"b":2,"c":3}'
    same "$(jq -c '[.errors[] | .path, .got]' letters)" '["/a",1,"/b",2]'
    answers '{"a":5,"b":5,"c":3}'
    retry
    same "$(got .verdict)" '"accepted"'
}
