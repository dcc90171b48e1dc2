#!/usr/bin/env bats
# Outputs that are full, broken or closed, or that would destroy something.
# shellcheck disable=SC2016,SC2094  # schemas have $ref; writing to an input is the point

load fault

# Each way of writing to standard output.
PRINTERS=(
    "jlsift -s schema.json -r bad -d bad in"
    "jlsift --all in"
    "jlsift --help"
    "jlsift-report letters"
    "jlsift-report --json letters"
    "jlsift-report --raw letters"
    "jlsift-eval --gold gold records"
)

# Each way of writing to a named file, whose name is to follow.
WRITERS=(
    "jlsift -s schema.json -r bad -d bad in -o"
    "jlsift -s schema.json -d bad in -r"
    "jlsift -s schema.json -r bad in -d"
    "jlsift -d bad in --summary"
    "jlsift --repair fenced --audit"
    "jlsift-report letters --html"
)

prepare() {
    make_records
    echo "{'n':1}" >fenced
}

# onto FILE COMMAND-LINE, with SIGPIPE as a terminal's shell would leave it.
onto() {
    # shellcheck disable=SC2086  # the line is split into its words
    env --default-signal $2 >>"$1"
}

onto_broken_pipe() {
    # shellcheck disable=SC2086
    env "$1" $2 >&5
}

@test "a full disk on any output gives a message and status 2" {
    prepare
    for command in "${PRINTERS[@]}"; do
        run -2 onto /dev/full "$command"
        same "$output" "${command%% *}: cannot write to standard output: No space left on device"
    done
    for command in "${WRITERS[@]}"; do
        run -2 onto /dev/null "$command /dev/full"
        same "$output" "${command%% *}: cannot write to /dev/full: No space left on device"
    done
}

@test "a limit on file size is a failed write, which leaves no part of a record" {
    prepare
    for command in "${WRITERS[@]}"; do
        run -2 onto /dev/null "prlimit --fsize=5 ${command//bad//dev/null} small"
        contains "$output" "cannot write to small: File too large"
        [[ -e small && ! -s small ]]
    done
}

@test "a disk that fills midway leaves whole records, valid gzip and a summary that says so" {
    seq 200000 >many
    run -2 prlimit --fsize=100000 jlsift -o good.gz --summary summary many
    gzip -dc good.gz >good
    same "$(jq -c '[.complete, .accepted > 0]' summary)" "[false,true]"
    seq "$(jq .accepted summary)" | cmp - good
}

@test "a spill that fails ends the run, and leaves no part of the line" {
    { echo 1; head -c 300000 /dev/zero | tr '\0' x; } >long
    run -2 prlimit --fsize=100000 jlsift --max-line 1K --spill spill -o good -d dead long
    contains "$output" "File too large"
    same "$(cat good dead; ls spill)" 1
}

@test "when the reader of standard output goes, the program dies quietly by SIGPIPE" {
    prepare
    open_broken_pipe
    for command in "${PRINTERS[@]}"; do
        run -141 onto_broken_pipe --default-signal "$command"
        same "$output" ""
    done
    same "$(jq .line bad | xargs)" "2 3 5 6"
}

@test "where SIGPIPE is ignored, that is a failed write like any other" {
    prepare
    open_broken_pipe
    for command in "${PRINTERS[@]}"; do
        run -2 onto_broken_pipe --ignore-signal=PIPE "$command"
        contains "$output" "cannot write to standard output: Broken pipe"
    done
}

@test "a broken pipe on any other output gives a message and status 2" {
    prepare
    # Unlike a named pipe, this one can be opened anew when it has no reader.
    exec 5> >(:)
    wait $!
    for command in "${WRITERS[@]}"; do
        run -2 onto /dev/null "$command /dev/fd/5"
        contains "$output" "cannot write to /dev/fd/5: Broken pipe"
    done
}

