/* The formats that name a machine or a mailbox. Each is a Format's `matches`. */
#ifndef JLSIFT_FORMAT_FORMAT_HOST_H
#define JLSIFT_FORMAT_FORMAT_HOST_H

#include "base/arena.h"

bool format_is_ipv4(Text text, Arena *scratch);
bool format_is_ipv6(Text text, Arena *scratch);

/* RFC 1123. A label that starts with "xn--" must also be valid in IDNA2008, given libidn2. */
bool format_is_hostname(Text text, Arena *scratch);

/* RFC 5321's Mailbox. */
bool format_is_email(Text text, Arena *scratch);

#ifdef HAVE_IDN2
/* RFC 5890 and RFC 6531. */
bool format_is_idn_hostname(Text text, Arena *scratch);
bool format_is_idn_email(Text text, Arena *scratch);
#endif

#endif
