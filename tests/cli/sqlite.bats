#!/usr/bin/env bats
# Tables in SQLite, and the cache in front of any database.
# shellcheck disable=SC2154  # bats sets stderr

load common
load rules

setup() {
    need_feature SQLITE
    cd "$BATS_TEST_TMPDIR" || return
    sqlite3 t.db "CREATE TABLE t (id INTEGER PRIMARY KEY, code TEXT, price REAL, data);
                  INSERT INTO t VALUES (7, '007', 0.1 + 0.2, x'00ff'), (8, 'twin', 3, NULL),
                                       (9007199254740993, 'twin', 19.99, '{')"
}

# query SQL CHECK [MEMBERS]
query() {
    table_rule "$(jq -n --arg query "$1" "{sqlite: \"t.db\", \$query, ${3:-}}")" "$2"
}

# Holds a writer's lock until `unlock`.
lock() {
    mkfifo sql
    sqlite3 t.db <sql >locked 3>&- &
    locker=$!
    exec {sql_fd}>sql
    printf '.timeout 5000\nBEGIN EXCLUSIVE;\nSELECT 1;\n' >&"$sql_fd"
    eventually test -s locked
}

unlock() {
    echo .quit >&"$sql_fd"
    wait "$locker"
}

has_read_all() {
    ! read -r -t 0 <>feed
}

@test "keys are bound, never pasted, and compared as their column's type" {
    query 'SELECT id FROM t WHERE id = ?' 'self in t'
    judge 7 7.0 '"7"' 9007199254740993 9007199254740992 7.5 '"abc"' '"7 OR 1=1"' null
    same "$status: $(reasons)" "0: ok ok ok ok rule rule rule rule rule"
    query 'SELECT id FROM t WHERE code = ?' 'self in t'
    judge '"007"' 7 '"007\u0000"' "\"' OR ''='\""
    same "$status: $(reasons)" "0: ok rule rule rule"
}

@test "a row has exact integers, reals without binary noise, and blobs in hexadecimal" {
    rules '{"tables": {"t": {"sqlite": "t.db", "query": "SELECT * FROM t WHERE id = ?;"}},
            "fill": [{"field": "row", "value": "t[self.id]"}]}'
    judge '{"id":7}' '{"id":8}' '{"id":9007199254740993}'
    contains "$output" '{"id":7,"code":"007","price":0.3,"data":"00ff"}'
    contains "$output" '{"id":8,"code":"twin","price":3,"data":null}'
    contains "$output" '{"id":9007199254740993,"code":"twin","price":19.99,"data":"{"}'
}

@test "several rows for one key are undecided, and spoil no other key" {
    query 'SELECT id FROM t WHERE code = ?' 't[self].id > 0'
    judge '"twin"' '"007"'
    same "$status: $(reasons)" "3: undecided ok"
    contains "$stderr" "table t: the query gives several rows for one key"
}

@test "a query that fails on one key leaves that record undecided" {
    query 'SELECT json(data) AS data FROM t WHERE id = ?' 'self in t'
    judge 9007199254740993 8
    same "$status: $(reasons)" "3: undecided ok"
    contains "$output" "malformed JSON"
}

@test "a wrong query or file stops the run, and nothing is written" {
    while IFS='|' read -r sql message; do
        query "$sql" 'self in t'
        refused "table t: " "$message"
    done <<'EOF'
SELECT * FROM missing WHERE id = ?|no such table: missing
SELECT * FROM t WHERE "idd" = ?|no such column: idd
SELECT * FROM t|one parameter
SELECT * FROM t WHERE id IN (?, ?)|one parameter
DELETE FROM t WHERE id = ? RETURNING id|a single SELECT
SELECT * FROM t WHERE id = ?; DROP TABLE t|a single SELECT
-- nothing|a single SELECT
SELECT id, code AS id FROM t WHERE id = ?|two columns named "id"
EOF
    query 'SELECT price FROM t WHERE id = ?' 't[self].pirce > 0'
    refused price "^"
    rm t.db
    refused "t.db: unable to open"
    [[ ! -e t.db ]]
    seq 1000 >t.db
    refused "not a database"
}

@test "a locked database makes records undecided, without the time limit for each" {
    query 'SELECT id FROM t WHERE id = ?' 'self in t' 'timeout: 0.1'
    seq 5000 >in.jsonl
    lock
    judge_file in.jsonl
    unlock
    same "$status: $(tally)" "3: 5000 undecided"
    same "$(grep -c "table t: t.db: database is locked" <<<"$stderr")" 1
}

@test "a query that never ends is cut off" {
    query 'WITH RECURSIVE n(i) AS (SELECT ? UNION ALL SELECT i FROM n) SELECT max(i) FROM n' \
        'self in t' 'timeout: 0.05'
    judge 1
    same "$status: $(reasons)" "3: undecided"
    contains "$stderr" "no answer within 0.05 s"
}

