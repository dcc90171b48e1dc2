/* The verdicts that depend on earlier records: --unique, and a request's second result. */
#ifndef JLSIFT_JUDGE_DUPLICATE_IDS_H
#define JLSIFT_JUDGE_DUPLICATE_IDS_H

#include "judge/request_tracker.h"
#include "record/key_set.h"

/* Records must come in input order, from one thread at a time. */
typedef struct {
    const Contract *contract;
    RequestTracker *tracker; /* NULL without requests */
    KeySet values;           /* that accepted records have at the --unique pointer */
    bool saw_earlier_record;
    bool saw_value; /* in a newly accepted record */
} DuplicateIds;

static inline bool duplicate_ids_matter(const Contract *contract) {
    return contract->requests || contract->unique_pointer.data;
}

/* Borrows the contract. */
void duplicate_ids_open(DuplicateIds *ids, const Contract *contract);
void duplicate_ids_close(DuplicateIds *ids);

/* Takes a newly judged record, and rejects it if an accepted one had its id. */
void duplicate_ids_check(DuplicateIds *ids, Record *record, Arena *arena);

/* Learns the id of a record that an earlier run accepted. */
void duplicate_ids_learn(DuplicateIds *ids, const Record *accepted, Arena *arena);

/* Learns the --unique values of all such records in those of `files` that can be read twice, so
 * that it does not matter whether they come before the letters. Faults are left to the second
 * reading. */
void duplicate_ids_learn_files(DuplicateIds *ids, const FileList *files);

/* For a run that read letters: a warning if it had nothing to learn from, or NULL. */
const char *duplicate_ids_warning(const DuplicateIds *ids);

#endif
