#!/usr/bin/env bats
# What was written against the released programs keeps working. Each command is run by those, in
# old/, and by this build, in new/, on the samples as they were released.

load common

RELEASE=65df8cf
RELEASED=${JLSIFT_RELEASED:-$ROOT/build-$RELEASE}

has_history() {
    [[ -e $ROOT/.git ]] && git -C "$ROOT" cat-file -e "$RELEASE^{commit}"
}

setup_file() {
    has_history || return 0
    "$TOOLS/build-commit" $RELEASE "$RELEASED"
    git -C "$ROOT" archive $RELEASE samples tests/fixtures/v1 | tar -x -C "$BATS_FILE_TMPDIR"
}

setup() {
    has_history || skip "no git history that holds the release"
    cd "$BATS_TEST_TMPDIR" || return
    cp -R "$BATS_FILE_TMPDIR"/{samples/*,tests/fixtures/v1} .
    mkdir old new
    BATCH=(-s ../batch/schema.json --provider openai --requests ../batch/requests.jsonl)
    echo '{"say":{"sku":"B200","qty":2},"always":true}' >script
}

# both STATUS OUTPUT PROGRAM ARGUMENT...: each build gives that status, and leaves its standard
# output in OUTPUT.
both() {
    local old=0 new=0
    (cd old && exec "$RELEASED/$3" "${@:4}" >"$2" </dev/null) || old=$?
    (cd new && exec "$3" "${@:4}" >"$2" </dev/null) || new=$?
    same "old $old, new $new" "old $1, new $1"
}

# agree FILE...: all that the two builds wrote agrees, and those files are not empty.
agree() {
    "$TOOLS/compare_outputs.py" old new
    for file; do
        [[ -s old/$file ]]
    done
}

# From here on, the new build works on what the old one stored.
upgrade() {
    cp old/* new
}

# Requests end in the feedback to the model, which is made of messages.
drop_feedback() {
    for file in {old,new}/"$1"; do
        jq -c '.body.messages[-1].content |= type' "$file" >requests && mv requests "$file"
    done
}

sift_week() {
    python3 week/generate.py nights
    WEEK=(-s ../week/ticket.schema.json --rules ../week/ticket.rules.json --payload /answer
        --id /ticket --stop /stop --carry model=/model)
    both 0 good jlsift "${WEEK[@]}" --repair=fence -r letters -d letters --audit audit \
        --summary summary ../nights/2026-05-{06,07,13,14}.jsonl.gz
}

@test "jlsift: the three streams and the summary" {
    both 0 good jlsift -s ../tickets/schema.json -r rejected -d dead --summary summary \
        --label run=1 ../tickets/tickets.jsonl
    gzip service-log/service.log
    both 0 none jlsift -s ../service-log/schema.json -o log.gz -r log-letters -d log-letters \
        --summary log-summary --redact ../service-log/service.log.gz
    agree good rejected dead summary log.gz log-letters log-summary
}

@test "jlsift: each form of output, and each option of a contract" {
    for option in --emit={value,line,record} --strict --no-formats --draft=7 --repair \
        --allow-duplicate-keys --max-depth=2 --max-errors=1; do
        both 0 "good$option" jlsift -s ../tickets/schema.json "$option" -r "bad$option" \
            -d "bad$option" ../tickets/tickets.jsonl ../v1/lines.txt
    done
    agree good--emit=record good--repair bad--strict
}

@test "jlsift: each status" {
    local sift=(jlsift -s ../tickets/schema.json ../tickets/tickets.jsonl)
    both 0 checked jlsift -s ../tickets/schema.json --check
    both 1 homeless "${sift[@]}"
    both 1 too-many "${sift[@]}" --all --max-bad 10%
    both 2 unknown "${sift[@]}" --no-such-option
    both 2 no-schema jlsift -s absent.json
    both 0 too-long "${sift[@]}" --all --max-line 50
    gzip <tickets/tickets.jsonl | head -c -8 >cut.gz
    both 3 damaged jlsift --all --summary summary ../cut.gz
    agree homeless too-many too-long damaged summary
}

@test "jlsift: rules and tables" {
    local orders=(jlsift -s ../orders/schema.json --all)
    both 0 checked jlsift --rules ../orders/rules.json --check
    both 0 records "${orders[@]}" --rules ../orders/rules.json --payload /order --id /id \
        --summary summary ../orders/orders.jsonl
    both 0 batch "${orders[@]}" --rules ../orders/rules-batch.json --provider openai \
        --requests ../orders/batch-requests.jsonl ../orders/batch-results.jsonl
    agree records summary batch
}

@test "jlsift: fills from a database" {
    need_feature SQLITE
    sqlite3 orders/shop.db <orders/shop.sql
    both 0 good jlsift -s ../orders/schema.json --rules ../orders/rules-database.json \
        --payload /order --id /id -r rejected --audit audit ../orders/orders.jsonl
    agree good rejected audit
}

@test "jlsift: a provider's batch, with and without repair" {
    both 0 plain jlsift "${BATCH[@]}" --all --summary plain-summary ../batch/results.jsonl
    both 0 repaired jlsift "${BATCH[@]}" --all --repair --summary summary ../batch/results.jsonl
    agree plain repaired summary
}

@test "a week's stored letters replay" {
    sift_week
    agree good letters audit summary
    upgrade
    sed -i 's/"technical"/&, "subscription"/' week/ticket.schema.json
    both 0 mended jlsift "${WEEK[@]}" --replay --repair -r left -d left --summary replay letters
    agree mended left replay
}

@test "jlsift-report: on each build's own letters, and on stored ones" {
    sift_week
    for step in : upgrade; do
        $step
        both 0 report jlsift-report --json letters audit summary
        both 0 by-model jlsift-report --json --since 2026-05-13 --by model --top 3 letters summary
        both 0 redacted jlsift-report --json --redact letters
        both 0 sum jlsift-report --json summary summary
        both 0 chosen jlsift-report --letters --rule enum --path /category letters
        both 0 lines jlsift-report --raw --reason schema --invert letters
        both 0 /dev/null jlsift-report --html ../page.html letters audit summary
        agree report by-model redacted sum chosen lines
    done
    head -c -9 old/letters >torn
    both 0 torn-report jlsift-report --json ../torn
    both 3 unreadable jlsift-report --json letters absent
    agree torn-report unreadable
}

@test "jlsift-retry: by a command, and on from stored answers" {
    local retry=(jlsift-retry "${BATCH[@]}" --keep /sku --command "cd .. && '$TOOLS/chat-server.py' script")
        # The release let any number replace "a dozen", which was a wrong result.
    sed -i 's/a dozen/several/' batch/results.jsonl
    both 0 good jlsift "${BATCH[@]}" -r letters -d letters ../batch/results.jsonl
    echo '{"say":{"sku":"B200","qty":0},"always":true}' >script
    both 0 tried "${retry[@]}" --all --summary summary letters
    agree letters tried summary

    upgrade
    echo '{"say":{"sku":"B200","qty":2},"always":true}' >script
    both 0 first "${retry[@]}" --all letters
    both 0 spent "${retry[@]}" --all tried
    both 0 recovered "${retry[@]}" --retries 2 -r left -d left --summary second-summary tried
    both 0 replayed jlsift "${BATCH[@]}" --replay --all tried
    both 0 report jlsift-report --json tried summary
    agree first spent recovered left second-summary replayed report
}

@test "jlsift-retry: a batch that was written before an upgrade is read after it" {
    both 0 good jlsift "${BATCH[@]}" -r letters -d letters ../batch/results.jsonl
    both 0 none jlsift-retry "${BATCH[@]}" --response-format --write-batch again letters
    sed -i '1i {"when":"a dozen","say":{"sku":"B200","qty":12}}' script
    "$TOOLS/chat-server.py" script <old/again >answers
    drop_feedback again
    agree again
    upgrade
    both 0 recovered jlsift-retry "${BATCH[@]}" --read-batch ../answers -r left -d left letters
    agree recovered left
}

@test "jlsift-eval: on each build's own records, and on stored ones" {
    local score=(jlsift-eval --json --gold ../eval/gold.jsonl --ignore /summary)
    for prompt in v1 v2; do
        both 0 $prompt jlsift --all -s ../eval/schema.json --rules ../eval/rules.json --repair \
            --payload /answer --id /id --label prompt=$prompt --carry latency_ms=/latency_ms \
            ../eval/$prompt.jsonl
    done
    for step in : upgrade; do
        $step
        both 0 classes "${score[@]}" --classes /category --normalize v1
        both 0 compared "${score[@]}" --baseline v1 --min-semantic 80% v2
        both 1 short "${score[@]}" --min-structural 100% v1
        agree classes compared short
    done
}

@test "the comparison allows new members and new wording, and nothing else" {
    both 0 records jlsift --all -s ../tickets/schema.json ../tickets/tickets.jsonl
    jq -c '.added = 1 | .errors[]?.message = "reworded"' old/records >new/records
    agree records
    for change in 'del(.offset)' '.line |= tostring' '.errors[]?.rule = "x"' 'del(.errors[]?.message)' \
        '.errors[]? |= empty' '(.value | objects).message = "x"' 'select(.line > 1)'; do
        jq -c "$change" old/records >new/records
        run -1 "$TOOLS/compare_outputs.py" old new
        contains "$output" "records: "
    done
}
