#!/usr/bin/env bats
# Rules that are commands.
# shellcheck disable=SC2154,SC2016  # bats sets stderr; the commands expand their own variables

load common
load rules

# command_rule MEMBERS WORD...
command_rule() {
    rules "$(jq -n "{rules: [{name: \"r\", command: \$ARGS.positional, $1}]}" --args -- "${@:2}")"
}

is_gone() {
    [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

@test "a command is started once for all threads, and may finish when its input ends" {
    command_rule '' "$TOOLS/rule-command"
    jq -n 'range(3000) | if . % 3 == 0 then "fail" else "pass" * 50 end' >in.jsonl
    judge_file in.jsonl -j4
    same "$status: $(tally)" "0: 2000 ok 1000 rule"
    same "$(jq -c 'select(.errors) | [.value, .errors[].message]' <<<"$output" | uniq)" '["fail","no good"]'
    same "$(wc -l <starts)" 1
    same "$(cat ends)" "$(cat starts)"
}

@test "it reads the value and the line, and may answer with a path" {
    command_rule 'each: "/items"' jq -c --unbuffered '{ok: false, message: tojson, path: "/n"}'
    judge '{"items":[{"n":1}]}'
    same "$(said '.errors[] | .path, .got, .message')" \
        '/items/0/n 1 {"value":{"n":1},"line":{"items":[{"n":1}]},"jlsift_seq":1}'
}

@test "it runs in the rules file's folder, with no shell and no other descriptors" {
    mkdir contract
    printf '%s\n' '#!/bin/sh' 'echo "$1" >argument; ls /proc/self/fd >descriptors' \
        "exec jq -c --unbuffered '{ok: true}'" >contract/judge
    chmod +x contract/judge
    command_rule '' ./judge '$HOME; *'
    mv rules.json contract
    run -0 jlsift --rules contract/rules.json -r rejected.jsonl <<<1 7>inherited
    same "$(cat contract/argument)" '$HOME; *'
    same "$(xargs <contract/descriptors)" "0 1 2 3" # the last is ls's own
}

@test "a command that cannot be started stops the run" {
    command_rule '' ./absent
    refused "rule r: cannot start ./absent: No such file"
    touch absent
    refused "Permission denied"
    chmod +x absent
    echo cat >absent
    refused "needs a first line such as #!/bin/sh"
    printf '#!/bin/sh\r\n' >absent
    refused "ends in CRLF"
    command_rule '' absent
    refused "needs ./ before its name"
    command_rule '' 'sh absent'
    refused "there is no shell"
}

@test "death or nonsense leaves that record undecided, and no other" {
    command_rule 'severity: "warning"' "$TOOLS/rule-command"
    while IFS='|' read -r word message; do
        judge '"pass"' "\"$word\"" '"pass"'
        same "$status: $(reasons)" "3: ok undecided ok"
        same "$(said '.warnings // empty')" ""
        contains "$stderr" "rule r: the command $message"
    done <<'EOF'
die|exited with status 7
chatter|answered something other than {"ok":true} or {"ok":false}
vague|answered something other than
twice|wrote more lines than it was asked for
flood|wrote a line of more than
EOF
}

@test "a late answer is not taken for the next record's" {
    command_rule 'timeout: 1.5' "$TOOLS/rule-command"
    judge '"late"' '"pass"'
    same "$status: $(reasons)" "3: undecided ok"
    contains "$stderr" "no answer within 1.5 s"
}

@test "a command that always hangs is not waited for on every record, and leaves nothing running" {
    command_rule 'timeout: 0.4' "$TOOLS/rule-command"
    jq -n 'range(20000) | "hang"' >in.jsonl
    judge_file in.jsonl
    same "$status: $(tally)" "3: 20000 undecided"
    (($(wc -l <starts) < 20))
    while read -r pid; do
        eventually is_gone "$pid"
    done < <(cat starts sleepers)
}

@test "a record larger than a pipe reaches it" {
    command_rule '' jq -c --unbuffered '{ok: (.value | length == 1000000)}'
    jq -n '"x" * 1000000' >in.jsonl
    judge_file in.jsonl
    same "$status: $(reasons)" "0: ok"
}

@test "a run that is told to stop does not wait out a command's time limit" {
    command_rule 'timeout: 600' "$TOOLS/rule-command"
    printf '"%s"\n' pass hang pass >in.jsonl
    timeout -s KILL 60 jlsift --rules rules.json --all in.jsonl >verdicts.jsonl 3>&- &
    local pid=$! ended=0
    eventually test -s sleepers
    kill -TERM "$pid"
    wait "$pid" || ended=$?
    same "$ended" 143
    output=$(cat verdicts.jsonl)
    same "$(reasons)" "ok undecided undecided"
    eventually is_gone "$(cat sleepers)"
}

@test "--check runs a command's examples" {
    command_rule 'examples: {pass: ["pass"], fail: ["fail"]}' "$TOOLS/rule-command"
    run -0 jlsift --rules rules.json --check
    command_rule 'examples: {fail: ["die"]}' "$TOOLS/rule-command"
    run -3 jlsift --rules rules.json --check
    contains "$output" "is undecided"
}

# Its answers lag by one from the second on, and each comes only when it is due, so that none is early.
lagging_command() {
    cat >lag <<END
read -r first
answer() { seq=\${1##*:}; echo "{\"ok\":true$1}"; }
answer "\$first"
while read -r line; do answer "\$first"; first=\$line; done
answer "\$first"
END
    command_rule '' sh lag
}

@test "an answer that echoes another line's jlsift_seq decides nothing" {
    lagging_command ',\"jlsift_seq\":${seq%?}'
    judge 1 2
    same "$status: $(reasons)" "3: ok undecided"
    contains "$stderr" 'is not the number of this line'
}

@test "without jlsift_seq, an answer that is left over at the end is status 3, and no output stays" {
    lagging_command ''
    run -3 jlsift --rules rules.json --atomic -o good <<<$'1\n2\n3'
    contains "$output" "wrote more lines than it was asked for"
    [[ ! -e good ]]
    seq 3 >in
    for _ in first again; do
        run -3 jlsift --rules rules.json -O clean --summary night.json in
        same "$(ls clean) $(jq '.inputs[0].withheld' night.json)" " true"
    done
}

@test "lines that kill a command leave the others decided, wherever they stand" {
    command_rule '' "$TOOLS/rule-command"
    jq -n '(range(30) | "die"), (range(200) | "pass"), (range(30) | "die"), (range(200) | "pass")' >in.jsonl
    judge_file in.jsonl -j1
    same "$status: $(tally)" "3: 400 ok 60 undecided"
}

@test "a command that is down is not started for every line" {
    seq 5000 >in.jsonl
    command_rule '' sh -c 'echo >>starts; exit 1'
    judge_file in.jsonl
    same "$status: $(tally)" "3: 5000 undecided"
    command_rule '' sh -c 'echo >>starts; read -r _; mkdir up 2>&- || exit; echo "{\"ok\":true}"; read -r _'
    judge_file in.jsonl -j1
    same "$status: $(tally)" "3: 1 ok 4999 undecided"
    (($(wc -l <starts) < 60))
}

@test "no output may replace a rule's program or its script" {
    cp "$TOOLS/rule-command" judge
    for words in ./judge "bash judge"; do
        # shellcheck disable=SC2086  # one is two words
        command_rule '' $words
        run -2 jlsift --rules rules.json -o judge <<<1
        cmp judge "$TOOLS/rule-command"
    done
}
