/* Looks in the rest of a text for a second answer: another value, or a member that is given again
 * with another value, as when a model corrects itself. */
#ifndef JLSIFT_REPAIR_RIVAL_H
#define JLSIFT_REPAIR_RIVAL_H

#include "base/map.h"
#include "repair/mend.h"

/* Set the first five, and leave the rest zero. All calls together take linear time. */
typedef struct {
    Text text;
    Span *answer;
    bool fenced; /* whether the answer is */
    JsonParser *parser;
    Arena *arena;
    Map keys; /* the answer's own, once they are needed */
    bool has_keys;
    size_t comparisons, bare_keys;
    bool found;
    bool is_member; /* it is a member in prose, not a span */
    size_t at;      /* where the first rival starts */
    Text message;   /* says how it differs */
} Rivals;

/* Weighs another span of a type that an answer can have. Returns whether it is a copy of the
 * answer. If it is neither that nor a rival, it is prose. */
bool rivals_weigh_span(Rivals *rivals, Span *span, bool fenced);

/* Looks for `"key": value` or `"key" = value` in a stretch of prose. Overwrites `spare`. */
void rivals_search_prose(Rivals *rivals, size_t from, size_t to, Span *spare);

/* What a stretch of prose stands in. */
typedef enum { SETTING_PROSE, SETTING_YAML, SETTING_CODE } Setting;

/* Looks for `key: value`, without quotes, in a stretch that follows the answer. Overwrites
 * `spare`. */
void rivals_search_bare_keys(Rivals *rivals, size_t from, size_t to, Setting setting, Span *spare);

/* Where the prose announces a correction, as in "Corrected version:"; or NULL. Linear time. */
const char *correction_in(Text prose);

/* Leaves what was found. */
void rivals_free(Rivals *rivals);

#endif
