/* Where the calls to a model's server go, and with which headers. */
#ifndef JLSIFT_RETRY_ENDPOINT_ADDRESS_H
#define JLSIFT_RETRY_ENDPOINT_ADDRESS_H

#include <curl/curl.h>

#include "base/memory.h"
#include "retry/options.h"

typedef struct {
    const Api *api;
    CURLU *url;
    struct curl_slist *headers;
    Text key; /* borrowed from the environment; may be empty */
} EndpointAddress;

/* After `curl_global_init`. Close it whatever the result. */
bool endpoint_address_open(EndpointAddress *address, const RetryOptions *options, Error *error);
void endpoint_address_close(EndpointAddress *address);

/* For what libcurl allocates. */
static inline void *allocated(void *block) {
    if (!block)
        memory_exhausted();
    return block;
}

#endif
