/* What the two halves of the pattern parser share: parse.c reads the structure, and
 * parse_atom.c what stands for characters. */
#ifndef JLSIFT_REGEX_READER_H
#define JLSIFT_REGEX_READER_H

#include "base/map.h"
#include "regex/tree.h"

enum { FLAG_CASELESS = 1, FLAG_MULTILINE = 2, FLAG_DOT_ALL = 4, FLAG_VERBOSE = 8, FLAG_LAZY = 16 };

typedef struct {
    uint32_t count;
    Map numbers; /* by name; 0 for a name that several groups have */
} PatternGroups;

typedef struct {
    Text source;
    Text rest;
    bool is_re2;
    bool allows_empty_class; /* as ECMA-262 does; to RE2, a ] that comes first is itself */
    bool is_quoting;         /* between \Q and \E */
    unsigned flags;
    unsigned depth;
    PatternGroups groups;            /* those so far */
    const PatternGroups *all_groups; /* NULL on the first reading, which finds them */
    bool may_refer;                  /* it met what could be a backreference */
    PatternTree *tree;
    Arena *arena;
    Error *error;
} PatternReader;

/* The next byte, or NUL at the end. */
static inline char reader_peek(const PatternReader *reader) {
    return (char)(reader->rest.length ? reader->rest.data[0] : 0);
}

static inline void reader_skip(PatternReader *reader, size_t length) {
    reader->rest = text_from(reader->rest, length);
}

static inline bool reader_take(PatternReader *reader, const char *token) {
    bool found = text_starts_with(reader->rest, text_of(token));
    if (found)
        reader_skip(reader, strlen(token));
    return found;
}

/* As `reader_take`, for a token that ECMA-262 lacks. */
static inline bool reader_take_foreign(PatternReader *reader, const char *token) {
    bool found = reader_take(reader, token);
    reader->tree->foreign |= found;
    return found;
}

/* Sets the error, with the place. Returns NULL. */
Term *reader_fail(PatternReader *reader, const char *cause);

/* Decimal digits, up to UNBOUNDED. False if there are none. */
bool reader_take_count(PatternReader *reader, uint32_t *count);

/* A group's name and the `closer` after it. Absent, with the error set, if that is not there. */
Text reader_take_name(PatternReader *reader, const char *closer);

/* A backreference, from its name on. */
Term *reader_named_reference(PatternReader *reader, const char *closer);

/* Any character that does not end a line. */
Term *reader_in_line(PatternReader *reader);

/* A character, a dot, a class, an escape or a backreference. */
Term *reader_atom(PatternReader *reader);

#endif
