#include "retry/checker.h"

#include "judge/replay.h"
#include "provider/reply.h"
#include "retry/steps.h"
#include "json/pointer.h"
#include "json/write.h"

static FileList list_files(const RetryOptions *options, Arena *arena) {
    FileList files = {0};
    for (size_t i = 0; i < options->inputs.count; i++)
        file_list_add(&files, options->inputs.paths[i], arena);
    if (options->request.prompt)
        file_list_add(&files, options->request.prompt, arena);
    if (options->calls.read_batch)
        file_list_add(&files, options->calls.read_batch, arena);
    return files;
}

/* A misspelt pointer would pin or free nothing, and no run would show it. */
static void warn_of_unknown_names(const Contract *contract, const char *option,
                                  const TextList *pointers, Arena *arena) {
    KnownNames known = contract_names(contract);
    for (size_t i = 0; i < pointers->count; i++) {
        for (Text rest = pointers->items[i], token; pointer_next_token(&rest, &token);) {
            uint64_t index;
            Text name = pointer_unescape(token, arena);
            if (!pointer_is_wildcard(name) && !text_to_count(name, &index) &&
                !known.knows(known.context, name))
                diag_warn("%s %.*s: neither the schema nor a rule has a member \"%.*s\"", option,
                          TEXT_ARG(pointers->items[i]), TEXT_ARG(name));
        }
    }
}

bool checker_open(AnswerChecker *checker, const RetryOptions *options, const Contract *contract,
                  Error *error) {
    DecodeOptions decode = contract->payload.decode;
    bool wants_calls = contract->payload.wants_calls;
    *checker = (AnswerChecker){
        .options = options,
        .contract = contract,
        .prompt = {.kept = &checker->kept},
        .judge = judge_new(contract),
        .record_parser = contract_parser_new(contract, RECORD_DEEPEST),
        .value_parser = contract_parser_new(contract, contract->max_depth),
        .of_response = {.provider = provider_find("auto", error),
                        .decode = decode,
                        .wants_calls = wants_calls,
                        .calls_may_be_text = true},
        .of_retry = {.payload_pointer = TEXT("/text"),
                     .decode = decode,
                     .wants_calls = wants_calls},
    };
    checker->files = list_files(options, &checker->arena);
    checker->kept = retry_list_kept(&options->kept, contract, &checker->arena);
    warn_of_unknown_names(contract, "--keep", &options->kept, &checker->arena);
    warn_of_unknown_names(contract, "--free", &options->freed, &checker->arena);
    const char *wording = options->request.prompt;
    return wall_clock_init(&checker->clock, error) &&
           (!wording || prompt_load_wording(&checker->prompt, wording, &checker->arena, error));
}

void checker_close(AnswerChecker *checker) {
    judge_free(checker->judge);
    json_parser_free(checker->record_parser);
    json_parser_free(checker->value_parser);
    arena_free(&checker->arena);
}

static CheckedOutput judge_value(AnswerChecker *checker, const Record *letter, Judgement judgement,
                                 Arena *arena) {
    CheckedOutput checked = {{judgement.payload_text, judgement}, judgement.value};
    if (!judgement.payload_text.data && judgement.value)
        checked.failed.output = json_to_text(judgement.value, arena);
    RulesSubject subject = {&checked.failed.judgement,
                            letter_time(letter, wall_clock_now(&checker->clock))};
    judge_values(checker->judge, &subject, 1, arena);
    return checked;
}

static void find_response(AnswerChecker *checker, FailedOutput *failed, const Json *line,
                          const PayloadOptions *where, Arena *arena) {
    if (!line || !where->provider || where->payload_pointer.data || !failed->judgement.reason)
        return;
    Reply reply;
    reply_read(&reply, line, checker->value_parser, arena);
    failed->response = reply.shape ? reply.response : NULL;
    failed->is_call = retry_find_calls(&reply, arena).count;
}

CheckedOutput check_letter(AnswerChecker *checker, const Record *letter, Arena *arena) {
    Line line = letter_line(letter, checker->contract);
    Judgement judgement = {.prefill = letter->judgement.prefill};
    judgement_start(&judgement, checker->contract);
    judge_text(checker->judge, &line, &judgement, arena);
    letter_keep_identity(&judgement, &letter->judgement);
    CheckedOutput checked = judge_value(checker, letter, judgement, arena);
    if (!contract_has_payload(checker->contract))
        checked.failed.output = line_text(&line);
    find_response(checker, &checked.failed, judgement.line, &checker->contract->payload, arena);
    return checked;
}

CheckedOutput check_answer(AnswerChecker *checker, const Record *letter, const Json *line,
                           const PayloadOptions *where, const Json *holder, Text prefill,
                           Arena *arena) {
    Judgement judgement = {.line = holder, .prefill = prefill};
    judgement_start(&judgement, checker->contract);
    PayloadOptions options = *where;
    options.decode.root_types = judge_root_types(checker->judge, &(Judgement){.line = line});
    payload_extract(&options, checker->value_parser, &judgement, arena);
    judgement.id = letter->judgement.id;
    judgement.line = contract_has_payload(checker->contract) ? line : judgement.value;
    CheckedOutput checked = judge_value(checker, letter, judgement, arena);
    find_response(checker, &checked.failed, holder, where, arena);
    return checked;
}

const Json *find_cut_value(AnswerChecker *checker, const Json *line, Arena *arena) {
    const PayloadOptions *where = &checker->contract->payload;
    const Json *value = NULL;
    if (where->payload_pointer.data) {
        value = pointer_get(line, where->payload_pointer);
    } else if (where->provider) {
        Reply reply;
        reply_read(&reply, line, checker->value_parser, arena);
        value = reply.answers.count ? reply.answers.items->value : NULL;
    }
    return json_is(value, JSON_OBJECT) || json_is(value, JSON_ARRAY) ? value : NULL;
}
