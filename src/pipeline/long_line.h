/* Takes in a line that is past --max-line: works out its key, and spills it to a file if asked. */
#ifndef JLSIFT_PIPELINE_LONG_LINE_H
#define JLSIFT_PIPELINE_LONG_LINE_H

#include "framing/framer.h"
#include "record/record.h"

typedef struct LongLine LongLine;

/* Makes the folder if it is not there. */
bool long_line_prepare_folder(const char *folder, Error *error);

/* `folder` is NULL if lines are not spilled. Borrows it. */
LongLine *long_line_begin(const char *folder, Text source, const Line *line);
void long_line_add(LongLine *long_line, Text piece);

/* Gives the letter its key and length, and its file or its start. Frees `long_line`. A failure to
 * spill, whenever it came, shows here. */
bool long_line_finish(LongLine *long_line, const Line *line, Record *letter, Arena *arena,
                      Error *error);

/* Removes what was spilled, and frees `long_line`, which may be NULL. */
void long_line_abandon(LongLine *long_line);

#endif
