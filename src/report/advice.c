#include "report/advice.h"

#include "display/numbers.h"
#include "json/number.h"

/* Which letters a piece of advice is for. Only those of a model's answer are told of models. */
typedef enum {
    FOR_ANY,
    FOR_ANSWERS,
    FOR_ANSWER_TEXT,  /* the fault is in the answer's text, not in the line around it */
    FOR_NORMAL_STOPS, /* the provider says that the model had finished */
    FOR_SUMMARIES,    /* there are only counts, which need not show who wrote the lines */
} AdviceScope;

typedef struct {
    Reason reason;
    Cause cause; /* or CAUSE_NONE, for any */
    const char *action;
    const char *text;
    AdviceScope scope;
    const char *keyword; /* of the schema, if it fits only that */
} AdviceRule;

/* The first that fits is taken, and each reason ends with one for any rule. */
static const AdviceRule advice_rules[] = {
    {REASON_SCHEMA, CAUSE_UNKNOWN_TAG, "change-contract",
     "If this kind of record is expected, add a schema for its tag, or a _default, and replay."},
    {REASON_SCHEMA, CAUSE_UNKNOWN_TOOL, "change-contract",
     "If this tool exists, add it to the tools and replay."},
    {REASON_SCHEMA, CAUSE_NONE, "change-contract",
     "If the values are right, add them to the schema and replay.", .keyword = "enum"},
    {REASON_SCHEMA, CAUSE_NONE, "change-contract",
     "If this member may be left out, make it optional and replay.", .keyword = "required"},
    {REASON_SCHEMA, CAUSE_NONE, "change-contract",
     "If this member belongs, add it to the schema and replay.", .keyword = "additionalProperties"},
    {REASON_SCHEMA, CAUSE_NONE, "change-contract",
     "If this type is right, allow it in the schema and replay.", .keyword = "type"},
    {REASON_SCHEMA, CAUSE_NONE, "change-contract",
     "If the schema is too strict, change it and replay."},
    {REASON_RULE, CAUSE_NONE, "change-contract",
     "If the rule or its table is out of date, change it and replay."},
    {REASON_DUPLICATE_KEY, CAUSE_NONE, "fix-producer",
     "Have the producer write each key once, or replay with --allow-duplicate-keys to let the "
     "last one win."},
    {REASON_DUPLICATE_ID, CAUSE_NONE, "fix-producer",
     "The first result of each of these requests was accepted. Look for a batch that was sent or "
     "read twice."},
    {REASON_TRUNCATED, CAUSE_TOKEN_LIMIT, "raise-token-limit",
     "Raise the token limit, and ask again: the model ran out before the answer ended."},
    {REASON_TRUNCATED, CAUSE_WHOLE_AT_LIMIT, "raise-token-limit",
     "Raise the token limit, and ask again: the answer parses, but the model was stopped and may "
     "have had more to say."},
    {REASON_TRUNCATED, CAUSE_REPETITION_LOOP, "change-prompt",
     "The model repeated itself until it was stopped, so a higher token limit will not help. "
     "Change "
     "the prompt or the sampling settings, or bound the list in the schema."},
    {REASON_TRUNCATED, CAUSE_MISSING_PIECE, "fix-producer",
     "The container's log lacks a piece of these messages. If rotation split them, sift the files "
     "joined, oldest first; if not, look for a container that was killed."},
    {REASON_TRUNCATED, CAUSE_UNFINISHED, "fix-producer",
     "These are pieces of a streamed answer. Have the producer join the pieces, or ask without "
     "streaming."},
    {REASON_TRUNCATED, CAUSE_NONE, "change-prompt",
     "The model ended the answer too soon by itself, or at a stop sequence. Check the request's "
     "stop sequences, or turn on structured output.",
     FOR_NORMAL_STOPS},
    {REASON_TRUNCATED, CAUSE_NONE, "raise-token-limit",
     "The answer ends too soon, most likely at the token limit: raise it, and ask again. With "
     "--stop or --provider, jlsift can tell for sure.",
     FOR_ANSWER_TEXT},
    {REASON_TRUNCATED, CAUSE_NONE, "fix-producer",
     "The producer cut the line short. Look for a crash, a full disk or a cap on length."},
    {REASON_SYNTAX, CAUSE_INVALID_ESCAPE, "change-prompt",
     "The model writes bare backslashes. If they are LaTeX, replay with --repair=latex; if not, "
     "try "
     "--repair=escapes. For the rest, turn on the model's structured output.",
     FOR_ANSWER_TEXT},
    {REASON_SYNTAX, CAUSE_INVALID_ESCAPE, "fix-producer",
     "Have the producer escape its strings as JSON does. In nginx, add escape=json to the "
     "log_format."},
    {REASON_SYNTAX, CAUSE_ELIDED, "change-prompt",
     "A comment stands for data that was left out. Have the prompt ask for every item, or for "
     "fewer at a time."},
    {REASON_SYNTAX, CAUSE_TOOL_CALL, "fix-producer",
     "The server passed on a tool call as text. Start it with the tool-call parser for this model, "
     "or send the requests without tools."},
    {REASON_SYNTAX, CAUSE_UNKNOWN_MARKER, "fix-producer",
     "The value stands among tags that may mark a draft. Start the server with the reasoning "
     "parser for this model, or have the prompt ask for the value in <answer> tags or none."},
    {REASON_SYNTAX, CAUSE_NONE, "change-prompt",
     "No repair can mend this without guessing. Turn on the model's structured output, or have the "
     "prompt ask for one JSON value and nothing else.",
     FOR_ANSWER_TEXT},
    {REASON_SYNTAX, CAUSE_PROSE, "fix-producer",
     "Plain text is among the records: a stack trace, a banner, or the tail of a split line. Have "
     "the producer put it inside a record, or in another file."},
    {REASON_SYNTAX, CAUSE_NOT_CRI, "fix-producer",
     "These lines lack a container runtime's prefix. If the file is no container log, leave out "
     "--frame cri; if it is, look for another writer or for damage."},
    {REASON_SYNTAX, CAUSE_NUL_BYTES, "fix-producer",
     "Runs of NUL bytes are what a crash or a power cut leaves in a file. Check the writer's "
     "machine at these times."},
    {REASON_SYNTAX, CAUSE_TRAILING_DATA, "fix-producer",
     "More follows the value on its line. Look for writers that share a file without a lock, or "
     "that leave out the newline."},
    {REASON_SYNTAX, CAUSE_NONE, "fix-producer",
     "No repair can mend this without guessing. Have the producer write its lines with a JSON "
     "library."},
    {REASON_ENCODING, CAUSE_NONE, "fix-producer",
     "Have the producer write UTF-8, and cut no string inside a character. --raw gives the bytes "
     "back, for iconv."},
    {REASON_LIMIT, CAUSE_NONE, "raise-limit",
     "If such lines are expected, raise --max-line or --max-depth and sift them again. --spill "
     "keeps over-long lines whole."},
    {REASON_NO_PAYLOAD, CAUSE_NO_ARRAY, "check-payload",
     "Check that --each names the right array, and sift again what --raw gives back."},
    {REASON_NO_PAYLOAD, CAUSE_UNKNOWN_SHAPE, "check-payload",
     "These are not that provider's result lines. Check --provider, or say with --payload where "
     "the answer is, and replay."},
    {REASON_NO_PAYLOAD, CAUSE_NONE, "resend",
     "The model finished without an answer. Mend what the message names, and send the requests "
     "again.",
     FOR_NORMAL_STOPS},
    {REASON_NO_PAYLOAD, CAUSE_NONE, "check-payload",
     "The model's answer is empty or absent. Check --payload or --provider; if that is right, send "
     "the request again.",
     FOR_ANSWERS},
    {REASON_NO_PAYLOAD, CAUSE_NONE, "check-payload",
     "Check that --payload or --provider names the right member. If so, have the producer fill "
     "it."},
    {REASON_REFUSAL, CAUSE_NONE, "change-prompt",
     "The model refused, or a filter stopped it. Asking again seldom helps: change the prompt, or "
     "give these to a person."},
    {REASON_PROVIDER_ERROR, CAUSE_NONE, "resend",
     "The provider gave no usable answer. Correct what its message names, and send the requests "
     "again."},
    {REASON_MISSING, CAUSE_NONE, "resend",
     "These requests have no result. Check that every result file was read, and send them again; "
     "each letter holds its request."},
    {REASON_AMBIGUOUS, CAUSE_NONE, "change-prompt",
     "The text holds more than one answer. Have the prompt ask for one value and nothing else.",
     FOR_ANSWERS},
    {REASON_AMBIGUOUS, CAUSE_NONE, "change-prompt",
     "The text holds more than one value. Have whatever wrote it give just one.", FOR_SUMMARIES},
    {REASON_AMBIGUOUS, CAUSE_NONE, "fix-producer",
     "The line holds more than one value. Have the producer write each on a line of its own."},
    {REASON_UNDECIDED, CAUSE_BAD_TOOLS, "fix-producer",
     "The tools that come with these lines cannot be used. Correct what the message names in their "
     "definitions."},
    {REASON_UNDECIDED, CAUSE_NONE, "replay",
     "A check could not finish, so these may be good. Replay them when the service is back, or "
     "when the costly pattern or rule is simpler."},
    {REASON_RETRY_EXHAUSTED, CAUSE_NONE, "change-prompt",
     "Asking again did not help. Change the prompt or the model, or give these to a person."},
    {REASON_MEANING_CHANGED, CAUSE_NONE, "review",
     "The new answer changed what was not wrong. Have a person compare it with the first."},
    {REASON_NONE, CAUSE_LATEX_ESCAPE, "change-prompt",
     "These were accepted, but JSON read the start of \\frac or \\times as a control code. If the "
     "strings are LaTeX, sift the input again with --repair=latex."},
    {REASON_NONE, CAUSE_UNKNOWN_ID, "review",
     "These were accepted, but answer no request. Check that --requests names this batch's file."},
    {REASON_NONE, CAUSE_NONE, "review",
     "These were accepted. If that is wrong, give the rule the severity \"error\"."},
};

