#include "framing/record_framer.h"

#include "base/memory.h"
#include "framing/splitter.h"

struct RecordFramer {
    Framer *lines; /* does it all, if records are lines */
    RecordSplitter *splitter;
    Input *input;
    Buffer bytes;
    size_t from, to; /* what the splitter has yet to use; the bytes after `to` follow a gap */
    Sequel sequel;
    bool needs_bytes, has_ended;
};

RecordFramer *record_framer_new(Input *input, Framing framing, size_t max_line, LongLineSink sink) {
    RecordFramer *framer = NEW(RecordFramer);
    framer->input = input;
    framer->needs_bytes = true;
    if (framing_frame(framing) == FRAME_VALUES)
        framer->splitter = value_splitter_new(framing.each, max_line, sink);
    else if (framing_frame(framing) == FRAME_CRI)
        framer->splitter = cri_splitter_new(max_line, sink);
    else
        framer->lines = framer_new(input, max_line, sink);
    return framer;
}

void record_framer_free(RecordFramer *framer) {
    if (!framer)
        return;
    if (framer->splitter)
        framer->splitter->free(framer->splitter);
    framer_free(framer->lines);
    buffer_free(&framer->bytes);
    free(framer);
}

/* False if it is the program's own stopping that ends the input, so that no record was cut. */
static bool get_bytes(RecordFramer *framer) {
    Buffer *bytes = &framer->bytes;
    if (framer->sequel == SEQUEL_GAP) {
        framer->to = bytes->length;
        framer->sequel = SEQUEL_MORE;
        return true;
    }
    bytes->length -= framer->from;
    if (bytes->length)
        memmove(bytes->data, bytes->data + framer->from, bytes->length);
    size_t count =
        input_read(framer->input, buffer_reserve(bytes, BLOCK_READ_SIZE), BLOCK_READ_SIZE);
    bytes->length += count;
    bool gap = input_follows_gap(framer->input);
    framer->from = 0;
    framer->to = bytes->length - (gap ? count : 0);
    framer->has_ended = count == 0;
    if (gap || (framer->has_ended && input_broke_off(framer->input)))
        framer->sequel = SEQUEL_GAP;
    else if (framer->has_ended)
        framer->sequel = SEQUEL_END;
    return count || input_status(framer->input) != INPUT_INTERRUPTED;
}

bool record_framer_next(RecordFramer *framer, Block *block) {
    if (framer->lines)
        return framer_next(framer->lines, block);
    block_start_records(block);
    while (block->line_count == 0) {
        if (framer->needs_bytes && (framer->has_ended || !get_bytes(framer)))
            return false;
        Text rest = text_slice(buffer_text(&framer->bytes), framer->from, framer->to);
        framer->splitter->split(framer->splitter, &rest, framer->sequel, block);
        framer->from = framer->to - rest.length;
        framer->needs_bytes = !block_is_full(block);
    }
    return true;
}

const char *record_framer_damage(const RecordFramer *framer) {
    return framer->splitter && framer->splitter->damage.message[0]
               ? framer->splitter->damage.message
               : NULL;
}
