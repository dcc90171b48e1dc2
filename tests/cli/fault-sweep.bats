#!/usr/bin/env bats
# The Nth allocation, read, write or close fails, for every N in a small run. See tools/sweep.py.

load fault

sweep() {
    need_preloading
    for call in ${CALLS:-allocate read write close}; do
        "$TOOLS/sweep.py" "$FAILING" "$call" "$@"
    done
}

@test "jlsift, with every kind of output" {
    { echo "{'n':7}"; printf '%70000s\n' x; echo '{"n":9}'; } | gzip >more.gz
    sweep jlsift -s schema.json --repair --max-line 1K -o out/good.gz -r out/rejected -d out/dead \
        --audit out/audit --spill out/spill --summary out/run.summary in more.gz
}

@test "jlsift, with a folder in and a folder out" {
    mkdir -p archives/day
    gzip <in >archives/day/a.gz
    cp in archives/b
    sweep jlsift -j1 --unique /n -O out/clean -r out/bad -d out/bad --summary out/run.summary archives
}

@test "jlsift --atomic" {
    sweep jlsift --atomic -o out/good.gz -d out/dead --summary out/run.summary in
}

@test "jlsift, on threads" {
    seq 3000 | sed 's/$/                /; 1500s/^/x/' >many
    sweep jlsift -j3 -o out/good -d out/dead many
}

@test "jlsift, with the libraries behind patterns, formats, references and numbers" {
    need_feature IDN2
    cat >libraries.json <<'END'
{"$id": "https://example.org/a/b", "$defs": {"word": {"pattern": "^(\\p{L}|-)+(?<!-)$"}},
 "properties": {"word": {"$ref": "../a/b#/$defs/word"}, "link": {"format": "iri"},
                "host": {"format": "idn-hostname"}, "regex": {"format": "regex"},
                "price": {"multipleOf": 0.123456789012345678901}}}
END
    cat >lines <<'END'
{"word":"naïve","link":"https://example.org/é/a?b","host":"bücher.example","regex":"a(b|c)","price":246913578024691357802}
{"word":"wrod-","link":"a b","host":"-é","regex":"(","price":1e40}
END
    CALLS=allocate sweep jlsift --all -s libraries.json lines
}

@test "jlsift, with a provider's batch" {
    batch=$SAMPLES/batch
    sweep jlsift --all -s "$batch/schema.json" --provider openai --repair \
        --requests "$batch/requests.jsonl" "$batch/results.jsonl"
}

@test "jlsift, with rules, tables and fills" {
    orders=$SAMPLES/orders
    head -n 4 "$orders/orders.jsonl" >few
    sweep jlsift --all -s "$orders/schema.json" --rules "$orders/rules.json" few
}

@test "jlsift --replay" {
    make_records
    sweep jlsift --replay --force -d out/dead letters
}

@test "jlsift-report" {
    make_records
    sweep jlsift-report --html out/page --json letters
    sweep jlsift-report --raw letters
}

@test "jlsift-infer" {
    CALLS='allocate read' sweep jlsift-infer in
}

@test "jlsift-eval" {
    make_records
    echo '{"expected":{"n":"É"}}' >>gold
    sweep jlsift-eval --gold gold --normalize --classes /n --baseline records records
}
