#include "retry/prompt.h"

#include "io/file.h"
#include "repair/lexer.h"
#include "json/screen.h"

enum { LONGEST_WORDING = 1 << 20, LONGEST_EXCERPT = 30 };

typedef enum { PART_OUTPUT, PART_ERRORS, PART_SCHEMA, PART_COUNT } Part;

static const char *const part_names[PART_COUNT] = {"output", "errors", "schema"};
static const char *const part_headings[PART_COUNT] = {"Output", "Errors", "JSON Schema"};

static const char wording_for_values[] =
    "Your JSON output has the errors listed below. Correct only the members that they name, and "
    "keep every other member exactly as it is, and every array in its order. Do not make up "
    "facts.";

static const char wording_for_syntax[] =
    "Your output is not valid JSON. Correct only its syntax: keep every key, string and number "
    "exactly as it is and in its order, even one that the schema does not allow, and add or drop "
    "none.";

static const char ending_for_text[] =
    " Answer with the whole JSON value alone, without a code fence or comment.";
static const char ending_for_calls[] = " Make every tool call again, with its whole arguments.";

/* Takes the text up to the next {{name}} off `rest`. `name` is absent if there is none. */
static Text take_until_placeholder(Text *rest, Text *name) {
    Text text = *rest;
    for (size_t at = 0; at < text.length; at++) {
        if (!text_starts_with(text_from(text, at), TEXT("{{")))
            continue;
        size_t from = text_skip_space(text, at + 2), to = from;
        while (is_letter(byte_at(text, to)) || byte_at(text, to) == '_')
            to++;
        size_t closer = text_skip_space(text, to);
        if (to > from && text_starts_with(text_from(text, closer), TEXT("}}"))) {
            *name = text_slice(text, from, to);
            *rest = text_from(text, closer + 2);
            return text_slice(text, 0, at);
        }
    }
    *name = NO_TEXT;
    *rest = text_from(text, text.length);
    return text;
}

static Text without_carriage_returns(Text text, Arena *arena) {
    Buffer out = buffer_in(arena);
    for (size_t at = 0; at < text.length; at++)
        if (text.data[at] != '\r' || byte_at(text, at + 1) != '\n')
            buffer_add_byte(&out, text.data[at]);
    return buffer_text(&out);
}

bool prompt_load_wording(Prompt *prompt, const char *path, Arena *arena, Error *error) {
    Text text;
    if (!file_read(path, LONGEST_WORDING, arena, &text, error))
        return false;
    if (!text_is_utf8(text) || memchr(text.data, '\0', text.length))
        return fail(error, "%s: the prompt is not UTF-8 text", path);
    prompt->wording = text_trim(without_carriage_returns(text_skip_bom(text), arena));
    if (!prompt->wording.length)
        return fail(error, "%s: the prompt is empty", path);
    for (Text rest = prompt->wording, name; rest.length;) {
        take_until_placeholder(&rest, &name);
        if (name.data && text_index(name, part_names, PART_COUNT) < 0)
            return fail(error,
                        "%s: there is no placeholder {{%.*s}}; there are {{output}}, {{errors}} "
                        "and {{schema}}",
                        path, TEXT_ARG(name));
    }
    return true;
}

/* A model cannot count bytes, so it is shown the place. */
static void add_place(Buffer *out, Text output, size_t at) {
    while (at && at < output.length && (output.data[at] & 0xC0) == 0x80)
        at--;
    if (at < output.length)
        buffer_printf(out, "; at byte %zu, where it reads: %.*s", at,
                      TEXT_ARG(text_clip(text_from(output, at), LONGEST_EXCERPT)));
}

static void add_error(Buffer *out, const Finding *error, Text output) {
    buffer_add_string(out, out->length ? "\n- " : "- ");
    if (error->path.data) {
        buffer_add(out, error->path.length ? error->path : TEXT("the whole value"));
        buffer_add_string(out, ": ");
    }
    buffer_add(out, text_slice(error->message, 0, error->message.length - error->advice_length));
    buffer_printf(out, " (rule: %.*s", TEXT_ARG(error->rule));
    if (error->got.data)
        buffer_printf(out, "; value: %.*s", TEXT_ARG(error->got));
    if (error->limit.data)
        buffer_printf(out, "; limit: %.*s", TEXT_ARG(error->limit));
    if (error->layer)
        add_place(out, output, error->at);
    buffer_add_byte(out, ')');
}

static Text list_errors(const Prompt *prompt, const FailedOutput *failed, Arena *arena) {
    Buffer out = buffer_in(arena);
    EACH_FINDING (error, &failed->judgement.errors)
        add_error(&out, error, failed->output);
    for (size_t i = 0; i < prompt->kept->count; i++)
        buffer_printf(&out, "\nDo not change %.*s.", TEXT_ARG(prompt->kept->items[i]));
    return buffer_text(&out);
}

Text prompt_write(const Prompt *prompt, const FailedOutput *failed, PromptPlace place,
                  Arena *arena) {
    const Text parts[PART_COUNT] = {failed->output, list_errors(prompt, failed, arena),
                                    prompt->schema};
    bool placed[PART_COUNT] = {[PART_OUTPUT] = place != PROMPT_ALONE};
    Text rest = prompt->wording;
    if (!rest.data)
        rest = arena_printf(arena, "%s%s",
                            failed->judgement.reason == REASON_SYNTAX ? wording_for_syntax
                                                                      : wording_for_values,
                            place == PROMPT_AS_RESULT ? ending_for_calls : ending_for_text);
    Buffer out = buffer_in(arena);
    for (Text name; rest.length;) {
        buffer_add(&out, take_until_placeholder(&rest, &name));
        int part = name.data ? text_index(name, part_names, PART_COUNT) : -1;
        if (part >= 0) {
            buffer_add(&out, parts[part]);
            placed[part] = true;
        }
    }
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (!placed[part] && parts[part].data) {
            buffer_printf(&out, "\n\n%s:\n", part_headings[part]);
            buffer_add(&out, parts[part]);
        }
    }
    return buffer_text(&out);
}
