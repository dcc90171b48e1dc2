/* Finds the one span of a text that can be its answer. */
#ifndef JLSIFT_REPAIR_CANDIDATE_H
#define JLSIFT_REPAIR_CANDIDATE_H

#include "repair/mend.h"

typedef enum {
    CANDIDATE_NONE,
    CANDIDATE_ONE,       /* whether it parses is still to be seen */
    CANDIDATE_CUT,       /* the text ends in a span that starts some JSON text */
    CANDIDATE_THINKING,  /* the text ends in a reasoning block */
    CANDIDATE_AMBIGUOUS, /* it is in doubt that this span is what was meant, or all of it */
    CANDIDATE_FRAGMENT,  /* it is a part of a larger value, which is broken */
} CandidateKind;

typedef struct {
    Text text;
    JsonTypes root_types; /* spans of any other type are passed over */
    EscapeMode escapes;
    bool in_payload; /* the text is a model's answer, not a whole line */
    JsonParser *parser;
    Arena *arena;
} CandidateSearch;

typedef struct {
    Reason reason;
    Cause cause;
    Text message;
    size_t at;
} Doubt;

/* Large, and not to be copied. */
typedef struct {
    CandidateKind kind;
    Span *span;          /* the candidate or the cut span; else NULL */
    bool fenced;         /* whether that span is */
    bool has_other_type; /* a span was passed over for its type */
    size_t start;        /* where the text goes on after a lone closing tag of reasoning, or 0 */
    size_t false_starts; /* brackets before `start` that were given up on */
    JsonResult cut;      /* the parse of a cut span's mended text */
    Doubt doubt;         /* why it is ambiguous, or a fragment */
    Span storage[2];     /* for `span`, and for the span in hand */
} Candidate;

/* Takes the first fenced span outside reasoning, or else the first. Both functions take every kind
 * of repair as allowed, are linear in the text, and leave results that borrow from the arena. */
void candidate_choose(Candidate *candidate, const CandidateSearch *search);

/* Reads the rest of the text, which may cast doubt on what was found. Lists, in the order of the
 * text, all the repairs that it takes to be left with the mended `span`. */
void candidate_examine(Candidate *candidate, const CandidateSearch *search, RepairMarks *marks);

/* Both steps, for a payload whose backslashes are left as they are. */
void candidate_find(Candidate *candidate, Text text, JsonTypes root_types, JsonParser *parser,
                    Arena *arena);

#endif
