#include "eval/eval.h"

#include <inttypes.h>

#include "display/numbers.h"
#include "eval/views.h"
#include "io/output.h"
#include "json/number.h"
#include "json/pointer.h"

enum { BILLION = 1000000000 };

bool threshold_parse(Threshold *threshold, const char *text, Error *error) {
    Text digits = text_of(text);
    bool percent = text_ends_with(digits, TEXT("%"));
    digits.length -= percent;
    int64_t billionths = -1;
    if (number_is_valid(digits)) {
        Number share = number_parse(digits);
        share.exponent += percent ? 7 : 9;
        if (!number_to_int64(&share, &billionths))
            billionths = -1;
    }
    if (billionths < 0 || billionths > BILLION)
        return fail(error, "\"%s\" is not a share such as 95%% or 0.95, to at most nine places",
                    text);
    *threshold = (Threshold){text, (uint64_t)billionths};
    return true;
}

static bool holds(Threshold threshold, const char *option, const Score *score, Level level,
                  Arena *arena) {
    uint64_t count = score->funnel.reached[level];
    uint64_t cases = score->gold->count;
    if (count * BILLION >= threshold.billionths * cases)
        return true;
    diag_say("%" PRIu64 " of %" PRIu64 " (%s) is below %s %s", count, cases,
             format_share(count, cases, arena).data, option, threshold.text);
    return false;
}

static size_t stdin_uses(const FileList *files) {
    size_t uses = 0;
    for (size_t i = 0; i < files->count; i++)
        uses += file_is_standard(files->paths[i]);
    return uses;
}

static bool check_options(const EvalOptions *options, const FileList *files, Error *error) {
    if (!options->gold.path)
        return fail(error, "--gold is needed: a file of lines such as {\"id\":1,\"expected\":...}");
    const char *gold = options->gold.path;
    if (file_is_standard(gold) + stdin_uses(files) + stdin_uses(&options->baseline) > 1)
        return fail(error,
                    "only one of the gold, the records and the baseline can be standard input");
    if (!output_check_not_input("-", &(FileList){&gold, 1}, error) ||
        !output_check_not_input("-", files, error) ||
        !output_check_not_input("-", &options->baseline, error))
        return false;
    const Scoring *scoring = &options->scoring;
    for (size_t i = 0; i < scoring->classes.count; i++)
        if (!pointer_is_within(scoring->classes.items[i], scoring->comparison.field))
            return fail(error, "--classes \"%.*s\" is outside --field %.*s",
                        TEXT_ARG(scoring->classes.items[i]), TEXT_ARG(scoring->comparison.field));
    return true;
}

static Status conclude(const EvalOptions *options, const Score *score, const Score *baseline,
                       Arena *arena, Error *error) {
    Buffer out = buffer_in(arena);
    if (options->json)
        eval_write_json(&out, score, baseline);
    else
        eval_write_terminal(&out, score, baseline, (size_t)options->top, arena);
    if (!output_save("-", OUTPUT_REPLACE, buffer_text(&out), error))
        return STATUS_FAILED;
    bool passed =
        holds(options->min_structural, "--min-structural", score, LEVEL_STRUCTURAL, arena);
    passed &= holds(options->min_semantic, "--min-semantic", score, LEVEL_SEMANTIC, arena);
    if (score->answers.reading.status != STATUS_OK ||
        (baseline && baseline->answers.reading.status != STATUS_OK))
        return STATUS_DEGRADED;
    return passed ? STATUS_OK : STATUS_BAD_LINES;
}

Status eval_run(const EvalOptions *options, const FileList *files, Error *error) {
    if (!check_options(options, files, error))
        return STATUS_FAILED;
    const Scoring *scoring = &options->scoring;
    bool compared = options->baseline.count > 0;
    Gold gold;
    Score score = {0}, baseline = {0};
    Status status = STATUS_FAILED;
    if (gold_load(&gold, &options->gold, scoring->comparison.field, error) &&
        score_run(&score, &gold, files, scoring, "the run", error) &&
        (!compared ||
         score_run(&baseline, &gold, &options->baseline, scoring, "the baseline", error)))
        status = conclude(options, &score, compared ? &baseline : NULL, &score.arena, error);
    score_free(&baseline);
    score_free(&score);
    gold_free(&gold);
    return status;
}
