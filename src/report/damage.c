#include "report/damage.h"

#include "base/calendar.h"

/* Lines of a source, in one run. On another night the same name may be a sound file. */
typedef struct UnverifiedLines {
    struct UnverifiedLines *next;
    uint64_t first_line;
    int64_t earliest, latest;
} UnverifiedLines;

typedef struct {
    CauseEntry *cause;
    size_t source; /* its place among the entries of `sources` */
    uint64_t line;
    int64_t time;
} LetterPlace;

bool damage_add_summary(Damage *damage, const Summary *summary) {
    int64_t start = time_of(summary->time);
    /* A run that does not say how long it took is taken to end before the next night's. */
    int64_t seconds =
        summary->is_timed ? (int64_t)(summary->milliseconds / 1000) + 1 : SECONDS_PER_DAY / 2;
    bool found = false;
    for (size_t i = 0; i < summary->input_count; i++) {
        const InputSummary *input = &summary->inputs[i];
        if (!input->unverified_from || input->unverified_from > input->lines)
            continue;
        MapEntry *source = map_put(&damage->sources, input->source);
        UnverifiedLines *lines = ARENA_NEW(&damage->arena, UnverifiedLines);
        *lines = (UnverifiedLines){source->value, input->unverified_from, start, start + seconds};
        source->value = lines;
        found = true;
    }
    return found;
}

void damage_add_letter(Damage *damage, const Record *letter, int64_t time, CauseEntry *cause) {
    Map *sources = &damage->sources;
    if (!sources->count || !text_equal(sources->entries[damage->last_source].key, letter->source)) {
        const MapEntry *source = map_put(sources, letter->source);
        damage->last_source = (size_t)(source - sources->entries);
    }
    LetterPlace place = {cause, damage->last_source, letter->line, time};
    buffer_add(&damage->places, (Text){(const char *)&place, sizeof place});
}

static bool is_among(const UnverifiedLines *lines, const LetterPlace *place) {
    for (; lines; lines = lines->next)
        if (place->line >= lines->first_line && place->time >= lines->earliest &&
            place->time <= lines->latest)
            return true;
    return false;
}

void damage_count(const Damage *damage) {
    const LetterPlace *places = (const void *)damage->places.data;
    for (size_t i = 0; i < damage->places.length / sizeof *places; i++) {
        const LetterPlace *place = &places[i];
        place->cause->details.unverified +=
            is_among(damage->sources.entries[place->source].value, place);
    }
}

void damage_free(Damage *damage) {
    map_free(&damage->sources);
    buffer_free(&damage->places);
    arena_free(&damage->arena);
}
