/* The markers are those of the models' chat templates, and of the parsers of vLLM and llama.cpp. */
#include "repair/markers.h"

#include "repair/lexer.h"

typedef struct {
    MarkerKind kind;
    Text text;
    Text closer; /* of reasoning, or of a wrapper */
    bool leads;  /* plain words, which are a marker only at the start of the text */
    bool calls;  /* opens a tool call */
} Row;

/* clang-format off */
#define REASONING(open, close) {MARKER_REASONING, TEXT_INIT(open), TEXT_INIT(close)}
#define LEADING(open, close) {MARKER_REASONING, TEXT_INIT(open), TEXT_INIT(close), .leads = true}
#define REASONING_END(text) {MARKER_REASONING_END, TEXT_INIT(text)}
#define CALL(text) {MARKER_CALL, TEXT_INIT(text), .calls = true}
#define IN_CALL(text) {MARKER_CALL, TEXT_INIT(text)}
#define WRAPPER(open, close) {MARKER_WRAPPER, TEXT_INIT(open), TEXT_INIT(close)}
#define WRAPPER_TAG(name) WRAPPER("<" name ">", "</" name ">")
#define PREFIX(text) {MARKER_WRAPPER, TEXT_INIT(text)}
#define CALL_WRAPPER(open, close) {MARKER_WRAPPER, TEXT_INIT(open), TEXT_INIT(close), .calls = true}
#define CALL_TAG(name) CALL_WRAPPER("<" name ">", "</" name ">")
#define CALL_PREFIX(text) CALL_WRAPPER(text, "")
#define TURN_END(text) {MARKER_TURN_END, TEXT_INIT(text)}

#define HARMONY_ANALYSIS "<|channel|>analysis"
#define HARMONY_FINAL "<|channel|>final"

