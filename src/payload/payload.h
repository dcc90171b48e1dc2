/* Finds a model's answer in the line that carries it. */
#ifndef JLSIFT_PAYLOAD_PAYLOAD_H
#define JLSIFT_PAYLOAD_PAYLOAD_H

#include "payload/decode.h"
#include "provider/provider.h"
#include "provider/requests.h"

/* Where to look. The pointers are valid or absent; beside a provider they override its own. */
typedef struct {
    const Provider *provider;
    Text payload_pointer;
    Text id_pointer;
    Text stop_pointer;
    DecodeOptions decode;
    const Requests *prefilled; /* the requests, if any of them has a prefill; or NULL */
    bool wants_calls;          /* the value is the list of tool calls, as call_list.h has it */
    bool calls_may_be_text;    /* an answer without calls may be that list, written out */
} PayloadOptions;

/* Reads `judgement->line`. Sets the id, model, usage and `payload_text` where they are known, and
 * then either `value` or, returning false, the reason. With neither a provider nor a payload
 * pointer the value is the line itself.
 *
 * The judgement may come with a `prefill`, for want of a request. It leaves with one only if an
 * answer needed it. */
bool payload_extract(const PayloadOptions *options, JsonParser *parser, Judgement *judgement,
                     Arena *arena);

#endif
