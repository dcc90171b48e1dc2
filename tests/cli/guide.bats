#!/usr/bin/env bats
# The walk-throughs of jlsift-guide(7), followed in an empty folder. Each command must succeed, and
# print what the guide shows after it.

load common

GUIDE=$ROOT/man/jlsift-guide.7

# displays_of SECTION: the lines of its displays, as a reader sees them.
displays_of() {
    sed -n "/^\.Sh $1\$/,/^\.Sh /{/^\.Bd -literal/,/^\.Ed/p}" "$GUIDE" |
        sed '/^\./d; s/\\&//g; s/\\e/\\/g'
}

is_whole_command() {
    [[ $1 != *\\ ]] && bash -n <<<"$1" 2>/dev/null
}

# Makes each run of white space one space, since the guide wraps long lines.
squeeze() {
    tr -s ' \n' ' ' | sed 's/^ //; s/ $//'
}

# prints COMMAND SHOWN: runs it in this shell, so that its variables and functions last. In SHOWN,
# "..." stands for any text.
prints() {
    local pattern printed=$BATS_TEST_TMPDIR/.printed
    pattern=$(squeeze <<<"$2" | sed 's/[][\\*?()]/\\&/g; s/ \?\.\.\. \?/*/g')
    # shellcheck disable=SC2053  # it is a pattern
    eval "$1" </dev/null >"$printed" 2>&1 && [[ $(squeeze <"$printed") == $pattern ]] && return
    printf 'this failed or differs: %s\nthe guide shows:\n%s\nit printed:\n' "$1" "$2" >&2
    cat "$printed" >&2
    return 1
}

# follow SECTION...: follows these sections in turn.
follow() {
    local section line typed shown
    for section; do
        typed='' shown=''
        while IFS= read -r line; do
            if ! is_whole_command "$typed"; then
                typed+=$'\n'$line
            elif [[ $line == '$ '* ]]; then
                prints "$typed" "$shown"
                typed=${line#'$ '} shown=''
            else
                shown+=$line$'\n'
            fi
        done < <(displays_of "$section")
        [[ $typed ]] || same "no commands" "commands under $section"
        prints "$typed" "$shown"
    done
}

@test "every section with a display is followed here" {
    while read -r section; do
        [[ -z $(displays_of "$section") ]] || contains "$(<"$BATS_TEST_FILENAME")" "\"$section\""
    done < <(sed -n 's/^\.Sh //p' "$GUIDE")
}

@test "sift, keep, review and replay" {
    follow "A FIRST SIFT" "KEEPING THE BAD LINES" "REVIEWING THE BAD LINES" \
        "MENDING THE CONTRACT AND REPLAYING" "MENDING A RECORD BY HAND"
    contains "$(<report.html)" pickup
    same "$(jq .qty good.jsonl | xargs)" "2 1 3 5"
}

@test "logs that are not JSON Lines" {
    follow "LOGS THAT ARE NOT JSON LINES"
}

@test "a model's batch" {
    follow "CHECKING A BATCH OF MODEL ANSWERS"
}

@test "mixed events" {
    follow "A STREAM OF MIXED EVENTS"
}

@test "an agent's calls" {
    follow "CHECKING AN AGENT'S CALLS"
}

@test "from no schema to a nightly check" {
    follow "FROM NO SCHEMA TO A NIGHTLY CHECK"
}

@test "a change of schema" {
    follow "IS THIS CHANGE OF SCHEMA SAFE?.*"
}

@test "rules" {
    follow "ADDING BUSINESS RULES"
}

@test "a nightly job" {
    follow "A NIGHTLY JOB"
}

@test "DuckDB reads a nightly job's results" {
    need_python_tools
    follow "A NIGHTLY JOB" "READING THE RESULTS WITH DUCKDB"
}
