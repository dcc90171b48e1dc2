/* What an output's errors find fault with, place by place. */
#ifndef JLSIFT_GUARD_FAULTS_H
#define JLSIFT_GUARD_FAULTS_H

#include "base/map.h"
#include "record/finding.h"

typedef enum {
    FAULT_VALUE = 1 << 0,      /* by the schema */
    FAULT_RULE = 1 << 1,       /* the value, by anything else */
    FAULT_TYPE = 1 << 2,       /* the value may be right, in another type */
    FAULT_MISSING = 1 << 3,    /* a member that is required */
    FAULT_UNDECLARED = 1 << 4, /* the key, and not its value */
    FAULT_REPEAT = 1 << 5,     /* an element, which may go without leaving a gap */
    FAULT_TOO_FEW = 1 << 6,    /* the items of a container */
    FAULT_TOO_MANY = 1 << 7,
    FAULT_FORM = 1 << 8, /* it fits no alternative, and it is not known which part is wrong */
} FaultKind;

typedef struct {
    unsigned kinds;
    JsonTypes due;         /* with FAULT_TYPE */
    AllowedValues allowed; /* borrowed from an error */
} PlaceFault;

/* Zeroed, it has none. */
typedef struct {
    Map places;     /* by pointer, each with a PlaceFault */
    unsigned kinds; /* of all places */
} Faults;

void faults_add(Faults *faults, const Findings *errors, Arena *arena);

/* Zero if no error names the place. */
PlaceFault faults_at(const Faults *faults, Text pointer);

/* Leaves it with none. */
void faults_clear(Faults *faults);

#endif
