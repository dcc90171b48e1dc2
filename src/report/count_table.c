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

uint64_t count_table_bad_lines(const CountTable *table) {
    const Totals *totals = &table->totals[GROUP_ALL];
    return totals_lines(totals) - totals->reasons[REASON_NONE];
}

const Day *count_table_find_day(const CountTable *table, int64_t day) {
    const MapEntry *entry = map_find(&table->days, (Text){(const char *)&day, sizeof day});
    return entry ? entry->value : NULL;
}

static Day *day_at(CountTable *table, int64_t time) {
    int64_t number = day_of(time);
    if (table->last_day && table->last_day->day == number)
        return table->last_day;
    MapEntry *entry = map_put(&table->days, (Text){(const char *)&number, sizeof number});
    if (!entry->value) {
        Day *day = entry->value = ARENA_NEW(&table->arena, Day);
        day->day = number;
    }
    table->last_day = entry->value;
    return table->last_day;
}

void count_table_add_lines(CountTable *table, Bucket bucket, const Totals *lines) {
    uint64_t count = totals_lines(lines);
    timeline_add(&table->lines, bucket.period, bucket.time, count);
    if (bucket.time != NO_TIME) {
        Day *day = day_at(table, bucket.time);
        day->in_period[bucket.period] = true;
        day->lines += bucket.period == PERIOD_SELECTED ? count : 0;
    }
    if (bucket.period != PERIOD_SELECTED)
        return;
    totals_add(&table->totals[GROUP_ALL], lines);
    if (bucket.group != GROUP_ALL)
        totals_add(&table->totals[bucket.group], lines);
}

void count_table_add_letters(CountTable *table, Bucket bucket, Verdict verdict, uint64_t count) {
    if (verdict != VERDICT_ACCEPTED)
        timeline_add(&table->bad_lines, bucket.period, bucket.time, count);
    if (bucket.period != PERIOD_SELECTED)
        return;
    table->letters[GROUP_ALL][verdict] += count;
    if (bucket.group != GROUP_ALL)
        table->letters[bucket.group][verdict] += count;
    if (bucket.time != NO_TIME)
        day_at(table, bucket.time)->letters[verdict] += count;
}

