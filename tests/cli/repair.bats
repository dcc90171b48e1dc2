#!/usr/bin/env bats
# --repair: what is recovered, what is refused, and what is recorded.
# shellcheck disable=SC2016  # backticks here are Markdown's

load common

CASES=$ROOT/tests/cases/payloads.jsonl

# record TEXT [OPTION]...: the record of a payload.
record() {
    local text=$1
    shift
    jq -nc --arg text "$text" '{$text}' | jlsift -q --all --payload /text "$@"
}

# gives TEXT EXPECTED [OPTION]...: with --repair, the value, or else the reason and the rule.
gives() {
    local text=$1 expected=$2
    shift 2
    same "$(record "$text" --repair "$@" |
        jq -r 'if .reason then "\(.reason) \(.errors[0].rule)" else .value | tojson end')" "$expected"
}

results() {
    jlsift -q --all "$@" | jq -c '.reason // "accepted"'
}

objects_only() {
    echo '{"type":"object"}' >object.json
}

@test "the payloads of public bug reports, as they came" {
    objects_only
    same "$(results -s object.json --payload /text "$CASES")" "$(jq -c .strict "$CASES")"
}

@test "the payloads of public bug reports, repaired" {
    objects_only
    run -0 jlsift -q --all -s object.json --payload /text --id /name --repair "$CASES"
    same "$(jq -c '[.id, .reason // "accepted", .value]' <<<"$output")" \
        "$(jq -c '[.name, .repair, .value]' "$CASES")"
}

@test "each kind is allowed by its name, recorded with its place, and suggested" {
    while IFS='|' read -r kind at text; do
        text=$(printf '%b' "$text")
        same "$(record "$text" --repair="$kind" | jq -c .repairs)" "[{\"kind\":\"$kind\",\"at\":$at}]"
        run -0 record "$text"
        same "$(jq -r .reason <<<"$output")" syntax
        contains "$output" "--repair=$kind would recover it"
    done <<'END'
reasoning|0|<think>[1]</think>{}
fence|1| ```json\n{}\n```
prose|3|{} That is all.
control-chars|3|["a\n\tb"]
trailing-comma|2|[1, ]
comments|3|[1 /* one */]
single-quotes|1|['a']
python-literals|1|[None]
bare-keys|1|{a: 1}
escapes|2|["\\d+"]
latex|10|["2\\times \\pi"]
END
}

@test "a letter names the kind that was not allowed" {
    run -0 record $'```json\n[1,]\n```' --repair=fence
    same "$(jq -c '[.reason, (.errors[0] | .rule, .at), .repairs]' <<<"$output")" \
        '["syntax","trailing-comma",10,null]'
    contains "$output" "--repair=fence,trailing-comma would recover it"
}

@test "nothing is suggested for text that no repair recovers" {
    lacks "$(record $'```json\n[1 2]\n```')" "--repair"
    lacks "$(record '[1] or [2]')" "--repair"
}

@test "a fault that remains is placed in the text as it came" {
    run -0 record "Sure: { a: 'x', /* c */ b: NaN }" --repair
    same "$(jq -c '.errors[0] | [.rule, .layer, .at]' <<<"$output")" '["non-finite","payload",27]'
}

@test "strings change only in their quotes and control characters" {
    gives "{'a': 'it\\'s \"x\", }', b: \"True // c\",}" '{"a":"it'"'"'s \"x\", }","b":"True // c"}'
    gives '["<think>", "</think>", "```",]' '["<think>","</think>","```"]'
    gives $'["a\\\nb"]' "syntax invalid-escape"
    gives "[\"it\\'s\"]" "syntax invalid-escape"
}

@test "what would need a guess is refused" {
    gives '[1,,]' "syntax missing-value"
    gives '[[,]]' "syntax missing-value"
    gives '[1/**/2]' "syntax missing-comma"
    gives $'[0, #1,\n 2]' "syntax missing-value"
    gives '{a: b}' "syntax bare-word"
    gives '[NaN, {"a": 1}]' "syntax non-finite"
    gives '{“a”: {"b": 1}}' "syntax curly-quotes"
    gives '{1: {"a": 1}}' "syntax bare-keys"
    gives '{None: 1}' "syntax bare-keys"
}

