#include "framing/splitter.h"

#include "base/memory.h"
#include "framing/collector.h"
#include "framing/cri.h"

typedef struct {
    Collector collector;
    Cause fragment;   /* why it will be no record, if that is known */
    bool may_be_tail; /* its first pieces may have been lost */
} CriMessage;

enum { STRAY_LINE = CRI_STREAM_COUNT, MESSAGE_COUNT };

typedef struct {
    RecordSplitter base;
    CriMessage messages[MESSAGE_COUNT]; /* one for each stream, and one for a line of neither */
    CriMessage *current;                /* takes the rest of the line; NULL at a line's start */
    bool is_partial;
    uint64_t line_number, offset;
} CriSplitter;

static void advance(CriSplitter *splitter, Text *bytes, size_t count) {
    *bytes = text_from(*bytes, count);
    splitter->offset += count;
}

/* What stands before the first line end, or before a last CR that may be half of one. */
static Text line_of(Text bytes, bool *has_end) {
    const char *newline = memchr(bytes.data, '\n', bytes.length);
    Text line = text_slice(bytes, 0, newline ? (size_t)(newline - bytes.data) : bytes.length);
    *has_end = newline != NULL;
    line.length -= text_ends_with(line, TEXT("\r"));
    return line;
}

/* A line without a prefix may be a damaged piece, so no message is joined across it. */
static void doubt_open_messages(CriSplitter *splitter) {
    for (size_t i = 0; i < CRI_STREAM_COUNT; i++)
        if (splitter->messages[i].collector.is_open)
            splitter->messages[i].fragment = CAUSE_MISSING_PIECE;
}

/* False if too little of the line is at hand. */
static bool begin_line(CriSplitter *splitter, Text *bytes, Sequel sequel) {
    bool has_end, is_long = bytes->length > CRI_LONGEST_PREFIX;
    Text start =
        line_of(text_slice(*bytes, 0, is_long ? CRI_LONGEST_PREFIX + 1 : bytes->length), &has_end);
    if (!has_end && !is_long && sequel == SEQUEL_MORE)
        return false;
    CriPrefix prefix = {0};
    bool is_cri = cri_read_prefix(start, &prefix);
    CriMessage *message = &splitter->messages[is_cri ? prefix.stream : STRAY_LINE];
    if (!message->collector.is_open) {
        collector_begin(&message->collector, FRAME_CRI, splitter->line_number, splitter->offset);
        message->fragment = CAUSE_NONE;
    }
    splitter->current = message;
    splitter->is_partial = is_cri && prefix.is_partial;
    advance(splitter, bytes, is_cri ? prefix.length : 0);
    return true;
}

static void end_line(CriSplitter *splitter, Block *block) {
    CriMessage *message = splitter->current;
    splitter->current = NULL;
    if (splitter->is_partial)
        return;
    Text text = text_trim(text_skip_bom(buffer_text(&message->collector.bytes)));
    if (message == &splitter->messages[STRAY_LINE]) {
        if (text.length || message->collector.line.overflowed_with_text) {
            message->fragment = CAUSE_NOT_CRI;
            doubt_open_messages(splitter);
        }
    } else if (message->may_be_tail && text.length && text.data[0] != '{') {
        message->fragment = CAUSE_MISSING_PIECE;
    }
    message->may_be_tail &= text.length == 0;
    collector_finish(&message->collector, message->fragment, block);
}

/* False if the line goes on past these bytes. */
static bool read_line(CriSplitter *splitter, Text *bytes, Sequel sequel, Block *block) {
    bool has_end;
    Text piece = line_of(*bytes, &has_end);
    collector_add(&splitter->current->collector, piece);
    advance(splitter, bytes, piece.length);
    if (!has_end && sequel == SEQUEL_MORE)
        return false;
    advance(splitter, bytes, text_starts_with(*bytes, TEXT("\r")) + (size_t)has_end);
    splitter->line_number += has_end;
    splitter->current->collector.line.cut_by_damage = !has_end && sequel == SEQUEL_GAP;
    end_line(splitter, block);
    return true;
}

static CriMessage *oldest_open_message(CriSplitter *splitter) {
    CriMessage *oldest = NULL;
    for (CriMessage *message = splitter->messages; message < splitter->messages + CRI_STREAM_COUNT;
         message++)
        if (message->collector.is_open &&
            (!oldest || message->collector.line.offset < oldest->collector.line.offset))
            oldest = message;
    return oldest;
}

static void split(RecordSplitter *base, Text *bytes, Sequel sequel, Block *block) {
    CriSplitter *splitter = (CriSplitter *)base;
    while (!block_is_full(block) && (bytes->length || splitter->current))
        if ((!splitter->current && !begin_line(splitter, bytes, sequel)) ||
            !read_line(splitter, bytes, sequel, block))
            return;
    if (sequel == SEQUEL_MORE)
        return;
    for (CriMessage *open; !block_is_full(block) && (open = oldest_open_message(splitter));)
        collector_finish(&open->collector, CAUSE_MISSING_PIECE, block);
    for (size_t i = 0; i < CRI_STREAM_COUNT; i++)
        splitter->messages[i].may_be_tail = true;
}

static void free_splitter(RecordSplitter *base) {
    CriSplitter *splitter = (CriSplitter *)base;
    for (size_t i = 0; i < MESSAGE_COUNT; i++)
        collector_free(&splitter->messages[i].collector);
    free(splitter);
}

RecordSplitter *cri_splitter_new(size_t max_line, LongLineSink sink) {
    CriSplitter *splitter = NEW(CriSplitter);
    splitter->base = (RecordSplitter){.split = split, .free = free_splitter};
    splitter->line_number = 1;
    for (size_t i = 0; i < MESSAGE_COUNT; i++)
        splitter->messages[i].collector = collector_of(max_line, sink);
    return &splitter->base;
}