/* The first row that fits is taken. */
static const Row rows[] = {
    REASONING("<think>", "</think>"), /* DeepSeek, Qwen, GLM, Phi, Nemotron, OLMo, and most others */
    REASONING("<thinking>", "</thinking>"),
    REASONING("<thought>", "</thought>"),
    REASONING("<Thought>", "</Thought>"),
    REASONING("<reasoning>", "</reasoning>"),
    REASONING("[THINK]", "[/THINK]"),                                      /* Magistral */
    REASONING("<|channel>thought", "<channel|>"),                          /* Gemma 4 */
    REASONING("<unused94>", "<unused95>"),                                 /* MedGemma */
    REASONING("<seed:think>", "</seed:think>"),                            /* Seed-OSS */
    REASONING("<mm:think>", "</mm:think>"),                                /* MiniMax M3 */
    REASONING("◁think▷", "◁/think▷"),                                      /* Kimi */
    REASONING("<|open|>think<|sep|>", "<|close|>think<|sep|>"),            /* Kimi K3 */
    REASONING("<ifm|think>", "</ifm|think>"),                              /* K2 Horizon */
    REASONING("<ifm|think_fast>", "</ifm|think_fast>"),
    REASONING("<ifm|think_faster>", "</ifm|think_faster>"),
    REASONING("<|START_THINKING|>", "<|END_THINKING|>"),                   /* Command */
    REASONING("<|inner_prefix|>", "<|inner_suffix|>"),                     /* Apertus */
    REASONING("<|begin_of_thought|>", "<|end_of_thought|>"),               /* OpenThinker */
    REASONING("<|plamo:begin_think:plamo|>", "<|plamo:end_think:plamo|>"), /* PLaMo */
    LEADING("Here is my thought process:", "Here is my response:"),        /* Granite */
    LEADING("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"),     /* Apriel */
    LEADING("Thinking...\n", "...done thinking."),                         /* Ollama's command */
    LEADING("Thinking...\r\n", "...done thinking."),
    REASONING_END("[BEGIN FINAL RESPONSE]"),
    {MARKER_REASONING, TEXT_INIT(HARMONY_ANALYSIS)},                       /* gpt-oss */
    REASONING_END(HARMONY_FINAL),
    /* What a server leaves of gpt-oss's and Gemma's markers when it strips special tokens. */
    LEADING("analysis", "assistantfinal"),
    REASONING("assistantanalysis", "assistantfinal"),
    LEADING("thought\n", "<channel|>"),
    CALL("assistantcommentary"),

    CALL("<|channel|>commentary to="), CALL("<|call|>"),                   /* gpt-oss */
    CALL("<function="), IN_CALL("<parameter="),                            /* Qwen, Llama, Seed */
    CALL("<arg_key>"), IN_CALL("<arg_value>"),                             /* GLM */
    CALL("<invoke name="), IN_CALL("<parameter name="),                    /* MiniMax */
    CALL("<function name="), IN_CALL("<param name="),                      /* MiniCPM */
    CALL("<steptml:"), CALL("<atem:"), CALL("<ifm|arg_"),                  /* Step, Muse, K2 */
    CALL("<｜DSML｜"), CALL("<｜tool"),                                    /* DeepSeek */
    CALL("<|tool_call>"), CALL("<start_function_call>"),                   /* Gemma */
    CALL("<|tool_call_begin|>"), CALL("<|tool_calls_section_begin|>"),     /* Kimi */
    CALL("<|open|>tools"), CALL("<|plamo:begin_tool"),                     /* Kimi K3, PLaMo */
    CALL("<|tool_call_start|>"), CALL("<|python_start|>"),                 /* LFM, Llama 4 */
    CALL("<function_calls>"), IN_CALL("[ARGS]"),                           /* OLMo, Mistral */

    /* In these calls the JSON is all there is, the tool's name included. */
    CALL_TAG("tool_call"), CALL_TAG("tool_calls"), CALL_TAG("function_call"),
    CALL_TAG("functioncall"), CALL_TAG("longcat_tool_call"), CALL_TAG("TOOLCALL"),
    CALL_WRAPPER("<|START_ACTION|>", "<|END_ACTION|>"),
    CALL_WRAPPER("<|tools_prefix|>", "<|tools_suffix|>"),
    CALL_WRAPPER("<|action_start|><|plugin|>", "<|action_end|>"),
    CALL_PREFIX("[TOOL_CALLS]"), CALL_PREFIX("<|tool_call|>"), CALL_PREFIX("<|python_tag|>"),

    WRAPPER_TAG("answer"), WRAPPER_TAG("final_answer"), WRAPPER_TAG("final"), WRAPPER_TAG("json"),
    WRAPPER_TAG("output"), WRAPPER_TAG("Output"), WRAPPER_TAG("response"), WRAPPER_TAG("result"),
    WRAPPER_TAG("solution"), WRAPPER_TAG("code"), WRAPPER_TAG("pre"), WRAPPER_TAG("p"),
    WRAPPER("[ANSWER]", "[/ANSWER]"), WRAPPER("[JSON]", "[/JSON]"),
    WRAPPER("【答案】", "【/答案】"),
    WRAPPER("<|START_RESPONSE|>", "<|END_RESPONSE|>"), WRAPPER("<|START_TEXT|>", "<|END_TEXT|>"),
    WRAPPER("<|begin_of_solution|>", "<|end_of_solution|>"),
    WRAPPER("<|begin_of_box|>", "<|end_of_box|>"),
    WRAPPER("<|open|>response<|sep|>", "<|close|>response<|sep|>"),
    PREFIX("<br>"), PREFIX("<s>"), PREFIX("<bos>"), PREFIX("<|begin_of_text|>"),
    PREFIX("<|start|>assistant<|message|>"), PREFIX("<|start|>assistant"),
    PREFIX("<|im_start|>assistant"), PREFIX("<|assistant|>"), PREFIX("<｜Assistant｜>"),
    PREFIX("<|start_header_id|>assistant<|end_header_id|>"),
    PREFIX("<start_of_turn>model"), PREFIX("<|turn>model"),

    TURN_END("</s>"), TURN_END("<eos>"), TURN_END("<|eos|>"), TURN_END("<|end|>"),
    TURN_END("<|return|>"), TURN_END("<|im_end|>"), TURN_END("<|endoftext|>"),
    TURN_END("<|end_of_text|>"), TURN_END("<|eot_id|>"), TURN_END("<|eom_id|>"),
    TURN_END("<|eot|>"), TURN_END("<end_of_turn>"), TURN_END("<|end_of_turn|>"),
    TURN_END("<turn|>"), TURN_END("<｜end▁of▁sentence｜>"), TURN_END("<|END_OF_TURN_TOKEN|>"),
    TURN_END("<|user|>"), TURN_END("<seed:eos>"), TURN_END("<|assistant_end|>"),
    TURN_END("<|close|>message<|sep|>"), TURN_END("<|end_of_msg|>"), TURN_END("<|plamo:tag|>"),
    TURN_END("[END FINAL RESPONSE]"), TURN_END("[|endofturn|]"), TURN_END("[e~["),
};
/* clang-format on */

