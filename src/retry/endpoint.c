/* A model's server, through libcurl. */
#include "retry/transport.h"

#include <curl/curl.h>
#include <time.h>

#include "base/memory.h"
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
    const Api *api;
    size_t longest;
    Text key;
    CURLU *url;
    CURLM *multi;
    CURLMcode breakdown; /* after which `multi` may not be run again */
    struct curl_slist *headers;
    Transfer *transfers, *idle;
    Buffer masked;
    Error failure;
} Endpoint;

static void *allocated(void *block) {
    if (!block)
        memory_exhausted();
    return block;
}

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
    curl_easy_setopt(easy, CURLOPT_CURLU, endpoint->url);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, endpoint->headers);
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
    secret_mask(&endpoint->masked, text, endpoint->key);
    return buffer_text(&endpoint->masked);
}

static bool quotes_key(const Endpoint *endpoint, Text text) {
    return endpoint->key.length >= SHORTEST_SECRET && secret_find(text, endpoint->key).data;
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
    curl_slist_free_all(endpoint->headers);
    curl_url_cleanup(endpoint->url);
    curl_global_cleanup();
    buffer_free(&endpoint->masked);
    free(endpoint);
}

static bool names_version(Text path) {
    for (size_t at = 0; at + 2 < path.length; at++)
        if (path.data[at] == '/' && path.data[at + 1] == 'v' && is_digit(path.data[at + 2]))
            return true;
    return false;
}

/* Gemini's models are called both "models/NAME" and "NAME". */
static void add_model(Buffer *path, const char *prefix, const char *model) {
    if (text_starts_with(text_of(model), text_of(prefix + 1)))
        model += strlen(prefix + 1);
    char *escaped = allocated(curl_easy_escape(NULL, model, 0));
    buffer_printf(path, "%s%s", prefix, escaped);
    curl_free(escaped);
}

static bool complete_path(Endpoint *endpoint, Text given, const char *model) {
    const Api *api = endpoint->api;
    while (text_ends_with(given, TEXT("/")))
        given.length--;
    Buffer path = {0};
    buffer_add(&path, given);
    if (!text_ends_with(given, text_of(api->path))) {
        if (api->version && !names_version(given))
            buffer_add_string(&path, api->version);
        if (api->model_path)
            add_model(&path, api->model_path, model);
        buffer_add_string(&path, api->path);
    }
    bool ok = curl_url_set(endpoint->url, CURLUPART_PATH, buffer_string(&path), 0) == CURLUE_OK;
    buffer_free(&path);
    return ok;
}

/* The message does not quote the URL, which may hold a password. */
static bool set_url(Endpoint *endpoint, const char *base, const char *model, Error *error) {
    char *scheme = NULL, *path = NULL;
    bool ok = curl_url_set(endpoint->url, CURLUPART_URL, base, 0) == CURLUE_OK &&
              curl_url_get(endpoint->url, CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK &&
              (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0) &&
              curl_url_get(endpoint->url, CURLUPART_PATH, &path, 0) == CURLUE_OK &&
              complete_path(endpoint, text_of(path), model);
    curl_free(scheme);
    curl_free(path);
    return ok || fail(error, "--endpoint needs a URL that starts with http:// or https://");
}

static void add_header(Endpoint *endpoint, const char *header) {
    endpoint->headers = allocated(curl_slist_append(endpoint->headers, header));
}

static void add_key_header(Endpoint *endpoint, const char *start) {
    Buffer header = {0};
    buffer_printf(&header, "%s%.*s", start, TEXT_ARG(endpoint->key));
    add_header(endpoint, header.data);
    buffer_free(&header);
}

/* Azure takes a key in a header of its own, and a token of Entra ID, a JWT, as a bearer's. */
static bool needs_azure_header(const Endpoint *endpoint) {
    const char *url = endpoint->options->endpoint;
    return (strstr(url, "/openai/deployments/") || strstr(url, "api-version=") ||
            strstr(url, ".azure.com")) &&
           !text_starts_with(endpoint->key, TEXT("eyJ"));
}

/* The first that is set, or else the last. */
static const char *usual_variable(const Api *api) {
    const char *const *name = api->key_variables;
    while (name[1] && !text_of(getenv(*name)).length)
        name++;
    return *name;
}

static bool set_key(Endpoint *endpoint, const char *named, Error *error) {
    const char *variable = named ? named : usual_variable(endpoint->api), *value = getenv(variable);
    Text key = endpoint->key = text_trim(text_of(value ? value : ""));
    /* The name is not quoted: by mistake, it may be the key itself. */
    if (!key.length)
        return !named || fail(error, "the variable that --api-key-env names is not set");
    for (size_t i = 0; i < key.length; i++)
        if (key.data[i] < ' ' || key.data[i] > '~')
            return fail(error, "the API key in %s has a character that no header can hold",
                        variable);
    add_key_header(endpoint, endpoint->api->key_header);
    if (needs_azure_header(endpoint))
        add_key_header(endpoint, "api-key: ");
    return true;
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
        .api = options->request.api,
        .longest = longest,
        .url = allocated(curl_url()),
        .multi = allocated(curl_multi_init()),
    };
    add_header(endpoint, "Content-Type: application/json");
    add_header(endpoint, "Expect:");
    if (endpoint->api->more_header)
        add_header(endpoint, endpoint->api->more_header);
    if (set_url(endpoint, options->calls.endpoint, options->request.model, error) &&
        set_key(endpoint, options->calls.key_variable, error))
        return &endpoint->transport;
    endpoint_free(&endpoint->transport);
    return NULL;
}
