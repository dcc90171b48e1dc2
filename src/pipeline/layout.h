/* Knows, by its start, an input that is JSON but needs another framing, or converting. */
#ifndef JLSIFT_PIPELINE_LAYOUT_H
#define JLSIFT_PIPELINE_LAYOUT_H

#include "framing/framer.h"

/* What to tell the user: a sentence, or an empty string. */
typedef struct {
    char text[320];
} LayoutAdvice;

typedef struct {
    Framing framing;
    bool expects_arrays; /* a record that is an array is no cause for advice */
    bool redacts;        /* the input's keys may not be named */
} LayoutOptions;

/* A zeroed Layout has seen nothing. */
typedef struct {
    bool is_known;
    uint64_t fewest_lines, most_lines; /* the advice holds for an input of so many */
    LayoutAdvice advice;
} Layout;

/* Looks at the input's first line that is not blank, if it is in this block. The caller's block
 * keeps its place. */
void layout_look(Layout *layout, Block block, const LayoutOptions *options);

/* Once the input has ended, after `lines` lines. */
LayoutAdvice layout_advice(const Layout *layout, uint64_t lines);

#endif
