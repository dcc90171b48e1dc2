#include "judge/contract.h"

#include <inttypes.h>
#include <xxhash.h>

#include "base/memory.h"
#include "judge/line_value.h"
#include "json/write.h"

static bool check_selection(const ContractOptions *options, Error *error) {
    const char *location = options->schema.location;
    struct stat status;
    bool exists = location && !options->schema.text.data && stat(location, &status) == 0;
    bool is_folder = exists && S_ISDIR(status.st_mode);
    if (options->tools && (location || options->tag_pointer.data))
        return fail(error,
                    "--tools cannot go with --schema or --tag: each tool has its own schema");
    if (!options->tag_pointer.data)
        return !is_folder || fail(error,
                                  "%s is a folder; name one schema in it, or add --tag POINTER to "
                                  "let each line choose",
                                  location);
    if (location && !exists)
        return fail_errno(error, "%s", location);
    return is_folder ||
           fail(error, "--tag needs --schema DIR, a folder with a schema for each tag");
}

static bool check_options(const ContractOptions *options, Error *error) {
    bool has_schema = options->schema.location || options->tools;
    if (!check_selection(options, error))
        return false;
    if (!has_schema && options->repair.named & REPAIR_BIT(REPAIR_NUMBERS))
        return fail(error, "--repair=numbers needs --schema, which says where numbers belong");
    if (!has_schema && options->schema.strict)
        return fail(error, "--strict needs --schema, which says which members are allowed");
    if (options->requests && !options->provider && !options->tools && !options->id_pointer.data)
        return fail(error, "--requests needs --provider or --id, to find the id of each result");
    if (!has_schema && (options->schema.draft || options->schema.ref_count ||
                        options->schema.no_formats || options->schema.formats_off.count))
        log_warn(&options->log, "--draft, --refs and --no-formats do nothing without --schema");
    return true;
}

static void add_files(Contract *contract, const FileList *files) {
    for (size_t i = 0; i < files->count; i++)
        file_list_add(&contract->files, files->paths[i], &contract->arena);
}

static bool load_set(Contract *contract, const ContractOptions *options, Error *error) {
    SchemaSet *set = &contract->set;
    if (options->tag_pointer.data) {
        contract->selection = SELECT_BY_TAG;
        contract->tag_pointer = options->tag_pointer;
        return schema_set_load_folder(set, &options->schema, &options->log, error);
    }
    if (strcmp(options->tools, "auto") != 0) {
        contract->selection = SELECT_BY_TOOL;
        return schema_set_load_tools(set, options->tools, &options->schema, &options->log, error);
    }
    contract->selection = SELECT_BY_LINES_TOOLS;
    contract->tool_options = options->schema;
    /* This finds a wrong option now, and not at each line; and it puts them in the fingerprint. */
    Tool any = {TEXT("any"), TEXT("true")};
    Schema *schema = tool_schema_load(&any, NULL, &options->schema, &(Log){0}, error);
    return schema && schema_set_add(set, TEXT(""), schema);
}

static bool load_files(Contract *contract, const ContractOptions *options, Error *error) {
    if (options->tag_pointer.data || options->tools) {
        if (!load_set(contract, options, error))
            return fail_as(error, ERROR_SCHEMA);
        for (size_t i = 0; i < contract->set.files.count; i++)
            file_list_add(&contract->files, contract->set.files.entries[i].key.data,
                          &contract->arena);
        contract->checks |= CHECK_BIT(CHECK_SCHEMA);
    } else if (options->schema.location) {
        if (!(contract->schema = schema_load(&options->schema, &options->log, error)))
            return fail_as(error, ERROR_SCHEMA);
        add_files(contract, schema_files(contract->schema));
        contract->checks |= CHECK_BIT(CHECK_SCHEMA);
    }
    if (options->rules) {
        RulesOptions rules = {.path = options->rules,
                              .text = options->rules_text,
                              .cancel = options->cancel,
                              .no_commands = options->no_commands,
                              .no_databases = options->no_databases,
                              .schema = contract->schema,
                              .has_requests = options->requests != NULL,
                              .only_examples = options->only_check};
        if (!(contract->rules = rules_load(&rules, &options->log, error)))
            return fail_as(error, ERROR_RULES);
        add_files(contract, rules_files(contract->rules));
        contract->checks |= CHECK_BIT(CHECK_RULES);
    }
    if (options->requests) {
        if (!(contract->requests =
                  requests_load(options->requests, options->id_pointer, options->redact, error)))
            return false;
        file_list_add(&contract->files, options->requests, &contract->arena);
        contract->requests_path = options->requests;
    }
    return true;
}

