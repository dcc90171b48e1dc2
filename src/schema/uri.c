#include "schema/uri.h"

#include <limits.h>
#include <uriparser/Uri.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/recovery.h"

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

static bool succeeded(int status) {
    if (status == URI_ERROR_MALLOC)
        memory_exhausted();
    return status == URI_SUCCESS;
}

static void release(void *uri) {
    uriFreeUriMembersA(uri);
}

/* Takes the status of the call that made the URI. If true, `let_go` must follow. */
static bool hold(UriUriA *uri, int status) {
    if (succeeded(status))
        recovery_note(uri, release);
    return status == URI_SUCCESS;
}

static void let_go(UriUriA *uri) {
    recovery_forget(uri);
    release(uri);
}

static bool parse(UriUriA *uri, Text text, Arena *arena) {
    /* Brackets are right only around an IPv6 host. */
    const char *kept =
        text_find(text, TEXT("//[")) ? "-._~:/?@!$&'()*+,;=[]" : "-._~:/?@!$&'()*+,;=";
    return hold(uri, uriParseSingleUriA(uri, encode(text, kept, arena), NULL));
}

static Text normal_text(UriUriA *uri, Arena *arena) {
    int length;
    if (!succeeded(uriNormalizeSyntaxA(uri)) || !succeeded(uriToStringCharsRequiredA(uri, &length)))
        return NO_TEXT;
    char *text = arena_alloc(arena, (size_t)length + 1);
    return succeeded(uriToStringA(text, uri, length + 1, NULL)) ? text_of(text) : NO_TEXT;
}

Text uri_resolve(Text base, Text address, Arena *arena) {
    Text result = NO_TEXT;
    UriUriA from, relative, absolute;
    if (!parse(&from, base, arena))
        return result;
    if (parse(&relative, address, arena)) {
        if (hold(&absolute, uriAddBaseUriA(&absolute, &relative, &from))) {
            result = normal_text(&absolute, arena);
            let_go(&absolute);
        }
        let_go(&relative);
    }
    let_go(&from);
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