static bool is_within(AdviceScope scope, const CauseEntry *cause) {
    const CauseDetails *details = &cause->details;
    if (scope == FOR_SUMMARIES)
        return details->example_count == 0;
    uint64_t count = scope == FOR_ANSWERS        ? details->answers
                     : scope == FOR_NORMAL_STOPS ? details->stopped_normally
                                                 : details->in_answer_text;
    return scope == FOR_ANY || count > cause->counts[GROUP_ALL] / 2;
}

static bool fits(const AdviceRule *rule, const CauseEntry *cause) {
    return rule->reason == cause->name.reason &&
           (!rule->cause || text_equal(cause->name.rule, cause_name(rule->cause))) &&
           (!rule->keyword || text_is(cause->name.rule, rule->keyword)) &&
           is_within(rule->scope, cause);
}

/* "these", or "12 of these". */
static const char *some_of(uint64_t part, uint64_t whole, Arena *arena) {
    return part == whole ? "these"
                         : arena_printf(arena, "%s of these", format_count(part, arena).data).data;
}

static Advice allow_repairs(const CauseDetails *details, uint64_t count, Arena *arena) {
    Buffer option = buffer_in(arena), text = buffer_in(arena);
    for (RepairKind kind = 0; kind < REPAIR_KIND_COUNT; kind++)
        if (details->repairs & REPAIR_BIT(kind))
            buffer_printf(&option, "%s%s", option.length ? "," : "--repair=", repair_names[kind]);
    buffer_printf(&text, "Allow the repair: with %s, a replay can read %s.", option.data,
                  some_of(details->repairable, count, arena));
    if (details->repairable < count)
        buffer_add_string(&text, " The rest have another fault too, which no repair mends.");
    return (Advice){"allow-repair", buffer_text(&text), buffer_text(&option)};
}

