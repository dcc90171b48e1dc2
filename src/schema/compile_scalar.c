/* Compiles the keywords that hold no subschema: types, choices, numbers and strings. */
#include "base/suggest.h"
#include "schema/compiler.h"

enum { LONGEST_CHARACTER = 4 };

static bool add_type(Compiler *compiler, const Json *json, Types *types) {
    if (json->type == JSON_NULL)
        return compiler_fail(compiler, json, "a type's name is a string: write \"null\"");
    if (!compiler_expect(compiler, json, SHAPE_STRING))
        return false;
    Text name = json_text(json);
    int index = text_index(name, schema_type_names, TYPE_NAME_COUNT);
    if (index < 0 && (index = text_index(name, capital_type_names, TYPE_NAME_COUNT)) >= 0)
        lint_capital_type(compiler, json, schema_type_names[index]);
    if (index >= 0) {
        *types |= index == JSON_TYPE_COUNT ? TYPE_INTEGER : types_of((JsonType)index);
        return true;
    }
    Text nearest = suggest_among(name, schema_type_names, TYPE_NAME_COUNT);
    if (nearest.data)
        return compiler_fail(compiler, json, "\"%.*s\" is not a type; did you mean \"%.*s\"?",
                             TEXT_ARG(name), TEXT_ARG(nearest));
    return compiler_fail(compiler, json,
                         "\"%.*s\" is not a type; those are null, boolean, integer, number, "
                         "string, array and object",
                         TEXT_ARG(name));
}

static bool compile_type(Compiler *compiler, Node *node) {
    const Json *type = compiler->values[KEYWORD_TYPE];
    node->plain_integers = compiler->dialect.draft == DRAFT_4;
    if (!type) {
        node->types = TYPE_ANY;
        return true;
    }
    if (type->type != JSON_ARRAY)
        return add_type(compiler, type, &node->types);
    JSON_EACH_ELEMENT (name, type)
        if (!add_type(compiler, name, &node->types))
            return false;
    return type->length || compiler_fail(compiler, type, "this must name at least one type");
}

static void compile_choices(Compiler *compiler, Node *node, Keyword keyword) {
    const Json *json = compiler->values[keyword];
    if (!json)
        return;
    Choices *choices = ARENA_NEW(compiler->arena, Choices);
    choices->next = node->choices;
    choices->keyword = keyword;
    choices->first = keyword == KEYWORD_ENUM ? json + 1 : json;
    choices->count = keyword == KEYWORD_ENUM ? json->length : 1;
    node->choices = choices;

    size_t string_count = 0;
    for (const Json *value = choices->first; value < json_next(json); value = json_next(value))
        string_count += value->type == JSON_STRING;
    choices->strings = names_new(string_count, compiler->arena);
    choices->others = values_new(choices->count - string_count, compiler->arena);
    for (const Json *value = choices->first; value < json_next(json); value = json_next(value)) {
        choices->types |= types_of(value->type);
        if (value->type == JSON_STRING)
            names_add(&choices->strings, json_text(value));
        else
            values_add(&choices->others, value, 0, &compiler->scratch);
    }
}

static void narrow_sure_range(NumberRules *rules, const Bound *bound) {
    int64_t limit;
    if (!number_to_int64(&bound->limit, &limit) ||
        limit == (bound->refused_side < 0 ? INT64_MAX : INT64_MIN))
        rules->sure_max = -1;
    else if (bound->refused_side < 0 && limit >= rules->sure_min)
        rules->sure_min = limit + bound->exclusive;
    else if (bound->refused_side > 0 && limit <= rules->sure_max)
        rules->sure_max =
            limit - (bound->exclusive || limit == INT64_MAX); /* that means no bound */
}

static void add_bound(Compiler *compiler, NumberRules *rules, Bound bound) {
    const Json *limit = compiler->values[bound.keyword];
    if (json_is(limit, JSON_NUMBER)) {
        bound.limit = number_parse(json_text(limit));
        *ARENA_PUSH(compiler->arena, rules->bounds, rules->bound_count) = bound;
        narrow_sure_range(rules, &bound);
    }
}

/* In draft 4 the exclusive keyword is a flag on the other one; since then it is a bound itself. */
static bool compile_side(Compiler *compiler, NumberRules *rules, int side, Keyword inclusive,
                         Keyword exclusive) {
    const Json *value = compiler->values[exclusive];
    bool is_flag = json_is(value, JSON_BOOLEAN);
    bool wants_flag = compiler->dialect.draft == DRAFT_4;
    if (value && !is_flag && value->type != JSON_NUMBER)
        return compiler_expect(compiler, value, wants_flag ? SHAPE_BOOLEAN : SHAPE_NUMBER);
    if (value && is_flag != wants_flag && compiler->dialect.origin == ORIGIN_JSON_SCHEMA)
        lint_other_form(compiler, value,
                        is_flag ? "this must be a number" : "this must be true or false",
                        is_flag ? DRAFT_4 : DRAFT_6);
    add_bound(
        compiler, rules,
        (Bound){.refused_side = side, .exclusive = json_is_true(value), .keyword = inclusive});
    add_bound(compiler, rules,
              (Bound){.refused_side = side, .exclusive = true, .keyword = exclusive});
    return true;
}