@test "NUL bytes in a string are damage, not control characters" {
    same "$(printf '{"a":"x\0\0y"}\n' | results --repair)" '"syntax"'
}

@test "a part of a broken value is never taken for the whole" {
    gives '"a": {"b": 1}}' "syntax fragment"
    gives '{"a": {"b": 1}}}, "c": 2}' "syntax fragment"
    gives '"a": "see [1] here", "b": 2}' "syntax fragment"
    gives '{a: 1}, b: 2}' "syntax fragment"
    gives $'{"a": 1}\n"b": 2}' "syntax fragment"
    gives '{"code": "f("}")"}' "syntax fragment"
    gives '{"a": "say "} twice"}' "syntax fragment"
    gives '{first name: {"a": 1}}' "syntax fragment"
    gives 'Answer: {{"a": 1}}' '{"a":1}'
}

@test "a value that is given twice is a fragment if either copy is" {
    gives '{"a": 1} {"a": 1}, "b": 2}' "syntax fragment"
    gives '"b": {"a": 1} {"a": 1}' "syntax fragment"
}

@test "a draft within any model's reasoning is never the answer" {
    while read -r open close; do
        gives "$open {\"a\": 0} $close{\"a\": 1}" '{"a":1}'
        gives "{\"a\": 0} $close{\"a\": 1}" '{"a":1}'
        gives "$open {\"a\": 0} but" "truncated cut-off"
    done <<'END'
<think> </think>
<thinking> </thinking>
<thought> </thought>
<reasoning> </reasoning>
[THINK] [/THINK]
<|channel|>analysis<|message|> <|end|><|start|>assistant<|channel|>final<|message|>
<|channel>thought <channel|>
<seed:think> </seed:think>
◁think▷ ◁/think▷
<|START_THINKING|> <|END_THINKING|>
<|inner_prefix|> <|inner_suffix|>
END
}

@test "a string is mended wherever in it the need arises" {
    jq -nc 'range(40) | ("x" * . // "") as $pad
        | {text: "[\u0027\($pad)\"\n\\\u0027\($pad)\u0027]", value: ["\($pad)\"\n\u0027\($pad)"]}' \
        >in.jsonl
    same "$(jlsift -q --payload /text --repair --emit value in.jsonl)" "$(jq -c .value in.jsonl)"
}

@test "code in the prose opens no span" {
    gives $'It prints {n // 3}"\nand [/* x */ y], so\n{"a": 1}' '{"a":1}'
    gives $'{ // the answer\n a /* key */ : 1}' '{"a":1}'
}

@test "a fence outranks only what cannot be another version of its value" {
    gives $'Not {"a": 0} but\n```json\n{"a": 1}\n```' "ambiguous several-values"
    gives $'For {"q": 0} and [2]:\n```json\n{"a": 1}\n```' '{"a":1}'
    gives $'```json\n{"a": 1}\n```\nOr {"a": 1, "b": 2 3}' "ambiguous several-values"
    gives $'```json\n{"a": 1}\n```\nOr {"\\u0061": 2}' "ambiguous several-values"
    gives $'```json\n{"a": ...}\n```\nSo {"a": 1}' "ambiguous several-values"
    gives $'```json\n{}\n```\nSo {"a": 1}' "ambiguous several-values"
    gives $'```json\n[1]\n```\nOr [2]' "ambiguous several-values"
    gives $'```json\n{"a": 1}\n{"b": 2}\n```' "ambiguous several-values"
    gives $'```json\n{"a": 1, "b": 2}\n```\nSo {"b": 2.0, "a": 1}' '{"a":1,"b":2}'
    gives $'{"a": 0}\n```python\nx = 1\n```\n{"a": 1}' "ambiguous several-values"
    gives $'```\n{"a": 0}\n```\n```json\n{"a": 1}\n```' "ambiguous several-values"
}

@test "the cases of models' answers" {
    run -0 "$TOOLS/cases.py" "$ROOT/tests/cases/answers.jsonl" --skip=--provider
}

