#!/usr/bin/env bats
# jlsift-report: causes, rates, trends and selection.
# shellcheck disable=SC2154,SC2030,SC2031  # bats sets stderr, and runs each test in a subshell

load common
load report

GOOD='{"qty":1}'
LOW='{"qty":0}'
LARGE='{"size":"XL"}'
CUT='{"qty":'

# marked: the first example of each cause, with its fault in «marks».
marked() {
    jlsift-report --json letters.jsonl |
        jq -r '.causes[].examples[0] | .text // "\(.before)«\(.fault)»\(.after)"'
}

@test "the terminal view gives causes, values, examples and next steps" {
    sift_on 13 "$GOOD" "$LARGE" '{"size":"L"}' "$LARGE" "$CUT"
    run -0 jlsift-report letters.jsonl summaries.jsonl
    same "${lines[0]}" '4 letters: 3 rejected, 1 dead letter; 80.0% of all lines'
    contains "$output" '  1        3  75.0%  60.0%  schema: enum at /size
  2        1  25.0%  20.0%  truncated: cut-off'
    contains "$output" 'First seen 2026-05-13 06:00, last 2026-05-13 06:00.'
    contains "$output" '        2  "XL"
        1  "L"
    - may13.jsonl:2: '
    contains "$output" '        {"size":"XL"}
         ^^^^^^^^^^^'
    contains "$output" 'Next: The producer cut the line short.'
}

@test "indexes are folded, and a letter counts once under each of its causes" {
    sift_on 13 '{"tags":[1,2,3]}' '{"tags":["a",4],"qty":0}'
    same "$(figures '[.letters, (.causes[] | [.path, .count, .share])]' letters.jsonl)" \
        '[2,["/tags/*",2,1],["/qty",1,0.5]]'
}

@test "gzip, standard input, CRLF and a byte-order mark give the same report" {
    sift_on 13 "$LOW" "$CUT"
    expected=$(jlsift-report <letters.jsonl)
    contains "$expected" '2 letters'
    same "$(gzip <letters.jsonl | jlsift-report)" "$expected"
    same "$(sed 's/$/\r/; 1s/^/\xef\xbb\xbf/; G' letters.jsonl | jlsift-report -)" "$expected"
}

@test "no input at all is an empty report" {
    run -0 jlsift-report /dev/null
    same "${lines[0]}" '0 letters: 0 rejected, 0 dead letters'
}

@test "a torn line is counted, and skipped with a warning" {
    sift_on 13 "$LOW" "$CUT"
    { head -c 90 letters.jsonl && echo && echo '[1]' && cat letters.jsonl; } >torn.jsonl
    run -0 --separate-stderr figures '[.letters, .torn]' torn.jsonl
    same "$output" '[2,2]'
    contains "$stderr" 'warning: torn.jsonl:1: not read as a record'
}

@test "an unreadable, damaged or later input is status 3, and the rest is reported" {
    sift_on 13 "$LOW"
    gzip <letters.jsonl | head -c -4 >cut.gz
    echo '{"jlsift":2}' >later.jsonl
    for input in absent cut.gz later.jsonl; do
        run -3 --separate-stderr jlsift-report "$input" letters.jsonl
        contains "$stderr" "$input"
        contains "$output" '1 letter:'
        contains "$output" 'these figures may be too low'
    done
}

@test "a version that was rewritten is named as the fault" {
    run -3 jlsift-report <<<'{"jlsift":1.0}'
    contains "$output" '"jlsift" is not a version'
}

@test "a failed write is status 2" {
    sift_on 13 "$LOW"
    run -2 sh -c 'jlsift-report letters.jsonl >/dev/full'
    run -2 sh -c 'jlsift-report --letters letters.jsonl >/dev/full'
    run -2 jlsift-report --html /dev/full letters.jsonl
}

