#!/usr/bin/env bats
# --tools: each call is held to its own tool's parameters.
# shellcheck disable=SC2016,SC2153  # $ref is JSON Schema's; common.bash sets TOOLS

load common

CLIMB='{"type":"object","required":["m"],"properties":{"m":{"type":"integer"}}}'
TOOL_LIST='[{"name":"climb","parameters":'$CLIMB'},{"name":"land"}]'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo "$TOOL_LIST" >tools.json
}

# message [NAME ARGUMENTS]...: an assistant's message with these calls.
message() {
    local calls=''
    for (( ; $#; )); do
        calls+=',{"type":"function","function":{"name":"'$1'","arguments":"'${2//\"/\\\"}'"}}'
        shift 2
    done
    echo '{"role":"assistant","content":"Words.","tool_calls":['"${calls#,}"']}'
}

# answer [NAME ARGUMENTS]...: a chat completion with these calls.
answer() {
    echo '{"id":"a","choices":[{"finish_reason":"'"${stop:-tool_calls}"'","message":'"$(message "$@")"'}]}'
}

# transcript TOOLS [NAME ARGUMENTS]...
transcript() {
    echo '{"tools":'"$1"',"messages":[{"role":"user","content":"Go"},'"$(message "${@:2}")"']}'
}

# judged FILTER OPTION...: what jq makes of each record of the file `in`, on one line.
judged() {
    jlsift --all "${@:2}" in | jq -cr "$1" | paste -sd ' '
}

RULE='.errors[0].rule // "ok"'

@test "tools and calls as the providers' SDKs save them" {
    need_python_tools
    "$TOOLS/sdk_calls.py"
    for tools in *.tools.json; do
        jlsift --all --tools "$tools" "${tools%.tools.json}.jsonl"
    done >records
    jlsift --all --tools auto transcripts.jsonl >>records
    same "$(jq -c 'if .errors then .errors[0] | [.rule, .path] else .value end' records | sort | uniq -c)" \
        '     10 ["type","/0/arguments/metres"]
     10 ["unknown-tool","/0/name"]
     10 [{"name":"climb","arguments":{"metres":5,"note":null}},{"name":"land","arguments":{}}]'
}

@test "a file of tools may have any provider's shape" {
    { answer climb '{"m":1}' && answer climb '{"m":"1"}'; } >in
    while read -r tools; do
        echo "${tools/SCHEMA/$CLIMB}" >tools.json
        jlsift --all --tools tools.json in
    done >records <<'END'
{"name":"climb","parameters":SCHEMA}
{"functions":[{"name":"climb","parameters":SCHEMA}]}
{"custom_id":"a","body":{"tools":[{"type":"function","function":{"name":"climb","parameters":SCHEMA}}]}}
{"toolConfig":{"tools":[{"toolSpec":{"name":"climb","inputSchema":{"json":SCHEMA}}},{"cachePoint":{}}]}}
{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"climb","inputSchema":SCHEMA}]}}
{"tools":{"functionDeclarations":[{"name":"climb","parametersJsonSchema":SCHEMA}]}}
END
    same "$(jq -r "$RULE" records | xargs)" "ok type ok type ok type ok type ok type ok type"
    echo "$CLIMB" >climb.json
    printf -- '- name: climb\n  parameters: {$ref: climb.json}\n' >tools.yaml
    same "$(judged "$RULE" --tools tools.yaml)" "ok type"
}

