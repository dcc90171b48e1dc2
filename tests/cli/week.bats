#!/usr/bin/env bats
# samples/week, against a real PostgreSQL that each test starts on loopback.

load common

# with_database COMMAND...: runs it beside a new server, which is removed afterwards.
with_database() {
    command -v pg_virtualenv >/dev/null || skip "no pg_virtualenv"
    compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || skip "no PostgreSQL server"
    unset "${!PG@}"
    local port
    port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    run -0 env -u TMPDIR PGPORT="$port" pg_virtualenv -t -i '-N -E UTF8 --no-locale' "$@" 3>&-
}

@test "the week loads each good answer once, and the replay loads what the fix lets in" {
    # shellcheck disable=SC2016
    with_database sh -ec '"$1/week/week.sh" week
        psql -XAtc "SELECT json_build_array(id, value) FROM tickets" >rows' sh "$SAMPLES"
    gzip -dc week/nights/*.gz | jq -cS '
        select(.stop == "stop") | [.ticket, (.answer | gsub("^```json|```$"; "") | fromjson?)]
        | select(.[1] | .summary and (.priority | type) == "number" and .refund <= .order_total)' |
        sort >good
    all=$(wc -l <good)
    mended=$(grep -c '"category":"subscription"' good)
    ((mended > 0))
    contains "$output" "After the nights: $((all - mended)) rows"
    contains "$output" "After the last night was run again: $((all - mended)) rows"
    contains "$output" '1. schema: enum at /category  [new]'
    contains "$output" "After the replay: $all rows"
    contains "$output" "of all lines: $mended mended, "
    jq -cS . rows | sort | cmp - good
    same "$(jlsift-report --json week/letters.jsonl | jq .letters)" \
        $(($(gzip -dc week/nights/*.gz | wc -l) - all))
}

@test "the load keeps awkward text and long numbers, and sets aside what jsonb cannot hold" {
    cat >in.jsonl <<'END'
{"a": "\\. \\N \"q\", 'x'); -- \t\n\u0001\u0002 é 😀"}
{"a": 9007199254740993.10}
{"a": "\u0000"}
{"a": 1e999999}
END
    jlsift -q --emit record -o accepted.jsonl in.jsonl
    # shellcheck disable=SC2016
    with_database sh -ec 'for night in first again; do psql -Xqf "$1/week/load.sql" <accepted.jsonl; done
        psql -XAtc "SELECT value FROM tickets" >rows
        psql -XAtc "SELECT record FROM tickets_set_aside" >aside' sh "$SAMPLES"
    same "$(sort rows)" "$(head -n 2 in.jsonl | sort)"
    same "$(sort aside)" "$(tail -n 2 accepted.jsonl | sort)"
}

@test "the load refuses bare values, which have no key" {
    # shellcheck disable=SC2016
    with_database sh -ec 'echo "{\"a\":1}" | { ! psql -Xqf "$1/week/load.sql"; }' sh "$SAMPLES"
    contains "$output" "sift with --emit record"
}

@test "a night's job that is killed again and again ends as an undisturbed one, and loads each row once" {
    local compressors=(cat gzip) name i
    ! has_feature ZSTD || compressors+=(zstd)
    ! has_feature LZMA || compressors+=("xz -0")
    ! has_feature BZIP2 || compressors+=("bzip2 -1")
    echo '{"properties":{"n":{"not":{"multipleOf":200}}}}' >schema.json
    for i in {0..39}; do
        mkdir -p archives/day$((i % 4))
        seq $((i * 400 + 1)) $((i * 400 + 400)) | sed 's/.*/{"n":&}/' |
            ${compressors[i % ${#compressors[@]}]} >archives/day$((i % 4))/"part$i"
    done
    for name in calm killed; do
        mkdir $name
        local job=(jlsift -s schema.json -O "$name/clean" -r "$name/bad" -d "$name/bad" --max-bad 1%
            --summary "$name/night.json" --emit record archives/)
        [[ $name == killed ]] || "${job[@]}"
    done
    run -0 "$TOOLS/kill-and-rerun.py" 1 0.004 "${job[@]}"
    ((output >= 3))
    diff -r calm/clean killed/clean
    same "$(find killed -name '.*' -printf '%f')" .jlsift-manifest
    same "$(jq .complete killed/night.json)" true
    # An input that was begun twice has its letters twice, with the same keys.
    cmp <(sort calm/bad) <(jq -Rr 'select(fromjson?)' killed/bad | sort -u)
    # shellcheck disable=SC2016
    with_database sh -ec 'jlsift killed/clean | psql -Xqf "$1/week/load.sql"
        psql -XAtc "SELECT count(*), count(DISTINCT value) FROM tickets" >rows' sh "$SAMPLES"
    same "$(<rows) $(jlsift killed/clean | wc -l)" "15920|15920 15920"
}
