#include "pipeline/batch_reader.h"

#include <inttypes.h>

#include "base/memory.h"
#include "framing/record_framer.h"

struct BatchReader {
    BatchReaderOptions options;
    size_t next_input;
    Input *input; /* NULL between inputs */
    RecordFramer *framer;
    Text source;
    uint64_t lines;
    uint64_t earlier_bytes;
    Layout layout;
    bool met_archive, any_fault;
    atomic_bool stopped;
};

BatchReader *batch_reader_new(const BatchReaderOptions *options) {
    BatchReader *reader = NEW(BatchReader);
    reader->options = *options;
    return reader;
}

static void close_input(BatchReader *reader) {
    record_framer_free(reader->framer);
    input_close(reader->input);
    reader->framer = NULL;
    reader->input = NULL;
}

void batch_reader_free(BatchReader *reader) {
    if (reader)
        close_input(reader);
    free(reader);
}

static void take_long_line(void *context, void **long_line, const Line *line, Text piece) {
    BatchReader *reader = context;
    if (!*long_line)
        *long_line = long_line_begin(reader->options.spill, reader->source, line);
    long_line_add(*long_line, piece);
}

static void abandon_long_line(void *long_line) {
    long_line_abandon(long_line);
}

static bool open_next_input(BatchReader *reader) {
    const BatchReaderOptions *options = &reader->options;
    if (reader->next_input == options->inputs->count ||
        (cancel_requested(options->cancel) && !options->drains))
        return false;
    const char *path = options->inputs->paths[reader->next_input++];
    reader->source =
        text_of(options->stdin_name && file_is_standard(path) ? options->stdin_name : path);
    reader->lines = 0;
    reader->input = input_open(path, options->cancel);
    if (options->drains)
        input_drain_when_stopping(reader->input);
    reader->framer = record_framer_new(reader->input, options->layout.framing, options->max_line,
                                       (LongLineSink){take_long_line, abandon_long_line, reader});
    reader->met_archive = false;
    reader->layout = (Layout){0};
    return true;
}

/* Why an input that was read without a fault may still lack records; or NULL. */
static const char *suspicion_of(const BatchReader *reader) {
    if (input_is_empty_archive(reader->input))
        return "it is empty, though its name says that it is compressed; its writer may have been "
               "killed";
    return reader->met_archive
               ? "compressed data follows plain lines in it, and was not decompressed"
               : NULL;
}

static void end_input(BatchReader *reader, InputBatch *batch) {
    static const char *const status_names[] = {
        [INPUT_OK] = "ok",
        [INPUT_UNREADABLE] = "unreadable",
        [INPUT_DAMAGED] = "damaged",
        [INPUT_INTERRUPTED] = "interrupted",
    };
    InputStatus status = input_status(reader->input);
    const char *damage = status == INPUT_OK ? record_framer_damage(reader->framer) : NULL;
    if (status == INPUT_OK && !damage)
        *(reader->options.is_strict ? &damage : &batch->warning) = suspicion_of(reader);
    if (damage)
        status = INPUT_DAMAGED;
    batch->ended = (InputSummary){.source = reader->source,
                                  .lines = reader->lines,
                                  .bytes = batch->bytes,
                                  .status = text_of(status_names[status])};
    if (damage) {
        fail(&batch->problem, "%s", damage);
        batch->ended.message = text_of(batch->problem.message);
    } else if (status == INPUT_UNREADABLE || status == INPUT_DAMAGED) {
        fail(&batch->problem, "%s", input_problem(reader->input));
        batch->ended.message = text_of(batch->problem.message);
        batch->ended.unverified_from = input_first_unverified_line(reader->input);
    }
    batch->advice = layout_advice(&reader->layout, reader->lines);
    reader->any_fault |= status != INPUT_OK;
    reader->earlier_bytes = batch->bytes_read;
    close_input(reader);
}

bool batch_reader_next(BatchReader *reader, InputBatch *batch) {
    long_line_abandon(batch->block.long_line); /* left only by a failure earlier in its block */
    batch->block.long_line = NULL;
    if (reader->stopped || (!reader->input && !open_next_input(reader)))
        return false;
    bool has_lines = record_framer_next(reader->framer, &batch->block);
    batch->source = reader->source;
    batch->input = reader->next_input - 1;
    batch->bytes_read = reader->earlier_bytes + input_consumed(reader->input);
    batch->bytes = input_length(reader->input);
    batch->ended = (InputSummary){0};
    batch->warning = NULL;
    batch->advice.text[0] = '\0';
    if (!has_lines) {
        end_input(reader, batch);
        return true;
    }
    batch->lines = reader->lines += batch->block.line_count;
    reader->met_archive |= batch->block.meets_archive;
    layout_look(&reader->layout, batch->block, &reader->options.layout);
    return true;
}

bool batch_reader_fail_for_memory(const BatchReader *reader, Error *error) {
    return fail(error, "%.*s:%" PRIu64 ": out of memory", TEXT_ARG(reader->source),
                reader->lines + 1);
}

const Codec *batch_reader_codec(BatchReader *reader) {
    const Codec *codec = open_next_input(reader) ? input_codec(reader->input) : NULL;
    return codec_check(codec, &(Error){0}) ? codec : NULL;
}

void batch_reader_stop(BatchReader *reader) {
    reader->stopped = true;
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
    LongLine *long_line = batch->block.long_line;
    if (line->overflowed_with_text) {
        batch->block.long_line = NULL;
    } else {
        long_line = long_line_begin(spill, batch->source, line);
        long_line_add(long_line, line->raw);
    }
    return long_line_finish(long_line, line, letter, arena, error);
}
