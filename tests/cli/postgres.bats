#!/usr/bin/env bats
# Tables in PostgreSQL, against a real server that these tests start on loopback.
# shellcheck disable=SC2154,SC2016  # bats sets stderr; $1 is SQL

load common
load rules

# server PROGRAM ARGUMENT...: PostgreSQL will not run as root.
server() {
    local as=()
    ((EUID)) || as=(runuser -u postgres --)
    (cd / && "${as[@]}" "$PG_BIN/$1" "${@:2}" >/dev/null 3>&-)
}

start_server() {
    server pg_ctl start -w -D "$PG_HOME/data" -l "$PG_HOME/log" \
        -o "-F -h 127.0.0.1 -p $PG_PORT -k $PG_HOME"
}

stop_server() {
    server pg_ctl stop -w -D "$PG_HOME/data" -m "$1"
}

sql() {
    "$PG_BIN/psql" -XqAt -v ON_ERROR_STOP=1 -h "$PG_HOME" -p "$PG_PORT" -U owner postgres "$@"
}

setup_file() {
    local installed=(/usr/lib/postgresql/*/bin/initdb)
    [[ -x ${installed[-1]} ]] || return 0
    unset "${!PG@}"
    export PG_BIN=${installed[-1]%/*} PG_HOME PG_PORT
    PG_HOME=$(mktemp -d)
    PG_PORT=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    ((EUID)) || chown postgres "$PG_HOME"
    server initdb -N -D "$PG_HOME/data" -U owner -E UTF8 --no-locale --auth-local=trust \
        --auth-host=scram-sha-256
    start_server
    sql <<'EOF'
CREATE TABLE t (id integer PRIMARY KEY, code text, price numeric);
INSERT INTO t SELECT n, 'c' || n, n * 0.01 FROM generate_series(1, 20000) n;
UPDATE t SET code = 'twin' WHERE id IN (1, 2);
CREATE TABLE secrets (id integer);
CREATE SEQUENCE counter;
CREATE ROLE app LOGIN PASSWORD 'open-sesame';
GRANT ALL ON t, counter TO app;
EOF
}

teardown_file() {
    [[ ${PG_HOME:-} ]] || return 0
    [[ ! -e $PG_HOME/data/postmaster.pid ]] || stop_server immediate
    rm -rf "$PG_HOME"
}

setup() {
    need_feature POSTGRES
    [[ ${PG_BIN:-} ]] || skip "no PostgreSQL server is installed"
    cd "$BATS_TEST_TMPDIR" || return
    [[ -e $PG_HOME/data/postmaster.pid ]] || start_server
    address="host=127.0.0.1 port=$PG_PORT dbname=postgres user=app password=open-sesame"
}

teardown() {
    [[ ! ${frozen:-} ]] || kill -CONT "$frozen"
}

# query SQL CHECK [MEMBERS]
query() {
    table_rule "$(jq -n --arg query "$1" --arg postgres "$address" "{\$postgres, \$query, ${3:-}}")" "$2"
}

@test "many keys, on several threads, each get their own row" {
    query 'SELECT price FROM t WHERE id = $1; ' 't[self].price * 100 == self'
    seq 10001 25000 >in.jsonl
    judge_file in.jsonl -j4
    same "$status: $(tally)" "0: 10000 ok 5000 rule"
}

@test "a key that the column cannot hold is not there, and spoils no other" {
    query 'SELECT id FROM t WHERE id = $1 -- by id' 'self in t'
    judge 7 '"abc"' 8 7.5 '"9"' 99999999999 10 '"7\u0000"' true '"1; DROP TABLE t"' 11
    same "$status: $(reasons)" "0: ok rule ok rule ok rule ok rule rule rule ok"
}

@test "a row has exact numbers, and JSON for other types" {
    local columns="12345678901234567890.10 AS n, true AS b, NULL AS z, 'é' AS s, ARRAY[1, 2] AS a"
    query "SELECT $columns, date '2026-05-14' AS d, jsonb '{\"k\": 1}' AS j WHERE \$1 = 1" true
    rules "$(jq '.fill = [{field: "row", value: "t[1]"}]' rules.json)"
    judge '{}'
    contains "$output" \
        '{"n":12345678901234567890.10,"b":true,"z":null,"s":"é","a":[1,2],"d":"2026-05-14","j":{"k":1}}'
}

@test "several rows, or an error on one key, leave only that record undecided" {
    query 'SELECT id FROM t WHERE code = $1' 'self in t'
    judge '"c3"' '"twin"' '"c4"'
    same "$status: $(reasons)" "3: ok undecided ok"
    query 'SELECT CASE WHEN id = 5 THEN code::integer END AS n FROM t WHERE id = $1' 'self in t'
    judge 4 5 6
    same "$status: $(reasons)" "3: ok undecided ok"
    contains "$output" "invalid input syntax"
}

@test "a wrong query stops the run, and the session cannot write" {
    while IFS='|' read -r text message; do
        query "$text" 'self in t'
        refused "table t: " "$message"
    done <<'EOF'
SELECT * FROM missing WHERE id = $1|relation "missing" does not exist
SELECT * FROM t WHERE id = ?|must have $1
SELECT * FROM t WHERE id IN ($1, $2)|one parameter
SELECT * FROM secrets WHERE id = $1|permission denied
DELETE FROM t WHERE id = $1 RETURNING id|a single SELECT
SELECT nextval('counter'), $1::text|read-only transaction
EOF
}

@test "a password is in no message" {
    for address in "${address/open/wrong}" "$address extra-sesame" \
        "postgresql://app:open%sesame@127.0.0.1:$PG_PORT/postgres" \
        "postgresql://app:open@sesame@127.0.0.1:$PG_PORT/postgres" \
        "postgresql://127.0.0.1:sesame/open@127.0.0.1:$PG_PORT/postgres"; do
        query 'SELECT id FROM t WHERE id = $1' 'self in t'
        judge 1
        contains "$stderr" "table t: "
        lacks "$stderr$output" sesame
    done
}

@test "a server that is down at the start makes records undecided" {
    query 'SELECT id FROM t WHERE id = $1' 'self == 0 || !(self in t)'
    stop_server fast
    seq 0 20000 >in.jsonl
    judge_file in.jsonl
    same "$status: $(tally)" "3: 1 ok 20000 undecided"
    same "$(grep -c "Connection refused" <<<"$stderr")" 1
    run -3 jlsift --rules rules.json --check
}

@test "a server that stops in mid-run makes records undecided, until it is back" {
    query 'SELECT id FROM t WHERE id = $1' 'self in t'
    start_run
    ask 1 ok
    ask 0 rule
    stop_server immediate
    ask 2 undecided
    ask -1 undecided
    (exec {feed_fd}>&- && start_server)
    ask 2 ok
    finish_run 3
}

@test "a connection that was closed while idle is made again, unnoticed" {
    query 'SELECT id FROM t WHERE id = $1' 'self in t'
    start_run
    ask 1 ok
    sql -c "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'app'"
    ask 2 ok
    finish_run 0
}

@test "a frozen server is given up on, and another connection tried" {
    query 'SELECT id FROM t WHERE id = $1' 'self in t' 'timeout: 1'
    start_run
    ask 1 ok
    frozen=$(sql -c "SELECT pid FROM pg_stat_activity WHERE usename = 'app' ORDER BY backend_start DESC LIMIT 1")
    kill -STOP "$frozen"
    ask 2 ok
    finish_run 0
}

@test "a server that accepts connections and says nothing is given up on" {
    query 'SELECT id FROM t WHERE id = $1' 'self in t' 'timeout: 1'
    frozen=$(head -n 1 "$PG_HOME/data/postmaster.pid")
    kill -STOP "$frozen"
    run -3 timeout 60 jlsift --rules rules.json --check
    contains "$output" "timeout expired"
}

@test "a slow query does not cost the time limit for each record" {
    query 'SELECT pg_sleep($1)' 'self in t' 'timeout: 0.4'
    seq 100 3000 >in.jsonl
    judge_file in.jsonl
    same "$status: $(tally)" "3: 2901 undecided"
    contains "$stderr" "table t: no answer within 0.4 s"
}

@test "a query that finds every key is warned of, and a misspelt column has the server's hint" {
    query 'SELECT EXISTS (SELECT FROM t WHERE id = $1)' 'self in t'
    judge 0
    contains "$stderr" "so every key is in the table"
    query 'SELECT prise FROM t WHERE id = $1' 'self in t'
    refused '"t.price"'
}

@test "libpq is loaded only for a table, and one that cannot be loaded is named" {
    : >libpq.so.5
    one_rule 'self == 7'
    LD_LIBRARY_PATH=$PWD judge 7
    same "$status: $(reasons)" "0: ok"
    query 'SELECT id FROM t WHERE id = $1' 'self in t'
    LD_LIBRARY_PATH=$PWD refused "PostgreSQL tables need libpq 14 or later" "$PWD/libpq.so.5"
}

is_sleeping() {
    [[ $(sql -c "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'") ]]
}

@test "a stop leaves slow queries undecided, and asks no more" {
    query 'SELECT id FROM t, pg_sleep(0.1) WHERE id = $1' 'self in t' 'timeout: 60'
    start_run
    ask 1 ok
    seq 2 400 >&"$feed_fd"
    eventually is_sleeping
    kill -TERM "$run_pid"
    finish_run 143
    same "$(grep -c 'no answer before the run was stopped' verdicts.jsonl)" 399
}
