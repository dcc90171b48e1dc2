#include "report/notes.h"

#include "base/calendar.h"
#include "display/numbers.h"
#include "report/words.h"

static void add_clause(Buffer *out, const char *name, Text value) {
    buffer_printf(out, "%s%s", out->length ? ", " : "", name);
    buffer_add(out, value);
}

static void add_list(Buffer *out, const char *name, const TextList *list) {
    for (size_t i = 0; i < list->count; i++)
        add_clause(out, name, list->items[i]);
}

/* A bound that is midnight is written as the day that it takes in. */
static Text period_in_words(const Figures *figures, Arena *arena) {
    const Selection *selection = figures->aggregate->selection;
    Timeline seen = figures_times_seen(figures);
    Text from = seen.dated ? format_day(seen.first, arena) : NO_TEXT;
    Text to = seen.dated ? format_day(seen.last, arena) : NO_TEXT;
    int64_t since = selection->since, end = selection_end(selection);
    if (since != NO_TIME)
        from = since % SECONDS_PER_DAY ? format_minute(since, arena) : format_day(since, arena);
    if (selection->until != NO_TIME ||
        (since != NO_TIME && end > since && (!seen.dated || seen.last <= end)))
        to = end % SECONDS_PER_DAY ? format_minute(end, arena) : format_day(end - 1, arena);
    if (!to.data || text_equal(from, to))
        return from;
    return arena_printf(arena, "%.*s to %.*s", TEXT_ARG(from.data ? from : TEXT("up")),
                        TEXT_ARG(to));
}

Text scope_in_words(const Figures *figures, Arena *arena) {
    const Selection *selection = figures->aggregate->selection;
    Buffer out = buffer_in(arena);
    buffer_add(&out, period_in_words(figures, arena));
    if (selection->accepted)
        add_clause(&out, "open letters only", NO_TEXT);
    if (figures->aggregate->redact && selection->ids.count)
        add_clause(&out, counted(selection->ids.count, "id", "ids", arena), NO_TEXT);
    else
        add_list(&out, "id ", &selection->ids);
    add_list(&out, "source ", &selection->sources);
    add_list(&out, "schema ", &selection->schemas);
    add_list(&out, "reason ", &selection->reasons);
    add_list(&out, "rule ", &selection->rules);
    add_list(&out, "path ", &selection->paths);
    for (size_t i = 0; i < selection->label_count; i++) {
        add_clause(&out, "", selection->labels[i].key);
        buffer_printf(&out, "=%.*s", TEXT_ARG(selection->labels[i].value));
    }
    return buffer_text(&out);
}

typedef struct {
    TextList list;
    Arena *arena;
} Notes;

static PRINTF_LIKE(2, 3) void note(Notes *notes, const char *format, ...) {
    Buffer text = buffer_in(notes->arena);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    text_list_add(&notes->list, buffer_text(&text), notes->arena);
}

static void note_totals(Notes *notes, const Figures *figures) {
    const Aggregate *aggregate = figures->aggregate;
    uint64_t recorded = count_table_bad_lines(&aggregate->records),
             summarised = count_table_bad_lines(&aggregate->summaries);
    if (!figures->totals && figures->lacks_skipped_lines)
        note(notes, "There are no rates: the summaries count no line.");
    else if (!figures->totals && selection_names_lines(aggregate->selection))
        note(notes, "There are no rates: summaries do not count lines by id or by source.");
    else if (!figures->totals && figures->reading.summaries)
        note(notes, "There are no rates: no summary of a first run is within the selection.");
    else if (!figures->totals)
        note(notes, "To see rates, also give the runs' summaries (jlsift --summary).");
    else if (figures->totals == &aggregate->records)
        note(notes, "There is no summary, so the totals are those of the records.");
    else if (figures->listed == &aggregate->summaries)
        note(notes, "These are the summaries' counts. For examples, name the letters too.");
    else if (recorded != summarised)
        note(notes,
             "The summaries count %s, and the files hold %s. A rerun, or a file left out, does "
             "that. The funnel and the rates are the summaries' own.",
             counted(summarised, "bad line", "bad lines", notes->arena),
             counted(recorded, "letter", "letters", notes->arena));
    if (figures->listed == &aggregate->summaries && figures->audit.count)
        note(notes, "Summaries count a repair even where the line was then rejected.");
    if (figures->listed == &aggregate->summaries && selection_names_rules(aggregate->selection))
        note(notes, "Summaries cannot narrow the number of letters by rule, path or schema; only "
                    "the list of causes is narrowed.");
}

