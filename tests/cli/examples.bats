#!/usr/bin/env bats
# The examples of the README and the manual, run as a newcomer would, from the top of a checkout.

load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -R "$SAMPLES" samples
    chmod -R u+w samples
}

# take_examples PAGE: leaves the displays under its EXAMPLES in examples.sh.
take_examples() {
    sed -n '/^\.Sh EXAMPLES/,/^\.Sh SEE/{/^\.Bd -literal/,/^\.Ed/{/^\./d; s/\\e/\\/g; p}}' \
        "$ROOT/man/$1" >examples.sh
    [[ -s examples.sh ]]
}

# follow PAGE: runs them, and each command must succeed.
follow() {
    take_examples "$1"
    run -0 bash -eo pipefail examples.sh </dev/null
}

@test "the README's commands print what it shows" {
    # shellcheck disable=SC2016  # these are Markdown's backticks
    sed -n '/^```console/,/^```$/{/^```/!p}' "$ROOT/README.md" >shown
    while IFS= read -r line; do
        echo "$ $line"
        bash -c "${line#./bootstrap && build/}" </dev/null 2>&1 || (($? == 1))
    done < <(sed -n 's/^\$ //p' shown) >printed
    diff shown printed
    [[ -s report.html ]]
}

@test "the README's rules file compiles" {
    # shellcheck disable=SC2016
    sed -n '/^```json/,/^```$/{/^```/!p}' "$ROOT/README.md" >samples/orders/readme.json
    jlsift --check --rules samples/orders/readme.json
}

@test "jlsift(1)" {
    follow jlsift.1
    same "$(jq .lines <<<"${lines[-1]}")" $((2 * $(wc -l <samples/service-log/service.log)))
}

@test "jlsift-eval(1)" {
    follow jlsift-eval.1
    contains "$output" "Better than the baseline"
}

@test "jlsift-report(1)" {
    follow jlsift-report.1
    [[ -s report.html && -s mended.jsonl ]]
}

@test "jlsift-retry(1)" {
    need_feature CURL
    take_examples jlsift-retry.1
        printf '%s\n' '{"when":"a dozen","say":{"sku":"B200","qty":12},"always":true}' \
        '{"say":{"sku":"B200","qty":2},"always":true}' >script
    # The scripted server stands in for the endpoint, and for the batch API.
    # shellcheck disable=SC2016
    sed -i -e 's|http://localhost:8000/v1|"$1"|' \
        -e '/--write-batch/a "$2" ../../script <again.jsonl >answers.jsonl' examples.sh
    run -0 "$TOOLS/chat-server.py" script \
        bash -eo pipefail examples.sh '{url}' "$TOOLS/chat-server.py" </dev/null
    same "$(grep -c 'recovered 4 of 7 retried' <<<"$output")" 2
    same "$(jq -r .id samples/batch/recovered.jsonl | xargs)" "mail-4 mail-7 mail-11 mail-12"
}

@test "jlsift-record(5) shows a letter that jlsift writes, and how to work out its key" {
    follow jlsift-record.5
    local shown
    shown=$(sed -n '/^\.Bd -literal/,/^\.Ed/{/^\.Ed/q; /^\./!p}' "$ROOT/man/jlsift-record.5" |
        sed 's/\\e/\\/g' | jq -c 'del(.contract)')
    same "${output%% *}" "$(jq -r .key <<<"$shown")"
    echo '{"properties":{"qty":{"minimum":1}}}' >schema.json
    printf '%s\n' '{"qty":10}' '{"qty":-2}' >in.jsonl
    jlsift -s schema.json -r letter in.jsonl
    same "$(jq -c 'del(.contract)' letter)" "$shown"
}

@test "jlsift-rules(5)" {
    follow jlsift-rules.5
    contains "$output" discount_le_subtotal
}

@test "jlsift-providers(7)" {
    follow jlsift-providers.7
    same "$(jq -c '[.id, .value]' <<<"${lines[-1]}")" '[7,{"qty":2}]'
}

@test "jlsift-repair(7)" {
    follow jlsift-repair.7
    same "$(jq -c .value <<<"${lines[0]}")" '{"qty":2}'
}
