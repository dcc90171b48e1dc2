#!/usr/bin/env bats
# Inputs: files, pipes, gzip and its damage, and lines that are too long.

load common

records() {
    seq "$1" "$2" | sed 's/.*/{"n":&}/'
}

long_line() {
    printf '{"s":"%s"}\n' "$(head -c "$1" /dev/zero | tr '\0' x)"
}

has_lines() {
    [[ $(wc -l <"$2") -ge $1 ]]
}

@test "line ends, blank lines and byte-order marks give the same values" {
    printf '\xef\xbb\xbf{"a": 1.50}\r\n\r\n \t\n\xef\xbb\xbf[2]\n3' >in
    run -0 jlsift --summary summary in
    same "$output" $'{"a": 1.50}\n[2]\n3'
    same "$(jq -c '[.lines, .blank, .accepted]' summary)" "[5,2,3]"
}

@test "gzip is known by its content, in files and on standard input, with many members" {
    { records 1 2 | gzip; : | gzip; records 3 4 | gzip; head -c 512 /dev/zero; } >archive.txt
    records 5 6 >plain.gz
    run -0 jlsift archive.txt plain.gz - < <(records 7 8 | gzip)
    same "$output" "$(records 1 8)"
}

@test "a line may run from one member into the next" {
    run -0 jlsift < <(printf '{"a":' | gzip; echo '1}' | gzip)
    same "$output" '{"a":1}'
}

@test "a cut archive gives its lines, a message, the next file and status 3" {
    records 1 20000 | gzip | head -c 20000 >cut.gz
    records 1 1 >next
    run -3 jlsift -o out -d dead --summary summary cut.gz next
    contains "$output" "cut.gz: the gzip archive is damaged at its byte 20000: it is cut off"
    held=$({ gzip -dc cut.gz 2>/dev/null || :; } | grep -c '}$')
    same "$(cat out)" "$(records 1 "$held"; records 1 1)"
    same "$(jq -c '.inputs | map([.status, .unverified_from])' summary)" '[["damaged",1],["ok",null]]'
}

@test "a bad CRC loses no line, and the summary says which lines are in doubt" {
    { records 1 3 | gzip; records 4 6 | gzip | head -c -8; printf 'BAD CRC!'; records 7 9 | gzip; } >in.gz
    run -3 jlsift -o out --summary summary in.gz
    contains "$output" "no checksum vouches for those from line 4 on"
    same "$(cat out)" "$(records 1 9)"
    same "$(jq '.inputs[0].unverified_from' summary)" 4
}

@test "members after garbage, or after a member that was cut, are still read" {
    { records 1 3 | gzip; echo garbage; records 4 6 | gzip; } >garbage.gz
    run -3 jlsift -o out garbage.gz
    same "$(cat out)" "$(records 1 6)"
    { records 1 9000 | gzip | head -c 9000; records 100001 109000 | gzip; } >cut.gz
    run -3 jlsift -o out -r bad -d bad cut.gz
    same "$(tail -n 9000 out)" "$(records 100001 109000)"
}

@test "a number at which an archive breaks off is not taken for whole" {
    run -3 --separate-stderr jlsift --all < <(printf '1\n12' | gzip | head -c -8)
    same "$(jq -r .reason <<<"$output" | xargs)" "null truncated"
}

@test "nor is one at which a member breaks off, when another follows" {
    for before in 1 1000; do
        # A writer that was killed after a flush, and then started again.
        seq $before | python3 -c 'import sys, zlib
packer = zlib.compressobj(wbits=31)
text = sys.stdin.buffer.read() + b"12"
sys.stdout.buffer.write(packer.compress(text) + packer.flush(zlib.Z_SYNC_FLUSH))' >in.gz
        printf '3\n4\n' | gzip >>in.gz
        run -3 jlsift -o out -d "dead-$before" in.gz
        same "$(cat out)" "$(seq $before && seq 3 4)"
        same "$(jq -c '[.reason, .raw]' "dead-$before")" '["truncated","12"]'
    done
}

@test "a last number is whole if its own member is, whatever damage came before" {
    run -3 jlsift -o out < <(echo 1 | gzip; echo garbage; printf 23 | gzip)
    same "$(cat out)" $'1\n23'
    run -3 jlsift -o out -d dead < <(printf '1\n23' | gzip; echo garbage)
    same "$(cat out) $(jq -r .reason dead)" "1 truncated"
}

@test "the ends of two lines are not joined across a member that cannot be read" {
    for before in 1 1000; do
        { { records 1 $before; printf '{"n":1'; } | gzip
          printf '0}\n{"n":2' | gzip | tail -c +2
          printf '99}\n{"n":3}\n' | gzip; } >in.gz
        run -3 jlsift -o out -d "dead-$before" in.gz
        same "$(cat out)" "$(records 1 $before && records 3 3)"
        same "$(jq -r .raw "dead-$before")" $'{"n":1\n99}'
    done
}

