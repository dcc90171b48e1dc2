#!/usr/bin/env bats
# jlsift-report --html, as Chromium shows it. browse.py adds a line for any error, refusal by the
# security policy or request, so comparing its whole output checks that there was none.

load common
load report

# seen SELECTOR: the step that prints the text of such elements, as far as they can be seen.
seen() {
    echo "print:[...document.querySelectorAll('$1')].filter(e => e.checkVisibility()).map(e => e.textContent)"
}

SHOWN=$(seen 'summary .title')
MARKS=$(seen mark)
# The button's label changes once the clipboard has the text.
COPIED='print:new Promise(function wait(done) { [...document.querySelectorAll("button")].some(e => e.textContent == "Copied") ? done(navigator.clipboard.readText()) : setTimeout(wait, 10, done) })'

# One browser serves all the tests, one at a time.
setup_file() {
    export BATS_NO_PARALLELIZE_WITHIN_FILE=true
    command -v chromium >/dev/null || return 0
    cd "$BATS_FILE_TMPDIR" || return
    mkfifo asked answered
    python3 "$TOOLS/browse.py" --serve <asked 1<>answered 3>&- &
    browser=$!
    exec {requests}>asked
}

teardown_file() {
    [[ ${browser-} ]] || return 0
    exec {requests}>&-
    wait "$browser"
}

# browse [OPTION]... -- STEP...: opens page.html, and sets `output` and `lines` to what is printed.
browse() {
    command -v chromium >/dev/null || skip "no chromium"
    local line IFS=$'\t' words=("${@/%--/$PWD/page.html}")
    echo "${words[*]}" >"$BATS_FILE_TMPDIR/asked"
    lines=()
    while IFS= read -rt 120 line && [[ $line != 'done' ]]; do
        lines+=("$line")
    done <"$BATS_FILE_TMPDIR/answered"
    IFS=$'\n' output=${lines[*]}
}

write_page() {
    sift_on 11 '{"qty":1}' '{"size":"XL"}' '{"size":"L","note":"Zebra"}' -- --label prompt=a
    sift_on 13 '{"qty":1}' '{"qty":0}' '{"qty":' -- --label prompt=b
    jlsift-report --html page.html --by prompt letters.jsonl summaries.jsonl
}

@test "the page is private, and all that is written" {
    run -0 write_page
    same "$output" ''
    same "$(stat -c %a page.html)" 600
}

@test "the funnel and the chart show the figures, and a cause opens to its marked examples" {
    write_page
    browse -- \
        'print:[...document.querySelectorAll(".funnel .number:not(.quiet)")].map(e => e.innerText)' \
        'print:[...document.querySelectorAll(".days :is(.rejected, .dead-letter)")].map(e => e.getBBox().height)' \
        "$MARKS" click:summary "$MARKS" 'click:#open-all' "$MARKS"
    same "$output" '["6","5","2","2"]
[140,70,70]
[]
["\"size\":\"XL\"","\"size\":\"L\""]
["\"size\":\"XL\"","\"size\":\"L\"","\"qty\":0",""]'
}

@test "search filters by cause and by the text of examples" {
    write_page
    browse -- 'click:#search' type:SCHEMA: "$SHOWN" 'type: zebra' "$SHOWN" \
        'print:found.value' type:s "$SHOWN"
    same "$output" '["schema: enum at /size","schema: minimum at /qty"]
["schema: enum at /size"]
“SCHEMA: zebra” finds 0 letters, and 1 of 3 causes
[]'
}

@test "search finds every letter by its id, source, model or label, and says if it is mended" {
    for n in {10..39}; do batch+=("{\"id\":\"t$n\",\"by\":\"m$((n % 2))\",\"qty\":0}"); done
    sift_on 12 "${batch[@]}" '{"id":"t3","by":"m2","size":1}' -- --id /id --carry model=/by --label prompt=p7
    jlsift-report --letters --id t38 letters.jsonl | jlsift -q --replay --force >mended.jsonl
    jlsift-report --html page.html letters.jsonl mended.jsonl
    browse -- 'click:#search' type:t3 "$(seen 'tbody tr:first-child td')" "$(seen .matches)" type:8 "$(seen 'tbody .trend')" \
        'click:#clear' 'click:#search' 'type:model=m1 p7 may12' print:found.value "$SHOWN" \
        'click:#more' 'print:document.querySelectorAll("#letters tbody tr").length'
    same "$output" '["t3","2026-05-12","may12.jsonl:31","model=m2 prompt=p7","schema: enum at /size"]
["10 found","1 found"]
["mended"]
“model=m1 p7 may12” finds 15 letters, and 1 of 2 causes
["schema: minimum at /qty"]
15'
}

