/* A report's words about itself. */
#ifndef JLSIFT_REPORT_NOTES_H
#define JLSIFT_REPORT_NOTES_H

#include "report/figures.h"

/* "2026-05-08 to 2026-05-14, reason schema". Empty if there is nothing to say. */
Text scope_in_words(const Figures *figures, Arena *arena);

/* "76 of 642 inputs failed: 70 damaged, 6 unreadable. ..." Absent if none did. */
Text failures_in_words(const RunFaults *faults, Arena *arena);

/* What could not be read, and what in the command seems to be a mistake. */
TextList cautions_on(const Figures *figures, Arena *arena);

/* What was left out, and where the rates and the marks come from. */
TextList notes_on(const Figures *figures, Arena *arena);

#endif
