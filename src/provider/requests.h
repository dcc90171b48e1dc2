/* A batch's request file, by id. Read-only once loaded. */
#ifndef JLSIFT_PROVIDER_REQUESTS_H
#define JLSIFT_PROVIDER_REQUESTS_H

#include "json/tape.h"

typedef struct {
    Text text; /* the line, less any byte-order mark: JSON without duplicate keys */
    const Json *id;
    Text prefill;  /* the start of the answer, if the request wrote one */
    uint64_t line; /* its place in the file */
    uint64_t offset;
    size_t index; /* from 0, in the file's order */
} Request;

typedef struct Requests Requests;

/* A request's id is at `id_pointer` if that is present there, else where the providers put it.
 * A line that is not JSON, has no id or repeats one is an error that names the line, and unless
 * `redact` is set, the id. */
Requests *requests_load(const char *path, Text id_pointer, bool redact, Error *error);
void requests_free(Requests *requests);

bool requests_have_prefill(const Requests *requests);
size_t requests_count(const Requests *requests);
const Request *requests_at(const Requests *requests, size_t index);

/* NULL if no request has this id, or `id` is NULL. */
const Request *requests_find(const Requests *requests, const Json *id, Arena *scratch);

#endif
