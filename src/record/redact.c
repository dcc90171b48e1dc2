#include "record/redact.h"

#include "json/pointer.h"

static Text redact_path(Text path, KnownNames names, Arena *arena) {
    Buffer redacted = buffer_in(arena);
    for (Text token; pointer_next_token(&path, &token);) {
        Text name = pointer_unescape(token, arena);
        pointer_add_key(&redacted, names.knows(names.context, name) ? name : TEXT("*"));
    }
    return buffer_text(&redacted);
}

Findings findings_redact(const Findings *findings, KnownNames names, Arena *arena) {
    Findings redacted = {.overflowed = findings->overflowed};
    EACH_FINDING (finding, findings) {
        /* What the parser says of a place in the text is a fixed sentence. */
        bool is_fixed =
            text_equal(finding->stage, STAGE_PARSE) && finding->layer && !finding->path.data;
        Finding *copy = findings_add(&redacted, finding->stage, finding->rule,
                                     is_fixed ? finding->message : finding->rule, arena);
        copy->severity = finding->severity;
        copy->schema = finding->schema;
        copy->layer = finding->layer;
        copy->at = finding->at;
        if (finding->path.data)
            copy->path = redact_path(finding->path, names, arena);
    }
    return redacted;
}
