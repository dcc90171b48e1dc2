#include "pipeline/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/map.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "framing/lines.h"
#include "io/folder.h"
#include "io/output.h"
#include "record/record.h"
#include "json/write.h"

struct Manifest {
    const char *folder, *path;
    int lock;

    pthread_mutex_t marking;
    Map entries; /* by `spelled` names */
    Output *appended;
    Arena arena, scratch;
};

/* A file's name need not be UTF-8, which JSON must be. */
static Text spelled(Text name, Arena *arena) {
    Buffer text = buffer_in(arena);
    terminal_add(&text, name);
    buffer_string(&text);
    return buffer_text(&text);
}

static const char *output_path(Manifest *manifest, const char *name) {
    return arena_printf(&manifest->scratch, "%s/%s", manifest->folder, name).data;
}

static bool output_exists(Manifest *manifest, const char *name) {
    return access(output_path(manifest, name), F_OK) == 0;
}

static const MapEntry *put(Manifest *manifest, Text name, ManifestEntry entry) {
    Text *texts[] = {&entry.source, &entry.time, &entry.contract, &entry.form};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_copy(&manifest->arena, spelled(*texts[i], &manifest->scratch));
    MapEntry *slot = map_put(&manifest->entries, spelled(name, &manifest->scratch));
    if (!slot->value)
        slot->value = ARENA_NEW(&manifest->arena, ManifestEntry);
    *(ManifestEntry *)slot->value = entry;
    arena_reset(&manifest->scratch);
    return slot;
}

static void write_entry(Buffer *out, const MapEntry *slot) {
    const ManifestEntry *entry = slot->value;
    buffer_add_byte(out, '{');
    json_put_count(out, "jlsift", RECORD_VERSION);
    json_put_string(out, "output", slot->key);
    json_put_string(out, "source", entry->source);
    if (entry->is_done) {
        json_put_count(out, "size", entry->size);
        json_put_string(out, "time", entry->time);
        json_put_string(out, "contract", entry->contract);
        json_put_string(out, "form", entry->form);
        json_put_count(out, "records", entry->records);
    }
    buffer_add(out, TEXT("}\n"));
}

static bool read_entry(Manifest *manifest, const Json *line, Error *error) {
    ManifestEntry entry = {.source = json_string(json_get(line, "source")),
                           .time = json_string(json_get(line, "time")),
                           .contract = json_string(json_get(line, "contract")),
                           .form = json_string(json_get(line, "form"))};
    entry.is_done = json_count(json_get(line, "size"), &entry.size) &&
                    json_count(json_get(line, "records"), &entry.records);
    if (!record_check_version(line, error))
        return fail_within(error, "%s", manifest->path);
    put(manifest, json_string(json_get(line, "output")), entry);
    return true;
}

/* A later line replaces an earlier one. A torn line leaves its output claimed, and so redone. */
static bool read_entries(Manifest *manifest, Error *error) {
    LineReader *lines = lines_open(manifest->path, DEFAULT_MAX_LINE);
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    Arena arena = {0};
    bool ok = true;
    for (Line line; ok && lines_next(lines, &line); arena_reset(&arena)) {
        const Json *parsed = json_parse(parser, line_text(&line), &arena).value;
        ok = !parsed || read_entry(manifest, parsed, error);
    }
    arena_free(&arena);
    json_parser_free(parser);
    return lines_close(lines, ok ? error : &(Error){0}) && ok;
}

