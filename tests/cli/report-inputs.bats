#!/usr/bin/env bats
# jlsift-report: what summaries say of inputs that failed, and of runs that did not finish.
# shellcheck disable=SC2119,SC2120  # night gets its options through run

load common
load report

night() {
    write_schema
    jlsift -q -s schema.json -O clean -r letters.jsonl -d letters.jsonl --summary night.json "$@" in
}

# spoilt LINE...: an archive whose checksum is wrong.
spoilt() {
    printf '%s\n' "$@" | gzip | head -c -8
    printf '\0\0\0\0\0\0\0\0'
}

@test "every view starts with the inputs that failed, and a skipped one is no fault" {
    mkdir in
    for name in aged kept; do echo '{}' >in/$name; done
    night
    echo '{"qty":0}' >in/aged
    spoilt '{}' >in/bad.gz
    ln -s absent in/gone
    run -3 night --max-bad 0
    run -0 jlsift-report --top 2 night.json
    contains "${lines[2]}" 'Caution: 3 of 4 inputs failed: 1 damaged, 1 unreadable, 3 with no output written, 1 with a stale'
    contains "$output" '- in/aged: read whole; no output was written; clean/aged is stale (2026-05-14 09:30)'
    contains "${output%%Accepted*}" 'and 1 more; --top shows more'
    page=$(jlsift-report --html - night.json)
    contains "${page%%<dl class=\"tiles\"*}" '<code>in/gone</code> unreadable: '
    lacks "$page" in/kept
    same "$(figures '.inputs | .failures |= map([.source, .status, .runs, has("message")])' \
        --redact letters.jsonl night.json night.json)" \
        '{"count":8,"failed":6,"damaged":2,"unreadable":2,"interrupted":0,"withheld":6,"stale":2,"failures":[["in/aged","ok",2,false],["in/bad.gz","damaged",2,false],["in/gone","unreadable",2,false]]}'
}

@test "the list of failed inputs is bounded, and their count is not" {
    run -3 jlsift -q --summary night.json absent{1..1200}
    same "$(figures '.inputs | [.failed, (.failures | length)]' --by x night.json)" '[1200,1000]'
    contains "$(jlsift-report night.json)" 'and 1,180 more; the summaries list them all'
}

@test "a run that did not finish is named before any figure of its lines" {
    printf '{\n{\n' | jlsift -q -d letters.jsonl --max-bad 0 --fail-fast --summary night.json || true
    run -0 jlsift-report letters.jsonl night.json
    contains "${output%%Accepted*}" 'Caution: 1 run did not finish. It started at 2026-05-14 09:30.'
    same "$(figures .unfinished_runs letters.jsonl night.json)" 1
}

@test "the producer is not blamed for a damaged archive, whichever file is read first" {
    mkdir in
    { echo '{"a":01}' | gzip && spoilt '{"a":02}' 'x{}' '{"qty":0}'; } >in/log.gz
    run -3 night
    advice='[.causes[] | [.count, .unverified, .action, (.next | test("producer"))]]'
    expected='[[2,1,"fix-producer",true],[1,1,"restore-input",false],[1,1,"restore-input",false]]'
    same "$(figures "$advice" letters.jsonl night.json)" "$expected"
    same "$(cat night.json letters.jsonl | figures "$advice")" "$expected"
    lacks "$(jlsift-report night.json)" producer

    # On the next night, the same name is a sound file.
    printf '{}\n{"a":03}\n' | gzip >in/log.gz
    mv night.json first.json
    SOURCE_DATE_EPOCH=$((SOURCE_DATE_EPOCH + 86400)) night
    same "$(figures '.causes[0] | [.count, .unverified]' letters.jsonl ./*t.json)" '[3,1]'
}

@test "a sum has the worst status, and all the bytes and seconds" {
    part() {
        printf '{"jlsift":1,"kind":"summary","complete":true,"status":%s,"bytes":10,"seconds":1.75}\n' "$@"
    }
    same "$(part 0 3 1 | figures '[.status, .bytes, .seconds]')" '[3,30,5.25]'
    same "$(part 2 3 | figures .status)" 2
    same "$({ part 0 && echo '{"jl'; } | figures '[.status, .complete]' 2>/dev/null)" '[3,false]'
    same "$(part 0 | figures '[.status, .seconds]' - "$ROOT/tests/fixtures/v1/summaries.jsonl")" '[null,null]'
}

@test "jlsift-report and jlsift-eval read folders" {
    mkdir -p runs/05
    echo '{"id":1,"expected":{"id":1}}' >runs/gold
    printf '{"id":1}\n{\n' | jlsift -q --all --id /id | gzip >runs/05/all.gz
    jlsift-eval --json -g runs/gold --baseline runs --min-semantic 1 runs 2>messages >/dev/null
    lacks "$(<messages)" 'not read as a record'
    rm runs/gold
    for _ in 1 2; do jlsift-report --html runs/page.html runs 2>messages; done
    same "$(<messages)" ''
    same "$(figures .letters runs/05)" 1
}

@test "letters of skipped inputs get no rate from a rerun's summary, and a caution says why" {
    mkdir in
    echo '{"qty":0}' >in/old
    night
    mv night.json first.json
    echo '{"qty":1}' >in/new
    night
    run -0 jlsift-report letters.jsonl night.json
    same "${lines[0]}" '1 letter: 1 rejected, 0 dead letters'
    contains "$output" 'Caution: The runs skipped 1 input as up to date'
    run -0 jlsift-report letters.jsonl first.json night.json
    same "${lines[0]}" '1 letter: 1 rejected, 0 dead letters; 50.0% of all lines'
    lacks "$output" Caution
}
