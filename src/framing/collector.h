/* Gathers the bytes of one record as they come, on bounded memory, and puts it in a block. */
#ifndef JLSIFT_FRAMING_COLLECTOR_H
#define JLSIFT_FRAMING_COLLECTOR_H

#include "framing/framer.h"

typedef struct {
    size_t max_line;
    LongLineSink sink;
    bool is_open;
    Line line;
    Buffer bytes;    /* all of it; or only its start, once it goes to the sink */
    void *long_line; /* what the sink made for it */
} Collector;

static inline Collector collector_of(size_t max_line, LongLineSink sink) {
    return (Collector){.max_line = max_line, .sink = sink};
}

void collector_begin(Collector *collector, Frame frame, uint64_t line_number, uint64_t offset);
void collector_add(Collector *collector, Text piece);

/* Drops white space from the end, unless the bytes have gone to the sink. */
void collector_trim(Collector *collector);

/* Adds the record to a block that is not full. `fragment` is as in a Line. */
void collector_finish(Collector *collector, Cause fragment, Block *block);

/* Forgets the record, if one is open. */
void collector_drop(Collector *collector);

void collector_free(Collector *collector);

#endif
