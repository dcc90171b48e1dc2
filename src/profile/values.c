#include "profile/values.h"

#include "base/memory.h"
#include "json/number.h"

enum { SCALARS_FOR_SCHEMA = 32, SCALARS_FOR_PROFILE = 200, LONGEST_SCALAR = 64 };

const char *const shape_names[SHAPE_COUNT] = {
    "object", "array", "integer", "number", "boolean", "null", "string", "date-time",
    "date",   "time",  "uuid",    "ipv4",   "ipv6",    "uri",  "email",
};

void value_counter_init(ValueCounter *counter, ProfileDetail detail) {
    *counter = (ValueCounter){.detail = detail};
    for (ValueShape shape = SHAPE_STRING + 1; shape < SHAPE_COUNT; shape++)
        counter->formats[shape] = format_find(text_of(shape_names[shape]));
}

static void sight(Sightings *seen, RecordOrigin origin) {
    if (!seen->values++)
        seen->first = origin;
    seen->records += seen->last_order != origin.order;
    seen->last_order = origin.order;
}

void sightings_merge(Sightings *into, const Sightings *from) {
    into->values += from->values;
    into->records += from->records;
    origin_keep_earlier(&into->first, from->first);
    if (from->last_order > into->last_order)
        into->last_order = from->last_order;
}

static bool has_byte(Text text, char byte) {
    return memchr(text.data, byte, text.length);
}

/* The one format that is worth trying. To the standard, "note:x" is a URI and "a@b" an address;
 * but they are poor evidence of one. */
static ValueShape likely_format(Text text) {
    if (text.length < 3)
        return SHAPE_STRING;
    if (text.length == 36 && text.data[8] == '-' && text.data[13] == '-')
        return SHAPE_UUID;
    if (text.length >= 10 && is_digit(text.data[0]) && text.data[4] == '-' && text.data[7] == '-')
        return text.length == 10 ? SHAPE_DATE : SHAPE_DATE_TIME;
    const char *at = memchr(text.data, ':', text.length);
    if (at && text_starts_with(text_from(text, (size_t)(at - text.data)), TEXT("://")))
        return SHAPE_URI;
    if (at)
        return text.length >= 9 && text.data[2] == ':' && text.data[5] == ':' && text.data[8] != ':'
                   ? SHAPE_TIME
                   : SHAPE_IPV6;
    if ((at = memchr(text.data, '@', text.length)))
        return has_byte(text_from(text, (size_t)(at - text.data)), '.') ? SHAPE_EMAIL
                                                                        : SHAPE_STRING;
    return is_digit(text.data[0]) && text.length <= 15 ? SHAPE_IPV4 : SHAPE_STRING;
}

static Sightings *find_shape(const ValueStats *stats, ValueShape shape) {
    for (size_t i = 0; i < stats->shape_count; i++)
        if (stats->shapes[i].shape == shape)
            return &stats->shapes[i].seen;
    return NULL;
}

static ValueShape shape_of_string(const ValueStats *stats, Text text, ValueCounter *counter) {
    /* One plain string rules every format out, unless it may turn out to be dirt. */
    if (counter->detail == DETAIL_SCHEMA && find_shape(stats, SHAPE_STRING))
        return SHAPE_STRING;
    ValueShape shape = likely_format(text);
    if (shape == SHAPE_STRING)
        return shape;
    bool matches = counter->formats[shape]->matches(text, &counter->scratch);
    arena_reset(&counter->scratch);
    return matches ? shape : SHAPE_STRING;
}

static ValueShape shape_of(const ValueStats *stats, const Json *value, ValueCounter *counter) {
    static const ValueShape by_type[] = {[JSON_NULL] = SHAPE_NULL,
                                         [JSON_BOOLEAN] = SHAPE_BOOLEAN,
                                         [JSON_NUMBER] = SHAPE_INTEGER,
                                         [JSON_ARRAY] = SHAPE_ARRAY,
                                         [JSON_OBJECT] = SHAPE_OBJECT};
    if (value->type == JSON_STRING)
        return shape_of_string(stats, json_text(value), counter);
    for (size_t i = 1; value->type == JSON_NUMBER && i < value->length; i++)
        if (!is_digit(value->text[i]))
            return SHAPE_FRACTION;
    return by_type[value->type];
}

static Sightings *put_shape(ValueStats *stats, ValueShape shape) {
    Sightings *seen = find_shape(stats, shape);
    if (seen)
        return seen;
    size_t at = stats->shape_count++;
    stats->shapes = memory_resize(stats->shapes, stats->shape_count, sizeof *stats->shapes);
    for (; at && stats->shapes[at - 1].shape > shape; at--)
        stats->shapes[at] = stats->shapes[at - 1];
    stats->shapes[at] = (ShapeCount){.shape = shape};
    return &stats->shapes[at].seen;
}

static bool has_text(const Json *scalar) {
    return scalar->type == JSON_STRING || scalar->type == JSON_NUMBER;
}

static Json copy_scalar(const Json *scalar) {
    Json copy = *scalar;
    copy.text = has_text(scalar)
                    ? memcpy(memory_new(scalar->length + 1u, 1), scalar->text, scalar->length)
                    : NULL;
    return copy;
}