static JsonTypes root_types_of(const Contract *contract) {
    if (contract->selection == SELECT_BY_TAG)
        return schema_set_root_types(&contract->set);
    if (contract->selection) /* a list of calls, or one */
        return JSON_TYPE_BIT(JSON_ARRAY) | JSON_TYPE_BIT(JSON_OBJECT);
    return contract->schema ? schema_root_types(contract->schema) : JSON_ANY_TYPE;
}

static Text fingerprint_of(Contract *contract, const ContractOptions *options) {
    Buffer terms = buffer_in(&contract->arena);
    buffer_add_byte(&terms, '{');
    json_put_count(&terms, "schema", contract->schema ? schema_fingerprint(contract->schema) : 0);
    json_put_count(&terms, "rules", contract->rules ? rules_fingerprint(contract->rules) : 0);
    json_put_boolean(&terms, "duplicate-keys", options->allow_duplicate_keys);
    json_put_string(&terms, "provider", text_of(options->provider));
    json_put_string(&terms, "payload", options->payload_pointer);
    json_put_string(&terms, "id", options->id_pointer);
    json_put_string(&terms, "stop", options->stop_pointer);
    json_put_boolean(&terms, "requests", options->requests != NULL);
    json_put_count(&terms, "repair", contract->repairs);
    json_put_count(&terms, "max-line", contract->max_line);
    json_put_count(&terms, "max-depth", contract->max_depth);
    json_put_count(&terms, "max-errors", contract->max_errors);
    if (framing_frame(options->framing) != FRAME_LINES)
        json_put_count(&terms, "frame", framing_frame(options->framing));
    json_put_string(&terms, "each", options->framing.each);
    json_put_string(&terms, "unique", contract->unique_pointer);
    if (contract->selection)
        json_put_count(&terms, "schemas", schema_set_fingerprint(&contract->set));
    json_put_string(&terms, "tag", contract->tag_pointer);
    return arena_printf(&contract->arena, "%016" PRIx64,
                        (uint64_t)XXH3_64bits(terms.data, terms.length));
}

Contract *contract_load(const ContractOptions *options, Error *error) {
    Contract *contract = NEW(Contract);
    contract->unique_pointer = options->unique_pointer;
    contract->checks |= options->schema.strict ? CHECK_BIT(CHECK_STRICT) : 0;
    contract->checks |= options->unique_pointer.data ? CHECK_BIT(CHECK_UNIQUE) : 0;
    contract->checks |= options->tag_pointer.data ? CHECK_BIT(CHECK_TAG) : 0;
    contract->checks |= options->tools ? CHECK_BIT(CHECK_TOOLS) : 0;
    if (!contract_set_limits(contract, options, error) || !check_options(options, error) ||
        !load_files(contract, options, error) ||
        !contract_plan_decoding(contract, options, root_types_of(contract), error)) {
        contract_free(contract);
        return NULL;
    }
    contract->fingerprint = fingerprint_of(contract, options);
    return contract;
}

void contract_free(Contract *contract) {
    if (!contract)
        return;
    schema_free(contract->schema);
    schema_set_free(&contract->set);
    rules_free(contract->rules);
    requests_free(contract->requests);
    arena_free(&contract->arena);
    free(contract);
}

bool contract_changes_values(const Contract *contract) {
    return contract->repairs || (contract->rules && rules_have_fill(contract->rules));
}

static bool knows_name(const void *context, Text name) {
    const Contract *contract = context;
    if (contract->payload.wants_calls && (text_is(name, "name") || text_is(name, "arguments")))
        return true;
    return (contract->schema && schema_names_member(contract->schema, name)) ||
           schema_set_names_member(&contract->set, name) ||
           (contract->rules && rules_name_member(contract->rules, name));
}

KnownNames contract_names(const Contract *contract) {
    return (KnownNames){knows_name, contract};
}
