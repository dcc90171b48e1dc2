#!/usr/bin/env bats
# samples/spark/sift.py on two executors, against one jlsift process. Run by `make check-spark`.
# A cluster is slow to start, so the first tests share one run.
# shellcheck disable=SC2016  # $ref is JSON Schema's

load ../cli/common

PATH=${PYSPARK_PREFIX:+$PYSPARK_PREFIX/bin:}$PATH

# A local cluster works inside SPARK_HOME, so it gets a home of its own.
configure_spark() {
    local installed brief_jvm='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'
    installed=$(python3 -c 'import pyspark; print(pyspark.__path__[0])')
    export SPARK_HOME=$PWD/spark SPARK_CONF_DIR=$PWD/spark/conf SPARK_LOCAL_IP=127.0.0.1
    mkdir -p spark/conf spark/events
    ln -s "$installed"/{bin,jars,python} spark
    cat >spark/conf/spark-defaults.conf <<END
spark.master local-cluster[2,1,512]
spark.driver.memory 512m
spark.executor.memory 512m
spark.driver.extraJavaOptions $brief_jvm
spark.executor.extraJavaOptions $brief_jvm
spark.cores.max 2
spark.scheduler.minRegisteredResourcesRatio 1
spark.scheduler.maxRegisteredResourcesWaitingTime 300s
spark.task.maxFailures 1
spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version 2
spark.ui.enabled false
spark.log.level ERROR
spark.eventLog.enabled true
spark.eventLog.dir $PWD/spark/events
spark.eventLog.compress false
spark.eventLog.rolling.enabled false
END
}

# The rule `witness` notes each value that it sees, and the libraries that its jlsift has loaded.
# At a value with "kill" it kills that jlsift, and at one with "starve" it lets it write no file.
write_contract() {
    mkdir -p contract/{schemas,parts,tables}
    echo '{"type":"object","properties":{"qty":{"$ref":"../parts/qty.json"}}}' \
        >contract/schemas/item.json
    echo '{"type":"integer","minimum":1}' >contract/parts/qty.json
    printf 'sku\nA\nB\n' >catalog.csv
    ln -s "$PWD/catalog.csv" contract/tables
    cat >contract/rules.json <<'END'
{"tables": {"catalog": {"file": "tables/catalog.csv", "key": "sku"},
            "never_asked": {"postgres": "host=/nonexistent", "query": "SELECT $1"}},
 "rules": [{"name": "known_sku", "check": "!has(self.sku) || self.sku in catalog"},
           {"name": "known_user", "check": "!has(self.user) || self.user in never_asked"},
           {"name": "zoned", "check": "now.getHours('Asia/Tokyo') == (now.getHours() + 9) % 24"},
           {"name": "witness", "command": ["./witness"]}]}
END
    cat >contract/witness <<END
#!/bin/bash
while read -r line; do
    echo "\$line" >>"$PWD/seen"
    [[ \$line == *libraries* ]] && grep -o '/.*\.so.*' /proc/\$PPID/maps >"$PWD/libraries"
    [[ \$line == *kill* ]] && kill -KILL \$PPID
    [[ \$line == *starve* ]] && prlimit --pid \$PPID --fsize=100
    echo '{"ok":true}'
done
END
    chmod +x contract/witness
}

