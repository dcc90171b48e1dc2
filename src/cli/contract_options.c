#include "cli/groups.h"

#include "base/suggest.h"

static bool set_refs(const OptionUse *use, Error *error) {
    SchemaOptions *schema = use->field;
    *ARENA_PUSH(use->arena, schema->refs, schema->ref_count) = use->argument;
    return strchr(use->argument, '=') ||
           fail(error, "\"%s\" is not of the form URI=DIR", use->argument);
}

static bool set_no_formats(const OptionUse *use, Error *error) {
    SchemaOptions *schema = use->field;
    schema->no_formats |= !use->argument;
    return format_names_add(&schema->formats_off, use->argument, use->arena, error);
}

static bool unknown_repair(Text name, Arena *arena, Error *error) {
    Text nearest = suggest_among(name, repair_names, REPAIR_FILL);
    if (nearest.data)
        return fail(error, "there is no kind \"%.*s\"; did you mean %.*s?", TEXT_ARG(name),
                    TEXT_ARG(nearest));
    Buffer kinds = buffer_in(arena);
    for (size_t kind = 0; kind < REPAIR_FILL; kind++)
        buffer_printf(&kinds, "%s%s", kind ? ", " : "", repair_names[kind]);
    return fail(error, "there is no kind \"%.*s\"; the kinds are %s", TEXT_ARG(name), kinds.data);
}

static bool set_repair(const OptionUse *use, Error *error) {
    RepairChoice *choice = use->field;
    RepairChoice widened = *choice;
    widened.usual |= !use->argument;
    for (const char *rest = use->argument; rest;) {
        Text name = {rest, strcspn(rest, ",")};
        int kind = text_index(text_trim(name), repair_names, REPAIR_FILL);
        if (kind < 0)
            return unknown_repair(name, use->arena, error);
        widened.named |= REPAIR_BIT(kind);
        rest = rest[name.length] ? rest + name.length + 1 : NULL;
    }
    *choice = widened;
    return true;
}

static bool set_parser(const OptionUse *use, Error *error) {
    static const char *const names[] = {[JSON_BY_SCANNER] = "scanner", [JSON_BY_YAJL] = "yajl"};
    int method = text_index(text_of(use->argument), names, COUNT_OF(names));
    if (method < 0)
        return fail(error, "there is no parser \"%s\"; use scanner or yajl", use->argument);
    *(JsonMethod *)use->field = (JsonMethod)method;
    return true;
}

#define FIELD(name) offsetof(ContractOptions, name)

static const Option options[] = {
    {"schema", 's', "FILE[#POINTER]",
     "check each line against this JSON Schema, written in JSON or YAML; without one, any JSON "
     "will do",
     option_string, FIELD(schema.location)},
    {"tag", 0, "POINTER",
     "with -s DIR, check each line against DIR/TAG.json, where TAG is the string at POINTER",
     option_pointer, FIELD(tag_pointer)},
    {"tools", 0, "FILE",
     "check each tool call against its own tool in FILE; auto finds the tools in the request or "
     "the line",
     option_string, FIELD(tools)},
    {"draft", 0, "DRAFT",
     "read a schema that has no $schema as draft 4, 6, 7, 2019-09 or 2020-12 (the default)",
     option_string, FIELD(schema.draft)},
    {"refs", 0, "URI=DIR", "when a $ref starts with URI, find its file in DIR", set_refs,
     FIELD(schema), .repeatable = true},
    {"no-formats", 0, "[=NAME,...]",
     "do not check the schema's \"format\" keywords, or only not those named, such as date-time",
     set_no_formats, FIELD(schema), .repeatable = true},
    {"strict", 0, NULL, "reject members that the schema does not name, and 3.0 as an integer",
     option_flag, FIELD(schema.strict)},
    {"allow-duplicate-keys", 0, NULL, "accept an object that repeats a key; the last value counts",
     option_flag, FIELD(allow_duplicate_keys)},
    {"rules", 0, "FILE", "also check the business rules in FILE, written in JSON or YAML",
     option_string, FIELD(rules)},
    {"unique", 0, "POINTER",
     "reject a record that has the same value there as an accepted one, such as an id",
     option_pointer, FIELD(unique_pointer)},
    {"payload", 0, "POINTER",
     "read only this member of each line, such as /data; a string there is read as JSON",
     option_pointer, FIELD(payload_pointer)},
    {"id", 0, "POINTER", "take each line's id from this member", option_pointer, FIELD(id_pointer)},
    {"stop", 0, "POINTER", "take the reason why the model stopped from this member", option_pointer,
     FIELD(stop_pointer)},
    {"provider", 0, "NAME",
     "find a model's answer, id and stop reason in the format of openai, anthropic, gemini, "
     "bedrock, ollama, gigachat or yandex; auto detects which",
     option_string, FIELD(provider)},
    {"requests", 0, "FILE",
     "match results with the batch's requests in FILE, and report those that got none",
     option_string, FIELD(requests)},
    {"repair", 0, "[=KIND,...]", "mend faults that need no guessing, such as a trailing comma",
     set_repair, FIELD(repair), .repeatable = true},
    {"max-line", 0, "SIZE", "allow lines of up to SIZE bytes (default 16M)", option_size,
     FIELD(max_line)},
    {"max-depth", 0, "N", "allow N levels of nesting (default 512)", option_positive,
     FIELD(max_depth)},
    {"max-errors", 0, "N", "list at most N errors for a line (default 100)", option_positive,
     FIELD(max_errors)},
    {"parser", 0, "NAME",
     "parse with the scanner (the default), or with yajl alone, which is slower and gives the same "
     "results",
     set_parser, FIELD(parser)},
    {0},
};

OptionGroup contract_option_group(ContractOptions *settings) {
    return (OptionGroup){"What to check (the contract)", options, settings};
}
