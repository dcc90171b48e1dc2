#include "report/selection.h"

#include "base/calendar.h"
#include "base/suggest.h"
#include "json/pointer.h"
#include "json/write.h"

enum { LONGEST_SPAN = 1000000 };

/* "7d". */
static bool parse_span(Text text, int64_t *seconds) {
    static const char *const units[] = {"m", "h", "d", "w"};
    static const int64_t lengths[] = {60, 3600, SECONDS_PER_DAY, 7 * SECONDS_PER_DAY};
    uint64_t count;
    if (text.length < 2 || !text_to_count(text_slice(text, 0, text.length - 1), &count))
        return false;
    int unit = text_index(text_from(text, text.length - 1), units, COUNT_OF(units));
    if (unit < 0 || count > LONGEST_SPAN)
        return false;
    *seconds = (int64_t)count * lengths[unit];
    return true;
}

/* Takes what people type as well as RFC 3339: a space for the T, no seconds, and no zone for UTC.
 */
static int64_t parse_typed_time(Text text) {
    enum { DATE = 10, TO_MINUTES = 16 };
    if (text.length < TO_MINUTES)
        return NO_TIME;
    Text rest = text_from(text, TO_MINUTES);
    bool has_zone = rest.length && (!is_digit(rest.data[rest.length - 1]) ||
                                    text_find(rest, TEXT("+")) || text_find(rest, TEXT("-")));
    Buffer full = {0};
    buffer_printf(&full, "%.*s%s%.*s%s", TO_MINUTES, text.data,
                  text_starts_with(rest, TEXT(":")) ? "" : ":00", TEXT_ARG(rest),
                  has_zone ? "" : "Z");
    if (full.data[DATE] == ' ')
        full.data[DATE] = 'T';
    int64_t time = time_of(buffer_text(&full));
    buffer_free(&full);
    return time;
}

static bool parse_when(Text when, int64_t now, int64_t into_day, int64_t *time, Error *error) {
    Instant midnight;
    int64_t span;
    if (calendar_parse_date(when, &midnight))
        *time = midnight.seconds + into_day;
    else if (parse_span(when, &span))
        *time = span < now ? now - span : 0;
    else
        *time = parse_typed_time(when);
    return *time != NO_TIME ||
           fail(error,
                "\"%.*s\" is not a time like 2026-05-14, 2026-05-14T09:30:00Z, 12h, 7d or 2w",
                TEXT_ARG(when));
}

bool selection_set_since(Selection *selection, Text when, Error *error) {
    return parse_when(when, selection->now, 0, &selection->since, error);
}

bool selection_set_until(Selection *selection, Text when, Error *error) {
    return parse_when(when, selection->now, SECONDS_PER_DAY, &selection->until, error);
}

static bool add_reason(Selection *selection, Text name, Arena *arena, Error *error) {
    size_t known = selection->reasons.count;
    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        if (text_is(name, reason_names[reason]) ||
            text_is(name, verdict_names[reason_verdict(reason)]))
            text_list_add(&selection->reasons, text_of(reason_names[reason]), arena);
    if (selection->reasons.count > known)
        return true;
    Text nearest = suggest_among(name, reason_names, REASON_COUNT);
    if (nearest.data)
        return fail(error, "\"%.*s\" is not a reason; did you mean \"%.*s\"?", TEXT_ARG(name),
                    TEXT_ARG(nearest));
    Buffer all = buffer_in(arena);
    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        buffer_printf(&all, "%s%s", all.length ? ", " : "", reason_names[reason]);
    return fail(error, "\"%.*s\" is not a reason; they are %s", TEXT_ARG(name), all.data);
}

bool selection_add_reasons(Selection *selection, Text names, Arena *arena, Error *error) {
    for (const char *comma; (comma = text_find(names, TEXT(",")));) {
        size_t length = (size_t)(comma - names.data);
        if (!add_reason(selection, text_slice(names, 0, length), arena, error))
            return false;
        names = text_from(names, length + 1);
    }
    return add_reason(selection, names, arena, error);
}

bool selection_add_path(Selection *selection, Text pointer, Arena *arena, Error *error) {
    if (!pointer_check(pointer, error))
        return false;
    text_list_add(&selection->paths, folded_path(pointer, arena), arena);
    return true;
}

