/* Options, and the contract that is made of them. */
#include "base/memory.h"
#include "library/handles.h"

/* What a program's 8 MiB leaves, less a margin, so that a usual main thread is enough. */
enum { LOADING_STACK_SIZE = 7 << 20 };

/* The settings are kept as they came, so that each contract can have a copy of its own. */
struct jlsift_options {
    LibrarySetting *items;
    size_t count;
    TextList warnings;
    jlsift_status status;
    Error error;
    Arena arena;
};

typedef struct {
    jlsift_options *options;
    LibrarySetting setting;
    jlsift_contract *contract;
} OptionsCall;

const char *jlsift_version(void) {
    return PACKAGE_VERSION;
}

jlsift_options *jlsift_options_new(void) {
    return calloc(1, sizeof(jlsift_options));
}

void jlsift_options_free(jlsift_options *options) {
    if (options)
        arena_free(&options->arena);
    free(options);
}

static void run_out_of_memory(void *handle) {
    jlsift_options *options = handle;
    arena_free(&options->arena);
    *options = (jlsift_options){.status = JLSIFT_NO_MEMORY};
}

static jlsift_status call_with_options(void (*work)(void *), OptionsCall *call,
                                       size_t stack_needed) {
    jlsift_options *options = call->options;
    if (!options)
        return JLSIFT_NO_MEMORY;
    SpareStack stack = {0};
    if (options->status == JLSIFT_OK)
        library_call(&(LibraryCall){work, call, run_out_of_memory, options, &stack, stack_needed});
    spare_stack_free(&stack);
    return options->status;
}

static void add_setting(void *context) {
    const OptionsCall *call = context;
    jlsift_options *options = call->options;
    Arena trial = {0};
    if (!settings_apply(&(LibrarySettings){0}, &call->setting, &trial, &options->error))
        options->status = JLSIFT_BAD_OPTION;
    arena_free(&trial);
    LibrarySetting copy = {arena_copy(&options->arena, text_of(call->setting.name)).data,
                           arena_copy_if_present(&options->arena, call->setting.value),
                           call->setting.is_text};
    *ARENA_PUSH(&options->arena, options->items, options->count) = copy;
}

jlsift_status jlsift_options_set(jlsift_options *options, const char *name, const char *value) {
    return call_with_options(add_setting, &(OptionsCall){options, {name, text_of(value)}}, 0);
}

jlsift_status jlsift_options_set_text(jlsift_options *options, const char *name, const char *text,
                                      size_t length) {
    LibrarySetting setting = {name, text ? (Text){text, length} : TEXT(""), .is_text = true};
    return call_with_options(add_setting, &(OptionsCall){options, setting}, 0);
}

const char *jlsift_options_error(const jlsift_options *options) {
    if (!options || options->status == JLSIFT_NO_MEMORY)
        return "out of memory";
    return options->status == JLSIFT_OK ? "" : options->error.message;
}

const char *jlsift_options_warning(const jlsift_options *options, size_t index) {
    return options && index < options->warnings.count ? options->warnings.items[index].data : NULL;
}

static void keep_warning(void *context, bool is_warning, const char *message) {
    jlsift_options *options = ((jlsift_contract *)context)->loading;
    if (options && is_warning)
        text_list_add(&options->warnings, arena_copy(&options->arena, text_of(message)),
                      &options->arena);
}

static jlsift_status status_of(ErrorCode code) {
    switch (code) {
    case ERROR_SCHEMA:
        return JLSIFT_BAD_SCHEMA;
    case ERROR_RULES:
        return JLSIFT_BAD_RULES;
    case ERROR_UNREADABLE:
    case ERROR_SYSTEM:
        return JLSIFT_UNREADABLE;
    default:
        return JLSIFT_BAD_OPTION;
    }
}

static bool load(jlsift_contract *contract, const jlsift_options *options, Error *error) {
    LibrarySettings *settings = &contract->settings;
    for (size_t i = 0; i < options->count; i++)
        if (!settings_apply(settings, &options->items[i], &contract->arena, error))
            return false;
    settings->contract.log = (Log){keep_warning, contract};
    if (!settings_finish(settings, error) ||
        !(contract->core = contract_load(&settings->contract, error)))
        return false;
    settings->kept = retry_list_kept(&settings->kept, contract->core, &contract->arena);
    return true;
}

static void compile(void *context) {
    OptionsCall *call = context;
    jlsift_options *options = call->options;
    jlsift_contract *contract = NEW(jlsift_contract);
    options->warnings = (TextList){0};
    contract->loading = options;
    if (load(contract, options, &options->error)) {
        contract->loading = NULL;
        call->contract = contract;
    } else {
        options->status = status_of(options->error.code);
        jlsift_contract_free(contract);
    }
}

jlsift_status jlsift_contract_new(jlsift_options *options, jlsift_contract **contract) {
    OptionsCall call = {options};
    jlsift_status status = call_with_options(compile, &call, LOADING_STACK_SIZE);
    *contract = call.contract;
    return status;
}

void jlsift_contract_free(jlsift_contract *contract) {
    if (!contract)
        return;
    contract_free(contract->core);
    arena_free(&contract->arena);
    free(contract);
}
