/* A model's server, through libcurl. */
#include "retry/transport.h"

#include <curl/curl.h>
#include <time.h>

#include "base/memory.h"
#include "retry/endpoint_address.h"
#include "retry/secret.h"
#include "json/number.h"

enum { CONNECT_TIMEOUT_MS = 5000, HTTP_OK = 200 };

/* A shorter key, such as local servers take, may be any word of an answer: only errors mask it. */
enum { SHORTEST_SECRET = 16 };

/* One call on its way. Those that have ended are used again. */
typedef struct Transfer {
    struct Transfer *next, *next_idle;
    CURL *easy;
    size_t longest;
    Buffer body, request_id;
    unsigned sendings;
    bool too_long, has_delay_in_ms;
    Response response; /* its call is NULL while the transfer is idle */
    char cause[CURL_ERROR_SIZE];
} Transfer;

typedef struct {
    Transport transport;
    const CallOptions *options;
    size_t longest;
    EndpointAddress address;
    CURLM *multi;
    CURLMcode breakdown; /* after which `multi` may not be run again */
    Transfer *transfers, *idle;
    Buffer masked;
    Error failure;
} Endpoint;

static void set_copied_option(CURL *easy, CURLoption option, const char *value) {
    if (curl_easy_setopt(easy, option, value) == CURLE_OUT_OF_MEMORY)
        memory_exhausted();
}

static void note_code(Endpoint *endpoint, CURLMcode code) {
    if (code == CURLM_OUT_OF_MEMORY)
        memory_exhausted();
    if (!endpoint->breakdown)
        endpoint->breakdown = code;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context) {
    Transfer *transfer = context;
    transfer->too_long = size * count > transfer->longest - transfer->body.length;
    if (transfer->too_long)
        return 0;
    buffer_add(&transfer->body, (Text){bytes, size * count});
    return size * count;
}

/* A number of units, which may have a fraction; or else a date. */
static int64_t read_delay(Text value, int unit_ms) {
    char copy[64] = {0};
    if (value.length >= sizeof copy)
        return 0;
    memcpy(copy, value.data, value.length);
    uint64_t whole; /* HTTP allows leading zeros, which JSON does not */
    double delay = number_is_valid(value) || text_to_count(value, &whole)
                       ? strtod(copy, NULL) * unit_ms
                       : 1000 * difftime(curl_getdate(copy, NULL), time(NULL));
    return delay <= 0 ? 0 : delay < INT32_MAX ? (int64_t)delay : INT32_MAX;
}

static void forget_headers(Transfer *transfer) {
    transfer->response = (Response){.call = transfer->response.call};
    transfer->has_delay_in_ms = false;
    buffer_clear(&transfer->request_id);
}

static size_t on_header(char *bytes, size_t size, size_t count, void *context) {
    Transfer *transfer = context;
    Text line = {bytes, size * count};
    /* Those of a proxy or of an interim response may have come first. */
    if (text_starts_with(line, TEXT("HTTP/")))
        forget_headers(transfer);
    const char *colon = text_find(line, TEXT(":"));
    if (!colon)
        return line.length;
    Text name = text_slice(line, 0, (size_t)(colon - bytes));
    Text value = text_trim(text_from(line, name.length + 1));
    if (text_equal_folded(name, TEXT("retry-after-ms"))) {
        transfer->response.delay_ms = read_delay(value, 1);
        transfer->has_delay_in_ms = true;
    } else if (text_equal_folded(name, TEXT("retry-after")) && !transfer->has_delay_in_ms) {
        transfer->response.delay_ms = read_delay(value, 1000);
    } else if (text_equal_folded(name, TEXT("x-should-retry"))) {
        transfer->response.again = text_is(value, "true")    ? AGAIN_YES
                                   : text_is(value, "false") ? AGAIN_NO
                                                             : AGAIN_UNSAID;
    } else if ((text_equal_folded(name, TEXT("x-request-id")) ||
                text_equal_folded(name, TEXT("request-id"))) &&
               !transfer->request_id.length) {
        buffer_add(&transfer->request_id, value);
    }
    return line.length;
}

