#include "pipeline/batch_reader.h"

#include "base/memory.h"
#include "pipeline/layout.h"

struct BatchReader {
    BatchReaderOptions options;
    size_t next_input;
    Input *input; /* NULL between inputs */
    Framer *framer;
    Text source;
    uint64_t lines;
    uint64_t earlier_bytes;
    Layout layout;
    LongLine *long_line;
    bool any_fault;
};

BatchReader *batch_reader_new(const BatchReaderOptions *options) {
    BatchReader *reader = NEW(BatchReader);
    reader->options = *options;
    return reader;
}

static void close_input(BatchReader *reader) {
    long_line_abandon(reader->long_line);
    framer_free(reader->framer);
    input_close(reader->input);
    reader->long_line = NULL;
    reader->framer = NULL;
    reader->input = NULL;
}

void batch_reader_free(BatchReader *reader) {
    if (reader)
        close_input(reader);
    free(reader);
}

static void take_long_line(void *context, uint64_t line_number, Text piece) {
    BatchReader *reader = context;
    if (!reader->long_line)
        reader->long_line = long_line_begin(reader->options.spill, reader->source, line_number);
    long_line_add(reader->long_line, piece);
}

static bool open_next_input(BatchReader *reader) {
    const BatchReaderOptions *options = &reader->options;
    if (reader->next_input == options->inputs->count ||
        (cancel_requested(options->cancel) && !options->drains))
        return false;
    const char *path = options->inputs->paths[reader->next_input++];
    reader->source =
        text_of(options->stdin_name && file_is_standard(path) ? options->stdin_name : path);
    reader->input = input_open(path, options->cancel);
    if (options->drains)
        input_drain_when_stopping(reader->input);
    reader->framer =
        framer_new(reader->input, options->max_line, (LongLineSink){take_long_line, reader});
    reader->lines = 0;
    reader->layout = LAYOUT_UNSEEN;
    return true;
}

static void end_input(BatchReader *reader, InputBatch *batch) {
    static const char *const status_names[] = {
        [INPUT_OK] = "ok",
        [INPUT_UNREADABLE] = "unreadable",
        [INPUT_DAMAGED] = "damaged",
        [INPUT_INTERRUPTED] = "interrupted",
    };
    InputStatus status = input_status(reader->input);
    batch->ended = (InputSummary){
        .source = reader->source, .lines = reader->lines, .status = text_of(status_names[status])};
    if (status == INPUT_UNREADABLE || status == INPUT_DAMAGED) {
        fail(&batch->problem, "%s", input_problem(reader->input));
        batch->ended.message = text_of(batch->problem.message);
        batch->ended.unverified_from = input_first_unverified_line(reader->input);
    }
    batch->advice = layout_advice(reader->layout, reader->lines, reader->options.expects_arrays);
    reader->any_fault |= status != INPUT_OK;
    reader->earlier_bytes = batch->bytes_read;
    close_input(reader);
}

bool batch_reader_next(BatchReader *reader, InputBatch *batch) {
    if (!reader->input && !open_next_input(reader))
        return false;
    bool has_lines = framer_next(reader->framer, &batch->block);
    batch->source = reader->source;
    batch->bytes_read = reader->earlier_bytes + input_consumed(reader->input);
    batch->ended = (InputSummary){0};
    batch->advice = NULL;
    batch->long_line = NULL;
    if (!has_lines) {
        end_input(reader, batch);
        return true;
    }
    if (batch->block.overflowed_with_text)
        batch->long_line = reader->long_line;
    else
        long_line_abandon(reader->long_line); /* a blank line gets no letter */
    reader->long_line = NULL;
    reader->lines += batch->block.line_count;
    if (reader->layout == LAYOUT_UNSEEN)
        reader->layout = layout_of(batch->block);
    return true;
}

void batch_reader_cancel(BatchReader *reader) {
    cancel_request(reader->options.cancel);
}

bool batch_reader_was_whole(const BatchReader *reader) {
    return !reader->any_fault && !reader->input &&
           reader->next_input == reader->options.inputs->count;
}

bool batch_keep_long_line(InputBatch *batch, const char *spill, const Line *line, Record *letter,
                          Arena *arena, Error *error) {
    LongLine *long_line = batch->long_line;
    batch->long_line = NULL;
    if (!long_line) {
        long_line = long_line_begin(spill, batch->source, line->number);
        long_line_add(long_line, line->raw);
    }
    return long_line_finish(long_line, line, letter, arena, error);
}
