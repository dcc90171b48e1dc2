#include "report/run_faults.h"

#include "report/excerpt.h"

enum { LONGEST_TEXT = 400 };

const char *const input_fault_names[INPUT_FAULT_COUNT] = {"damaged", "unreadable", "interrupted",
                                                          "withheld", "stale"};

static void list_input(RunFaults *faults, const InputSummary *input, int64_t time, bool redact) {
    if (faults->listed.count == MOST_FAULTS_LISTED && !map_find(&faults->listed, input->source)) {
        faults->unlisted++;
        return;
    }
    Arena *arena = &faults->arena;
    MapEntry *entry = map_put(&faults->listed, input->source);
    if (!entry->value)
        entry->value = ARENA_NEW(arena, FailedInput);
    FailedInput *failed = entry->value;
    if (failed->runs++ && time < failed->time)
        return;
    *failed = (FailedInput){entry->key,
                            abbreviate(input->status, LONGEST_TEXT, arena),
                            redact ? NO_TEXT : abbreviate(input->message, LONGEST_TEXT, arena),
                            abbreviate(input->stale, LONGEST_TEXT, arena),
                            input->withheld,
                            time,
                            failed->runs};
}

static bool has_failed(const InputSummary *input) {
    return text_index(input->status, input_fault_names, FAULT_WITHHELD) >= 0 || input->withheld ||
           input->stale.data;
}

static bool is_degraded_by_no_input(const Summary *summary) {
    for (size_t i = 0; i < summary->input_count; i++)
        if (has_failed(&summary->inputs[i]))
            return false;
    return summary->complete && summary->status == STATUS_DEGRADED;
}

void run_faults_add(RunFaults *faults, const Summary *summary, const Selection *selection,
                    bool redact) {
    int64_t time = time_of(summary->time);
    faults->degraded_runs += is_degraded_by_no_input(summary);
    if (!summary->complete || summary->status == STATUS_FAILED) {
        if (faults->unfinished_runs++ == 0 || time > faults->last_unfinished)
            faults->last_unfinished = time;
    }
    for (size_t i = 0; i < summary->input_count; i++) {
        const InputSummary *input = &summary->inputs[i];
        if (!selection_has_source(selection, input->source))
            continue;
        faults->inputs++;
        faults->skipped += text_is(input->status, INPUT_SKIPPED);
        int status = text_index(input->status, input_fault_names, FAULT_WITHHELD);
        if (!has_failed(input))
            continue;
        faults->failed++;
        if (status >= 0)
            faults->counts[status]++;
        faults->counts[FAULT_WITHHELD] += input->withheld;
        faults->counts[FAULT_STALE] += input->stale.data != NULL;
        list_input(faults, input, time, redact);
    }
}

void run_faults_free(RunFaults *faults) {
    map_free(&faults->listed);
    arena_free(&faults->arena);
}
