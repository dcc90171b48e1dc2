#include "report/excerpt.h"

#include <unistr.h>

#include "report/locate.h"
#include "json/pointer.h"
#include "json/write.h"

static Excerpt mark(Text text, size_t from, size_t to) {
    return (Excerpt){text_slice(text, 0, from), text_slice(text, from, to), text_from(text, to)};
}

static Excerpt mark_character(Text text, size_t at) {
    if (at >= text.length)
        return mark(text, text.length, text.length);
    int size = u8_mblen((const uint8_t *)text.data + at, text.length - at);
    return mark(text, at, at + (size > 0 ? (size_t)size : 1));
}

static Excerpt mark_path(const Record *record, Text text, const Finding *finding,
                         JsonParser *parser, Arena *arena) {
    TextRange site = locate_member(record, text, finding, parser, arena);
    return site.text.data ? mark(site.text, site.from, site.to) : (Excerpt){.before = text};
}

Excerpt excerpt_find(const Record *record, const Finding *finding, JsonParser *parser,
                     Arena *arena) {
    const Judgement *judgement = &record->judgement;
    bool in_payload = judgement->payload_text.data && finding->layer != LAYER_LINE;
    Text text = in_payload ? judgement->payload_text : record->raw;
    if (text.data && finding->layer == (in_payload ? LAYER_PAYLOAD : LAYER_LINE) &&
        finding->at <= text.length)
        return mark_character(text, finding->at);
    if (!text.data)
        text = judgement->value ? json_to_text(judgement->value, arena) : record->request;
    Error ignored;
    if (text.data && finding->path.data && pointer_check(finding->path, &ignored))
        return mark_path(record, text, finding, parser, arena);
    return (Excerpt){.before = text};
}

Text abbreviate(Text text, size_t limit, Arena *arena) {
    if (!text.data)
        return NO_TEXT;
    Buffer copy = buffer_in(arena);
    buffer_add(&copy, text_clip(text, limit));
    if (text.length > limit)
        buffer_add(&copy, TEXT("…"));
    return buffer_text(&copy);
}

static Text abbreviate_start(Text text, size_t limit, Arena *arena) {
    if (text.length <= limit)
        return arena_copy(arena, text);
    Buffer copy = buffer_in(arena);
    buffer_add(&copy, TEXT("…"));
    buffer_add(&copy, text_from(text, text_clip(text, text.length - limit).length));
    return buffer_text(&copy);
}

Excerpt excerpt_narrow(Excerpt excerpt, size_t limit, Arena *arena) {
    if (!excerpt.fault.data)
        return (Excerpt){.before = abbreviate(excerpt.before, 2 * limit, arena)};
    return (Excerpt){abbreviate_start(excerpt.before, limit, arena),
                     abbreviate(excerpt.fault, limit, arena),
                     abbreviate(excerpt.after, limit, arena)};
}
