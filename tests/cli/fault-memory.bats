#!/usr/bin/env bats
# Huge and deep inputs, under caps on memory and stack. The big ones are piped, never stored.
# shellcheck disable=SC2016,SC2030,SC2031  # schemas have $ref; bats sets output

load fault

MIB=$((1 << 20))

# within MIB COMMAND...: the cap is on address space, which is stricter than one on memory in use.
within() {
    prlimit --as=$(($1 * MIB)) "${@:2}"
}

# repeat COUNT TEXT
repeat() {
    yes -- "$2" 2>&- | head -n "$1" | tr -d '\n'
}

# nested DEPTH OPENING CORE CLOSING
nested() {
    repeat "$1" "$2" && printf %s "$3" && repeat "$1" "$4" && echo
}

huge_line() {
    head -c 600M /dev/zero
    printf '\n{"n":2}\n'
}

# bomb [FILE]: the same as an archive of half a MiB, with that file in place of the next line.
bomb() {
    head -c 10M /dev/zero | gzip >member
    for _ in {1..60}; do cat member; done
    { echo; cat "${1:-/dev/stdin}" <<<'{"n":2}'; } | gzip
}

verdicts() {
    jq -r '.reason // .verdict' | uniq | xargs
}

@test "a line of 600 MiB is refused in 64, and the next is judged" {
    no_sanitizer "a cap on memory"
    for source in huge_line bomb; do
        run -3 within 64 jlsift -j8 -o good -d $source.letter < <($source)
        same "$(jq -c '[.reason, .length, .raw_partial]' $source.letter; cat good)" \
            "[\"limit\",$((600 * MIB)),true]"$'\n{"n":2}'
    done
}

@test "with --spill, it is kept whole in as little" {
    no_sanitizer "a cap on memory"
    for source in huge_line bomb; do
        $source | within 64 jlsift -j8 --spill spill -o good -d $source.letter
        same "$(cat good)" '{"n":2}'
        head -c 600M /dev/zero | cmp - "$(jq -r .raw_file $source.letter)"
        rm -r spill
    done
}

@test "the programs that read letters pass over such a line, and read the next" {
    no_sanitizer "a cap on memory"
    make_records
    bomb records >damaged.gz
    run -3 within 400 jlsift-report --raw damaged.gz
    contains "$output" "damaged.gz:1: not read as a record"
    contains "$output" '{"n":-5}'
    run -3 within 400 jlsift-eval --gold gold damaged.gz
    run -3 within 400 jlsift --replay -q -s schema.json -r again -d again damaged.gz
    same "$(verdicts <again)" "limit schema truncated schema truncated"
}

@test "the commas within a letter's line take no room on its tape" {
    no_sanitizer "a cap on memory"
    echo '{"items":{"type":"string"}}' >strings.json
    "$TOOLS/long-line.py" $((15 * MIB)) '[' '{},' '0]' | jlsift -s strings.json --all >letter
    contains "$(within 400 jlsift-report letter)" "1 letter"
}

@test "a million open brackets are refused, and the next line is judged" {
    no_sanitizer "a cap on memory"
    { repeat 1000000 '['; echo; repeat 1000000 '{"a":'; printf '\n{"n":2}\n'; } >deep
    for options in "" "--spill spill" --repair "--max-depth 5000"; do
        # shellcheck disable=SC2086  # the options are split into their words
        same "$(within 400 jlsift -s schema.json --all $options deep | verdicts)" "limit accepted"
    done
}

@test "the densest lines just under the limit are judged in 400 MiB, at any --jobs" {
    no_sanitizer "a cap on memory"
    # The short lines between them start every thread that is allowed.
    dense_lines() {
        for end in '0]' '0,]' "'a' b" 0; do
            seq 500000
            "$TOOLS/long-line.py" $((16 * MIB)) '[' 0, "$end"
        done
    }
    for jobs in 1 256; do
        dense_lines | within 400 jlsift -j$jobs -o /dev/null -d /dev/null --summary summary
        same "$(jq -Sc '[.accepted, .reasons]' summary)" '[2000001,{"syntax":2,"truncated":1}]'
    done
}

