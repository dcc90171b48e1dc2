#include "pipeline/stale_summary.h"

#include "base/clock.h"
#include "framing/lines.h"
#include "io/output.h"
#include "record/stored.h"
#include "record/summary.h"

static bool holds_only_summary(const char *path, Arena *arena) {
    LineReader *lines = lines_open(path, record_longest());
    JsonParser *parser = json_parser_new(RECORD_DEEPEST);
    Line line;
    const Json *parsed;
    Record record;
    Error unused;
    bool found =
        lines_next(lines, &line) && !line.too_long &&
        stored_read(parser, NO_TEXT, &line, &parsed, &record, arena, &unused) == STORED_SUMMARY &&
        !lines_next(lines, &line);
    json_parser_free(parser);
    return lines_close(lines, &unused) && found;
}

void stale_summary_replace(const StreamOptions *options, const char *program,
                           const FileList *inputs) {
    const char *path = options->summary;
    Summary summary = {.program = text_of(program),
                       .labels = options->labels,
                       .status = STATUS_FAILED,
                       .has_status = true};
    WallClock clock;
    Error error;
    if (path && output_is_plain_file(path) && output_check_not_input(path, inputs, &error) &&
        holds_only_summary(path, &summary.arena) && wall_clock_init(&clock, &error)) {
        Buffer time = buffer_in(&summary.arena), text = buffer_in(&summary.arena);
        calendar_format(&time, wall_clock_now(&clock));
        summary.time = buffer_text(&time);
        summary_write(&text, &summary);
        if (!output_save(path, OUTPUT_REWRITTEN, buffer_text(&text), &error))
            diag_warn("%s", error.message);
    }
    summary_free(&summary);
}
