#include "retry/endpoint_address.h"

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

static bool complete_path(EndpointAddress *address, Text given, const char *model) {
    const Api *api = address->api;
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
    bool ok = curl_url_set(address->url, CURLUPART_PATH, buffer_string(&path), 0) == CURLUE_OK;
    buffer_free(&path);
    return ok;
}

/* The message does not quote the URL, which may hold a password. */
static bool set_url(EndpointAddress *address, const char *base, const char *model, Error *error) {
    char *scheme = NULL, *path = NULL;
    bool ok = curl_url_set(address->url, CURLUPART_URL, base, 0) == CURLUE_OK &&
              curl_url_get(address->url, CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK &&
              (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0) &&
              curl_url_get(address->url, CURLUPART_PATH, &path, 0) == CURLUE_OK &&
              complete_path(address, text_of(path), model);
    curl_free(scheme);
    curl_free(path);
    return ok || fail(error, "--endpoint needs a URL that starts with http:// or https://");
}

static void add_header(EndpointAddress *address, const char *header) {
    address->headers = allocated(curl_slist_append(address->headers, header));
}

static void add_key_header(EndpointAddress *address, const char *start) {
    Buffer header = {0};
    buffer_printf(&header, "%s%.*s", start, TEXT_ARG(address->key));
    add_header(address, header.data);
    buffer_free(&header);
}

/* Azure takes a key in a header of its own, and a token of Entra ID, a JWT, as a bearer's. */
static bool needs_azure_header(const char *url, Text key) {
    return (strstr(url, "/openai/deployments/") || strstr(url, "api-version=") ||
            strstr(url, ".azure.com")) &&
           !text_starts_with(key, TEXT("eyJ"));
}

/* The first that is set, or else the last. */
static const char *usual_variable(const Api *api) {
    const char *const *name = api->key_variables;
    while (name[1] && !text_of(getenv(*name)).length)
        name++;
    return *name;
}

static bool set_key(EndpointAddress *address, const CallOptions *calls, Error *error) {
    const char *named = calls->key_variable;
    const char *variable = named ? named : usual_variable(address->api), *value = getenv(variable);
    Text key = address->key = text_trim(text_of(value ? value : ""));
    /* The name is not quoted: by mistake, it may be the key itself. */
    if (!key.length)
        return !named || fail(error, "the variable that --api-key-env names is not set");
    for (size_t i = 0; i < key.length; i++)
        if (key.data[i] < ' ' || key.data[i] > '~')
            return fail(error, "the API key in %s has a character that no header can hold",
                        variable);
    add_key_header(address, address->api->key_header);
    if (needs_azure_header(calls->endpoint, key))
        add_key_header(address, "api-key: ");
    return true;
}

bool endpoint_address_open(EndpointAddress *address, const RetryOptions *options, Error *error) {
    *address = (EndpointAddress){options->request.api, allocated(curl_url())};
    add_header(address, "Content-Type: application/json");
    add_header(address, "Expect:");
    if (address->api->more_header)
        add_header(address, address->api->more_header);
    return set_url(address, options->calls.endpoint, options->request.model, error) &&
           set_key(address, &options->calls, error);
}

void endpoint_address_close(EndpointAddress *address) {
    curl_slist_free_all(address->headers);
    curl_url_cleanup(address->url);
}
