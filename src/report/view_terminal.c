#include "report/views.h"

#include "base/terminal.h"
#include "display/numbers.h"
#include "display/table.h"
#include "report/words.h"

enum { WIDTH = 100, INDENT = 4, EXCERPT_INDENT = 8, WIDEST_CELL = 60, EXCERPT_RUN = 36 };

/* Breaks lines at spaces. `lead` starts the first, and the others are indented to match. */
static void add_paragraph(Buffer *out, size_t indent, const char *lead, Text text, Arena *arena) {
    Buffer shown = buffer_in(arena);
    terminal_add(&shown, text);
    buffer_printf(out, "%*s%s", (int)indent, "", lead);
    size_t margin = indent + strlen(lead), column = margin;
    for (Text rest = buffer_text(&shown); rest.length;) {
        const char *space = text_find(rest, TEXT(" "));
        Text word = space ? text_slice(rest, 0, (size_t)(space - rest.data)) : rest;
        size_t width = display_width(word);
        if (column > margin && column + 1 + width > WIDTH) {
            buffer_printf(out, "\n%*s", (int)margin, "");
            column = margin;
        } else if (column > margin) {
            buffer_add_byte(out, ' ');
            column++;
        }
        buffer_add(out, word);
        column += width;
        rest = text_from(rest, word.length + (space != NULL));
    }
    buffer_add_byte(out, '\n');
}

static void add_table(Buffer *out, const TextTable *table) {
    buffer_add_byte(out, '\n');
    table_write(out, table, 2);
}

static void add_headline(Buffer *out, const Figures *figures, Arena *arena) {
    const uint64_t *letters = figures->listed->letters[GROUP_ALL];
    buffer_printf(out, "%s: %s rejected, %s",
                  counted(figures->letters.count, "letter", "letters", arena),
                  format_count(letters[VERDICT_REJECTED], arena).data,
                  counted(letters[VERDICT_DEAD_LETTER], "dead letter", "dead letters", arena));
    if (figures->letters.rate.lines && !figures->progress.is_news)
        buffer_printf(out, "; %s of all lines", format_rate(figures->letters.rate, arena).data);
    buffer_add_byte(out, '\n');
    if (figures->progress.is_news)
        add_paragraph(out, 0, "", progress_in_words(&figures->progress, arena), arena);
    if (figures->scope.length)
        add_paragraph(out, 0, "", figures->scope, arena);
    if (figures->earlier_rate.lines)
        add_paragraph(out, 0, "Rate: ", rates_in_words(figures, arena), arena);
}

static void add_funnel(Buffer *out, const Figures *figures, Arena *arena) {
    TextTable table = {arena, "lrrl"};
    for (const FunnelStep *step = figures->funnel; step < figures->funnel + FUNNEL_STEPS; step++) {
        table_end_row(&table);
        table_add(&table, text_of(step->title));
        table_add_count(&table, step->lines);
        table_add(&table, format_share(step->lines, figures->funnel[0].lines, arena));
    }
    uint64_t repaired = figures->totals->totals[GROUP_ALL].repaired;
    if (repaired)
        table_printf(&table, "(%s after a repair)", format_count(repaired, arena).data);
    add_table(out, &table);
}

static void add_more(Buffer *out, size_t count, size_t top, Arena *arena) {
    if (count > top)
        add_paragraph(out, 2, "", more_in_words(count - top, arena), arena);
}

static void add_measure_row(TextTable *table, Text name, Measure letters) {
    table_add(table, name);
    table_add_count(table, letters.count);
    table_add(table,
              letters.rate.lines ? format_count(letters.rate.lines, table->arena) : TEXT("-"));
    table_add(table, format_rate(letters.rate, table->arena));
    table_end_row(table);
}

static void add_groups(Buffer *out, const Figures *figures, Arena *arena) {
    TextTable table = {arena, "lr"};
    table_add(&table, figures->aggregate->by);
    table_add_headings(&table, "letters\tlines\trate");
    for (size_t i = 0; i < figures->group_count; i++)
        add_measure_row(&table, figures->groups[i].title, figures->groups[i].letters);
    add_table(out, &table);
}

static void add_schemas(Buffer *out, const Figures *figures, size_t top, Arena *arena) {
    TextTable table = {arena, "lr"};
    table_add_headings(&table, "schema\tletters\tlines\trate");
    for (size_t i = 0; i < at_most(figures->schema_count, top); i++)
        add_measure_row(&table, figures->schemas[i].name, figures->schemas[i].letters);
    add_table(out, &table);
    add_more(out, figures->schema_count, top, arena);
}

