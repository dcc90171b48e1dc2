#include "report/commands.h"

#include <sys/stat.h>

#include "base/calendar.h"
#include "base/terminal.h"

enum { LONGEST_OPERANDS = 300, MOST_CONTRACTS = 1000 };

static bool needs_no_quotes(Text word) {
    for (size_t i = 0; i < word.length; i++) {
        char c = word.data[i];
        if (!is_letter(c) && !is_digit(c) && !(c && strchr(i ? "_-./:,+@=" : "_-./", c)))
            return false;
    }
    return word.length > 0;
}

static bool shows_as_it_is(Text word) {
    Buffer shown = {0};
    terminal_add(&shown, word);
    bool same = text_equal(buffer_text(&shown), word);
    buffer_free(&shown);
    return same;
}

/* Appends a space and the word. What would not show is spelled in octal, as bash and zsh read it.
 */
static void add_word(Buffer *out, Text word) {
    buffer_add_byte(out, ' ');
    if (needs_no_quotes(word)) {
        buffer_add(out, word);
        return;
    }
    bool is_spelled = !shows_as_it_is(word);
    buffer_add_string(out, is_spelled ? "$'" : "'");
    for (size_t i = 0; i < word.length; i++) {
        unsigned char c = (unsigned char)word.data[i];
        if (is_spelled && (c < ' ' || c > '~' || c == '\'' || c == '\\'))
            buffer_printf(out, "\\%03o", c);
        else if (c == '\'')
            buffer_add_string(out, "'\\''");
        else
            buffer_add_byte(out, (char)c);
    }
    buffer_add_byte(out, '\'');
}

/* A value that starts with a dash could be taken for an option, so it is joined to its own. */
static void add_option(Buffer *out, const char *name, Text value) {
    buffer_printf(out, " --%s", name);
    size_t space = out->length;
    add_word(out, value);
    if (text_starts_with(value, TEXT("-")))
        out->data[space] = '=';
}

static void add_options(Buffer *out, const char *name, const TextList *values) {
    for (size_t i = 0; i < values->count; i++)
        add_option(out, name, values->items[i]);
}

void commands_add_file(Commands *commands, const char *path) {
    if (path != commands->last_file)
        map_put(&commands->files, text_of(path));
    commands->last_file = path;
}

void commands_add_summary(Commands *commands, const Summary *summary) {
    Map *contracts = &commands->contracts;
    if (!summary->options.count ||
        (contracts->count == MOST_CONTRACTS && !map_find(contracts, summary->contract)))
        return;
    MapEntry *entry = map_put(contracts, summary->contract);
    if (!entry->value) {
        entry->value = ARENA_NEW(&commands->arena, Buffer);
        *(Buffer *)entry->value = buffer_in(&commands->arena);
    }
    Buffer *options = entry->value;
    options->length = 0;
    for (size_t i = 0; i < summary->options.count; i++)
        add_word(options, summary->options.items[i]);
}

static bool is_lasting_file(Text path) {
    struct stat status;
    return !text_starts_with(path, TEXT("/dev/fd/")) && !text_is(path, "/dev/stdin") &&
           !file_is_standard(path.data) && stat(path.data, &status) == 0 && S_ISREG(status.st_mode);
}

static void prepare_operands(Commands *commands) {
    Arena *arena = &commands->arena;
    Buffer names = buffer_in(arena);
    for (size_t i = 0; i < commands->files.count; i++) {
        Text path = commands->files.entries[i].key;
        if (is_lasting_file(path))
            add_word(&names, path.data[0] == '-' ? arena_printf(arena, "./%s", path.data) : path);
        else
            commands->reads_pipe = true;
    }
    if (commands->reads_pipe)
        add_word(&names, TEXT("-"));
    commands->operands = buffer_text(&names);
    if (names.length > LONGEST_OPERANDS) {
        commands->preamble = arena_printf(arena, "set --%.*s", TEXT_ARG(commands->operands));
        commands->operands = TEXT(" \"${@:?}\"");
    }
}