/* The repair that a cause's name or its commonest value points to, or NULL. Summaries give only the
 * name; and prose in a log is no answer to be extracted. */
static const char *likely_repair(const CauseEntry *cause) {
    const CauseName *name = &cause->name;
    const CauseDetails *details = &cause->details;
    if (name->reason == REASON_SYNTAX && details->example_count == 0) {
        int kind = text_index(name->rule, repair_names, REPAIR_KIND_COUNT);
        return kind < 0 || kind == REPAIR_PROSE || !details->in_repairable_runs
                   ? NULL
                   : repair_names[kind];
    }
    if (name->reason != REASON_SCHEMA || !text_is(name->rule, "type") || !details->values.count)
        return NULL;
    Text got = buffer_text(&details->values.values[0].text);
    bool quoted_number = got.data[0] == '"' && number_is_valid(text_slice(got, 1, got.length - 1));
    return quoted_number ? repair_names[REPAIR_NUMBERS] : NULL;
}

static Advice advice_for_sound_input(const CauseEntry *cause, Arena *arena) {
    const CauseDetails *details = &cause->details;
    uint64_t count = cause->counts[GROUP_ALL];
    Reason reason = cause->name.reason;
    const char *fix = is_within(FOR_ANSWERS, cause) ? "change the prompt" : "fix the producer";
    if (cause->name.is_repair && text_is(cause->name.rule, repair_names[REPAIR_FILL]))
        return (Advice){"none", TEXT("Nothing: the rules set this member, whatever was written.")};
    if (cause->name.is_repair && text_is(cause->name.rule, repair_names[REPAIR_PREFILL]))
        return (Advice){"none", TEXT("Nothing: the request wrote the start of these answers.")};
    if (cause->name.is_repair)
        return (Advice){"none",
                        arena_printf(arena, "These were accepted. To need no repair, %s.", fix)};
    if (details->repairable && reason != REASON_TRUNCATED && reason != REASON_NONE)
        return allow_repairs(details, count, arena);
    if (details->fragments == count && reason == REASON_SYNTAX &&
        !text_equal(cause->name.rule, cause_name(CAUSE_NOT_CRI)))
        return (Advice){"fix-producer",
                        TEXT("These are parts of broken records, which a replay never checks "
                             "again. Fix the producer, or mend the input and sift it again.")};
    const char *repair = likely_repair(cause);
    if (repair)
        return (Advice){"allow-repair",
                        arena_printf(arena, "Try a replay with --repair=%s, or %s.", repair, fix),
                        arena_printf(arena, "--repair=%s", repair)};

    const AdviceRule *rule = advice_rules;
    while (!fits(rule, cause))
        rule++;
    Advice advice = {rule->action, text_of(rule->text)};
    if (reason != REASON_SCHEMA && reason != REASON_RULE)
        return advice;
    advice.text = arena_printf(arena, "%s If not, %s.", rule->text, fix);
    if (details->critical == count)
        return (Advice){"review",
                        arena_printf(arena, "A person must look at these critical errors. %s",
                                     advice.text.data)};
    if (details->retryable)
        return (Advice){"retry",
                        arena_printf(arena, "%s Or have jlsift-retry ask the model to correct %s.",
                                     advice.text.data, some_of(details->retryable, count, arena))};
    return advice;
}

Advice advice_for(const CauseEntry *cause, Arena *arena) {
    uint64_t count = cause->counts[GROUP_ALL], unverified = cause->details.unverified;
    Advice usual = advice_for_sound_input(cause, arena);
    if (!unverified)
        return usual;
    const char *action = unverified > count / 2 ? "restore-input" : usual.action;
    if (is_within(FOR_SUMMARIES, cause))
        return (Advice){action, TEXT("A damaged archive was read, and may be what is at fault. "
                                     "Name the letters too, to see which come from it.")};
    Text restore = arena_printf(arena,
                                "Get a sound copy of the damaged archive that %s came from, and "
                                "sift it again: the fault may be the archive's.",
                                some_of(unverified, count, arena));
    if (unverified == count)
        return (Advice){action, restore};
    return (Advice){
        action, arena_printf(arena, "%s For the rest: %.*s", restore.data, TEXT_ARG(usual.text)),
        usual.repair};
}
