#include "json/sax.h"

#include <yajl/yajl_parse.h>

typedef struct {
    yajl_handle handle;
    Text text;
    TapeBuilder builder;
    SaxResult result;
} SaxPass;

/* yajl does not tell realloc the old size, so each block starts with it. */
static void *reallocate(void *arena, void *block, size_t size) {
    size_t *header = block ? (size_t *)block - 1 : NULL;
    size += sizeof *header;
    header = arena_resize(arena, header, header ? *header : 0, size);
    *header = size;
    return header + 1;
}

static void *allocate(void *arena, size_t size) {
    return reallocate(arena, NULL, size);
}

static void release(void *arena, void *block) {
    (void)arena;
    (void)block;
}

static int note(SaxPass *pass, LastEvent event) {
    pass->result.position.end = yajl_get_bytes_consumed(pass->handle);
    pass->result.position.last = event;
    return 1;
}

/* yajl points into the text, except for what it had to decode or piece together. */
static Text keep(SaxPass *pass, const void *bytes, size_t length) {
    if ((uintptr_t)bytes - (uintptr_t)pass->text.data < pass->text.length)
        return (Text){bytes, length};
    pass->result.has_decoded = true;
    return arena_copy(pass->builder.arena, (Text){bytes, length});
}

static inline int add_scalar(SaxPass *pass, JsonType type, Text text) {
    builder_add_scalar(&pass->builder, type, text);
    return note(pass, AFTER_VALUE);
}

static int on_null(void *pass) {
    return add_scalar(pass, JSON_NULL, NO_TEXT);
}

static int on_boolean(void *pass, int truth) {
    return add_scalar(pass, JSON_BOOLEAN, (Text){NULL, truth != 0});
}

static int on_number(void *pass, const char *text, size_t length) {
    return add_scalar(pass, JSON_NUMBER, keep(pass, text, length));
}

static int on_string(void *pass, const unsigned char *text, size_t length) {
    return add_scalar(pass, JSON_STRING, keep(pass, text, length));
}

static int on_key(void *context, const unsigned char *text, size_t length) {
    SaxPass *pass = context;
    builder_add_key(&pass->builder, keep(pass, text, length));
    return note(pass, AFTER_KEY);
}

static int open_container(SaxPass *pass, JsonType type) {
    pass->result.too_deep = !builder_open(&pass->builder, type);
    return !pass->result.too_deep && note(pass, AFTER_OPENER);
}

static int on_object(void *pass) {
    return open_container(pass, JSON_OBJECT);
}

static int on_array(void *pass) {
    return open_container(pass, JSON_ARRAY);
}

static int on_close(void *context) {
    SaxPass *pass = context;
    builder_close(&pass->builder);
    return note(pass, AFTER_VALUE);
}

/* False once the text cannot be JSON, or is too deep. */
static bool feed(SaxPass *pass, Text text) {
    return yajl_parse(pass->handle, (const unsigned char *)text.data, text.length) ==
           yajl_status_ok;
}

/* In text that yajl has read without complaint: what follows the last event and its separator. */
static Text unfinished_token(Text text, ErrorPosition position) {
    size_t at = text_skip_space(text, position.end);
    if (at < text.length && (text.data[at] == ',' || text.data[at] == ':'))
        at = text_skip_space(text, at + 1);
    return text_from(text, at);
}

/* What finishes a token, if anything can. */
static Text ending_for(Text token) {
    static const Text literals[] = {TEXT_INIT("true"), TEXT_INIT("false"), TEXT_INIT("null")};
    /* As 'b' is both an escape and a hexadecimal digit, this closes a string cut anywhere. */
    if (token.data[0] == '"')
        return TEXT("bbbb\"");
    for (size_t i = 0; i < COUNT_OF(literals); i++)
        if (text_starts_with(literals[i], token))
            return text_from(literals[i], token.length);
    return is_digit(token.data[token.length - 1]) ? TEXT(" ") : TEXT("0 ");
}

SaxResult sax_read(TapeBuilder *builder, Text text, Arena *scratch) {
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                             on_number, on_string,  on_object, on_key,
                                             on_close,  on_array,   on_close};
    /* yajl has no reset, so each text gets a handle, which needs no freeing. */
    yajl_alloc_funcs allocator = {allocate, reallocate, release, scratch};
    SaxPass pass = {.text = text, .builder = *builder};
    pass.handle = yajl_alloc(&callbacks, &allocator, &pass);
    /* Its check of UTF-8 passes overlong forms and surrogates. */
    yajl_config(pass.handle, yajl_dont_validate_strings, 1);

    bool is_in_order = feed(&pass, text);
    *builder = pass.builder;
    SaxResult result = pass.result;
    result.position.closer = builder_closer(builder);
    if (!is_in_order)
        return result;

    /* yajl never shows its parser an unfinished token, so whether one may stand there is learnt
     * by finishing it. What that adds to the tape is left out, unless it is a number at the root,
     * which the text may well end with. */
    Text token = unfinished_token(text, result.position);
    if (token.length && !feed(&pass, ending_for(token)))
        return result;
    bool is_root_number = token.length && result.position.last == AFTER_NOTHING &&
                          token.data[0] != '"' && is_digit(token.data[token.length - 1]);
    if (is_root_number)
        *builder = pass.builder;
    result.is_whole = !result.position.closer && builder->level.count == 1;
    if (!result.is_whole)
        result.cut = text_starts_with(token, TEXT("\"")) ? CUT_IN_STRING : CUT_OUTSIDE_STRING;
    return result;
}
