/* One run, scored against the gold. */
#ifndef JLSIFT_EVAL_SCORE_H
#define JLSIFT_EVAL_SCORE_H

#include "eval/classes.h"
#include "eval/join.h"
#include "eval/labels.h"

typedef struct {
    CompareOptions comparison;
    TextList classes; /* pointers */
    bool by_line;
} Scoring;

typedef struct {
    Level level;
    Difference difference; /* of an accepted answer that is wrong */
} CaseResult;

typedef struct {
    const Gold *gold;
    RunRecords answers;
    Join join;
    CaseResult *outcomes; /* one for each case */
    Funnel funnel;
    uint64_t repaired;
    uint64_t invented;
    uint64_t rejected_but_equal;
    Map faults[FAULT_KIND_COUNT]; /* cases, by name */
    MemberScores members;
    Classes *classes;
    size_t class_count;
    LabelScores labels;
    Arena arena;
} Score;

/* Reads the records of `files`, which `run` names in messages. Borrows `gold` and `scoring`. */
bool score_run(Score *score, const Gold *gold, const FileList *files, const Scoring *scoring,
               const char *run, Error *error);

/* Also after a failure, or of a zeroed score. */
void score_free(Score *score);

static inline bool score_is_right(const Score *score, size_t index) {
    return score->outcomes[index].level == LEVEL_SEMANTIC;
}

/* "right", "wrong", "no-record", or the reason of the case's letter. */
const char *score_outcome_name(const Score *score, size_t index);

#endif
