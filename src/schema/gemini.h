/* The schemas of Google's Gemini API, as its SDKs and its REST API write them. */
#ifndef JLSIFT_SCHEMA_GEMINI_H
#define JLSIFT_SCHEMA_GEMINI_H

#include "schema/catalog.h"

/* Whether a schema shows that it is one: by a type in capitals, which JSON Schema does not have. */
bool gemini_wrote(const Json *schema);

/* Whether that may hold for any part of a document. */
bool gemini_wrote_part(const Json *root);

/* Gives one schema's own keywords JSON Schema's spelling, in place, so that checks and messages
 * need know no other. No node moves. */
void gemini_respell(Place schema);

/* Whether a member only says that it is not set, or is Gemini's own and checks nothing. */
bool gemini_ignores(const Json *key);

#endif
