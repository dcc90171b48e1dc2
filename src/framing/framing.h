/* How an input is cut into records: --frame and --each. */
#ifndef JLSIFT_FRAMING_FRAMING_H
#define JLSIFT_FRAMING_FRAMING_H

#include "base/diag.h"

typedef enum { FRAME_LINES, FRAME_VALUES, FRAME_CRI, FRAME_COUNT } Frame;

extern const char *const frame_names[FRAME_COUNT];

/* As the command line gives them. A zeroed Framing is lines. */
typedef struct {
    bool names_frame;
    Frame frame;
    Text each; /* a JSON Pointer, or absent */
} Framing;

static inline Frame framing_frame(Framing framing) {
    return framing.each.data ? FRAME_VALUES : framing.frame;
}

/* Whether the options go together. */
bool framing_check(Framing framing, Error *error);

#endif
