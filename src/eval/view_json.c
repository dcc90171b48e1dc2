#include "eval/views.h"
#include "json/write.h"

static void put_real(Buffer *out, const char *name, double number) {
    json_write_name(out, name);
    buffer_printf(out, "%.15g", number);
}

static void open_at(Buffer *out, Text key) {
    json_write_key(out, key);
    buffer_add_byte(out, '{');
}

static void put_funnel(Buffer *out, const Funnel *funnel) {
    static const char *const names[LEVEL_COUNT] = {"cases",      "answered", "parsed",
                                                   "structural", "accepted", "semantic"};
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        json_put_count(out, names[level], funnel->reached[level]);
}

static void put_faults(Buffer *out, const Score *score) {
    static const char *const names[FAULT_KIND_COUNT] = {"reasons", "schema", "rules", "warnings"};
    for (size_t kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        json_put_open(out, names[kind], '{');
        for (size_t i = 0; i < score->faults[kind].count; i++) {
            json_write_key(out, score->faults[kind].entries[i].key);
            buffer_add_count(out, score->faults[kind].entries[i].count);
        }
        buffer_add_byte(out, '}');
    }
}

static void put_class(Buffer *out, const Class *class) {
    open_at(out, class->name);
    put_real(out, "precision", class_precision(class));
    put_real(out, "recall", class_recall(class));
    put_real(out, "f1", class_f1(class));
    json_put_count(out, "support", class->support);
    json_put_count(out, "predicted", class->predicted);
    json_put_count(out, "unanswered", class->unanswered);
    json_put_open(out, "confusion", '{');
    for (const Confusion *confusion = class->taken_for; confusion; confusion = confusion->next) {
        json_write_key(out, confusion->given->name);
        buffer_add_count(out, confusion->count);
    }
    buffer_add(out, TEXT("}}"));
}

static void put_classes(Buffer *out, const Classes *classes) {
    put_real(out, "macro_f1", classes_macro_f1(classes));
    json_put_open(out, "classes", '{');
    for (size_t i = 0; i < classes->by_key.count; i++)
        put_class(out, classes->sorted[i]);
    buffer_add_byte(out, '}');
}

static void put_fields(Buffer *out, const Score *score) {
    json_put_open(out, "fields", '{');
    for (size_t i = 0; i < score->members.scores.count; i++) {
        const MapEntry *entry = &score->members.scores.entries[i];
        const MemberScore *member = entry->value;
        open_at(out, entry->key);
        json_put_count(out, "correct", member->correct);
        json_put_count(out, "total", member->total);
        json_put_count(out, "invented", member->invented);
        json_put_count(out, "omitted", member->omitted);
        json_put_count(out, "extra", member->extra);
        for (size_t j = 0; j < score->class_count; j++)
            if (text_equal(score->classes[j].pointer, entry->key))
                put_classes(out, &score->classes[j]);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, '}');
}

static void put_labels(Buffer *out, const Map *labels) {
    json_put_open(out, "labels", '{');
    for (size_t i = 0; i < labels->count; i++) {
        const Map *groups = &((const LabelScore *)labels->entries[i].value)->groups;
        if (groups->count == 0)
            continue;
        open_at(out, labels->entries[i].key);
        for (size_t j = 0; j < groups->count; j++) {
            open_at(out, groups->entries[j].key);
            put_funnel(out, groups->entries[j].value);
            buffer_add_byte(out, '}');
        }
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, '}');
}

static void put_measures(Buffer *out, const Map *labels) {
    json_put_open(out, "measures", '{');
    for (size_t i = 0; i < labels->count; i++) {
        const LabelScore *label = labels->entries[i].value;
        if (label->count == 0)
            continue;
        open_at(out, labels->entries[i].key);
        json_put_count(out, "count", label->count);
        put_real(out, "total", label->total);
        put_real(out, "mean", label->total / (double)label->count);
        put_real(out, "median", label_percentile(label, 50));
        put_real(out, "p95", label_percentile(label, 95));
        put_real(out, "max", label_percentile(label, 100));
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, '}');
}

static void write_case(Buffer *out, const Score *score, const Score *baseline, size_t index) {
    const Difference *difference = &score->outcomes[index].difference;
    json_write_comma(out);
    buffer_add_byte(out, '{');
    json_put_value(out, "id", score->gold->cases[index].id);
    json_put_count(out, "line", score->gold->cases[index].line);
    json_put_word(out, "outcome", text_of(score_outcome_name(score, index)));
    if (baseline)
        json_put_word(out, "was", text_of(score_outcome_name(baseline, index)));
    json_put_string(out, "path", difference->path);
    json_put_value(out, "expected", difference->expected);
    json_put_value(out, "got", difference->got);
    buffer_add_byte(out, '}');
}

/* The cases that are right, or else wrong, in this run and, if there is a baseline, not in that. */
static void put_cases(Buffer *out, const char *name, const Score *score, const Score *baseline,
                      bool right) {
    json_put_open(out, name, '[');
    for (size_t i = 0; i < score->gold->count; i++)
        if (score_is_right(score, i) == right &&
            (!baseline || score_is_right(baseline, i) != right))
            write_case(out, score, baseline, i);
    buffer_add_byte(out, ']');
}

void eval_write_json(Buffer *out, const Score *score, const Score *baseline) {
    buffer_add_byte(out, '{');
    put_funnel(out, &score->funnel);
    json_put_count(out, "repaired", score->repaired);
    json_put_count(out, "invented", score->invented);
    json_put_count(out, "rejected_but_equal", score->rejected_but_equal);
    json_put_word(out, "joined_by", score->join.by_line ? TEXT("line") : TEXT("id"));
    json_put_count(out, "unmatched", score->join.unmatched);
    json_put_count(out, "surplus", score->join.surplus);
    json_put_count(out, "duplicates", score->answers.reading.repeats);
    json_put_count(out, "torn", score->answers.reading.torn);
    put_faults(out, score);
    put_fields(out, score);
    put_labels(out, &score->labels.by_key);
    put_measures(out, &score->labels.by_key);
    put_cases(out, "wrong", score, NULL, false);
    if (baseline) {
        json_put_open(out, "baseline", '{');
        put_funnel(out, &baseline->funnel);
        put_cases(out, "better", score, baseline, true);
        put_cases(out, "worse", score, baseline, false);
        buffer_add_byte(out, '}');
    }
    buffer_add(out, TEXT("}\n"));
}
