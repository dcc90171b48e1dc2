#!/usr/bin/env bats
# Bash completion.

load common

# offered WORD...: what Tab offers for the last word; or how it leaves the word to bash.
offered() {
    # shellcheck source=/dev/null
    source "$ROOT/src/cli/jlsift.bash"
    # shellcheck disable=SC2317  # the completion calls it
    compopt() { COMPREPLY=("<$2>"); }
    # shellcheck disable=SC2034  # and reads these
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _jlsift "$1" || :
    echo "${COMPREPLY[*]}"
}

@test "each program is offered its own options" {
    same "$(offered jlsift --re)" "--refs --requests --repair --rejected --redact --redo --replay"
    same "$(offered jlsift-report --re)" "--reason --redact"
    same "$(offered jlsift-eval in --gold)" "--gold --gold-id --gold-value"
}

@test "an option's argument is completed by its kind" {
    same "$(offered jlsift -s '')" "<default>"
    same "$(offered jlsift-eval --baseline '')" "<default>"
    same "$(offered jlsift --spill '')" "<dirnames>"
    same "$(offered jlsift -j '')" ""
    same "$(offered jlsift --provider o)" "openai ollama"
    same "$(offered jlsift --emit =)" "value line record"
    same "$(offered jlsift --repair = fence,p)" "fence,prose fence,python-literals"
}

@test "any other word is a file" {
    same "$(offered jlsift '')" "<default>"
    same "$(offered jlsift --all i)" "<default>"
    same "$(offered jlsift --repair f)" "<default>"
}

@test "the programs take every word that is offered" {
    echo true >schema.json
    for option in --draft --emit --provider --repair; do
        for word in $(offered jlsift $option =); do
            jlsift -s schema.json "$option=$word" /dev/null
        done
    done
    jlsift-report --reason "$(offered jlsift-report --reason '' | tr ' ' ,)" /dev/null
}