@test "the message says how much of an archive was passed over, or that it is only cut off" {
    run -3 jlsift -o out < <(records 1 1 | gzip && records 2 4)
    contains "$output" "is not gzip; 24 of its bytes had to be passed over"
    run -3 jlsift < <(records 1 1 | gzip | head -c 2)
    contains "$output" "at its byte 0: it is cut off"
    run -3 jlsift -o out < <(records 1 1 | gzip && printf '\x1f')
    contains "$output" "it is cut off"
    run -3 jlsift -o out < <(records 1 1 | gzip | head -c -8)
    contains "$output" "1 line was read"
}

@test "another format is named, also inside gzip, and none of it is taken for lines" {
    records 1 3 >in
    tar -cf gnu.tar --format=gnu in
    tar -czf posix.tar.gz --format=ustar in
    gzip <in | gzip >twice.gz
    printf 'PAR1\x15\x04\n1\n' >in.parquet
    run -3 jlsift -o out gnu.tar posix.tar.gz twice.gz in.parquet
    same "$output" "jlsift: gnu.tar: it is a tar archive; unpack it with tar -xOf
jlsift: posix.tar.gz: it is a tar archive; unpack it with tar -xOf
jlsift: twice.gz: it is gzipped twice; pipe it through gzip -dc
jlsift: in.parquet: it is a Parquet file, not text"
    [[ ! -s out ]]
}

@test "UTF-16 is named even when its letters have a file, and the remedy works" {
    for order in LE BE; do
        for mark in '' $'\xef\xbb\xbf'; do
            { printf %s "$mark" && records 1 2; } | iconv -f UTF-8 -t UTF-16$order >in
            run -0 jlsift -d dead < <(gzip <in)
            same "$output" "jlsift: -: this is UTF-16; \`iconv -f UTF-16$order -t UTF-8\` converts it"
            same "$(iconv -f UTF-16$order -t UTF-8 in | jlsift)" "$(records 1 2)"
        done
    done
}

@test "so are lines that end in CR alone, or in CR CR LF" {
    run -0 jlsift -d dead < <(records 1 3 | tr '\n' '\r')
    contains "$output" "end in CR alone"
    run -0 jlsift -o out < <(records 1 3 | sed 's/$/\r\r/')
    contains "$output" "end in CR CR LF"
}

@test "a blank line is blank at any length, and one with text at its far end is not" {
    for size in 100000 400000; do
        printf "\xef\xbb\xbf%${size}s\r\n%${size}s\n1\n" '' x >in
        run -0 jlsift --all --max-line 70K --spill "spill-$size" in
        same "$(jq -c '[.line, .reason]' <<<"$output" | xargs)" "[2,limit] [3,null]"
        same "$(echo "spill-$size"/*)" "$(jq -r '.raw_file // empty' <<<"$output")"
    done
}

@test "an unreadable input is named, and the next is read" {
    records 1 1 >next
    printf 'PK\3\4...' >in.zip
    run -3 jlsift -o out absent in.zip next
    same "${lines[0]}" "jlsift: absent: No such file or directory"
    contains "${lines[1]}" "zip archive"
    same "$(cat out)" '{"n":1}'
}

@test "each line of a pipe is answered as it comes, plain or gzipped" {
    for pack in cat gzip; do
        mkfifo "$pack.pipe"
        jlsift -d "$pack.dead" "$pack.pipe" >"$pack.out" 3>&- &
        exec 4>"$pack.pipe"
        echo 1 | $pack >&4
        eventually has_lines 1 "$pack.out"
        echo '{' | $pack >&4
        eventually has_lines 1 "$pack.dead"
        exec 4>&-
        wait $!
    done
}

@test "a line past the limit keeps its first 64 KiB, and the status is 3" {
    { long_line 2000000; echo 1; } >in
    run -3 jlsift --max-line 1M -o out -d dead in
    contains "$output" "--spill"
    same "$(jq -c '[.reason, .raw_partial, .length, (.raw | length)]' dead)" '["limit",true,2000008,65536]'
    same "$(cat out)" 1
}

@test "a spilled line is kept whole, under the key that it would have had anyway" {
    long_line 2000000 >in
    run -0 jlsift --max-line 1M --spill spill -d dead in
    cmp <(cat "$(jq -r .raw_file dead)"; echo) in
    same "$(jq -r .key dead)" "$(jlsift --all in | jq -r .key)"
    same "$(stat -c %a spill/*)" 600
}

@test "the limit does not count the line's end" {
    for size in 92 199992; do
        long_line $size | sed 's/$/\r/' >in
        same "$(jlsift --all --max-line $((size + 8)) in | jq -r .verdict)" accepted
        same "$(jlsift --all --max-line $((size + 7)) in | jq -r .reason)" limit
    done
}
