#include "judge/schema_set.h"

#include <xxhash.h>

#include "io/folder.h"
#include "json/document.h"
#include "json/screen.h"

NamedSchema *schema_set_add(SchemaSet *set, Text name, Schema *schema) {
    NamedSchema *added = ARENA_NEW(&set->arena, NamedSchema);
    MapEntry *entry = map_put(&set->schemas, name);
    *added = (NamedSchema){entry->key, schema, set->schemas.count - 1};
    for (size_t i = 0; schema && i < schema_files(schema)->count; i++)
        map_put(&set->files, text_of(schema_files(schema)->paths[i]));
    return entry->value = added;
}

/* Absent if the file is no schema's. */
static Text name_of_file(const char *file) {
    static const char *const suffixes[] = {".schema.json", ".json",       ".schema.yaml",
                                           ".yaml",        ".schema.yml", ".yml"};
    Text name = text_of(file);
    for (size_t i = 0; i < COUNT_OF(suffixes) && text_is_utf8(name); i++)
        if (text_ends_with(name, text_of(suffixes[i])))
            return text_slice(name, 0, name.length - strlen(suffixes[i]));
    return NO_TEXT;
}

/* A file that many schemas refer to would repeat its warnings for each of them. */
typedef struct {
    const Log *log;
    Map said;
} OnceLog;

static void write_once(void *context, bool is_warning, const char *message) {
    OnceLog *once = context;
    if (once->log->write && !map_put(&once->said, text_of(message))->count++)
        once->log->write(once->log->context, is_warning, message);
}

static bool load_file(SchemaSet *set, Text name, const SchemaOptions *options, const Log *log,
                      Error *error) {
    JsonDocument document;
    if (!document_cache_load(&set->documents, &document, options->location, log, error))
        return false;
    if (schema_only_defines(document.root))
        return true;
    const MapEntry *earlier = map_find(&set->schemas, name);
    if (earlier)
        return fail(error, "%s and %s are both the schema of the tag \"%.*s\"; remove one",
                    schema_files(((const NamedSchema *)earlier->value)->schema)->paths[0],
                    options->location, TEXT_ARG(name));
    Schema *schema = schema_load(options, log, error);
    return schema && schema_set_add(set, name, schema);
}

bool schema_set_load_folder(SchemaSet *set, const SchemaOptions *options, const Log *log,
                            Error *error) {
    const char *folder = options->location;
    InputFiles found = {0};
    if (!folder_list(folder, &found, log, &set->arena, error))
        return false;
    OnceLog once = {log};
    SchemaOptions of_file = *options;
    of_file.cache = &set->documents;
    bool ok = true;
    for (size_t i = 0; ok && i < found.files.count; i++) {
        Text name = name_of_file(found.names.paths[i]);
        of_file.location = found.files.paths[i];
        ok = !name.length || load_file(set, name, &of_file, &(Log){write_once, &once}, error);
    }
    map_free(&once.said);
    return ok &&
           (set->schemas.count ||
            fail(error, "%s: the folder has no schema; name each TAG.json or TAG.yaml", folder));
}

Schema *tool_schema_load(const Tool *tool, const char *path, const SchemaOptions *options,
                         const Log *log, Error *error) {
    /* A name beside the file's own, so that references lead on from its folder. */
    Buffer name = {0};
    buffer_printf(&name, "%s%stool ", path ? path : "", path ? ", " : "");
    for (const char *c = tool->name.data; c < tool->name.data + tool->name.length; c++)
        buffer_add_byte(&name, (char)(*c == '/' || *c == '#' ? '_' : *c));
    buffer_add_string(&name, "'s parameters");
    SchemaOptions of_tool = *options;
    of_tool.location = buffer_string(&name);
    of_tool.text = tool->schema;
    of_tool.gemini = tool->is_gemini;
    of_tool.inline_only = !path;
    Schema *schema = schema_load(&of_tool, log, error);
    buffer_free(&name);
    return schema;
}

static bool read_tools(Tools *tools, const char *path, const Log *log, Arena *arena, Error *error) {
    JsonDocument document;
    if (!json_document_load(&document, path, log, arena, error))
        return false;
    JsonParser *parser = json_parser_new(JSON_DEFAULT_DEPTH);
    bool ok = tools_read(tools, document.root, parser, arena, error) &&
              (tools->count || fail(error, "it declares no tool that has a name"));
    json_parser_free(parser);
    return ok || fail_within(error, "%s", path);
}

bool schema_set_load_tools(SchemaSet *set, const char *path, const SchemaOptions *options,
                           const Log *log, Error *error) {
    Tools tools = {0};
    if (!read_tools(&tools, path, log, &set->arena, error))
        return false;
    map_put(&set->files, text_of(path));
    SchemaOptions of_tool = *options;
    of_tool.cache = &set->documents;
    for (size_t i = 0; i < tools.count; i++) {
        const Tool *tool = &tools.items[i];
        if (map_find(&set->schemas, tool->name))
            return fail(error, "%s: two tools are named %.*s", path, TEXT_ARG(tool->name));
        Schema *schema = tool_schema_load(tool, path, &of_tool, log, error);
        if (!schema)
            return false;
        schema_set_add(set, tool->name, schema);
    }
    return true;
}

/* A sum, since the order of tools means nothing. */
uint64_t schema_set_fingerprint(const SchemaSet *set) {
    uint64_t sum = 0;
    for (size_t i = 0; i < set->schemas.count; i++) {
        const NamedSchema *named = schema_set_at(set, i);
        sum += XXH3_64bits_withSeed(named->name.data, named->name.length,
                                    schema_fingerprint(named->schema));
    }
    return sum;
}

JsonTypes schema_set_root_types(const SchemaSet *set) {
    JsonTypes types = 0;
    for (size_t i = 0; i < set->schemas.count; i++)
        types |= schema_root_types(schema_set_at(set, i)->schema);
    return types;
}

bool schema_set_names_member(const SchemaSet *set, Text name) {
    for (size_t i = 0; i < set->schemas.count; i++)
        if (schema_names_member(schema_set_at(set, i)->schema, name))
            return true;
    return false;
}

void schema_set_free(SchemaSet *set) {
    for (size_t i = 0; i < set->schemas.count; i++)
        schema_free(schema_set_at(set, i)->schema);
    map_free(&set->schemas);
    map_free(&set->files);
    document_cache_free(&set->documents);
    arena_free(&set->arena);
    *set = (SchemaSet){0};
}
