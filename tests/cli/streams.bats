#!/usr/bin/env bats
# Outputs: the three streams, records, the summary and exit statuses.
# shellcheck disable=SC2154  # bats sets $stderr

load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo '{"properties":{"qty":{"type":"integer","minimum":1}}}' >schema.json
    printf '%s\n' '{"qty": 2}' '{"qty":-2}' '{"qty":' >in.jsonl
}

# refused MESSAGE OPTION...
refused() {
    run -2 jlsift "${@:2}" in.jsonl
    contains "$output" "$1"
}

@test "the three streams give back every line, whatever the number of jobs" {
    "$TOOLS/lines.py" streams 1
    "$TOOLS/lines.py" streams 2
}

@test "a bad line without a stream is described, and the status is 1" {
    run -1 --separate-stderr jlsift -q -s schema.json in.jsonl
    same "$output" '{"qty": 2}'
    same "$stderr" "in.jsonl:2: rejected: /qty: -2 is below the minimum, 1
in.jsonl:3: dead-letter: truncated: the text is cut off before its value ends (byte 7)"
}

@test "with a stream for each line, a run is silent and its status is 0" {
    run -0 jlsift -s schema.json -o good -r rejected -d dead in.jsonl
    same "$output" ""
    same "$(jq -cS 'del(.key, .contract, .errors[].schema_path)' rejected)" "$(jq -cS . <<<'{
        "jlsift": 1, "verdict": "rejected", "reason": "schema", "source": "in.jsonl", "line": 2,
        "offset": 11, "time": "2026-05-14T09:30:00Z", "checks": ["schema"], "raw": "{\"qty\":-2}",
        "errors": [{"stage": "schema", "path": "/qty", "rule": "minimum", "got": -2, "limit": 1,
                    "severity": "error", "message": "-2 is below the minimum, 1"}]}')"
    same "$(jq -r .reason dead)" truncated
}

@test "the key is XXH3-128 of source, line number and line, as the manual says" {
    same "$(jlsift --all in.jsonl | jq -r 'select(.line == 2).key')" \
        "$(printf '%s\0%s\0%s' in.jsonl 2 '{"qty":-2}' | xxh128sum | cut -c 1-32)"
}

@test "the contract's fingerprint follows what it means, not its layout" {
    fingerprint() { jlsift --all "$@" <<<1 | jq -r .contract; }
    jq . schema.json >spread.json
    same "$(fingerprint -s spread.json)" "$(fingerprint -s schema.json)"
    [[ $(fingerprint -s schema.json --strict) != "$(fingerprint -s schema.json)" ]]
    [[ $(fingerprint) != "$(fingerprint -s schema.json)" ]]
}

@test "letters are appended, -o is written anew, and one file keeps input order" {
    for _ in 1 2; do jlsift -s schema.json -o good -r bad -d ./bad in.jsonl; done
    same "$(jq .line bad | xargs) $(wc -l <good)" "2 3 2 3 1"
}

@test "-o is not touched by a wrong contract or a wrong name" {
    echo keep >good
    echo '{"minimum":"one"}' >wrong.json
    run -2 jlsift -s wrong.json -o good in.jsonl
    run -2 jlsift -o good -d absent/dead in.jsonl
    same "$(cat good)" keep
}

@test "-o with .gz is one gzip member, the same at any number of jobs" {
    seq 300000 >numbers
    jlsift -j1 -o one.gz numbers
    jlsift -j4 -o four.gz numbers
    cmp one.gz four.gz
    gzip -dc one.gz | cmp - numbers
    same "$(tail -c 4 one.gz | od -An -tu4 | xargs)" "$(wc -c <numbers)"
    jlsift -o empty.gz </dev/null
    gzip -t empty.gz
}

@test "a gzipped queue is refused, and the message's remedy works" {
    run -2 jlsift -d dead.gz in.jsonl
    contains "$output" "run gzip on the file afterwards"
    jlsift -d dead in.jsonl
    gzip dead
    same "$(jlsift-report --letters dead.gz | jq .line)" 3
}

