#!/usr/bin/env bats
# The sample in samples/orders.
# shellcheck disable=SC2154  # bats sets stderr

load common
load rules

setup() {
    cp -R "$SAMPLES/orders" "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR/orders" || return
    chmod -R u+w .
    sift=(jlsift -s schema.json --payload /order --id /id --all)
}

@test "each bad order breaks the one rule that it is there for" {
    run -0 jlsift --rules rules.json --check
    run -0 --separate-stderr "${sift[@]}" --rules rules.json orders.jsonl
    same "$(jq -r '[.id, .verdict, (.errors[]?, .warnings[]? | .rule, .path)] | join(" ")' <<<"$output")" \
        "o1 accepted
o2 accepted
o3 accepted customer_active /customer_id
o4 rejected end_not_before_start /end_date
o5 rejected customer_exists /customer_id
o6 rejected high_priority_explained /explanation
o7 rejected due_date_in_source /due_date
o8 rejected items_sum_to_subtotal /subtotal
o9 rejected discount_le_subtotal /discount
o10 rejected total_consistent /total
o11 rejected supported_currency /currency
o12 rejected known_sku /items/0/sku
o13 rejected catalog_price /items/0/price
o14 rejected source_exists /citations/0/source_id
o15 rejected quote_in_source /citations/0/quote
o16 rejected type /items/0/qty"
}

@test "a quote may differ from its source in case, spacing and quotes, but may not be empty" {
    head -n 1 orders.jsonl | jq -c '.sources.mail = "I\u2019d like \u201cone\u201d\nchair." |
        .order.citations[0].quote = ("i\u0027d  LIKE \"one\" chair", " \u200b", "two chairs")' >quotes
    run -0 --separate-stderr "${sift[@]}" --rules rules.json quotes
    same "$(said '.errors[0].rule')" "null quote_not_empty quote_in_source"
}

@test "the database supplies the prices, and knows the customers" {
    need_feature SQLITE
    sqlite3 shop.db <shop.sql
    run -0 jlsift --rules rules-database.json --check
    run -0 --separate-stderr "${sift[@]}" --rules rules-database.json orders.jsonl
    same "$(said 'select(.id == "o13").value | .items[0].name, .items[0].price, .total')" \
        "Folding chair 19.99 14.99"
    same "$(said 'select(.errors) | .id')" "o5 o9 o12 o16"
}

@test "a batch's due dates are held against its requests" {
    local batch=(jlsift -s schema.json --rules rules-batch.json --provider openai
        --requests batch-requests.jsonl)
    run -0 "${batch[@]}" --check
    run -0 --separate-stderr "${batch[@]}" --all batch-results.jsonl
    same "$(said '.id, .errors[]?.rule')" "o2 o7 due_date_in_source"
}

@test "the tone judge asks its endpoint, and decides nothing without one" {
    head -n 3 orders.jsonl >three.jsonl
    local tone=("${sift[@]}" --rules rules-tone.json three.jsonl)
    local endpoint=(env JUDGE_MODEL=m python3 "$TOOLS/tone-endpoint.py")
    run -0 --separate-stderr env JUDGE_KEY=key "${endpoint[@]}" "${tone[@]}"
    same "$(said '.id, (.warnings[]? | .path, .message)')" "o1 o2 o3 /reply rude"
    run -3 --separate-stderr env JUDGE_KEY=wrong "${endpoint[@]}" "${tone[@]}"
    same "$(tally)" "3 undecided"
    run -3 --separate-stderr env -u JUDGE_URL "${tone[@]}"
    contains "$stderr" "set JUDGE_URL"
}
