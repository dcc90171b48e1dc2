#include "pipeline/console.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/terminal.h"

enum { FIRST_UPDATE_MS = 1000, UPDATE_MS = 200, MOST_CAUSES = 5, LONGEST_PATH = 60 };

static uint64_t total_size(const FileList *inputs) {
    uint64_t total = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        struct stat status;
        if (!file_status(inputs->paths[i], STDIN_FILENO, &status))
            continue;
        if (!S_ISREG(status.st_mode))
            return 0;
        total += (uint64_t)status.st_size;
    }
    return total;
}

/* A line that is drawn over would spoil what is being typed, and needs cursor control. */
static bool can_redraw(const FileList *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        if (file_is_standard(inputs->paths[i]) && isatty(STDIN_FILENO))
            return false;
    const char *terminal = getenv("TERM");
    return !terminal || strcmp(terminal, "dumb") != 0;
}

/* Then the terminal's last line is the shell's prompt. */
static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

Console console_open(const FileList *inputs, bool quiet, bool records_on_terminal) {
    Console console = {.shows_table = !quiet && isatty(STDERR_FILENO)};
    console.shows_progress = console.shows_table && !records_on_terminal && can_redraw(inputs);
    if (console.shows_progress) {
        console.total_bytes = total_size(inputs);
        console.start_ms = clock_elapsed_ms();
        console.next_update_ms = console.start_ms + FIRST_UPDATE_MS;
    }
    return console;
}

/* Such as 950, 12.3k or 4.5M. */
static void add_rounded(Buffer *out, double amount, const char *after) {
    const char *prefix = " kMGTP";
    for (; amount >= 1000 && prefix[1]; prefix++)
        amount /= 1000;
    if (*prefix == ' ')
        buffer_printf(out, "%.0f%s", amount, after);
    else
        buffer_printf(out, "%.1f%c%s", amount, *prefix, after);
}

static void add_progress(Buffer *out, const Console *console, const uint64_t *tallies,
                         uint64_t bytes_read, double seconds) {
    add_rounded(out, (double)bytes_read, "B  ");
    if (bytes_read && bytes_read <= console->total_bytes) {
        double done = (double)bytes_read / (double)console->total_bytes;
        long left = (long)(seconds / done - seconds + 0.5);
        buffer_printf(out, "%.0f%%  %ld:%02ld left  ", 100 * done, left / 60, left % 60);
    }
    add_rounded(out, (double)tallies[TALLY_LINES] / seconds, " lines/s  ");
    add_rounded(out, (double)tallies[TALLY_ACCEPTED], " accepted  ");
    add_rounded(out, (double)tallies[TALLY_REJECTED], " rejected  ");
    add_rounded(out, (double)tallies[TALLY_DEAD_LETTER], " dead");
}

void console_update(Console *console, const Summary *summary, uint64_t bytes_read) {
    if (!console->shows_progress || clock_elapsed_ms() < console->next_update_ms)
        return;
    int64_t now = clock_elapsed_ms();
    console->next_update_ms = now + UPDATE_MS;
    if (is_in_background())
        return;
    Buffer line = {0};
    add_progress(&line, console, summary->tallies, bytes_read,
                 (double)(now - console->start_ms) / 1000);
    /* A line that wraps could not be drawn over. */
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col &&
        line.length >= window.ws_col)
        line.length = window.ws_col - 1u;
    buffer_add_string(&line, "\033[K\r");
    diag_write(buffer_text(&line));
    buffer_free(&line);
    console->has_progress_line = true;
}

void console_clear(Console *console) {
    if (console->has_progress_line)
        diag_write(TEXT("\033[K"));
    console->has_progress_line = false;
}

static void add_note(Buffer *out, uint64_t count, const char *note) {
    if (count)
        buffer_printf(out, "  %" PRIu64 " %s", count, note);
}