@test "no plain text is written under a name that promises compression" {
    run -2 jlsift -o out.zip in.jsonl
    contains "$output" "plain text, despite its name"
    run -2 jlsift -r out.XZ in.jsonl
    contains "$output" "run xz on the file"
    run -2 jlsift --summary out.gz in.jsonl
    contains "$output" "a summary is plain text"
    same "$(find . -name 'out.*')" ""
    run jlsift -o out.zstd in.jsonl
    contains "$output" "warning: -o out.zstd: this is plain text, despite its name"
}

@test "an option for a schema gets a warning without one" {
    for option in --draft=7 --refs=urn:a=. --no-formats; do
        run -0 jlsift "$option" -o out -d dead in.jsonl
        contains "$output" "do nothing without --schema"
    done
}

@test "--all gives every verdict, with the value where there is one" {
    run -0 jlsift --all -s schema.json in.jsonl
    same "$(jq -c '[.verdict, .value.qty, has("raw")]' <<<"$output" | xargs)" \
        "[accepted,2,false] [rejected,-2,true] [dead-letter,null,true]"
}

@test "--emit chooses what an accepted line becomes" {
    line='{"id":7, "answer":"{ \"b\": 1.0, \"a\": 2 }"}'
    same "$(jlsift --payload /answer --emit value <<<"$line")" '{"b":1.0,"a":2}'
    same "$(jlsift --payload /answer --emit line <<<"$line")" "$line"
    same "$(jlsift --payload /answer --id /id <<<"$line" | jq -c '[.id, .value.a]')" '[7,2]'
}

@test "labels, carried members and the source's name reach the records" {
    run -0 jlsift --all --source feed --label prompt=v3 --carry ms=/took --carry no=/absent \
        --summary summary <<<'{"took":12.50}'
    contains "$output" '"source":"feed"'
    contains "$output" '"labels":{"prompt":"v3","ms":12.50}'
    same "$(jq -c .labels summary)" '{"prompt":"v3"}'
}

@test "the summary counts records by cause, with indexes folded" {
    echo '{"items":{"minimum":0}}' >list.json
    printf '%s\n' '[-1,-1]' '[0,-1]' '' '[' '[0]' | jlsift --all -s list.json --summary summary >out
    same "$(jq -c '[.kind, .complete, .lines, .blank, .accepted, .rejected, .dead_letter, .reasons]' summary)" \
        '["summary",true,5,1,1,2,1,{"schema":2,"truncated":1}]'
    same "$(jq -c '.causes[0], .inputs' summary)" '{"reason":"schema","rule":"minimum","path":"/*","count":2}
[{"source":"-","lines":5,"status":"ok"}]'
}

@test "--redact keeps values, and keys that are data, off stderr and out of the summary" {
    echo '{"properties":{"owed":{"additionalProperties":{"type":"number"}}}}' >owed.json
    run -1 jlsift --redact -s owed.json --summary summary <<<'{"owed":{"a@example.org":"secret"}}
secret text
{"secret":1,"secret":2}'
    same "${lines[0]}" "-:1: rejected: /owed/*: type"
    lacks "$output$(cat summary)" secret
    lacks "$output$(cat summary)" example.org
}

@test "a record's text cannot steer the terminal" {
    echo '{"additionalProperties":false}' >closed.json
    run -1 jlsift -s closed.json <<<'{"\u001b[2J\n":1}'
    lacks "$output" $'\033'
    same "${#lines[@]}" 1
}

@test "--max-bad sets the status, and the run still finishes" {
    { seq 199; echo bad; } >many
    run -0 jlsift -o good -d dead --max-bad 1 many
    run -0 jlsift -o good -d dead --max-bad 0.5% many
    run -1 jlsift -o good -d dead --max-bad 0.49% many
    run -1 jlsift -o good -d dead --max-bad 0 many
    same "$(wc -l <good)" 199
}

@test "--max-errors bounds a record's errors, and says that there were more" {
    echo '{"items":{"minimum":0}}' >list.json
    run -0 jlsift --all -s list.json --max-errors 2 <<<'[-1,-2,-3]'
    same "$(jq -c '[(.errors | length), .more_errors]' <<<"$output")" "[2,true]"
}

@test "options that contradict each other, or are misspelt, are refused with the cause" {
    refused "cannot go with -o" --all -d dead
    refused "--emit line cannot go with --repair" --emit line --repair
    refused "did you mean --schema?" --shema schema.json
    refused "write --schema in full" --sche schema.json
    refused "given twice" -s schema.json -s other.json
    refused "not a JSON Pointer" --payload answer
    refused "not a size" --max-line 1X
    refused "did you mean fence?" --repair=fences
    refused "which -o writes anew" -o both -d both
    refused "would overwrite" -d dead --summary dead
}

