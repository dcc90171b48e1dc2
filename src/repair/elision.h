/* Tells a comment that stands for data that was left out from one that only remarks on it. */
#ifndef JLSIFT_REPAIR_ELISION_H
#define JLSIFT_REPAIR_ELISION_H

#include "base/text.h"

typedef enum {
    ELISION_NONE,
    ELISION_IF_LAST, /* "add more as needed": it is one if it stands where a last item would */
    ELISION_SURE,    /* "... 48 more" */
} Elision;

/* `comment` has its delimiters. Linear in it. */
Elision elision_of(Text comment);

#endif
