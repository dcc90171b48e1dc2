/* The start of the answer, where a request has written it for the model. */
#ifndef JLSIFT_PROVIDER_PREFILL_H
#define JLSIFT_PROVIDER_PREFILL_H

#include "json/tape.h"

/* `request` is a line of any provider's batch. Absent if it leaves the whole answer to the model.
 * The text belongs to `arena`. */
Text prefill_of(const Json *request, Arena *arena);

#endif
