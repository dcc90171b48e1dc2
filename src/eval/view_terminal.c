#include <inttypes.h>
#include <stdlib.h>

#include "base/terminal.h"
#include "display/numbers.h"
#include "display/table.h"
#include "eval/views.h"
#include "json/write.h"

enum { INDENT = 2, WIDEST_CELL = 48, WIDEST_CLASS = 20, MOST_CONFUSION_COLUMNS = 12 };

typedef struct {
    Buffer *out;
    const Score *score, *baseline;
    size_t top;
    Arena *arena;
} ScoreView;

static TextTable table_with(const ScoreView *view, const char *alignment, const char *headings) {
    TextTable table = {view->arena, alignment, WIDEST_CELL};
    table_add_headings(&table, headings);
    return table;
}

/* Writes a table that has the first of `rows` rows, unless there are none. */
static void write_section(const ScoreView *view, Text title, const TextTable *table, size_t rows) {
    if (rows == 0)
        return;
    buffer_add_byte(view->out, '\n');
    terminal_add(view->out, title);
    buffer_add_byte(view->out, '\n');
    table_write(view->out, table, INDENT);
    if (rows > view->top)
        buffer_printf(view->out, "%*sand %s more; see --top\n", INDENT, "",
                      format_count(rows - view->top, view->arena).data);
}

static void add_share(TextTable *table, uint64_t part, uint64_t whole) {
    table_add(table, format_share(part, whole, table->arena));
}

static void add_count_or_blank(TextTable *table, uint64_t count) {
    table_add(table, count ? format_count(count, table->arena) : TEXT(""));
}

static Text shown_pointer(Text pointer) {
    return pointer.length ? pointer : TEXT("(the answer)");
}

static void write_note(const ScoreView *view, const char *what, uint64_t count) {
    if (count)
        buffer_printf(view->out, "%*s%s: %s\n", INDENT, "", what,
                      format_count(count, view->arena).data);
}

static void write_funnel(const ScoreView *view) {
    static const char *const names[LEVEL_COUNT] = {
        NULL, "has a record", "parses", "fits the schema", "keeps the rules", "equals the gold"};
    const Score *score = view->score;
    const uint64_t *reached = score->funnel.reached;
    size_t cases = score->gold->count;
    buffer_printf(view->out, "%s, joined by %s\n", counted(cases, "case", "cases", view->arena),
                  score->join.by_line ? "line number" : "id");
    TextTable table =
        table_with(view, "lr", view->baseline ? "\tcases\tshare\tbaseline\tchange" : "");
    for (size_t level = LEVEL_ANSWERED; level < LEVEL_COUNT; level++) {
        table_add(&table, text_of(names[level]));
        table_add_count(&table, reached[level]);
        add_share(&table, reached[level], cases);
        if (view->baseline) {
            uint64_t before = view->baseline->funnel.reached[level];
            add_share(&table, before, cases);
            if (before != reached[level])
                table_printf(&table, "%+" PRId64, (int64_t)reached[level] - (int64_t)before);
        }
        table_end_row(&table);
    }
    table_write(view->out, &table, INDENT);
    write_note(view, "parsed only after repair", score->repaired);
    write_note(view, "equal to the gold, but rejected and so wrong", score->rejected_but_equal);
    write_note(view, "values invented where the gold is null", score->invented);
    write_note(view, "cases that repeat an id, paired in order",
               score->join.by_line ? 0 : cases - score->gold->ids.count);
    write_note(view, "records not scored",
               score->join.unmatched + score->join.surplus + score->answers.reading.repeats);
}

static MapEntry *sorted_entries(const Map *map, int (*compare)(const void *, const void *),
                                Arena *arena) {
    MapEntry *sorted = ARENA_ARRAY(arena, MapEntry, map->count);
    for (size_t i = 0; i < map->count; i++)
        sorted[i] = map->entries[i];
    qsort(sorted, map->count, sizeof *sorted, compare);
    return sorted;
}

static int compare_counts(const void *left, const void *right) {
    const MapEntry *a = left, *b = right;
    return a->count != b->count ? (a->count > b->count ? -1 : 1) : text_compare(a->key, b->key);
}

