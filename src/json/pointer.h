/* JSON Pointers (RFC 6901). */
#ifndef JLSIFT_JSON_POINTER_H
#define JLSIFT_JSON_POINTER_H

#include "base/buffer.h"
#include "json/tape.h"

/* Whether text is a pointer. The error says what to write instead. */
bool pointer_check(Text pointer, Error *error);

/* Takes the first token, still escaped, off a valid pointer. False when none is left. */
bool pointer_next_token(Text *pointer, Text *token);

/* The key that a token stands for. It borrows from `token` or `arena`. */
Text pointer_unescape(Text token, Arena *arena);

/* The member or element that one token names, or NULL. */
const Json *pointer_step(const Json *value, Text token);

/* What a valid pointer names below `root`, or NULL. */
const Json *pointer_get(const Json *root, Text pointer);

void pointer_add_key(Buffer *pointer, Text key);
void pointer_add_index(Buffer *pointer, size_t index);

/* Appends the pointer from `root` to a node within it; a key counts as its member. Checks thus
 * need to track no path: they ask for it when they have something to report. */
void pointer_add_path(Buffer *pointer, const Json *root, const Json *node);

/* As `pointer_add_path`, as new text. */
Text pointer_of(const Json *root, const Json *node, Arena *arena);

typedef struct {
    const Json *item; /* an element, or a member's key */
    size_t index;
} PointerStep;

/* Where earlier pointers from one root went, at each depth. It starts zeroed. */
typedef struct {
    PointerStep *steps;
    size_t count;
} PointerTrail;

/* As `pointer_of`, but it searches on from the trail, so that any number of nodes, taken in the
 * tape's order, cost one pass over it. */
Text pointer_along(PointerTrail *trail, const Json *root, const Json *node, Arena *arena);

/* Appends the pointer with `*` for each token that is all digits. */
void pointer_add_folded(Buffer *out, Text pointer);

/* In a pattern, the token `*` stands for any one token. */
static inline bool pointer_is_wildcard(Text token) {
    return text_is(token, "*");
}

/* Whether `pointer` is one that the pattern names; or, with `or_within`, lies inside one. */
bool pointer_matches(Text pointer, Text pattern, bool or_within);

/* Whether `pointer` names `outer` or something inside it. */
bool pointer_is_within(Text pointer, Text outer);

#endif
