/* Runs a splitter over text in pieces, for its unit test and its fuzz target. */
#ifndef JLSIFT_TESTS_SPLITTING_H
#define JLSIFT_TESTS_SPLITTING_H

#include <inttypes.h>

#include "framing/splitter.h"

typedef struct {
    Line *lines;
    size_t count;
    Buffer account; /* all that was found, to compare */
} SplitRecords;

static inline void take_records(SplitRecords *records, Block *block, Arena *arena) {
    for (Line line; block_next_line(block, &line);) {
        line.raw = arena_copy(arena, line.raw);
        *ARENA_PUSH(arena, records->lines, records->count) = line;
        buffer_printf(&records->account,
                      "\n%" PRIu64 " %" PRIu64 " %" PRIu64 " %d %d:", line.number, line.offset,
                      line.length, line.too_long, line.fragment);
        buffer_add(&records->account, line.raw);
    }
}

/* Gives it `step` more bytes at a time. */
static inline SplitRecords split_text(Framing framing, Text text, size_t step, Arena *arena) {
    RecordSplitter *splitter =
        framing.frame == FRAME_CRI
            ? cri_splitter_new(DEFAULT_MAX_LINE, (LongLineSink){0})
            : value_splitter_new(framing.each, DEFAULT_MAX_LINE, (LongLineSink){0});
    SplitRecords records = {.account = buffer_in(arena)};
    Block block = {0};
    Text rest = {text.data, 0};
    for (size_t given = 0, more = 1; more; given += more) {
        more = step < text.length - given ? step : text.length - given;
        rest.length += more;
        do {
            block_start_records(&block);
            splitter->split(splitter, &rest, more ? SEQUEL_MORE : SEQUEL_END, &block);
            take_records(&records, &block, arena);
        } while (block_is_full(&block));
    }
    buffer_printf(&records.account, "\n%zu left; %s", rest.length, splitter->damage.message);
    buffer_free(&block.bytes);
    splitter->free(splitter);
    return records;
}

#endif
