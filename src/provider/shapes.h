/* Where each provider keeps what. These are only tables; reply.c walks a line by them. */
#ifndef JLSIFT_PROVIDER_SHAPES_H
#define JLSIFT_PROVIDER_SHAPES_H

#include "json/tape.h"

/* What a member is. */
typedef enum {
    /* These lead on to the fields in `inner`. */
    ROLE_WRAPPER,     /* an object that is the provider's response, or holds it */
    ROLE_GROUP,       /* an object, or an array of them, that only groups members */
    ROLE_CHOICES,     /* an array of alternative answers */
    ROLE_MESSAGES,    /* an object, or an array of them, whose text is one message each */
    ROLE_BLOCKS,      /* an array of objects, each of whose `type` names a row of `inner` */
    ROLE_PARTS,       /* an array of objects, less those that are marked as `thought` */
    ROLE_PREDICTIONS, /* choices, each an object or a text, that never have a stop reason */
    ROLE_CALL,        /* an object, or an array of them, that calls a tool, maybe a built-in one */

    /* Types of block; the first may also be a member. */
    ROLE_OWN_CALL, /* of a tool that the provider runs itself */
    ROLE_NEW_TURN, /* what came before it answered something else */

    ROLE_TEXT,
    ROLE_ARGUMENTS, /* of a tool call: JSON text, or a value */
    ROLE_INPUT,     /* of a tool call: a value, even if it is a string */
    ROLE_STOP,
    ROLE_GEMINI_STOP,
    ROLE_SPARE_STOP, /* counts only in a choice that has no other */
    ROLE_DONE,       /* false in a piece of a stream */
    ROLE_FINISHED,   /* true in place of a good stop reason */
    ROLE_AT_LIMIT,   /* true in place of that of the limit */
    ROLE_GUARDRAIL,  /* anything but "NONE" means that the text was blocked or masked */
    ROLE_REFUSAL,
    ROLE_BLOCK_REASON, /* a refusal, unless it is "unspecified" and there is an answer */
    ROLE_ERROR,
    ROLE_HTTP_STATUS,
    ROLE_BATCH_RESULT, /* anything but "succeeded" is a failure */
    ROLE_ID,
    ROLE_MODEL,
    ROLE_TOKENS_IN, /* counts add up */
    ROLE_TOKENS_OUT,
    ROLE_TOKEN_IDS_IN, /* an array, whose length is the count */
    ROLE_TOKEN_IDS_OUT,
    ROLE_OUTPUT_DETAILS, /* has `reasoning_tokens`, which some servers leave out of the count */
    ROLE_CACHE_READ,     /* tokens in, which a line may give twice, under two names */
    ROLE_CACHE_WRITE,
    ROLE_COUNT
} Role;

/* A list of fields ends with a zeroed one. A member that matches none, or whose type does not suit
 * its role, is passed over. */
typedef struct Field {
    Text key;
    Role role;
    const struct Field *inner;
} Field;

typedef enum {
    VENDOR_OPENAI = 1 << 0,
    VENDOR_ANTHROPIC = 1 << 1,
    VENDOR_GEMINI = 1 << 2,
    VENDOR_BEDROCK = 1 << 3,
    VENDOR_OLLAMA = 1 << 4,
    VENDOR_GIGACHAT = 1 << 5,
    VENDOR_YANDEX = 1 << 6,
    VENDOR_OTHER = 1 << 7, /* only "auto" reads it */
} Vendor;

/* A kind of response. */
typedef struct {
    Text marker; /* a member by which it is known, */
    JsonType marker_type;
    const char *companion; /* and another that must be there too, or NULL */
    unsigned vendors;      /* those who send it */
    const Field *fields;
} ReplyShape;

/* The members of the lines that batches and operations wrap around a response. */
extern const Field *const wrapper_fields;

/* NULL if `response`, which may be any value, has no known shape. */
const ReplyShape *shape_of(const Json *response);

/* Whether the line is a batch's request, and not a result that echoes one. */
bool is_request(const Json *line);

/* The id that the user gave a request, in its line or in that of its result; or NULL. */
const Json *request_id_of(const Json *line);

#endif
