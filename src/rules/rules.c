/* What a compiled rules file tells about itself. */
#include <xxhash.h>

#include "base/memory.h"
#include "rules/program.h"
#include "json/write.h"

static void free_list(const RuleList *list) {
    for (size_t i = 0; i < list->count; i++) {
        expr_free(list->items[i].expr);
        command_free(list->items[i].command);
    }
}

void rules_free(Rules *rules) {
    if (!rules)
        return;
    free_list(&rules->checks);
    free_list(&rules->fills);
    for (size_t i = 0; i < rules->table_count; i++)
        rows_free(&rules->tables[i].rows);
    outages_free(rules->outages);
    arena_free(&rules->arena);
    free(rules);
}

const FileList *rules_files(const Rules *rules) {
    return &rules->files;
}

uint64_t rules_fingerprint(const Rules *rules) {
    Arena arena = {0};
    Text text = json_to_text(rules->document.root, &arena);
    uint64_t fingerprint = XXH3_64bits(text.data, text.length);
    arena_free(&arena);
    return fingerprint;
}

bool rules_have_fill(const Rules *rules) {
    return rules->fills.count;
}

bool rules_use_request(const Rules *rules) {
    return rules->uses_request;
}

bool rules_prefer_batches(const Rules *rules) {
    return rules->prefers_batches;
}

static bool list_names_member(const RuleList *list, Text name) {
    for (size_t i = 0; i < list->count; i++) {
        const Rule *rule = &list->items[i];
        if ((rule->expr && expr_selects_member(rule->expr, name)) ||
            (rule->field.data && text_equal(rule->field, name)))
            return true;
    }
    return false;
}

bool rules_name_member(const Rules *rules, Text name) {
    return list_names_member(&rules->checks, name) || list_names_member(&rules->fills, name);
}

bool rules_finish(const Rules *rules, Error *error) {
    bool ok = true;
    for (size_t i = 0; i < rules->checks.count; i++)
        if (rules->checks.items[i].command)
            ok &= command_finish(rules->checks.items[i].command, error);
    return ok;
}