static int compare_scalars(const Json *a, const Json *b) {
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    if (a->type != b->type)
        return a->type < b->type ? -1 : 1;
    return has_text(a) ? memcmp(a->text, b->text, a->length) : 0;
}

static void drop_scalars(ValueStats *stats) {
    while (stats->scalar_count)
        free((char *)stats->scalars[--stats->scalar_count].value.text);
    free(stats->scalars);
    stats->scalars = NULL;
    stats->has_many_scalars = true;
}

/* NULL if it is one too many. Keeping some would make the result depend on the order. */
static Sightings *put_scalar(ValueStats *stats, const Json *value, ProfileDetail detail) {
    size_t low = 0, high = stats->scalar_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare_scalars(value, &stats->scalars[middle].value);
        if (order == 0)
            return &stats->scalars[middle].seen;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    size_t most = detail == DETAIL_PROFILE ? SCALARS_FOR_PROFILE : SCALARS_FOR_SCHEMA;
    if (stats->scalar_count == most || value->length > LONGEST_SCALAR) {
        drop_scalars(stats);
        return NULL;
    }
    stats->scalars = memory_resize(stats->scalars, stats->scalar_count + 1, sizeof *stats->scalars);
    ScalarCount *added = &stats->scalars[low];
    memmove(added + 1, added, (stats->scalar_count++ - low) * sizeof *added);
    *added = (ScalarCount){.value = copy_scalar(value)};
    return &added->seen;
}

/* `side` is -1 for the least, and 1 for the greatest. Spelling settles a tie, as of 1 and 1.0. */
static void stretch(Json *end, const Json *number, int side) {
    if (end->text) {
        Number old = number_parse(json_text(end)), new = number_parse(json_text(number));
        int order = number_compare(&new, &old);
        if (order ? order != side : compare_scalars(number, end) >= 0)
            return;
    }
    free((char *)end->text);
    *end = copy_scalar(number);
}

static void stretch_length(ValueStats *stats, bool of_array, uint32_t length, bool is_first) {
    if (is_first || length < stats->shortest[of_array])
        stats->shortest[of_array] = length;
    if (length > stats->longest[of_array])
        stats->longest[of_array] = length;
}

static bool has_lengths(const ValueStats *stats, bool of_array) {
    return of_array
               ? find_shape(stats, SHAPE_ARRAY) != NULL
               : stats->shape_count && stats->shapes[stats->shape_count - 1].shape >= SHAPE_STRING;
}

static void add_to_ranges(ValueStats *stats, const Json *value) {
    bool is_array = value->type == JSON_ARRAY;
    if (value->type == JSON_NUMBER) {
        stretch(&stats->least, value, -1);
        stretch(&stats->greatest, value, 1);
    } else if (is_array || value->type == JSON_STRING) {
        stretch_length(stats, is_array, value->length, !has_lengths(stats, is_array));
    }
}

void value_stats_add(ValueStats *stats, const Json *value, ValueCounter *counter) {
    bool is_profile = counter->detail == DETAIL_PROFILE;
    if (is_profile)
        add_to_ranges(stats, value);
    sight(put_shape(stats, shape_of(stats, value, counter)), counter->origin);
    if (stats->has_many_scalars ||
        !(is_profile ? value->type < JSON_ARRAY : value->type == JSON_STRING))
        return;
    Sightings *seen = put_scalar(stats, value, counter->detail);
    if (seen)
        sight(seen, counter->origin);
}

void value_stats_merge(ValueStats *into, ValueStats *from, ProfileDetail detail) {
    if (from->least.text) {
        stretch(&into->least, &from->least, -1);
        stretch(&into->greatest, &from->greatest, 1);
    }
    for (int of_array = 0; of_array < 2; of_array++)
        if (has_lengths(from, of_array)) {
            stretch_length(into, of_array, from->shortest[of_array], !has_lengths(into, of_array));
            stretch_length(into, of_array, from->longest[of_array], false);
        }
    for (size_t i = 0; i < from->shape_count; i++)
        sightings_merge(put_shape(into, from->shapes[i].shape), &from->shapes[i].seen);
    if (from->has_many_scalars)
        drop_scalars(into);
    for (size_t i = 0; i < from->scalar_count && !into->has_many_scalars; i++) {
        Sightings *seen = put_scalar(into, &from->scalars[i].value, detail);
        if (seen)
            sightings_merge(seen, &from->scalars[i].seen);
    }
    value_stats_free(from);
}

Sightings value_stats_between(const ValueStats *stats, ValueShape first, ValueShape last) {
    Sightings sum = {0};
    for (size_t i = 0; i < stats->shape_count; i++)
        if (stats->shapes[i].shape >= first && stats->shapes[i].shape <= last)
            sightings_merge(&sum, &stats->shapes[i].seen);
    return sum;
}

Sightings value_stats_of(const ValueStats *stats, ValueShape shape) {
    return value_stats_between(stats, shape, shape);
}

void value_stats_free(ValueStats *stats) {
    drop_scalars(stats);
    free(stats->shapes);
    free((char *)stats->least.text);
    free((char *)stats->greatest.text);
    *stats = (ValueStats){0};
}