write_inputs() {
    mkdir -p in/day=1/_deep
    {
        printf '\xef\xbb\xbf{"qty":1,"sku":"A"}\r\n\n \t\r\n\xef\xbb\xbf{"qty":-2}\n'
        printf '{"sku":"Z"}\n{"sku":"\xff\xfe"}\n{"qty":\r2}\n{"qty":1}\r{"qty":2}\r\r\n'
        printf '\0\0\0{"qty":3}\n{"a":"\\u0000 \xe2\x80\xa8 \xc2\x85 \xf0\x9f\x98\x80\\t"}\n'
        printf '{"a":"\\ud83d"}\n{"libraries":1.10e400,"verdict":"rejected"}\n{"qty":"\xe2\x82'
    } >in/bytes.jsonl
    printf '{"qty":1}\n' | iconv -t UTF-16 >in/utf-16.jsonl
    : >in/empty.jsonl

    # More than a pipe holds, in both directions.
    seq -f '{"qty":-%g,"note":"a line of some length, to fill the pipes"}' 3000 >in/large.jsonl
    { gzip <in/bytes.jsonl && printf '\n{"qty":4}\n' | gzip; } >in/members.log
    gzip <in/large.jsonl | head -c 500 >in/cut.gz
    { echo '{"qty":5}' | gzip && echo garbage && echo '{"qty":6}' | gzip; } >in/garbage.gz
    echo '<html>404</html>' >in/page.gz
    local compressor
    for compressor in zstd xz bzip2; do
        printf '{"qty":8}\n{"qty":-8}\n' | $compressor >in/by-$compressor
    done

    local name
    for name in .hidden _SUCCESS day=1/_deep/a 'a,b 09:30 %20 #?' '[x]{y}*\z' $'é\n"\'$(id)'; do
        printf '{"qty":7}\n{"qty":0}\n' >"in/$name"
    done
}

CONTRACT=(-s schemas/item.json --rules rules.json)

# job OUTPUT ARGUMENT...
job() {
    spark-submit "$SAMPLES/spark/sift.py" --contract contract --summary "$1.json" --output "$@"
}

# records FOLDER [STREAM]: the committed ones, in the order of their bytes.
records() {
    (cd "$1" && find . -path "./stream=${2:-[ard]*}/part-*" -exec cat {} +) | LC_ALL=C sort
}

# nothing_committed OUTPUT. A task that was still running may leave _temporary, which readers skip.
nothing_committed() {
    same "$(find . -maxdepth 2 -path "./$1[./]*" ! -name _temporary)" ""
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    configure_spark
    write_contract
    write_inputs

    local files status=0
    readarray -d '' files < <(find "$PWD/in" -type f -print0 | LC_ALL=C sort -z)
    (cd contract && jlsift --all "${CONTRACT[@]}" --summary ../one.json "${files[@]}") \
        >one.jsonl || status=$?
    same $status 3
    mv seen one.seen

    job 'out [1]' "$PWD/in" -- "${CONTRACT[@]}" >messages 2>&1 || echo $? >status
    [[ -e 'out [1]/_SUCCESS' ]] || { cat messages && false; }
    mv seen spark.seen
    mv libraries spark.libraries
    mv spark/events/* events.jsonl
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

@test "each stream has, byte for byte, the records of one process" {
    for verdict in accepted rejected dead-letter; do
        grep -a "^{\"jlsift\":1,\"verdict\":\"$verdict\"" one.jsonl | LC_ALL=C sort >expected
        [[ -s expected ]]
        records 'out [1]' $verdict | diff expected -
    done
}

@test "the counts add up to those of one process" {
    same "$(jq -S 'del(.options)' 'out [1].json')" "$(jq -S 'del(.options)' one.json)"
    same "$(jq -c '[(.inputs | length), .rules.known_sku]' 'out [1].json')" '[17,2]'
}

@test "damaged archives are named, and make the status 3" {
    same "$(<status)" 3
    contains "$(<messages)" "jlsift: $PWD/in/cut.gz: "
    contains "$(<messages)" "jlsift: $PWD/in/garbage.gz: "
}

@test "two executors on loopback share the files, and judge each line once" {
    same "$(jq -sc 'map(select(.Event == "SparkListenerTaskEnd" and ."Stage ID" == 0)."Task Info")
        | [length, (map(."Executor ID") | unique), (map(.Host) | unique)]' events.jsonl)" \
        '[17,["0","1"],["127.0.0.1"]]'
    diff <(sed 's/,"jlsift_seq":.*//' one.seen | sort) <(sed 's/,"jlsift_seq":.*//' spark.seen | sort)
}

@test "an executor loads no library but the shipped ones" {
    contains "$(<spark.libraries)" /program/libyajl.so
    contains "$(<spark.libraries)" /program/libpq.so
    run -1 grep -v /jlsift-bundle.tar.gz/program/ spark.libraries
}

