#!/usr/bin/env bats
# jlsift-report: finding a letter, each cause's commands, and what is still open.
# shellcheck disable=SC2154,SC2016  # bats sets stderr, and names are meant to look like shell

load common
load report

GOOD='{"qty":1}'
LOW='{"qty":0}'
LARGE='{"size":"XL"}'

# mend_large: a replay that accepts the LARGE letters, into mended.jsonl.
mend_large() {
    sed 's/"M"/"XL"/' schema.json >wider.json
    jlsift -q --replay -s wider.json -r left.jsonl --summary replay.json letters.jsonl >mended.jsonl
}

@test "--id and --source select letters" {
    mkdir -p logs/a
    printf '{"id":%s,"qty":0}\n' 7 '"7"' 77 | tee logs/a/1 logs/ab >/dev/null
    write_schema
    jlsift -q -s schema.json --id /id -r letters.jsonl --summary summary.json logs
    same "$(jlsift-report --raw --id 7 --source logs/a letters.jsonl)" "$(head -n 2 logs/ab)"
    same "$(figures '[.letters, .rate, .inputs.count]' --id 7 --id 77 --source logs/ab letters.jsonl summary.json)" '[3,null,1]'
    contains "$(jlsift-report --id 8 letters.jsonl)" 'none is within the selection'
    lacks "$(jlsift-report --redact --id 77 --html - letters.jsonl | sed '/<style>/,/<body>/d; /<svg/d')" 77
}

@test "after a replay, the report says how many were bad, are mended and are open" {
    sift_on 13 "$GOOD" "$LARGE" "$LARGE" "$LOW"
    mend_large
    for files in 'letters.jsonl mended.jsonl' 'mended.jsonl letters.jsonl' 'left.jsonl mended.jsonl' \
        'left.jsonl replay.json' 'letters.jsonl replay.json' replay.json; do
        # shellcheck disable=SC2086
        contains "$(jlsift-report $files summaries.jsonl)" '3 lines were bad, 75.0% of all lines: 2 mended, 1 open.'
    done
    run -0 jlsift-report left.jsonl summaries.jsonl
    same "${lines[0]}" '1 letter: 1 rejected, 0 dead letters'
    contains "${lines[1]}" '0 mended, 1 open, 2 not in these files.'
    # Without keys, no letter of a queue that has changed is taken to be mended.
    contains "$(head -n 2 letters.jsonl | jlsift-report - summaries.jsonl replay.json)" '1 mended, 2 open.'
}

@test "a run that is only compared mends nothing" {
    write_schema
    jlsift -q --all -s schema.json --label run=new <<<"$LOW" >both.jsonl
    jlsift -q --all --label run=old <<<"$LOW" >>both.jsonl
    same "$(figures '[.bad, .mended, .open]' --by run both.jsonl)" '[1,0,1]'
}

@test "--open leaves out what is mended, in any order and through a pipe" {
    sift_on 13 "$GOOD" "$LARGE" "$LARGE" "$LOW"
    mend_large
    same "$(jlsift-report --open --raw letters.jsonl mended.jsonl)" "$LOW"
    same "$(cat letters.jsonl mended.jsonl | gzip | TMPDIR=. jlsift-report --open --raw)" "$LOW"
    same "$(echo jlsift-*)" 'jlsift-*'
    same "$(figures '[.letters, .rate, .mended, .causes[].rule, .causes[].select]' --open letters.jsonl summaries.jsonl mended.jsonl)" \
        '[1,0.25,2,"minimum","jlsift-report --letters --open --reason schema --rule minimum --path /qty letters.jsonl mended.jsonl"]'
    contains "$(jlsift-report --open letters.jsonl 2>&1)" '--open found no accepted record'
}

@test "each cause's command selects just its letters, whatever the names hold" {
    sift_on 12 "$LOW" -- --label 'p=a b'
    sift_on 13 "$LOW" "$LOW" '{"credit":{"$(touch x)'"'"'`!":true,"a\nb\u200b\\":true,"é":true}}' '[' 7 -- --label 'p=a b'
    mv letters.jsonl ./'-my "letters"'
    figures '.causes[] | "same \"$(\(.select) | wc -l)\" \(.count)"' --since 2d --label 'p=a b' -- '-my "letters"' |
        jq -r . >checks
    same "$(wc -l <checks)" 6
    # The span has become a time, so the commands mean the same on a later day.
    export SOURCE_DATE_EPOCH=1900000000
    # shellcheck disable=SC1091
    source checks
    [[ ! -e x ]]
}

@test "the replay command has the run's own options and the repair, or asks for them" {
    sift_on 13 '{"qty":2,}' '{"qty":0,}' -- --strict
    replay=$(jlsift-report letters.jsonl summaries.jsonl | grep -F '| jlsift --replay')
    contains "$replay" ' --schema=schema.json --strict --repair=trailing-comma '
    sh -c "$replay"
    same "$(jq -c .value mended.jsonl) $(jq .line still-bad.jsonl)" '{"qty":2} 2'
    run ! sh -c "$(jlsift-report letters.jsonl | grep -F '| jlsift --replay')"
    contains "$output" CONTRACT
}

@test "a command that must take other causes too says so, and gives no hidden name away" {
    sift_on 13 '{"credit":{"secret":true}}' "$LOW"
    same "$(figures '[.causes[] | [.select, .selects_more]][1]' --redact letters.jsonl)" \
        '["jlsift-report --letters --reason schema --rule type letters.jsonl",true]'
}

