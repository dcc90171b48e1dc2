/* What summaries say went wrong with the runs themselves: inputs that failed, and runs that did not
 * finish. No letter tells of these, and the figures count only what was read. */
#ifndef JLSIFT_REPORT_RUN_FAULTS_H
#define JLSIFT_REPORT_RUN_FAULTS_H

#include "record/summary.h"
#include "report/selection.h"

/* The first three are statuses. An input may be withheld and stale as well as any of those. */
typedef enum {
    FAULT_DAMAGED,
    FAULT_UNREADABLE,
    FAULT_INTERRUPTED,
    FAULT_WITHHELD,
    FAULT_STALE,
    INPUT_FAULT_COUNT
} InputFault;

extern const char *const input_fault_names[INPUT_FAULT_COUNT];

enum { MOST_FAULTS_LISTED = 1000 };

/* An input as the latest run in which it failed left it. */
typedef struct {
    Text source, status;
    Text message; /* may be absent, as may the next */
    Text stale;
    bool withheld;
    int64_t time;
    uint64_t runs; /* in which it failed */
} FailedInput;

/* Zeroed, it has none. An input counts once for each run that had it. */
typedef struct {
    uint64_t inputs, failed;
    uint64_t skipped; /* as up to date, which is no fault */
    uint64_t counts[INPUT_FAULT_COUNT];
    Map listed;             /* a source to its FailedInput */
    uint64_t unlisted;      /* failures for which that had no room */
    uint64_t degraded_runs; /* that ended with that status, though no input failed */
    uint64_t unfinished_runs;
    int64_t last_unfinished; /* the time of the latest of those */
    Arena arena;
} RunFaults;

/* Takes the inputs that the selection has. */
void run_faults_add(RunFaults *faults, const Summary *summary, const Selection *selection,
                    bool redact);

static inline const FailedInput *failed_input_at(const RunFaults *faults, size_t index) {
    return faults->listed.entries[index].value;
}

void run_faults_free(RunFaults *faults);

#endif