@test "a full index says so, gives the command for the rest, and leaves a day's counts whole" {
    seq 26000 | sed 's/.*/{"id":&,"qty":0}/' >in.jsonl
    write_schema
    jlsift -q -s schema.json --id /id -r letters.jsonl in.jsonl
    jlsift-report --html page.html letters.jsonl
    (($(wc -c <page.html) < 1100000))
    browse -- 'click:#search' type:25999 "$(seen '.limit, #results code')" 'click:#clear' \
        'click:[data-day]' "$(seen .matches)"
    same "$output" '["Only the first 25,000 of the 26,000 letters can be searched here.","jlsift-report --letters --id ID letters.jsonl"]
["26,000 found"]'
}

@test "a day's bar filters the causes, and Back keeps the filter" {
    write_page
    browse -- 'click:[data-day="2026-05-13"]' "$SHOWN" back: print:search.value "$SHOWN" \
        'click:[data-day="2026-05-13"]' "$SHOWN"
    same "$output" '["schema: minimum at /qty","truncated: cut-off"]
2026-05-13
["schema: minimum at /qty","truncated: cut-off"]
["schema: enum at /size","schema: minimum at /qty","truncated: cut-off"]'
}

@test "the commands that are copied run, even with many files" {
    write_page
    mkdir "it's here"
    for n in {1..30}; do cp letters.jsonl "it's here/\$(letters) $n"; done
    jlsift-report --html page.html "it's here" summaries.jsonl
    sed -i 's/"M"/"XL"/' schema.json
    browse -- click:summary 'click:.body .command + .command button' "$COPIED"
    run -0 sh -c "$output"
    same "$(jq -c .value mended.jsonl) $(jq .line still-bad.jsonl)" '{"size":"XL"} 3'
}

@test "on a phone the chart has an axis and counts, and tells a clean day from an uncounted one" {
    write_page
    sift_on 14 '{"qty":1}'
    jlsift-report --html page.html --since 2026-05-11 letters.jsonl summaries.jsonl
    browse --width 390 -- "$(seen '.days .axis')" "$(seen '.days g text')" \
        'print:document.querySelector(".days .uncounted").parentNode.textContent' \
        'click:#search' type:may 'click:#open-all' print:document.documentElement.scrollWidth
    same "$output" '["0","1","2"]
["2","2","0"]
2026-05-12: not counted
390'
}

@test "paper has the colour key, and says what a search has hidden" {
    write_page
    browse -- 'click:#search' type:schema: paper: "$(seen '#found, button, input')" "$MARKS" \
        'print:getComputedStyle(document.querySelector(".legend span"), "::before").printColorAdjust'
    same "$output" '["“schema:” finds 3 letters, and 2 of 3 causes"]
["\"size\":\"XL\"","\"size\":\"L\"","\"qty\":0"]
exact'
}

@test "without JavaScript, everything can be read without a click, and nothing dead shows" {
    write_page
    browse --no-script -- "$(seen 'input, button, [role=button]')" "$MARKS" "$(seen '.command span')"
    same "$output" '[]
["\"size\":\"XL\"","\"size\":\"L\"","\"qty\":0",""]
["Select","Replay","Select","Replay","Select","Replay"]'
}

@test "right-to-left words reorder nothing, and invisible characters are spelled out" {
    sift_on 13 '{"size":["שלום",12,"עולם"]}' $'{"size":"S\xe2\x80\x8b"}'
    jlsift-report --html page.html letters.jsonl
    lefts='[...document.querySelector("mark").childNodes].map(n => { const r = new Range(); r.selectNode(n); return r.getBoundingClientRect().left })'
    browse -- click:summary "print:$lefts.map((x, i, all) => i == 0 || x > all[i - 1])" \
        'print:document.querySelectorAll("figure")[1].textContent.split("\\u200b").length - 1'
    same "$output" '[true,true,true,true,true]
2'
}

@test "hostile text stays text, and fits a phone in the dark" {
    hostile="</title></script></pre><img src=x onerror=alert(1)><script>alert(2)</script>'&lt;<!--"
    long=$(printf 'W%.0s' {1..300})
    RUN='<b>' sift_on 13 "{\"id\":\"$hostile\",\"size\":\"$hostile\",\"credit\":{\"$hostile$long\":true}}" \
        "{\"size\":\"$hostile\"}" "$hostile" -- --id /id --label "<i>=$hostile"
    jlsift-report --html page.html --by '<i>' --label "<i>=$hostile" letters.jsonl summaries.jsonl
    browse --width 360 --scheme dark -- 'click:#open-all' \
        'print:document.querySelector(".values code").innerText' \
        'print:[document.querySelectorAll("img, b, i").length, document.scripts.length]' \
        'print:document.documentElement.scrollWidth' \
        'print:getComputedStyle(document.body).backgroundColor'
    same "$output" "\"$hostile\"
[0,2]
360
rgb(17, 20, 26)"
}

@test "the security policy would stop markup that got in" {
    write_page
    sed -i 's|<main>|&<script>document.title = "taken"</script>|' page.html
    browse -- print:document.title
    same "${lines[0]}" 'jlsift report 2026-05-11 to 2026-05-13'
    contains "${lines[1]}" 'Content Security Policy'
}
