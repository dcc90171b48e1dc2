#include "guard/faults.h"

/* Any other keyword faults the value. */
static const struct {
    const char *keyword;
    FaultKind kind;
} keywords[] = {
    {"type", FAULT_TYPE},
    {"required", FAULT_MISSING},
    {"dependentRequired", FAULT_MISSING},
    {"dependencies", FAULT_MISSING},
    {"additionalProperties", FAULT_UNDECLARED},
    {"unevaluatedProperties", FAULT_UNDECLARED},
    {"propertyNames", FAULT_UNDECLARED},
    {"uniqueItems", FAULT_REPEAT},
    {"minItems", FAULT_TOO_FEW},
    {"minProperties", FAULT_TOO_FEW},
    {"contains", FAULT_TOO_FEW},
    {"minContains", FAULT_TOO_FEW},
    {"maxItems", FAULT_TOO_MANY},
    {"maxProperties", FAULT_TOO_MANY},
    {"maxContains", FAULT_TOO_MANY},
    {"anyOf", FAULT_FORM},
    {"oneOf", FAULT_FORM},
    {"not", FAULT_FORM},
};

static FaultKind kind_of(const Finding *error) {
    if (!text_equal(error->stage, STAGE_SCHEMA))
        return FAULT_RULE;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (text_is(error->rule, keywords[i].keyword))
            return keywords[i].kind;
    return FAULT_VALUE;
}

/* `limit` is the value of the keyword `type`. */
static JsonTypes types_in(Text limit) {
    if (!limit.data)
        return JSON_ANY_TYPE;
    JsonTypes types = text_find(limit, TEXT("integer")) ? JSON_TYPE_BIT(JSON_NUMBER) : 0;
    for (JsonType type = JSON_NULL; type <= JSON_OBJECT; type++)
        if (text_find(limit, text_of(json_type_name(type))))
            types |= JSON_TYPE_BIT(type);
    return types;
}

void faults_add(Faults *faults, const Findings *errors, Arena *arena) {
    EACH_FINDING (error, errors) {
        if (!error->path.data)
            continue;
        MapEntry *entry = map_put(&faults->places, error->path);
        if (!entry->value)
            entry->value = ARENA_NEW(arena, PlaceFault);
        PlaceFault *fault = entry->value;
        FaultKind kind = kind_of(error);
        fault->kinds |= kind;
        faults->kinds |= kind;
        if (kind == FAULT_TYPE)
            fault->due |= types_in(error->limit);
        if (error->allowed.values.count || error->allowed.is_unlisted)
            fault->allowed = error->allowed;
    }
}

PlaceFault faults_at(const Faults *faults, Text pointer) {
    const MapEntry *entry = map_find(&faults->places, pointer);
    return entry ? *(const PlaceFault *)entry->value : (PlaceFault){0};
}

void faults_clear(Faults *faults) {
    map_free(&faults->places);
    *faults = (Faults){0};
}
