#include "payload/decode.h"

#include "base/map.h"
#include "json/duplicates.h"
#include "json/pointer.h"

/* One error for each key of `object` that it repeats, however often. */
static void reject_keys(const Json *root, const Json *object, const bool *overridden,
                        Judgement *judgement, Arena *arena) {
    Map reported = {0};
    JSON_EACH_MEMBER (key, object) {
        if (!overridden[key - root] || judgement->errors.overflowed ||
            map_put(&reported, json_text(key))->count++)
            continue;
        Finding *error =
            judgement_fail(judgement, REASON_DUPLICATE_KEY, STAGE_PARSE, CAUSE_DUPLICATE_KEY,
                           TEXT("the object has this key more than once"), arena);
        error->path = pointer_of(root, key, arena);
    }
    map_free(&reported);
}

static const Json *settle_keys(const DecodeOptions *options, const Json *value,
                               Judgement *judgement, Arena *arena) {
    if (options->allow_duplicate_keys)
        return json_keep_last_keys(value, arena);
    const bool *overridden = json_overridden_keys(value, arena);
    if (!overridden)
        return value;
    for (const Json *node = value; node < json_next(value); node++)
        if (node->type == JSON_OBJECT)
            reject_keys(value, node, overridden, judgement, arena);
    return NULL;
}

const Json *decode_text(const DecodeOptions *options, JsonParser *parser, Text text, Layer layer,
                        Judgement *judgement, Arena *arena) {
    JsonResult result = json_parse(parser, text, arena);
    if (!result.value) {
        /* Text that is cut, or is not UTF-8, or is past a limit, has no repair. */
        JsonFault strict = result.fault;
        if (strict.kind == JSON_SYNTAX &&
            ((options->allowed | options->suggested) & REPAIRS_OF_TEXT))
            result = repair_text(options, parser, text, &strict, layer, judgement, arena);
        else
            judgement_fail_parse(judgement, &strict, layer, arena);
        if (!result.value)
            return NULL;
    } else if (options->allowed & REPAIR_BIT(REPAIR_LATEX)) {
        result = repair_latex(parser, text, result, judgement, arena);
    }
    return result.has_duplicate_keys ? settle_keys(options, result.value, judgement, arena)
                                     : result.value;
}
