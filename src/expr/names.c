/* What a name stands for: a loop's variable, a fixed one, a table or a type. */
#include "base/suggest.h"
#include "expr/compiler.h"

static const char *const variables[] = {
    [EXPR_SELF] = "self",       [EXPR_ROOT] = "root", [EXPR_LINE] = "line",
    [EXPR_REQUEST] = "request", [EXPR_NOW] = "now",
};

static const char *const literals[] = {"true", "false", "null"};

bool expr_check_table_name(Text name, Error *error) {
    Arena scratch = {0};
    CelToken token = cel_token(name, &scratch);
    arena_free(&scratch);
    if (token.kind != CEL_WORD || token.source.length != name.length)
        return fail(error,
                    "a name is letters, digits and underscores, starts with no digit, and is "
                    "not in, true, false or null");
    if (text_index(name, variables, COUNT_OF(variables)) >= 0 || type_named(name))
        return fail(error, "this name is reserved in expressions; choose another");
    return true;
}

static bool look_up(const CelCompiler *compiler, Text name, ExprNode *node) {
    for (size_t i = compiler->local_count; i--;)
        if (text_equal(name, compiler->locals[i].name)) {
            *node = (ExprNode){.op = OP_LOCAL, .index = i, .kinds = compiler->locals[i].kinds};
            return true;
        }
    for (size_t i = 0; i < compiler->scope->table_count; i++)
        if (text_equal(name, compiler->scope->tables[i].name)) {
            *node = (ExprNode){.op = OP_TABLE, .index = i, .kinds = KIND_MAP};
            return true;
        }
    int variable = text_index(name, variables, COUNT_OF(variables));
    *node = (ExprNode){.op = OP_VARIABLE,
                       .index = (size_t)variable,
                       .kinds = variable == EXPR_NOW ? KIND_TIMESTAMP : KIND_JSON};
    return variable >= 0;
}

bool cel_is_bound(const CelCompiler *compiler, Text name) {
    ExprNode unused;
    return look_up(compiler, name, &unused);
}

static Text nearest_name(const CelCompiler *compiler, Text name) {
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < compiler->local_count; i++)
        suggest_offer(&suggestion, compiler->locals[i].name);
    for (size_t i = 0; i < compiler->scope->table_count; i++)
        suggest_offer(&suggestion, compiler->scope->tables[i].name);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        suggest_offer(&suggestion, text_of(variables[i]));
    for (size_t i = 0; i < COUNT_OF(literals); i++)
        suggest_offer(&suggestion, text_of(literals[i]));
    if (suggestion.nearest.data)
        return suggestion.nearest;
    return text_is(name, "None")   ? TEXT("null")
           : text_is(name, "this") ? TEXT("self")
           : text_is(name, "not")  ? TEXT("!")
                                   : arena_printf(compiler->arena, "self.%.40s",
                                                  arena_copy(compiler->arena, name).data);
}

ExprNode *cel_resolve(CelCompiler *compiler, ExprNode *node, Text name) {
    if (!look_up(compiler, name, node)) {
        Value type = {.kind = KIND_TYPE, .type = type_named(name)};
        if (text_is(name, "oldSelf"))
            return cel_fail(
                compiler, name.data,
                "there is no oldSelf, as there is no earlier version of a record to compare with");
        if (!type.type)
            return cel_fail_unknown(compiler, name.data, "name", name,
                                    nearest_name(compiler, name));
        *node = (ExprNode){.op = OP_CONSTANT, .constant = type};
    }
    if (node->op == OP_VARIABLE)
        compiler->expr->variables |= 1u << node->index;
    if (node->op == OP_TABLE)
        compiler->expr->tables[node->index] = true;
    return node;
}
