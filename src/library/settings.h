/* The library's options by name: the programs' own table, and a few more. */
#ifndef JLSIFT_LIBRARY_SETTINGS_H
#define JLSIFT_LIBRARY_SETTINGS_H

#include "base/clock.h"
#include "judge/contract.h"

/* Under "answers", a text is judged as the line {"text": TEXT}. */
#define ANSWER_MEMBER "text"

typedef struct {
    ContractOptions contract;
    bool answers, allows_commands, allows_databases;
    const char *source;
    WallClock clock;
    Labels labels;
    TextList kept, freed;
} LibrarySettings;

/* One call that sets an option, or gives the text of its file. */
typedef struct {
    const char *name;
    Text value; /* ends in a NUL; or absent */
    bool is_text;
} LibrarySetting;

/* Copies what it needs into `arena`. */
bool settings_apply(LibrarySettings *settings, const LibrarySetting *setting, Arena *arena,
                    Error *error);

/* After the last: checks them together, and completes `contract`. */
bool settings_finish(LibrarySettings *settings, Error *error);

#endif
