#include "judge/tool_calls.h"

#include "payload/call_list.h"
#include "json/pointer.h"
#include "json/write.h"

static Text name_in(const Json *call) {
    return json_string(json_get(call, "name"));
}

/* A schema in the cache may go before the record is written. */
static void move_error(Finding *error, size_t index, Arena *arena) {
    Text *texts[] = {&error->rule, &error->message, &error->limit, &error->schema_path};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_copy_if_present(arena, *texts[i]);
    JsonList *allowed = &error->allowed.values;
    for (size_t i = 0; i < allowed->count; i++)
        allowed->items[i] = json_copy(allowed->items[i], arena);
    error->path = call_list_path(index, error->path, arena);
}

/* Parameters often leave out their `type`, and would then allow anything that is no object. */
static void require_object(const Schema *schema, Judgement *judgement, Arena *arena) {
    if (judgement->value->type == JSON_OBJECT || schema_root_types(schema) != JSON_ANY_TYPE)
        return;
    Finding *error = findings_add(&judgement->errors, STAGE_SCHEMA, TEXT("type"),
                                  TEXT("a tool's arguments must be an object"), arena);
    error->limit = TEXT("\"object\"");
    finding_set_got(error, judgement->value, arena);
    judgement->reason = REASON_SCHEMA;
}

/* The judgement's value is the arguments of the call at `index`. */
static void check_arguments(Selector *selector, const NamedSchema *tool, size_t index,
                            bool unquotes, Judgement *judgement, Arena *arena) {
    SchemaChecker *checker = selector_checker(selector, tool);
    const Finding *last_error = judgement->errors.last;
    const Repair *last_repair = judgement->repairs.last;
    bool was_invalid = judgement->reason == REASON_SCHEMA;
    if (unquotes)
        schema_unquote_numbers(checker, judgement, arena);
    if (schema_check(checker, judgement, arena))
        require_object(tool->schema, judgement, arena);
    if (was_invalid)
        judgement->reason = REASON_SCHEMA;
    for (Finding *error = last_error ? last_error->next : judgement->errors.first; error;
         error = error->next)
        move_error(error, index, arena);
    for (Repair *repair = last_repair ? last_repair->next : judgement->repairs.first; repair;
         repair = repair->next)
        repair->path = call_list_path(index, repair->path, arena);
}

static void check_list(Selector *selector, bool unquotes, Judgement *judgement, Arena *arena) {
    const Json *list = judgement->value;
    Json *unquoted = NULL;
    size_t index = 0;
    JSON_EACH_ELEMENT (call, list) {
        const NamedSchema *tool = selector_find(selector, name_in(call));
        const Json *arguments = judgement->value = json_get(call, "arguments");
        if (tool)
            check_arguments(selector, tool, index, unquotes, judgement, arena);
        else
            selector_reject(selector, CAUSE_UNKNOWN_TOOL, json_get(call, "name"), judgement, arena)
                ->path = arena_printf(arena, "/%zu/name", index);
        if (judgement->value != arguments) {
            unquoted = unquoted ? unquoted : json_copy(list, arena);
            memcpy(unquoted + (arguments - list), judgement->value, arguments->span * sizeof *list);
        }
        if (judgement->errors.overflowed)
            break;
        index++;
    }
    judgement->value = unquoted ? unquoted : list;
}

void tool_calls_check(Selector *selector, bool unquotes, Judgement *judgement, Arena *arena) {
    Error error;
    if (judgement->reason) {
        Text *name = &judgement->schemas.first;
        if (name->data && !(selector_take_tools(selector, judgement, arena, &error) &&
                            selector_find(selector, *name)))
            *name = NO_TEXT;
    } else if (selector_take_tools(selector, judgement, arena, &error)) {
        check_list(selector, unquotes, judgement, arena);
    } else {
        judgement_fail(judgement, REASON_UNDECIDED, STAGE_SCHEMA, CAUSE_BAD_TOOLS,
                       arena_printf(arena, "the line's tools are wrong: %s", error.message), arena);
    }
}

static void add_name(SchemaNames *names, Map *added, Text name, Arena *arena) {
    if (!name.data || (names->first.data && text_equal(name, names->first)))
        return;
    if (!names->first.data)
        names->first = name;
    else if (!map_put(added, name)->count++)
        text_list_add(&names->others, name, arena);
}

/* NULL if the error is about the list as a whole. */
static const Json *call_of(const Finding *error, const Json *list) {
    Text path = error->path, index;
    return path.data && pointer_next_token(&path, &index) ? pointer_step(list, index) : NULL;
}

void tool_calls_name_schemas(Judgement *judgement, Arena *arena) {
    const Json *list = judgement->value;
    if (!list || (judgement->errors.first && finding_is(judgement->errors.first, CAUSE_BAD_TOOLS)))
        return;
    SchemaNames *names = &judgement->schemas;
    Map added = {0};
    bool blames_all = !judgement->errors.first;
    EACH_FINDING (error, &judgement->errors) {
        if (finding_is(error, CAUSE_UNKNOWN_TOOL))
            continue;
        error->schema = name_in(call_of(error, list));
        add_name(names, &added, error->schema, arena);
        blames_all |= !error->schema.data;
    }
    if (blames_all)
        JSON_EACH_ELEMENT (call, list)
            add_name(names, &added, name_in(call), arena);
    map_free(&added);
    EACH_FINDING (error, &judgement->errors)
        error->schema = names->others.count ? error->schema : NO_TEXT;
    /* The errors' paths lead into the list, which the line does not hold as such. */
    if (judgement->reason)
        judgement->payload_text = json_to_text(list, arena);
}

static void add_call_schema(Buffer *out, const MapEntry *tool, size_t number, Arena *arena) {
    Text schema = schema_text(((const NamedSchema *)tool->value)->schema, arena);
    json_write_comma(out);
    buffer_add_string(
        out, "{\"required\":[\"name\",\"arguments\"],\"properties\":{\"name\":{\"const\":");
    json_write_string(out, tool->key);
    buffer_add_string(out, "},\"arguments\":");
    /* Its references start from its own root. */
    if (text_find(schema, TEXT("\"$ref\":")) && !text_find(schema, TEXT("\"$id\":"))) {
        buffer_printf(out, "{\"$id\":\"tool%zu\",", number);
        schema = text_from(schema, 1);
    }
    buffer_add(out, schema);
    buffer_add_string(out, "}}");
}

/* Puts the names of the tools that the judgement calls in `called`. False if one is not known. */
static bool list_called(const Selector *selector, const Judgement *judgement, Map *called) {
    if (!judgement->value)
        return false;
    JSON_EACH_ELEMENT (call, judgement->value) {
        if (!selector_find(selector, name_in(call)))
            return false;
        map_put(called, name_in(call));
    }
    return called->count;
}

Text tool_calls_schema_text(Selector *selector, const Judgement *judgement, Arena *arena) {
    Error unused;
    const Map *tools = selector_names(selector);
    if (!selector_take_tools(selector, judgement, arena, &unused) || !tools->count)
        return NO_TEXT;
    Map called = {0};
    bool knows_all = list_called(selector, judgement, &called);
    Buffer out = buffer_in(arena);
    buffer_add_string(&out, "{\"type\":\"array\",\"items\":{\"type\":\"object\",\"anyOf\":[");
    for (size_t i = 0; i < tools->count; i++)
        if (!knows_all || map_find(&called, tools->entries[i].key))
            add_call_schema(&out, &tools->entries[i], i, arena);
    buffer_add_string(&out, "]}}");
    map_free(&called);
    return buffer_text(&out);
}