/* Only none is 0.0%, and only all is 100.0%. */
static void add_share(Buffer *out, uint64_t count, uint64_t total) {
    double percent = 100.0 * (double)count / (double)total;
    if (count > 0 && percent < 0.1)
        buffer_add_string(out, " <0.1%");
    else if (count < total && percent > 99.9)
        buffer_add_string(out, ">99.9%");
    else
        buffer_printf(out, "%5.1f%%", percent);
}

static void add_verdicts(Buffer *out, const Summary *summary) {
    const uint64_t *tallies = summary->tallies;
    uint64_t judged = summary_judged(summary);
    buffer_printf(out, "%10" PRIu64 "  %s", tallies[TALLY_LINES],
                  tallies[TALLY_LINES] == 1 ? "line" : "lines");
    add_note(out, tallies[TALLY_BLANK], "blank");
    add_note(out, tallies[TALLY_DUPLICATES], "seen before");
    buffer_add_byte(out, '\n');
    for (size_t verdict = 0; verdict < VERDICT_COUNT && judged; verdict++) {
        uint64_t count = tallies[TALLY_ACCEPTED + verdict];
        buffer_printf(out, "%10" PRIu64 "  %-11s ", count, verdict_names[verdict]);
        add_share(out, count, judged);
        if (verdict == VERDICT_ACCEPTED) {
            add_note(out, tallies[TALLY_REPAIRED] ? tallies[TALLY_AS_IT_CAME] : 0, "as they came");
            add_note(out, tallies[TALLY_EXTRACTED], "extracted");
            add_note(out, tallies[TALLY_MENDED], "mended");
            add_note(out, tallies[TALLY_WARNED], "with warnings");
        } else if (verdict == VERDICT_DEAD_LETTER) {
            add_note(out, tallies[TALLY_REPAIRABLE], "would parse with --repair");
        }
        buffer_add_byte(out, '\n');
    }
}

static void add_inputs(Buffer *out, const Summary *summary) {
    uint64_t written = 0, skipped = 0, withheld = 0, failed = 0;
    for (const InputSummary *input = summary->inputs;
         input < summary->inputs + summary->input_count; input++) {
        skipped += text_is(input->status, INPUT_SKIPPED);
        written += input->output.data != NULL;
        withheld += input->withheld;
        failed += input->message.data != NULL;
    }
    buffer_printf(out, "%10zu  inputs", summary->input_count);
    add_note(out, written - skipped, "written");
    add_note(out, skipped, "done before");
    add_note(out, withheld, "not written");
    add_note(out, failed, "damaged or unreadable");
    buffer_add_byte(out, '\n');
}

static void add_causes(Buffer *out, const Summary *summary) {
    Arena arena = {0};
    const CauseCount *causes = summary_causes(summary, &arena);
    if (summary->causes.count)
        buffer_add_string(out, "\nTop causes:\n");
    for (size_t i = 0; i < summary->causes.count && i < MOST_CAUSES; i++) {
        buffer_printf(out, "%10" PRIu64 "  %.*s", causes[i].count, TEXT_ARG(causes[i].reason));
        if (!text_equal(causes[i].rule, causes[i].reason)) {
            buffer_add_string(out, ": ");
            terminal_add(out, causes[i].rule);
        }
        if (causes[i].path.length) {
            buffer_add_string(out, " at ");
            terminal_add(out, text_clip(causes[i].path, LONGEST_PATH));
        }
        if (causes[i].schema.data) {
            buffer_add_string(out, " in ");
            terminal_add(out, causes[i].schema);
        }
        buffer_add_byte(out, '\n');
    }
    if (summary->causes.count > MOST_CAUSES)
        buffer_printf(out, "%12sand %zu more\n", "", summary->causes.count - MOST_CAUSES);
    arena_free(&arena);
}

void console_show_table(Console *console, const Summary *summary) {
    if (!console->shows_table)
        return;
    console_clear(console);
    Buffer table = {0};
    if (summary->input_count > 1)
        add_inputs(&table, summary);
    add_verdicts(&table, summary);
    add_causes(&table, summary);
    diag_write(buffer_text(&table));
    buffer_free(&table);
}
