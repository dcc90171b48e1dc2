/* What a person at a terminal sees on stderr: a progress line, and a table at the end. */
#ifndef JLSIFT_PIPELINE_CONSOLE_H
#define JLSIFT_PIPELINE_CONSOLE_H

#include "io/path.h"
#include "record/summary.h"

typedef struct {
    bool shows_table, shows_progress;
    bool has_progress_line;
    uint64_t total_bytes; /* 0 unless every input is a file of known size */
    int64_t start_ms, next_update_ms;
} Console;

/* `records_on_terminal` leaves the progress line out, as records would run into it. */
Console console_open(const FileList *inputs, bool quiet, bool records_on_terminal);

/* Redraws the progress line now and then, once the run has proved long. */
void console_update(Console *console, const Summary *summary, uint64_t bytes_read);

/* Call before anything else is written to stderr. */
void console_clear(Console *console);

void console_show_table(Console *console, const Summary *summary);

#endif
