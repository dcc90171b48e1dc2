/* Makes untrusted text safe to show on a terminal. */
#ifndef JLSIFT_BASE_TERMINAL_H
#define JLSIFT_BASE_TERMINAL_H

#include "base/buffer.h"

/* Appends text with control codes, invisible characters and invalid UTF-8 spelled as escapes. */
void terminal_add(Buffer *out, Text text);

/* As `terminal_add`, but newlines stay. */
void terminal_add_lines(Buffer *out, Text text);

#endif