/* The name of the schema's format, unless it has none or that is turned off. */
static const Json *checked_format(const Compiler *compiler) {
    const Json *name = compiler->values[KEYWORD_FORMAT];
    bool is_off =
        !compiler->formats_off || format_names_have(compiler->formats_off, json_string(name));
    return is_off ? NULL : name;
}

static void add_integer_range(Compiler *compiler, NumberRules *rules, const IntegerFormat *format) {
    for (int side = -1; side <= 1; side += 2) {
        Text limit = text_of(side < 0 ? format->least : format->most);
        *ARENA_PUSH(compiler->arena, rules->bounds, rules->bound_count) =
            (Bound){.limit = number_parse(limit), .refused_side = side, .keyword = KEYWORD_FORMAT};
        narrow_sure_range(rules, &rules->bounds[rules->bound_count - 1]);
    }
}

static bool compile_number(Compiler *compiler, Node *node) {
    const IntegerFormat *format = NULL;
    if (dialect_is_openapi_3(compiler->dialect) || compiler->dialect.origin == ORIGIN_GEMINI)
        format = integer_format_find(json_string(checked_format(compiler)));
    if (format)
        node->types &= ~(Types)TYPE_FRACTION;
    if (!wants_integer(node) && !compiler_has_any(compiler, KEYWORD_MINIMUM, KEYWORD_MULTIPLE_OF))
        return true;
    NumberRules *rules = ARENA_NEW(compiler->arena, NumberRules);
    node->number = rules;
    const Json *multiple = compiler->values[KEYWORD_MULTIPLE_OF];
    rules->sure_max = multiple ? -1 : INT64_MAX;
    if (format)
        add_integer_range(compiler, rules, format);
    if (multiple) {
        Number *divisor = ARENA_NEW(compiler->arena, Number);
        *divisor = number_parse(json_text(multiple));
        if (number_sign(divisor) <= 0)
            return compiler_fail(compiler, multiple, "this must be above 0");
        rules->divisor = divisor;
    }
    return compile_side(compiler, rules, -1, KEYWORD_MINIMUM, KEYWORD_EXCLUSIVE_MINIMUM) &&
           compile_side(compiler, rules, 1, KEYWORD_MAXIMUM, KEYWORD_EXCLUSIVE_MAXIMUM);
}

/* Nothing on a tape is as long as UINT32_MAX, so that stands for every larger count. */
static size_t read_count(const Json *json, size_t absent) {
    if (!json)
        return absent;
    Number number = number_parse(json_text(json));
    int64_t count;
    return number_to_int64(&number, &count) && count < UINT32_MAX ? (size_t)count : UINT32_MAX;
}

Range compile_range(const Compiler *compiler, Keyword min, Keyword max) {
    return (Range){read_count(compiler->values[min], 0),
                   read_count(compiler->values[max], UINT32_MAX)};
}

const Pattern *compile_pattern(Compiler *compiler, const Json *source) {
    MapEntry *entry = map_put(&compiler->graph->patterns, json_text(source));
    Error cause;
    if (!entry->value)
        entry->value = pattern_compile(json_text(source), &cause);
    if (!entry->value)
        compiler_fail(compiler, source, "this pattern cannot be used: %s", cause.message);
    else
        lint_pattern(compiler, source, entry->value);
    return entry->value;
}

static bool compile_format(Compiler *compiler, StringRules *rules) {
    const Json *name = checked_format(compiler);
    if (!name)
        return true;
    rules->format = format_find(json_text(name));
    if (!rules->format)
        lint_unknown_format(compiler, name);
    else if (!rules->format->matches)
        return compiler_fail(compiler, name,
                             "this jlsift was built without %s, which the format needs; "
                             "--no-formats=%s turns it off",
                             rules->format->needs, rules->format->name);
    return true;
}

static bool compile_string(Compiler *compiler, Node *node) {
    if (!compiler_has_any(compiler, KEYWORD_MIN_LENGTH, KEYWORD_FORMAT))
        return true;
    StringRules *rules = ARENA_NEW(compiler->arena, StringRules);
    node->string = rules;
    Range length = compile_range(compiler, KEYWORD_MIN_LENGTH, KEYWORD_MAX_LENGTH);
    uint64_t enough = length.min ? (uint64_t)(length.min - 1) * LONGEST_CHARACTER + 1 : 0;
    rules->length = length;
    rules->sure_bytes = (Range){enough < UINT32_MAX ? (size_t)enough : UINT32_MAX, length.max};

    const Json *pattern = compiler->values[KEYWORD_PATTERN];
    if (pattern)
        rules->pattern = compile_pattern(compiler, pattern);
    if (rules->pattern)
        rules->fixed = pattern_fixed(rules->pattern);
    return (!pattern || rules->pattern) && compile_format(compiler, rules);
}

bool compile_scalar_rules(Compiler *compiler, Node *node) {
    compile_choices(compiler, node, KEYWORD_ENUM);
    compile_choices(compiler, node, KEYWORD_CONST);
    return compile_type(compiler, node) && compile_number(compiler, node) &&
           compile_string(compiler, node);
}
