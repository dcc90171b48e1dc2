#!/usr/bin/env bats
# --provider: each provider's lines, and the order in which they are judged.

load common

# differences CASES [OPTION]...: the cases whose records are not as they expect. A case has a
# `line` and its result, and may have a rule, value, id, model, usage, or words that it `says`.
differences() {
    local cases=$1
    shift
    jq -c .line "$cases" | jlsift -q --all "$@" >records.jsonl
    same "$(wc -l <records.jsonl)" "$(wc -l <"$cases")" || return
    jq -nc --slurpfile cases "$cases" --slurpfile records records.jsonl '
        [$cases, $records] | transpose[] | . as [$case, $record]
        | ($record + {expect: ($record.reason // "accepted"), rule: $record.errors[0].rule}) as $got
        | ($case | del(.name, .line, .provider, .says)) as $wanted
        | select(any($wanted | keys[]; $got[.] != $wanted[.])
                 or ($record.errors[0].message // "" | contains($case.says // "") | not))
        | {name: $case.name, got: ($got | {expect, value, id, model, usage, errors})}'
}

# chat CONTENT STOP
chat() {
    jq -nc --arg content "$1" --arg stop "$2" \
        '{choices: [{message: {content: $content}, finish_reason: $stop}]}'
}

cause() {
    jlsift -q --all "$@" | jq -r '"\(.reason) \(.errors[0].rule)"'
}

@test "auto judges the envelopes of public bug reports" {
    run -0 differences "$ROOT/tests/cases/envelopes.jsonl" --provider auto
    same "$output" ""
}

@test "auto decides line by line" {
    run -0 differences "$ROOT/tests/cases/providers.jsonl" --provider auto
    same "$output" ""
}

@test "each provider reads its own lines" {
    for provider in openai anthropic gemini bedrock ollama gigachat yandex; do
        jq -c --arg name $provider 'select(.provider == $name)' \
            "$ROOT/tests/cases/providers.jsonl" >own.jsonl
        [[ -s own.jsonl ]]
        run -0 differences own.jsonl --provider $provider
        same "$output" ""
    done
}

@test "the order of a line's members does not matter" {
    jq -c '.line |= walk(if type == "object" then to_entries | reverse | from_entries else . end)' \
        "$ROOT/tests/cases/providers.jsonl" >reversed.jsonl
    run -0 differences reversed.jsonl --provider auto
    same "$output" ""
}

@test "another provider's line is named as such" {
    run -1 jlsift -q --provider gemini < <(chat '{}' stop)
    contains "$output" "not a result of gemini; it looks like one of openai"
}

@test "auto says that it does not know a line" {
    run -1 jlsift -q --provider auto <<<'{"answer":"{}"}'
    contains "$output" "not a result of any provider"
}

@test "an unknown provider is a usage error" {
    run -2 jlsift --provider antropic </dev/null
    contains "$output" "did you mean anthropic?"
    run -2 jlsift --provider x </dev/null
    contains "$output" "auto, openai, anthropic"
}

@test "pointers override a provider's own" {
    chat '{"qty":2}' length | jq -c '. + {row: 7, why: "stop", other: "[1]"}' >in.jsonl
    run -0 jlsift -q --provider openai --id /row --stop /why --payload /other in.jsonl
    same "$(jq -c '[.id, .value]' <<<"$output")" '[7,[1]]'
    same "$(cause --provider openai --payload /other in.jsonl)" "truncated whole-at-limit"
}

@test "a loop is told from a cut that more tokens would mend" {
    phrase=$(printf 'and so on, %.0s' {1..30})
    same "$(chat "{\"a\":\"$phrase" length | cause --provider auto)" "truncated repetition-loop"
    same "$(chat "{\"a\":\"${phrase}an" stop | cause --provider auto)" "truncated repetition-loop"
    same "$(chat "{\"a\":\"$phrase\",\"b\":" length | cause --provider auto)" "truncated token-limit"
    same "$(chat "{\"a\":[$(seq -s, 200)" length | cause --provider auto)" "truncated token-limit"
    same "$(chat '{"a":[0,0,0,0,0,0,0,0' length | cause --provider auto)" "truncated token-limit"
}

@test "white space after a whole value is a loop too" {
    same "$(chat "{}$(printf '%99s' '')" length | cause --provider auto)" "truncated repetition-loop"
}

@test "three repeats of a long passage are a loop" {
    passage=$(seq -s' ' 1000 1100)
    same "$(chat "{\"a\":\"$passage$passage" length | cause --provider auto)" "truncated token-limit"
    same "$(chat "{\"a\":\"$passage$passage$passage" length | cause --provider auto)" \
        "truncated repetition-loop"
}

@test "many tool calls take linear time" {
    jq -nc '{choices: [{finish_reason: "stop",
                        message: {tool_calls: [range(200000) | {function: {arguments: "[1]"}}]}}]}' \
        >in.jsonl
    run -0 timeout 60 jlsift -q --provider auto --emit value in.jsonl
    same "$output" "[1]"
}

@test "the sample batch has each kind of outcome" {
    run -0 jlsift -q --all --provider openai --repair -s "$SAMPLES/batch/schema.json" \
        --requests "$SAMPLES/batch/requests.jsonl" "$SAMPLES/batch/results.jsonl"
    same "$(jq -r '.reason // "accepted"' <<<"$output" | xargs)" \
        "accepted accepted accepted schema truncated truncated schema ambiguous refusal syntax \
provider-error accepted missing"
}

@test "real Gemini batch lines are accepted with their ids" {
    need_shared
    run -0 jlsift -q --provider gemini "$SHARED/corpus/model-output/gemini-batch.jsonl"
    same "$(jq -r .id <<<"$output" | sort | xargs)" \
        "$(jq -r .key "$SHARED/corpus/model-output/gemini-batch.jsonl" | sort | xargs)"
}

@test "the providers' cases among the models' answers" {
    "$TOOLS/cases.py" "$ROOT/tests/cases/answers.jsonl" --only=--provider
}

@test "after a normal stop, nothing advises more tokens or --provider" {
    { chat '{"a":' stop && chat '' stop; } | jlsift -q --all --provider auto >letters
    same "$(jq -r '.errors[0] | "\(.rule) \(.got)"' letters | paste -sd,)" "cut-off stop,no-answer stop"
    jlsift-report letters >report
    grep -q 'ended the answer too soon' report
    run -1 grep -e 'token limit' -e --provider letters report

    echo '{"out":"{\"a\":"}' | jlsift -q --all --payload /out | jlsift-report >report
    grep -q 'token limit' report
}