@test "a rerun in other tasks has the same keys, and --max-bad makes the status 1" {
    unset SOURCE_DATE_EPOCH
    run -1 job again --tasks 2 "$PWD/in/"{bytes.jsonl,day=1/,.hidden,.hidden,_SUCCESS} \
        -- "${CONTRACT[@]}" --max-bad 0
    same "$(records again | jq -r .key | sort)" "$(jq -r \
        'select(.source | test("/(bytes.jsonl|_deep/a|.hidden|_SUCCESS)$")).key' one.jsonl | sort)"
    same "$(records again | jq -s 'map(.time) | unique | length')" 1
}

@test "values are framed, and each is checked by its tag's schema" {
    echo '{"rows":[{"kind":"item","qty":1},
                   {"kind":"item","qty":0}, {"kind":"other"}]}' | zstd >rows.zst
    local options=(-s schemas --tag /kind --each /rows --min-lines 3)
    job tagged "$PWD/rows.zst" -- "${options[@]}"
    same "$(records tagged | jq -r .verdict | xargs)" "accepted rejected rejected"
    same "$(records tagged)" \
        "$(cd contract && jlsift --all "${options[@]}" "$OLDPWD/rows.zst" | LC_ALL=C sort)"
}

# Of three tasks on two executors, the last starts only when another has finished.
@test "when jlsift is killed the task fails, and nothing is committed" {
    printf '{"qty":1}\n{"kill":1}\n' >fatal.jsonl
    run -2 job killed in/.hidden in/large.jsonl fatal.jsonl -- "${CONTRACT[@]}"
    contains "$output" "Job aborted due to stage failure"
    contains "$output" "jlsift ended with signal 9 on 'fatal.jsonl'"
    nothing_committed killed
}

@test "status 2 fails the task too, with jlsift's message" {
    echo '{"starve":1}' >fatal.jsonl
    run -2 job starved fatal.jsonl -- "${CONTRACT[@]}"
    contains "$output" "Job aborted due to stage failure"
    contains "$output" "jlsift ended with status 2 on 'fatal.jsonl'"
    contains "$output" "File too large"
    nothing_committed starved
}

# refused MESSAGE ARGUMENT...: without spark-submit, since no cluster is reached.
refused() {
    local said status=0 clusters
    clusters=$(ls spark/events)
    said=$(python3 "$SAMPLES/spark/sift.py" --output never --summary never.json "${@:2}" 2>&1) ||
        status=$?
    same $status 2
    contains "$said" "$1"
    nothing_committed never
    same "$(ls spark/events)" "$clusters"
}

@test "what cannot work is refused before a cluster starts" {
    mkdir latin-1 nothing unmounted
    ln -s absent unmounted/archive.gz
    touch latin-1/$'caf\xe9'
    refused qty.json --contract contract/schemas in -- -s item.json
    refused "name the inputs before --" --contract contract in -- rules.json
    refused "--spill cannot be used" --contract contract in -- --spill=long
    refused "not UTF-8: b'$PWD/latin-1/caf\\xe9'" --contract contract latin-1
    refused "-j cannot be used" --contract contract in -- -j2
    refused "-j cannot be used" --contract contract in -- -qj2
    refused "--unique cannot be used" --contract contract in -- --unique /id
    refused "--fail-fast cannot be used" --contract contract in -- --max-bad 0 --fail-fast
    refused "-O cannot be used" --contract contract in -- -Oclean
    refused "--tools needs a path" --contract contract in -- --tools /tools.json
    refused "--refs needs a path" --contract contract in -- --refs=https://example.com/=/schemas
    refused "--check cannot be used" --contract contract in -- "${CONTRACT[@]}" --check
    refused "-s needs a path relative" --contract contract in -- -s "$PWD/contract/parts/qty.json"
    refused "--rules needs a path" --contract contract in -- --rules="$PWD/contract/rules.json"
    refused "archive.gz is a broken link" --contract contract unmounted
    refused "no files in nothing" --contract contract nothing
    refused "name a new file" --contract contract --summary catalog.csv in
    refused "--tasks must be" --contract contract --tasks 0 in
    refused absent --contract contract in absent
}