Text folded_path(Text path, Arena *arena) {
    Buffer folded = buffer_in(arena);
    pointer_add_folded(&folded, path);
    return buffer_text(&folded);
}

int64_t time_of(Text date_time) {
    Instant instant;
    return calendar_parse_date_time(date_time, &instant) ? instant.seconds : NO_TIME;
}

int64_t selection_end(const Selection *selection) {
    if (selection->until != NO_TIME)
        return selection->until;
    return selection->now > selection->since ? selection->now : selection->since;
}

int64_t selection_earliest(const Selection *selection) {
    return 2 * selection->since - selection_end(selection);
}

Period selection_period(const Selection *selection, int64_t time) {
    if (selection->until != NO_TIME && (time == NO_TIME || time >= selection->until))
        return PERIOD_OUTSIDE;
    if (time >= selection->since)
        return PERIOD_SELECTED;
    return time >= selection_earliest(selection) ? PERIOD_BEFORE : PERIOD_OUTSIDE;
}

Text value_text(const Json *value, Arena *arena) {
    if (!value)
        return NO_TEXT;
    return value->type == JSON_STRING ? json_text(value) : json_to_text(value, arena);
}

Text label_text(const Labels *labels, const Judgement *judgement, Text key, Arena *arena) {
    const Json *value = labels_get(labels, key);
    if (value || !judgement)
        return value_text(value, arena);
    if (text_is(key, "model"))
        return judgement->model;
    return text_is(key, "schema") ? judgement->schemas.first : NO_TEXT;
}

static bool wants_label(const Selection *selection, Text key, Text value) {
    for (size_t i = 0; value.data && i < selection->label_count; i++)
        if (text_equal(selection->labels[i].key, key) &&
            text_equal(selection->labels[i].value, value))
            return true;
    return false;
}

bool selection_has_labels(const Selection *selection, const Labels *labels,
                          const Judgement *judgement, Arena *arena) {
    for (size_t i = 0; i < selection->label_count; i++) {
        Text key = selection->labels[i].key;
        if (!wants_label(selection, key, label_text(labels, judgement, key, arena)))
            return false;
    }
    return true;
}

static bool allows(const TextList *list, Text text) {
    return list->count == 0 || (text.data && text_list_has(list, text));
}

bool selection_has_source(const Selection *selection, Text source) {
    for (size_t i = 0; i < selection->sources.count; i++) {
        Text name = selection->sources.items[i];
        if (name.length && text_starts_with(source, name) &&
            (source.length == name.length || source.data[name.length] == '/' ||
             text_ends_with(name, TEXT("/"))))
            return true;
    }
    return selection->sources.count == 0;
}

bool selection_has_line(const Selection *selection, const Record *record, Arena *arena) {
    return selection_has_labels(selection, &record->labels, &record->judgement, arena) &&
           selection_has_source(selection, record->source) &&
           (!selection->ids.count ||
            allows(&selection->ids, value_text(record->judgement.id, arena)));
}

bool selection_has_schema(const Selection *selection, Text schema) {
    return allows(&selection->schemas, schema);
}

bool selection_has_reason(const Selection *selection, Text reason) {
    return allows(&selection->reasons, reason);
}

bool selection_has_cause(const Selection *selection, Text reason, Text rule, Text path, Text schema,
                         Arena *arena) {
    if (selection->paths.count && path.data)
        path = folded_path(path, arena);
    return selection_has_reason(selection, reason) && allows(&selection->rules, rule) &&
           allows(&selection->paths, path) && selection_has_schema(selection, schema);
}

bool selection_has_fault(const Selection *selection, const Judgement *judgement, Arena *arena) {
    if (judgement->reason == REASON_NONE)
        return false;
    Text reason = text_of(reason_names[judgement->reason]);
    EACH_FINDING (finding, &judgement->errors)
        if (selection_has_cause(selection, reason, finding->rule, finding->path,
                                finding_schema(finding, judgement), arena))
            return true;
    return selection_has_cause(selection, reason, NO_TEXT, NO_TEXT, judgement->schemas.first,
                               arena);
}