@test "calls may have any provider's shape" {
    cat >in <<'END'
{"choices":[{"finish_reason":"function_call","message":{"function_call":{"name":"climb","arguments":"{\"m\":1}"}}}]}
{"stopReason":"tool_use","output":{"message":{"content":[{"toolUse":{"name":"search","type":"server_tool_use"}},{"toolUse":{"name":"climb","input":{"m":2}}}]}}}
{"model":"m","done":true,"done_reason":"stop","message":{"tool_calls":[{"function":{"name":"climb","arguments":{"m":3}}}]}}
{"custom_id":"a","result":{"type":"succeeded","message":{"stop_reason":"tool_use","content":[{"type":"tool_use","name":"climb","input":{"m":4}}]}}}
{"messages":[{"type":"ai","tool_calls":[{"name":"climb","args":{"m":5}}]},{"role":"tool","content":[{"type":"tool_use","name":"data"}]}]}
{"messages":[],"response":{"choices":[{"finish_reason":"stop","message":{"tool_calls":[{"function":{"name":"climb","arguments":"{\"m\":6}"}}]}}]}}
END
    same "$(judged '.reason // .value[].arguments.m' --tools tools.json)" "1 2 3 4 5 6"
    printf '%s\n' '{"out":"```json\n{\"name\":\"climb\",\"arguments\":{\"m\":7}}\n```"}' >in
    same "$(judged .value --tools tools.json --payload /out --repair)" '[{"name":"climb","arguments":{"m":7}}]'
}

@test "what stands where a call should is never passed over" {
    cat >in <<'END'
{"messages":[{"role":"assistant","tool_calls":"[{\"name\":\"land\"}]"}]}
{"messages":[{"role":"assistant","tool_calls":[{"function":{"arguments":"{}"}}]}]}
{"messages":[{"role":"assistant","tool_calls":[{"function":{"name":"climb"}}]}]}
{"messages":[{"role":"assistant","tool_calls":[{"function":{"name":"land","arguments":"{\"m\":1}"}}]}]}
END
    same "$(judged "$RULE" --tools tools.json)" "unknown-tool unknown-tool required additionalProperties"
    transcript '[{"name":"any","parameters":{}}]' any '"{}"' >in
    same "$(judged "$RULE" --tools auto)" type
}

@test "a transcript with a call in a shape that is not read is a letter" {
    sed 's/CALL/{"name":"climb","args":{}}/; s/.*/{"messages":[&]}/' >in <<'END'
{"role":"tool_call","content":"{}"}
{"type":"ai","data":{"tool_calls":[CALL]}}
{"lc":1,"type":"constructor","kwargs":{"tool_calls":[CALL]}}
{"type":"ai","tool_calls":[],"additional_kwargs":{"tool_calls":[CALL]}}
{"role":"assistant","content":"<tool_call>{}</tool_call>"}
{"role":"assistant","content":[{"type":"text","text":"<function=climb>"}]}
{"role":"assistant","parts":[{"type":"tool-climb","toolCallId":"1","input":{}}]}
{"role":"assistant","toolInvocations":[{"toolName":"climb","args":{}}]}
{"kind":"response","parts":[{"part_kind":"tool-call","tool_name":"climb"}]}
{"role":"assistant","function_calls":"climb(m=1)"}
{"role":"assistant","content":[{"type":"toolCall","name":"climb"}]}
{"role":"assistant","tool_calls":[{"name":"land"}],"action":{"name":"climb","arguments":{}}}
{"role":"ASSISTANT","content":"<functioncall> {}"}
{"role":"assistant","content":"<think>Hm.</think><think><tool_call>{}"}
{"role":"assistant","parts":[{"type":"tool","tool":"climb","state":{"input":{}}}]}
{"role":"assistant","action":CALL}
{"role":"assistant","content":[{"type":"function","name":"climb","parameters":{}}]}
END
    echo '{"messages":[],"chosen":'"$(message climb '{}')"'}' >>in
    same "$(judged "$RULE" --tools tools.json | xargs -n1 | uniq -c | xargs)" "18 unknown-shape"
    contains "$(judged '.errors[0].message' --tools tools.json)" "/chosen/tool_calls/0 seems to hold"
}

