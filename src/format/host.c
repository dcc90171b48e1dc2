#include "format/host.h"

#include <arpa/inet.h>

#include "base/take.h"
#include "format/idna.h"

enum { LONGEST_LABEL = 63, LONGEST_HOSTNAME = 253, LONGEST_LOCAL_PART = 64 };

static bool is_address(int family, Text text, Arena *scratch) {
    struct in6_addr address;
    return text.length < INET6_ADDRSTRLEN && !memchr(text.data, 0, text.length) &&
           inet_pton(family, arena_copy(scratch, text).data, &address) == 1;
}

bool format_is_ipv4(Text text, Arena *scratch) {
    return is_address(AF_INET, text, scratch);
}

bool format_is_ipv6(Text text, Arena *scratch) {
    return is_address(AF_INET6, text, scratch);
}

/* Letters, digits and inner hyphens. Notes a label with "--" where Punycode has it. */
static bool has_plain_labels(Text name, bool *encoded) {
    for (size_t start = 0, at = 0; name.length <= LONGEST_HOSTNAME; start = ++at) {
        while (at < name.length &&
               (is_letter(name.data[at]) || is_digit(name.data[at]) || name.data[at] == '-'))
            at++;
        if (at == start || at - start > LONGEST_LABEL || name.data[start] == '-' ||
            name.data[at - 1] == '-')
            return false;
        *encoded |= at - start > 4 && name.data[start + 2] == '-' && name.data[start + 3] == '-';
        if (at == name.length || name.data[at] != '.')
            return at == name.length;
    }
    return false;
}

bool format_is_hostname(Text text, Arena *scratch) {
    bool encoded = false;
    if (!has_plain_labels(text, &encoded))
        return false;
#ifdef HAVE_IDN2
    return !encoded || idna_to_ascii(text, false, scratch).data;
#else
    (void)scratch;
    return true;
#endif
}

static bool is_atom_character(char c, bool international) {
    return is_letter(c) || is_digit(c) ||
           (c & 0x80 ? international : c && strchr("!#$%&'*+-/=?^_`{|}~", c));
}

/* The length of the atoms, joined by dots, that text starts with. */
static size_t dotted_length(Text text, bool international) {
    for (size_t at = 0;; at++) {
        size_t start = at;
        while (at < text.length && is_atom_character(text.data[at], international))
            at++;
        if (at == start)
            return 0;
        if (at == text.length || text.data[at] != '.')
            return at;
    }
}

/* The length of the quoted string that text starts with, or 0. */
static size_t quoted_length(Text text, bool international) {
    bool escaped = false;
    for (size_t at = 1; at < text.length; at++) {
        char c = text.data[at];
        if (c & 0x80 ? escaped || !international : c < ' ' || c > '~')
            return 0;
        if (c == '"' && !escaped)
            return at + 1;
        escaped = c == '\\' && !escaped;
    }
    return 0;
}

/* What follows a valid local part and its "@", or else empty text. */
static Text domain_of(Text text, bool international) {
    size_t length = text_starts_with(text, TEXT("\"")) ? quoted_length(text, international)
                                                       : dotted_length(text, international);
    bool valid =
        length && length <= LONGEST_LOCAL_PART && length < text.length && text.data[length] == '@';
    return valid ? text_from(text, length + 1) : TEXT("");
}

static bool is_mail_domain(Text domain, Arena *scratch) {
    if (!text_starts_with(domain, TEXT("[")) || !text_ends_with(domain, TEXT("]")))
        return format_is_hostname(domain, scratch);
    Text literal = text_slice(domain, 1, domain.length - 1);
    bool is_ipv6 = take_folded(&literal, "IPv6:");
    return is_address(is_ipv6 ? AF_INET6 : AF_INET, literal, scratch);
}

bool format_is_email(Text text, Arena *scratch) {
    return is_mail_domain(domain_of(text, false), scratch);
}

#ifdef HAVE_IDN2
static bool is_international_name(Text name, bool normalize, Arena *scratch) {
    bool encoded = false;
    return has_plain_labels(idna_to_ascii(name, normalize, scratch), &encoded);
}

bool format_is_idn_hostname(Text text, Arena *scratch) {
    return format_is_hostname(text, scratch) || is_international_name(text, false, scratch);
}

bool format_is_idn_email(Text text, Arena *scratch) {
    Text domain = domain_of(text, true);
    return is_mail_domain(domain, scratch) || is_international_name(domain, true, scratch);
}
#endif
