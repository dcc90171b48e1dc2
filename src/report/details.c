#include "report/details.h"

#include "report/locate.h"
#include "json/write.h"

enum { LONGEST_VALUE = 200, LONGEST_ID = 80, LONGEST_TEXT = 400 };

/* Each fault's place is searched for anew. A long line with many has only the first ones marked. */
enum { MOST_SEARCHED = 16 << 20 };

/* An object that --payload names, such as an event's data, is no sign of a model. */
static bool is_answer(StudiedRecord *studied, const Finding *finding) {
    const Record *record = &studied->item->record;
    const Judgement *judgement = &record->judgement;
    if (!studied->was_studied)
        studied->is_answer = judgement->model.data || judgement->usage.has_input ||
                             judgement->usage.has_output || record->retries.count ||
                             finding_is(finding, CAUSE_SEVERAL_ANSWERS) ||
                             judgement->payload_text.data ||
                             payload_was_text(record, finding, studied->parser, studied->scratch);
    studied->was_studied = true;
    return studied->is_answer;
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

static void quote(Example *example, StudiedRecord *studied, const Finding *finding, Arena *arena) {
    const RecordItem *item = studied->item;
    const Json *id = item->record.judgement.id;
    bool shortened;
    if (id)
        example->id = arena_copy(arena, json_abridge(id, LONGEST_ID, &shortened, studied->scratch));
    example->message = abbreviate(finding->message, LONGEST_TEXT, arena);
    Excerpt excerpt = {.before = item->record.raw};
    if (studied->searched < MOST_SEARCHED)
        excerpt = excerpt_find(&item->record, finding, studied->parser, studied->scratch);
    studied->searched += item->line.raw.length;
    example->excerpt = excerpt_narrow(excerpt, LONGEST_TEXT, arena);
}

static void count(CauseDetails *details, StudiedRecord *studied, const Finding *finding) {
    const Record *record = &studied->item->record;
    bool critical = judgement_is_critical(&record->judgement);
    details->critical += critical;
    details->fragments += record->is_fragment;
    bool answer = is_answer(studied, finding);
    details->answers += answer;
    details->retryable += answer && !critical;
    details->in_answer_text += finding->layer == LAYER_PAYLOAD;
    details->stopped_normally += finding->got.data && (finding_is(finding, CAUSE_CUT_OFF) ||
                                                       finding_is(finding, CAUSE_NO_ANSWER));
    details->repairable += record->judgement.repairable != 0;
    details->repairs |= record->judgement.repairable;
    details->checks |= record->checks;
}

static void add_contract(TextList *contracts, Text contract, Arena *arena) {
    contract = contract.data ? text_clip(contract, LONGEST_ID) : TEXT("");
    if (contracts->count < CONTRACTS_KEPT && !text_list_has(contracts, contract))
        text_list_add(contracts, arena_copy(arena, contract), arena);
}

void details_add(CauseDetails *details, StudiedRecord *studied, const Finding *finding,
                 Arena *arena) {
    const RecordItem *item = studied->item;
    count(details, studied, finding);
    add_contract(&details->contracts, item->record.contract, arena);
    arena_reset(studied->scratch);
    bool fresh = !studied->redact && count_value(details, finding->got, studied->scratch, arena);
    Example *example = example_slot(details, fresh);
    if (example)
        *example = (Example){.source = abbreviate(item->record.source, LONGEST_TEXT, arena),
                             .line = item->record.line,
                             .is_repeat = !fresh};
    if (example && !studied->redact)
        quote(example, studied, finding, arena);
    arena_reset(studied->scratch);
}
