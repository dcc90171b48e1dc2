/* Which lines of a block to give up on, when memory runs out while it is sifted. */
#ifndef JLSIFT_PIPELINE_SHORTAGE_H
#define JLSIFT_PIPELINE_SHORTAGE_H

#include "framing/framer.h"

enum { MOST_UNFIT_LINES = 16 };

/* Lines are known by their places in the block, from 0. Zeroed, it has seen no failure. */
typedef struct {
    bool has_failed;
    size_t unfit[MOST_UNFIT_LINES];
    size_t unfit_count;
    uint64_t blamed; /* the number of the line that was last taken for the cause */
} Shortage;

/* Notes a failure with the lines from `first` up to `end` in hand, and returns whether another try
 * may do better. The second try changes nothing, since the thread has freed all that it held. Each
 * later one does without the longest of those lines. */
bool shortage_note(Shortage *shortage, Block unread, size_t first, size_t end);

static inline bool shortage_refuses(const Shortage *shortage, size_t place) {
    for (size_t i = 0; i < shortage->unfit_count; i++)
        if (shortage->unfit[i] == place)
            return true;
    return false;
}

#endif
