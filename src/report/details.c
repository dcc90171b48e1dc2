#include "report/details.h"

#include "report/locate.h"
#include "json/write.h"

enum { LONGEST_VALUE = 200, LONGEST_ID = 80, LONGEST_TEXT = 400 };

/* An object that --payload names, such as an event's data, is no sign of a model. */
static bool is_answer(const Record *record, const Finding *finding, Arena *scratch) {
    const Judgement *judgement = &record->judgement;
    return judgement->model.data || judgement->usage.has_input || judgement->usage.has_output ||
           record->retries.count || finding_is(finding, CAUSE_SEVERAL_ANSWERS) ||
           judgement->payload_text.data || payload_was_text(record, finding, scratch);
}

/* True if the value is new. */
static bool count_value(CauseDetails *details, Text got, Arena *scratch, Arena *arena) {
    if (got.length > LONGEST_VALUE)
        got = json_quote(abbreviate(got, LONGEST_VALUE, scratch), scratch);
    return got.data && top_values_add(&details->values, got, arena);
}

static Example *example_slot(CauseDetails *details, bool fresh) {
    if (details->example_count < EXAMPLES_KEPT)
        return &details->examples[details->example_count++];
    for (size_t i = EXAMPLES_KEPT; fresh && i-- > 0;)
        if (details->examples[i].is_repeat)
            return &details->examples[i];
    return NULL;
}

static void quote(Example *example, const RecordItem *item, const Finding *finding, Arena *arena) {
    const Json *id = item->record.judgement.id;
    bool shortened;
    if (id)
        example->id = arena_copy(arena, json_abridge(id, LONGEST_ID, &shortened, item->arena));
    example->message = abbreviate(finding->message, LONGEST_TEXT, arena);
    example->excerpt =
        excerpt_narrow(excerpt_find(&item->record, finding, item->arena), LONGEST_TEXT, arena);
}

void details_add(CauseDetails *details, const RecordItem *item, const Finding *finding, bool redact,
                 Arena *arena) {
    const Record *record = &item->record;
    bool critical = judgement_is_critical(&record->judgement);
    details->critical += critical;
    bool answer = is_answer(record, finding, item->arena);
    details->answers += answer;
    details->retryable += answer && !critical;
    details->in_answer_text += finding->layer == LAYER_PAYLOAD;
    details->stopped_normally += finding->got.data && (finding_is(finding, CAUSE_CUT_OFF) ||
                                                       finding_is(finding, CAUSE_NO_ANSWER));
    details->repairable += record->judgement.repairable != 0;
    details->repairs |= record->judgement.repairable;

    bool fresh = !redact && count_value(details, finding->got, item->arena, arena);
    Example *example = example_slot(details, fresh);
    if (!example)
        return;
    *example = (Example){.source = abbreviate(record->source, LONGEST_TEXT, arena),
                         .line = record->line,
                         .is_repeat = !fresh};
    if (!redact)
        quote(example, item, finding, arena);
}