/* A title is never cut, as two causes may differ anywhere in it. */
static Text marked_title(const CauseFigures *cause, Arena *arena) {
    Buffer title = buffer_in(arena);
    buffer_add(&title, cause->title);
    if (cause->change.trend != TREND_NONE)
        buffer_printf(&title, "  [%s]", trend_names[cause->change.trend]);
    return buffer_text(&title);
}

static void add_changes(Buffer *out, const Figures *figures, size_t top, Arena *arena) {
    TextTable table = {arena, "rrrl"};
    table_add_headings(&table, "#\tbefore\tnow\tcause that is new or growing");
    for (size_t i = 0; i < at_most(figures->change_count, top); i++) {
        const CauseFigures *cause = figures->changes[i];
        table_add_count(&table, (uint64_t)(cause - figures->causes.items) + 1);
        table_add_count(&table, cause->change.counts.earlier);
        table_add_count(&table, cause->change.counts.later);
        table_add(&table, marked_title(cause, arena));
        table_end_row(&table);
    }
    add_table(out, &table);
    add_more(out, figures->change_count, top, arena);
}

static void add_drift(Buffer *out, const DriftList *drift, size_t top, Arena *arena) {
    buffer_add_string(out, "\nDrift in the records' members:\n");
    for (const Drift *item = drift->items; item < drift->items + at_most(drift->count, top);
         item++) {
        Buffer line = buffer_in(arena);
        buffer_add(&line, drift_title(item, arena));
        buffer_add_byte(&line, ' ');
        buffer_add(&line, drift_in_words(item, arena));
        add_paragraph(
            out, 2,
            arena_printf(arena, "%-12s", item->became ? "renamed?" : drift_names[item->kind]).data,
            buffer_text(&line), arena);
    }
    add_more(out, drift->count, top, arena);
}

static void add_overview(Buffer *out, const CauseList *list, const char *headings, size_t top,
                         Arena *arena) {
    TextTable table = {arena, "rrrrl"};
    table_add_headings(&table, headings);
    for (size_t i = 0; i < at_most(list->count, top); i++) {
        const CauseFigures *cause = &list->items[i];
        table_add_count(&table, i + 1);
        table_add_count(&table, cause->all.count);
        table_add(&table, format_share(cause->all.count, list->records, arena));
        table_add(&table, format_rate(cause->all.rate, arena));
        table_add(&table, marked_title(cause, arena));
        table_end_row(&table);
    }
    add_table(out, &table);
    if (list->count > top)
        buffer_printf(out, "  and %s; --top shows more\n",
                      counted(list->count - top, "smaller cause", "smaller causes", arena));
}

static void add_gone(Buffer *out, const CauseList *gone, size_t top, Arena *arena) {
    TextTable table = {arena, "rl"};
    table_add_headings(&table, "before\tcause that is gone");
    for (size_t i = 0; i < at_most(gone->count, top); i++) {
        table_add_count(&table, gone->items[i].change.counts.earlier);
        table_add(&table, gone->items[i].title);
        table_end_row(&table);
    }
    add_table(out, &table);
}

/* Returns the columns that it took. */
static size_t add_shown(Buffer *out, Text text) {
    size_t start = out->length;
    terminal_add(out, text);
    return display_width(text_from(buffer_text(out), start));
}

static void add_excerpt(Buffer *out, Excerpt excerpt) {
    buffer_printf(out, "%*s", EXCERPT_INDENT, "");
    size_t before = add_shown(out, excerpt.before);
    size_t fault = add_shown(out, excerpt.fault);
    add_shown(out, excerpt.after);
    if (excerpt.fault.data) {
        buffer_printf(out, "\n%*s^", (int)(EXCERPT_INDENT + before), "");
        for (size_t i = 1; i < fault; i++)
            buffer_add_byte(out, '^');
    }
    buffer_add_byte(out, '\n');
}

static void add_example(Buffer *out, const Example *example, Arena *arena) {
    Buffer line = buffer_in(arena);
    buffer_add(&line, format_origin(example, arena));
    if (example->message.length) {
        buffer_add(&line, TEXT(": "));
        buffer_add(&line, example->message);
    }
    add_paragraph(out, INDENT, "- ", buffer_text(&line), arena);
    if (example->excerpt.before.data)
        add_excerpt(out, excerpt_narrow(example->excerpt, EXCERPT_RUN, arena));
}

static void add_values(Buffer *out, const CauseFigures *cause, Arena *arena) {
    TextTable table = {arena, "rl", WIDEST_CELL};
    for (size_t i = 0; i < cause->value_count; i++) {
        table_add(&table, format_value_count(&cause->values[i], arena));
        table_add(&table, buffer_text(&cause->values[i].text));
        table_end_row(&table);
    }
    buffer_printf(out, "%*sCommonest values:\n", INDENT, "");
    table_write(out, &table, EXCERPT_INDENT);
}

