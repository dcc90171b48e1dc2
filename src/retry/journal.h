/* --journal: the answers that have been paid for, kept so that no later run pays for them again. */
#ifndef JLSIFT_RETRY_JOURNAL_H
#define JLSIFT_RETRY_JOURNAL_H

#include "retry/transport.h"

/* Reads what earlier runs left, and makes the file if there is none. Borrows `path`. */
Journal *journal_open(const char *path, Error *error);

/* Takes NULL. */
void journal_close(Journal *journal);

enum { CALL_NAME_SIZE = 33 };

/* What tells a call from every other: its letter, the number of answers that the letter has had,
 * and all that is asked. */
Text journal_name_call(const RequestOptions *options, const Call *call, size_t answers,
                       char name[CALL_NAME_SIZE]);

/* What an earlier run got for the call of that name. Its text lasts until the next search. */
bool journal_find(Journal *journal, Text name, Response *response);

/* Appends a response, if it is an answer, and waits until it is on the disk. One thread may add
 * while another finds. */
bool journal_add(Journal *journal, const Response *response, Error *error);

#endif
