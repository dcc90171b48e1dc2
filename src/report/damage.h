/* Which letters come from the part of a damaged archive that no checksum covers. Their faults may
 * be the archive's. Only a summary says so, and it may be read before its letters or after them. */
#ifndef JLSIFT_REPORT_DAMAGE_H
#define JLSIFT_REPORT_DAMAGE_H

#include "report/count_table.h"

/* A zeroed one is empty. */
typedef struct {
    Map sources;        /* to what runs found to be unverified in each */
    size_t last_source; /* the place in `sources` of the last letter's */
    Buffer places;      /* of LetterPlace; on the heap, where it grows without a copy */
    Arena arena;
} Damage;

/* Returns whether the run read any line that no checksum covers. */
bool damage_add_summary(Damage *damage, const Summary *summary);

/* Notes where and when a letter of that cause was found. */
void damage_add_letter(Damage *damage, const Record *letter, int64_t time, CauseEntry *cause);

/* Once all has been added, counts such letters in their causes' `details.unverified`. */
void damage_count(const Damage *damage);

void damage_free(Damage *damage);

#endif
