/* Figures in words, the same for the terminal and the page. */
#ifndef JLSIFT_REPORT_WORDS_H
#define JLSIFT_REPORT_WORDS_H

#include "report/figures.h"

#define SELECTS_MORE                                                                               \
    TEXT("These commands also take the letters of other causes, which no option tells from this "  \
         "one.")

/* "412 lines were bad, 8.2% of all lines: 212 mended, 200 open." */
Text progress_in_words(const Progress *progress, Arena *arena);

/* "/attr", or "/attr in order.created". */
Text drift_title(const Drift *drift, Arena *arena);

/* "stopped on Tuesday 2026-05-12, when /attrs began; ..." */
Text drift_in_words(const Drift *drift, Arena *arena);

/* "120 lines, against 31 before" */
Text change_in_words(const CauseFigures *cause, Arena *arena);

/* "and 66 more; --top shows more" */
Text more_in_words(uint64_t count, Arena *arena);

/* "120 letters, a share of 29.1%; 1.2% of all lines." */
Text size_in_words(const CauseFigures *cause, const CauseList *list, Arena *arena);

/* "First seen ..., last ...; 9 in this period, 3 in the one before." Empty if nothing is known. */
Text history_in_words(const CauseFigures *cause, const Figures *figures, Arena *arena);

/* "7.7% in this period, 2.9% in the one before". Empty if that is not known. */
Text rates_in_words(const Figures *figures, Arena *arena);

/* A share of lines, or "-". */
Text format_rate(Rate rate, Arena *arena);

/* "12", or "12+" if it may have been more. */
Text format_value_count(const CommonValue *value, Arena *arena);

/* "damaged: its checksum is wrong; no output was written (2026-05-14 02:00)" */
Text failure_in_words(const FailedInput *input, Arena *arena);

/* "and 66 more; --top shows more", after a list of `shown` failed inputs. Absent if that is all. */
Text more_failures_in_words(const RunFaults *faults, size_t shown, Arena *arena);

/* "in.jsonl:12", and the id if there is one. */
Text format_origin(const Example *example, Arena *arena);

/* That so many letters cannot be found by id, and how they can. */
Text without_id_in_words(uint64_t count, Arena *arena);

#endif
