/* Cuts an input into blocks of whole lines, on bounded memory. */
#ifndef JLSIFT_FRAMING_FRAMER_H
#define JLSIFT_FRAMING_FRAMER_H

#include "base/buffer.h"
#include "base/cause.h"
#include "framing/framing.h"
#include "io/input.h"

enum { DEFAULT_MAX_LINE = 16 << 20, KEPT_OF_LONG_LINE = 64 << 10 };
enum { BLOCK_READ_SIZE = 128 << 10 }; /* a block and its output then stay in the cache */

/* The text of one record. Under --frame and --each it need not be a line of the input. */
typedef struct {
    Text raw;        /* without its LF or CRLF; perhaps only its start, if it is too long */
    uint64_t number; /* from 1 */
    uint64_t offset; /* of its first byte, after decompression */
    uint64_t length; /* of the whole line, without its end */
    bool too_long;
    bool overflowed_with_text; /* `raw` is only its start, and the whole is not blank */
    bool cut_by_damage;        /* it was damage to the input that ended it, not its own LF */
    Frame frame;
    Cause fragment; /* why it is no whole record, and must never be judged as one; or CAUSE_NONE */
} Line;

/* What is parsed: the line without a byte-order mark. */
static inline Text line_text(const Line *line) {
    return text_skip_bom(line->raw);
}

/* Whether a line holds only spaces and tabs. */
bool line_is_blank(const Line *line);

/* Whole lines, or the start of one line that is too long; or records that were added one by one. A
 * zeroed Block is ready for use. */
typedef struct {
    Buffer bytes;
    size_t line_count;
    bool meets_archive;        /* one of its lines starts as compressed data does */
    bool holds_records;        /* in `bytes`, each after its Line */
    void *long_line;           /* what a LongLineSink made for its last line, or NULL */
    uint64_t long_length;      /* of a line of which only the start is here, or 0 */
    bool overflowed_with_text; /* that line is not blank */
    size_t max_line;
    size_t cursor;      /* the rest is where `block_next_line` has got to */
    bool cut_by_damage; /* only the first line can be */
    uint64_t number;
    uint64_t offset;
} Block;

/* The block's next line, blank or not, which borrows from the block. False after the last. */
bool block_next_line(Block *block, Line *line);

/* Empties a block, for `block_add_record`, which copies the line until `block_is_full`. */
void block_start_records(Block *block);
void block_add_record(Block *block, const Line *line, void *long_line);
bool block_is_full(const Block *block);

/* Is given all of a line that a block will not hold, in order, piece by piece. `line` has its
 * place, and `*long_line` is NULL at first. What `take` puts there goes to the block's reader, or
 * else to `abandon`. */
typedef struct {
    void (*take)(void *context, void **long_line, const Line *line, Text piece);
    void (*abandon)(void *long_line);
    void *context;
} LongLineSink;

typedef struct Framer Framer;

/* Borrows `input`. `sink.take` may be NULL. */
Framer *framer_new(Input *input, size_t max_line, LongLineSink sink);

/* Takes NULL. */
void framer_free(Framer *framer);

/* Fills `block`, waiting for one whole line and no more. False at the end of the input. A last
 * line needs no end, unless it was the program's own stopping that cut it off. */
bool framer_next(Framer *framer, Block *block);

#endif
