#include "expr/compiler.h"

#include <uniwidth.h>

#include "base/memory.h"

/* Of the source, on either side of a caret. */
enum { SHOWN_BYTES = 70 };

static void add_caret(Buffer *out, Text source, size_t at) {
    size_t start = at, end = at;
    while (start && source.data[start - 1] != '\n' &&
           (at - start < SHOWN_BYTES || (source.data[start] & 0xC0) == 0x80))
        start--;
    while (end < source.length && source.data[end] != '\n')
        end++;
    buffer_add_string(out, "\n    ");
    size_t first = out->length;
    buffer_add(out, text_clip(text_slice(source, start, end), at - start + SHOWN_BYTES));
    for (size_t i = first; i < out->length; i++)
        if ((unsigned char)out->data[i] < ' ')
            out->data[i] = ' ';
    int column = u8_width((const uint8_t *)out->data + first, at - start, "UTF-8");
    buffer_printf(out, "\n    %*s^", column, "");
}

ExprNode *cel_fail(CelCompiler *compiler, const char *place, const char *format, ...) {
    Buffer message = buffer_in(compiler->arena);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    add_caret(&message, compiler->source, (size_t)(place - compiler->source.data));
    fail(compiler->error, "%s", message.data);
    return NULL;
}

ExprNode *cel_fail_unknown(CelCompiler *compiler, const char *place, const char *what, Text name,
                           Text nearest) {
    name = text_clip(name, SHOWN_BYTES);
    if (!nearest.data)
        return cel_fail(compiler, place, "unknown %s \"%.*s\"", what, TEXT_ARG(name));
    return cel_fail(compiler, place, "unknown %s \"%.*s\"; did you mean \"%.*s\"?", what,
                    TEXT_ARG(name), TEXT_ARG(nearest));
}

Expr *expr_compile(Text source, const ExprScope *scope, Error *error) {
    Expr *expr = NEW(Expr);
    expr->tables = ARENA_ARRAY(&expr->arena, bool, scope->table_count);
    CelCompiler compiler = {.expr = expr,
                            .arena = &expr->arena,
                            .scope = scope,
                            .source = arena_copy(&expr->arena, source),
                            .error = error};
    expr->root = cel_parse(&compiler);
    if (expr->root && cel_check_root(&compiler, expr->root))
        return expr;
    expr_free(expr);
    return NULL;
}

void expr_free(Expr *expr) {
    if (!expr)
        return;
    for (size_t i = 0; i < expr->pattern_count; i++)
        pattern_free(expr->patterns[i]);
    map_free(&expr->members);
    arena_free(&expr->arena);
    free(expr);
}

bool expr_uses_variable(const Expr *expr, ExprVariable variable) {
    return expr->variables >> variable & 1;
}

const char *expr_caveat(const Expr *expr) {
    const char *caveat = NULL;
    for (size_t i = 0; !caveat && i < expr->pattern_count; i++)
        caveat = pattern_caveat(expr->patterns[i]);
    return caveat;
}

bool expr_uses_table(const Expr *expr, size_t table) {
    return expr->tables[table];
}

bool expr_selects_member(const Expr *expr, Text name) {
    return map_find(&expr->members, name);
}

bool expr_selects_record_member(const Expr *expr, Text name) {
    const MapEntry *member = map_find(&expr->members, name);
    return member && member->count;
}
