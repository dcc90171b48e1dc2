/* URIs (RFC 3986), IRIs (RFC 3987) and URI templates (RFC 6570). Each is a Format's `matches`. */
#ifndef JLSIFT_FORMAT_URI_H
#define JLSIFT_FORMAT_URI_H

#include "base/arena.h"

bool format_is_uri(Text text, Arena *scratch);
bool format_is_uri_reference(Text text, Arena *scratch);
bool format_is_iri(Text text, Arena *scratch);
bool format_is_iri_reference(Text text, Arena *scratch);
bool format_is_uri_template(Text text, Arena *scratch);

#endif