static void add_cause_groups(Buffer *out, const Figures *figures, const CauseFigures *cause,
                             Arena *arena) {
    TextTable table = {arena, "lr", WIDEST_CELL};
    for (size_t i = 0; i < figures->group_count; i++) {
        table_add(&table, figures->groups[i].title);
        table_add_count(&table, cause->groups[i].count);
        if (cause->groups[i].rate.lines)
            table_add(&table, format_rate(cause->groups[i].rate, arena));
        table_end_row(&table);
    }
    add_paragraph(out, INDENT, "By ",
                  arena_printf(arena, "%.*s:", TEXT_ARG(figures->aggregate->by)), arena);
    table_write(out, &table, EXCERPT_INDENT);
}

/* It has a line to itself, however long, so that it can be copied. */
static void add_command(Buffer *out, int indent, const char *name, Text command) {
    buffer_printf(out, "%*s%s\n%*s%.*s\n", indent, "", name, indent + INDENT, "",
                  TEXT_ARG(command));
}

static void add_cause(Buffer *out, const Figures *figures, size_t index, Arena *arena) {
    const CauseFigures *cause = &figures->causes.items[index];
    buffer_printf(out, "\n%zu. ", index + 1);
    terminal_add(out, marked_title(cause, arena));
    buffer_add_byte(out, '\n');
    add_paragraph(out, INDENT, "", size_in_words(cause, &figures->causes, arena), arena);
    Text history = history_in_words(cause, figures, arena);
    if (history.length)
        add_paragraph(out, INDENT, "", history, arena);
    if (figures->group_count)
        add_cause_groups(out, figures, cause, arena);
    if (has_common_value(cause))
        add_values(out, cause, arena);
    for (size_t i = 0; i < cause->entry->details.example_count; i++)
        add_example(out, &cause->entry->details.examples[i], arena);
    add_paragraph(out, INDENT, "Next: ", cause->advice.text, arena);
    if (!cause->commands.select.data)
        return;
    add_command(out, INDENT, "Select:", cause->commands.select);
    add_command(out, INDENT, "Replay:", cause->commands.replay);
    if (cause->commands.selects_more)
        add_paragraph(out, INDENT, "", SELECTS_MORE, arena);
}

static void add_remarks(Buffer *out, const char *lead, const TextList *remarks, Arena *arena) {
    if (remarks->count)
        buffer_add_byte(out, '\n');
    for (size_t i = 0; i < remarks->count; i++)
        add_paragraph(out, 0, lead, remarks->items[i], arena);
}

static void add_failures(Buffer *out, const Figures *figures, size_t top, Arena *arena) {
    const RunFaults *faults = &figures->aggregate->faults;
    size_t shown = at_most(faults->listed.count, top);
    buffer_add_byte(out, '\n');
    add_paragraph(out, 0, "Caution: ", figures->failures, arena);
    for (size_t i = 0; i < shown; i++) {
        const FailedInput *input = failed_input_at(faults, i);
        add_paragraph(out, 2, "- ",
                      arena_printf(arena, "%.*s: %.*s", TEXT_ARG(input->source),
                                   TEXT_ARG(failure_in_words(input, arena))),
                      arena);
    }
    Text more = more_failures_in_words(faults, shown, arena);
    if (more.data)
        add_paragraph(out, 2, "", more, arena);
}

void view_terminal(Buffer *out, const Figures *figures, size_t top, Arena *scratch) {
    add_headline(out, figures, scratch);
    if (figures->failures.data)
        add_failures(out, figures, top, scratch);
    add_remarks(out, "Caution: ", &figures->cautions, scratch);
    if (figures->change_count)
        add_changes(out, figures, top, scratch);
    if (figures->drift.count)
        add_drift(out, &figures->drift, top, scratch);
    if (figures->totals)
        add_funnel(out, figures, scratch);
    if (figures->group_count)
        add_groups(out, figures, scratch);
    if (figures->schema_count)
        add_schemas(out, figures, top, scratch);
    if (figures->causes.count)
        add_overview(out, &figures->causes, "#\tletters\tshare\trate\tcause", top, scratch);
    if (figures->audit.count)
        add_overview(out, &figures->audit, "#\tlines\tshare\trate\trepair or warning", top,
                     scratch);
    if (figures->gone.count)
        add_gone(out, &figures->gone, top, scratch);
    for (size_t i = 0; i < at_most(figures->causes.count, top); i++)
        add_cause(out, figures, i, scratch);
    if (figures->aggregate->commands.preamble.data) {
        buffer_add_byte(out, '\n');
        add_command(out, 0, "Files:", figures->aggregate->commands.preamble);
    }
    add_remarks(out, "Note: ", &figures->notes, scratch);
}