static bool lock_folder(Manifest *manifest, Error *error) {
    manifest->lock = open(manifest->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (manifest->lock < 0)
        return fail_errno(error, "cannot write to %s", manifest->folder);
    /* NFS cannot lock a folder; each output's own lock still holds there. */
    return flock(manifest->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           fail(error, "another run is writing to %s", manifest->folder);
}

Manifest *manifest_open(const char *folder, Error *error) {
    Manifest *manifest = NEW(Manifest);
    *manifest = (Manifest){.folder = folder, .lock = -1, .marking = PTHREAD_MUTEX_INITIALIZER};
    manifest->path = arena_printf(&manifest->arena, "%s/.jlsift-manifest", folder).data;
    if (!folders_make_for(manifest->path, error) || !lock_folder(manifest, error) ||
        (access(manifest->path, F_OK) == 0 && !read_entries(manifest, error))) {
        manifest_free(manifest);
        return NULL;
    }
    for (size_t i = 0; i < manifest->entries.count; i++, arena_reset(&manifest->scratch)) {
        const MapEntry *slot = &manifest->entries.entries[i];
        if (!((ManifestEntry *)slot->value)->is_done)
            output_remove_draft(output_path(manifest, slot->key.data));
    }
    return manifest;
}

void manifest_free(Manifest *manifest) {
    if (!manifest)
        return;
    output_close(manifest->appended, &(Error){0});
    if (manifest->lock >= 0)
        close(manifest->lock);
    map_free(&manifest->entries);
    arena_free(&manifest->arena);
    arena_free(&manifest->scratch);
    free(manifest);
}

/* NULL unless the output exists. */
static const ManifestEntry *find(Manifest *manifest, const char *name) {
    arena_reset(&manifest->scratch);
    const MapEntry *slot = map_find(&manifest->entries, spelled(text_of(name), &manifest->scratch));
    return slot && output_exists(manifest, name) ? slot->value : NULL;
}

Text manifest_other_owner(Manifest *manifest, const char *name, Text source) {
    const ManifestEntry *known = find(manifest, name);
    return known && !text_equal(known->source, spelled(source, &manifest->scratch)) ? known->source
                                                                                    : NO_TEXT;
}

bool manifest_is_current(Manifest *manifest, const char *name, ManifestEntry *entry) {
    const ManifestEntry *known = find(manifest, name);
    if (!known || !known->is_done || known->size != entry->size ||
        !text_equal(known->time, entry->time) || !text_equal(known->contract, entry->contract) ||
        !text_equal(known->form, spelled(entry->form, &manifest->scratch)))
        return false;
    entry->records = known->records;
    return true;
}

void manifest_claim(Manifest *manifest, const char *name, Text source) {
    put(manifest, text_of(name), (ManifestEntry){.source = source});
}

static int compare_names(const void *a, const void *b) {
    return text_compare((*(const MapEntry *const *)a)->key, (*(const MapEntry *const *)b)->key);
}

/* So that the manifest shrinks as old outputs are deleted. A name with an escape cannot be told. */
static bool is_obsolete(Manifest *manifest, const MapEntry *slot) {
    arena_reset(&manifest->scratch);
    return !text_find(slot->key, TEXT("\\")) && !output_exists(manifest, slot->key.data);
}

static bool save(Manifest *manifest, bool prunes, Error *error) {
    size_t count = manifest->entries.count;
    const MapEntry **sorted = memory_new(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &manifest->entries.entries[i];
    qsort(sorted, count, sizeof *sorted, compare_names);
    Buffer text = {0};
    for (size_t i = 0; i < count; i++)
        if (!prunes || !is_obsolete(manifest, sorted[i]))
            write_entry(&text, sorted[i]);
    bool saved = output_save(manifest->path, OUTPUT_ATOMIC, buffer_text(&text), error);
    buffer_free(&text);
    free(sorted);
    return saved;
}

bool manifest_begin(Manifest *manifest, Error *error) {
    return save(manifest, false, error) &&
           (manifest->appended = output_open(manifest->path, OUTPUT_QUEUE, error));
}

bool manifest_mark_done(Manifest *manifest, const char *name, const ManifestEntry *entry,
                        Error *error) {
    Buffer line = {0};
    pthread_mutex_lock(&manifest->marking);
    write_entry(&line, put(manifest, text_of(name), *entry));
    bool marked = output_write(manifest->appended, buffer_text(&line), error);
    pthread_mutex_unlock(&manifest->marking);
    buffer_free(&line);
    return marked;
}

bool manifest_end(Manifest *manifest, Error *error) {
    Output *appended = manifest->appended;
    manifest->appended = NULL;
    return output_close(appended, error) && save(manifest, true, error);
}
