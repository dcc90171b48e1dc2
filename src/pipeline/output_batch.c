#include "pipeline/output_batch.h"

#include "judge/stamp.h"
#include "pipeline/describe.h"
#include "json/pointer.h"
#include "json/skim.h"

static void stamp(Record *record, const Routes *routes, Arena *arena) {
    const Labels *carried = &routes->options->carried;
    stamp_record(record, routes->contract, arena);
    labels_set_all(&record->labels, &routes->options->labels, arena);
    for (size_t i = 0; i < carried->count; i++) {
        const Json *value = pointer_get(record->judgement.line, json_text(carried->items[i].value));
        if (value)
            labels_set(&record->labels, carried->items[i].key, value, arena);
    }
}

static void add_line(Buffer *out, Text text) {
    char *to = buffer_reserve(out, text.length);
    memcpy(to, text.data, text.length);
    to[text.length] = '\n';
    out->length += text.length + 1;
}

static void add_raw(Buffer *out, const Record *record) {
    Text text = text_skip_bom(record->raw);
    if (record->frame == FRAME_VALUES &&
        (memchr(text.data, '\n', text.length) || memchr(text.data, '\r', text.length))) {
        skim_add_tokens(out, text);
        buffer_add_byte(out, '\n');
    } else {
        add_line(out, text);
    }
}

static void add_value(Buffer *out, const Judgement *judgement) {
    record_write_value(out, judgement);
    buffer_add_byte(out, '\n');
}

static void add_accepted(OutputBatch *output, const Routes *routes, Record *record, Arena *arena) {
    const Judgement *judgement = &record->judgement;
    Buffer *out = &output->bytes[ACCEPTED_SINK];
    bool audited = routes->audit_sink != NO_SINK &&
                   (judgement->repairs.kinds || judgement->warnings.first || record->retries.count);
    if (audited || routes->emit == EMIT_RECORD)
        stamp(record, routes, arena);
    if (audited)
        record_write(&output->bytes[routes->audit_sink], record, false);

    bool is_the_line = judgement->value == judgement->line && !judgement->repairs.kinds;
    if (routes->emit == EMIT_RECORD)
        record_write(out, record, false);
    else if (routes->emit == EMIT_LINE || is_the_line)
        add_raw(out, record);
    else
        add_value(out, judgement);
}

/* Counts a letter, and describes it if it has no stream. Returns that stream's bytes, or NULL. */
static Buffer *route_letter(OutputBatch *output, const Routes *routes, const Record *letter,
                            Arena *arena) {
    const Judgement *shown = &letter->judgement;
    Judgement redacted;
    if (routes->options->redact) {
        redacted = *shown;
        redacted.errors = findings_redact(&shown->errors, contract_names(routes->contract), arena);
        shown = &redacted;
    }
    summary_count(&output->summary, shown);
    int sink = routes->sink_of[record_verdict(letter)];
    if (sink != NO_SINK)
        return &output->bytes[sink];
    describe_record(&output->descriptions, letter, &shown->errors);
    return NULL;
}

void output_batch_add(OutputBatch *output, const Routes *routes, Record *record, Arena *arena) {
    if (record->judgement.outage)
        map_put(&output->outages, text_of(record->judgement.outage));
    if (record->judgement.reason == REASON_NONE) {
        summary_count(&output->summary, &record->judgement);
        add_accepted(output, routes, record, arena);
        return;
    }
    output->cut_a_line |= record->raw_partial;
    Buffer *out = route_letter(output, routes, record, arena);
    if (out) {
        stamp(record, routes, arena);
        record_write(out, record, routes->options->all);
    }
}

void output_batch_pass_on(OutputBatch *output, const Routes *routes, const Record *record,
                          Text text, Arena *arena) {
    if (record->judgement.reason != REASON_NONE) {
        Buffer *out = route_letter(output, routes, record, arena);
        if (out)
            add_line(out, text);
        return;
    }
    summary_count(&output->summary, &record->judgement);
    if (routes->emit == EMIT_RECORD || !record->judgement.value)
        add_line(&output->bytes[ACCEPTED_SINK], text);
    else
        add_value(&output->bytes[ACCEPTED_SINK], &record->judgement);
}

void output_batch_count_line(OutputBatch *output, Tally tally) {
    output->summary.tallies[tally]++;
    output->summary.tallies[TALLY_LINES] += tally != TALLY_SKIPPED;
}

void output_batch_seal(OutputBatch *output, const Routes *routes) {
    codec_encode_piece(routes->codec, buffer_text(&output->bytes[ACCEPTED_SINK]), &output->encoded);
}

void output_batch_clear(OutputBatch *output) {
    for (size_t sink = 0; sink < MOST_SINKS; sink++)
        buffer_clear(&output->bytes[sink]);
    encoded_piece_clear(&output->encoded);
    buffer_clear(&output->descriptions);
    map_free(&output->outages);
    summary_free(&output->summary);
    output->cut_a_line = false;
}

void output_batch_free(OutputBatch *output) {
    output_batch_clear(output);
    for (size_t sink = 0; sink < MOST_SINKS; sink++)
        buffer_free(&output->bytes[sink]);
    encoded_piece_free(&output->encoded);
    buffer_free(&output->descriptions);
}
