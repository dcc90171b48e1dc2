/* Warns of what is allowed in a rules file, but is unlikely to do what was meant. */
#include "rules/program.h"
#include "json/pointer.h"

static void warn(const Rules *rules, const Json *place, const char *kind, Text name, Text problem) {
    bool is_named = !text_is(name, kind); /* a fill without a name is called "fill" */
    log_warn(&rules->log, "%s:%zu: %s%s%.*s: %.*s", rules->document.name,
             json_document_line(&rules->document, place), is_named ? kind : "", is_named ? " " : "",
             TEXT_ARG(name), TEXT_ARG(problem));
}

static bool is_filled(const Rules *rules, Text name) {
    for (size_t i = 0; i < rules->fills.count; i++)
        if (text_equal(rules->fills.items[i].field, name))
            return true;
    return false;
}

/* An array that is absent passes, and a misspelt one always is. */
static void lint_each(const Rules *rules, const Rule *rule, const Schema *schema, Arena *arena) {
    uint64_t index;
    for (Text rest = rule->each, token; pointer_next_token(&rest, &token);) {
        Text name = pointer_unescape(token, arena);
        if (text_to_count(name, &index) || schema_names_member(schema, name) ||
            is_filled(rules, name))
            continue;
        warn(rules, json_get(rule->source, "each"), rule->field.data ? "fill" : "rule", rule->name,
             arena_printf(arena,
                          "\"each\" names \"%.*s\", which the schema does not; is it misspelt?",
                          TEXT_ARG(name)));
        return;
    }
}

static bool reads_a_column(const Rules *rules, const Table *table) {
    for (size_t i = 0; i < table->rows.column_count; i++)
        if (rules_name_member(rules, table->rows.columns[i]))
            return true;
    return false;
}

static void lint_table(const Rules *rules, const Table *table) {
    if (!table_is_database(table) && !table->rows.count)
        warn(rules, json_get(table->source, "file"), "table", table->name,
             TEXT("the file has no rows, so no key is in it"));
    if (table->finds_any_key && !reads_a_column(rules, table))
        warn(rules, json_get(table->source, "query"), "table", table->name,
             TEXT("the query gives a row even for no key, as COUNT and EXISTS do, so every key is "
                  "in the table; write SELECT 1 FROM ... WHERE ... LIMIT 1"));
}

static void lint_patterns(const Rules *rules, const RuleList *list, const char *kind,
                          const char *member) {
    for (size_t i = 0; i < list->count; i++) {
        const Rule *rule = &list->items[i];
        const char *caveat = rule->expr ? expr_caveat(rule->expr) : NULL;
        if (caveat)
            warn(rules, json_get(rule->source, member), kind,
                 rule->name.data ? rule->name : rule->field, text_of(caveat));
    }
}

void rules_lint(const Rules *rules, const Schema *schema) {
    for (size_t i = 0; i < rules->table_count; i++)
        lint_table(rules, &rules->tables[i]);
    lint_patterns(rules, &rules->fills, "fill", "value");
    lint_patterns(rules, &rules->checks, "rule", "check");
    if (!schema)
        return;
    Arena arena = {0};
    for (size_t i = 0; i < rules->fills.count; i++)
        lint_each(rules, &rules->fills.items[i], schema, &arena);
    for (size_t i = 0; i < rules->checks.count; i++)
        lint_each(rules, &rules->checks.items[i], schema, &arena);
    arena_free(&arena);
}