static Text key_of(const CauseName *name, Buffer *key) {
    buffer_clear(key);
    buffer_add(key, text_clip(name->schema, LONGEST_NAME));
    buffer_add_byte(key, SEPARATOR);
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

const CauseEntry *count_table_find_cause(const CountTable *table, const CauseName *name,
                                         Arena *scratch) {
    Buffer key = buffer_in(scratch);
    const MapEntry *entry = map_find(&table->causes, key_of(name, &key));
    return entry ? entry->value : NULL;
}

/* Map keys in paths can make a new cause of every line. They must not crowd out the other rules. */
static CauseName name_with_room(CountTable *table, CauseName name) {
    CauseName pool = {name.reason, name.is_repair, name.rule, NO_TEXT, .pooled = true};
    if (table->causes.count < MOST_CAUSES) {
        MapEntry *paths = map_put(&table->path_counts, key_of(&pool, &table->key));
        return paths->count++ < MOST_PATHS_OF_RULE ? name : pool;
    }
    if (!map_find(&table->causes, key_of(&pool, &table->key)))
        pool.rule = NO_TEXT;
    return pool;
}

CauseEntry *count_table_cause(CountTable *table, CauseName name) {
    MapEntry *entry = map_find(&table->causes, key_of(&name, &table->key));
    if (!entry) {
        name = name_with_room(table, name);
        entry = map_put(&table->causes, key_of(&name, &table->key));
    }
    if (!entry->value) {
        CauseEntry *cause = entry->value = ARENA_NEW(&table->arena, CauseEntry);
        cause->number = table->causes.count - 1;
        cause->name = name;
        cause->name.schema = abbreviate(name.schema, LONGEST_NAME, &table->arena);
        cause->name.rule = abbreviate(name.rule, LONGEST_NAME, &table->arena);
        cause->name.path = abbreviate(name.path, LONGEST_NAME, &table->arena);
    }
    return entry->value;
}

static CauseDay *cause_day_at(CountTable *table, CauseEntry *cause, int64_t day) {
    if (cause->days && cause->days->day == day)
        return cause->days;
    int64_t key[] = {(int64_t)cause->number, day};
    MapEntry *entry = map_put(&table->cause_days, (Text){(const char *)key, sizeof key});
    if (!entry->value) {
        CauseDay *added = entry->value = ARENA_NEW(&table->arena, CauseDay);
        *added = (CauseDay){cause->days, day};
        cause->days = added;
    }
    return entry->value;
}

void count_table_add_cause(CountTable *table, CauseEntry *cause, Bucket bucket, uint64_t count) {
    timeline_add(&cause->timeline, bucket.period, bucket.time, count);
    if (bucket.period != PERIOD_SELECTED)
        return;
    if (bucket.time != NO_TIME)
        cause_day_at(table, cause, day_of(bucket.time))->count += count;
    cause->counts[GROUP_ALL] += count;
    if (bucket.group != GROUP_ALL)
        cause->counts[bucket.group] += count;
}

void count_table_add_schema(CountTable *table, Text name, SchemaLines lines) {
    name = text_clip(name, LONGEST_NAME);
    if (table->schemas.count == MOST_SCHEMAS && !map_find(&table->schemas, name))
        return;
    MapEntry *entry = map_put(&table->schemas, name);
    if (!entry->value)
        entry->value = ARENA_NEW(&table->arena, SchemaLines);
    SchemaLines *sum = entry->value;
    *sum =
        (SchemaLines){sum->lines + lines.lines, sum->bad + lines.bad, sum->letters + lines.letters};
}

const SchemaLines *count_table_find_schema(const CountTable *table, Text name) {
    const MapEntry *entry =
        name.data ? map_find(&table->schemas, text_clip(name, LONGEST_NAME)) : NULL;
    return entry ? entry->value : NULL;
}

void count_table_add_sighting(CountTable *table, const CauseName *name, int64_t time) {
    Text key = key_of(name, &table->key);
    MapEntry *entry = map_find(&table->first_seen, key);
    if (entry && time < (int64_t)entry->count)
        entry->count = (uint64_t)time;
    else if (!entry && table->first_seen.count < (size_t)10 * MOST_CAUSES)
        map_put(&table->first_seen, key)->count = (uint64_t)time;
}

int64_t count_table_first_seen(const CountTable *table, const CauseName *name, Arena *scratch) {
    Buffer key = buffer_in(scratch);
    const MapEntry *older = map_find(&table->first_seen, key_of(name, &key));
    if (older)
        return (int64_t)older->count;
    const CauseEntry *cause = count_table_find_cause(table, name, scratch);
    return cause && cause->timeline.dated ? cause->timeline.first : INT64_MAX;
}

bool count_table_has_narrower_cause(const CountTable *table, const CauseName *name) {
    if (name->path.data && (name->schema.data || !table->schemas.count))
        return false;
    for (size_t i = 0; i < table->causes.count; i++) {
        const CauseEntry *entry = table->causes.entries[i].value;
        const CauseName *other = &entry->name;
        if (other != name && other->reason == name->reason && entry->counts[GROUP_ALL] &&
            (!name->rule.data || text_equal(other->rule, name->rule)) &&
            (!name->path.data || text_equal(other->path, name->path)) &&
            (!name->schema.data || text_equal(other->schema, name->schema)))
            return true;
    }
    return false;
}

void count_table_free(CountTable *table) {
    map_free(&table->causes);
    map_free(&table->path_counts);
    map_free(&table->days);
    map_free(&table->cause_days);
    map_free(&table->first_seen);
    map_free(&table->schemas);
    buffer_free(&table->key);
    arena_free(&table->arena);
}
