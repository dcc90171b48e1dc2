#include "report/letter_index.h"

#include "base/terminal.h"
#include "report/excerpt.h"
#include "report/timeline.h"
#include "json/write.h"

enum { LONGEST_FIELD = 300 };

typedef struct IndexedLetter {
    Text key;
    Text fields; /* JSON: id, line, the numbers of its day, source and labels, and of its causes */
} IndexedLetter;

/* A JSON string of the text as it is shown. A `<` could end the element that holds the index. */
static void add_shown(Buffer *out, Text text, Arena *scratch) {
    Buffer shown = buffer_in(scratch);
    terminal_add(&shown, abbreviate(text, LONGEST_FIELD, scratch));
    Text json = json_quote(buffer_text(&shown), scratch);
    for (size_t i = 0; i < json.length; i++)
        buffer_add(out, json.data[i] == '<' ? TEXT("\\u003c") : text_slice(json, i, i + 1));
}

static void add_number(Buffer *out, uint64_t number) {
    buffer_add_byte(out, ',');
    buffer_add_count(out, number);
}

static void add_shared(Buffer *out, LetterIndex *index, Text text, Arena *scratch) {
    Buffer json = buffer_in(scratch);
    add_shown(&json, text, scratch);
    MapEntry *entry = map_put(&index->texts, buffer_text(&json));
    if (entry->count++ == 0)
        index->bytes += json.length + 1;
    add_number(out, (uint64_t)(entry - index->texts.entries));
}

static void add_label(Buffer *out, Text key, Text value) {
    if (!value.data)
        return;
    buffer_add_string(out, out->length ? " " : "");
    buffer_add(out, key);
    buffer_add_byte(out, '=');
    buffer_add(out, value);
}

/* A label may have been carried over from the line, and so may be data. */
static Text labels_in_words(const LetterIndex *index, const Record *letter, Arena *scratch) {
    Buffer out = buffer_in(scratch);
    const Labels *labels = &letter->labels;
    add_label(&out, TEXT("model"), label_text(labels, &letter->judgement, TEXT("model"), scratch));
    for (size_t i = 0; i < labels->count; i++) {
        Text key = labels->items[i].key;
        if (!text_is(key, "model") && (!index->redact || text_equal(key, index->by)))
            add_label(&out, key, value_text(labels->items[i].value, scratch));
    }
    return buffer_text(&out);
}

void letter_index_add(LetterIndex *index, const Record *letter, int64_t time, const size_t *causes,
                      size_t cause_count, Arena *scratch) {
    if (index->count == MOST_LETTERS_INDEXED || index->bytes >= MOST_INDEX_BYTES)
        return;
    Buffer fields = buffer_in(scratch);
    add_shown(&fields, index->redact ? NO_TEXT : value_text(letter->judgement.id, scratch),
              scratch);
    add_number(&fields, letter->line);
    add_shared(&fields, index, time == NO_TIME ? NO_TEXT : format_day(time, scratch), scratch);
    add_shared(&fields, index, letter->source, scratch);
    add_shared(&fields, index, labels_in_words(index, letter, scratch), scratch);
    for (size_t i = 0; i < cause_count; i++)
        add_number(&fields, causes[i]);
    Arena *arena = &index->arena;
    *ARENA_PUSH(arena, index->letters, index->count) = (IndexedLetter){
        arena_copy_if_present(arena, letter->key), arena_copy(arena, buffer_text(&fields))};
    index->bytes += fields.length + strlen(",[0,]");
}

void letter_index_write(Buffer *out, const LetterIndex *index, const Standing *standing) {
    buffer_add_string(out, "{\"texts\":[");
    for (size_t i = 0; i < index->texts.count; i++) {
        json_write_comma(out);
        buffer_add(out, index->texts.entries[i].key);
    }
    buffer_add_string(out, "],\"letters\":[");
    for (size_t i = 0; i < index->count; i++) {
        const IndexedLetter *letter = &index->letters[i];
        buffer_printf(out, "%s[%d,%.*s]", i ? "," : "", standing_is_mended(standing, letter->key),
                      TEXT_ARG(letter->fields));
    }
    buffer_add_string(out, "]}");
}

void letter_index_free(LetterIndex *index) {
    map_free(&index->texts);
    arena_free(&index->arena);
}
