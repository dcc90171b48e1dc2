/* On which days records had each member, as the summaries of jlsift --drift say. */
#ifndef JLSIFT_REPORT_MEMBER_HISTORY_H
#define JLSIFT_REPORT_MEMBER_HISTORY_H

#include "report/count_table.h"

enum { MOST_MEMBERS = 50000 };

/* The runs of one day count as one, as each may see only a part of the data. Every time here is
 * the start of such a day, or of the selected period if that is later. */
typedef struct {
    int64_t time;
    Period period;
    uint64_t records;
    bool is_cut; /* not all their members were counted */
} RecordDay;

/* The records of one schema, or of runs with only one. */
typedef struct {
    RecordDay *days; /* in order, once the history is finished */
    size_t day_count;
    Timeline timeline;
} RecordVolume;

typedef struct {
    MemberCount member; /* its count is of both periods */
    int64_t first, last;
    Timeline timeline;
    const RecordVolume *volume;
} MemberRecord;

/* A zeroed history is empty. */
typedef struct {
    Map members;  /* a `member_key` to its MemberRecord */
    Map volumes;  /* a schema's name, or "", to its RecordVolume */
    Map declared; /* for `redacted_member_path` */
    Arena arena;
} MemberHistory;

void member_history_add(MemberHistory *history, const Summary *summary, Bucket bucket,
                        int64_t since, Arena *scratch);

/* Call once, after the last summary. */
void member_history_finish(MemberHistory *history);

void member_history_free(MemberHistory *history);

#endif