@test "a new cause is named at the top, though it is the smallest" {
    for n in {1..30}; do lines_of 2 "{\"credit\":{\"k$n\":true}}"; done
    sift_on 05 "${batch[@]}"
    sift_on 13 "${batch[@]}" "$LOW"
    report=$(jlsift-report letters.jsonl summaries.jsonl)
    contains "${report%%Accepted*}" '31       0    1  schema: minimum at /qty  [new]'
}

@test "under --since, the header is the period, and a cause was first seen before it" {
    sift_on 01 "$LOW"
    sift_on 12 "$LOW"
    run -0 jlsift-report --since 2026-05-11 --until 2026-05-13 letters.jsonl
    same "${lines[1]}" '2026-05-11 to 2026-05-13'
    contains "$output" 'First seen 2026-05-01 06:00, last 2026-05-12 06:00'
    contains "$(tail -n 1 letters.jsonl | jlsift-report --since 3d - summaries.jsonl)" 'First seen 2026-05-01'
}

@test "long paths are not cut, and invisible characters are spelled out" {
    long=$(printf 'k%.0s' {1..80})
    sift_on 13 "{\"credit\":{\"${long}a\":true,\"${long}b\":true}}" $'{"size":"S\xef\xbb\xbf\xc2\xa0 👩‍💻"}'
    report=$(jlsift-report letters.jsonl)
    contains "${report%%1. schema*}" "${long}b"
    contains "$report" '"S\ufeff\u00a0 👩‍💻" is not one of'
}

@test "a fragment is never sent to a repair" {
    printf "{'a':1}\n{}\n" | jlsift -q --frame values -d letters.jsonl --summary summary.json
    for file in letters.jsonl summary.json; do
        same "$(figures '.causes[] | [.rule, .action]' --by x $file)" '["single-quotes","fix-producer"]'
    done
}

@test "every view counts by schema, and a cause belongs to its schema" {
    mkdir kinds
    for kind in a b c; do echo '{"required":["n"]}' >kinds/$kind.json; done
    printf '{"t":"%s"%s}\n' a '' a '' b '' b ',"n":1' c ',"n":1' d '' |
        jlsift -q -s kinds --tag /t -o /dev/null -r letters.jsonl --summary summary.json
    for files in letters.jsonl /dev/null; do
        same "$(figures '[.schemas[] | [.schema, .count, .rate]]' --by x $files summary.json)" '[["a",2,1],["b",1,0.5],["c",0,0]]'
    done
    same "$(figures '[.causes[] | [.schema, .rule, .schema_rate]]' letters.jsonl summary.json)" \
        '[["a","required",1],["b","required",0.5],[null,"unknown-tag",null]]'
    run -0 jlsift-report letters.jsonl summary.json
    contains "$output" '  b             1      2  50.0%'
    same "$(sh -c "$(grep -m 1 -e '--schema b' <<<"$output")" | jq .line)" 3
    contains "$(jlsift-report --html - summary.json)" 'schema: required at /n in b'
}

@test "no job's schema is offered for another job's letters" {
    echo '{"properties":{"q":{"minimum":1}}}' >orders.json
    echo '{"properties":{"q":{"minimum":0}}}' >stock.json
    echo '{"q":0}' >orders.in
    echo '{"q":-1}' >stock.in
    for job in orders stock; do jlsift -q -s $job.json -r queue --summary $job.sum $job.in; done
    run -0 jlsift-report queue orders.sum stock.sum
    # shellcheck disable=SC2016  # the command's own variable
    contains "$output" '--replay ${CONTRACT:?} '
    contains "$output" 'checked with different contracts'
    contains "$(jlsift-report --source orders.in queue ./*.sum)" '--replay --schema=orders.json '

    echo '{"properties":{"q":{"minimum":2}}}' >orders.json
    echo '{"q":1}' | jlsift -q -s orders.json -r queue --summary edited.sum
    contains "$(jlsift-report --source orders.in --source - queue ./*.sum)" '--replay --schema=orders.json '
}

@test "--open gives a line's cause as its last replay left it" {
    echo '{"properties":{"q":{"minimum":1}}}' >s.json
    echo '{"q":0,}' | jlsift -q -s s.json -d queue
    jlsift -q --replay -s s.json --repair -r still-bad queue
    same "$(figures '[.letters, .causes[].rule]' --open queue still-bad 2>&1)" '[1,"minimum"]'
    same "$(jlsift-report --open --letters queue still-bad)" "$(<still-bad)"
}

@test "--open misses no letter of a line that failed one replay and passed another" {
    echo '{"q":1,}' | jlsift -q --summary summary -d queue
    jlsift -q --replay -d still-bad queue
    jlsift -q --replay --repair queue >mended
    lacks "$(jlsift-report --open queue summary mended still-bad)" 'a file left out'
}

@test "summaries of two replays give only a bound on what is mended" {
    printf '[1,]\n[\n' | jlsift -q -d queue --summary first
    for run in a b; do jlsift -q --replay --repair -d left --summary $run queue >/dev/null; done
    contains "$(jlsift-report first a)" ': 1 mended, 1 open'
    contains "$(jlsift-report first a b)" ': at most 2 mended, at least 0 open'
}

@test "a search by id says how many letters have none" {
    echo '{"id":"a7",' | jlsift -q --id /id -d queue
    contains "$(jlsift-report --id a7 queue)" 'Caution: 1 letter has no id'
    contains "$(jlsift-report --html - queue)" '1 letter has no id'
    contains "$(jlsift-report --letters --id a7 queue 2>&1)" '1 in the files have none'
}

@test "a run with status 3 gets a caution even if no input failed" {
    echo '{}' | jlsift -q --summary run >/dev/null
    lacks "$(jlsift-report run)" Caution
    contains "$(sed 's/"status":0/"status":3/' run | jlsift-report)" '1 run ended with exit status 3'
}
