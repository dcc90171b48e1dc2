#include "infer/save.h"

#include "display/numbers.h"
#include "infer/views.h"
#include "io/folder.h"
#include "io/output.h"
#include "json/write.h"

enum { LONGEST_TAG = 200 };

bool save_schema(const char *path, const InferOptions *options, const Sample *sample,
                 const PathNode *root, Error *error) {
    Arena arena = {0};
    Evidence evidence = {sample, options->rare, root ? root->records : 0, &arena};
    Buffer text = {0};
    schema_view_write(&text, &evidence, root);
    bool saved = output_check_not_input(path, sample->inputs, error) &&
                 output_save(path, OUTPUT_REPLACE, buffer_text(&text), error);
    if (saved && evidence.dirt_count) {
        diag_say(
            "%s leaves out what is rare in its %s:", file_is_standard(path) ? "the schema" : path,
            counted(evidence.records, "record", "records", &arena));
        text.length = 0;
        table_view_write_dirt(&text, &evidence);
        diag_write(buffer_text(&text));
    }
    buffer_free(&text);
    arena_free(&arena);
    return saved;
}

/* Whether DIR/TAG.json lies below DIR, is not hidden, and is read back as this tag's. */
static bool is_safe_name(Text tag) {
    if (!tag.length || tag.length > LONGEST_TAG || text_ends_with(tag, TEXT("/")) ||
        text_find(tag, TEXT(".json/")))
        return false;
    for (size_t i = 0; i < tag.length; i++) {
        unsigned char byte = (unsigned char)tag.data[i];
        bool starts_name = i == 0 || tag.data[i - 1] == '/';
        if (byte < ' ' || byte == 0x7F || strchr(starts_name ? "./\\#" : "\\#", byte))
            return false;
    }
    return true;
}

static bool save_tag(Text tag, const InferOptions *options, const Sample *sample,
                     const PathNode *root, Arena *arena, Error *error) {
    /* The filter drops either suffix, and tries the longer first. */
    const char *path =
        arena_printf(arena, "%s%s%.*s%s", options->output_folder,
                     text_ends_with(text_of(options->output_folder), TEXT("/")) ? "" : "/",
                     TEXT_ARG(tag), text_ends_with(tag, TEXT(".schema")) ? ".schema.json" : ".json")
            .data;
    return folders_make_for(path, error) && save_schema(path, options, sample, root, error);
}

static void say_unwritten(const Sample *sample, const PathNode *root, const char *why,
                          Arena *arena) {
    Sightings seen = value_stats_between(&root->details->stats, 0, SHAPE_COUNT);
    diag_say("no schema was written for %s, the first at %s: %s",
             counted(root->records, "record", "records", arena),
             sample_place(sample, seen.first, arena).data, why);
}

bool save_folder(const InferOptions *options, const Sample *sample, Arena *arena, Error *error) {
    const PathNode *groups = sample->profile->groups;
    for (size_t i = 0; i < groups->member_count; i++) {
        const PathNode *root = groups->members[i];
        if (!is_safe_name(root->key))
            say_unwritten(sample, root,
                          arena_printf(arena, "the tag %.*s is no safe name for a file",
                                       TEXT_ARG(json_quote(root->key, arena)))
                              .data,
                          arena);
        else if (!save_tag(root->key, options, sample, root, arena, error))
            return false;
    }
    const PathNode *untagged = groups->others;
    if (!untagged)
        return true;
    if (!sample->lost_tags && is_rare_share(options->rare, untagged->records, sample->records)) {
        say_unwritten(sample, untagged, "to have no tag is rare", arena);
        return true;
    }
    diag_say("%s.json describes %s with no usable tag, and will also judge unknown tags",
             DEFAULT_TAG, counted(untagged->records, "record", "records", arena));
    return save_tag(TEXT(DEFAULT_TAG), options, sample, untagged, arena, error);
}