@test "what only speaks of a call, or copies one that is read, is no unread call" {
    cat >in <<'END'
{"messages":[{"role":"system","content":"Use <tool_call>."},{"role":"assistant","content":"<b>No</b>","tool_calls":null,"function_calls":[]}]}
{"messages":[{"role":"tool","content":{"tool_calls":[{"name":"a"}]}}],"metadata":{"type":"tool_use"},"tool_calls":0}
{"messages":[],"functions":[{"name":"land","parameters":{"properties":{"name":{},"arguments":{}}}}],"function_call":{"name":"land"}}
{"messages":[{"type":"ai","tool_calls":[{"name":"land"}],"additional_kwargs":{"function_call":{"name":"land"}}}]}
{"messages":[{"type":"mcp_call","name":"a","arguments":"{}"},{"role":"assistant","content":[{"type":"server_tool_use"}]}]}
{"contents":[{"role":"model","parts":[{"toolCall":{"toolType":"URL_CONTEXT","args":{}}},{"functionCall":{"name":"land"}}]}]}
{"messages":[],"choices":[{"finish_reason":"stop","message":{"tool_calls":[{"name":"land"}]}},{"message":{"tool_calls":[{"name":"land"}]}}]}
{"messages":[{"role":"assistant","content":"usage: run [ARGS], or <param name=\"a\">"}]}
{"messages":[{"role":"assistant","content":"<think>No <tool_call>.</think>No.","logprobs":[{"token":"<tool_call>"}]}]}
{"contents":[{"role":"model","parts":[{"thought":true,"text":"No <tool_call>."}]}]}
{"messages":[],"context_management":{"keep":{"type":"tool_uses","value":3}},"stats":{"tool_calls":{"land":2}}}
END
    same "$(judged "$RULE" --tools tools.json | xargs -n1 | uniq -c | xargs)" "11 ok"
}

@test "an answer needs a call and a stop reason, and a transcript needs neither" {
    {
        answer
        stop=length answer climb '{"m":1}'
        answer land '' climb '{"m":'
        echo '{"choices":[{"message":'"$(message land '')"'}]}'
        transcript '[]'
    } >in
    same "$(judged '[.reason, .schema, .value]' --tools tools.json)" \
        '["no-payload",null,null] ["truncated","climb",null] ["truncated","climb",null] ["provider-error",null,null] [null,null,[]]'
}

@test "choices are alternatives, which must agree" {
    for m in 1 2; do
        echo '{"choices":[{"finish_reason":"stop","message":'"$(message climb '{"m":1}')"'},
            {"finish_reason":"stop","message":'"$(message climb '{"m":'$m'}')"'}]}' | tr -d '\n'
        echo
    done >in
    same "$(judged '.reason // (.value | length)' --tools tools.json)" "1 ambiguous"
}

@test "a record counts for the tools that it calls, and a letter for those at fault" {
    {
        answer climb '{"m":1}' land '' climb '{"m":2}'
        answer land '' climb '{}'
        answer climb '{}' land '{"m":1}' clibm '{}'
    } >in
    same "$(judged '[.schema, .other_schemas, [.errors[]?.path]]' --tools tools.json --summary summary.json)" \
        '["climb",["land"],[]] ["climb",null,["/1/arguments/m"]] ["climb",["land"],["/0/arguments/m","/1/arguments/m","/2/name"]]'
    same "$(jq -c '(.schemas | map_values([.accepted, .rejected])), [.causes[] | [.schema, .count]]' summary.json)" \
        $'{"climb":[1,2],"land":[1,1]}\n[["climb",2],["land",1],[null,1]]'
    run -1 jlsift --tools tools.json in
    contains "$output" 'there is no tool "clibm"; did you mean "climb"?'
}

@test "broken arguments are shown in the list, and are repaired on request" {
    answer land '' climb '{"m":"1",}' >in
    same "$(judged '[.schema, .payload[.errors[0].at:]]' --tools tools.json)" '["climb",",}}]"]'
    jlsift --tools tools.json -d letters in
    mv letters in
    same "$(judged '[.value[1].arguments, [.repairs[].path]]' --tools tools.json --replay --repair --repair=numbers)" \
        '[{"m":1},["/1/arguments","/1/arguments/m"]]'
}

