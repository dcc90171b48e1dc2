/* The sentences for types, bounds, choices and strings. */
#include "schema/explain.h"
#include "json/write.h"

enum { MOST_LISTED = 12, LONGEST_LIMIT = 4096 };

static const struct {
    Types types;
    const char *phrase;
} type_phrases[] = {
    {JSON_TYPE_BIT(JSON_OBJECT), "an object"},
    {JSON_TYPE_BIT(JSON_ARRAY), "an array"},
    {JSON_TYPE_BIT(JSON_STRING), "a string"},
    {TYPE_INTEGER | TYPE_FRACTION, "a number"},
    {TYPE_INTEGER, "an integer"},
    {JSON_TYPE_BIT(JSON_BOOLEAN), "a boolean"},
    {JSON_TYPE_BIT(JSON_NULL), "null"},
};

/* "a string, a number or null". */
static void add_types(Buffer *out, Types types) {
    const char *before = NULL;
    for (size_t i = 0; i < COUNT_OF(type_phrases); i++) {
        if ((types & type_phrases[i].types) != type_phrases[i].types)
            continue;
        types &= ~type_phrases[i].types;
        if (before)
            buffer_add_string(out, types ? ", " : " or ");
        before = type_phrases[i].phrase;
        buffer_add_string(out, before);
    }
}

static bool holds_only_objects(const Json *array) {
    JSON_EACH_ELEMENT (item, array)
        if (item->type != JSON_OBJECT)
            return false;
    return array->length > 0;
}

/* Whether a string would be of one of the types but for its quotes. */
static bool is_quoted(Text text, Types types) {
    if ((types & TYPE_INTEGER) && number_is_valid(text)) {
        Number number = number_parse(text);
        return (types & TYPE_FRACTION) || number_is_integer(&number);
    }
    if (text_is(text, "true") || text_is(text, "false"))
        return types & JSON_TYPE_BIT(JSON_BOOLEAN);
    return text_is(text, "null") && (types & JSON_TYPE_BIT(JSON_NULL));
}

static bool is_encoded(Text text, Types types) {
    return ((types & JSON_TYPE_BIT(JSON_OBJECT)) && text_starts_with(text, TEXT("{")) &&
            text_ends_with(text, TEXT("}"))) ||
           ((types & JSON_TYPE_BIT(JSON_ARRAY)) && text_starts_with(text, TEXT("[")) &&
            text_ends_with(text, TEXT("]")));
}

static const char *type_hint(const Json *value, Types types, bool is_root) {
    Text text = json_text(value);
    if (value->type == JSON_STRING && is_quoted(text, types))
        return "; write it without quotes";
    if (value->type == JSON_STRING && is_encoded(text, types))
        return "; write the value itself, not its JSON text in a string";
    if (value->type == JSON_ARRAY && is_root && (types & JSON_TYPE_BIT(JSON_OBJECT)) &&
        holds_only_objects(value))
        return "; if each item is a record, --each reads them one by one";
    if (value->type != JSON_NUMBER)
        return "";
    Number number = number_parse(text);
    if ((types & TYPE_INTEGER) && number_is_integer(&number))
        return "; write it without a fraction or an exponent";
    return types & JSON_TYPE_BIT(JSON_STRING) ? "; write it in quotes" : "";
}

void describe_wrong_type(SchemaChecker *checker, ErrorDraft *error, Types types) {
    const Json *value = error->value;
    Buffer *out = &error->message;
    if (!types) {
        buffer_add_string(out, "no value is allowed here");
        return;
    }
    buffer_add(out, explain_value(value, checker->run.arena));
    if (value->type == JSON_NULL || (types & JSON_TYPE_BIT(value->type))) {
        buffer_add_string(out, " is not ");
    } else {
        buffer_add_string(out, " is ");
        add_types(out, types_of(value->type));
        buffer_add_string(out, ", not ");
    }
    add_types(out, types);
    buffer_add_string(out, type_hint(value, types, value == checker->run.root));
}

