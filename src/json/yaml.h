/* YAML 1.2 as a tape. libyaml reads the syntax; what a scalar means is decided here, by the core
 * schema of YAML 1.2. */
#ifndef JLSIFT_JSON_YAML_H
#define JLSIFT_JSON_YAML_H

#include "json/document.h"

/* Sets `root` and `lines` from the document's `name` and `text`. What JSON cannot hold, or what
 * could be read in two ways, is an error that gives its line. */
bool yaml_read(JsonDocument *document, const Log *log, Arena *arena, Error *error);

#endif
