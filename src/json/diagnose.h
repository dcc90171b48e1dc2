/* Names the cause of a fault in its writer's terms. It only explains: yajl has decided. */
#ifndef JLSIFT_JSON_DIAGNOSE_H
#define JLSIFT_JSON_DIAGNOSE_H

#include "json/parse.h"
#include "json/sax.h"

JsonFault diagnose_syntax(Text text, ErrorPosition position);
JsonFault diagnose_truncation(Text text, Cut cut);

/* `at` is a backslash that starts no escape. */
JsonFault diagnose_escape(Text text, size_t at);

/* `at` is the first byte that is not UTF-8. */
JsonFault diagnose_encoding(Text text, size_t at);

#endif
