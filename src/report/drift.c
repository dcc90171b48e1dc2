#include "report/drift.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "report/redact.h"

const char *const drift_names[DRIFT_NONE] = {"renamed", "gone", "rarer", "new", "undeclared"};

/* Chance leaves out a member that was expected this often about once in 20,000 times, and records
 * have thousands of members. */
enum { TELLING_ABSENCE = 10 };

/* How many times rarer a member must be on the last day alone. */
enum { SUDDEN_FALL = 10 };

enum { MOST_RENAME_CANDIDATES = 300 };

/* The records from before a member's first day, from its days, and from after its last. A day on
 * which some members were not counted does not show that this one was absent. */
typedef struct {
    uint64_t before, during, after;
    int64_t first_day_after;
    bool is_cut;
} Surroundings;

static Surroundings surroundings_of(const MemberRecord *record) {
    Surroundings around = {0};
    for (size_t i = 0; i < record->volume->day_count; i++) {
        const RecordDay *day = &record->volume->days[i];
        around.is_cut |= day->is_cut;
        if (day->time >= record->first && day->time <= record->last) {
            around.during += day->records;
        } else if (!day->is_cut && day->time < record->first) {
            around.before += day->records;
        } else if (!day->is_cut) {
            around.first_day_after = around.after ? around.first_day_after : day->time;
            around.after += day->records;
        }
    }
    return around;
}

static double expected_among(uint64_t records, Rate rate) {
    return rate.lines ? (double)records * (double)rate.count / (double)rate.lines : 0;
}

/* Half as common at most, and three times the spread that chance gives below what was expected. */
static bool is_much_rarer(Rate before, Rate now) {
    double expected = expected_among(now.lines, before), lack = expected - (double)now.count;
    return expected >= TELLING_ABSENCE && lack >= expected / 2 && lack * lack >= 9 * expected;
}

static Rate rate_of_days(const MemberRecord *record, int64_t last_day, int span) {
    return (Rate){timeline_sum(&record->timeline, last_day, span),
                  timeline_sum(&record->volume->timeline, last_day, span)};
}

static Drift judge(const Aggregate *aggregate, const PeriodPair *comparison,
                   const MemberRecord *record) {
    Surroundings around = surroundings_of(record);
    Rate usual = {record->member.count, around.during};
    bool is_declared = record->member.declared;
    if (record->last >= comparison->earlier &&
        expected_among(around.after, usual) >= TELLING_ABSENCE)
        return (Drift){DRIFT_GONE, record, .before = usual, .time = around.first_day_after};
    if (record->first >= comparison->later && around.before &&
        (!is_declared || expected_among(around.before, usual) >= TELLING_ABSENCE))
        return (Drift){DRIFT_NEW, record, .now = usual, .time = record->first};
    Periods counts = periods_of(aggregate, comparison, &record->timeline);
    Periods records = periods_of(aggregate, comparison, &record->volume->timeline);
    Rate before = {counts.earlier, records.earlier}, now = {counts.later, records.later};
    bool is_rarer = is_much_rarer(before, now);
    /* One producer that lags keeps a member from being gone, and a week would hide its fall. */
    if (!is_rarer) {
        before = rate_of_days(record, comparison->last_day - 1, TIMELINE_DAYS - 1);
        now = rate_of_days(record, comparison->last_day, 1);
        is_rarer = is_much_rarer(before, (Rate){SUDDEN_FALL / 2 * now.count, now.lines});
    }
    if (!around.is_cut && is_rarer)
        return (Drift){DRIFT_RARER, record, .before = before, .now = now, .time = NO_TIME};
    if (record->volume->day_count == 1 && !is_declared && record->timeline.selected)
        return (Drift){DRIFT_UNDECLARED, record, .now = usual, .time = NO_TIME};
    return (Drift){DRIFT_NONE};
}

static Text parent_of(Text path) {
    while (path.length && path.data[--path.length] != '/')
        continue;
    return path;
}

static Text name_of(const Drift *drift) {
    Text path = drift->record->member.path;
    return text_from(path, parent_of(path).length + (path.length > 0));
}

/* `all` has an item for each member of the history. An array's elements are no member. */
static bool follows_parent(const MemberHistory *history, const Drift *all, const Drift *drift,
                           Arena *arena) {
    const MemberCount *member = &drift->record->member;
    for (Text path = parent_of(member->path); path.length; path = parent_of(path)) {
        const MapEntry *entry =
            map_find(&history->members, member_key(member->schema, path, arena));
        if (entry || !text_ends_with(path, TEXT("/*"))) {
            const Drift *parent = entry ? &all[entry - history->members.entries] : NULL;
            return parent && parent->kind == drift->kind && parent->time == drift->time;
        }
    }
    return false;
}

