#include "report/views.h"

#include "base/terminal.h"
#include "display/numbers.h"
#include "report/assets.h"
#include "report/chart.h"
#include "report/words.h"

typedef struct {
    Buffer *out;
    const Figures *figures;
    Arena *arena;
} Page;

static void markup(const Page *page, const char *html) {
    buffer_add_string(page->out, html);
}

/* Safe in an element or a quoted attribute. What a terminal would not be shown is spelled out here
 * too, since a direction override can mislead on a page as well. */
static void html_add_text(Buffer *out, Text text) {
    Buffer visible = {0};
    terminal_add_lines(&visible, text);
    for (size_t i = 0; i < visible.length; i++) {
        if (strchr("&<>\"'", visible.data[i]))
            buffer_printf(out, "&#%d;", visible.data[i]);
        else
            buffer_add_byte(out, visible.data[i]);
    }
    buffer_free(&visible);
}

/* An element that holds only text. `class` may be NULL. */
static void element(const Page *page, const char *tag, const char *class, Text text) {
    if (class)
        buffer_printf(page->out, "<%s class=\"%s\">", tag, class);
    else
        buffer_printf(page->out, "<%s>", tag);
    html_add_text(page->out, text);
    buffer_printf(page->out, "</%s>", tag);
}

static void add_head(const Page *page) {
    buffer_printf(page->out,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                  "base-uri 'none'; form-action 'none'; style-src 'sha256-%s'; "
                  "script-src 'sha256-%s'\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<title>jlsift report ",
                  page_css.sha256, page_js.sha256);
    html_add_text(page->out, page->figures->scope);
    buffer_printf(page->out, "</title>\n<style>%s</style>\n</head>\n<body>\n", page_css.text);
}

static void add_tile(const Page *page, const char *class, const char *name, Text figure,
                     Text gloss) {
    buffer_printf(page->out, "<div class=\"%s\"><dt>%s</dt>", class, name);
    element(page, "dd", "figure", figure);
    element(page, "dd", "quiet", gloss);
    markup(page, "</div>\n");
}

static void add_tiles(const Page *page) {
    const Figures *figures = page->figures;
    const uint64_t *letters = figures->listed->letters[GROUP_ALL];
    Arena *arena = page->arena;
    markup(page, "<dl class=\"tiles\">\n");
    add_tile(page, "all", "Letters", format_count(figures->letters.count, arena),
             arena_printf(arena, "bad lines, from %s",
                          counted(figures->causes.count, "cause", "causes", arena)));
    if (figures->letters.rate.lines)
        add_tile(page, "all", "Of all lines", format_rate(figures->letters.rate, arena),
                 rates_in_words(figures, arena));
    add_tile(page, "rejected", "Rejected", format_count(letters[VERDICT_REJECTED], arena),
             TEXT("JSON that fails a check"));
    add_tile(page, "dead-letter", "Dead letters", format_count(letters[VERDICT_DEAD_LETTER], arena),
             TEXT("lines that could not be checked"));
    markup(page, "</dl>\n");
}

static void add_failures(const Page *page, size_t top) {
    enum { SHOWN_AT_ONCE = 5 };
    const RunFaults *faults = &page->figures->aggregate->faults;
    size_t shown = failures_shown(faults, top);
    markup(page, "<section class=\"caution failures\">");
    element(page, "h2", NULL, page->figures->failures);
    markup(page, "<ul>");
    for (size_t i = 0; i < shown; i++) {
        const FailedInput *input = failed_input_at(faults, i);
        if (i == SHOWN_AT_ONCE)
            buffer_printf(page->out, "</ul><details><summary>%s more</summary><ul>",
                          format_count(shown - i, page->arena).data);
        markup(page, "<li>");
        element(page, "code", NULL, input->source);
        markup(page, " ");
        element(page, "bdi", NULL, failure_in_words(input, page->arena));
        markup(page, "</li>\n");
    }
    Text more = more_failures_in_words(faults, shown, page->arena);
    if (more.data)
        element(page, "li", NULL, more);
    markup(page, shown > SHOWN_AT_ONCE ? "</ul></details></section>\n" : "</ul></section>\n");
}

static void add_header(const Page *page, size_t top) {
    const Figures *figures = page->figures;
    markup(page, "<header><h1>jlsift report</h1>");
    element(page, "p", NULL, figures->scope);
    markup(page, "</header>\n<main>\n");
    if (figures->failures.data)
        add_failures(page, top);
    for (size_t i = 0; i < figures->cautions.count; i++)
        element(page, "p", "caution", figures->cautions.items[i]);
    add_tiles(page);
}