Outcome refuse_type(SchemaChecker *checker, const Node *node, const Json *value) {
    if (!checker->run.errors)
        return INVALID;
    ErrorDraft error =
        error_draft_start(checker, node, node->types ? KEYWORD_TYPE : KEYWORD_NONE, value);
    describe_wrong_type(checker, &error, node->types);
    return error_draft_finish(checker, &error);
}

Outcome refuse_bound(SchemaChecker *checker, const Node *node, const Bound *bound,
                     const Json *value) {
    if (!checker->run.errors)
        return INVALID;
    ErrorDraft error = error_draft_start(checker, node, bound->keyword, value);
    const char *phrase = bound->refused_side < 0 ? "below the minimum" : "above the maximum";
    if (bound->keyword == KEYWORD_FORMAT)
        phrase = "outside the range of the format";
    if (bound->exclusive)
        phrase = bound->refused_side < 0 ? "not above the exclusive minimum"
                                         : "not below the exclusive maximum";
    buffer_printf(&error.message, "%.*s is %s, %.*s", TEXT_ARG(error.finding.got), phrase,
                  TEXT_ARG(error.finding.limit));
    return error_draft_finish(checker, &error);
}

Outcome refuse_count(SchemaChecker *checker, const Node *node, Keyword keyword, const Json *value,
                     size_t count) {
    if (!checker->run.errors)
        return INVALID;
    static const char *const units[] = {
        [JSON_STRING] = "character", [JSON_ARRAY] = "item", [JSON_OBJECT] = "member"};
    bool is_short = text_starts_with(keywords[keyword].name, TEXT("min"));
    ErrorDraft error = error_draft_start(checker, node, keyword, value);
    buffer_printf(&error.message, "the %s has %zu %s%s, %s, %.*s", json_type_name(value->type),
                  count, units[value->type], count == 1 ? "" : "s",
                  is_short ? "fewer than the minimum" : "more than the maximum",
                  TEXT_ARG(error.finding.limit));
    return error_draft_finish(checker, &error);
}

Outcome refuse(SchemaChecker *checker, const Node *node, Keyword keyword, const Json *value) {
    if (!checker->run.errors)
        return INVALID;
    ErrorDraft error = error_draft_start(checker, node, keyword, value);
    Buffer *out = &error.message;
    buffer_add(out, explain_value(value, checker->run.arena));
    if (keyword == KEYWORD_MULTIPLE_OF) {
        buffer_printf(out, " is not a multiple of %.*s", TEXT_ARG(error.finding.limit));
    } else if (keyword == KEYWORD_PATTERN) {
        buffer_printf(out, " does not match the pattern %.*s", TEXT_ARG(error.finding.limit));
    } else {
        const Format *format = node->string->format;
        Text hint = format_hint(format, json_text(value), checker->run.arena);
        buffer_printf(out, " is not %s%s%.*s", format->expected, hint.data ? "; " : "",
                      TEXT_ARG(hint));
        if (format_is_iso_8601(format, json_text(value), checker->run.arena))
            error.advice = arena_printf(checker->run.arena, "--no-formats=%s turns this check off",
                                        format->name);
    }
    return error_draft_finish(checker, &error);
}

/* The first `most` choices of one set. */
static JsonList list_first(const Choices *set, size_t most, Arena *arena) {
    JsonList listing = {.count = set->count < most ? set->count : most};
    listing.items = ARENA_ARRAY(arena, const Json *, listing.count);
    const Json *value = set->first;
    for (size_t i = 0; i < listing.count; i++, value = json_next(value))
        listing.items[i] = value;
    return listing;
}

