/* Compares the scanner with yajl, for the unit tests and the fuzzer. */
#ifndef JLSIFT_TESTS_SAME_PARSE_H
#define JLSIFT_TESTS_SAME_PARSE_H

#include "json/parse.h"

static inline bool same_tape(const Json *a, const Json *b) {
    if (!a || !b)
        return a == b;
    for (const Json *end = json_next(a); a < end; a++, b++) {
        if (a->type != b->type || a->length != b->length || a->span != b->span)
            return false;
        bool has_text = a->type == JSON_STRING || a->type == JSON_NUMBER;
        if (has_text ? !text_equal(json_text(a), json_text(b)) : a->text != b->text)
            return false;
    }
    return true;
}

static inline const char *results_differ(JsonResult scanned, JsonResult reference) {
    if (!same_tape(scanned.value, reference.value))
        return "the tapes differ";
    if (scanned.has_duplicate_keys != reference.has_duplicate_keys)
        return "only one found a repeated key";
    if (!same_tape(scanned.finished, reference.finished))
        return "the finished parts differ";
    JsonFault a = scanned.fault, b = reference.fault;
    if (a.kind != b.kind || a.cause != b.cause || a.message != b.message || a.at != b.at ||
        a.advice != b.advice)
        return "the faults differ";
    if (reference.was_scanned)
        return "the reference used the scanner";
    /* Or a scanner that declined everything would pass. */
    if (scanned.was_scanned != (reference.value && reference.value->type >= JSON_ARRAY))
        return "the scanner declined a good object or array";
    return NULL;
}

static inline JsonResult parse_by(JsonMethod method, Text text, size_t max_depth, Arena *arena) {
    JsonParser *parser = json_parser_new(max_depth);
    json_parser_use(parser, method);
    JsonResult result = json_parse(parser, text, arena);
    json_parser_free(parser);
    return result;
}

/* What differs, or NULL. */
static inline const char *parsers_differ(Text text, size_t max_depth, Arena *arena) {
    JsonResult reference = parse_by(JSON_BY_YAJL, text, max_depth, arena);
    const char *difference =
        results_differ(parse_by(JSON_BY_SCANNER, text, max_depth, arena), reference);
    if (difference)
        return difference;
    return results_differ(parse_by(JSON_BY_PORTABLE_SCANNER, text, max_depth, arena), reference);
}

#endif
