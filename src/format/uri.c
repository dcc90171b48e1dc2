#include "format/uri.h"

#include <unistr.h>
#include <uriparser/Uri.h>

#include "base/buffer.h"
#include "base/take.h"

enum { LONGEST_PREFIX_DIGITS = 4 };

/* Whether a byte stands for itself in any path, in any query and in a template. Each of the rows
 * is 32 bytes of ASCII, with a space for one that does not. */
static inline bool is_plain(char c) {
    static const char plain[256] = "                                "
                                   " !  $ &'()*+,-./0123456789:; = ?"
                                   "@ABCDEFGHIJKLMNOPQRSTUVWXYZ    _"
                                   " abcdefghijklmnopqrstuvwxyz   ~ ";
    return plain[(uint8_t)c] > ' ';
}

static bool is_plain_in_host(char c) {
    return is_plain(c) && c != '/' && c != ':' && c != '@';
}

/* Most URIs have this form, which is far quicker to see than to parse. */
static bool is_plain_web_address(Text text) {
    if (!take_prefix(&text, TEXT("https://")) && !take_prefix(&text, TEXT("http://")))
        return false;
    take_while(&text, is_plain_in_host, SIZE_MAX);
    if (take_prefix(&text, TEXT("/")))
        take_while(&text, is_plain, SIZE_MAX);
    return text.length == 0;
}

/* uriparser allocates for each segment of a path. These keep that off the heap. */
static void *scratch_calloc(UriMemoryManager *memory, size_t count, size_t size) {
    return arena_new(memory->userData, count, size);
}

static void *scratch_malloc(UriMemoryManager *memory, size_t size) {
    return arena_alloc(memory->userData, size);
}

static void scratch_free(UriMemoryManager *memory, void *block) {
    (void)memory;
    (void)block;
}

/* uriparser insists on having this, though parsing never resizes. */
static void *scratch_realloc(UriMemoryManager *memory, void *block, size_t size) {
    return block ? NULL : scratch_malloc(memory, size);
}

static bool parses(Text text, bool needs_scheme, Arena *scratch) {
    if (is_plain_web_address(text))
        return true;
    UriMemoryManager memory = {scratch_malloc,         scratch_calloc, scratch_realloc,
                               uriEmulateReallocarray, scratch_free,   scratch};
    UriUriA uri;
    return uriParseSingleUriExMmA(&uri, text.data, text.data + text.length, NULL, &memory) ==
               URI_SUCCESS &&
           (uri.scheme.first || !needs_scheme);
}

bool format_is_uri(Text text, Arena *scratch) {
    return parses(text, true, scratch);
}

bool format_is_uri_reference(Text text, Arena *scratch) {
    return parses(text, false, scratch);
}

/* The length of the `ucschar`, or if allowed `iprivate`, that text starts with, or 0. */
static size_t international_length(Text text, bool allow_private) {
    ucs4_t c;
    int length = u8_mbtouc(&c, (const uint8_t *)text.data, text.length);
    bool for_private_use = (c >= 0xE000 && c <= 0xF8FF) || c >= 0xF0000;
    bool excluded = c < 0xA0 || (c >= 0xFDD0 && c <= 0xFDEF) || (c >= 0xFFF0 && c <= 0xFFFF) ||
                    (c & 0xFFFF) > 0xFFFD || (c >= 0xE0000 && c <= 0xE0FFF);
    return excluded || (for_private_use && !allow_private) ? 0 : (size_t)length;
}

/* An IRI may have its own characters just where a URI may have a percent escape. */
static Text iri_as_uri(Text iri, Arena *scratch) {
    Buffer uri = buffer_in(scratch);
    bool in_query = false, in_fragment = false;
    for (size_t at = 0; at < iri.length;) {
        char c = iri.data[at];
        in_fragment |= c == '#';
        in_query = !in_fragment && (in_query || c == '?');
        size_t length = c & 0x80 ? international_length(text_from(iri, at), in_query) : 0;
        buffer_add(&uri, length ? TEXT("%00") : text_slice(iri, at, at + 1));
        at += length ? length : 1;
    }
    return buffer_text(&uri);
}

bool format_is_iri(Text text, Arena *scratch) {
    return format_is_uri(iri_as_uri(text, scratch), scratch);
}

bool format_is_iri_reference(Text text, Arena *scratch) {
    return format_is_uri_reference(iri_as_uri(text, scratch), scratch);
}

/* Each of these takes one production of a template off the front of `rest`. */

static inline bool take_name_character(Text *rest) {
    const char *next = rest->data;
    size_t length = rest->length && (is_letter(*next) || is_digit(*next) || *next == '_');
    if (rest->length >= 3 && *next == '%' && hex_value(next[1]) >= 0 && hex_value(next[2]) >= 0)
        length = 3;
    *rest = text_from(*rest, length);
    return length;
}

static bool take_literal(Text *rest) {
    if (take_while(rest, is_plain, SIZE_MAX).length || take_name_character(rest) ||
        take_one_of(rest, "#[]"))
        return true;
    size_t length = international_length(*rest, true);
    *rest = text_from(*rest, length);
    return length;
}

static bool take_variable(Text *rest) {
    do {
        if (!take_name_character(rest))
            return false;
        while (take_name_character(rest))
            continue;
    } while (take_prefix(rest, TEXT(".")));
    if (take_prefix(rest, TEXT("*")) || !take_prefix(rest, TEXT(":")))
        return true;
    if (!take_one_of(rest, "123456789"))
        return false;
    for (int digits = 1; digits < LONGEST_PREFIX_DIGITS; digits++)
        take_one_of(rest, "0123456789");
    return true;
}

/* After the brace. The operators that the RFC only reserves are not taken. */
static bool take_expression(Text *rest) {
    take_one_of(rest, "+#./;?&");
    do {
        if (!take_variable(rest))
            return false;
    } while (take_prefix(rest, TEXT(",")));
    return take_prefix(rest, TEXT("}"));
}

bool format_is_uri_template(Text text, Arena *scratch) {
    (void)scratch;
    while (text.length)
        if (!(take_prefix(&text, TEXT("{")) ? take_expression(&text) : take_literal(&text)))
            return false;
    return true;
}