# costs START MIDDLE END REASON OPTION...: lines of 4 MiB get that verdict in the memory that the
# manual states, with 24 MiB for the program and its libraries.
costs() {
    local times=24
    [[ $* != *--repair* ]] || times=45
    "$TOOLS/long-line.py" $((4 * MIB)) "$1" "$2" "$3" 2 |
        within $((24 + 4 * times)) jlsift --all --summary summary "${@:5}" >/dev/null
    same "$(jq -r '.reasons | keys[0] // "accepted"' summary)" "$4"
}

@test "a dense line of 16 MiB is mended in 400" {
    no_sanitizer "a cap on memory"
    "$TOOLS/long-line.py" $((16 * MIB)) '[' 0, '0,]' | within 400 jlsift --repair >mended
    same "$(tail -c 6 mended)" ,0,0]
}

@test "no line takes more address space than the manual states" {
    no_sanitizer "a cap on memory"
    echo '{"items":{"type":"number"},"additionalProperties":{"$ref":"#"}}' >numbers.json
    costs '["' $'\1' '"]' syntax
    costs '["' $'\1' '"]' schema --repair -s numbers.json
    costs '{"' $'\1' '":["1"]}' schema --repair -s numbers.json
    costs '{' a:0, 'a:0}' duplicate-key --repair
    costs '{"p":"[' 0, '0,]"}' accepted --repair --payload /p
    costs '[' '"1",' '"1"]' accepted --repair=numbers -s numbers.json
    costs '{"' k "\":[$(repeat 200 '"1",')1]}" accepted --repair=numbers -s numbers.json
    costs '{"' k "\":[$(repeat 200 '"1",')1]}" schema -s numbers.json
    costs '{"' k "\":{$(repeat 200 '"":0,')\"\":0}}" duplicate-key
}

@test "a huge key ends the list of errors below it, and the letter says so" {
    echo '{"additionalProperties":{"items":false}}' >closed.json
    "$TOOLS/long-line.py" 40000 '{"' k '":[1,2,3,4,5]}' | jlsift -s closed.json --all >letter
    same "$(jq -c '[(.errors | length), .more_errors]' letter)" "[3,true]"
}

@test "a pattern that would outgrow the cap leaves its line undecided" {
    no_sanitizer "a cap on memory"
    echo '{"pattern":"^(ab|a)*c$"}' >pattern.json
    { "$TOOLS/long-line.py" $((8 * MIB)) '"' ab 'c"'; echo '"abc"'; } >texts
    same "$(within 400 jlsift -s pattern.json --all texts | verdicts)" "undecided accepted"
}

@test "memory does not grow with the input" {
    no_sanitizer "a cap on memory"
    numbered 1 900000 |
        within 64 jlsift -s schema.json -o good.gz -r /dev/null -d /dev/null --summary summary
    same "$(jq .lines summary)" 900000
}

# In a stack so small that the program must make its own.
on_small_stack() {
    prlimit --stack=$((128 << 10)) "$@"
}

@test "the deepest values pass through every program, on any thread" {
    echo '{"items":{"$ref":"#"},"uniqueItems":true,"type":"array"}' >recursive.json
    { nested 5000 '[' '' ']'; nested 4999 '[' 1 ']'; nested 4999 '[' '' ',]'; } >deep
    for _ in {1..20}; do cat deep; done >many
    on_small_stack jlsift -j4 --max-depth 5000 --repair -s recursive.json --all many >records
    # Where frames are large, as under a sanitizer, the schema leaves them undecided.
    lacks "$(cat records)" '"reason":"limit"'
    on_small_stack jlsift --replay --max-depth 5000 -s recursive.json --all records >again
    same "$(wc -l <records) $(wc -l <again)" "60 $(grep -vc '"verdict":"accepted"' records)"
    on_small_stack jlsift-report --html page records
    seq 60 | sed "s/.*/{\"expected\":$(nested 500 '[' '' ']')}/" >gold
    on_small_stack jlsift-eval --gold gold records
}

@test "a deep schema is compiled or refused, and overflows no stack" {
    echo 1 >one
    for depth in 400 100000; do
        for shape in '{"not": }' '{"items": }' '{"allOf":[ ]}' '{"properties":{"a": }}'; do
            nested $depth "${shape% *}" true "${shape#* }" >deep.json
            run on_small_stack jlsift -s deep.json one
            [[ $status == 0 || ($status == 2 && $output == *deep*nested*) ]]
        done
    done
    { printf '{"pattern":"'; nested 100000 '(' a ')' | tr -d '\n'; echo '"}'; } >deep.json
    run -2 on_small_stack jlsift -s deep.json one
    contains "$output" "nested too deeply"
}