void commands_prepare(Commands *commands, const Selection *selection, bool redact) {
    Arena *arena = &commands->arena;
    Buffer out = buffer_in(arena);
    if (selection->accepted)
        buffer_add_string(&out, " --open");
    /* A span such as 7d would mean other letters tomorrow. */
    if (selection->since != NO_TIME)
        add_option(&out, "since",
                   selection->since % SECONDS_PER_DAY ? format_time(selection->since, arena)
                                                      : format_day(selection->since, arena));
    if (selection->until != NO_TIME)
        add_option(&out, "until",
                   selection->until % SECONDS_PER_DAY ? format_time(selection->until, arena)
                                                      : format_day(selection->until - 1, arena));
    for (const WantedLabel *label = selection->labels;
         label && label < selection->labels + selection->label_count; label++)
        add_option(&out, "label",
                   arena_printf(arena, "%.*s=%.*s", TEXT_ARG(label->key), TEXT_ARG(label->value)));
    add_options(&out, "source", &selection->sources);
    commands->hides_ids = redact && selection->ids.count;
    if (!redact)
        add_options(&out, "id", &selection->ids);
    commands->selection = buffer_text(&out);
    prepare_operands(commands);
}

/* Returns whether the option tells this name from all others. */
static bool add_name(Buffer *out, const char *option, Text name) {
    bool can_be_typed = name.data && name.length <= LONGEST_NAME && !text_find(name, TEXT("\0"));
    if (can_be_typed)
        add_option(out, option, name);
    return can_be_typed || !name.data;
}

static Text replay_of(Text select, Text contract, Text repair, Arena *arena) {
    return arena_printf(
        arena,
        "%.*s | jlsift --replay%.*s%s%.*s -r still-bad.jsonl -d still-bad.jsonl >>mended.jsonl",
        TEXT_ARG(select), TEXT_ARG(contract), repair.data ? " " : "", TEXT_ARG(repair));
}

/* Absent if no summary gives them. */
static Text options_of(const Commands *commands, Text fingerprint) {
    const MapEntry *known = map_find(&commands->contracts, fingerprint);
    return known ? buffer_text(known->value) : NO_TEXT;
}

/* One job's schema may accept what another's rightly rejected. Fingerprints with the same options
 * are one job's, before and after an edit. */
static bool mixes_contracts(const Commands *commands, const TextList *fingerprints) {
    Text first = options_of(commands, fingerprints->items[0]);
    for (size_t i = 1; i < fingerprints->count; i++)
        if (!first.data || !text_equal(first, options_of(commands, fingerprints->items[i])))
            return true;
    return fingerprints->count == CONTRACTS_KEPT;
}

CauseCommands commands_for(const Commands *commands, const CountTable *table,
                           const CauseEntry *cause, Text repair, Arena *arena) {
    const CauseName *name = &cause->name;
    const CauseDetails *details = &cause->details;
    if (name->reason == REASON_NONE || !details->example_count)
        return (CauseCommands){0};
    Buffer select = buffer_in(arena);
    buffer_printf(&select, "jlsift-report --letters%.*s", TEXT_ARG(commands->selection));
    add_option(&select, "reason", cause_reason(name));
    bool is_exact = !commands->hides_ids && !details->hides_path && !name->pooled &&
                    !count_table_has_narrower_cause(table, name);
    is_exact &= add_name(&select, "schema", name->schema);
    is_exact &= add_name(&select, "rule", name->rule);
    is_exact &= details->hides_path || add_name(&select, "path", name->path);
    buffer_add(&select, commands->operands);

    Text options = options_of(commands, details->contracts.items[0]);
    bool is_mixed = mixes_contracts(commands, &details->contracts);
    bool lacks_contract = is_mixed || (!options.data && details->checks);
    Text replay = replay_of(buffer_text(&select), lacks_contract ? TEXT(" ${CONTRACT:?}") : options,
                            repair, arena);
    return (CauseCommands){.select = buffer_text(&select),
                           .replay = replay,
                           .selects_more = !is_exact,
                           .lacks_contract = lacks_contract && !is_mixed,
                           .mixes_contracts = is_mixed};
}

Text command_for_id(const Commands *commands, Arena *arena) {
    return arena_printf(arena, "jlsift-report --letters --id ID%.*s", TEXT_ARG(commands->operands));
}

void commands_free(Commands *commands) {
    map_free(&commands->files);
    map_free(&commands->contracts);
    arena_free(&commands->arena);
}
