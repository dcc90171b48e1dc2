#include "schema/uri.h"

#include <limits.h>
#include <uriparser/Uri.h>

#include "base/buffer.h"

UriParts uri_split(Text reference) {
    const char *mark = text_find(reference, TEXT("#"));
    if (!mark)
        return (UriParts){reference, TEXT("")};
    size_t at = (size_t)(mark - reference.data);
    return (UriParts){text_slice(reference, 0, at), text_from(reference, at + 1)};
}

bool uri_has_scheme(Text address) {
    for (size_t i = 0; i < address.length && address.data[i] != '/'; i++)
        if (address.data[i] == ':')
            return true;
    return false;
}

static bool is_escape(Text text, size_t at) {
    return text.data[at] == '%' && at + 2 < text.length && hex_value(text.data[at + 1]) >= 0 &&
           hex_value(text.data[at + 2]) >= 0;
}

/* Percent-encodes all but letters, digits, the escapes already there, and `kept`. */
static const char *encode(Text text, const char *kept, Arena *arena) {
    Buffer out = buffer_in(arena);
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (is_letter(c) || is_digit(c) || is_escape(text, i) || (c && strchr(kept, c)))
            buffer_add_byte(&out, c);
        else
            buffer_printf(&out, "%%%02X", (unsigned char)c);
    }
    return buffer_string(&out);
}

/* uriparser allocates in an arena, so nothing needs freeing, and none of its calls lacks memory. */
static void *allocate(UriMemoryManager *memory, size_t size) {
    return arena_alloc(memory->userData, size);
}

static void release(UriMemoryManager *memory, void *block) {
    (void)memory, (void)block;
}

static bool parse(UriUriA *uri, Text text, UriMemoryManager *memory, Arena *scratch) {
    /* Brackets are right only around an IPv6 host. */
    const char *kept =
        text_find(text, TEXT("//[")) ? "-._~:/?@!$&'()*+,;=[]" : "-._~:/?@!$&'()*+,;=";
    const char *encoded = encode(text, kept, scratch);
    return uriParseSingleUriExMmA(uri, encoded, strchr(encoded, '\0'), NULL, memory) == URI_SUCCESS;
}

static Text normal_text(UriUriA *uri, UriMemoryManager *memory, Arena *arena) {
    int length;
    if (uriNormalizeSyntaxExMmA(uri, ~0u, memory) != URI_SUCCESS ||
        uriToStringCharsRequiredA(uri, &length) != URI_SUCCESS)
        return NO_TEXT;
    char *text = arena_alloc(arena, (size_t)length + 1);
    return uriToStringA(text, uri, length + 1, NULL) == URI_SUCCESS ? text_of(text) : NO_TEXT;
}

Text uri_resolve(Text base, Text address, Arena *arena) {
    Arena scratch = {0};
    UriMemoryManager backend = {.malloc = allocate, .free = release, .userData = &scratch}, memory;
    uriCompleteMemoryManager(&memory, &backend);
    UriUriA from, relative, absolute;
    Text result = NO_TEXT;
    if (parse(&from, base, &memory, &scratch) && parse(&relative, address, &memory, &scratch) &&
        uriAddBaseUriExMmA(&absolute, &relative, &from, URI_RESOLVE_STRICTLY, &memory) ==
            URI_SUCCESS)
        result = normal_text(&absolute, &memory, arena);
    arena_free(&scratch);
    return result;
}

Text uri_of_file(const char *path, Arena *arena) {
    char real[PATH_MAX];
    if (realpath(path, real)) /* a pipe has no real path */
        path = real;
    return arena_printf(arena, "file://%s%s", path[0] == '/' ? "" : "/",
                        encode(text_of(path), "-._~/", arena));
}

Text uri_folder(Text uri) {
    while (uri.length && uri.data[uri.length - 1] != '/')
        uri.length--;
    return uri;
}

Text uri_decode(Text text, Arena *arena) {
    char *out = arena_alloc(arena, text.length + 1);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (is_escape(text, i)) {
            c = (char)(hex_value(text.data[i + 1]) * 16 + hex_value(text.data[i + 2]));
            i += 2;
        }
        out[length++] = c;
    }
    out[length] = '\0';
    return (Text){out, length};
}
