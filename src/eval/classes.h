/* The values of one member as classes: how often each was expected, given and confused. */
#ifndef JLSIFT_EVAL_CLASSES_H
#define JLSIFT_EVAL_CLASSES_H

#include "eval/compare.h"

/* How often one class was given where another was expected. */
typedef struct Confusion {
    struct Confusion *next;
    const struct Class *given;
    uint64_t count;
} Confusion;

typedef struct Class {
    const Json *value;   /* borrowed; as the gold first spells it, if the gold has it */
    Text name;           /* a string's text, or else JSON; set by `classes_finish` */
    uint64_t support;    /* times expected */
    uint64_t predicted;  /* times given */
    uint64_t correct;    /* times both */
    uint64_t unanswered; /* times expected of a case that gave nothing there */
    Confusion *taken_for, *last_taken_for; /* in the order first met */
    Text key;
} Class;

/* Set `pointer`, and leave the rest zero. */
typedef struct {
    Text pointer;
    Map by_key;
    Map confusions; /* a pair of classes to its Confusion */
    Class **sorted; /* commonest in the gold first; set by `classes_finish` */
    Arena arena;
} Classes;

/* Counts the values within the compared parts of a case and its answer. Either may be NULL. */
void classes_add(Classes *classes, const CompareOptions *comparison, const Json *expected,
                 const Json *got, Arena *scratch);

void classes_finish(Classes *classes);
void classes_free(Classes *classes);

/* These are 0 where they would divide by zero. */
double class_precision(const Class *class);
double class_recall(const Class *class);
double class_f1(const Class *class);

/* The mean F1 of the classes that the gold has, so that a rare one weighs as much as any. */
double classes_macro_f1(const Classes *classes);

/* Times that `given` was given where `expected` was expected. */
uint64_t class_taken_for(const Class *expected, const Class *given);

#endif
