#!/usr/bin/env bats
# A whole night's job: folders, --atomic, --output-dir and the gates.
# shellcheck disable=SC2154  # bats sets stderr

load fault

NIGHT=(jlsift -s schema.json -O clean -r bad -d bad --summary night.json)

good() {
    seq "$1" "$2" | sed 's/.*/{"n":&}/'
}

make_archives() {
    mkdir -p archives/{01,02}
    good 1 3 | gzip >archives/01/a.gz
    good 4 6 | gzip >archives/02/a.gz
    good 7 9 >archives/plain.jsonl
}

inputs() {
    jq -r ".inputs[] | $1" night.json | xargs
}

listing() {
    find "$1" -type f -printf '%P\n' | LC_ALL=C sort | xargs
}

@test "a folder is its files at any depth, in sorted order, without hidden names or linked folders" {
    mkdir -p logs/{a,.hidden} elsewhere
    for name in b a/z a.x B .dot .hidden/h ../elsewhere/e; do echo 1 >logs/$name; done
    ln -s ../elsewhere logs/folder-link
    ln -s ../elsewhere/e logs/file-link
    for operand in logs logs/ logs//; do
        same "$(jlsift --all $operand | jq -r .source | xargs)" \
            "logs/B logs/a.x logs/a/z logs/b logs/file-link"
    done
    ln -s logs named-link
    same "$(jlsift named-link | wc -l)" 5
}

@test "a folder's pipes are passed over and its broken links are unreadable, each with a message" {
    mkdir logs empty
    mkfifo logs/pipe
    ln -s nowhere logs/broken
    run -3 jlsift logs empty
    contains "$output" "logs/pipe is not a regular file"
    contains "$output" "logs/broken: No such file"
    contains "$output" "the folder empty holds no files"
}

@test "the run's own outputs are not read back from a folder" {
    mkdir logs
    cp in logs/in
    for _ in first again; do
        jlsift -s schema.json -r logs/bad -d logs/bad --summary logs/night.json logs >logs/good 2>logs/err
    done
    same "$(jq -c '[.lines, .inputs[].source]' logs/night.json)" '[6,"logs/in"]'
    rm logs/{good,err}
    cd logs
    for _ in first again; do jlsift --redo -O clean -d bad --summary night.json .; done
    same "$(listing clean)" ".jlsift-manifest in"
}

@test "--atomic replaces -o only when the status is 0, and keeps its mode and its link" {
    echo old >kept
    chmod 640 kept
    ln -s kept good
    run -1 jlsift --atomic -o good -d dead --max-bad 1 in
    contains "$output" "good was not written"
    run -3 jlsift --atomic -o good -d dead in missing
    run -1 jlsift --atomic -o good -d dead --min-lines 7 in
    run -2 jlsift --atomic -o good -d dead --summary /dev/full in
    run -143 signalled TERM write 1 jlsift --atomic -o good -d dead in
    same "$(<good)" old
    jlsift --atomic -o good -d dead --summary night.json in
    same "$(wc -l <kept) $(stat -c %a kept) $(readlink good)" "4 640 kept"
    same "$(jq -c '[.complete, .status]' night.json)" "[true,0]"
    same "$(find . -name '.*.part')" ""
}

@test "--atomic needs a file, which one run at a time may write" {
    run -2 jlsift --atomic in
    contains "$output" "--atomic needs -o"
    run -2 jlsift --atomic -o /dev/null in
    mkfifo slow
    jlsift --atomic -o good slow 3>&- &
    exec 7>slow
    run -2 jlsift --atomic -o good in
    contains "$output" "another run is writing good"
    echo 1 >&7
    exec 7>&-
    ends_with_status 0
    same "$(<good)" 1
}

@test "a mistyped input does not empty -o" {
    echo old >good
    run -3 jlsift -o good typo
    same "$(<good)" old
    contains "$output" "good is left as it was"
}

@test "a killed run leaves a summary that says that it did not finish" {
    echo '{"an":"older and much longer summary"}' >night.json
    mkfifo slow
    jlsift --summary night.json slow 3>&- &
    exec 7>slow
    kill -9 $!
    ends_with_status 137
    same "$(jq -c '[.kind, .complete, .status]' night.json)" '["summary",false,2]'
}

@test "-O refuses to replace a queue in its folder, even in one that is new" {
    echo oops >bad.jsonl
    run -2 jlsift -O ./new/ -d new/bad.jsonl bad.jsonl
    contains "$output" 'would replace ./new/bad.jsonl, which this run writes'
}

@test "a run that cannot start does not leave last night's summary standing" {
    echo '{}' >line
    echo '{' >broken.json
    jlsift --summary night.json line
    run -2 jlsift -s broken.json --summary night.json line
    same "$(jq -c '[.status, .complete, .lines]' night.json)" '[2,false,0]'
    run -0 jlsift-report night.json
    jlsift -O sifted --summary night.json line
    run -2 jlsift -O sifted --summary night.json ./line
    same "$(jq .status night.json)" 2
    run -2 jlsift -s broken.json --summary broken.json line
    same "$(<broken.json)" '{'
    jlsift --all line | cat night.json - | tee mixed >before
    run -2 jlsift -r mixed --summary mixed line
    cmp mixed before
}

