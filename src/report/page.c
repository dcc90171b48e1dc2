#include "report/page.h"

#include <unictype.h>
#include <unistr.h>

#include "base/terminal.h"
#include "display/numbers.h"
#include "report/chart.h"
#include "report/words.h"

static void add_escaped(Buffer *out, Text shown) {
    for (size_t i = 0; i < shown.length; i++) {
        if (strchr("&<>\"'", shown.data[i]))
            buffer_printf(out, "&#%d;", shown.data[i]);
        else
            buffer_add_byte(out, shown.data[i]);
    }
}

/* The length of the right-to-left words, with the spaces between them, that start the text. */
static size_t right_to_left_length(Text text) {
    size_t length = 0;
    for (size_t at = 0; at < text.length;) {
        ucs4_t c;
        at += (size_t)u8_mbtouc(&c, (const uint8_t *)text.data + at, text.length - at);
        int class = uc_bidi_class(c);
        if (class == UC_BIDI_R || class == UC_BIDI_AL || class == UC_BIDI_AN)
            length = at;
        else if (!length || (class != UC_BIDI_WS && class != UC_BIDI_NSM && class != UC_BIDI_BN))
            break;
        else if (class == UC_BIDI_NSM)
            length = at;
    }
    return length;
}

void page_text(const Page *page, Text text) {
    Buffer shown = {0};
    terminal_add_lines(&shown, text);
    for (Text rest = buffer_text(&shown); rest.length;) {
        size_t length = right_to_left_length(rest);
        bool is_apart = length > 0;
        if (!is_apart)
            length = (size_t)u8_mbtouc(&(ucs4_t){0}, (const uint8_t *)rest.data, rest.length);
        page_markup(page, is_apart ? "<bdi>" : "");
        add_escaped(page->out, text_slice(rest, 0, length));
        page_markup(page, is_apart ? "</bdi>" : "");
        rest = text_from(rest, length);
    }
    buffer_free(&shown);
}

void page_plain_text(const Page *page, Text text) {
    Buffer shown = buffer_in(page->arena);
    terminal_add(&shown, text);
    add_escaped(page->out, buffer_text(&shown));
}

void page_element(const Page *page, const char *tag, const char *class, Text text) {
    if (class)
        buffer_printf(page->out, "<%s class=\"%s\">", tag, class);
    else
        buffer_printf(page->out, "<%s>", tag);
    page_text(page, text);
    buffer_printf(page->out, "</%s>", tag);
}

void page_bar_row(const Page *page, Text name, Text count, Text share, uint64_t part,
                  uint64_t whole) {
    page_markup(page, "<tr>");
    page_element(page, "th", NULL, name);
    page_markup(page, "<td class=\"wide\">");
    chart_bar(page->out, part, whole);
    page_markup(page, "</td>");
    page_element(page, "td", "number", count);
    page_element(page, "td", "number quiet", share);
    page_markup(page, "</tr>\n");
}

static uint64_t size_of(Measure measure, bool by_rate) {
    enum { PARTS = 1000000000 };
    Rate rate = measure.rate;
    double fraction = rate.count < rate.lines ? (double)rate.count / (double)rate.lines : 1;
    return by_rate ? (uint64_t)(fraction * PARTS) : measure.count;
}

void page_measures(const Page *page, const Text *names, const Measure *measures, size_t count) {
    bool by_rate = true;
    uint64_t largest = 0;
    for (size_t i = 0; i < count; i++)
        by_rate &= measures[i].rate.lines > 0;
    for (size_t i = 0; i < count; i++)
        if (size_of(measures[i], by_rate) > largest)
            largest = size_of(measures[i], by_rate);
    page_markup(page, "<table class=\"bars\">\n");
    for (size_t i = 0; i < count; i++)
        page_bar_row(page, names[i], format_count(measures[i].count, page->arena),
                     measures[i].rate.lines ? format_rate(measures[i].rate, page->arena) : TEXT(""),
                     size_of(measures[i], by_rate), largest);
    page_markup(page, "</table>\n");
}

void page_groups(const Page *page, const char *heading, const CauseFigures *cause) {
    const Figures *figures = page->figures;
    Text names[GROUP_COUNT];
    Measure measures[GROUP_COUNT];
    for (size_t i = 0; i < figures->group_count; i++) {
        names[i] = figures->groups[i].title;
        measures[i] = cause ? cause->groups[i] : figures->groups[i].letters;
    }
    page_element(page, heading, NULL,
                 arena_printf(page->arena, "By %.*s", TEXT_ARG(figures->aggregate->by)));
    page_measures(page, names, measures, figures->group_count);
}

void page_chip(const Page *page, Text text, Text count) {
    page_markup(page, "<li>");
    page_element(page, "code", NULL, text);
    page_markup(page, " ");
    page_element(page, "span", "quiet", count);
    page_markup(page, "</li>");
}

void page_command(const Page *page, const char *name, Text command) {
    buffer_printf(page->out, "<div class=\"command\"><span class=\"quiet\">%s</span> ", name);
    /* Each word is a box, or a line would break between an option's dashes and its name. */
    page_markup(page, "<code>");
    for (const char *space; (space = text_find(command, TEXT(" ")));) {
        size_t length = (size_t)(space - command.data);
        page_element(page, "kbd", NULL, text_slice(command, 0, length));
        page_markup(page, " ");
        command = text_from(command, length + 1);
    }
    page_element(page, "kbd", NULL, command);
    page_markup(page, "</code></div>\n");
}