static void note_reruns(Notes *notes, const char *name, const RerunCounts *reruns) {
    if (reruns->runs)
        note(notes, "%s accepted %s of %s, which the totals do not count again.", name,
             format_count(reruns->accepted, notes->arena).data,
             counted(reruns->tried, "letter", "letters", notes->arena));
}

static void note_comparison(Notes *notes, const Figures *figures) {
    const PeriodPair *comparison = &figures->comparison;
    if (!comparison->possible)
        return;
    note(notes,
         "\"New\", \"growing\" and \"gone\" compare the period from %s with the one before, "
         "from %s. Times are in UTC.",
         format_minute(comparison->later, notes->arena).data,
         format_minute(comparison->earlier, notes->arena).data);
}

static bool shares_overlap(const CauseList *causes) {
    uint64_t sum = 0;
    for (size_t i = 0; i < causes->count; i++)
        sum += causes->items[i].all.count;
    return sum > causes->records;
}

/* Whether any record or summary is in the period, with the labels, and with a selected cause. */
static bool selects_something(const Figures *figures) {
    const Selection *selection = figures->aggregate->selection;
    if (selection_names_causes(selection))
        return figures->causes.count || figures->audit.count || figures->progress.mended;
    return figures->listed->lines.selected || figures->totals;
}

Text failures_in_words(const RunFaults *faults, Arena *arena) {
    if (!faults->failed)
        return NO_TEXT;
    const uint64_t *counts = faults->counts;
    Buffer kinds = buffer_in(arena);
    for (InputFault fault = 0; fault < FAULT_WITHHELD; fault++)
        if (counts[fault])
            add_clause(&kinds, "",
                       arena_printf(arena, "%s %s", format_count(counts[fault], arena).data,
                                    input_fault_names[fault]));
    bool lacks_lines = kinds.length;
    if (counts[FAULT_WITHHELD])
        add_clause(&kinds, "",
                   arena_printf(arena, "%s with no output written",
                                format_count(counts[FAULT_WITHHELD], arena).data));
    if (counts[FAULT_STALE])
        add_clause(&kinds, "",
                   arena_printf(arena, "%s with a stale output left in place",
                                format_count(counts[FAULT_STALE], arena).data));
    return arena_printf(arena, "%s of %s failed: %.*s.%s", format_count(faults->failed, arena).data,
                        counted(faults->inputs, "input", "inputs", arena),
                        TEXT_ARG(buffer_text(&kinds)),
                        lacks_lines ? " The figures count only the lines that could be read." : "");
}

static void note_unfinished(Notes *notes, const RunFaults *faults) {
    const char *runs = counted(faults->unfinished_runs, "run", "runs", notes->arena);
    if (faults->last_unfinished == NO_TIME)
        note(notes, "%s did not finish.", runs);
    else
        note(notes, "%s did not finish. %s started at %s.", runs,
             faults->unfinished_runs == 1 ? "It" : "The last",
             format_minute(faults->last_unfinished, notes->arena).data);
}

TextList cautions_on(const Figures *figures, Arena *arena) {
    const Aggregate *aggregate = figures->aggregate;
    const ReadCounts *reading = &figures->reading;
    Notes notes = {.arena = arena};
    if (aggregate->faults.unfinished_runs)
        note_unfinished(&notes, &aggregate->faults);
    if (aggregate->faults.degraded_runs)
        note(&notes,
             "%s ended with exit status 3, though no input failed. Look for the cause in what "
             "jlsift wrote to standard error.",
             counted(aggregate->faults.degraded_runs, "run", "runs", arena));
    if (aggregate->selection->ids.count && aggregate->without_id)
        note(&notes, "%s", without_id_in_words(aggregate->without_id, arena).data);
    if (figures->lacks_skipped_lines)
        note(&notes,
             "The runs skipped %s as up to date, and their summaries count no line of a skipped "
             "input. For a true funnel and rates, also give the earlier runs' summaries.",
             counted(aggregate->faults.skipped, "input", "inputs", arena));
    if (reading->status != STATUS_OK)
        note(&notes, "Some input could not be read, so these figures may be too low.");
    if (reading->torn && !reading->records && !reading->summaries)
        note(&notes, "No line is a record. Name the files of jlsift's -r, -d, --audit and "
                     "--summary, or the output of --all.");
    if (reading->torn)
        note(&notes, "Skipped %s.", counted(reading->torn, "torn line", "torn lines", arena));
    if (aggregate->undated)
        note(&notes, "The time of %s is not in RFC 3339 form; no day or period counts such lines.",
             counted(aggregate->undated, "line", "lines", arena));
    if (reading->records && !selects_something(figures))
        note(&notes, "The files hold %s, and none is within the selection.",
             counted(reading->records, "record", "records", arena));
    if (aggregate->groups.count == 1 && map_find(&aggregate->groups, NO_GROUP_VALUE))
        note(&notes, "No record has the label \"%.*s\"; see jlsift's --label and --carry.",
             TEXT_ARG(aggregate->by));
    return notes.list;
}

