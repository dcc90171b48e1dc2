# Bash completion for jlsift, jlsift-retry, jlsift-report, jlsift-eval and jlsift-infer.
# The options come from each program's --help. It needs nothing from the bash-completion package.
# shellcheck shell=bash

# Prints the words that an option takes, if there are only so many.
_jlsift_choices() {
    case $1 in
    --draft) echo 4 6 7 2019-09 2020-12 ;;
    --emit) echo value line record ;;
    --frame) echo lines values cri ;;
    --parser) echo scanner yajl ;;
    --no-formats)
        echo date time date-time duration uuid regex email idn-email hostname idn-hostname ipv4 \
            ipv6 uri uri-reference iri iri-reference uri-template json-pointer \
            relative-json-pointer int32 int64
        ;;
    --provider) echo auto openai anthropic gemini bedrock ollama gigachat yandex ;;
    --response-format) echo schema strict object ;;
    --repair)
        echo reasoning fence prose control-chars trailing-comma comments single-quotes \
            python-literals bare-keys numbers escapes latex
        ;;
    --reason)
        echo schema rule duplicate-key duplicate-id truncated syntax encoding limit no-payload \
            refusal provider-error missing ambiguous undecided retry-exhausted meaning-changed
        ;;
    esac
}

# _jlsift_argument OPTION PLACEHOLDER WORD
_jlsift_argument() {
    local before='' choices
    case $2 in
    FILE* | RECORDS) compopt -o default ;;
    DIR) compopt -o dirnames ;;
    *)
        [[ $3 == *,* ]] && before=${3%,*},
        choices=$(_jlsift_choices "$1")
        mapfile -t COMPREPLY < <(compgen -P "$before" -W "$choices" -- "${3##*,}")
        ;;
    esac
}

_jlsift() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} joined=''
    # Bash splits --emit=line into three words.
    if [[ $word == = ]]; then
        word='' joined=yes
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]} joined=yes
    fi

    local line names=() entry='^  (-.)?,? +(--[a-z-]+)( ([A-Z][^ ]*)|(\[=))?'
    COMPREPLY=()
    while IFS= read -r line; do
        [[ $line =~ $entry ]] || continue
        local letter=${BASH_REMATCH[1]} name=${BASH_REMATCH[2]}
        local placeholder=${BASH_REMATCH[4]} optional=${BASH_REMATCH[5]}
        names+=("$name")
        [[ $option == "$name" || ($letter && $option == "$letter") ]] || continue
        if [[ $placeholder || ($optional && $joined) ]]; then
            _jlsift_argument "$name" "$placeholder" "$word"
            return
        fi
    done < <("${1/#\~\//$HOME/}" --help 2>/dev/null)

    if [[ $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${names[*]}" -- "$word")
    else
        compopt -o default
    fi
}

complete -F _jlsift jlsift jlsift-retry jlsift-report jlsift-eval jlsift-infer
