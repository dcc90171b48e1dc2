/* Warnings about what a schema says in vain. */
#include "base/suggest.h"
#include "schema/compiler.h"
#include "json/pointer.h"

enum { MOST_WARNINGS = 20 };

/* Members that are meant to check nothing: the standard's, OpenAPI's, and those of common tools. */
static const char *const annotations[] = {
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
    "$comment",
    "$vocabulary",
    "id",
    "contentEncoding",
    "contentMediaType",
    "links",
    "media",
    "example",
    "externalDocs",
    "xml",
    "components",
    "name",
    "version",
    "markdownDescription",
    "markdownEnumDescriptions",
    "markdownDeprecationMessage",
    "enumDescriptions",
    "enumItemLabels",
    "enumNames",
    "deprecationMessage",
    "defaultSnippets",
    "errorMessage",
    "patternErrorMessage",
    "doNotSuggest",
    "suggestSortText",
    "allowComments",
    "allowTrailingCommas",
    "propertyOrder",
    "propertyOrdering",
    "tsType",
    "tsEnumNames",
    "javaType",
    "meta:enum",
    "self",
};

/* OpenAPI's formats tell code generators how to store a value. */
static const char *const storage_formats[] = {"int32", "int64",  "float",   "double",
                                              "byte",  "binary", "password"};

/* Zod checks these with a `pattern`, and adds the format only as a name for it. */
static const char *const pattern_labels[] = {
    "base64",      "base64url", "cidrv4",   "cidrv6",    "cuid",      "cuid2", "e164",
    "emoji",       "hex",       "ksuid",    "mac",       "nanoid",    "ulid",  "xid",
    "starts_with", "ends_with", "includes", "lowercase", "uppercase",
};

/* Whether there is room for a warning on this topic, and none has been given. */
static bool should_warn(Compiler *compiler, Text topic) {
    Map *given = &compiler->warnings;
    if (given->count > MOST_WARNINGS || map_put(given, topic)->count++)
        return false;
    if (given->count > MOST_WARNINGS)
        log_warn(compiler->catalog->log, "the schema has more warnings than these %d",
                 MOST_WARNINGS);
    return given->count <= MOST_WARNINGS;
}

static const char *name_of(Compiler *compiler, const Json *json) {
    return place_name(place_within(compiler->unit->node->place, json), &compiler->scratch);
}

static void warn_unknown(Compiler *compiler, const Json *json, const char *kind, Text nearest) {
    Text hint = TEXT("");
    if (nearest.data)
        hint = arena_printf(&compiler->scratch, "; did you mean \"%.*s\"?", TEXT_ARG(nearest));
    log_warn(compiler->catalog->log, "%s: the unknown %s \"%.*s\" checks nothing%s",
             name_of(compiler, json), kind, TEXT_ARG(json_text(json)), hint.data);
}

static Text nearest_keyword(Text name) {
    Suggestion suggestion = {.wrong = name};
    for (Keyword keyword = 0; keyword < KEYWORD_COUNT; keyword++)
        suggest_offer(&suggestion, keywords[keyword].name);
    return suggestion.nearest.data ? suggestion.nearest
                                   : suggest_among(name, annotations, COUNT_OF(annotations));
}

static void warn_nullable(Compiler *compiler, const Json *key) {
    Text type = json_string(keyword_value(compiler->unit->node->place.json, KEYWORD_TYPE));
    Text remedy = TEXT("\"anyOf\": [..., {\"type\": \"null\"}]");
    if (type.data)
        remedy = arena_printf(&compiler->scratch, "\"type\": [\"%.*s\", \"null\"]", TEXT_ARG(type));
    log_warn(compiler->catalog->log,
             "%s: \"nullable\" is OpenAPI 3.0's, and has no effect; to allow null, write %s",
             name_of(compiler, key), remedy.data);
}

static void warn_other_draft(Compiler *compiler, const Json *key, const KeywordInfo *keyword) {
    Draft draft = compiler->dialect.draft;
    bool is_early = draft < keyword->first;
    log_warn(compiler->catalog->log, "%s: \"%s\" checks nothing in draft %s; it %s draft %s",
             name_of(compiler, key), keyword->name.data, draft_names[draft],
             is_early ? "came with" : "was dropped in",
             draft_names[is_early ? keyword->first : keyword->dropped_by]);
}

