# Shared by the tests of jlsift-retry. The model is tools/chat-server.py, which follows `script`.

load fault

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset OPENAI_API_KEY
    cat >schema.json <<'END'
{"type": "object", "required": ["sku", "qty"],
 "properties": {"sku": {"type": "string"}, "qty": {"type": "integer", "minimum": 1}}}
END
    CONTRACT=(-s schema.json --payload /text --id /id)
    : >script
    : >calls
}

# outputs TEXT...: leaves `letters`, the records of these outputs of a model.
outputs() {
    jq -nc '$ARGS.positional | to_entries[] | {id: "r\(.key + 1)", text: .value}' --args "$@" |
        jlsift "${CONTRACT[@]}" --all >letters
}

# orders N: as many letters, each of an order with the quantity 0.
orders() {
    local texts
    mapfile -t texts < <(seq "$1" | sed 's/.*/{"sku":"S&-","qty":0}/')
    outputs "${texts[@]}"
}

# steps STEP...: adds to the script.
steps() {
    printf '%s\n' "$@" >>script
}

# answers TEXT...: the model gives these, in turn.
answers() {
    jq -nc '$ARGS.positional[] | {say: .}' --args "$@" >>script
}

# mends N [MEMBERS]: the model mends each of `orders N`, in a step that also has these members.
mends() {
    seq "$1" | jq -c "{when: \"S\(.)-\", say: {sku: \"S\(.)-\", qty: 1}} + {${2-}}" >>script
}

# served ARGUMENT...: jlsift-retry, with the script's server as its endpoint.
served() {
    "$TOOLS/chat-server.py" script env --default-signal jlsift-retry "${CONTRACT[@]}" \
        --endpoint '{url}' --model m "$@"
}

# commanded ARGUMENT...: likewise, with the script behind a command, which needs no libcurl.
commanded() {
    jlsift-retry "${CONTRACT[@]}" --command "'$TOOLS/chat-server.py' script" "$@"
}

# retry [OPTION]...: from `letters` to `out`.
retry() {
    commanded --all -q "$@" letters >out
}

# to_out COMMAND...: for `run`, which then gets only the messages.
to_out() {
    "$@" >out
}

# got FILTER: what jq makes of `out`, on one line.
got() {
    jq -c "$1" out | paste -sd ' '
}

# asked FILTER: the same of the calls that the model got.
asked() {
    jq -c "$1" calls | paste -sd ' '
}

call_count() {
    wc -l <calls
}

# request ID [BODY]: adds an OpenAI request to `requests`.
request() {
    jq -nc "{custom_id: \"$1\", body: ({model: \"old\", max_tokens: 20,
        messages: [{role: \"user\", content: \"order $1\"}]} + {${2-}})}" >>requests
}

# result ID TEXT [FINISH-REASON]: adds its result to `results`.
result() {
    jq -nc --arg id "$1" --arg text "$2" --arg finish "${3:-stop}" '{custom_id: $id, response:
        {status_code: 200, body: {choices: [{message: {content: $text}, finish_reason: $finish}]}}}' >>results
}

# sift_batch: leaves the `letters` of those two files.
sift_batch() {
    CONTRACT=(-s schema.json --provider auto --requests requests)
    touch results
    jlsift "${CONTRACT[@]}" --all results >letters
}