@test "an endless input ends with the reader of its accepted lines, or of its bad ones" {
    same "$(yes 1 2>&- | timeout 60 jlsift 2>&- | head -n 1; echo "${PIPESTATUS[1]/#141/2}")" $'1\n2'
    yes bad 2>&- | { timeout 60 env --default-signal jlsift 2>&1 || echo $? >status; } | head -n 1
    same "$(cat status)" 141
}

@test "an output that is also an input is refused before anything is written" {
    prepare
    ln in hard
    ln -s in soft
    cp in in.before
    for option in -o -r -d --audit --summary; do
        for name in in ./hard soft schema.json; do
            run -2 jlsift -s schema.json --spill spill "$option" "$name" in
            contains "$output" "$name is also an input"
        done
        run -2 jlsift "$option" in <in
    done
    cmp in in.before
    [[ ! -e spill ]]
}

@test "so is standard output, when it is appended to an input" {
    prepare
    before=$(cksum in letters records gold)
    for command in "${PRINTERS[@]}"; do
        [[ $command == *--help ]] && continue
        run -2 onto "${command##* }" "$command"
        contains "$output" "standard output is also an input"
    done
    run -2 onto gold "jlsift-eval --gold gold records"
    run -2 onto letters "jlsift-eval --gold gold --baseline letters records"
    run -2 jlsift-report --html letters letters
    run -2 jlsift --replay -s schema.json -d letters letters
    same "$(cksum in letters records gold)" "$before"
}

@test "the files that a contract reads in turn are inputs too" {
    echo '{"$ref":"schema.json"}' >outer.json
    echo '{"tables":{"t":{"file":"t.csv","key":"k"}}}' >rules.json
    printf 'k\n1\n' >t.csv
    echo '{"custom_id":"a"}' >requests
    for name in schema.json rules.json t.csv requests; do
        run -2 jlsift -s outer.json --rules rules.json --provider openai --requests requests -o $name in
        contains "$output" "$name is also an input"
    done
}

@test "two outputs are known for one file through a link to what is not there yet" {
    mkdir folder
    ln -s ../dead folder/link
    run -2 jlsift -o folder/link -d dead in
    run -2 jlsift -d dead --summary folder/link in
    run -2 jlsift -d folder/link in dead
    [[ ! -e dead ]]
}

@test "a queue is not emptied under a name in /dev" {
    echo earlier >queue
    exec 5>>queue
    run -2 jlsift -o /dev/fd/5 -d queue in
    run -2 jlsift --summary /dev/fd/5 -d queue in
    same "$(cat queue)" earlier
}

@test "closed standard descriptors do no harm" {
    prepare
    jlsift -s schema.json -o good -r bad -d bad in <&- >&- 2>&-
    cmp bad letters
    jlsift-report --html page letters <&- >&- 2>&-
    [[ -s page ]]

    jlsift -o good -r rejected in 2>&- || status=$?
    same "$status $(wc -l <good) $(wc -c <rejected)" "1 4 0"
}

@test "nor is a closed one taken for an empty input, or for somewhere to write" {
    prepare
    without_stdin() { "$@" <&-; }
    without_stdout() { "$@" >&-; }
    for program in jlsift jlsift-report; do
        run -3 without_stdin $program
        contains "$output" "Bad file descriptor"
    done
    for command in "${PRINTERS[@]}" "jlsift -d dead -o /dev/stdout in"; do
        # shellcheck disable=SC2086
        run -2 without_stdout $command
        contains "$output" "cannot write to"
    done
}

@test "standard error may not be an input" {
    run -2 bash -c 'jlsift in 2>>in'
    same "$(tail -n +7 in | wc -l)" 1
    contains "$(<in)" "/dev/stderr is also an input"
}

@test "a full disk leaves no half record in a file that the shell opened" {
    seq 100000 101000 >many
    echo 999999 >old
    run -2 bash -c 'ulimit -f 1; jlsift many >new; jlsift many >>old'
    same "$(cat new old)" 999999
}
