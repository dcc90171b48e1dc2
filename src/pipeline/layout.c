#include "pipeline/layout.h"

#include <stdio.h>

#include "judge/input_shape.h"

enum { LONG_RECORD = 4 << 10 };

#define ADVISE(layout, ...) snprintf((layout)->advice.text, sizeof(LayoutAdvice), __VA_ARGS__)

/* By its byte-order mark, or by the NUL beside each of two ASCII characters. UTF-32 has more. */
static const char *utf16_order(Text raw) {
    if (raw.length < 4)
        return NULL;
    const char *bytes = raw.data;
    if (bytes[2] && !bytes[3] &&
        (text_starts_with(raw, TEXT("\xFF\xFE")) || (bytes[0] && !bytes[1])))
        return "LE";
    if (!bytes[2] && bytes[3] &&
        (text_starts_with(raw, TEXT("\xFE\xFF")) || (!bytes[0] && bytes[1])))
        return "BE";
    return NULL;
}

/* A line that was cut off also goes on in the next, so the first line must look the part. */
static bool starts_spread_value(Text first_line, InputShape shape) {
    Text text = text_trim(first_line);
    return text_is(text, "{") || text_is(text, "[") || text_is(text, "[{") ||
           (text_starts_with(text, TEXT("[")) && text_ends_with(text, TEXT("},"))) ||
           (shape.is_spread && shape.is_only_array && shape.each.data);
}

static void advise_on_spread_value(Layout *layout, Text first_line, InputShape shape) {
    static const char start[] = "this looks like pretty-printed JSON, not JSON Lines";
    layout->fewest_lines = 2;
    if (text_starts_with(text_trim(first_line), TEXT("[")))
        ADVISE(layout, "%s; --each '' reads each element of the array as a record", start);
    else if (shape.each.data)
        ADVISE(layout,
               "%s; --frame values reads each document as a record, and --each %.*s each "
               "element of that array",
               start, TEXT_ARG(shape.each));
    else
        ADVISE(layout, "%s; --frame values reads each document as a record", start);
}

/* A short object that holds an array is as likely a record, unless the array has Amazon's name. */
static bool is_list_of_records(const Line *line, InputShape shape, const LayoutOptions *options) {
    if (!shape.each.data)
        return false;
    if (text_is(shape.each, "''"))
        return !options->expects_arrays && text_find(line->raw, TEXT("},"));
    return text_is(shape.each, "/Records") || line->too_long ||
           (shape.is_only_array && line->length > LONG_RECORD);
}

static void advise_on_array(Layout *layout, const Line *line, InputShape shape,
                            const LayoutOptions *options) {
    if (!is_list_of_records(line, shape, options))
        return;
    if (!text_is(shape.each, "/Records"))
        layout->most_lines = 1;
    ADVISE(layout,
           "this is one array, which counts as one record; --each %.*s reads each element "
           "as a record",
           TEXT_ARG(shape.each));
}

static void advise_on_lines(Layout *layout, const Line *line, InputShape shape,
                            const LayoutOptions *options) {
    Text text = line_text(line);
    if (shape.is_cri)
        ADVISE(layout, "this looks like a Kubernetes container log, which --frame cri reads");
    else if (starts_spread_value(text, shape))
        advise_on_spread_value(layout, text, shape);
    else if (shape.is_glued && shape.each.data && shape.is_only_array)
        ADVISE(layout,
               "its values are glued together; --frame values reads each as a record, and "
               "--each %.*s each element of their arrays",
               TEXT_ARG(shape.each));
    else if (shape.is_glued)
        ADVISE(layout,
               "its records are glued together, not one to a line; --frame values reads them");
    else if (text_ends_with(text, TEXT("\r")))
        ADVISE(layout, "its lines end in CR CR LF, so each keeps a CR; `tr -d '\\r'` removes them");
    else
        advise_on_array(layout, line, shape, options);
}

static void advise(Layout *layout, const Line *line, Text start, const LayoutOptions *options) {
    Arena arena = {0};
    InputShape shape = input_shape_of(start, &arena);
    if (options->redacts && shape.each.data && !text_is(shape.each, "''"))
        shape.each = TEXT("POINTER");
    const char *order = utf16_order(line->raw);
    if (order)
        ADVISE(layout, "this is UTF-16; `iconv -f UTF-16%s -t UTF-8` converts it", order);
    else if ((line->frame != FRAME_VALUES || shape.is_cri) && seems_to_end_lines_in_cr(line->raw))
        ADVISE(layout, "its lines seem to end in CR alone; `tr '\\r' '\\n'` converts them");
    else if (line->frame == FRAME_LINES || (line->frame == FRAME_VALUES && shape.is_cri))
        advise_on_lines(layout, line, shape, options);
    else if (line->frame == FRAME_VALUES && !options->framing.each.data)
        advise_on_array(layout, line, shape, options);
    arena_free(&arena);
}

void layout_look(Layout *layout, Block block, const LayoutOptions *options) {
    for (Line line; !layout->is_known && block_next_line(&block, &line);) {
        if (line_is_blank(&line))
            continue;
        *layout = (Layout){.is_known = true, .most_lines = UINT64_MAX};
        Text bytes = buffer_text(&block.bytes);
        advise(layout, &line,
               block.holds_records ? line.raw
                                   : text_from(bytes, (size_t)(line.raw.data - bytes.data)),
               options);
    }
}

LayoutAdvice layout_advice(const Layout *layout, uint64_t lines) {
    return lines >= layout->fewest_lines && lines <= layout->most_lines ? layout->advice
                                                                        : (LayoutAdvice){0};
}