/* The choices of several sets, each once. */
static JsonList list_merged(const Choices *const *sets, size_t set_count, Arena *arena) {
    size_t most = 0;
    for (size_t i = 0; i < set_count; i++)
        most += sets[i]->count;
    JsonList listing = {ARENA_ARRAY(arena, const Json *, most), 0};
    Values seen = values_new(most, arena);
    for (size_t i = 0; i < set_count; i++) {
        const Json *value = sets[i]->first;
        for (size_t j = 0; j < sets[i]->count; j++, value = json_next(value))
            if (values_add(&seen, value, listing.count, arena) == listing.count)
                listing.items[listing.count++] = value;
    }
    return listing;
}

/* "paid" is no hint for "unpaid", nor "inactive" for "active": a model would take it. */
static bool differ_by_prefix(Text a, Text b) {
    Text longer = a.length > b.length ? a : b, shorter = a.length > b.length ? b : a;
    size_t prefix = longer.length - shorter.length;
    return prefix >= strlen("un") && text_equal_folded(text_from(longer, prefix), shorter);
}

static void add_choice_hint(ErrorDraft *error, JsonList listing) {
    const Json *value = error->value;
    if (value->type != JSON_STRING && value->type != JSON_NUMBER)
        return;
    Suggestion suggestion = {.wrong = text_trim(json_text(value))};
    for (size_t i = 0; i < listing.count; i++) {
        const Json *choice = listing.items[i];
        if (choice->type == JSON_STRING && value->type == JSON_STRING) {
            suggest_offer(&suggestion, json_text(choice));
        } else if ((choice->type == JSON_STRING || choice->type == JSON_NUMBER) &&
                   text_equal(json_text(choice), json_text(value))) {
            buffer_add_string(&error->message, value->type == JSON_STRING
                                                   ? "; write it without quotes"
                                                   : "; write it in quotes");
            return;
        }
    }
    if (!differ_by_prefix(suggestion.wrong, suggestion.nearest))
        error_draft_suggest(error, suggestion.nearest);
}

static Text limit_of(JsonList listing, Arena *arena) {
    Buffer out = buffer_in(arena);
    buffer_add_byte(&out, '[');
    for (size_t i = 0; i < listing.count && out.length < LONGEST_LIMIT; i++) {
        json_write_comma(&out);
        buffer_add(&out, explain_value(listing.items[i], arena));
    }
    buffer_add_byte(&out, ']');
    return buffer_text(&out);
}

void describe_wrong_choice(SchemaChecker *checker, ErrorDraft *error, const Choices *const *sets,
                           size_t count) {
    Buffer *out = &error->message;
    JsonList listing = count == 1 ? (JsonList){0} : list_merged(sets, count, out->arena);
    size_t total = count == 1 ? sets[0]->count : listing.count;
    bool gives_hint = explain_afford(checker, STEPS_PER_CHOICE * total);
    size_t shown = error->finding.limit.data ? MOST_LISTED : LONGEST_LIMIT;
    if (count == 1)
        listing = list_first(sets[0], gives_hint ? total : shown, out->arena);

    error->finding.allowed =
        gives_hint ? (AllowedValues){listing} : (AllowedValues){.is_unlisted = true};
    if (!error->finding.limit.data)
        error->finding.limit = limit_of(listing, out->arena);
    buffer_add(out, explain_value(error->value, out->arena));
    buffer_add_string(out, total == 1 ? " is not " : " is not one of ");
    if (total == 0)
        buffer_add_string(out, "the choices, as there are none");
    for (size_t i = 0; i < total && i < MOST_LISTED; i++) {
        if (i)
            buffer_add_string(out, ", ");
        buffer_add(out, explain_value(listing.items[i], out->arena));
    }
    if (total > MOST_LISTED)
        buffer_printf(out, " and %zu more", total - MOST_LISTED);
    if (gives_hint)
        add_choice_hint(error, listing);
}

Outcome refuse_choice(SchemaChecker *checker, const Node *node, const Choices *choices,
                      const Json *value) {
    if (!checker->run.errors)
        return INVALID;
    ErrorDraft error = error_draft_start(checker, node, choices->keyword, value);
    describe_wrong_choice(checker, &error, &choices, 1);
    return error_draft_finish(checker, &error);
}
