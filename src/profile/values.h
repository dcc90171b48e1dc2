/* What the values at one path were like. All of it is a sum, a least or a greatest, so it comes
 * out the same in whatever order parts are merged. */
#ifndef JLSIFT_PROFILE_VALUES_H
#define JLSIFT_PROFILE_VALUES_H

#include "format/format.h"
#include "json/tape.h"

/* A type, told more finely than JSON does. */
typedef enum {
    SHAPE_OBJECT,
    SHAPE_ARRAY,
    SHAPE_INTEGER, /* written without a point or an exponent */
    SHAPE_FRACTION,
    SHAPE_BOOLEAN,
    SHAPE_NULL,
    SHAPE_STRING, /* of no format; each later shape is a string of one */
    SHAPE_DATE_TIME,
    SHAPE_DATE,
    SHAPE_TIME,
    SHAPE_UUID,
    SHAPE_IPV4,
    SHAPE_IPV6,
    SHAPE_URI,
    SHAPE_EMAIL,
    SHAPE_COUNT
} ValueShape;

/* As JSON Schema spells the type or the format. */
extern const char *const shape_names[SHAPE_COUNT];

/* Where a record stands. A zeroed one is nowhere. */
typedef struct {
    uint64_t order; /* greater for a later record */
    uint64_t line;
} RecordOrigin;

static inline void origin_keep_earlier(RecordOrigin *kept, RecordOrigin other) {
    if (other.order && (!kept->order || other.order < kept->order))
        *kept = other;
}

/* How often something was seen. */
typedef struct {
    uint64_t values, records;
    RecordOrigin first;
    uint64_t last_order;
} Sightings;

void sightings_merge(Sightings *into, const Sightings *from);

typedef struct {
    ValueShape shape;
    Sightings seen;
} ShapeCount;

typedef struct {
    Json value; /* a scalar, which owns its text */
    Sightings seen;
} ScalarCount;

/* How much a run keeps. Each level has what the one before has. */
typedef enum {
    DETAIL_PATHS,   /* no ValueStats at all */
    DETAIL_SCHEMA,  /* shapes, and a few distinct strings */
    DETAIL_DIRT,    /* formats are counted to the end, and missing members are located */
    DETAIL_PROFILE, /* ranges, and more distinct scalars, of any type */
} ProfileDetail;

/* What is needed to count one record's values. */
typedef struct {
    ProfileDetail detail;
    RecordOrigin origin;
    const Format *formats[SHAPE_COUNT];
    Arena scratch;
} ValueCounter;

void value_counter_init(ValueCounter *counter, ProfileDetail detail);

/* A zeroed one is empty. It owns all that it points to. */
typedef struct {
    ShapeCount *shapes;   /* by shape */
    ScalarCount *scalars; /* none if `has_many_scalars` */
    size_t shape_count, scalar_count;
    bool has_many_scalars;            /* too many to keep, or one that is too long */
    Json least, greatest;             /* numbers; `text` is NULL if there was none */
    uint32_t shortest[2], longest[2]; /* strings in bytes, and arrays in items */
} ValueStats;

void value_stats_add(ValueStats *stats, const Json *value, ValueCounter *counter);

/* Frees `from`. */
void value_stats_merge(ValueStats *into, ValueStats *from, ProfileDetail detail);

/* All zero if there was no such value. */
Sightings value_stats_of(const ValueStats *stats, ValueShape shape);

/* The sum over the shapes from `first` to `last`. */
Sightings value_stats_between(const ValueStats *stats, ValueShape first, ValueShape last);

void value_stats_free(ValueStats *stats);

#endif