@test "a member that the prose gives another value makes the text ambiguous" {
    for prose in '"a": 2.' "'a': '1'" '**"a"**: `null`' '“a”: 2' '"b": [1, 3]' '[{"a": 2}]' '"b": [1'; do
        gives $'```\n{"a": 1, "b": [1, 2]}\n```\nNo: '"$prose x" "ambiguous several-values"
    done
    for prose in '"a": 1.' '`"b": [1,2]`' '"a": the count' '"c": 2' '<think>"a": 2</think>'; do
        gives $'```\n{"a": 1, "b": [1, 2]}\n```\nSo '"$prose" '{"a":1,"b":[1,2]}'
    done
}

# table [OPTION]...: each line of the input is what `gives` expects, a bar, and a text with \n for
# its line breaks.
# shellcheck disable=SC2120  # the options are optional
table() {
    jq -Rc 'index("|") as $bar | {id: .[:$bar], text: (.[$bar + 1:] | gsub("\\\\n"; "\n"))}' >table.jsonl
    same "$(jlsift -q --all --payload /text --repair "$@" table.jsonl |
        jq -r 'if .reason then .errors[0].rule else .value | tojson end' | cat -n)" \
        "$(jq -r .id table.jsonl | cat -n)"
}

@test "a correction in any form outweighs the value before it, and a remark does not" {
    table <<'END'
several-values|{"p":9} No: {\"p\": 2}
fragment|{"p":"a"} No: {\"p\": \"b\"}
several-values|```json\n{"p":9}\n```\nCorrected: {"P":2}
several-values|```json\n{"p":9}\n```\n**Revised answer:** two
several-values|```json\n{"p":9}\n```\nNo, p: 2
several-values|```json\n{"p":9}\n```\nSo p = 2.
several-values|```json\n{"p":9}\n```\n"p" = 2
several-values|```json\n{"p":2}\n```\nSorry, I meant: "p": 2,500
several-values|```json\n{"p":2}\n```\nSorry, "p": 2/3
several-values|```json\n{"p":2}\n```\nSorry, "p": 2 * 3
several-values|```json\n{"p":2}\n```\nSorry, p: 2,500.
several-values|```json\n{"p":2}\n```\n更正："p"：3
several-values|```json\n{"p":2}\n```\n更正：p：3。
{"p":2}|```json\n{"p":2}\n```\n即："p"：2, 3 less than 5
{"p":2500}|```json\n{"p":2500}\n```\nSo p = 2,500.
several-values|```json\n{"p":"a"}\n```\n```yaml\np: b\n```
several-values|```json\n{"p":[1]}\n```\n```yaml\np:\n- 2\n```
several-values|```json\n{"p":9}\n```\nNo:\n```json\n
several-values|```json\n{"p":9}\n```\nNo:\n```
{"p":9}|{"p":9}\n```
{"p":9}|Corrected: {"p":9}
{"p":9}|{"p":9} Corrected: {"p":9.0}
{"p":9}|p: 2 was wrong.\n{"p":9}
{"p":9}|{"p":9}\n- p: the price\n- p: 3 times 3\n- p: 9
{"p":"9"}|{"p":"9"}\nSo p = 9.
{"p":"a","q":1}|```json\n{"p":"a","q":1}\n```\n```yaml\np: a\nq: 1\n```
{"p":9}|```json\n{"p":9}\n```\n```python\np = 0\nprint(f"{p:.2f} of {p:10}")\n```
several-values|```json\n{"p":9}\n```\nOr {p:2}
END
}

@test "an argument of a call, or a draft in what Ollama's command prints, is not the answer" {
    table <<'END'
tool-call|[order(items={"p":2}, rush=True)]
tool-call|[order(note=":)", items={"p":2})]
tool-call|order({"p":2}, True)
{"p":2}|result = {"p":2}
{"p":2}|The order (that is, {"p":2}) is ready.
{"p":2}|Thinking...\n{"p":9}\n...done thinking.\n\n{"p":2}
no-json|Thinking...\n{"p":9}\n...done thinking.\n\nI cannot tell.
unknown-marker|Thinking...\n{"p":9}
END
}

@test "a tag that is a word of a sentence encloses nothing, and any other has a way out" {
    table <<'END'
{"p":1}|For <customer> we have:\n```json\n{"p":1}\n```
unknown-marker|For <plan> we have {"p":1}</plan>
unknown-marker|Let me see <plan>\n{"p":1}
END
    contains "$(record '<order>{"p":1}</order>' --repair)" "ask for <answer> instead"
}

@test "a pause, or a remark on what the source left out, stands for no data" {
    table <<'END'
{"p":2}|{"p":2 // currency omitted in the mail\n}
{"p":2}|{"p":2 // hmm... fine\n}
elided|{"p":2 // currency omitted\n}
elided|{"p":2 // currency omitted in the answer\n}
elided|{"p":2 // other fields omitted from the mail\n}
elided|[1, 2 // and... more\n]
elided|[1, 2, // three... ten\n]
END
}

@test "how much a comment must say to stand for data depends on where it is" {
    table <<'END'
elided|{"u":["a","b" /* more */]}
elided|["a" // remaining users here\n]
elided|["a" // other users\n]
elided|["a", // remaining users here\n"z"]
elided|{"a":1 // and 48 further users\n}
elided|{"a":1 // Add more users as needed\n}
elided|{"a":1 /* more */}
elided|{"u":[ /* list of users */ ]}
elided|{"u":{ /* the user */ }}
elided|[1,2, // . . .\n]
{"u":[]}|{"u":[ /* none found */ ]}
[1,2]|[ // the counts\n1, // the other one\n2 // no more than 5\n]
{"a":6}|{"a":6 // more than 5\n}
{"u":[]}|{"u":[ /* n/a */ ]}
{"u":[]}|{"u":[ // 没有找到\n]}
elided|{"u":[ // 用户列表\n]}
["a","b"]|["a","b" // same as above\n]
elided|["a","b", // same as above\n]
{"a":"x"}|{"a":"x" // more info needed\n}
{"a":1,"b":1}|{"a":1, // same here\n"b":1}
END
}

@test "latex leaves a string in doubt if it has no command and no math" {
    gives '{"f":"C:\Users\tom\new"}' "syntax invalid-escape" --repair=latex
    gives '["C:\Users\bin", "\Gamma^2\tso"]' '["C:\\Users\\bin","\\Gamma^2\tso"]' --repair=latex
}

@test "a bracket of the prose hides nothing, and a broken array gives up no element" {
    objects_only
    for prose in '[0, 5)' '[0, \frac{1}{2})' '[0, 5[' '[1, 2 and so on' '["a", "b" and so on' '{x: x > 0'; do
        gives "In $prose"$'\n```json\n{"a": 2}\n```' '{"a":2}' -s object.json
        gives "{\"a\": 1} in $prose so {\"a\": 2}" "ambiguous several-values" -s object.json
    done
    gives 'In [0, 5): {"a": 2}, not in (1, 2]' '{"a":2}'
    gives 'So [1, oops, {"a": 1}' "syntax fragment" -s object.json
    gives 'So [{"a": 1} {"b": 2}' "syntax missing-comma" -s object.json
}

@test "the bracket that ends an interval or a turn starts no array" {
    table <<'END'
{"a":1}|{"a":1}[e~[
{"a":1}|[0.5, 1[ {"a":1}
{"a":1}|{"a":1} in ]0; 1[
fragment|[0.5, 1[ {"a":1}]]
cut-off|[0.5, 1, [ {"a":1}
END
}

@test "a comment that stands for data is refused, and a remark is not" {
    for comment in '// ... 48 more' '/* rest omitted */' '# and so on' '// add more as needed' '// …'; do
        gives "[1, 2, $comment"$'\n]' "syntax elided"
    done
    gives $'[1, 2]\n// 48 more' "syntax elided"
    gives $'{"a": 1, // no more than 5\n"b": 2 // remaining stock\n}' '{"a":1,"b":2}'
}

@test "a value that may lie inside an unknown marker is a letter" {
    for text in '<plan>{}</plan>' 'Hm. <plan n="1">{}' '{}</plan> No.' '[PLAN]{}' 'x {} [/PLAN]' \
        '<|plan|>{}' '{}<plan|> No.' '◁plan▷{}' 'analysisTry {}' $'thought\nTry {}' 'No.</s>{}' \
        '<|channel|>commentary<|message|>{}'; do
        gives "$text" "syntax unknown-marker"
    done
    for text in '<plan>x</plan>{}' '{} <b>done</b>' '<answer>{}</answer>' 'A List<String>: {}' \
        '{}</s>' '{}<|im_end|><|im_start|>user' '<tool_call>{}</tool_call>' 'analysis of it: {}'; do
        gives "$text" '{}'
    done
    same "$(results --repair=prose <<<'[INFO] <main> {"a":1}')" '"accepted"'
}

@test "a draft is not taken from markers that have spaces, other brackets or a fence" {
    table <<'END'
unknown-marker|[BEGIN REASONING]\n{"p":2}\n[END REASONING]\nNo.
unknown-marker|Well.\n[BEGIN_PLAN]\n{"p":2}
unknown-marker|[thinking]{"p":2}[end of thinking]no
unknown-marker|```thinking\n{"p":2}\n```\nNo.
unknown-marker|```Thought\nSay\n```sh\nls\n```\n```json\n{"p":2}\n```\n```\nNo.
unknown-marker|````thinking\nSay\n```\n{"p":2}\n```\n````\nNo.
unknown-marker|<inner monologue>{"p":2}</inner monologue>no
unknown-marker|<inner monologue>{"p":2}
unknown-marker|<think >{"p":2}</think >no
unknown-marker|【思考】{"p":2}【/思考】no
{"p":2}|[BEGIN REASONING]Hm.[END REASONING]{"p":2}
{"p":2}|```thinking\nHm.\n```\n```json\n{"p":2}\n```
{"p":2}|<inner monologue>Hm.</inner monologue>{"p":2}
{"p":2}|【思考】Hm.【/思考】【结果】{"p":2}
{"p":2}|[START FINAL ANSWER]{"p":2}[END_OF_TURN]
{"p":2}|[BEGIN JSON]{"p":2}[END JSON]
{"p":2}|[RESULT]{"p":2}[/RESULT]
{"p":2}|[FINAL ANSWER]{"p":2}[/FINAL ANSWER]
{"p":2}|[OUTPUT]{"p":2}[END OUTPUT]
{"p":2}|【JSON】{"p":2}
{"p":2}|Since: [START_DATE]\n{"p":2}\nFill in [END_DATE].
unknown-marker|So {"p":2} [END_THINKING] No.
{"p":2}|当价格<预算且数量>2时：\n{"p":2}
{"p":2}|From: 张三 <张三>\n{"p":2}
unknown-marker|好的。<思考>{"p":2}
unknown-marker|好的。\n<计划>{"p":2}
unknown-marker|好的。<计划>{"p":2}</计划>
{"p":2}|[FINAL ANSWER] With <your reasoning here>: {"p":2} [end of text] [/health]
END
}

@test "no part of a tool call in a model's markup is the answer" {
    for text in '<function=f><parameter=p>{}</parameter></function>' \
        '<tool_call>f<arg_key>p</arg_key><arg_value>{}</arg_value></tool_call>' \
        '<invoke name="f"><parameter name="p">1</parameter></invoke>' \
        '<|tool_call>call:f{p:1}<tool_call|>' '[TOOL_CALLS]f[ARGS]{}' \
        '<|channel|>analysis<|message|>Hm<|end|><|channel|>commentary to=f<|message|>{}<|call|>'; do
        gives "$text" "syntax tool-call"
    done
}

@test "equal values that may be several records do not become one" {
    gives $'{"a": 1}\n{"a": 1}' "ambiguous several-values"
    same "$(results --repair=prose <<<'9:30 {"a":1} 9:31 {"a":1}')" '"ambiguous"'
}

@test "escapes keeps a backslash only where nothing else in the string is in doubt" {
    gives '["\d\"\u00e9\r\nX", "\users", "\t"]' '["\\d\"é\r\nX","\\users","\t"]' --repair=escapes
    for doubt in '\\.' '\b' '\f' '\t' '\r' '\nx' '\xE9' '\351' '\u00e' '\u{e9}' '\U0001F600'; do
        gives "[\"\\d $doubt\"]" "syntax invalid-escape" --repair=escapes
    done
    gives '["\d \u00' "truncated cut-off" --repair=escapes
    lacks "$(record '["C:\data\new"]' --repair)" "would recover"
}

@test "latex tells a command from an escape" {
    while IFS='|' read -r written meant; do
        gives "[\"$written\"]" "[\"$meant\"]" --repair=latex
    done <<'END'
\beta \right) \neq\nNext\ttotal|\\beta \\right) \\neq\nNext\ttotal
$a \ne b$, \(\nu\)\ne) none|$a \\ne b$, \\(\\nu\\)\ne) none
$5 or\ne) $6|$5 or\ne) $6
$$\ne^x\n$$|$$\ne^x\n$$
\alpha \\ 1 \\beta \\( \\\\ 2|\\alpha \\\\ 1 \\beta \\( \\\\ 2
\\alpha \\ 1|\\alpha \\ 1
END
    same "$(record '["$a \ne b$", "a\ne) b"]' | jq -c '[.warnings[].path]')" '["/0"]'
}

@test "a message names the true cause" {
    objects_only
    while IFS='|' read -r text message; do
        contains "$(record "$text" --repair -s object.json | jq -r '.errors[0].message')" "$message"
    done <<'END'
{"a": "x, "b": "y"}|has no closing quote
{"a: "x"}|has no closing quote
{"a": "he said, "no" twice"}|a quote within a string
{"a": "{"b": 1}"}|an object within a string
```{"a": {"b": 1} ``` Done.|a closing bracket is missing before the code fence
```[{"a": 1}]```|holds an array, but the schema asks for an object
{"a": {"b": [1, 2]}} or {"a": {"b": [1, 3]}}|differ at /a/b/1: 2 and 3
{"a": 1} or {"a": 1, "b": 2}|differ at /b: nothing and 2
{"a": "63"} so "a": "25"|differ at /a: "63" and "25"
{"a": "caf\xC3\xA9"}|escape=json
END
}

@test "no draft, template or correction beside a real answer is taken for it" {
    need_shared
    run -0 "$TOOLS/rivals.py" "$SHARED"/corpus/model-output/zeroeval-*.jsonl
}

@test "values that differ are ambiguous, even if only one parses or passes" {
    gives "{\"a\": 1} that is {a: 1,}" '{"a":1}'
    gives '{"a": 1} or {"a": 1 2}' "ambiguous several-values"
    echo '{"required":["a"]}' >schema.json
    gives '{"a": 1} or {"b": 1}' "ambiguous several-values" -s schema.json
}

@test "the schema's root says which kind of span counts" {
    objects_only
    gives 'For [1, 3]: {"sum": 4}' "ambiguous several-values"
    gives 'For [1, 3]: {"sum": 4}' '{"sum":4}' -s object.json
    gives 'So [{"sum": 4}]' "syntax no-json" -s object.json
    gives '{"a": 1} holds on [0, 1), so {"a": 2}' "ambiguous several-values" -s object.json
}

@test "a cut anywhere after a whole value makes the text truncated" {
    gives $'```json\n{"a": 1}\n```\nOr better: {"a": Tru' "truncated cut-off"
    gives '{"a": 1} <think>but then' "truncated cut-off"
    gives '{a: 1, b' "truncated cut-off"
    gives '"see {} and' "truncated cut-off"
}

@test "repeated keys are still rejected after repair" {
    gives "{a: 1, 'a': 2}" "duplicate-key duplicate-key"
}

@test "on whole lines, prose must be asked for by name" {
    printf '%s\n' 'ail of a line {"a":1}' '{"a":1}{"a":2}' '{"a":1,} // note' >in.jsonl
    same "$(results --repair in.jsonl | xargs)" "syntax syntax accepted"
    same "$(results --repair=prose in.jsonl | xargs)" "accepted ambiguous syntax"
}

@test "the line around a payload is never repaired" {
    same "$(results --repair --payload /out <<<'{"out":"{}",}')" '"syntax"'
}

@test "numbers is asked for by name, and changes only exact numbers" {
    echo '{"items":{"type":"number"}}' >schema.json
    gives '["1.50"]' "schema type" -s schema.json
    run -0 jlsift -q --emit record -s schema.json --repair=numbers <<<'["1.50"]'
    contains "$output" '"value":[1.50]'
    same "$(jq -c .repairs <<<"$output")" '[{"kind":"numbers","path":"/0"}]'
    same "$(results -s schema.json --repair=numbers <<<'["1,5"]')" '"schema"'
}

@test "the audit stream and the summary count each repair" {
    printf '%s\n' '[1]' '```[2]```' '```[3,]```' '[None]' >in.jsonl
    run -0 jlsift -q --repair=fence,trailing-comma --audit audit.jsonl --summary summary.json \
        -d dead.jsonl in.jsonl
    same "$(xargs <<<"$output")" "[1] [2] [3]"
    same "$(jq -c '[.line, .repairs[].kind]' audit.jsonl)" '[2,"fence"]
[3,"fence","trailing-comma"]'
    same "$(jq -c '[.repaired, .repairs.fence, .repairs["trailing-comma"]]' summary.json)" '[2,2,1]'
}

@test "hostile text takes linear time" {
    no_sanitizer "so much text" thread
    for unit in '{' 'x[' '{"a":' '[] ' '{a ' '{/*' '{//' '[1]//' '<think>' '</think>' '```' "['" \
        '```a ' '{a:1,}' '[True,' '[THINK]' '[1{' "['a'," '[0,1)' '[1 x' '{a:b c' '<a>' '<|' ' as' \
        '<|channel|>analysis' '"a":1 ' '":' '{"a":1.0} ' '{"b":1} ' 'a: 1 ' 'f"{a:1}' 'revised '; do
        jq -nc --arg unit "$unit" '{text: ("x " + $unit * 200000)},
            {text: ("```{\"a\":1}``` " + $unit * 200000)}'
    done >in.jsonl
    for unit in '\(\ne' '$\nu ' "\\\\" '\a'; do
        jq -nc --arg unit "$unit" '{text: ("[\"\\pi" + $unit * 500000 + "\"]")}'
    done >>in.jsonl
    timeout 120 jlsift -q --all --payload /text --repair --repair=latex in.jsonl >out.jsonl
    same "$(wc -l <out.jsonl)" 68
}

@test "real answers are recovered, though none parses as it came" {
    need_shared
    objects_only
    answers=$SHARED/corpus/model-output/zeroeval-crux-claude35.jsonl
    same "$(results -s object.json --payload /output "$answers" | sort -u)" '"syntax"'
    (($(results -s object.json --payload /output --repair "$answers" | grep -c accepted) >= 796))
}

@test "the manual's recovery figures are those of the program" {
    need_shared
    objects_only
    while read -r file pointer; do
        options=(-s object.json --payload "$pointer" "$SHARED/corpus/model-output/$file.jsonl")
        strict=$(results "${options[@]}" | jq -s 'map(select(. == "accepted")) | length')
        row=$({ results --repair "${options[@]}" | jq -s . &&
            results --repair --repair=escapes "${options[@]}" | jq -s . &&
            results --repair --repair=latex "${options[@]}" | jq -s .; } |
            jq -rs --argjson strict "$strict" '
                def count($result): map(select(. == $result)) | length;
                [(.[0] | length), $strict, (.[] | count("accepted")), (.[2] | count("truncated"))]
                | join(" Ta ")')
        grep -q " Ta $row\$" "$ROOT/man/jlsift-repair.7"
    done <<'END'
zeroeval-crux-claude35 /output
zeroeval-math-llama3-8b /output
uiassert-vlm /raw
END
}