@test "answers are kept for as long as \"cache\" says" {
    for case in 3600:rule 0:ok; do
        sqlite3 t.db 'DELETE FROM t WHERE id = 1'
        rm -f feed
        query 'SELECT id FROM t WHERE id = ?' 'self in t' "cache: ${case%:*}"
        start_run
        ask 1 rule
        sqlite3 t.db 'INSERT INTO t (id) VALUES (1)'
        ask 1 "${case#*:}"
        finish_run 0
    done
}

@test "keys that come from other rows are followed, however long the chain" {
    query 'SELECT ? + 1 AS next' 't[t[t[t[t[t[t[self].next].next].next].next].next].next].next % 2 == 0'
    seq 1000 >in.jsonl
    judge_file in.jsonl
    same "$(tally)" "500 ok 500 rule"
}

@test "one record may need more rows than the cache holds" {
    rules '{"tables": {"t": {"sqlite": "t.db", "query": "SELECT ?1 AS id, hex(zeroblob(50000)) AS padding"}},
            "rules": [{"name": "r", "each": "", "check": "t[self].id == self && self != 999"}]}'
    judge "$(jq -nc '[range(1000)]')"
    same "$(said '.errors[].path')" /999
}

@test "a BOOLEAN column holds true and false, and a whole REAL keeps every digit" {
    sqlite3 t.db "CREATE TABLE u (id, active BOOLEAN, n INTEGER, big REAL);
                  INSERT INTO u VALUES (1, TRUE, 1, 1234567890123456), (2, FALSE, 1, 1234567890123456)"
    query 'SELECT * FROM u WHERE id = ?' \
        't[self].active != false && t[self].n == 1 && t[self].big == 1234567890123456'
    judge 1 2
    same "$(reasons)" "ok rule"
}

@test "a query that finds every key is warned of, unless its column is read" {
    query 'SELECT count(*) AS n FROM t WHERE id = ?' 'self in t'
    judge 1
    contains "$stderr" "so every key is in the table"
    query 'SELECT count(*) AS n FROM t WHERE id = ?' 't[self].n > 0'
    judge 1 7
    same "$(reasons): $stderr" "rule ok: "
}

@test "a folder in place of the file is a mistake, and no outage" {
    table_rule '{"sqlite": ".", "query": "SELECT ?"}' 'self in t'
    refused "is a folder"
}

@test "a computed REAL has 15 digits, whatever SQLite's own text for it" {
    rules '{"tables": {"t": {"sqlite": "t.db", "query": "SELECT 4.35 * ? AS p, 1e-7 AS q"}},
            "fill": [{"field": "row", "value": "t[self.n]"}]}'
    judge '{"n":100}'
    contains "$output" '"row":{"p":435,"q":1.0e-07}'
}

@test "a key with a fraction is found in a column of any type, and in an expression" {
    sqlite3 t.db "CREATE TABLE u (untyped, real REAL, text TEXT, doc);
        INSERT INTO u VALUES (1.1, 1.1, '1.1', '[1.1]'), (1e-5, 1e-5, '0.00001', '[1e-5]')"
    for column in untyped real text "json_extract(doc, '\$[0]')"; do
        query "SELECT 1 FROM u WHERE $column = ?" 'self in t'
        judge 1.1 1.10 0.00001 1.2 1e400
        same "$column: $(reasons)" "$column: ok ok ok rule rule"
    done
    query 'SELECT 1 WHERE ? > 2' 'self in t'
    judge 1.5 2.5
    same "$(reasons)" "rule ok"
}

@test "a file that is replaced in a run is opened again" {
    query 'SELECT id FROM t WHERE id = ?' 'self in t' 'cache: 0'
    start_run
    ask 7 ok
    sqlite3 new.db 'CREATE TABLE t (id); INSERT INTO t VALUES (1)'
    mv new.db t.db
    ask 1 ok
    ask 7 rule
    rm t.db
    ask 1 ok
    finish_run 0
}

@test "a view may have a string in double quotes" {
    sqlite3 t.db '.dbconfig dqs_ddl on' 'CREATE VIEW v AS SELECT id FROM t WHERE code = "twin"'
    query 'SELECT id FROM v WHERE id = ?' 'self in t'
    judge 8 7
    same "$(reasons)" "ok rule"
}

@test "a stop does not wait an hour for a lock" {
    query 'SELECT id FROM t WHERE id = ?' 'self in t' 'timeout: 3600'
    start_run
    ask 7 ok
    lock
    seq 102 200 >&"$feed_fd"
    eventually has_read_all
    kill -TERM "$run_pid"
    finish_run 143
    unlock
    same "$(grep -c '"reason":"undecided"' verdicts.jsonl)" 99
}
