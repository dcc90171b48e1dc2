/* What is remembered while one record is checked, by a value of the record and a number. */
#ifndef JLSIFT_SCHEMA_MEMO_H
#define JLSIFT_SCHEMA_MEMO_H

#include "record/finding.h"
#include "schema/node.h"

typedef struct {
    const Json *value;
    uint64_t about;
    union {
        Marks *marks;          /* of an outcome */
        const Finding *sample; /* the first error */
        Names *keys;           /* of a large object */
    };
    Outcome outcome;
    bool explained;
} MemoEntry;

/* It lives in the record's arena. A zeroed Memo is empty. */
typedef struct {
    MemoEntry *slots;
    size_t slot_count;
    size_t count;
} Memo;

/* The slow half of `memo_find`. */
MemoEntry *memo_look_up(const Memo *memo, const Json *value, uint64_t about);

/* NULL if there is no such entry. */
static inline MemoEntry *memo_find(const Memo *memo, const Json *value, uint64_t about) {
    return memo->count ? memo_look_up(memo, value, about) : NULL;
}

/* The entry, zeroed if it is new. Earlier entries may move. */
MemoEntry *memo_put(Memo *memo, const Json *value, uint64_t about, Arena *arena);

/* Forgets every entry, if there are many and they fill much of the table, which it keeps. Returns
 * whether it did. */
bool memo_clear_if_crowded(Memo *memo);

#endif
