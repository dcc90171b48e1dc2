# Shared by the tests of faults.
# shellcheck disable=SC2034  # the tests use these variables

load common

FAILING=$BUILD/tests/failing.so

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo '{"required":["n"],"properties":{"n":{"minimum":1}}}' >schema.json
    numbered 1 6 >in
}

# numbered FROM TO: lines that are accepted, rejected and cut off in turn, and hold their numbers.
numbered() {
    seq "$1" "$2" | awk '{ print $1 % 3 == 1 ? "{\"n\":" $1 "}" : $1 % 3 ? "{\"n\":-" $1 "}" : "{\"n\":" $1 }'
}

# Leaves `letters`, `records` and `gold`, for the programs that read those.
make_records() {
    jlsift -s schema.json -o /dev/null -r letters -d letters in
    jlsift -s schema.json --all in >records
    seq 6 | sed 's/.*/{"expected":{"n":&}}/' >gold
}

need_preloading() {
    no_sanitizer "preloading"
    [[ -f $FAILING ]] || { echo "run make check, which builds $FAILING" >&2 && return 1; }
}

# signalled SIGNAL CALL N COMMAND...: the command gets the signal within its Nth such call.
signalled() {
    env --default-signal LD_PRELOAD="$FAILING" FAULT_SIGNAL="$(kill -l "$1")" FAULT_CALL="$2" \
        FAULT_AT="$3" "${@:4}"
}

# Opens descriptor 5 on a pipe that no one reads.
open_broken_pipe() {
    mkfifo broken
    exec 6<>broken
    exec 5>broken 6<&-
}

ends_with_status() {
    local status=0
    wait $! || status=$?
    same $status "$1"
}

has_lines() {
    [[ -e $2 && $(wc -l <"$2") -ge $1 ]]
}