static bool begins(Text text, Text marker) {
    return marker.length && byte_at(text, 0) == marker.data[0] && text_starts_with(text, marker);
}

/* A word alone is a marker only where a sentence is glued to it, as in "analysisWe need". */
static bool leads(Text text, size_t at, Text words) {
    return marker_leads_text(text, at) && (!is_letter(words.data[words.length - 1]) ||
                                           is_capital(byte_at(text, at + words.length)));
}

/* The row whose marker stands at `at`, or NULL. Sets `closes` if that is its closing one. */
static const Row *row_at(Text text, size_t at, bool *closes) {
    Text rest = text_from(text, at);
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        *closes = !row->leads && begins(rest, row->closer);
        if (*closes || (begins(rest, row->text) && (!row->leads || leads(text, at, row->text))))
            return row;
    }
    return NULL;
}

/* Spares most bytes a search of the table. */
static bool may_start(Text text, size_t at) {
    Text rest = text_from(text, at);
    char next = byte_at(rest, 1);
    switch (rest.data[0]) {
    case '<':
        return !is_space(next);
    case '[':
        return is_capital(next) || (next && strchr("/|bes", next));
    case 'a':
    case 't':
    case 'H':
    case 'T':
        return at == text_skip_space(marker_clip(text, 0), 0) || begins(rest, TEXT("assistant"));
    default:
        return begins(rest, TEXT("◁")) || begins(rest, TEXT("【"));
    }
}

bool marker_starts(Text text, size_t at) {
    bool closes;
    return may_start(text, at) &&
           (row_at(text, at, &closes) || marker_read_by_shape(text, at).kind);
}

/* A message of Harmony's ends with <|end|>, or else where a call or the next channel starts. */
static Marker read_analysis(Text text, size_t at) {
    for (const char *token; (token = text_find(text_from(text, at), TEXT("<|"))); at += 2) {
        at = (size_t)(token - text.data);
        Text rest = text_from(text, at);
        if (begins(rest, TEXT("<|end|>")))
            return (Marker){MARKER_REASONING, at + strlen("<|end|>")};
        if (begins(rest, TEXT("<|channel|>")) || begins(rest, TEXT("<|call|>")))
            return (Marker){MARKER_REASONING, at};
    }
    return (Marker){MARKER_REASONING_CUT, text.length};
}

/* Past the rest of a channel's header, such as ` <|constrain|>json<|message|>`. */
static size_t header_end(Text text, size_t at) {
    Text near = marker_clip(text, at);
    for (size_t end = at; end < near.length && !strchr("{[\n", near.data[end]); end++)
        if (begins(text_from(near, end), TEXT("<|message|>")))
            return end + strlen("<|message|>");
    return at;
}

static Marker read_reasoning(Text text, size_t at, const Row *row) {
    if (text_is(row->text, HARMONY_ANALYSIS))
        return read_analysis(text, at);
    const char *closer = text_find(text_from(text, at), row->closer);
    if (closer)
        return (Marker){MARKER_REASONING, (size_t)(closer - text.data) + row->closer.length};
    /* Plain words do not prove that a block was opened, and so that the text was cut. */
    return row->leads ? (Marker){MARKER_TOKEN, at} : (Marker){MARKER_REASONING_CUT, text.length};
}

Marker marker_read(Text text, size_t at) {
    if (!may_start(text, at))
        return (Marker){0};
    bool closes;
    const Row *row = row_at(text, at, &closes);
    if (!row)
        return marker_read_by_shape(text, at);
    size_t to = at + (closes ? row->closer : row->text).length;
    if (row->kind == MARKER_REASONING)
        return closes ? (Marker){MARKER_REASONING_END, to} : read_reasoning(text, to, row);
    return (Marker){row->kind, text_is(row->text, HARMONY_FINAL) ? header_end(text, to) : to};
}

bool markers_show_call(Text text) {
    bool skips_reasoning = true; /* until a block has no end, or each would be searched for */
    for (size_t at = 0; at < text.length; at++) {
        bool closes, is_bracket = text.data[at] == '<' || text.data[at] == '[';
        const Row *row = is_bracket && may_start(text, at) ? row_at(text, at, &closes) : NULL;
        if (row && row->calls)
            return true;
        if (row && row->kind == MARKER_REASONING && !closes && skips_reasoning) {
            Marker block = marker_read(text, at);
            skips_reasoning = block.kind == MARKER_REASONING;
            at = skips_reasoning ? block.to - 1 : at;
        }
    }
    return false;
}
