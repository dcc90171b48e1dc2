#!/usr/bin/env bats
# Runs that are stopped or killed.

load fault

SIFT=(jlsift -s schema.json -o good.gz -r rejected -d dead --summary summary)

# The numbers of the lines in the accepted lines on stdin, and in the files of letters, in order.
line_numbers() {
    { tr -dc '0-9\n'; grep -ho '"line":[0-9]*,' "$@" | tr -dc '0-9\n'; } | sort -n
}

# Every stream of SIFT is whole and reaches the same line, which the summary gives. Prints that.
stopped_in_order() {
    local last
    last=$(jq 'select(.complete == false).lines' summary)
    gzip -t good.gz && jq empty rejected dead &&
        gzip -dc good.gz | line_numbers rejected dead | cmp - <(seq "$last") && echo "$last"
}

# in_background COMMAND...: a shell would have it ignore SIGINT.
in_background() {
    env --default-signal "$@" 3>&- &
}

@test "a signal ends a run that waits for input, and leaves out a line that is not whole yet" {
    mkfifo pipe
    for signal in INT TERM HUP; do
        rm -f rejected dead
        in_background "${SIFT[@]}" pipe
        exec 5>pipe
        printf '%s\n{"n":7' "$(cat in)" >&5
        eventually has_lines 2 dead
        kill -$signal $!
        ends_with_status $((128 + $(kill -l $signal)))
        exec 5>&-
        same "$(stopped_in_order)" 6
    done
}

@test "it dies by the signal, and does not just exit with that status" {
    python3 - <<'END'
import signal, subprocess
run = subprocess.Popen(["jlsift"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
run.stdin.write(b"1\n")
run.stdout.readline()
run.terminate()
assert run.wait() == -signal.SIGTERM
END
}

@test "a signal ends a run whose threads are all busy" {
    in_background "${SIFT[@]}" -j4 <(numbered 1 100000000 2>&- 3>&-)
    eventually has_lines 3000 dead
    kill -TERM $!
    ends_with_status 143
    stopped_in_order
}

@test "a signal within any read or write leaves every stream complete up to the same line" {
    need_preloading
    numbered 1 30000 >in
    gzip <in >in.gz
    # The first three reads are of the schema, unless there is an old summary to read.
    for place in "read "{4,5,6}" in" "read 5 in.gz" "write "{1..5}" in"; do
        read -r call turn input <<<"$place"
        rm -f rejected dead summary
        run -143 signalled TERM "$call" "$turn" "${SIFT[@]}" -j3 "$input"
        same "$output" ""
        stopped_in_order
    done
}

@test "a line that was being spilled leaves no file" {
    mkfifo pipe
    in_background jlsift --max-line 1K --spill spill -d dead pipe
    exec 5>pipe
    head -c 1M /dev/zero >&5
    [[ $(ls spill) ]]
    kill -TERM $!
    ends_with_status 143
    same "$(ls spill; cat dead)" ""
}

@test "a signal that was inherited as ignored stays so, as under nohup" {
    mkfifo pipe
    env --ignore-signal=HUP jlsift -o good pipe 3>&- &
    exec 5>pipe
    kill -HUP $!
    echo 1 >&5
    exec 5>&-
    ends_with_status 0
    same "$(cat good)" 1
}

@test "a repeated signal ends a run whose reader is stuck" {
    # ThreadSanitizer holds a handler back until the write returns.
    no_sanitizer "a signal within a stuck write" thread
    mkfifo out
    exec 5<>out
    seq 1000000 >many
    in_background jlsift -o out many
    read -r _ <&5
    is_gone() { ! kill -TERM "$1" 2>&-; }
    eventually is_gone $!
    ends_with_status 143
}

@test "after SIGKILL within any write, no accepted line is ahead of an earlier line's letter" {
    need_preloading
    numbered 1 5000 >in
    for turn in {1..9}; do
        rm -f rejected dead
        run -137 signalled KILL write "$turn" jlsift -j3 -s schema.json -o good -r rejected -d dead in
        last=$(grep '}$' good | tail -n 1 | tr -dc 0-9)
        grep '}$' good | line_numbers rejected dead | head -n "${last:-0}" | cmp - <(seq "${last:-0}")
    done
    ((last > 2000))
}

@test "the programs that only report die at once, and leave no figures of half their input" {
    make_records
    mkfifo pipe
    for command in "jlsift-report --html page" "jlsift-eval --gold gold"; do
        # shellcheck disable=SC2086  # the line is split into its words
        in_background $command pipe >out
        exec 5>pipe
        cat records >&5
        kill -TERM $!
        ends_with_status 143
        exec 5>&-
        [[ ! -s out && ! -e page ]]
    done
}
