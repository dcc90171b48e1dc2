#include "judge/selector.h"

#include "base/memory.h"
#include "base/suggest.h"
#include "json/pointer.h"

/* Past either, the cache is emptied before the next line. */
enum { MOST_CACHED = 1024, MOST_CACHED_BYTES = 4 << 20 };

struct Selector {
    const Contract *contract;
    SchemaChecker **checkers; /* by a schema's index; each is made when it is first needed */
    size_t checker_count;
    /* For --tools auto. */
    JsonParser *parser;
    SchemaSet cache; /* named by their text, after a letter for the dialect */
    size_t cached_bytes;
    Map tools; /* of the line in hand, to their schemas in the cache */
};

Selector *selector_new(const Contract *contract) {
    Selector *selector = NEW(Selector);
    selector->contract = contract;
    if (contract->selection == SELECT_BY_LINES_TOOLS)
        selector->parser = contract_parser_new(contract, contract->max_depth);
    return selector;
}

static void empty_cache(Selector *selector) {
    for (size_t i = 0; i < selector->checker_count; i++)
        schema_checker_free(selector->checkers[i]);
    selector->checker_count = selector->cached_bytes = 0;
    schema_set_free(&selector->cache);
}

void selector_free(Selector *selector) {
    if (!selector)
        return;
    empty_cache(selector);
    map_free(&selector->tools);
    json_parser_free(selector->parser);
    free(selector->checkers);
    free(selector);
}

/* A schema that is wrong is kept too, as the next line is likely to have it again. */
static NamedSchema *cached_schema(Selector *selector, const Tool *tool, Arena *arena) {
    Text key = arena_printf(arena, "%c%.*s", tool->is_gemini ? 'G' : 'J', TEXT_ARG(tool->schema));
    const MapEntry *entry = map_find(&selector->cache.schemas, key);
    if (entry)
        return entry->value;
    Error error;
    Schema *schema =
        tool_schema_load(tool, NULL, &selector->contract->tool_options, &(Log){0}, &error);
    NamedSchema *added = schema_set_add(&selector->cache, key, schema);
    if (!schema)
        added->fault = arena_copy(&selector->cache.arena, text_of(error.message));
    selector->cached_bytes += key.length;
    return added;
}

bool selector_take_tools(Selector *selector, const Judgement *judgement, Arena *arena,
                         Error *error) {
    if (selector->contract->selection != SELECT_BY_LINES_TOOLS)
        return true;
    map_free(&selector->tools);
    if (selector->cache.schemas.count > MOST_CACHED || selector->cached_bytes > MOST_CACHED_BYTES)
        empty_cache(selector);
    Tools tools = {0};
    if (!tools_find(&tools, judgement->request, selector->parser, arena, error) ||
        (!tools.count && !tools_find(&tools, judgement->line, selector->parser, arena, error)))
        return false;
    for (size_t i = 0; i < tools.count; i++) {
        const Tool *tool = &tools.items[i];
        NamedSchema *named = cached_schema(selector, tool, arena);
        if (!named->schema)
            return fail(error, "tool %.*s: %.*s", TEXT_ARG(tool->name), TEXT_ARG(named->fault));
        MapEntry *entry = map_put(&selector->tools, tool->name);
        if (entry->value && entry->value != named)
            return fail(error, "two different tools are named %.*s", TEXT_ARG(tool->name));
        entry->value = named;
    }
    return true;
}

const Map *selector_names(const Selector *selector) {
    const Contract *contract = selector->contract;
    return contract->selection == SELECT_BY_LINES_TOOLS ? &selector->tools : &contract->set.schemas;
}

const NamedSchema *selector_find(const Selector *selector, Text name) {
    const MapEntry *entry = name.data ? map_find(selector_names(selector), name) : NULL;
    return entry ? entry->value : NULL;
}

const NamedSchema *selector_find_by_tag(const Selector *selector, const Json *line) {
    if (!line)
        return NULL;
    Text tag = json_string(pointer_get(line, selector->contract->tag_pointer));
    const NamedSchema *named = selector_find(selector, tag);
    return named ? named : selector_find(selector, TEXT("_default"));
}

static void add_nearest(Buffer *message, const Map *names, Text wrong) {
    Suggestion suggestion = {.wrong = wrong};
    for (size_t i = 0; i < names->count; i++)
        suggest_offer(&suggestion, names->entries[i].key);
    if (suggestion.nearest.data)
        buffer_printf(message, "; did you mean \"%.*s\"?", TEXT_ARG(suggestion.nearest));
}

Finding *selector_reject(const Selector *selector, Cause cause, const Json *name,
                         Judgement *judgement, Arena *arena) {
    Finding *error = judgement_fail(judgement, REASON_SCHEMA, STAGE_SCHEMA, cause, NO_TEXT, arena);
    Text got = name ? finding_set_got(error, name, arena) : NO_TEXT;
    Text pointer = selector->contract->tag_pointer;
    const Map *names = selector_names(selector);
    Buffer message = buffer_in(arena);
    if (json_is(name, JSON_STRING)) {
        buffer_printf(&message, "there is no %s %.*s",
                      cause == CAUSE_UNKNOWN_TAG ? "schema for the tag" : "tool", TEXT_ARG(got));
        add_nearest(&message, names, json_text(name));
        if (!names->count)
            buffer_add_string(&message,
                              "; the line declares none, so give --requests or --tools FILE");
    } else if (cause == CAUSE_UNKNOWN_TOOL) {
        buffer_add_string(&message, "the call names no tool");
    } else {
        buffer_printf(&message, "the line's tag, %.*s, is %s", TEXT_ARG(pointer),
                      name ? "not a string" : "absent");
    }
    error->message = buffer_text(&message);
    return error;
}

SchemaChecker *selector_checker(Selector *selector, const NamedSchema *named) {
    if (named->index >= selector->checker_count) {
        size_t count = 2 * named->index + 1;
        selector->checkers = memory_resize(selector->checkers, count, sizeof(SchemaChecker *));
        while (selector->checker_count < count)
            selector->checkers[selector->checker_count++] = NULL;
    }
    SchemaChecker **checker = &selector->checkers[named->index];
    return *checker ? *checker : (*checker = schema_checker_new(named->schema));
}
