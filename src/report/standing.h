/* Which bad lines are mended: those whose key is on an accepted record too. The rest are open. */
#ifndef JLSIFT_REPORT_STANDING_H
#define JLSIFT_REPORT_STANDING_H

#include "base/map.h"
#include "io/path.h"
#include "record/key_set.h"
#include "record/record.h"

/* Zeroed, it is empty. The counts do not depend on the order in which keys are added. */
typedef struct {
    KeySet keys;
    Map replayed; /* from reading ahead: a key to the time of its latest replayed letter */
    uint64_t bad, accepted, mended;
} Standing;

/* A key may be absent, and is then like no other. */
void standing_add_bad(Standing *standing, Text key);
void standing_add_accepted(Standing *standing, Text key);
bool standing_is_mended(const Standing *standing, Text key);

/* Whether reading ahead found a letter with this key that was replayed later. */
bool standing_is_outdated(const Standing *standing, const Record *letter);

/* Notes that the report counts this key's line. False if it has done so before. */
bool standing_add_counted(Standing *standing, Text key);

/* Adds the keys of the files' accepted records, so that each letter is known to be open or mended
 * when the files are read again. That is done from `paths`, where a pipe's name has been replaced
 * by that of a nameless temporary copy. What is wrong in a file is left to that second reading. */
bool standing_read_ahead(Standing *standing, const FileList *files, FileList *paths, Arena *arena,
                         Error *error);

void standing_free(Standing *standing);

#endif
