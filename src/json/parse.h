/* Text to tape. The scanner tries first, and yajl judges all that it declines. */
#ifndef JLSIFT_JSON_PARSE_H
#define JLSIFT_JSON_PARSE_H

#include "base/cause.h"
#include "json/tape.h"

enum {
    JSON_DEFAULT_DEPTH = 512,
    JSON_DEEPEST = 10000, /* so that a walk over a tape may recurse, with small frames */
    JSON_LONGEST_TEXT = 1000 << 20,
};

typedef enum {
    JSON_TRUNCATED, /* not JSON, but the start of some JSON text; blank text is too */
    JSON_SYNTAX,    /* no continuation could make it JSON */
    JSON_ENCODING,  /* not UTF-8, or half a surrogate pair */
    JSON_LIMIT,     /* too deep or too long */
} JsonFaultKind;

/* Why a text is not JSON. The message is a constant, and never quotes the text. */
typedef struct {
    JsonFaultKind kind;
    Cause cause;
    const char *message;
    size_t at;          /* a byte offset into the text */
    const char *advice; /* for the user of jlsift, not for the writer of the text; or NULL */
} JsonFault;

typedef struct {
    const Json *value;       /* NULL if there is a fault */
    bool has_duplicate_keys; /* they are all on the tape; see json/duplicates.h */
    bool was_scanned;        /* yajl was not needed */
    JsonFault fault;
    /* After JSON_TRUNCATED, the values that had been finished, within their containers closed
     * early; else NULL. It is for comparing with, and must never be taken for the record. */
    const Json *finished;
} JsonResult;

/* Scratch space for one thread. */
typedef struct JsonParser JsonParser;

/* `max_depth` is from 1 to JSON_DEEPEST. */
JsonParser *json_parser_new(size_t max_depth);

/* No method changes a result; the others are there to check the first against. */
typedef enum { JSON_BY_SCANNER, JSON_BY_YAJL, JSON_BY_PORTABLE_SCANNER } JsonMethod;

void json_parser_use(JsonParser *parser, JsonMethod method);

/* Takes NULL. */
void json_parser_free(JsonParser *parser);

/* Parses exactly one value. The tape borrows from `text` and `arena`, not from the parser. */
JsonResult json_parse(JsonParser *parser, Text text, Arena *arena);

#endif