void lint_ignored_member(Compiler *compiler, const Json *key) {
    Text name = json_text(key);
    Keyword keyword = keyword_find(name);
    if (keyword != KEYWORD_NONE) {
        if (keyword_checks(keyword) && should_warn(compiler, name))
            warn_other_draft(compiler, key, &keywords[keyword]);
    } else if (text_is(name, "nullable")) {
        if (json_is_true(json_value_of(key)) && !dialect_has_nullable(compiler->dialect) &&
            should_warn(compiler, name))
            warn_nullable(compiler, key);
    } else if (text_is(name, "discriminator")) {
        if (dialect_is_openapi_3(compiler->dialect) &&
            !json_string(json_get(json_value_of(key), "propertyName")).data)
            lint_discriminator(compiler, place_within(compiler->unit->node->place, key),
                               "this checks nothing without a \"propertyName\"");
    } else if (!text_starts_with(name, TEXT("x-")) &&
               text_index(name, annotations, COUNT_OF(annotations)) < 0 &&
               should_warn(compiler, name)) {
        warn_unknown(compiler, key, "keyword", nearest_keyword(name));
    }
}

void lint_hidden_keyword(Compiler *compiler, Keyword keyword) {
    /* Generators repeat the target's type, which loses nothing. */
    if (!keyword_checks(keyword) || keyword == KEYWORD_TYPE || !should_warn(compiler, TEXT("$ref")))
        return;
    const Json *value = keyword_value(compiler->unit->node->place.json, keyword);
    log_warn(compiler->catalog->log,
             "%s: in draft %s a keyword beside \"$ref\" checks nothing; put the two in \"allOf\"",
             name_of(compiler, value), draft_names[compiler->dialect.draft]);
}

void lint_vacuous_keyword(Compiler *compiler, const Json *key) {
    Text name = json_text(key);
    if (should_warn(compiler, name))
        log_warn(compiler->catalog->log, "%s: \"%.*s\" cannot be %s, and is ignored",
                 name_of(compiler, key), TEXT_ARG(name),
                 compiler_quote(compiler, json_value_of(key)));
}

void lint_other_form(Compiler *compiler, const Json *json, const char *problem, Draft draft) {
    if (should_warn(compiler, text_of(problem)))
        log_warn(compiler->catalog->log, "%s: in draft %s %s; it is read as in draft %s",
                 name_of(compiler, json), draft_names[compiler->dialect.draft], problem,
                 draft_names[draft]);
}

void lint_capital_type(Compiler *compiler, const Json *name, const char *best) {
    if (compiler->dialect.origin != ORIGIN_GEMINI && should_warn(compiler, TEXT("type")))
        log_warn(compiler->catalog->log, "%s: a type's name is in lower case; it is read as \"%s\"",
                 name_of(compiler, name), best);
}

void lint_unknown_format(Compiler *compiler, const Json *name) {
    Text text = json_text(name);
    bool is_label = compiler->values[KEYWORD_PATTERN] &&
                    text_index(text, pattern_labels, COUNT_OF(pattern_labels)) >= 0;
    if (!is_label && text_index(text, storage_formats, COUNT_OF(storage_formats)) < 0 &&
        should_warn(compiler, arena_printf(&compiler->scratch, "format %.*s", TEXT_ARG(text))))
        warn_unknown(compiler, name, "format", format_nearest_name(text));
}

void lint_pattern(Compiler *compiler, const Json *source, const Pattern *pattern) {
    const char *caveat = pattern_caveat(pattern);
    if (caveat && should_warn(compiler, json_text(source)))
        log_warn(compiler->catalog->log, "%s: %s", name_of(compiler, source), caveat);
}

void lint_idle_nullable(Compiler *compiler, const Json *json, const char *remedy) {
    if (should_warn(compiler, text_of(remedy)))
        log_warn(compiler->catalog->log,
                 "%s: in OpenAPI 3.0 \"nullable\" only adds null to a \"type\" beside it; %s",
                 name_of(compiler, json), remedy);
}

void lint_discriminator(Compiler *compiler, Place place, const char *problem) {
    if (compiler->warnings.count > MOST_WARNINGS)
        return;
    const char *name = place_name(place, &compiler->scratch);
    if (should_warn(compiler, text_of(name)))
        log_warn(compiler->catalog->log, "%s: %s", name, problem);
}

void lint_idle_entry(Compiler *compiler) {
    const Json *held = compiler->values[KEYWORD_DEFS];
    if (!held)
        held = compiler->values[KEYWORD_DEFINITIONS];
    if (!held || !held->length || compiler_has_any(compiler, KEYWORD_REF, KEYWORD_COUNT - 1))
        return;
    const JsonDocument *document = &compiler->unit->node->place.document->json;
    Text example = pointer_of(document->root, held + 1, &compiler->scratch);
    log_warn(compiler->catalog->log,
             "%s: this schema only holds definitions, and accepts everything; name one, as in "
             "--schema '%s#%.*s'",
             document->name, document->name, TEXT_ARG(example));
}