/* When a connection that was used before dies, libcurl sends the request again. The server may have
 * billed it already, so that is for the scheduler to decide, and to count. */
/* NOLINTNEXTLINE(readability-non-const-parameter): libcurl sets the type */
static int on_sending(void *context, char *remote, char *local, int remote_port, int local_port) {
    (void)remote, (void)local, (void)remote_port, (void)local_port;
    Transfer *transfer = context;
    return transfer->sendings++ ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

/* The curl program reads these variables, and the library does not. */
static void set_authorities(CURL *easy) {
    const char *file = getenv("CURL_CA_BUNDLE"), *folder = getenv("SSL_CERT_DIR");
    if (!file || !*file)
        file = getenv("SSL_CERT_FILE");
    if (file && *file)
        set_copied_option(easy, CURLOPT_CAINFO, file);
    if (folder && *folder)
        set_copied_option(easy, CURLOPT_CAPATH, folder);
}

/* Redirects stay off: the key goes to the server that the user named, and to no other. */
static Transfer *add_transfer(Endpoint *endpoint) {
    Transfer *transfer = NEW(Transfer);
    CURL *easy = allocated(curl_easy_init());
    *transfer = (Transfer){.next = endpoint->transfers, .easy = easy, .longest = endpoint->longest};
    endpoint->transfers = transfer;
    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(easy, CURLOPT_CURLU, endpoint->address.url);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, endpoint->address.headers);
    set_copied_option(easy, CURLOPT_USERAGENT, "jlsift-retry/" PACKAGE_VERSION);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->cause);
    set_copied_option(easy, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)endpoint->options->timeout_ms);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_sending);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
    /* A call may be silent for longer than a NAT remembers an idle connection. */
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    set_authorities(easy);
    return transfer;
}

static void endpoint_send(Transport *transport, Call *call) {
    Endpoint *endpoint = (Endpoint *)transport;
    Transfer *transfer = endpoint->idle ? endpoint->idle : add_transfer(endpoint);
    endpoint->idle = transfer->next_idle;
    transfer->response.call = call;
    forget_headers(transfer);
    transfer->too_long = false;
    transfer->sendings = 0;
    buffer_clear(&transfer->body);
    curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)call->body.length);
    curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDS, call->body.data);
    note_code(endpoint, curl_multi_add_handle(endpoint->multi, transfer->easy));
}

/* Servers quote the headers of a request that they refuse. */
static Text without_key(Endpoint *endpoint, Text text) {
    buffer_clear(&endpoint->masked);
    secret_mask(&endpoint->masked, text, endpoint->address.key);
    return buffer_text(&endpoint->masked);
}

static bool quotes_key(const Endpoint *endpoint, Text text) {
    return endpoint->address.key.length >= SHORTEST_SECRET &&
           secret_find(text, endpoint->address.key).data;
}

static void finish(Endpoint *endpoint, Transfer *transfer, CURLcode result) {
    Response *response = &transfer->response;
    Text body = buffer_text(&transfer->body);
    long status = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    if (transfer->too_long) {
        response->failure = "sent a response that is longer than --max-line";
        response->again = AGAIN_NO;
    } else if (result == CURLE_OPERATION_TIMEDOUT) {
        response->failure = "did not answer in time";
    } else if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE) {
        fail(&endpoint->failure, "cannot be trusted: %s",
             transfer->cause[0] ? transfer->cause : curl_easy_strerror(result));
        response->failure = endpoint->failure.message;
        response->again = AGAIN_NEVER;
    } else if (transfer->sendings > 1) {
        response->failure = "closed the connection without an answer";
    } else if (result != CURLE_OK) {
        fail(&endpoint->failure, "failed: %s", curl_easy_strerror(result));
        response->failure = endpoint->failure.message;
    } else if (status == HTTP_OK && quotes_key(endpoint, body)) {
        response->failure = "sent a response that quotes the API key";
        response->again = AGAIN_NO;
    } else {
        response->status = (int)status;
        response->text = status == HTTP_OK ? body : without_key(endpoint, body);
        Text id = buffer_text(&transfer->request_id);
        if (id.length && !quotes_key(endpoint, id))
            response->request_id = id;
    }
}