@test "--strict, rules, fills and --redact see the list of calls" {
    echo '{"fill":[{"name":"f","each":"","field":"checked","value":"true"}],
        "rules":[{"name":"low","each":"","check":"self.name != \"climb\" || self.arguments.m < 9"}]}' >rules.json
    { answer climb '{"m":1}' && answer land '' climb '{"m":9}' && answer climb '{"m":1,"secret":2}'; } >in
    same "$(judged '[.schema, .errors[0].rule // .value[0].checked]' --tools tools.json --strict --rules rules.json)" \
        '["climb",true] ["climb","low"] ["climb","additionalProperties"]'
    answer secret '{}' >>in
    run -1 jlsift --tools tools.json --strict --redact --summary - -o /dev/null in
    contains "$output" '/*/arguments/*'
    lacks "$output" secret
}

@test "auto takes the tools of each line's request" {
    printf '{"custom_id":"%s","body":{"tools":%s}}\n' a "$TOOL_LIST" b '[{"name":"land"}]' >requests
    printf '{"custom_id":"%s","response":{"body":%s}}\n' a "$(answer climb '{"m":1}')" b "$(answer climb '{"m":1}')" >in
    same "$(judged "$RULE" --tools auto --requests requests)" "ok unknown-tool"
    run -1 jlsift --tools auto in
    contains "$output" "the line declares none, so give --requests or --tools FILE"
}

@test "a fine-tuning file is cleaned, and a line whose tools are wrong is a letter" {
    echo true >open.json
    transcript "$TOOL_LIST" climb '{"m":1}' >good
    transcript '"[{\"name\":\"land\"}]"' land '' >>good
    {
        transcript '[{"name":"a","parameters":{"type":"dict"}}]'
        transcript '[{"name":"a","parameters":{"$ref":"open.json"}}]' a '{}'
        transcript '[{"name":"a","parameters":{"$ref":"file://'"$PWD"'/open.json"}}]' a '{}'
        transcript '[{"name":"a","parameters":{"m":{"type":"integer"}}}]' a '{}'
        transcript '[{"name":"a"},{"name":"a","parameters":{}}]'
        transcript '[{"type":"function","function":{"parameters":{}}}]'
        transcript '["a"]'
        cat good
    } >in
    jlsift --tools auto --emit line -d letters in | cmp - good
    same "$(jq -r '.reason + " " + .errors[0].rule' letters | uniq -c | xargs)" "7 undecided bad-tools"
}

@test "each line keeps its own tools' errors, however many schemas pass through the cache" {
    transcript '[{"name":"a","parameters":{"properties":{"m":{"const":&}}}}]' a '{"m":0}' >line
    seq 2500 | sed "s|.*|$(sed 's/\\/\\\\/g' line)|" >in
    # --unique holds a batch's records until all are judged.
    jlsift --tools auto --all --unique /x in | jq '.errors[0].limit' | cmp - <(seq 2500)
}

@test "a file of tools that is wrong stops the run" {
    while IFS='|' read -r tools message; do
        echo "$tools" >tools.json
        run -2 jlsift --tools tools.json </dev/null
        contains "$output" "$message"
    done <<'END'
[]|tools.json: it declares no tool
[{"name":"a"},{"name":"a"}]|two tools are named a
[{"name":"a","parameters":{"minimum":"1"}}]|tools.json, tool a's parameters
END
}

@test "a call in the shape of Vercel's AI SDK is judged, and a replay asks for --tools by name" {
    echo '[{"name":"climb","input_schema":{"required":["m"]}}]' >t.json
    echo '{"messages":[{"role":"assistant","content":[{"type":"tool-call","toolName":"climb","input":{}}]}]}' >in
    jlsift --tools t.json -r letters in
    same "$(jq -r '.errors[].rule' letters)" required
    run -2 jlsift --replay --provider auto letters
    contains "$output" "judged with --tools"
}