@test "the summary has the status, the bytes, and seconds unless the clock is fixed" {
    run -1 jlsift --summary night.json in
    same "$(jq -c '[.status, .bytes, .seconds]' night.json)" "[1,$(wc -c <in),null]"
    env -u SOURCE_DATE_EPOCH jlsift -d dead --summary night.json in
    same "$(jq -c '[.status, (.seconds | type)]' night.json)" '[0,"number"]'
}

@test "-O gives each input an output at its own path, compressed as the input was" {
    make_archives
    good 10 12 | gzip >misnamed.jsonl
    run -0 "${NIGHT[@]}" archives/ ./misnamed.jsonl
    same "$output" ""
    same "$(listing clean)" ".jlsift-manifest 01/a.gz 02/a.gz misnamed.jsonl plain.jsonl"
    same "$(zcat clean/0?/a.gz && cat clean/plain.jsonl && zcat <clean/misnamed.jsonl)" "$(good 1 12)"
    same "$(inputs .output)" "clean/01/a.gz clean/02/a.gz clean/plain.jsonl clean/misnamed.jsonl"
}

@test "-O withholds just the outputs of inputs that would fail alone" {
    make_archives
    cp in archives/dirty
    good 1 1000 | gzip | head -c -8 >archives/cut.gz
    : >archives/empty.gz
    : >archives/empty.jsonl
    run -3 "${NIGHT[@]}" --max-bad 50% archives
    contains "$output" "archives/dirty: 4 of 6 lines were not accepted"
    contains "$output" "clean/cut.gz was not written"
    same "$(listing clean)" ".jlsift-manifest 01/a.gz 02/a.gz empty.jsonl plain.jsonl"
    same "$(inputs 'select(.withheld) | .source, .status')" \
        "archives/cut.gz damaged archives/dirty ok archives/empty.gz damaged"
    rm archives/*.gz
    run -1 "${NIGHT[@]}" --max-bad 50% archives
}

@test "an empty file with a compressed name draws a warning, and under --atomic is damaged" {
    : >empty.gz
    run -0 jlsift -q empty.gz
    contains "$output" "warning: empty.gz: it is empty"
    run -3 jlsift --atomic -o good empty.gz
    [[ ! -e good ]]
}

@test "-O skips an input until its size, time, contract or form changes, or its output is gone" {
    make_archives
    "${NIGHT[@]}" archives
    "${NIGHT[@]}" --label night=2 --min-lines 9 archives/
    same "$(inputs '.status, .records') $(jq .lines night.json)" "skipped 3 skipped 3 skipped 3 0"
    run -1 "${NIGHT[@]}" --min-lines 10 archives

    touch -r archives/plain.jsonl stamp
    good 10 10 >>archives/plain.jsonl
    touch -r stamp archives/plain.jsonl
    touch archives/01/a.gz
    "${NIGHT[@]}" archives
    same "$(inputs .status)" "ok skipped ok"
    rm clean/02/a.gz
    "${NIGHT[@]}" archives
    same "$(inputs .status)" "skipped ok skipped"
    for change in --redo --strict --emit=record; do
        "${NIGHT[@]}" archives
        "${NIGHT[@]}" $change archives
        same "$(inputs .status)" "ok ok ok"
    done
}

@test "-O keeps a failed input's older output, and names it as stale until the input is good" {
    make_archives
    "${NIGHT[@]}" archives
    good 1 99 | gzip | head -c -4 >archives/01/a.gz
    for _ in first again; do
        run -3 "${NIGHT[@]}" archives
        contains "$output" "clean/01/a.gz is stale"
        same "$(inputs '.stale // empty')" clean/01/a.gz
        same "$(zcat clean/01/a.gz)" "$(good 1 3)"
    done
}

@test "-O stops before it writes, rather than replace another source's output or a file in use" {
    make_archives
    run -2 "${NIGHT[@]}" archives/01 archives/02
    contains "$output" "would both be written to clean/a.gz"
    [[ ! -e clean && ! -e bad && ! -e night.json ]]
    "${NIGHT[@]}" archives/01
    run -2 "${NIGHT[@]}" --redo archives/plain.jsonl archives/02
    contains "$output" "clean/a.gz was made from archives/01/a.gz"
    same "$(listing clean) $(zcat clean/a.gz)" ".jlsift-manifest a.gz $(good 1 3)"
    run -2 jlsift -O archives archives
    contains "$output" "which this run uses"
    run -2 jlsift -O . -d plain.jsonl archives
    contains "$output" "which this run writes"
    touch 01
    run -2 jlsift -O other archives 01
    contains "$output" "would both be written to other/01"
}

@test "-O takes names that are not UTF-8" {
    mkdir $'old\xff'
    echo 1 >$'old\xff/caf\xe9'
    for _ in first again; do jlsift -O clean --summary night.json $'old\xff'; done
    same "$(inputs .status) $(<$'clean/caf\xe9')" "skipped 1"
}

@test "-O refuses what it cannot do" {
    run -2 jlsift -O clean <in
    contains "$output" "cannot read standard input"
    for other in -ogood --all "--id /id --requests /dev/null"; do
        # shellcheck disable=SC2086  # some are several words
        run -2 jlsift -O clean $other in
    done
    run -2 jlsift --redo in
    mkdir clean
    run -2 flock clean jlsift -O clean in
    contains "$output" "another run is writing to clean"
}

@test "-O gives the same outputs and summary with any number of threads, and letters may go to -" {
    mkdir archives
    for i in {1..12}; do numbered 1 $((i * i * 40)) | gzip >"archives/$i.gz"; done
    for jobs in 1 5; do
        rm -rf clean
        jlsift -j$jobs -s schema.json -O clean -r - -d - --summary night.json archives | sort >letters
        cat letters night.json clean/.jlsift-manifest <(zcat clean/*) >all$jobs
    done
    cmp all1 all5
    same "$(zcat clean/* | grep -c verdict)" 0
}

@test "--fail-fast stops reading, even from a pipe that stays open" {
    numbered 1 60000 >many
    for jobs in 1 4; do
        run -1 jlsift -j$jobs -o good$jobs -d /dev/null --max-bad 5 --fail-fast --summary night.json many in
    done
    contains "$output" "the rest was not read"
    cmp good1 good4
    same "$(jq -c '[.complete, .status, .lines < 3000, .inputs[].status, .inputs[0].lines == .lines]' night.json)" \
        '[false,1,true,"interrupted",true]'
    mkfifo endless
    exec 7<>endless
    cat in >&7
    run -1 jlsift -d dead --max-bad 0 --fail-fast endless
    run -2 jlsift --max-bad 1% --fail-fast in
    run -2 jlsift --fail-fast in
}

@test "under -O, --fail-fast gives up only the input that is past --max-bad" {
    make_archives
    numbered 1 60000 >archives/00
    run -1 "${NIGHT[@]}" -j1 --max-bad 5 --fail-fast archives
    same "$(inputs .status) $(jq .complete night.json)" "interrupted ok ok ok false"
}

@test "--unique goes by JSON's equality, and by accepted records alone" {
    printf '%s\n' '{"id":7}' '{"id":7,"n":1}' '{"id":"7","n":1}' '{"id":70e-1,"n":1}' \
        '{"id":{"a":1,"b":[2]},"n":1}' '{"id":{"b":[2.0],"a":1},"n":1}' \
        '{"n":1}' '{"n":1}' '{"id":null,"n":1}' '{"id":null,"n":1}' >ids
    jlsift -s schema.json --unique /id --all ids >records
    same "$(jq -r '.reason // "ok"' records | xargs)" "schema ok ok duplicate-id ok duplicate-id ok ok ok ok"
    same "$(jq -c 'select(.line == 4).errors[] | [.path, .got]' records)" '["/id",7]'
}

@test "--unique holds across inputs and threads, but under -O within an input" {
    good 1 30000 | tee a >b
    same "$(jlsift -j4 --unique /n -r dup a b | cmp - a && wc -l <dup)" 30000
    jlsift --unique /n -O clean a b
    cmp b clean/b
}

@test "replay and retry learn --unique values from accepted records, wherever those stand" {
    printf '%s\n' '{"id":1,"n":1}' '{"id":1,"n":0}' '{"id":2,"n":0}' >ids
    jlsift -s schema.json --unique /id --emit record -o good -r bad ids
    run -0 --separate-stderr jlsift -q --replay --force --unique /id --all bad good
    same "$(jq -r '.reason // "ok"' <<<"$output" | xargs)|$stderr" "duplicate-id ok|"
    run -0 jlsift -q --replay --force --unique /id bad
    contains "$output" "--unique does not know what earlier runs accepted"

    echo '{}' >lenient.json
    run -0 --separate-stderr jlsift-retry -q -s lenient.json --unique /id --command false --all bad good
    same "$(jq -r '.reason // "ok"' <<<"$output" | xargs)|$stderr" "duplicate-id ok ok|"
    run -0 jlsift-retry -q -s lenient.json --unique /id --command false bad
    contains "$output" "--unique does not know"
}

@test "--source warns when there is no standard input to name" {
    run -0 jlsift --source nightly -d dead -o good in
    contains "$output" "--source names standard input"
}

@test "the cases of archives and ids give their results" {
    need_feature ZSTD
    need_feature LZMA
    "$TOOLS/cases.py" "$ROOT/tests/cases/inputs.jsonl" --skip='--frame|--each'
}

@test "compressed data after plain lines draws a warning, and under -O is damage" {
    for count in 1 900; do
        { good 1 3 && good 1 $count | gzip; } >joined
        run -0 jlsift -d dead -o good joined
        contains "$output" "warning: joined: compressed data follows plain lines"
        run -3 jlsift -d dead -O clean joined
        [[ ! -e clean/joined ]]
    done
}

@test "a --unique pointer that names nothing draws a warning" {
    good 1 3 >lines
    run -0 jlsift --unique /m -o good lines
    contains "$output" "no accepted record has a value at /m"
}
