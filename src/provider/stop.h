/* What the providers' stop reasons mean. */
#ifndef JLSIFT_PROVIDER_STOP_H
#define JLSIFT_PROVIDER_STOP_H

#include "json/tape.h"

/* In the order in which they outrank one another. */
typedef enum {
    STOP_ABSENT,
    STOP_GOOD,
    STOP_IDLE,       /* nothing was asked of the model */
    STOP_UNFINISHED, /* a piece of a stream */
    STOP_LIMIT,
    STOP_LOOP, /* the server saw the model repeat itself */
    STOP_REFUSED,
    STOP_UNKNOWN,
    STOP_FAILED,
} Stop;

/* Of any provider's value, in any letter case. `value` may be NULL. */
Stop stop_meaning(const Json *value);

/* The same, but a number is a value of Gemini's enumeration, as its older SDKs dump it. */
Stop stop_meaning_for_gemini(const Json *value);

#endif
