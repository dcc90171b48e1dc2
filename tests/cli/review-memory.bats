#!/usr/bin/env bats
# jlsift-report and jlsift-eval under caps on address space.

load common

# within MIB COMMAND...
within() {
    prlimit --as=$(($1 << 20)) "${@:2}"
}

@test "a class costs a few hundred bytes" {
    no_sanitizer "a cap on memory"
    seq 20000 | sed 's/.*/{"id":&,"expected":{"c":"c&"}}/' >gold
    sed 's/expected/a/' gold | jlsift -q --all --payload /a --id /id >records
    run -0 within 64 jlsift-eval -g gold --classes /c records
    contains "$output" 'macro F1 1.000'
}

@test "a long letter with a hundred errors is held once" {
    no_sanitizer "a cap on memory"
    printf '{"properties":{%s"z":true}}' "$(printf '"k%d":{"type":"string"},' {1..100})" >schema.json
    printf '{"pad":[%s]%s}\n' "$(yes 0 | head -n 100000 | paste -sd,)" "$(printf ',"k%d":1' {1..100})" |
        jlsift -q -s schema.json -r letters
    run -0 within 48 jlsift-report --top 1 letters
    contains "$output" '^^^^^^'
}
