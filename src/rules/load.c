/* Reads and compiles a rules file. */
#include "base/memory.h"
#include "rules/program.h"
#include "json/pointer.h"

enum { RULES_VERSION = 1 };

static const SpecMember file_members[] = {
    {"jlsift", SPEC_NUMBER},
    {"tables", SPEC_OBJECT},
    {"rules", SPEC_ARRAY},
    {"fill", SPEC_ARRAY},
    {0},
};

static const SpecMember rule_members[] = {
    {"name", SPEC_STRING},
    {"check", SPEC_STRING, .elsewhere = "rule"},
    {"command", SPEC_ARRAY, .example = "[\"python3\", \"judge.py\"]"},
    {"timeout", SPEC_NUMBER},
    {"each", SPEC_STRING},
    {"severity", SPEC_STRING},
    {"path", SPEC_STRING, .elsewhere = "fieldPath"},
    {"message", SPEC_STRING, .elsewhere = "messageExpression"},
    {"examples", SPEC_OBJECT},
    {0},
};

static const SpecMember fill_members[] = {
    {"name", SPEC_STRING},
    {"each", SPEC_STRING},
    {"field", SPEC_STRING},
    {"value", SPEC_STRING, .example = "\"self.qty * 2\", \"0\" or \"'EUR'\""},
    {0},
};

static const SpecMember example_members[] = {
    {"pass", SPEC_ARRAY},       {"fail", SPEC_ARRAY}, {"line", JSON_ANY_TYPE},
    {"request", JSON_ANY_TYPE}, {"now", SPEC_STRING}, {0},
};

typedef struct {
    Rules *rules;
    const RulesOptions *options;
    Spec spec;
    ExprScope scope;
    Map spellings;
    Map names; /* of the rules so far */
} RulesLoader;

static bool check_version(Spec *spec, const Json *root) {
    const Json *version = json_get(root, "jlsift");
    uint64_t number;
    return !version || (json_count(version, &number) && number == RULES_VERSION) ||
           spec_fail(spec, version,
                     "\"jlsift\" must be %d, the version of rules files that this "
                     "program reads",
                     RULES_VERSION);
}

/* The names that follow "]." or "].?" are how the rules spell columns. They are needed before
 * anything is compiled, since it is the compiler that holds them against the columns. */
static void gather_spellings(Map *spellings, Text source) {
    for (const char *found; (found = text_find(source, TEXT("].")));) {
        source = text_from(source, (size_t)(found - source.data) + 2);
        source = text_from(source, text_starts_with(source, TEXT("?")));
        size_t end = 0;
        while (end < source.length && (is_letter(source.data[end]) || is_digit(source.data[end]) ||
                                       source.data[end] == '_'))
            end++;
        if (end)
            map_put(spellings, text_slice(source, 0, end));
    }
}

static void gather_from_list(Map *spellings, const Json *list, const char *member) {
    if (list)
        JSON_EACH_ELEMENT (item, list)
            if (json_is(json_get(item, member), JSON_STRING))
                gather_spellings(spellings, json_text(json_get(item, member)));
}

static bool load_tables(RulesLoader *loader, const Json *root) {
    Rules *rules = loader->rules;
    const Json *tables = json_get(root, "tables");
    if (!tables)
        return true;
    gather_from_list(&loader->spellings, json_get(root, "rules"), "check");
    gather_from_list(&loader->spellings, json_get(root, "fill"), "value");
    rules->tables = ARENA_ARRAY(&rules->arena, Table, tables->length);
    ExprTable *known = ARENA_ARRAY(&rules->arena, ExprTable, tables->length);
    loader->scope = (ExprScope){.tables = known, .table_count = tables->length};
    JSON_EACH_MEMBER (key, tables) {
        Table *table = &rules->tables[rules->table_count++];
        if (!table_load(table, &loader->spec, key, &loader->spellings, rules->outages))
            return fail_within(loader->spec.error, "table %.*s", TEXT_ARG(table->name));
        *known++ = (ExprTable){table->name, table->rows.columns, table->rows.column_count};
        if (table->file)
            file_list_add(&rules->files, table->file, &rules->arena);
    }
    return true;
}