static void write_faults(const ScoreView *view, RunFaultKind kind) {
    static const char *const titles[FAULT_KIND_COUNT] = {"Not accepted", "Schema errors",
                                                         "Rules failed", "Rules that warned"};
    const Map *faults = &view->score->faults[kind];
    MapEntry *sorted = sorted_entries(faults, compare_counts, view->arena);
    TextTable table = table_with(view, "lr", "");
    for (size_t i = 0; i < faults->count && i < view->top; i++) {
        table_add(&table, sorted[i].key);
        table_add_count(&table, sorted[i].count);
        add_share(&table, sorted[i].count, view->score->gold->count);
        table_end_row(&table);
    }
    write_section(view, text_of(titles[kind]), &table, faults->count);
}

static int compare_members(const void *left, const void *right) {
    const MapEntry *a = left, *b = right;
    const MemberScore *x = a->value, *y = b->value;
    return compare_counts(&(MapEntry){a->key, .count = x->total - x->correct},
                          &(MapEntry){b->key, .count = y->total - y->correct});
}

static void write_members(const ScoreView *view) {
    const Map *members = &view->score->members.scores;
    MapEntry *sorted = sorted_entries(members, compare_members, view->arena);
    TextTable table = table_with(view, "lr", "\tcorrect\tof\tshare\tinvented\tomitted\textra");
    for (size_t i = 0; i < members->count && i < view->top; i++) {
        const MemberScore *member = sorted[i].value;
        table_add(&table, shown_pointer(sorted[i].key));
        table_add_count(&table, member->correct);
        table_add_count(&table, member->total);
        add_share(&table, member->correct, member->total);
        add_count_or_blank(&table, member->invented);
        add_count_or_blank(&table, member->omitted);
        add_count_or_blank(&table, member->extra);
        table_end_row(&table);
    }
    write_section(view, TEXT("Members, most often wrong first"), &table, members->count);
}

static Text shown_class(const Class *class) {
    return class->name.length ? class->name : TEXT("\"\"");
}

static void write_classes(const ScoreView *view, const Classes *classes) {
    TextTable table = table_with(view, "lrrrrl", "\tprecision\trecall\tF1\tsupport");
    for (size_t i = 0; i < classes->by_key.count && i < view->top; i++) {
        const Class *class = classes->sorted[i];
        table_add(&table, shown_class(class));
        add_share(&table, class->correct, class->predicted);
        add_share(&table, class->correct, class->support);
        table_printf(&table, "%.3f", class_f1(class));
        table_add_count(&table, class->support);
        if (class->correct == 0)
            table_add(&table, class->support ? TEXT("always missed") : TEXT("not in the gold"));
        table_end_row(&table);
    }
    Text title = arena_printf(view->arena, "Classes of %.*s, macro F1 %.3f",
                              TEXT_ARG(shown_pointer(classes->pointer)), classes_macro_f1(classes));
    write_section(view, title, &table, classes->by_key.count);
}

static void add_confusion_row(TextTable *table, const Classes *classes, const Class *class,
                              size_t columns) {
    uint64_t others = class->support - class->unanswered;
    table_add(table, shown_class(class));
    for (size_t i = 0; i < columns; i++) {
        uint64_t count = class_taken_for(class, classes->sorted[i]);
        table_add_count(table, count);
        others -= count;
    }
    if (columns < classes->by_key.count)
        table_add_count(table, others);
    table_add_count(table, class->unanswered);
    table_end_row(table);
}

static void write_confusion(const ScoreView *view, const Classes *classes) {
    size_t count = classes->by_key.count;
    size_t columns = count < MOST_CONFUSION_COLUMNS ? count : MOST_CONFUSION_COLUMNS;
    TextTable table = {view->arena, "lr", WIDEST_CLASS};
    table_add(&table, TEXT("gold \\ answer"));
    for (size_t i = 0; i < columns; i++)
        table_add(&table, shown_class(classes->sorted[i]));
    if (columns < count)
        table_add(&table, TEXT("(other)"));
    table_add(&table, TEXT("(none)"));
    table_end_row(&table);
    size_t rows = 0;
    for (; rows < count && classes->sorted[rows]->support; rows++)
        if (rows < view->top)
            add_confusion_row(&table, classes, classes->sorted[rows], columns);
    write_section(
        view,
        arena_printf(view->arena, "Confusion at %.*s", TEXT_ARG(shown_pointer(classes->pointer))),
        &table, rows);
}

