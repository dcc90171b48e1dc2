/* The names that --provider takes. */
#ifndef JLSIFT_PROVIDER_PROVIDER_H
#define JLSIFT_PROVIDER_PROVIDER_H

#include "provider/shapes.h"

/* "auto" is one. */
typedef struct Provider Provider;

const Provider *provider_find(const char *name, Error *error);

/* Whether the provider sends lines like this one, whose response has `shape`. */
bool provider_sends(const Provider *provider, const Json *line, const ReplyShape *shape);

/* A sentence for a line that it does not send. `shape` may be NULL. */
Text provider_explain_mismatch(const Provider *provider, const Json *line, const ReplyShape *shape,
                               Arena *arena);

#endif
