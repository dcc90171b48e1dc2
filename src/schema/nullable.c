/* `nullable`. In OpenAPI 3.0 it only adds null to the `type` beside it; in Gemini's schemas it
 * allows null whatever else the schema says. */
#include "schema/compiler.h"

static const Json only_null[] = {
    {.type = JSON_OBJECT, .length = 1, .span = 3},
    {.text = "type", .length = 4, .type = JSON_STRING, .span = 1},
    {.text = "null", .length = 4, .type = JSON_STRING, .span = 1},
};

static const Json *nullable_of(const Compiler *compiler) {
    const Json *value = json_get(compiler->unit->node->place.json, "nullable");
    return json_is_true(value) && dialect_has_nullable(compiler->dialect) ? value : NULL;
}

bool nullable_needs_union(const Compiler *compiler) {
    return compiler->dialect.origin == ORIGIN_GEMINI && !compiler->unit->is_base &&
           nullable_of(compiler) &&
           (compiler_has_any(compiler, KEYWORD_REF, KEYWORD_IF) ||
            compiler_has_any(compiler, KEYWORD_CONST, KEYWORD_ENUM));
}

void compile_nullable_union(Compiler *compiler, Node *node) {
    node->types = TYPE_ANY;
    Union *choice = compiler_add_union(compiler, KEYWORD_ANY_OF, 2);
    compiler_link_base(compiler, &choice->branches[0].schema, KEYWORD_ANY_OF, node->place);
    compiler_link_stand_in(compiler, &choice->branches[1].schema, KEYWORD_ANY_OF, only_null,
                           place_within(node->place, nullable_of(compiler)));
}

void compile_nullable(Compiler *compiler, Node *node) {
    const Json *nullable = nullable_of(compiler);
    if (!nullable || (compiler->unit->is_base && compiler->dialect.origin == ORIGIN_GEMINI))
        return;
    node->types |= types_of(JSON_NULL);
    if (node->choices && !(node->choices->types & types_of(JSON_NULL)))
        lint_idle_nullable(compiler, nullable, "to allow null, add it to \"enum\" too");
    else if (!compiler->values[KEYWORD_TYPE] &&
             compiler_has_any(compiler, KEYWORD_REF, KEYWORD_ONE_OF))
        lint_idle_nullable(compiler, nullable,
                           "to allow null, write \"anyOf\": [..., {\"type\": \"object\", "
                           "\"nullable\": true, \"enum\": [null]}]");
}
