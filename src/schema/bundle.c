#include "schema/bundle.h"

#include "json/pointer.h"
#include "json/write.h"

typedef struct {
    const Json *root;  /* of the file */
    Json *copy;        /* of the file's tape, in which references are rewritten */
    const Json *entry; /* on the original tape, as are the values of `parts` */
    Map parts;         /* by their new names */
    Text *names;       /* for each node of the tape, its new name if it has one */
    Arena *arena;
} Bundle;

static const Json *copy_of(const Bundle *bundle, const Json *node) {
    return bundle->copy + (node - bundle->root);
}

/* The last token of the part's pointer, in characters that a reference needs no escapes for. */
static Text plain_name(const Bundle *bundle, const Json *part) {
    Text pointer = pointer_of(bundle->root, part, bundle->arena);
    Text token = TEXT("root");
    while (pointer_next_token(&pointer, &token))
        continue;
    Buffer name = buffer_in(bundle->arena);
    for (size_t i = 0; i < token.length; i++) {
        char c = token.data[i];
        buffer_add_byte(&name,
                        (char)(is_letter(c) || is_digit(c) || c == '.' || c == '-' ? c : '_'));
    }
    return buffer_text(&name);
}

static Text name_of(Bundle *bundle, const Json *part) {
    Text *name = &bundle->names[part - bundle->root];
    if (name->data)
        return *name;
    const Json *own = keyword_value(bundle->entry, KEYWORD_DEFS);
    *name = plain_name(bundle, part);
    while (map_find(&bundle->parts, *name) || json_member(own, *name))
        *name = arena_printf(bundle->arena, "%.*s_%zu", TEXT_ARG(*name), bundle->parts.count);
    map_put(&bundle->parts, *name)->value = (void *)part;
    return *name;
}

static void rewrite(Bundle *bundle, const Json *reference, const Json *target) {
    Buffer text = buffer_in(bundle->arena);
    buffer_add_byte(&text, '#');
    if (target >= bundle->entry && target < json_next(bundle->entry)) {
        pointer_add_path(&text, bundle->entry, target);
    } else {
        buffer_add_string(&text, "/$defs/");
        buffer_add(&text, name_of(bundle, target));
    }
    if (json_is(reference, JSON_STRING))
        bundle->copy[reference - bundle->root] = json_scalar(JSON_STRING, buffer_text(&text));
}

/* Writes the members of an object, which may be NULL, but for one. */
static void put_members(Buffer *out, const Json *object, const Json *skipped) {
    if (!object)
        return;
    JSON_EACH_MEMBER (key, object) {
        if (json_value_of(key) != skipped) {
            json_write_key(out, json_text(key));
            json_write(out, json_value_of(key));
        }
    }
}

static Text write_bundle(const Bundle *bundle) {
    const Json *entry = copy_of(bundle, bundle->entry);
    if (bundle->parts.count == 0)
        return json_to_text(entry, bundle->arena);
    const Json *own = keyword_value(entry, KEYWORD_DEFS);
    Buffer out = buffer_in(bundle->arena);
    buffer_add_byte(&out, '{');
    put_members(&out, entry, own);
    json_put_open(&out, "$defs", '{');
    put_members(&out, json_is(own, JSON_OBJECT) ? own : NULL, NULL);
    for (size_t i = 0; i < bundle->parts.count; i++) {
        json_write_key(&out, bundle->parts.entries[i].key);
        json_write(&out, copy_of(bundle, bundle->parts.entries[i].value));
    }
    buffer_add_string(&out, "}}");
    return buffer_text(&out);
}

Text bundle_text(const Graph *graph, Place entry, Arena *arena) {
    const Json *root = entry.document->json.root;
    if (entry.json == root)
        return json_to_text(root, arena);
    Bundle bundle = {root, json_copy(root, arena), entry.json, .arena = arena};
    bundle.names = ARENA_ARRAY(arena, Text, root->span);
    for (size_t i = 0; i < graph->reference_count; i++) {
        Reference reference = graph->references[i];
        if (reference.from.document == entry.document && reference.to.document == entry.document)
            rewrite(&bundle, reference.from.json, reference.to.json);
    }
    Text text = write_bundle(&bundle);
    map_free(&bundle.parts);
    return text;
}