/* A row of a table of bars. The bar is `part` of `whole`. */
static void add_bar_row(const Page *page, Text name, Text count, Text share, uint64_t part,
                        uint64_t whole) {
    markup(page, "<tr>");
    element(page, "th", NULL, name);
    markup(page, "<td class=\"wide\">");
    chart_bar(page->out, part, whole);
    markup(page, "</td>");
    element(page, "td", "number", count);
    element(page, "td", "number quiet", share);
    markup(page, "</tr>\n");
}

static void add_funnel(const Page *page) {
    const FunnelStep *funnel = page->figures->funnel;
    markup(page, "<section class=\"card funnel\"><h2>Funnel</h2>\n<table class=\"bars\">\n");
    for (const FunnelStep *step = funnel; step < funnel + FUNNEL_STEPS; step++)
        add_bar_row(page, text_of(step->title), format_count(step->lines, page->arena),
                    format_share(step->lines, funnel->lines, page->arena), step->lines,
                    funnel->lines);
    markup(page, "</table>");
    uint64_t repaired = page->figures->totals->totals[GROUP_ALL].repaired;
    if (repaired)
        buffer_printf(page->out, "<p class=\"quiet\">%s accepted after a repair.</p>",
                      counted(repaired, "line was", "lines were", page->arena));
    markup(page, "</section>\n");
}

static void add_days(const Page *page) {
    markup(page, "<section class=\"card by-day\"><h2>Letters by day</h2><p class=\"legend\">"
                 "<span class=\"rejected\">rejected</span> "
                 "<span class=\"dead-letter\">dead letters</span></p>\n");
    chart_days(page->out, page->figures, page->arena);
    markup(page, "</section>\n");
}

static Measure measure_of(const Page *page, const CauseFigures *cause, size_t group) {
    return cause ? cause->groups[group] : page->figures->groups[group].letters;
}

/* The groups' letters, or one cause's. Bars compare rates if every group has one, else counts. */
static void add_groups(const Page *page, const char *heading, const CauseFigures *cause) {
    enum { PARTS = 1000000000 };
    const Figures *figures = page->figures;
    uint64_t sizes[GROUP_COUNT], largest = 0;
    bool by_rate = true;
    for (size_t i = 0; i < figures->group_count; i++)
        by_rate &= measure_of(page, cause, i).rate.lines > 0;
    for (size_t i = 0; i < figures->group_count; i++) {
        Measure measure = measure_of(page, cause, i);
        Rate rate = measure.rate;
        double fraction = rate.count < rate.lines ? (double)rate.count / (double)rate.lines : 1;
        sizes[i] = by_rate ? (uint64_t)(fraction * PARTS) : measure.count;
        largest = sizes[i] > largest ? sizes[i] : largest;
    }
    element(page, heading, NULL,
            arena_printf(page->arena, "By %.*s", TEXT_ARG(figures->aggregate->by)));
    markup(page, "<table class=\"bars\">\n");
    for (size_t i = 0; i < figures->group_count; i++) {
        Measure measure = measure_of(page, cause, i);
        add_bar_row(page, figures->groups[i].title, format_count(measure.count, page->arena),
                    measure.rate.lines ? format_rate(measure.rate, page->arena) : TEXT(""),
                    sizes[i], largest);
    }
    markup(page, "</table>\n");
}

static void add_cause_summary(const Page *page, const CauseFigures *cause, const CauseList *list) {
    markup(page, "<summary><span class=\"name\">");
    element(page, "bdi", NULL, cause->title);
    const char *trend = trend_names[cause->change.trend];
    if (trend)
        buffer_printf(page->out, " <span class=\"trend %s\">%s</span>", trend, trend);
    if (has_common_value(cause))
        element(page, "code", "quiet", buffer_text(&cause->values[0].text));
    markup(page, "</span> ");
    chart_fortnight(page->out, &cause->entry->timeline, page->figures->comparison.last_day);
    chart_bar(page->out, cause->all.count, list->items[0].all.count);
    element(page, "span", "number count", format_count(cause->all.count, page->arena));
    markup(page, " ");
    element(page, "span", "number quiet share",
            format_share(cause->all.count, list->records, page->arena));
    markup(page, "</summary>\n");
}

static void add_chip(const Page *page, Text text, Text count) {
    markup(page, "<li>");
    element(page, "code", NULL, text);
    markup(page, " ");
    element(page, "span", "quiet", count);
    markup(page, "</li>");
}

