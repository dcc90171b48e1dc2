#!/usr/bin/env bats
# gzip, zstd, xz and bzip2, against the archives of their own tools. tests/unit/decoder.c tries
# every cut.
# shellcheck disable=SC2317  # each_codec calls the functions

load common

records() {
    seq "$1" "$2" | sed 's/.*/{"n":&}/'
}

# each_codec FUNCTION: calls it with the tool and the suffix of each codec that is built in.
each_codec() {
    "$1" gzip gz
    if has_feature ZSTD; then "$1" zstd zst; fi
    if has_feature LZMA; then "$1" xz xz; fi
    if has_feature BZIP2; then "$1" bzip2 bz2; fi
}

@test "each format is known by its content, with any number of frames, and padding" {
    check() {
        { records 1 2 | $1; : | $1; printf '{"n"' | $1; echo ':3}' | $1; head -c 512 /dev/zero; } >in.txt
        run -0 jlsift in.txt - < <(records 4 50000 | $1)
        same "$output" "$(records 1 50000)"
    }
    each_codec check
}

@test "jlsift-report reads each format too" {
    echo '{' | jlsift -d dead
    check() {
        same "$($1 <dead | jlsift-report --json)" "$(jlsift-report --json <dead)"
    }
    each_codec check
}

@test "zstd's skippable frames, long windows and pzstd's archives are read" {
    need_feature ZSTD
    { printf '\x5e\x2a\x4d\x18\4\0\0\0000\n0\n'; records 1 2 | zstd --long=30; records 3 4 | pzstd -qc; } >in
    run -0 jlsift in
    same "$output" "$(records 1 4)"
}

@test "a frame that asks for a window past the limit is refused" {
    need_feature ZSTD
    run -3 jlsift < <(printf '\x28\xb5\x2f\xfd\0\xb0\1\0\0')
    contains "$output" "it asks for a window of more than 2 GiB"
}

@test "after a frame that was cut, the next is read, and no line is made up" {
    check() {
        records 1 3 | $1 >in
        records 4 200000 | $1 -1 >second
        head -c "$(($(wc -c <second) / 2))" second >>in
        size=$(wc -c <in)
        held=$({ $1 -dc <in 2>/dev/null || :; } | grep -c '}$')
        records 300001 301000 | $1 >>in
        run -3 jlsift -o out -d dead --summary summary in
        contains "$output" "the $1 archive is damaged at its byte $size: it is cut off"
        same "$(jq '.inputs[0].unverified_from' summary)" 4
        kept=$(($(wc -l <out) - 1000))
        ((kept >= held))
        cmp out <(records 1 "$kept" && records 300001 301000)
    }
    each_codec check
}

@test "the ends of two lines are not joined across bytes of another kind" {
    check() {
        run -3 jlsift -o out -d "dead.$1.jsonl" < <(printf '1\n[2' | $1; echo garbage; printf '3]\n4\n' | $1)
        contains "$output" "is not $1; 8 of its bytes had to be passed over"
        same "$(cat out; jq -r .raw "dead.$1.jsonl")" $'1\n4\n[2\n3]'
    }
    each_codec check
}

@test "a zstd frame with a wrong checksum loses no line, and one with none vouches for none" {
    need_feature ZSTD
    { records 1 2 | zstd; records 3 4 | zstd --no-check; records 5 6 | zstd | head -c -4; printf 'BAD!'; } >in
    run -3 jlsift -o out --summary summary in
    contains "$output" "its checksum is wrong"
    same "$(cat out)" "$(records 1 6)"
    same "$(jq '.inputs[0].unverified_from' summary)" 3
}

@test "each frame of a pipe is answered as it comes" {
    check() {
        mkfifo "$1.pipe"
        jlsift "$1.pipe" >"$1.out" 3>&- &
        exec 4>"$1.pipe"
        echo 1 | $1 >&4
        eventually test -s "$1.out"
        exec 4>&-
        wait $!
    }
    each_codec check
}

@test "an archive within an archive is named" {
    need_feature LZMA
    run -3 jlsift < <(echo 1 | gzip | xz)
    same "$output" "jlsift: -: it is compressed twice; pipe it through xz -dc"
}

@test "the name's suffix chooses the format, and the bytes do not depend on --jobs" {
    records 1 20000 >in
    check() {
        jlsift -j1 -o "one.$2" in
        jlsift -j4 -o "four.${2^^}" in
        cmp "one.$2" "four.${2^^}"
        $1 -dc "one.$2" | cmp - in
        jlsift -o "empty.$2" </dev/null
        $1 -t "empty.$2"
    }
    each_codec check
}

@test "a disk that fills leaves a zstd archive of whole frames, and those of whole lines" {
    need_feature ZSTD
    seq -f '"%0100g"' 130000 >in
    jlsift -o whole.zst in
    zstd -dc whole.zst | cmp - in
    run -2 prlimit --fsize="$(($(wc -c <whole.zst) / 2))" jlsift -o part.zst in
    zstd -dc part.zst >part
    [[ -s part ]]
    head -n "$(wc -l <part)" in | cmp - part
}

@test "a build without a library names it, for an input and for an output" {
    ! has_feature ZSTD || skip "built with ZSTD"
    run -3 jlsift < <(echo 1 | zstd)
    contains "$output" "zstd needs libzstd, and this program was built without it"
    run -2 jlsift -o out.zst </dev/null
    contains "$output" "zstd needs libzstd"
    [[ ! -e out.zst ]]
}
