/* Tells a comment that stands for data that was left out from one that only remarks on it. */
#ifndef JLSIFT_REPAIR_ELISION_H
#define JLSIFT_REPAIR_ELISION_H

#include "base/text.h"

/* Where a comment would stand for data. Each also does wherever those above it do. */
typedef enum {
    ELISION_NONE,       /* "none found" */
    ELISION_IF_ALONE,   /* "list of users": between brackets that hold nothing else */
    ELISION_IF_DUE,     /* "hmm... fine": where a last item would stand */
    ELISION_IF_LAST,    /* "remaining stock": after an array's last item */
    ELISION_IF_AT_ITEM, /* "add more as needed": in an array, or after an object's last member */
    ELISION_SURE,       /* "... 48 more" */
} Elision;

/* `comment` has its delimiters. Linear in it. */
Elision elision_of(Text comment);

#endif
