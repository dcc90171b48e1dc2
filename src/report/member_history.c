#include "report/member_history.h"

#include <stdlib.h>

#include "base/calendar.h"
#include "report/redact.h"

static RecordVolume *volume_of(MemberHistory *history, Text schema) {
    MapEntry *entry = map_put(&history->volumes, schema);
    if (!entry->value)
        entry->value = ARENA_NEW(&history->arena, RecordVolume);
    return entry->value;
}

/* False if there is no room for it. */
static bool add_member(MemberHistory *history, const MemberCount *member, const RecordDay *day,
                       Arena *scratch) {
    Text key = member_key(member->schema, member->path, scratch);
    if (history->members.count == MOST_MEMBERS && !map_find(&history->members, key))
        return false;
    Arena *arena = &history->arena;
    MapEntry *entry = map_put(&history->members, key);
    if (!entry->value) {
        MemberRecord *added = entry->value = ARENA_NEW(arena, MemberRecord);
        *added = (MemberRecord){
            {arena_copy_if_present(arena, member->schema), arena_copy(arena, member->path)},
            day->time,
            day->time,
            .volume = volume_of(history, member->schema)};
    }
    MemberRecord *record = entry->value;
    record->member.count += member->count;
    record->first = day->time < record->first ? day->time : record->first;
    if (day->time >= record->last) {
        record->last = day->time;
        record->member.declared = member->declared;
    }
    timeline_add(&record->timeline, day->period, day->time, member->count);
    if (member->declared)
        map_put(&history->declared, key);
    return true;
}

static void add_records(MemberHistory *history, Text schema, RecordDay day,
                        const uint64_t *verdicts) {
    RecordVolume *volume = volume_of(history, schema);
    day.records = verdicts[VERDICT_ACCEPTED] + verdicts[VERDICT_REJECTED];
    if (day.records)
        *ARENA_PUSH(&history->arena, volume->days, volume->day_count) = day;
    timeline_add(&volume->timeline, day.period, day.time, day.records);
}

void member_history_add(MemberHistory *history, const Summary *summary, Bucket bucket,
                        int64_t since, Arena *scratch) {
    if (!summary->has_members || bucket.time == NO_TIME)
        return;
    RecordDay day = {day_of(bucket.time) * SECONDS_PER_DAY, bucket.period,
                     .is_cut = summary->members_cut};
    if (bucket.period == PERIOD_SELECTED && day.time < since)
        day.time = since;
    for (size_t i = 0; i < summary->members.count; i++) {
        const MemberCount *member = summary->members.entries[i].value;
        day.is_cut |= member->count && !add_member(history, member, &day, scratch);
    }
    add_records(history, NO_TEXT, day, &summary->tallies[TALLY_ACCEPTED]);
    const SchemaCount *schemas = summary_schemas(summary, scratch);
    for (size_t i = 0; i < summary->schemas.count; i++)
        add_records(history, schemas[i].name, day, schemas[i].verdicts);
}

static int earlier_first(const void *left, const void *right) {
    const RecordDay *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

static void join_days(RecordVolume *volume) {
    if (volume->day_count == 0)
        return;
    qsort(volume->days, volume->day_count, sizeof *volume->days, earlier_first);
    RecordDay *kept = volume->days;
    for (const RecordDay *day = kept + 1; day < volume->days + volume->day_count; day++) {
        if (day->time != kept->time) {
            *++kept = *day;
        } else {
            kept->records += day->records;
            kept->is_cut |= day->is_cut;
        }
    }
    volume->day_count = (size_t)(kept - volume->days) + 1;
}

void member_history_finish(MemberHistory *history) {
    for (size_t i = 0; i < history->volumes.count; i++)
        join_days(history->volumes.entries[i].value);
}

void member_history_free(MemberHistory *history) {
    map_free(&history->members);
    map_free(&history->volumes);
    map_free(&history->declared);
    arena_free(&history->arena);
}