static void write_groups(const ScoreView *view, Text key, const Map *groups) {
    TextTable table = table_with(view, "lr", "\tcases\tparses\tschema\trules\tgold");
    for (size_t i = 0; i < groups->count && i < view->top; i++) {
        const uint64_t *reached = ((const Funnel *)groups->entries[i].value)->reached;
        table_add(&table, groups->entries[i].key);
        table_add_count(&table, reached[LEVEL_NONE]);
        for (size_t level = LEVEL_PARSED; level < LEVEL_COUNT; level++)
            add_share(&table, reached[level], reached[LEVEL_NONE]);
        table_end_row(&table);
    }
    write_section(view, arena_printf(view->arena, "By %.*s", TEXT_ARG(key)), &table, groups->count);
}

static void add_measure(TextTable *table, double number) {
    if (number >= 1000 && number < 1e15)
        table_add_count(table, (uint64_t)(number + 0.5));
    else
        table_printf(table, "%.4g", number);
}

static void write_labels(const ScoreView *view) {
    const Map *labels = &view->score->labels.by_key;
    TextTable table = table_with(view, "lr", "\trecords\ttotal\tmean\tmedian\t95%\tmax");
    size_t rows = 0;
    for (size_t i = 0; i < labels->count; i++) {
        const LabelScore *label = labels->entries[i].value;
        write_groups(view, labels->entries[i].key, &label->groups);
        if (label->count == 0 || rows++ >= view->top)
            continue;
        table_add(&table, labels->entries[i].key);
        table_add_count(&table, label->count);
        add_measure(&table, label->total);
        add_measure(&table, label->total / (double)label->count);
        add_measure(&table, label_percentile(label, 50));
        add_measure(&table, label_percentile(label, 95));
        add_measure(&table, label_percentile(label, 100));
        table_end_row(&table);
    }
    write_section(view, TEXT("Measures"), &table, rows);
}

static Text shown_value(const Json *value, Arena *arena) {
    return value ? json_abridge(value, WIDEST_CELL, &(bool){false}, arena) : TEXT("nothing");
}

/* Names the case, and says what became of it in the run where it is not right. */
static void add_case(TextTable *table, const Score *score, size_t index) {
    const GoldCase *gold = &score->gold->cases[index];
    const Difference *difference = &score->outcomes[index].difference;
    table_printf(table, "line %" PRIu64, gold->line);
    if (gold->id)
        table_add(table, shown_value(gold->id, table->arena));
    if (difference->path.data)
        table_printf(table, "%.*s%s%.*s, not %.*s", TEXT_ARG(difference->path),
                     difference->path.length ? ": " : "",
                     TEXT_ARG(shown_value(difference->got, table->arena)),
                     TEXT_ARG(shown_value(difference->expected, table->arena)));
    else
        table_add(table, text_of(score_outcome_name(score, index)));
    table_end_row(table);
}

/* The cases that are wrong in one run and, if there is another, right in that. */
static void write_cases(const ScoreView *view, const char *title, const Score *wrong,
                        const Score *right) {
    TextTable table = {view->arena, "l"};
    size_t rows = 0;
    for (size_t i = 0; i < wrong->gold->count; i++)
        if (!score_is_right(wrong, i) && (!right || score_is_right(right, i)) && rows++ < view->top)
            add_case(&table, wrong, i);
    write_section(view,
                  arena_printf(view->arena, "%s: %s", title, format_count(rows, view->arena).data),
                  &table, rows);
}

void eval_write_terminal(Buffer *out, const Score *score, const Score *baseline, size_t top,
                         Arena *arena) {
    const ScoreView view = {out, score, baseline, top, arena};
    write_funnel(&view);
    for (RunFaultKind kind = 0; kind < FAULT_KIND_COUNT; kind++)
        write_faults(&view, kind);
    write_members(&view);
    for (size_t i = 0; i < score->class_count; i++) {
        write_classes(&view, &score->classes[i]);
        write_confusion(&view, &score->classes[i]);
    }
    write_labels(&view);
    if (baseline) {
        write_cases(&view, "Better than the baseline, which had these wrong", baseline, score);
        write_cases(&view, "Worse than the baseline", score, baseline);
    } else {
        write_cases(&view, "Wrong", score, NULL);
    }
}