@test "the fault is marked in the line" {
    sift_on 13 '{"é":"a\"]}", "tags" : [ "\n", {"x":[1,"]"]} ]}'
    sift_on 14 '{"address": {"zip": 1 }, "é": 2}' '{"é":1 é}' '[1, 2'
    same "$(marked)" '{"address": {"zip": 1 «»}, "é": 2}
{"é":"a\"]}", "tags" : [ "\n", «{"x":[1,"]"]}» ]}
{"é":1 «é»}
[1, 2«»'
}

@test "the fault is marked in a payload, be it text, fenced text or an object" {
    # shellcheck disable=SC2016
    sift_on 13 '{"qty":0,"out":"{\"qty\": 0}"}' '{"out":"```json\n{\"size\": \"\\u00e9\"}\n```"}' \
        '{"n":1,"out":{"tags":[7]}}' '{"out":"{\"a\" 1}"}' -- --payload /out --repair=fence
    # shellcheck disable=SC2016
    same "$(marked)" '```json
{«"size": "\u00e9"»}
```
{«"qty": 0»}
{"n":1,"out":{"tags":[«7»]}}
{"a" «1»}'
}

@test "the fault is marked in text that a repair rewrote" {
    sift_on 13 "{a: True, /* [ */ 'tags': ['x', 7,],}" -- --repair
    same "$(marked)" "{a: True, /* [ */ 'tags': ['x', «7»,],}"
}

@test "a long line is cut down to the fault" {
    padding=$(printf 'é%.0s' {1..5000})
    sift_on 13 "{\"a\":\"$padding\",\"qty\":0,\"b\":\"$padding\"}"
    run -0 marked
    [[ $output == …é*'é",«"qty":0»,"b":"é'*é… ]]
    ((${#output} < 1000))
}

@test "examples show different wrong values, where there are any" {
    sift_on 13 "$LARGE" "$LARGE" "$LARGE" "$LARGE" '{"size":"L"}'
    same "$(figures '[.causes[0].examples[].line]' letters.jsonl)" '[1,2,5]'
}

@test "the next step follows from the cause" {
    echo '{"rules":[{"name":"few","check":"self.qty < 9","severity":"critical"}]}' >rules.json
    loop=$(printf 'again %.0s' {1..300})
    sift_on 13 '{"out":"{\"qty\":","stop":"length"}' '{"out":"{\"qty\":1,}","stop":"stop"}' \
        "{\"out\":\"[\\\"$loop\",\"stop\":\"length\"}" '{"out":"{\"qty\":0}","stop":"stop"}' \
        '{"out":"{\"qty\":9}","stop":"stop"}' '{"out"' -- --payload /out --stop /stop --rules rules.json
    same "$(figures '.causes[] | [.rule, .action]' letters.jsonl)" '["few","review"]
["minimum","retry"]
["trailing-comma","allow-repair"]
["cut-off","fix-producer"]
["repetition-loop","change-prompt"]
["token-limit","raise-token-limit"]'
    contains "$(jlsift-report letters.jsonl)" 'with --repair=trailing-comma, a replay can read these'
}

@test "the letters of a log or of events get no advice about models" {
    sift_on 13 "$LOW" "$LARGE" "$CUT" '{"qty":"1"}' '{"qty" 1}' '{"address":{}}' '{"qty":1,}' \
        'a {"qty":1} b {"qty":2}' -- --repair=prose,trailing-comma --audit audit
    sift_on 14 '{"data":{"qty":0}}' '{"data":{"size":"XL"}}' '{"other":1}' -- --payload /data
    jq -c 'del(.payload_at)' letters.jsonl >old.jsonl
    for file in letters.jsonl old.jsonl summaries.jsonl audit; do
        run -0 figures '(.causes + .audit)[].next' --by any "$file"
        contains "$output" producer
        run -1 grep -Ei 'prompt|model|token|retry|answer' <<<"$output"
    done
    same "$(figures '[.causes[].action] | unique' letters.jsonl)" \
        '["allow-repair","change-contract","check-payload","fix-producer"]'
}

@test "a payload that was text, or a provider's line, is a model's answer" {
    advice='.causes[] | [.action, (.next | test("change the prompt"))]'
    sift_on 13 '{"out":"{\"qty\":0}"}' -- --payload /out
    same "$(figures "$advice" letters.jsonl)" '["retry",true]'
    same "$(jq -c 'del(.payload_at)' letters.jsonl | figures "$advice")" '["retry",true]'
    rm letters.jsonl summaries.jsonl
    sift_on 13 "$(jq -nc '{type: "message", role: "assistant", stop_reason: "tool_use",
        content: [{type: "tool_use", name: "order", input: {qty: 0}}],
        usage: {input_tokens: 9, output_tokens: 5}}')" -- --provider anthropic
    same "$(figures "$advice" letters.jsonl)" '["retry",true]'
    same "$(figures "$advice" --reason schema summaries.jsonl)" '["change-contract",true]'
}

@test "every reason has a next step" {
    sift_on 13 "$CUT"
    run -2 jlsift-report --reason '?'
    reasons=${output#*they are }
    for reason in ${reasons//,/}; do
        jq -c --arg r "$reason" '.reason = $r | .key = $r | .errors[0].rule = "?"' letters.jsonl
    done >all.jsonl
    same "$(figures '[.causes[] | select(.next | length > 20)] | length' all.jsonl)" 16
}

@test "repairs and warnings are listed apart from letters" {
    echo '{"rules":[{"name":"few","check":"self.qty < 9","severity":"warning"}]}' >rules.json
    sift_on 13 '{"qty":1,}' '{"qty":9}' "$LOW" "$GOOD" -- --repair --rules rules.json --audit audit
    same "$(figures '[.letters, .audited, (.audit[] | [.reason, .rule, .rate])]' \
        audit letters.jsonl summaries.jsonl)" \
        '[1,2,["repaired","trailing-comma",0.25],["warning","few",0.25]]'
}

@test "the funnel comes from summaries, or else from a run's whole output" {
    echo '{"rules":[{"name":"few","check":"self.qty < 9"}]}' >rules.json
    sift_on 13 "$GOOD" "$LOW" '' "$CUT" '{"qty":9}' -- --rules rules.json
    funnel='.totals | [.from, .lines, .judged, .structural, .accepted]'
    same "$(figures "$funnel" letters.jsonl summaries.jsonl)" '["summaries",4,3,2,1]'
    same "$(jlsift --all -q -s schema.json --rules rules.json may13.jsonl | figures "$funnel")" \
        '["records",4,3,2,1]'
    same "$(figures '[.totals, .rate, .causes[0].rate]' letters.jsonl)" '[null,null,null]'
}

@test "a rerun changes neither counts nor rates" {
    sift_on 13 "$GOOD" "$GOOD" "$GOOD" "$LOW"
    sift_on 13 "$GOOD" "$GOOD" "$GOOD" "$LOW"
    same "$(figures '[.letters, .duplicates, .rate, .causes[0].rate]' letters.jsonl summaries.jsonl)" \
        '[1,1,0.25,0.25]'
    contains "$(jlsift-report letters.jsonl summaries.jsonl)" \
        'The summaries count 2 bad lines, and the files hold 1 letter.'
}

@test "the letters of many nights are not divided by the lines of one" {
    sift_on 12 "$LOW" "$LOW" "$CUT"
    sift_on 13 "$GOOD" "$LOW"
    same "$(figures '[.rate, (.causes[] | [.count, .rate])]' letters.jsonl summary.json)" \
        '[0.5,[3,0.5],[1,null]]'
}

@test "a replay's summary is not added to the totals" {
    sift_on 13 "$GOOD" "$GOOD" "$LOW" "$LARGE"
    sed -i 's/"M"/&, "XL"/' schema.json
    jlsift -q --replay -s schema.json -o mended.jsonl -r again.jsonl --summary replay.json letters.jsonl
    same "$(figures '[.totals.lines, .rate, .replay]' letters.jsonl summaries.jsonl replay.json)" \
        '[4,0.5,{"runs":1,"tried":2,"accepted":1}]'
    same "$(figures .totals mended.jsonl again.jsonl replay.json)" null
}

@test "--since and --until take dates, times and spans" {
    for day in 01 07 08 13; do sift_on "$day" "$LOW"; done
    days() { figures '[.days[].day[8:]] | join(" ")' "$@" letters.jsonl | tr -d '"'; }
    same "$(days --since 2026-05-07 --until 2026-05-08)" '07 08'
    same "$(days --since 7d)" '08 13'
    same "$(days --until 1w)" '01 07'
    same "$(days --since 28h)" '13'
    same "$(days --since 2026-05-08T06:00:00Z)" '08 13'
    same "$(days --until '2026-05-08 06:00')" '01 07'
    same "$(days --until 2026-05-08T06:00:01)" '01 07 08'
    same "$(days --since 2026-05-08T06:00-01:00)" '13'
}

@test "a wrong selection is refused in words" {
    run -2 jlsift-report --since 05/07/2026
    contains "$output" '--since: "05/07/2026" is not a time like'
    run -2 jlsift-report --since 1d --until 2d
    contains "$output" 'is not before --until'
    run -2 jlsift-report --reason trunctaed
    contains "$output" 'did you mean "truncated"?'
    run -2 jlsift-report --path qty
    run -2 jlsift-report --letters --redact
}

@test "--reason, --rule, --path and --label select, and rates follow" {
    sift_on 12 "$GOOD" "$LOW" "$CUT" '{"qty":0,"tags":[1]}' -- --label prompt=a --label site=x
    sift_on 13 "$LARGE" -- --label prompt=b --label site=x
    selected() { figures '[.letters, .rate, .causes[].rule]' "$@" letters.jsonl summaries.jsonl; }
    same "$(selected --reason truncated)" '[1,0.2,"cut-off"]'
    same "$(selected --reason syntax,dead-letter)" '[1,0.2,"cut-off"]'
    same "$(selected --rule minimum --rule enum)" '[3,0.6,"minimum","enum"]'
    same "$(selected --path /tags/5)" '[1,0.2,"type"]'
    same "$(selected --path /tags/5 --rule minimum)" '[0,0]'
    same "$(selected --label prompt=b --label site=x)" '[1,1,"enum"]'
    same "$(selected --label prompt=b --label prompt=a --rule enum)" '[1,0.2,"enum"]'
    same "$(selected --label prompt=b --label site=y)" '[0,null]'
}

@test "--by compares runs, even over the same lines" {
    sift_on 13 "$GOOD" "$LOW" "$CUT" '{"qty":1,}' -- --label setup=plain
    sift_on 13 "$GOOD" "$LOW" "$CUT" '{"qty":1,}' -- --label setup=lenient --repair
    same "$(figures '.groups[] | [.value, .count, .lines, .rate]' --by setup letters.jsonl summaries.jsonl)" \
        '["lenient",2,4,0.5]
["plain",3,4,0.75]'
    same "$(figures '[.causes[] | select(.reason == "syntax").groups[].rate]' --by setup \
        letters.jsonl summaries.jsonl)" '[0,0.25]'
}

@test "--by model has rates only where each model's lines are known" {
    for answer in 'a 1' 'a 0' 'b 0'; do
        jq -nc --arg m "${answer% *}" --arg text "{\"qty\":${answer#* }}" \
            '{model: $m, response: $text, done: true, done_reason: "stop"}'
    done >in.jsonl
    write_schema
    jlsift -q --all --provider ollama -s schema.json --summary summary.json in.jsonl >all.jsonl
    groups='[.groups[] | [.value, .count, .rate]]'
    same "$(figures "$groups" --by model all.jsonl summary.json)" '[["a",1,0.5],["b",1,1]]'
    same "$(jlsift-report --letters all.jsonl | figures "$groups" --by model - summary.json)" \
        '[["a",1,null],["b",1,null]]'
    same "$(figures .letters --label model=b all.jsonl)" 1
}

@test "causes that are new or growing are marked, with or without --since" {
    batch=() && lines_of 2 "$LOW" && lines_of 6 "$CUT" && sift_on 03 "${batch[@]}"
    batch=("$LARGE") && lines_of 9 "$LOW" && lines_of 7 "$CUT" && sift_on 13 "${batch[@]}"
    trends='[.causes[] | [.rule, .trend, .earlier, .later]] | sort'
    expected='[["cut-off",null,6,7],["enum","new",0,1],["minimum","growing",2,9]]'
    same "$(figures "$trends" letters.jsonl)" "$expected"
    same "$(figures "$trends" --since 7d letters.jsonl)" "$expected"
    same "$(tac letters.jsonl | figures "$trends")" "$expected"
    contains "$(jlsift-report letters.jsonl)" 'schema: enum at /size  [new]'
}

@test "more letters from more lines are not growth, and a first week has no marks" {
    batch=() && lines_of 2 "$LOW" && lines_of 2 "$GOOD" && sift_on 03 "${batch[@]}"
    batch=() && lines_of 20 "$LOW" && lines_of 20 "$GOOD" && sift_on 13 "${batch[@]}"
    same "$(figures '.causes[0] | [.trend, .earlier]' letters.jsonl summaries.jsonl)" '[null,2]'
    same "$(figures '.causes[0] | [.trend, .earlier]' --since 2d letters.jsonl)" '[null,null]'
}

@test "a cause is not new just because last week's letters are gone" {
    sift_on 03 "$LOW"
    rm letters.jsonl
    sift_on 13 "$LOW" "$CUT"
    same "$(figures '[.causes[].trend]' --since 7d letters.jsonl summaries.jsonl)" '[null,"new"]'
}

@test "a cause that stopped is listed as gone, unless chance could explain it" {
    batch=("$LARGE") && lines_of 5 "$LOW" && lines_of 4 "$GOOD" && sift_on 03 "${batch[@]}"
    rm letters.jsonl
    batch=("$CUT") && lines_of 9 "$GOOD" && sift_on 13 "${batch[@]}"
    same "$(figures '[.gone[] | [.rule, .earlier]], (.periods | [.earlier_rate, .later_rate])' \
        --since 7d letters.jsonl summaries.jsonl)" '[["minimum",5]]
[0.6,0.1]'
    contains "$(jlsift-report --since 7d letters.jsonl summaries.jsonl)" 'Rate: 60.0% in the period before'
}

@test "a wrong file or a selection of nothing draws a caution" {
    sift_on 13 "$LOW"
    same "$(figures .cautions letters.jsonl)" '[]'
    contains "$(figures .cautions may13.jsonl 2>/dev/null)" 'No line is a record'
    contains "$(figures .cautions --rule minimun letters.jsonl)" 'none is within the selection'
}

@test "a letter whose time cannot be read is counted, but in no period, with a caution" {
    sift_on 13 "$LOW" "$CUT"
    sed -i '1s/T06:00:00Z/ 06:00/' letters.jsonl
    same "$(figures .letters letters.jsonl)" 2
    same "$(figures '[.letters, .cautions[][:18]]' --since 7d letters.jsonl)" '[1,"The time of 1 line"]'
}

@test "--json adds up summaries alone, as one run over all the lines would have" {
    sift_on 13 "$GOOD" "$LOW" '' -- --label part=1 --label job=x
    sift_on 12 "$LOW" "$CUT" -- --label part=2 --label job=x
    jlsift -q -s schema.json --label job=x --all --summary whole.json may13.jsonl may12.jsonl >/dev/null
    same "$(figures 'del(.time)' summaries.jsonl)" "$(jq -c 'del(.time)' whole.json)"
    same "$(figures .time summaries.jsonl)" '"2026-05-12T06:00:00Z"'
    same "$(figures .lines --label part=2 summaries.jsonl)" 2
    contains "$(jlsift-report summaries.jsonl)" '2  66.7%  50.0%  schema: minimum at /qty'
}

@test "a sum with a torn part is not complete" {
    sift_on 13 "$GOOD"
    same "$(figures .complete summary.json)" true
    same "$(head -c 50 summary.json | figures .complete summary.json - 2>/dev/null)" false
}

@test "--redact leaves out text, values, ids, messages and map keys, in every view" {
    sift_on 13 '{"id":"secret1","size":"secret2","credit":{"secret3":"x"}}' 'secret4' -- --id /id
    contains "$(jlsift-report letters.jsonl)" secret3
    for view in --top=9 --json --html=-; do
        for files in letters.jsonl summaries.jsonl; do
            run -0 jlsift-report --redact "$view" "$files"
            contains "$output" enum
            lacks "$output" secret
        done
    done
    same "$(figures '[.causes[] | [.path, .rate]]' --redact letters.jsonl summaries.jsonl)" \
        '[["/size",0.5],["/credit/*",0.5],[null,0.5]]'
}

@test "no control code reaches the terminal" {
    hostile='\u001b[2J\u009b\u202e\r\u0000'
    sift_on 13 "{\"id\":\"$hostile\",\"size\":\"$hostile\",\"credit\":{\"$hostile\":true}}" \
        $'\e]0;title\a\xff\x9b' -- --id /id --carry who=/id
    jlsift-report --by who letters.jsonl summaries.jsonl >shown
    contains "$(<shown)" '/credit/\u001b[2J\u009b\u202e'
    contains "$(<shown)" '\u001b]0;title\u0007\xff\x9b'
    run -1 env LC_ALL=C grep -aP '[\x00-\x09\x0b-\x1f\x7f\xff]|\xc2[\x80-\x9f]|\xe2\x80\xae' shown

    python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' jlsift-report --raw letters.jsonl \
        >shown </dev/null
    contains "$(<shown)" '\u001b]0;title'
}

@test "columns line up under wide characters" {
    RUN=a sift_on 13 "$LOW" -- --label 'team=東京'
    RUN=b sift_on 13 "$LOW" -- --label 'team=Oslo'
    contains "$(jlsift-report --by team letters.jsonl)" '  Oslo        1      -     -
  東京        1      -     -'
}

@test "endless paths, values and groups are pooled, and crowd out nothing" {
    write_schema
    jq -nc 'range(3000) | {credit: {"k\(.)": "x"}, size: (if . % 4 == 3 then "XL" else . end), n: .},
        (select(. == 2999) | {qty: 0})' |
        jlsift -q -s schema.json --carry n=/n -r letters.jsonl
    jlsift-report --json --by n letters.jsonl >report.json
    same "$(jq -c '[.causes[] | select(.others) | [.rule, .count]]' report.json)" '[["type",2000]]'
    same "$(jq -c '[.causes[] | select(.rule == "minimum").count]' report.json)" '[1]'
    same "$(jq -c '.causes[0].values | [.[0], .[1].at_least]' report.json)" \
        '[{"value":"XL","count":750},true]'
    same "$(jq -c '[(.groups | length), ([.groups[].count] | add)]' report.json)" '[51,3001]'
    contains "$(jlsift-report --top 2 letters.jsonl)" 'and 1,001 smaller causes'
}

@test "--letters and --invert part the lines, byte for byte, and lose none" {
    sift_on 12 "$LOW" "$CUT" '{"qty":1,}' -- --repair --audit audit.jsonl
    sift_on 13 "$LOW" "$LARGE"
    { sed 's/^{/{ /' letters.jsonl && cat audit.jsonl summaries.jsonl && echo '{"jlsift":1,"ve'; } >all
    jlsift-report --letters --rule minimum --since 2d all all >chosen
    jlsift-report --letters --rule minimum --since 2d --invert all >rest
    same "$(<chosen)" "$(sed -n 3p all)"
    same "$(<rest)" "$(sed 3d all)"
}

@test "--raw gives back the original bytes" {
    printf '\xef\xbb\xbf{"qty": 0}\n\xff\xfe\0{\n  {"a":"\t\n' >in.jsonl
    write_schema
    jlsift -q -s schema.json -r letters.jsonl -d letters.jsonl in.jsonl
    jlsift-report --raw letters.jsonl | cmp - in.jsonl
    jlsift-report --raw --invert --reason rejected letters.jsonl | cmp - <(sed 1d in.jsonl)
}

@test "--raw never passes off part of a line as the whole" {
    { seq -s, 30000 && echo "$CUT"; } >in.jsonl
    run -3 jlsift -q --max-line 100K -d partial.jsonl in.jsonl
    run -3 --separate-stderr jlsift-report --raw partial.jsonl
    same "$output" "$CUT"
    contains "$stderr" 'in.jsonl:1 is left out'

    mkdir spill
    jlsift -q --max-line 100K --spill spill -d spilled.jsonl in.jsonl
    jlsift-report --raw spilled.jsonl | cmp - in.jsonl
    sed -i 's/^1/9/' spill/*
    run -3 --separate-stderr jlsift-report --raw spilled.jsonl
    same "$output" "$CUT"
    contains "$stderr" 'does not hold it'
}

@test "no output is written over an input" {
    sift_on 13 "$LOW"
    cp letters.jsonl before
    ln letters.jsonl page.html
    run -2 jlsift-report --html page.html letters.jsonl
    run -2 sh -c 'jlsift-report --letters letters.jsonl >>letters.jsonl'
    cmp letters.jsonl before
}