static bool compile(RulesLoader *loader, Rule *rule, const char *member) {
    Rules *rules = loader->rules;
    Spec *spec = &loader->spec;
    if (!spec_require(spec, rule->source, member))
        return false;
    const Json *source = json_get(rule->source, member);
    loader->scope.is_check = !rule->field.data;
    rule->expr = expr_compile(json_text(source), &loader->scope, spec->error);
    if (!rule->expr)
        return spec_fail_at(spec, source);
    for (size_t i = 0; i < rules->table_count; i++)
        if (table_is_database(&rules->tables[i]) && expr_uses_table(rule->expr, i))
            rule->cost = COST_LOOKUP;
    if (!expr_uses_variable(rule->expr, EXPR_REQUEST))
        return true;
    rules->uses_request = true;
    bool has_example = json_get(json_get(rule->source, "examples"), "request");
    return loader->options->has_requests || (loader->options->only_examples && has_example) ||
           spec_fail(spec, source, "it uses request, which needs --requests");
}

static bool read_test(RulesLoader *loader, Rule *rule) {
    Spec *spec = &loader->spec;
    const Json *object = rule->source;
    if (!json_get(object, "check") == !json_get(object, "command"))
        return spec_fail(spec, object, "it needs just one of \"check\" and \"command\"");
    if (json_get(object, "check") && json_get(object, "timeout"))
        return spec_fail(spec, json_get(object, "timeout"), "\"timeout\" is only for a command");
    if (json_get(object, "check"))
        return compile(loader, rule, "check");
    if (loader->options->no_commands)
        return spec_fail(spec, json_get(object, "command"),
                         "a command needs the option allow-commands");
    rule->cost = COST_COMMAND;
    rule->command = command_read(spec, object, rule->name, loader->rules->outages);
    loader->rules->uses_request |= loader->options->has_requests;
    if (rule->command)
        command_list_files(rule->command, spec->path, &loader->rules->files, spec->arena);
    return rule->command;
}

/* As a pointer, a wildcard would name nothing, and so switch the rule off. */
static bool read_each(Spec *spec, Rule *rule) {
    if (!spec_pointer(spec, rule->source, "each", &rule->each))
        return false;
    for (Text rest = rule->each, token; pointer_next_token(&rest, &token);)
        if (pointer_is_wildcard(token) || text_find(token, TEXT("[*]")) ||
            text_find(token, TEXT("[]")))
            return spec_fail(spec, json_get(rule->source, "each"),
                             "\"each\" names one array, as in /items, and has no wildcards; for an "
                             "array within its elements, use all() or map()");
    return true;
}

static bool check_examples(Spec *spec, const Json *examples) {
    const Json *now = json_get(examples, "now");
    Instant instant;
    return spec_check_object(spec, examples, example_members) &&
           (!now || calendar_parse_date_time(json_text(now), &instant) ||
            spec_fail(spec, now, "\"now\" must be a time such as 2026-05-14T09:30:00Z"));
}

static bool read_rule(RulesLoader *loader, Rule *rule) {
    Spec *spec = &loader->spec;
    const Json *object = rule->source;
    const Json *examples = json_get(object, "examples");
    int severity = SEVERITY_ERROR;
    if (!spec_check_object(spec, object, rule_members) || !spec_require(spec, object, "name") ||
        (json_get(object, "message") && !spec_require(spec, object, "message")) ||
        !read_each(spec, rule) || !spec_pointer(spec, object, "path", &rule->path) ||
        !spec_choice(spec, object, "severity", severity_names, SEVERITY_COUNT, &severity) ||
        (examples && !check_examples(spec, examples)))
        return false;
    if (map_put(&loader->names, rule->name)->count++)
        return spec_fail(spec, json_get(object, "name"), "an earlier rule has this name");
    rule->severity = (Severity)severity;
    rule->message = json_string(json_get(object, "message"));
    return read_test(loader, rule);
}

