/* The keys or ids seen so far, at 20 to 30 bytes each, whatever their length. */
#ifndef JLSIFT_RECORD_KEY_SET_H
#define JLSIFT_RECORD_KEY_SET_H

#include "base/text.h"

/* Small tables that grow one at a time, so that no key is ever held twice. */
enum { KEY_TABLES = 64 };

typedef struct {
    struct KeySlot *slots;
    size_t slot_count;
    size_t count;
} KeyTable;

/* A zeroed set is empty. */
typedef struct {
    KeyTable tables[KEY_TABLES];
} KeySet;

/* Adds a key. False if it was there already, which an absent one never is. */
bool key_set_add(KeySet *set, Text key);
bool key_set_has(const KeySet *set, Text key);

/* A key can bear three marks, as bits, so that one set does the work of three. */
typedef unsigned KeyMarks;
enum { KEY_ALL_MARKS = 7 };

/* Adds a key with at least one mark. Returns those it had before, which an absent key never has. */
KeyMarks key_set_mark(KeySet *set, Text key, KeyMarks marks);
KeyMarks key_set_marks(const KeySet *set, Text key);

void key_set_free(KeySet *set);

#endif
