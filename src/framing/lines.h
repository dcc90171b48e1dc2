/* Reads an input a line at a time, for programs that need no threads. */
#ifndef JLSIFT_FRAMING_LINES_H
#define JLSIFT_FRAMING_LINES_H

#include "framing/framer.h"

typedef struct LineReader LineReader;

/* "-" is standard input. Borrows `path`. A failure to open shows in `lines_close`. */
LineReader *lines_open(const char *path, size_t max_line);

/* The next line that is not blank, valid until the next call. False at the end. */
bool lines_next(LineReader *reader, Line *line);

/* False if the input was unreadable or damaged; the lines that it held have been given. */
bool lines_close(LineReader *reader, Error *error);

#endif