@test "nor does a long chain of references" {
    # chain BEFORE AFTER: each definition is a reference to the next, with these around it.
    chain() {
        seq 50000 | awk -v before="$1" -v after="$2" '
            BEGIN { printf "{\"$ref\":\"#/$defs/1\",\"$defs\":{" }
            { printf "\"%d\":%s{\"$ref\":\"#/$defs/%d\"}%s,", $1, before, $1 + 1, after }
            END { print "\"" NR + 1 "\":true}}" }' >chain.json
    }
    nested 500 '[' '' ']' >deep
    chain '{"items":' '}'
    on_small_stack jlsift -s chain.json deep | cmp - deep
    chain '' ''
    run -2 on_small_stack jlsift -s chain.json deep
    contains "$output" "nested more than 1000 deep"
}

@test "a deep rule is run or refused, and overflows no stack" {
    echo '{"a":1}' >one
    for depth in 20 200000; do
        for shape in '( )' '!! ' '[ ][0]' 'true?( ):false' ' &&true' ' ==true' '[1].all(x, )'; do
            opening=${shape% *} closing=${shape#* }
            { printf '{"rules":[{"name":"deep","check":"'
              nested $depth "${opening:- }" '(self.a==1)' "${closing:- }" | tr -d '\n'
              echo '"}]}'; } >rules.json
            run on_small_stack jlsift --rules rules.json one
            [[ $output == '{"a":1}' || ($depth != 20 && $status == 2) ]]
        done
    done
}

@test "a line that does not fit gets a letter, and those around it are judged" {
    no_sanitizer "a cap on memory"
    { echo '{"n":1}'; "$TOOLS/long-line.py" $((4 * MIB)) '[' 0, '0]'; echo '{"n":2}'; } >lines
    for options in "" "--unique /n" "--drift"; do
        rm -f letter
        echo "with $options"
        # shellcheck disable=SC2086  # the options are split into their words
        within 44 jlsift $options -o good.gz -d letter --summary summary lines
        same "$(zcat good.gz | xargs) $(jq -c '[.line, .reason, .errors[].rule]' letter)" \
            '{n:1} {n:2} [2,"limit","memory"]'
    done
    jlsift --replay --emit value letter | cmp - <(sed -n 2p lines)
}

@test "so does one whose long numbers have been checked by then" {
    no_sanitizer "a cap on memory"
    echo '{"properties":{"n":{"multipleOf":7}}}' >sevens.json
    echo '{"fill":[{"field":"m","value":"1"}]}' >fill.json
    "$TOOLS/long-line.py" $((2 * MIB)) "{\"n\":7$(repeat 40 0)7,\"a\":[" 0, '0]}' >lines
    echo '{"n":14}' >>lines
    within 42 jlsift -s sevens.json --rules fill.json -o good -d letter lines
    same "$(cat good) $(jq -r '.errors[].rule' letter)" '{"n":14,"m":1} memory'
}

# ends_cleanly MESSAGE: the last run wrote only whole outputs, which say that it failed.
ends_cleanly() {
    contains "$output" "$1"
    same "$(zcat good.gz | head -n 1) $(jq -c '[.complete, .accepted]' summary)" \
        "1 [false,$(zcat good.gz | wc -l)]"
}

@test "if memory runs out all the same, the line is named and the outputs are closed" {
    no_sanitizer "a cap on memory"
    run -2 within 48 jlsift --max-line 128M -o good.gz --summary summary < <(echo 1; huge_line)
    ends_cleanly "-:2: out of memory"
    run -2 within 24 jlsift --unique '' -o good.gz --summary summary < <(seq 9000000 2>&-)
    ends_cleanly ": out of memory"
}

@test "cost grows no faster than the input, in a slice of what make check-growth tries" {
    no_sanitizer "counting instructions"
    command -v valgrind >/dev/null || skip "needs valgrind"
    "$TOOLS/growth.py" "$BUILD" union/deep enum/strings repair/broken each/objects rules/numbers \
        report/members
}
