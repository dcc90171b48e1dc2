/* Which records and summaries the user asked about. */
#ifndef JLSIFT_REPORT_SELECTION_H
#define JLSIFT_REPORT_SELECTION_H

#include "base/text_list.h"
#include "record/record.h"
#include "report/standing.h"

/* Times are seconds since 1970. This one is that of a record whose own cannot be read. */
#define NO_TIME INT64_MIN

typedef struct {
    Text key, value;
} WantedLabel;

/* In each list, any one item will do, and an empty list selects everything. */
typedef struct {
    int64_t since; /* or NO_TIME */
    int64_t until; /* the first second that is left out, or NO_TIME */
    int64_t now;
    TextList reasons;
    TextList rules;
    TextList paths;      /* folded */
    WantedLabel *labels; /* every key must match, with any one of its values */
    size_t label_count;
    TextList schemas;
    TextList ids, sources;
    const Standing *accepted; /* under --open, it knows which letters are left out; else NULL */
} Selection;

typedef enum {
    PERIOD_OUTSIDE,
    PERIOD_BEFORE, /* as long as the selected period, and ending at `since` */
    PERIOD_SELECTED,
} Period;

/* These take the arguments of --since and --until: a date, a date and time, or a span before `now`.
 * A date is the whole of its day. */
bool selection_set_since(Selection *selection, Text when, Error *error);
bool selection_set_until(Selection *selection, Text when, Error *error);

/* `names` is one reason, or several with commas between; a verdict stands for all of its own. */
bool selection_add_reasons(Selection *selection, Text names, Arena *arena, Error *error);
bool selection_add_path(Selection *selection, Text pointer, Arena *arena, Error *error);

/* With `*` for each index. */
Text folded_path(Text path, Arena *arena);

/* NO_TIME unless the text is an RFC 3339 date and time. */
int64_t time_of(Text date_time);

/* Where the selected period ends, and where the one before it starts. Both need `since`. */
int64_t selection_end(const Selection *selection);
int64_t selection_earliest(const Selection *selection);

Period selection_period(const Selection *selection, int64_t time);

/* A value as the user would type it: a string has no quotes. Absent if `value` is NULL. */
Text value_text(const Json *value, Arena *arena);

/* That of a label. A record's own `model` and `schema` stand in for labels of those names; a
 * summary has no `judgement`. */
Text label_text(const Labels *labels, const Judgement *judgement, Text key, Arena *arena);

bool selection_has_labels(const Selection *selection, const Labels *labels,
                          const Judgement *judgement, Arena *arena);

/* A selected name also stands for the files below it, if it is a folder's. */
bool selection_has_source(const Selection *selection, Text source);

/* Whether a record has the labels, the id and the source. */
bool selection_has_line(const Selection *selection, const Record *record, Arena *arena);

/* A summary does not count lines by id or by source. */
static inline bool selection_names_lines(const Selection *selection) {
    return selection->ids.count || selection->sources.count;
}

bool selection_has_reason(const Selection *selection, Text reason);
bool selection_has_schema(const Selection *selection, Text schema);

/* A summary counts the letters of a reason, but not those that fail any of some rules, paths or
 * schemas. */
static inline bool selection_names_rules(const Selection *selection) {
    return selection->rules.count || selection->paths.count || selection->schemas.count;
}

static inline bool selection_names_causes(const Selection *selection) {
    return selection->reasons.count || selection_names_rules(selection);
}

/* `path` need not be folded. It may be absent, as may `schema`. */
bool selection_has_cause(const Selection *selection, Text reason, Text rule, Text path, Text schema,
                         Arena *arena);

/* Whether a record is a letter, and one with a selected cause. Nothing else is asked. */
bool selection_has_fault(const Selection *selection, const Judgement *judgement, Arena *arena);

/* Whether --open leaves the letter out. */
static inline bool selection_lacks_as_mended(const Selection *selection, const Record *letter) {
    return selection->accepted && standing_is_mended(selection->accepted, letter->key);
}

/* Whether --open leaves the record out for a letter that a later replay made of its line. */
static inline bool selection_lacks_as_outdated(const Selection *selection, const Record *record) {
    return selection->accepted && record_verdict(record) != VERDICT_ACCEPTED &&
           !selection_lacks_as_mended(selection, record) &&
           standing_is_outdated(selection->accepted, record);
}

#endif
