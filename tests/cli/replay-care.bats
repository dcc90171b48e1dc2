#!/usr/bin/env bats
# jlsift --replay: what it says of dropped checks, edited letters, repeats and queues in use.
# shellcheck disable=SC2154  # bats sets $stderr

load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo '{"properties":{"qty":{"type":"integer","maximum":5}}}' >schema.json
    echo '{}' >any.json
}

@test "letters that are accepted without their --strict or --unique draw a warning" {
    printf '%s\n' '{"x":1}' '{"qty":1.0}' '{"qty":9}' | jlsift -s schema.json --strict -r letters
    run -0 --separate-stderr jlsift -q --replay -s schema.json -r again letters
    contains "$stderr" 'warning: 2 letters were made with --strict, and accepted without it'
    same "${#lines[@]}" 2
    # Release 1.0 wrote no extra_checks.
    contains "$(sed 's/"extra_checks"/"x"/' letters | jlsift -q --replay -s any.json 2>&1)" '2 letters were made with --strict'
    for option in --strict --force; do
        same "$(jlsift -q --replay -s schema.json $option -r again letters 2>&1 >/dev/null)" ''
    done
    echo '{"qty":9}' | jlsift -s schema.json --unique /qty -r unique
    contains "$(jlsift -q --replay -s any.json unique 2>&1)" '1 letter was made with --unique'
}

@test "a raw that is no string, or that has a rival, stops the replay" {
    echo '{"qty":9}' | jlsift -s schema.json -r letters
    run -2 jlsift --replay -s schema.json -r again -d again < <(sed 's/"raw":.*/"raw":{"qty":1}}/' letters)
    contains "$output" '-:1: its "raw" is not a string'
    run -2 jlsift --replay -s schema.json -r again -d again < <(sed 's/"raw":/"raw_base64":"e30=",&/' letters)
    contains "$output" 'it has both "raw" and "raw_base64"'
}

@test "the closing line counts the letters that were skipped for their key" {
    for day in mon tue; do echo '{"qty":9}' | jlsift -s schema.json -r letters --label day=$day; done
    run -0 --separate-stderr jlsift --replay -s any.json letters
    same "$stderr" 'jlsift: 1 of 1 letters are now accepted; 1 more was skipped for a repeated key'
}

@test "a record that is still being appended is waited for, and one that was left torn is not" {
    printf '{"qty":%s}\n' 8 9 | jlsift -s schema.json -r whole
    head -c -40 whole >queue
    run -0 jlsift -q --replay -s any.json -d torn queue
    same "${#lines[@]} $(wc -l <torn)" '1 1'

    # The writer goes on only once the replay has given out the first record.
    exec {lock}>>queue
    flock "$lock"
    jlsift -q -j1 --replay -s any.json -d not-torn queue >out {lock}>&- 3>&- &
    eventually test -s out
    tail -c 40 whole >>queue
    exec {lock}>&-
    wait $!
    same "$(wc -l <out) $(wc -l <not-torn)" '2 0'
}

@test "a summary has the options of its contract" {
    jlsift -q -s schema.json --repair --parser yajl --id /id --summary summary.json </dev/null
    contains "$(<summary.json)" '"options":["--schema=schema.json","--repair","--id=/id"],'
}
