#include "framing/framer.h"

#include "base/memory.h"
#include "codec/format.h"

enum { MOST_LINES = 1024 }; /* a short line's letter is far longer than it is */

struct Framer {
    Input *input;
    size_t max_line;
    LongLineSink sink;
    Buffer carry; /* read, but not yet in a block */
    uint64_t number;
    uint64_t offset;
};

static bool is_blank(Text text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != ' ' && text.data[i] != '\t')
            return false;
    return true;
}

bool line_is_blank(const Line *line) {
    return is_blank(line_text(line)) && !line->overflowed_with_text && !line->fragment;
}

static Text without_cr(Text text) {
    return text.length && text.data[text.length - 1] == '\r' ? text_slice(text, 0, text.length - 1)
                                                             : text;
}

void block_start_records(Block *block) {
    buffer_clear(&block->bytes);
    *block = (Block){.bytes = block->bytes, .holds_records = true};
}

void block_add_record(Block *block, const Line *line, void *long_line) {
    buffer_add(&block->bytes, (Text){(const char *)line, sizeof *line});
    buffer_add(&block->bytes, line->raw);
    block->line_count++;
    block->overflowed_with_text = line->overflowed_with_text;
    block->long_line = long_line;
}

bool block_is_full(const Block *block) {
    return block->line_count == MOST_LINES || block->overflowed_with_text;
}

static bool next_record(Block *block, Text rest, Line *line) {
    memcpy(line, rest.data, sizeof *line);
    line->raw.data = rest.data + sizeof *line;
    block->cursor += sizeof *line + line->raw.length;
    return true;
}

bool block_next_line(Block *block, Line *line) {
    Text rest = text_from(buffer_text(&block->bytes), block->cursor);
    if (rest.length == 0)
        return false;
    if (block->holds_records)
        return next_record(block, rest, line);
    const char *newline = memchr(rest.data, '\n', rest.length);
    size_t end = newline ? (size_t)(newline - rest.data) : rest.length;
    Text raw = block->long_length ? rest : without_cr(text_slice(rest, 0, end));
    *line = (Line){
        .raw = raw,
        .number = block->number++,
        .offset = block->offset + block->cursor,
        .length = block->long_length ? block->long_length : raw.length,
        .overflowed_with_text = block->overflowed_with_text,
        .cut_by_damage = block->cut_by_damage,
    };
    line->too_long = line->length > block->max_line;
    block->cut_by_damage = false;
    block->cursor += end + (newline != NULL);
    return true;
}

Framer *framer_new(Input *input, size_t max_line, LongLineSink sink) {
    Framer *framer = NEW(Framer);
    *framer = (Framer){.input = input, .max_line = max_line, .sink = sink, .number = 1};
    return framer;
}

void framer_free(Framer *framer) {
    if (framer)
        buffer_free(&framer->carry);
    free(framer);
}

static bool read_more(Framer *framer, Block *block) {
    Buffer *bytes = &block->bytes;
    size_t count =
        input_read(framer->input, buffer_reserve(bytes, BLOCK_READ_SIZE), BLOCK_READ_SIZE);
    bytes->length += count;
    block->cut_by_damage = input_ended_a_cut_line(framer->input);
    return count > 0;
}

/* Keeps the block's first `length` bytes, and carries the rest over. */
static void cut_block(Framer *framer, Block *block, size_t length) {
    buffer_add(&framer->carry, text_from(buffer_text(&block->bytes), length));
    block->bytes.length = length;
}

static void look_at_line_start(Block *block, Text rest) {
    if (rest.length && rest.data[0] != '{' && codec_for_content(rest))
        block->meets_archive = true;
}

static void cut_after_whole_lines(Framer *framer, Block *block) {
    Text bytes = buffer_text(&block->bytes);
    size_t length = 0;
    for (const char *newline;
         block->line_count < MOST_LINES &&
         (newline = memchr(bytes.data + length, '\n', bytes.length - length));) {
        look_at_line_start(block, text_from(bytes, length));
        length = (size_t)(newline - bytes.data) + 1;
        block->line_count++;
    }
    cut_block(framer, block, length);
    framer->offset += length;
}

static void pass_piece(Framer *framer, Block *block, Text piece) {
    block->overflowed_with_text |= !is_blank(block->long_length ? piece : text_skip_bom(piece));
    block->long_length += piece.length;
    if (framer->sink.take)
        framer->sink.take(framer->sink.context, &block->long_line,
                          &(Line){.number = framer->number}, piece);
}

/* Passes on a line that has outgrown the limit, of which the block holds the start. */
static void pass_long_line(Framer *framer, Block *block) {
    Buffer *bytes = &block->bytes;
    size_t from = 0;
    for (bool more = true;; from = KEPT_OF_LONG_LINE) {
        Text rest = text_from(buffer_text(bytes), from);
        const char *newline = text_find(rest, TEXT("\n"));
        size_t end = newline ? (size_t)(newline - rest.data) : rest.length;
        Text piece = without_cr(text_slice(rest, 0, end));
        pass_piece(framer, block, piece);
        if (newline || !more) {
            framer->offset += block->long_length + end - piece.length + (newline != NULL);
            cut_block(framer, block, from + end + (newline != NULL));
            break;
        }
        /* A last CR is held back until the next byte shows whether it ends the line. */
        bytes->length = KEPT_OF_LONG_LINE;
        if (piece.length < end)
            buffer_add_byte(bytes, '\r');
        more = read_more(framer, block);
    }
    bytes->length = KEPT_OF_LONG_LINE;
}

/* False if it was the program's stopping that ended the input within the line. */
static bool end_with_last_line(Framer *framer, Block *block) {
    look_at_line_start(block, buffer_text(&block->bytes));
    block->line_count = 1;
    block->cut_by_damage = input_broke_off(framer->input);
    return input_status(framer->input) != INPUT_INTERRUPTED;
}

static bool fill_block(Framer *framer, Block *block) {
    Buffer *bytes = &block->bytes;
    size_t longest = framer->max_line > KEPT_OF_LONG_LINE ? framer->max_line : KEPT_OF_LONG_LINE;
    for (size_t searched = 0; !text_find(text_from(buffer_text(bytes), searched), TEXT("\n"));) {
        if (bytes->length > longest + strlen("\r")) {
            pass_long_line(framer, block);
            return end_with_last_line(framer, block);
        }
        searched = bytes->length;
        if (!read_more(framer, block))
            return bytes->length && end_with_last_line(framer, block);
    }
    cut_after_whole_lines(framer, block);
    return true;
}

bool framer_next(Framer *framer, Block *block) {
    buffer_clear(&block->bytes);
    *block = (Block){.bytes = block->bytes,
                     .max_line = framer->max_line,
                     .number = framer->number,
                     .offset = framer->offset};
    buffer_add(&block->bytes, buffer_text(&framer->carry));
    framer->carry.length = 0;
    bool is_filled = fill_block(framer, block);
    /* Neither a blank line nor one that was given up gets a letter. */
    if (block->long_line && !(is_filled && block->overflowed_with_text)) {
        framer->sink.abandon(block->long_line);
        block->long_line = NULL;
    }
    if (!is_filled) {
        *block = (Block){.bytes = block->bytes};
        block->bytes.length = 0;
        return false;
    }
    framer->number += block->line_count;
    return true;
}
