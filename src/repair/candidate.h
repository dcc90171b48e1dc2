/* Finds the one span of a text that can be its answer. */
#ifndef JLSIFT_REPAIR_CANDIDATE_H
#define JLSIFT_REPAIR_CANDIDATE_H

#include "repair/mend.h"

typedef enum {
    CANDIDATE_NONE,
    CANDIDATE_ONE,       /* whether it parses is still to be seen */
    CANDIDATE_CUT,       /* the text ends in a span that starts some JSON text */
    CANDIDATE_THINKING,  /* the text ends in a reasoning block */
    CANDIDATE_AMBIGUOUS, /* there are several, and their tokens differ */
    CANDIDATE_FRAGMENT,
} CandidateKind;

/* Large, and not to be copied. */
typedef struct {
    CandidateKind kind;
    Span *span;      /* the candidate, the first of several, or the cut span; else NULL */
    bool fenced;     /* whether that span is */
    size_t rival;    /* where the first candidate that differs from it starts */
    size_t start;    /* where the text goes on after a lone closing tag of reasoning, or 0 */
    JsonResult cut;  /* the parse of a cut span's mended text */
    Span storage[2]; /* for `span`, and for the span in hand */
} Candidate;

/* Takes every kind of repair as allowed. Spans of a kind outside `root_types` are passed over.
 * Time and memory are linear in the text. The result borrows from `arena`. */
void candidate_find(Candidate *candidate, Text text, JsonTypes root_types, JsonParser *parser,
                    Arena *arena);

/* Lists, in the order of the text, all that it takes to be left with the mended `span`. */
void candidate_list_repairs(Candidate *candidate, Text text, RepairMarks *marks);

#endif
