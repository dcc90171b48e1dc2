#!/usr/bin/env bats
# What rules may cost, counted in steps and bytes.
# shellcheck disable=SC2154  # bats sets stderr

load common
load rules

# checks COUNT CHECK: a file of so many rules.
checks() {
    rules "$(jq -n --arg check "$2" "{rules: [range($1) | {name: \"r\\(.)\", \$check}]}")"
}

@test "costly rules share one budget, which the next record has afresh" {
    jq -nc '[range(1000)] | ., .' >in.jsonl
    checks 1 'self.all(x, size(self + self) > 0)'
    judge_file in.jsonl
    same "$(reasons)" "ok ok"
    checks 40 'self.all(x, size(self + self) > 0)'
    head -n 1 in.jsonl >one.jsonl
    judge_file one.jsonl
    same "$(said '.reason, (.errors | length > 30)')" "undecided true"
}

@test "rules whose work is in proportion to the record need none of it" {
    jq -nc '{costly: [range(9000)], items: [range(9000)]}' >in.jsonl
    rules '{"rules": [{"name": "costly", "check": "self.costly.all(x, size(self.costly + self.costly) > 0)"},
        {"name": "plain", "check": "self.items.all(x, x >= 0 && x + x + x + x + x < 9 * x + 1)"},
        {"name": "wrong", "check": "self.items.all(x, x + x + x + x + x + x + x + x < 8 * 8999)"}]}'
    judge_file in.jsonl
    same "$(said '.reason, .errors[].rule, .warnings[].rule')" "rule wrong costly"
}

@test "patterns in rules draw on the budget too" {
    hard=$(printf 'a%.0s' {1..16})!
    rules '{"rules": [{"name": "r", "each": "", "check": "!self.matches(\"^(a+)+(?=b)\")"}]}'
    judge "[\"$hard\"]" "$(jq -nc --arg hard "$hard" '[range(2000) | $hard]')"
    same "$(reasons)" "ok undecided"
}

# fits_in KIBIBYTES COMMAND...: beside 20 MiB for the program and its libraries.
fits_in() {
    prlimit --as=$((($1 + 20480) << 10)) "${@:2}"
}

@test "a table takes at most four times its file" {
    no_sanitizer "a cap on memory"
    { seq -s , -f 'c%.0f' 0 30; seq -f "%.0f$(printf ',1%.0s' {1..30})" 50000; } >wide.csv
    { seq -s , -f 'c%.0f' 0 2000; seq 2000; } >ragged.csv
    { echo c0; seq 500000; } >narrow.csv
    seq -f "{\"c0\":\"%.0f\",\"a\":[$(printf '0,%.0s' {1..30})0]}" 50000 >dense.jsonl
    for file in *.csv dense.jsonl; do
        table_rule "{\"file\": \"$file\", \"key\": \"c0\"}" 't[self].c0 == self'
        same "$(fits_in $((4 * $(wc -c <"$file") >> 10)) jlsift --rules rules.json <<<'"1999"')" '"1999"'
    done
}

@test "rows that are used do not pile up, in one record or in many" {
    no_sanitizer "a cap on memory"
    { seq -s , -f 'c%.0f' 0 500; seq 3000; } >ragged.csv
    rules '{"tables": {"t": {"file": "ragged.csv", "key": "c0"}},
        "rules": [{"name": "r", "each": "", "check": "t[self].c0 == string(self) && t[self].c9 == \"\""}]}'
    { seq -f '[%.0f]' 3000; echo "[$(seq -s , 3000)]"; } >in.jsonl
    fits_in 4096 jlsift -j1 --rules rules.json in.jsonl | cmp - in.jsonl
}

@test "a fill takes under 200 bytes for each element" {
    no_sanitizer "a cap on memory"
    rules '{"fill": [{"each": "/a", "field": "w", "value": "1"}]}'
    "$TOOLS/long-line.py" 600000 '{"a":[' '{},' '{}]}' >in.jsonl
    fits_in 39000 jlsift --rules rules.json in.jsonl | cmp - <(sed 's/{}/{"w":1}/g' in.jsonl)
}