static int in_order_of_listing(const void *left, const void *right) {
    const Drift *a = left, *b = right;
    const MemberCount *first = &a->record->member, *second = &b->record->member;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    int order = text_compare(first->schema, second->schema);
    return order ? order : text_compare(first->path, second->path);
}

/* How well a new member fits as the successor of one that is gone or rarer. */
typedef enum { FITS_NOT, FITS_BY_NUMBERS, FITS_BY_NAME } Fit;

static Fit fit_of(const Drift *old, const Drift *new) {
    const MemberCount *from = &old->record->member, *to = &new->record->member;
    bool are_siblings = text_equal(parent_of(from->path), parent_of(to->path));
    if (old->record->volume != new->record->volume ||
        (old->kind == DRIFT_GONE && new->time > old->time) || new->time <= old->record->first)
        return FITS_NOT;
    Suggestion suggestion = {.wrong = name_of(old)};
    suggest_offer(&suggestion, name_of(new));
    if (are_siblings ? suggestion.nearest.data != NULL : text_equal(name_of(old), name_of(new)))
        return FITS_BY_NAME;
    double expected = expected_among(new->now.lines, old->before), count = (double)new->now.count;
    return are_siblings && old->kind == DRIFT_GONE &&
                   new->time >= old->record->last &&count >= expected / 2 && count <= expected * 2
               ? FITS_BY_NUMBERS
               : FITS_NOT;
}

typedef struct {
    Drift *items[MOST_RENAME_CANDIDATES];
    size_t count;
} RenameCandidates;

/* The one candidate that fits better than all the others, or NULL. */
static Drift *best_fit(const Drift *drift, const RenameCandidates *candidates) {
    Drift *best = NULL;
    Fit most = FITS_NOT;
    for (size_t i = 0; i < candidates->count; i++) {
        Drift *other = candidates->items[i];
        Fit fit = other->kind == DRIFT_NONE || other->kind == DRIFT_RENAMED ? FITS_NOT
                  : drift->kind == DRIFT_NEW                                ? fit_of(other, drift)
                                                                            : fit_of(drift, other);
        if (fit >= most)
            best = fit > most ? other : NULL;
        most = fit > most ? fit : most;
    }
    return best;
}

/* Two are paired only if each is the other's best fit. The new one is then DRIFT_NONE. */
static void pair_renames(DriftList *list, Arena *arena) {
    RenameCandidates old = {0}, new = {0};
    for (Drift *drift = list->items; drift < list->items + list->count; drift++) {
        RenameCandidates *side = drift->kind == DRIFT_NEW ? &new : &old;
        if (drift->kind != DRIFT_UNDECLARED && side->count < MOST_RENAME_CANDIDATES)
            side->items[side->count++] = drift;
    }
    for (size_t i = 0; i < old.count; i++) {
        Drift *drift = old.items[i], *successor = best_fit(drift, &new);
        if (!successor || best_fit(successor, &old) != drift)
            continue;
        drift->kind = DRIFT_RENAMED;
        drift->became = ARENA_NEW(arena, Drift);
        *drift->became = *successor;
        successor->kind = DRIFT_NONE;
    }
}

static void sort_and_trim(DriftList *list) {
    qsort(list->items, list->count, sizeof *list->items, in_order_of_listing);
    while (list->count && list->items[list->count - 1].kind == DRIFT_NONE)
        list->count--;
}

DriftList drift_of(const Aggregate *aggregate, const PeriodPair *comparison, Arena *arena) {
    const MemberHistory *history = &aggregate->members;
    size_t count = history->members.count;
    Drift *all = ARENA_ARRAY(arena, Drift, count);
    DriftList list = {ARENA_ARRAY(arena, Drift, count), .was_counted = history->volumes.count > 0};
    for (size_t i = 0; i < count; i++)
        all[i] = judge(aggregate, comparison, history->members.entries[i].value);
    for (size_t i = 0; i < count; i++) {
        const MemberCount *member = all[i].kind == DRIFT_NONE ? NULL : &all[i].record->member;
        if (!member || !selection_has_schema(aggregate->selection, member->schema) ||
            follows_parent(history, all, &all[i], arena))
            continue;
        list.items[list.count] = all[i];
        list.items[list.count++].path =
            aggregate->redact ? redacted_member_path(member, &history->declared, arena)
                              : member->path;
    }
    sort_and_trim(&list);
    pair_renames(&list, arena);
    sort_and_trim(&list);
    const MapEntry *whole = map_find(&history->volumes, TEXT(""));
    const RecordVolume *volume = whole ? whole->value : &(RecordVolume){0};
    list.was_compared = volume->day_count > 1;
    for (size_t i = 0; i < volume->day_count; i++)
        list.is_cut |= volume->days[i].is_cut;
    return list;
}
