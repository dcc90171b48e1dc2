#include "report/count_table.h"

/* It is in no UTF-8 text, so it parts the fields of a key. */
#define SEPARATOR '\xFF'

Text cause_reason(const CauseName *name) {
    if (name->reason != REASON_NONE)
        return text_of(reason_names[name->reason]);
    return name->is_repair ? TEXT("repaired") : TEXT("warning");
}

uint64_t totals_of_verdict(const Totals *totals, Verdict verdict) {
    uint64_t sum = 0;
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        sum += reason_verdict(reason) == verdict ? totals->reasons[reason] : 0;
    return sum;
}

uint64_t totals_lines(const Totals *totals) {
    uint64_t sum = 0;
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        sum += totals->reasons[reason];
    return sum;
}

static void totals_add(Totals *totals, const Totals *part) {
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        totals->reasons[reason] += part->reasons[reason];
    totals->repaired += part->repaired;
    totals->warned += part->warned;
}

const Day *count_table_find_day(const CountTable *count_table, int64_t day) {
    const MapEntry *entry = map_find(&count_table->days, (Text){(const char *)&day, sizeof day});
    return entry ? entry->value : NULL;
}

static Day *day_at(CountTable *count_table, int64_t time) {
    int64_t number = day_of(time);
    MapEntry *entry = map_put(&count_table->days, (Text){(const char *)&number, sizeof number});
    if (!entry->value) {
        Day *day = entry->value = ARENA_NEW(&count_table->arena, Day);
        day->day = number;
    }
    return entry->value;
}

void count_table_add_lines(CountTable *count_table, Bucket place, const Totals *lines) {
    uint64_t count = totals_lines(lines);
    timeline_add(&count_table->lines, place.period, place.time, count);
    if (place.time != NO_TIME) {
        Day *day = day_at(count_table, place.time);
        day->in_period[place.period] = true;
        day->lines += place.period == PERIOD_SELECTED ? count : 0;
    }
    if (place.period != PERIOD_SELECTED)
        return;
    totals_add(&count_table->totals[GROUP_ALL], lines);
    if (place.group != GROUP_ALL)
        totals_add(&count_table->totals[place.group], lines);
}

void count_table_add_letters(CountTable *count_table, Bucket place, Verdict verdict,
                             uint64_t count) {
    if (verdict != VERDICT_ACCEPTED)
        timeline_add(&count_table->bad_lines, place.period, place.time, count);
    if (place.period != PERIOD_SELECTED)
        return;
    count_table->letters[GROUP_ALL][verdict] += count;
    if (place.group != GROUP_ALL)
        count_table->letters[place.group][verdict] += count;
    if (place.time != NO_TIME)
        day_at(count_table, place.time)->letters[verdict] += count;
}

static Text key_of(const CauseName *name, Buffer *key) {
    buffer_clear(key);
    buffer_add(key, cause_reason(name));
    buffer_add_byte(key, SEPARATOR);
    buffer_add(key, text_clip(name->rule, LONGEST_NAME));
    if (name->path.data) {
        buffer_add_byte(key, SEPARATOR);
        buffer_add(key, text_clip(name->path, LONGEST_NAME));
    }
    buffer_add_byte(key, (char)name->pooled);
    return buffer_text(key);
}

const CauseEntry *count_table_find_cause(const CountTable *count_table, const CauseName *name,
                                         Arena *scratch) {
    Buffer key = buffer_in(scratch);
    const MapEntry *entry = map_find(&count_table->causes, key_of(name, &key));
    return entry ? entry->value : NULL;
}

/* Map keys in paths can make a new cause of every line. They must not crowd out the other rules. */
static CauseName name_with_room(CountTable *count_table, CauseName name) {
    CauseName pool = {name.reason, name.is_repair, name.rule, NO_TEXT, .pooled = true};
    if (count_table->causes.count < MOST_CAUSES) {
        MapEntry *paths = map_put(&count_table->path_counts, key_of(&pool, &count_table->key));
        return paths->count++ < MOST_PATHS_OF_RULE ? name : pool;
    }
    if (!map_find(&count_table->causes, key_of(&pool, &count_table->key)))
        pool.rule = NO_TEXT;
    return pool;
}

CauseEntry *count_table_cause(CountTable *count_table, CauseName name) {
    MapEntry *entry = map_find(&count_table->causes, key_of(&name, &count_table->key));
    if (!entry) {
        name = name_with_room(count_table, name);
        entry = map_put(&count_table->causes, key_of(&name, &count_table->key));
    }
    if (!entry->value) {
        CauseEntry *cause = entry->value = ARENA_NEW(&count_table->arena, CauseEntry);
        cause->name = name;
        cause->name.rule = abbreviate(name.rule, LONGEST_NAME, &count_table->arena);
        cause->name.path = abbreviate(name.path, LONGEST_NAME, &count_table->arena);
    }
    return entry->value;
}

void cause_add(CauseEntry *cause, Bucket place, uint64_t count) {
    timeline_add(&cause->timeline, place.period, place.time, count);
    if (place.period != PERIOD_SELECTED)
        return;
    cause->counts[GROUP_ALL] += count;
    if (place.group != GROUP_ALL)
        cause->counts[place.group] += count;
}

void count_table_free(CountTable *count_table) {
    map_free(&count_table->causes);
    map_free(&count_table->path_counts);
    map_free(&count_table->days);
    buffer_free(&count_table->key);
    arena_free(&count_table->arena);
}
