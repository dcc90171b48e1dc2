/* jlsift-eval: scores the records of a run against gold answers.
 *
 *   gold, answer  read the two sides
 *   join          gives each case its record
 *   score         counts the levels, with compare, pairing, classes and labels
 *   views         the score for a terminal, or as JSON */
#ifndef JLSIFT_EVAL_EVAL_H
#define JLSIFT_EVAL_EVAL_H

#include "eval/score.h"

/* The least share of the cases that must reach a level. A zeroed one always holds. */
typedef struct {
    const char *text;
    uint64_t billionths;
} Threshold;

typedef struct {
    GoldLayout gold;
    Scoring scoring;
    FileList baseline;
    Threshold min_structural, min_semantic;
    uint64_t top;
    bool json;
} EvalOptions;

/* Reads "95%" or "0.95". Borrows `text`. */
bool threshold_parse(Threshold *threshold, const char *text, Error *error);

/* Writes the score to standard output. */
Status eval_run(const EvalOptions *options, const FileList *files, Error *error);

#endif