static void add_values(const Page *page, const CauseFigures *cause) {
    markup(page, "<h3>Commonest values</h3><ul class=\"values\">");
    for (const CommonValue *value = cause->values; value < cause->values + cause->value_count;
         value++)
        add_chip(page, buffer_text(&value->text), format_value_count(value, page->arena));
    markup(page, "</ul>\n");
}

static void add_example(const Page *page, const Example *example) {
    markup(page, "<figure><figcaption>");
    element(page, "bdi", "origin", format_origin(example, page->arena));
    markup(page, " ");
    element(page, "bdi", NULL, example->message);
    markup(page, "</figcaption>");
    if (example->excerpt.before.data) {
        markup(page, "<pre><code>");
        html_add_text(page->out, example->excerpt.before);
        if (example->excerpt.fault.data)
            element(page, "mark", NULL, example->excerpt.fault);
        html_add_text(page->out, example->excerpt.after);
        markup(page, "</code></pre>");
    }
    markup(page, "</figure>\n");
}

static void add_cause(const Page *page, const CauseFigures *cause, const CauseList *list) {
    const CauseDetails *details = &cause->entry->details;
    buffer_printf(page->out, "<details class=\"cause %s\">",
                  verdict_names[reason_verdict(cause->name.reason)]);
    add_cause_summary(page, cause, list);
    markup(page, "<div class=\"body\"><p class=\"next\"><strong>Next:</strong> ");
    html_add_text(page->out, cause->advice.text);
    markup(page, "</p>");
    element(page, "p", "quiet",
            arena_printf(page->arena, "%.*s %.*s",
                         TEXT_ARG(size_in_words(cause, list, page->arena)),
                         TEXT_ARG(history_in_words(cause, page->figures, page->arena))));
    if (page->figures->group_count)
        add_groups(page, "h3", cause);
    if (has_common_value(cause))
        add_values(page, cause);
    if (details->example_count)
        markup(page, "<h3>Examples</h3>\n");
    for (size_t i = 0; i < details->example_count; i++)
        add_example(page, &details->examples[i]);
    markup(page, "</div></details>\n");
}

static void add_causes(const Page *page, const char *heading, const CauseList *list, size_t top) {
    if (list->count == 0)
        return;
    buffer_printf(page->out,
                  "<section class=\"card causes\"><div class=\"columns\"><h2>%s</h2> "
                  "<span class=\"spark\">14 days</span> <span class=\"number count\">Count</span> "
                  "<span class=\"number share\">Share</span></div>\n",
                  heading);
    for (size_t i = 0; i < causes_shown(list, top); i++)
        add_cause(page, &list->items[i], list);
    if (list->count > top)
        buffer_printf(page->out, "<p class=\"quiet more\">And %s; --top shows more.</p>",
                      counted(list->count - top, "smaller cause", "smaller causes", page->arena));
    markup(page, "</section>\n");
}

static void add_gone(const Page *page, const CauseList *gone, size_t top) {
    markup(
        page,
        "<section class=\"card gone\"><h2>Gone since the period before</h2><ul class=\"values\">");
    for (size_t i = 0; i < causes_shown(gone, top); i++)
        add_chip(page, gone->items[i].title,
                 format_count(gone->items[i].change.counts.earlier, page->arena));
    markup(page, "</ul></section>\n");
}

/* It stays hidden unless the script runs. */
static void add_search(const Page *page) {
    markup(page, "<div id=\"tools\" hidden><input id=\"search\" type=\"search\" "
                 "placeholder=\"Search causes and examples\" aria-label=\"Search\">"
                 "<output id=\"found\" for=\"search\"></output>"
                 "<button id=\"open-all\" type=\"button\">Open all</button></div>\n");
}

void view_page(Buffer *out, const Figures *figures, size_t top, Arena *scratch) {
    const Page *page = &(Page){out, figures, scratch};
    add_head(page);
    add_header(page, top);
    markup(page, "<div class=\"overview\">\n");
    if (figures->totals)
        add_funnel(page);
    if (figures->day_count)
        add_days(page);
    if (figures->group_count) {
        markup(page, "<section class=\"card groups\">");
        add_groups(page, "h2", NULL);
        markup(page, "</section>\n");
    }
    markup(page, "</div>\n");
    add_search(page);
    add_causes(page, "Causes", &figures->causes, top);
    add_causes(page, "Repairs and warnings", &figures->audit, top);
    if (figures->gone.count)
        add_gone(page, &figures->gone, top);
    markup(page, "</main>\n<footer>");
    for (size_t i = 0; i < figures->notes.count; i++)
        element(page, "p", NULL, figures->notes.items[i]);
    buffer_printf(out, "</footer>\n<script>%s</script>\n</body>\n</html>\n", page_js.text);
}