/* A transfer that has ended, or NULL. */
static Transfer *next_finished(Endpoint *endpoint) {
    int count;
    const CURLMsg *done = curl_multi_info_read(endpoint->multi, &count);
    if (!done)
        return NULL;
    void *transfer;
    curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &transfer);
    finish(endpoint, transfer, done->data.result);
    return transfer;
}

/* After a breakdown: a transfer that will never end, or NULL. */
static Transfer *next_stranded(Endpoint *endpoint) {
    Transfer *transfer = endpoint->transfers;
    while (transfer && !transfer->response.call)
        transfer = transfer->next;
    if (!transfer)
        return NULL;
    fail(&endpoint->failure, "cannot be called: %s", curl_multi_strerror(endpoint->breakdown));
    transfer->response.failure = endpoint->failure.message;
    transfer->response.again = AGAIN_NEVER;
    return transfer;
}

static bool endpoint_receive(Transport *transport, Response *response) {
    Endpoint *endpoint = (Endpoint *)transport;
    int running;
    if (!endpoint->breakdown)
        note_code(endpoint, curl_multi_perform(endpoint->multi, &running));
    Transfer *transfer = endpoint->breakdown ? next_stranded(endpoint) : next_finished(endpoint);
    if (!transfer)
        return false;
    curl_multi_remove_handle(endpoint->multi, transfer->easy);
    *response = transfer->response;
    transfer->response.call = NULL;
    transfer->next_idle = endpoint->idle;
    endpoint->idle = transfer;
    return true;
}

static void endpoint_wait(Transport *transport, const struct pollfd *watches, int timeout_ms) {
    struct curl_waitfd extras[MOST_WATCHES];
    unsigned count = 0;
    for (size_t i = 0; i < MOST_WATCHES; i++)
        if (watches[i].fd >= 0)
            extras[count++] = (struct curl_waitfd){watches[i].fd, CURL_WAIT_POLLIN, 0};
    Endpoint *endpoint = (Endpoint *)transport;
    if (endpoint->breakdown)
        poll((struct pollfd[MOST_WATCHES]){watches[0], watches[1]}, MOST_WATCHES, timeout_ms);
    else
        note_code(endpoint, curl_multi_poll(endpoint->multi, extras, count, timeout_ms, NULL));
}

static void endpoint_free(Transport *transport) {
    Endpoint *endpoint = (Endpoint *)transport;
    for (Transfer *transfer; (transfer = endpoint->transfers);) {
        endpoint->transfers = transfer->next;
        curl_multi_remove_handle(endpoint->multi, transfer->easy);
        curl_easy_cleanup(transfer->easy);
        buffer_free(&transfer->body);
        buffer_free(&transfer->request_id);
        free(transfer);
    }
    curl_multi_cleanup(endpoint->multi);
    endpoint_address_close(&endpoint->address);
    curl_global_cleanup();
    buffer_free(&endpoint->masked);
    free(endpoint);
}

Transport *endpoint_open(const RetryOptions *options, size_t longest, Error *error) {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        fail(error, "cannot start libcurl");
        return NULL;
    }
    Endpoint *endpoint = NEW(Endpoint);
    *endpoint = (Endpoint){
        .transport = {.name = "the endpoint",
                      .is_live = true,
                      .send = endpoint_send,
                      .receive = endpoint_receive,
                      .wait = endpoint_wait,
                      .free = endpoint_free},
        .options = &options->calls,
        .longest = longest,
        .multi = allocated(curl_multi_init()),
    };
    if (endpoint_address_open(&endpoint->address, options, error))
        return &endpoint->transport;
    endpoint_free(&endpoint->transport);
    return NULL;
}
