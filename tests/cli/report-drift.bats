#!/usr/bin/env bats
# jlsift-report: members that are new, gone, rarer or renamed.

load common
load report

# night DAY [PATH=COUNT]...: adds the summary of 1,000 records on that day of May 2026. The schema
# names no path that has "x" in it. $MORE is further members of the summary.
night() {
    local member members=()
    for member in "${@:2}"; do
        [[ $member == *x* ]] && declared=false || declared=true
        members+=("{\"path\":\"${member%=*}\",\"count\":${member#*=},\"declared\":$declared}")
    done
    local IFS=,
    printf '{"jlsift":1,"kind":"summary","time":"2026-05-%sT06:00:00Z","complete":true,"accepted":1000,%s"members":[%s]}\n' \
        "$1" "${MORE-}" "${members[*]}" >>summaries.jsonl
}

drift() {
    jlsift-report --json --by none "$@" summaries.jsonl | jq -r '.drift[] | [.change, .path, .to, .day] | map(values) | join(" ")'
}

@test "every view names members that are renamed, gone, rarer or new, but not their parts" {
    night 05 /id=1000 /attr=800 /attr/a=800 /old=100 '/old/*/b=100' /note=500 /rare=2 /same=300
    night 11 /id=1000 /attr=800 /attr/a=800 /old=100 '/old/*/b=100' /note=100 /same=280
    night 12 /id=1000 /attrx=790 /attrx/a=790 /note=100 /extra=3 /seldom=1 /same=310
    same "$(drift)" 'renamed /attr /attrx 2026-05-12
gone /old 2026-05-12
rarer /note
new /extra 2026-05-12'
    same "$(drift --since 2026-05-08)" "$(drift)"
    same "$(tac summaries.jsonl | jlsift-report)" "$(jlsift-report summaries.jsonl)"
    for view in --top=9 --html=-; do
        run -0 jlsift-report $view summaries.jsonl
        contains "$output" 'stopped on Tuesday 2026-05-12, when /attrx began; it was in 80.0% of records'
        contains "$output" 'is in 10.0% of records, and was in 50.0%'
    done
}

@test "a rename shows on its first day, though a few records still have the old name" {
    for day in 01 05 08 10 11; do night $day /attr=1000 /note=500; done
    night 12 /attr=3 /attrs=997 /note=200
    same "$(drift)" 'renamed /attr /attrs'
    contains "$(jlsift-report summaries.jsonl)" 'was in 100%; /attrs began on Tuesday 2026-05-12'
}

@test "a rename needs a like name, or like numbers and no rival" {
    night 11 /a/colour=500 /b/first=1000 /b/second=1000 /c/zip=400
    night 12 /a/tint=520 /b/mine=1000 /b/yours=1000 /zip=400
    same "$(drift | grep -v '^new\|^gone')" 'renamed /a/colour /a/tint 2026-05-12
renamed /c/zip /zip 2026-05-12'
}

@test "neither the parts of one night, nor a list that was cut, show a member to be gone" {
    night 11 /a=1000
    night 11 /b=1000 /x=5
    same "$(drift)" 'undeclared /x'
    MORE='"members_cut":true,' night 12 /b=1000
    same "$(drift)" ''
    contains "$(jlsift-report summaries.jsonl)" 'drift on their days may be missed'
}

@test "a member is measured against the records of its own schema" {
    for row in 11:900:900 12:0:0 13:20:20 14:500:0; do
        IFS=: read -r day records count <<<"$row"
        printf '{"jlsift":1,"kind":"summary","time":"2026-05-%sT06:00:00Z","accepted":1000,"schemas":{"a":{"accepted":%s}},"members":[{"schema":"a","path":"/n","count":%s,"declared":true}]}\n' \
            "$day" "$records" "$count"
    done >summaries.jsonl
    same "$(drift --until 2026-05-13)" ''
    contains "$(jlsift-report summaries.jsonl)" '/n in a stopped on Thursday 2026-05-14'
}

@test "--redact hides the names that the schema lacks, in every view and in a sum" {
    night 11 /user=1000 /user/mail=900
    night 12 /user=1000 /user/xsecret=900 /xsecret=5 /xsecret/xsecret=5
    same "$(drift --redact)" 'renamed /user/mail /user/* 2026-05-12
new /* 2026-05-12'
    for view in --top=9 --json --html=-; do
        lacks "$(jlsift-report --redact $view summaries.jsonl)" secret
    done
}

@test "a rename is found in the summaries that jlsift --drift writes, and a map's keys stay hidden" {
    write_schema
    for night in 11:qty:ann 12:qtys:secret; do
        IFS=: read -r day name key <<<"$night"
        batch=()
        lines_of 20 "{\"$name\":1,\"credit\":{\"$key\":1}}"
        sift_on "$day" "${batch[@]}" -- --drift
    done
    same "$(drift)" 'renamed /qty /qtys 2026-05-12'
    lacks "$(jlsift-report --redact --json summaries.jsonl)" secret
}
