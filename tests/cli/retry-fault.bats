#!/usr/bin/env bats
# Runs of jlsift-retry that are stopped, or cannot write.

load retry

@test "SIGTERM with calls in flight: answers that come in time count, and no letter is lost" {
    need_feature CURL
    orders 2000
    steps '{"when":"S2-","hang":true}'
    mends 1 'until: "stopping"'
    served --all -j2 --summary summary letters >out 2>messages 3>&- &
    eventually has_lines 2 calls
    eventually test -s pid
    kill -TERM "$(cat pid)"
    touch stopping
    ends_with_status 143
    same "$(head -n 1 out | jq -c '[.line, .verdict]')" '[1,"accepted"]'
    cmp <(sed 1d out) <(sed 1d letters)
    same "$(jq -c '[.complete, .lines, .retry.calls]' summary)" '[false,2000,2]'
    grep -q 'recovered 1 of 1 .*; the rest are left for another run' messages
}

@test "SIGTERM ends a command that hangs, and passes on the inputs that were not yet begun" {
    orders 300
    split -l 100 letters part-
    env --default-signal jlsift-retry "${CONTRACT[@]}" --all -j1 \
        --command 'echo $$ >command; exec sleep 60' part-aa part-ab <(cat part-ac) >out 3>&- &
    eventually test -s command
    kill -TERM $!
    ends_with_status 143
    cmp out letters
    run ! kill -0 "$(cat command)"
}

@test "an input that stays open holds up neither answers nor a stop" {
    orders 1
    mends 1
    mkfifo pipe
    env --default-signal jlsift-retry "${CONTRACT[@]}" --command "'$TOOLS/chat-server.py' script" \
        pipe >out 3>&- &
    exec 5>pipe
    cat letters >&5
    eventually has_lines 1 out
    kill -INT $!
    ends_with_status 130
    same "$(got .verdict)" '"accepted"'
}

@test "a full disk ends the calls with status 2, whichever output is on it" {
    orders 200
    mends 1
    steps '{"say":{},"always":true}'
    for option in -o -d --audit; do
        : >calls
        run -2 commanded -j1 $option /dev/full letters
        contains "$output" '/dev/full: No space left on device'
        (($(call_count) < 100))
    done
    run -2 commanded --max-calls 1 --summary /dev/full letters
    contains "$output" 'No space left on device'
    run -2 jlsift-retry "${CONTRACT[@]}" --model m --write-batch /dev/full letters
    contains "$output" 'No space left on device'
}

@test "a closed pipe ends the run in silence, by SIGPIPE" {
    orders 200
    steps '{"say":{},"always":true}'
    open_broken_pipe
    into_pipe() { env --default-signal jlsift-retry "${CONTRACT[@]}" "$@" letters >&5; }
    run -141 into_pipe --all -j1 --command "'$TOOLS/chat-server.py' script 2>/dev/null"
    same "$output" ''
    (($(call_count) < 100))
    run -141 into_pipe --dry-run
    same "$output" ''
}

@test "an input that cannot be read makes the status 3, and the others are done" {
    orders 1
    mends 1
    run -3 retry absent
    contains "$output" 'absent: '
    same "$(got .verdict)" '"accepted"'
    run -3 jlsift-retry "${CONTRACT[@]}" --dry-run absent
}

@test "any allocation, read or write may fail" {
    need_preloading
    outputs '{"sku":"S1-","qty":0}' '{"sku":"S2-" "qty":2}' '{"sku":"fine","qty":1}'
    mends 2
    jlsift-retry "${CONTRACT[@]}" --model m --write-batch asks letters
    "$TOOLS/chat-server.py" script <asks >results
    for call in allocate read write; do
        "$TOOLS/sweep.py" "$FAILING" $call jlsift-retry "${CONTRACT[@]}" -q --read-batch results \
            -o out/good -d out/dead letters
    done
}
