/* The formats that --no-formats turns into comments. */
#ifndef JLSIFT_SCHEMA_FORMAT_CHOICE_H
#define JLSIFT_SCHEMA_FORMAT_CHOICE_H

#include "base/arena.h"

/* A zeroed one is empty. */
typedef struct {
    Text *names; /* each once */
    size_t count;
} FormatNames;

/* Adds the names of a list with commas, which they borrow from. An unknown name is an error. */
bool format_names_add(FormatNames *set, const char *list, Arena *arena, Error *error);

bool format_names_have(const FormatNames *set, Text name);

/* One of OpenAPI's formats for integers. */
typedef struct {
    const char *name, *least, *most;
} IntegerFormat;

/* NULL for any other name. */
const IntegerFormat *integer_format_find(Text name);

#endif
