/* What the parts of the page share. Text gets into it only by these functions. */
#ifndef JLSIFT_REPORT_PAGE_H
#define JLSIFT_REPORT_PAGE_H

#include "report/figures.h"

typedef struct {
    Buffer *out;
    const Figures *figures;
    size_t top;
    Arena *arena;
} Page;

static inline void page_markup(const Page *page, const char *html) {
    buffer_add_string(page->out, html);
}

/* Safe in an element. What a terminal would not be shown is spelled out here too, and
 * right-to-left words are set apart, so that they reorder nothing around them. */
void page_text(const Page *page, Text text);

/* The same without markup, for the title. */
void page_plain_text(const Page *page, Text text);

/* An element that holds only text. `class` may be NULL. */
void page_element(const Page *page, const char *tag, const char *class, Text text);

/* A row of a table of bars. The bar is `part` of `whole`. */
void page_bar_row(const Page *page, Text name, Text count, Text share, uint64_t part,
                  uint64_t whole);

/* The rows of such a table. Bars compare rates if every row has one, and otherwise counts. */
void page_measures(const Page *page, const Text *names, const Measure *measures, size_t count);

/* The letters of each value of --by: all of them, or one cause's. */
void page_groups(const Page *page, const char *heading, const CauseFigures *cause);

/* An item of a list of values. */
void page_chip(const Page *page, Text text, Text count);

/* A shell command. The script gives it a button that copies it. */
void page_command(const Page *page, const char *name, Text command);

/* In page_causes.c: the causes that are new or growing; and the search, with all that it covers. */
void page_changes(const Page *page);
void page_causes(const Page *page);

#endif
