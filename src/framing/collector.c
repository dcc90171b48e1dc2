#include "framing/collector.h"

void collector_begin(Collector *collector, Frame frame, uint64_t line_number, uint64_t offset) {
    collector->is_open = true;
    collector->line = (Line){.frame = frame, .number = line_number, .offset = offset};
}

static void pass_on(Collector *collector, Text piece) {
    const LongLineSink *sink = &collector->sink;
    if (sink->take)
        sink->take(sink->context, &collector->long_line, &collector->line, piece);
}

void collector_add(Collector *collector, Text piece) {
    Line *line = &collector->line;
    line->length += piece.length;
    if (line->overflowed_with_text) {
        pass_on(collector, piece);
        return;
    }
    buffer_add(&collector->bytes, piece);
    if (line->length > collector->max_line && line->length > KEPT_OF_LONG_LINE) {
        pass_on(collector, buffer_text(&collector->bytes));
        collector->bytes.length = KEPT_OF_LONG_LINE;
        line->overflowed_with_text = true;
    }
}

void collector_trim(Collector *collector) {
    Buffer *bytes = &collector->bytes;
    if (collector->line.overflowed_with_text)
        return;
    while (bytes->length && is_space(bytes->data[bytes->length - 1]))
        bytes->length--;
    collector->line.length = bytes->length;
}

void collector_finish(Collector *collector, Cause fragment, Block *block) {
    Line *line = &collector->line;
    line->raw = buffer_text(&collector->bytes);
    line->too_long = line->length > collector->max_line;
    line->fragment = fragment;
    block_add_record(block, line, collector->long_line);
    collector->long_line = NULL;
    collector_drop(collector);
}

void collector_drop(Collector *collector) {
    if (collector->long_line)
        collector->sink.abandon(collector->long_line);
    collector->long_line = NULL;
    collector->is_open = false;
    buffer_clear(&collector->bytes);
}

void collector_free(Collector *collector) {
    collector_drop(collector);
    buffer_free(&collector->bytes);
}
