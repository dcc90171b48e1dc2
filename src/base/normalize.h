/* Text in a form in which differences that a reader would not count are gone. */
#ifndef JLSIFT_BASE_NORMALIZE_H
#define JLSIFT_BASE_NORMALIZE_H

#include "base/buffer.h"

typedef enum {
    NORMALIZE_WORDS,      /* no case, form NFKC, and one space between words */
    NORMALIZE_TYPOGRAPHY, /* also straight quotes for all others, and no invisible characters */
} Normalization;

/* Set the first three members. `rest` is UTF-8, and `out` is empty. */
typedef struct {
    Normalization kind;
    Text rest;
    Buffer out;
    bool owes_space;
} Normalizer;

/* Moves a few kilobytes from `rest` to `out`. Text can grow elevenfold, so a caller with a budget
 * checks it between steps. False once nothing is left. */
bool normalize_step(Normalizer *normalizer);

#endif
