#include "base/terminal.h"

#include <unictype.h>
#include <unistr.h>

static bool steers_terminal(ucs4_t c) {
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* What shows as nothing, or passes for a space. */
static bool is_invisible(ucs4_t c) {
    return uc_is_property_default_ignorable_code_point(c) ||
           (uc_is_property_white_space(c) && c != 0x3000);
}

/* Emoji and some scripts are written with joiners and variation selectors, which then show. */
static bool shapes_neighbour(ucs4_t c, bool may_be_shaped) {
    return may_be_shaped && (c == 0x200C || c == 0x200D || c == 0xFE0E || c == 0xFE0F);
}

/* As JSON spells it. */
static void add_escape(Buffer *out, ucs4_t c) {
    if (c > 0xFFFF)
        buffer_printf(out, "\\u%04x\\u%04x", 0xD7C0 + (c >> 10), 0xDC00 + (c & 0x3FF));
    else
        buffer_printf(out, "\\u%04x", c);
}

static void add_escaped(Buffer *out, Text text, bool keep_newlines) {
    bool may_be_shaped = false; /* the last character was shown, and is Arabic or beyond */
    for (size_t at = 0; at < text.length;) {
        ucs4_t c;
        int size = u8_mbtoucr(&c, (const uint8_t *)text.data + at, text.length - at);
        if (size < 0) {
            buffer_printf(out, "\\x%02x", (unsigned char)text.data[at++]);
            continue;
        }
        bool hidden = steers_terminal(c) ||
                      (c >= 0x80 && is_invisible(c) && !shapes_neighbour(c, may_be_shaped));
        may_be_shaped = !hidden && c >= 0x600;
        if (c == '\n')
            buffer_add_string(out, keep_newlines ? "\n" : "\\n");
        else if (hidden)
            add_escape(out, c);
        else
            buffer_add(out, text_slice(text, at, at + (size_t)size));
        at += (size_t)size;
    }
}

void terminal_add(Buffer *out, Text text) {
    add_escaped(out, text, false);
}

void terminal_add_lines(Buffer *out, Text text) {
    add_escaped(out, text, true);
}
