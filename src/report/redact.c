#include "report/redact.h"

#include "json/pointer.h"

static bool is_declared(const Finding *finding, Text token, bool last, Arena *scratch) {
    if (last && text_equal(finding->stage, STAGE_SCHEMA) &&
        (text_is(finding->rule, "required") || text_is(finding->rule, "dependentRequired")))
        return true;
    Text declaration = arena_printf(scratch, "/properties/%.*s/", TEXT_ARG(token));
    return finding->schema_path.data && !text_find(token, TEXT("\0")) &&
           text_find(finding->schema_path, declaration);
}

Text redacted_path(const Finding *finding, Arena *arena) {
    Error ignored;
    if (!finding->path.data || !pointer_check(finding->path, &ignored))
        return NO_TEXT;
    Buffer path = buffer_in(arena);
    Text rest = finding->path;
    for (Text token; pointer_next_token(&rest, &token);) {
        buffer_add_byte(&path, '/');
        buffer_add(&path, is_declared(finding, token, rest.length == 0, arena) ? token : TEXT("*"));
    }
    return buffer_text(&path);
}

Text member_key(Text schema, Text path, Arena *arena) {
    Buffer key = buffer_in(arena);
    buffer_add(&key, schema);
    buffer_add_byte(&key, '\0');
    buffer_add(&key, path);
    return buffer_text(&key);
}

Text redacted_member_path(const MemberCount *member, const Map *declared, Arena *arena) {
    Error ignored;
    if (!pointer_check(member->path, &ignored))
        return TEXT("/*");
    Buffer path = buffer_in(arena);
    Text key = member_key(member->schema, member->path, arena), rest = member->path;
    for (Text token; pointer_next_token(&rest, &token);) {
        buffer_add_byte(&path, '/');
        buffer_add(&path, map_find(declared, text_slice(key, 0, key.length - rest.length))
                              ? token
                              : TEXT("*"));
    }
    return buffer_text(&path);
}
