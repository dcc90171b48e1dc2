#include "json/pointer.h"

bool pointer_check(Text pointer, Error *error) {
    if (pointer.length && pointer.data[0] != '/')
        return fail(error,
                    "\"%.*s\" is not a JSON Pointer, which has a / before each name: /items/0/sku",
                    TEXT_ARG(pointer));
    for (size_t i = 0; i < pointer.length; i++) {
        Text rest = text_from(pointer, i);
        if (pointer.data[i] == '~' && !text_starts_with(rest, TEXT("~0")) &&
            !text_starts_with(rest, TEXT("~1")))
            return fail(error, "\"%.*s\" is not a JSON Pointer: write ~0 for a ~, and ~1 for a /",
                        TEXT_ARG(pointer));
    }
    return true;
}

bool pointer_next_token(Text *pointer, Text *token) {
    if (pointer->length == 0)
        return false;
    size_t end = 1;
    while (end < pointer->length && pointer->data[end] != '/')
        end++;
    *token = text_slice(*pointer, 1, end);
    *pointer = text_from(*pointer, end);
    return true;
}

/* The byte that a token stands for at `*at`, which moves past it. */
static char take_byte(Text token, size_t *at) {
    char c = token.data[(*at)++];
    if (c == '~' && *at < token.length)
        return token.data[(*at)++] == '1' ? '/' : '~';
    return c;
}

Text pointer_unescape(Text token, Arena *arena) {
    if (!text_find(token, TEXT("~")))
        return token;
    Buffer key = buffer_in(arena);
    for (size_t at = 0; at < token.length;)
        buffer_add_byte(&key, take_byte(token, &at));
    return buffer_text(&key);
}

static bool token_names(Text token, Text key) {
    size_t at = 0;
    for (size_t i = 0; i < key.length; i++)
        if (at == token.length || take_byte(token, &at) != key.data[i])
            return false;
    return at == token.length;
}

const Json *pointer_step(const Json *value, Text token) {
    if (json_is(value, JSON_OBJECT)) {
        if (!memchr(token.data, '~', token.length))
            return json_member(value, token);
        JSON_EACH_MEMBER (key, value)
            if (token_names(token, json_text(key)))
                return json_value_of(key);
        return NULL;
    }
    uint64_t index;
    if (!text_to_count(token, &index) || (token.length > 1 && token.data[0] == '0'))
        return NULL;
    return index <= UINT32_MAX ? json_element(value, (size_t)index) : NULL;
}

const Json *pointer_get(const Json *root, Text pointer) {
    for (Text token; root && pointer_next_token(&pointer, &token);)
        root = pointer_step(root, token);
    return root;
}

void pointer_add_key(Buffer *pointer, Text key) {
    buffer_add_byte(pointer, '/');
    for (size_t i = 0; i < key.length; i++) {
        if (key.data[i] == '~' || key.data[i] == '/')
            buffer_add_string(pointer, key.data[i] == '~' ? "~0" : "~1");
        else
            buffer_add_byte(pointer, key.data[i]);
    }
}

void pointer_add_index(Buffer *pointer, size_t index) {
    buffer_add_byte(pointer, '/');
    buffer_add_count(pointer, index);
}

/* Moves `step` on to the item that holds `node`, adds its token, and returns its value. */
static const Json *descend(Buffer *pointer, const Json *container, const Json *node,
                           PointerStep *step) {
    if (!step->item || step->item <= container || step->item > node)
        *step = (PointerStep){container + 1, 0};
    if (container->type == JSON_OBJECT) {
        while (json_next(json_value_of(step->item)) <= node)
            step->item = json_next(json_value_of(step->item));
        pointer_add_key(pointer, json_text(step->item));
        return json_value_of(step->item);
    }
    if (container->span == container->length + 1)
        *step = (PointerStep){node, (size_t)(node - container - 1)};
    for (; json_next(step->item) <= node; step->index++)
        step->item = json_next(step->item);
    pointer_add_index(pointer, step->index);
    return step->item;
}

void pointer_add_path(Buffer *pointer, const Json *root, const Json *node) {
    while (root < node)
        root = descend(pointer, root, node, &(PointerStep){0});
}

Text pointer_along(PointerTrail *trail, const Json *root, const Json *node, Arena *arena) {
    Buffer pointer = buffer_in(arena);
    for (size_t depth = 0; root < node; depth++) {
        if (depth == trail->count)
            *ARENA_PUSH(arena, trail->steps, trail->count) = (PointerStep){0};
        root = descend(&pointer, root, node, &trail->steps[depth]);
    }
    return buffer_text(&pointer);
}

Text pointer_of(const Json *root, const Json *node, Arena *arena) {
    Buffer pointer = buffer_in(arena);
    pointer_add_path(&pointer, root, node);
    return buffer_text(&pointer);
}

void pointer_add_folded(Buffer *out, Text pointer) {
    for (Text token; pointer_next_token(&pointer, &token);) {
        uint64_t index;
        buffer_add_byte(out, '/');
        buffer_add(out, text_to_count(token, &index) ? TEXT("*") : token);
    }
}

bool pointer_is_within(Text pointer, Text outer) {
    return text_starts_with(pointer, outer) &&
           (pointer.length == outer.length || pointer.data[outer.length] == '/');
}

bool pointer_matches(Text pointer, Text pattern, bool or_within) {
    for (Text wanted, token; pointer_next_token(&pattern, &wanted);)
        if (!pointer_next_token(&pointer, &token) ||
            !(pointer_is_wildcard(wanted) || text_equal(wanted, token)))
            return false;
    return or_within || !pointer.length;
}