static bool read_fill(RulesLoader *loader, Rule *rule) {
    Spec *spec = &loader->spec;
    const Json *object = rule->source;
    if (!spec_check_object(spec, object, fill_members) || !spec_require(spec, object, "field") ||
        !read_each(spec, rule))
        return false;
    if (!rule->name.length)
        rule->name = TEXT("fill");
    rule->field = json_string(json_get(object, "field"));
    if (rule->field.data[0] == '/')
        return spec_fail(spec, json_get(object, "field"),
                         "\"field\" is the name of a member, not a JSON Pointer");
    return compile(loader, rule, "value");
}

/* `kind` is what a message calls an item. */
static bool read_list(RulesLoader *loader, const Json *array, const char *kind,
                      bool (*read_item)(RulesLoader *, Rule *), RuleList *list) {
    if (!array)
        return true;
    list->items = ARENA_ARRAY(&loader->rules->arena, Rule, array->length);
    JSON_EACH_ELEMENT (object, array) {
        Rule *rule = &list->items[list->count++];
        Text name = json_string(json_get(object, "name"));
        *rule = (Rule){.source = object, .name = name};
        if (!read_item(loader, rule))
            return name.length ? fail_within(loader->spec.error, "%s %.*s", kind, TEXT_ARG(name))
                               : fail_within(loader->spec.error, "%s %zu", kind, list->count);
        loader->rules->prefers_batches |= rule->cost != COST_MEMORY;
    }
    return true;
}

/* Last of all, so that a file with a mistake runs nothing. */
static bool start_stages(RulesLoader *loader) {
    Rules *rules = loader->rules;
    for (size_t i = 0; i < rules->checks.count; i++) {
        const Rule *rule = &rules->checks.items[i];
        RuleList *stage = &rules->stages[rule->cost];
        *ARENA_PUSH(&rules->arena, stage->items, stage->count) = *rule;
        if (rule->command && !command_start(rule->command, loader->spec.error)) {
            spec_fail_at(&loader->spec, json_get(rule->source, "command"));
            return fail_within(loader->spec.error, "rule %.*s", TEXT_ARG(rule->name));
        }
    }
    return true;
}

static bool read_file(RulesLoader *loader, const Json *root) {
    Rules *rules = loader->rules;
    if (root->type != JSON_OBJECT)
        return spec_fail(&loader->spec, root,
                         "a rules file is an object, as in {\"rules\": [...]}");
    return check_version(&loader->spec, root) &&
           spec_check_object(&loader->spec, root, file_members) && load_tables(loader, root) &&
           read_list(loader, json_get(root, "rules"), "rule", read_rule, &rules->checks) &&
           read_list(loader, json_get(root, "fill"), "fill", read_fill, &rules->fills) &&
           start_stages(loader);
}

static bool compile_document(Rules *rules, const RulesOptions *options, Error *error) {
    const JsonDocument *document = &rules->document;
    RulesLoader loader = {.rules = rules,
                          .options = options,
                          .spec = {.path = document->name,
                                   .cancel = options->cancel,
                                   .no_databases = options->no_databases,
                                   .arena = &rules->arena,
                                   .error = error}};
    bool ok = read_file(&loader, document->root);
    map_free(&loader.spellings);
    map_free(&loader.names);
    if (ok)
        return true;
    size_t line = json_document_line(document, loader.spec.error_node);
    return line ? fail_within(error, "%s:%zu", document->name, line)
                : fail_within(error, "%s", document->name);
}

static bool read_document(Rules *rules, const RulesOptions *options, Error *error) {
    Arena *arena = &rules->arena;
    const char *path = arena_copy(arena, text_of(options->path)).data;
    if (options->text.data)
        return json_document_parse(&rules->document, path, arena_copy(arena, options->text),
                                   &rules->log, arena, error);
    file_list_add(&rules->files, path, arena);
    return json_document_load(&rules->document, path, &rules->log, arena, error);
}

Rules *rules_load(const RulesOptions *options, const Log *log, Error *error) {
    Rules *rules = NEW(Rules);
    rules->log = *log;
    rules->outages = outages_new();
    if (read_document(rules, options, error) && compile_document(rules, options, error)) {
        rules_lint(rules, options->schema);
        return rules;
    }
    rules_free(rules);
    return NULL;
}
