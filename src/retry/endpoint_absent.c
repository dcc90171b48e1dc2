/* Stands in for endpoint.c where libcurl is not to be had. */
#include "retry/transport.h"

Transport *endpoint_open(const RetryOptions *options, size_t longest, Error *error) {
    (void)options;
    (void)longest;
    fail(error, "--endpoint needs libcurl, and this jlsift was built without it; --command and "
                "--write-batch do not need it");
    return NULL;
}
