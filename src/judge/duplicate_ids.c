#include "judge/duplicate_ids.h"

#include "framing/lines.h"
#include "record/stored.h"
#include "json/compare.h"
#include "json/pointer.h"

void duplicate_ids_open(DuplicateIds *ids, const Contract *contract) {
    *ids = (DuplicateIds){contract, contract->requests ? request_tracker_new(contract) : NULL};
}

void duplicate_ids_close(DuplicateIds *ids) {
    request_tracker_free(ids->tracker);
    key_set_free(&ids->values);
}

/* NULL if the record is not accepted, or has nothing that must be unique. */
static const Json *id_of(const DuplicateIds *ids, const Judgement *judgement) {
    Text pointer = ids->contract->unique_pointer;
    const Json *id =
        pointer.data && !judgement->reason ? pointer_get(judgement->value, pointer) : NULL;
    return json_is(id, JSON_NULL) ? NULL : id;
}

static Text key_of(const Json *id, Arena *arena) {
    Buffer key = buffer_in(arena);
    if (id)
        json_write_canonical(&key, id, arena);
    return id ? buffer_text(&key) : NO_TEXT;
}

static void reject(const DuplicateIds *ids, const Json *id, Judgement *judgement, Arena *arena) {
    Finding *error = judgement_fail(judgement, REASON_DUPLICATE_ID, STAGE_UNIQUE,
                                    CAUSE_DUPLICATE_ID, NO_TEXT, arena);
    Text got = finding_set_got(error, id, arena);
    error->path = ids->contract->unique_pointer;
    error->message =
        arena_printf(arena, "a record with %.*s here was already accepted", TEXT_ARG(got));
}

void duplicate_ids_check(DuplicateIds *ids, Record *record, Arena *arena) {
    Judgement *judgement = &record->judgement;
    const Json *id = id_of(ids, judgement);
    Text key = key_of(id, arena);
    if (id && key_set_has(&ids->values, key))
        reject(ids, id, judgement, arena);
    if (ids->tracker)
        request_tracker_add(ids->tracker, record, arena);
    if (!judgement->reason)
        key_set_add(&ids->values, key);
    ids->saw_value |= id != NULL;
}

static void learn_value(DuplicateIds *ids, const Record *accepted, Arena *arena) {
    ids->saw_earlier_record = true;
    key_set_add(&ids->values, key_of(id_of(ids, &accepted->judgement), arena));
}

void duplicate_ids_learn(DuplicateIds *ids, const Record *accepted, Arena *arena) {
    learn_value(ids, accepted, arena);
    Record copy = *accepted; /* what was accepted stays so */
    if (ids->tracker)
        request_tracker_add(ids->tracker, &copy, arena);
}

static void learn_file(DuplicateIds *ids, const char *path, JsonParser *parser) {
    LineReader *lines = lines_open(path, record_longest());
    Arena arena = {0};
    Error unused;
    for (Line line; lines_next(lines, &line); arena_reset(&arena)) {
        const Json *parsed;
        Record record;
        if (!line.too_long &&
            stored_read(parser, NO_TEXT, &line, &parsed, &record, &arena, &unused) ==
                STORED_RECORD &&
            !record.judgement.reason)
            learn_value(ids, &record, &arena);
    }
    lines_close(lines, &unused);
    arena_free(&arena);
}

void duplicate_ids_learn_files(DuplicateIds *ids, const FileList *files) {
    if (!ids->contract->unique_pointer.data)
        return;
    JsonParser *parser = json_parser_new(RECORD_DEEPEST);
    for (size_t i = 0; i < files->count; i++) {
        struct stat status;
        if (!file_is_standard(files->paths[i]) && stat(files->paths[i], &status) == 0 &&
            S_ISREG(status.st_mode))
            learn_file(ids, files->paths[i], parser);
    }
    json_parser_free(parser);
}

const char *duplicate_ids_warning(const DuplicateIds *ids) {
    if (!ids->contract->unique_pointer.data || ids->saw_earlier_record)
        return NULL;
    return "--unique does not know what earlier runs accepted, so a duplicate may have passed; "
           "name their accepted records (written with --emit record) beside the letters";
}
