#include "provider/provider.h"

#include "base/buffer.h"
#include "base/suggest.h"

struct Provider {
    const char *name;
    unsigned vendors;
    const char *host_member; /* where it passes on other vendors' responses, or NULL */
};

static const Provider providers[] = {
    {"auto", ~0u},
    {"openai", VENDOR_OPENAI},
    {"anthropic", VENDOR_ANTHROPIC},
    {"gemini", VENDOR_GEMINI, "processed_time"},
    {"bedrock", VENDOR_BEDROCK, "modelOutput"},
    {"ollama", VENDOR_OLLAMA},
    {"gigachat", VENDOR_GIGACHAT},
    {"yandex", VENDOR_YANDEX},
};

static const Provider *const automatic = &providers[0];

const Provider *provider_find(const char *name, Error *error) {
    Suggestion suggestion = {.wrong = text_of(name)};
    for (size_t i = 0; i < COUNT_OF(providers); i++) {
        if (text_equal_folded(suggestion.wrong, text_of(providers[i].name)))
            return &providers[i];
        suggest_offer(&suggestion, text_of(providers[i].name));
    }
    Buffer advice = {0};
    if (suggestion.nearest.data)
        buffer_printf(&advice, "did you mean %.*s?", TEXT_ARG(suggestion.nearest));
    else
        for (size_t i = 0; i < COUNT_OF(providers); i++)
            buffer_printf(&advice, "%s%s", i ? ", " : "the providers are ", providers[i].name);
    fail(error, "unknown provider \"%s\"; %s", name, buffer_string(&advice));
    buffer_free(&advice);
    return NULL;
}

bool provider_sends(const Provider *provider, const Json *line, const ReplyShape *shape) {
    return (provider->vendors & shape->vendors) ||
           (provider->host_member && json_get(line, provider->host_member));
}

Text provider_explain_mismatch(const Provider *provider, const Json *line, const ReplyShape *shape,
                               Arena *arena) {
    if (!shape && is_request(line))
        return TEXT("the line is a request, not a result; a request file goes after --requests");
    if (provider == automatic)
        return TEXT("the line is not a result of any provider that jlsift knows; --payload can "
                    "say where its answer is");
    for (const Provider *other = automatic + 1; shape && other < providers + COUNT_OF(providers);
         other++)
        if (other->vendors & shape->vendors)
            return arena_printf(arena, "the line is not a result of %s; it looks like one of %s",
                                provider->name, other->name);
    return arena_printf(arena, "the line is not a result of %s%s", provider->name,
                        shape ? "; --provider auto reads it" : "");
}