static bool lacks_group_rates(const Figures *figures) {
    for (size_t i = 0; i < figures->group_count; i++)
        if (figures->groups[i].value.data && !figures->groups[i].letters.rate.lines)
            return figures->letters.rate.lines;
    return false;
}

static void note_commands(Notes *notes, const Figures *figures) {
    const Commands *commands = &figures->aggregate->commands;
    bool has_any = false, lacks_contract = false, mixes_contracts = false;
    for (size_t i = 0; i < figures->causes.count; i++) {
        has_any |= figures->causes.items[i].commands.select.data != NULL;
        lacks_contract |= figures->causes.items[i].commands.lacks_contract;
        mixes_contracts |= figures->causes.items[i].commands.mixes_contracts;
    }
    if (!has_any)
        return;
    note(notes, "Run the commands in the folder where this report was made. A replay appends to "
                "mended.jsonl "
                "and still-bad.jsonl; to see what is left, add mended.jsonl and --open to this "
                "report's command.");
    if (commands->preamble.data)
        note(notes, "The commands need the one that names the files, which starts with \"set\", to "
                    "run first.");
    if (commands->reads_pipe)
        note(notes,
             "Letters came through a pipe, so the commands need them on standard input again.");
    if (lacks_contract)
        note(notes, "No summary says which options the letters were checked with, so set CONTRACT "
                    "to them before a "
                    "replay, as in CONTRACT='-s schema.json'.");
    if (mixes_contracts)
        note(notes,
             "Some causes have letters that were checked with different contracts, and one job's "
             "schema may accept another's bad lines. Where a replay asks for CONTRACT, pick one "
             "job's letters with --source or --label, and set it to that job's options.");
    if (shares_overlap(&figures->causes))
        note(notes, "A letter with several faults is replayed by the command of each, so its key "
                    "may repeat in mended.jsonl. Load each key once.");
}

static void note_drift(Notes *notes, const DriftList *drift) {
    if (drift->was_counted && !drift->was_compared)
        note(notes, "To see which members are new or gone, also give an earlier day's summary of "
                    "jlsift --drift.");
    else if (drift->was_counted && !drift->count)
        note(notes, "No member of the records is new, gone or much rarer.");
    if (drift->is_cut)
        note(notes, "Some runs had more members than a summary lists, so drift on their days may "
                    "be missed.");
}

TextList notes_on(const Figures *figures, Arena *arena) {
    const Aggregate *aggregate = figures->aggregate;
    Notes notes = {.arena = arena};
    if (aggregate->repeats)
        note(&notes, "Skipped %s with a key seen before.",
             counted(aggregate->repeats, "record", "records", arena));
    note_totals(&notes, figures);
    if (lacks_group_rates(figures))
        note(&notes,
             "The summaries do not count lines by %.*s. For those rates, give each run that "
             "--label, or report on the output of jlsift --all.",
             TEXT_ARG(aggregate->by));
    note_reruns(&notes, "Replay", &aggregate->replays);
    note_reruns(&notes, "Retry", &aggregate->retries);
    if (figures->progress.is_estimate)
        note(&notes, "Summaries of replay and retry do not say which letters were mended. To see "
                     "which are open, name those runs' accepted records too, and give --open.");
    if (figures->progress.is_bound)
        note(&notes, "A line that two runs of replay or retry accepted is in both their summaries, "
                     "so fewer lines may be mended than they count.");
    note_commands(&notes, figures);
    note_drift(&notes, &figures->drift);
    if (shares_overlap(&figures->causes))
        note(&notes, "A letter with several faults counts under each, so shares add up to more "
                     "than 100%%.");
    note_comparison(&notes, figures);
    if (aggregate->redact)
        note(&notes, "Records' text, values, ids and messages are left out.");
    return notes.list;
}
