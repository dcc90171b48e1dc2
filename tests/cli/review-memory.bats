#!/usr/bin/env bats
# jlsift-report and jlsift-eval under caps on address space.

load fault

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