@test "outputs within a loop of links are refused with the cause" {
    ln -s loop/inner loop
    run -2 jlsift -r loop/bad -d loop/bad in.jsonl
    contains "$output" "loop/bad: Too many levels of symbolic links"
}

@test "a slip in an option is refused, and not taken for a file's name" {
    refused "-o needs an argument, and -r is an option" -o -r bad
    refused "-d needs an argument, and --repair is an option" -d --repair
    refused "-repair needs two dashes" -repair
    refused "write -o good" -o=good
    refused "write --repair=fence,comments" --repair fence,comments
    refused "one of --max-line, --max-depth, --max-errors, --max-bad" --max 1
    same "$(echo *)" "in.jsonl schema.json"
}

@test "a file may still have a name that looks like a slip" {
    echo 1 | tee fence ./-repair
    run -0 jlsift --accepted=-r --repair fence -- -repair
    same "$(xargs <./-r)" "1 1"
    echo '{"type":"integer"}' >integer.json
    run -3 jlsift -s integer.json --repair numbers,absent - <<<'"1"'
    contains "$output" rejected
}

@test "--check says that it does not judge the files that are named" {
    run -0 jlsift --check -s schema.json in.jsonl
    contains "$output" "leave it out to sift in.jsonl"
}

@test "--help fits a terminal" {
    (($(jlsift --help | wc -L) <= 80))
}

@test "a slow reader slows the input" {
    mkfifo out
    exec 4<>out
    yes '{"a":1}' | head -c 64M >big
    exec 5<big
    jlsift -j2 >out <&5 3>&- 4>&- &
    read -r _ <&4
    sleep 0.5
    position=$(sed -n 's/^pos:\s*//p' "/proc/$!/fdinfo/0")
    exec 4>&-
    wait $! || :
    ((position < 4 * 1024 * 1024))
}

@test "a terminal gets a table of verdicts and causes, unless -q" {
    run -0 "$TOOLS/on-terminal.py" jlsift -s schema.json -r bad -d bad in.jsonl
    contains "$output" "1  accepted     33.3%"
    contains "$output" "1  schema: minimum at /qty"
    run -0 "$TOOLS/on-terminal.py" jlsift -q -s schema.json -r bad -d bad in.jsonl
    same "$output" ""
}

@test "the table does not round a bad line away" {
    run -1 "$TOOLS/on-terminal.py" jlsift < <(seq 9999; echo '{"a":1,"a":2}')
    contains "$output" "9999  accepted    >99.9%"
    contains "$output" "1  rejected     <0.1%"
    contains "$output" "0  dead-letter   0.0%"
    contains "$output" "1  duplicate-key at /a"
}

trickle() {
    for _ in {1..12}; do echo 1; sleep 0.25; done
}

@test "a terminal gets progress on a long run" {
    TERM=xterm run -0 "$TOOLS/on-terminal.py" jlsift < <(trickle)
    contains "$output" "lines/s"
}

@test "records on the terminal leave no room for progress, by whatever name they get there" {
    trickle | TERM=xterm "$TOOLS/on-terminal.py" jlsift -r /dev/stderr >letters &
    mkfifo pipe
    trickle >pipe &
    TERM=xterm script -qec 'jlsift -o - pipe' /dev/null </dev/null >accepted
    wait
    for seen in letters accepted; do
        contains "$(cat $seen)" "12  lines"
        lacks "$(cat $seen)" "lines/s"
    done
}

@test "a dumb terminal, a background job and typed input get the table, but no progress" {
    trickle | TERM=dumb "$TOOLS/on-terminal.py" jlsift >plain &
    trickle | TERM=xterm script -qec 'jlsift -o good' /dev/null >typed &
    mkfifo pipe
    trickle >pipe &
    TERM=xterm script -qec "bash -mc 'jlsift -o good pipe & wait'" /dev/null </dev/null >background
    wait
    for seen in plain typed background; do
        contains "$(cat $seen)" "12  lines"
        lacks "$(cat $seen)" "lines/s"
    done
}
