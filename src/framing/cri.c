#include "framing/cri.h"

/* Takes what stands before the next space, and that space. */
static Text take_field(Text *rest) {
    const char *space = memchr(rest->data, ' ', rest->length);
    Text field = text_slice(*rest, 0, space ? (size_t)(space - rest->data) : rest->length);
    *rest = text_from(*rest, field.length + (space != NULL));
    return field;
}

/* Only its shape matters, as the time is dropped. A line that was cut within it, and has the next
 * glued on, must not pass. */
static bool is_time(Text field) {
    static const char shape[] = "0000-00-00T00:00:00";
    size_t at = 0;
    for (; shape[at]; at++)
        if (at == field.length ||
            (shape[at] == '0' ? !is_digit(field.data[at]) : field.data[at] != shape[at]))
            return false;
    if (at < field.length && field.data[at] == '.')
        for (at++; at < field.length && is_digit(field.data[at]);)
            at++;
    Text zone = text_from(field, at);
    return text_is(zone, "Z") ||
           (zone.length == strlen("+00:00") && (zone.data[0] == '+' || zone.data[0] == '-'));
}

bool cri_read_prefix(Text line, CriPrefix *prefix) {
    Text start =
        text_slice(line, 0, line.length < CRI_LONGEST_PREFIX ? line.length : CRI_LONGEST_PREFIX);
    Text rest = text_skip_bom(start);
    Text time = take_field(&rest), stream = take_field(&rest), tags = take_field(&rest);
    /* Further tags may follow the first, after colons. */
    bool has_tag = tags.length && (tags.data[0] == 'P' || tags.data[0] == 'F') &&
                   (tags.length == 1 || tags.data[1] == ':');
    bool is_stderr = text_is(stream, "stderr");
    if (!has_tag || !is_time(time) || !(is_stderr || text_is(stream, "stdout")))
        return false;
    *prefix = (CriPrefix){start.length - rest.length, is_stderr ? CRI_STDERR : CRI_STDOUT,
                          tags.data[0] == 'P'};
    return prefix->length < CRI_LONGEST_PREFIX;
}
