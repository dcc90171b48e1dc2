/* OpenAPI's `discriminator`: the value of one member, the tag, picks the schema that an object
 * must fit. discriminator.c finds which values pick which schema, and compile_discriminator.c makes
 * an ordinary union of that. All lives in the compiler's scratch. */
#ifndef JLSIFT_SCHEMA_DISCRIMINATOR_H
#define JLSIFT_SCHEMA_DISCRIMINATOR_H

#include "schema/inheritance.h"

typedef struct {
    Place schema; /* a branch of the union, or a child; or the parent itself */
    Place target; /* the same, past any references */
    Text name;    /* the value that picks it if no mapping does, or absent */
    Text *values; /* as JSON text */
    size_t value_count;
    bool is_default; /* a tag that is missing or unknown picks it */
} Alternative;

typedef struct {
    Place place;     /* of the keyword's value */
    Text tag;        /* the member's name */
    Keyword keyword; /* `oneOf` or `anyOf` beside it; KEYWORD_NONE in a parent of other schemas */
    Alternative *alternatives;
    size_t count;
} Discriminator;

/* The name of the tag, if the schema has a discriminator that counts; otherwise absent. */
Text discriminator_tag(Place schema);

/* `oneOf` or `anyOf`, whichever the schema has, or KEYWORD_NONE. */
Keyword discriminator_keyword(const Json *schema);

/* For a schema that has a tag. Warns of what can pick nothing, or be picked by nothing. */
Discriminator *discriminator_read(Compiler *compiler, Place schema);

#endif
