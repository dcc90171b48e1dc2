/* The page's causes, and the search over them and their letters. */
#include "report/page.h"

#include <inttypes.h>

#include "base/calendar.h"
#include "display/numbers.h"
#include "report/chart.h"
#include "report/views.h"
#include "report/words.h"

static void add_trend(const Page *page, Trend trend) {
    if (trend != TREND_NONE)
        buffer_printf(page->out, " <span class=\"trend %s\">%s</span> ", trend_names[trend],
                      trend_names[trend]);
}

static void add_change(const Page *page, const CauseFigures *cause) {
    bool is_listed = (size_t)(cause - page->figures->causes.items) < page->top;
    page_markup(page, "<li>");
    add_trend(page, cause->change.trend);
    if (is_listed)
        buffer_printf(page->out, "<a href=\"#cause-%zu\">", cause->entry->number);
    page_element(page, "code", NULL, cause->title);
    page_markup(page, is_listed ? "</a> " : " ");
    page_element(page, "span", "quiet", change_in_words(cause, page->arena));
    page_markup(page, "</li>\n");
}

void page_changes(const Page *page) {
    const Figures *figures = page->figures;
    if (!figures->change_count)
        return;
    page_markup(page, "<section class=\"card changes\"><h2>New and growing</h2><ul>\n");
    for (size_t i = 0; i < at_most(figures->change_count, page->top); i++)
        add_change(page, figures->changes[i]);
    if (figures->change_count > page->top)
        page_element(page, "li", "quiet",
                     more_in_words(figures->change_count - page->top, page->arena));
    page_markup(page, "</ul></section>\n");
}

static void add_cause_summary(const Page *page, const CauseFigures *cause, const CauseList *list) {
    page_markup(page, "<summary><span class=\"name\">");
    page_element(page, "span", "title", cause->title);
    add_trend(page, cause->change.trend);
    if (has_common_value(cause))
        page_element(page, "code", "quiet", buffer_text(&cause->values[0].text));
    page_markup(page, "</span> ");
    chart_fortnight(page->out, page->figures, &cause->entry->timeline);
    chart_bar(page->out, cause->all.count, list->items[0].all.count);
    page_element(page, "span", "number count", format_count(cause->all.count, page->arena));
    page_markup(page, " ");
    page_element(page, "span", "number quiet share",
                 format_share(cause->all.count, list->records, page->arena));
    page_markup(page, "</summary>\n");
}

static void add_values(const Page *page, const CauseFigures *cause) {
    page_markup(page, "<h3>Commonest values</h3><ul class=\"values\">");
    for (size_t i = 0; i < cause->value_count; i++)
        page_chip(page, buffer_text(&cause->values[i].text),
                  format_value_count(&cause->values[i], page->arena));
    page_markup(page, "</ul>\n");
}

static void add_example(const Page *page, const Example *example) {
    page_markup(page, "<figure><figcaption>");
    page_element(page, "span", "origin", format_origin(example, page->arena));
    page_markup(page, " ");
    page_text(page, example->message);
    page_markup(page, "</figcaption>");
    if (example->excerpt.before.data) {
        page_markup(page, "<pre><code>");
        page_text(page, example->excerpt.before);
        if (example->excerpt.fault.data)
            page_element(page, "mark", NULL, example->excerpt.fault);
        page_text(page, example->excerpt.after);
        page_markup(page, "</code></pre>");
    }
    page_markup(page, "</figure>\n");
}

static void add_commands(const Page *page, const CauseCommands *commands) {
    page_command(page, "Select", commands->select);
    page_command(page, "Replay", commands->replay);
    if (commands->selects_more)
        page_element(page, "p", "quiet", SELECTS_MORE);
}

/* Its count on each day of the chart, as "2026-05-14:12", for the script to filter by. */
static void add_days(const Page *page, const CauseEntry *cause) {
    page_markup(page, " data-days=\"");
    for (const CauseDay *day = cause->days; day; day = day->next)
        if (day->day >= page->figures->first_charted && day->day <= page->figures->last_charted)
            buffer_printf(page->out, "%.*s:%" PRIu64 " ",
                          TEXT_ARG(format_day(day->day * SECONDS_PER_DAY, page->arena)),
                          day->count);
    page_markup(page, "\"");
}

/* It is open until the script closes it, since some mail readers cannot open one. */
static void add_cause(const Page *page, const CauseFigures *cause, const CauseList *list) {
    const CauseDetails *details = &cause->entry->details;
    buffer_printf(page->out, "<details open id=\"cause-%zu\" class=\"cause %s\"",
                  cause->entry->number, verdict_names[reason_verdict(cause->name.reason)]);
    add_days(page, cause->entry);
    page_markup(page, ">");
    add_cause_summary(page, cause, list);
    page_markup(page, "<div class=\"body\"><p class=\"next\"><strong>Next:</strong> ");
    page_text(page, cause->advice.text);
    page_markup(page, "</p>");
    if (cause->commands.select.data)
        add_commands(page, &cause->commands);
    page_element(page, "p", "quiet history",
                 arena_printf(page->arena, "%.*s %.*s",
                              TEXT_ARG(size_in_words(cause, list, page->arena)),
                              TEXT_ARG(history_in_words(cause, page->figures, page->arena))));
    if (page->figures->group_count)
        page_groups(page, "h3", cause);
    if (has_common_value(cause))
        add_values(page, cause);
    if (details->example_count)
        page_markup(page, "<h3>Examples</h3>\n");
    for (size_t i = 0; i < details->example_count; i++)
        add_example(page, &details->examples[i]);
    page_markup(page, "</div></details>\n");
}

static void add_causes(const Page *page, const char *heading, const CauseList *list) {
    if (list->count == 0)
        return;
    buffer_printf(page->out,
                  "<section class=\"card causes\"><div class=\"columns\"><h2>%s</h2> "
                  "<span class=\"spark\">14 days</span> <span class=\"number count\">Count</span> "
                  "<span class=\"number share\">Share</span></div>\n",
                  heading);
    for (size_t i = 0; i < at_most(list->count, page->top); i++)
        add_cause(page, &list->items[i], list);
    if (list->count > page->top)
        buffer_printf(
            page->out, "<p class=\"quiet more\">And %s; --top shows more.</p>",
            counted(list->count - page->top, "smaller cause", "smaller causes", page->arena));
    page_markup(page, "</section>\n");
}

/* What the search cannot find, so that finding nothing is not taken for proof. */
static void add_search_limits(const Page *page) {
    const Figures *figures = page->figures;
    const Aggregate *aggregate = figures->aggregate;
    bool is_partial = aggregate->index.count < figures->letters.count;
    if (figures->listed == &aggregate->summaries) {
        page_markup(page, "<p class=\"limit\">This report was made from summaries, so it has no "
                          "letters to search.</p>");
        return;
    }
    if (is_partial)
        buffer_printf(page->out,
                      "<p class=\"limit\">Only the first %s of the %s can be searched here.</p>",
                      format_count(aggregate->index.count, page->arena).data,
                      counted(figures->letters.count, "letter", "letters", page->arena));
    if (aggregate->redact)
        page_markup(page, "<p class=\"limit\">Ids are left out of this page.</p>");
    else if (aggregate->without_id)
        page_element(page, "p", "quiet", without_id_in_words(aggregate->without_id, page->arena));
    if (!is_partial)
        buffer_printf(page->out,
                      "<p class=\"quiet\">The search covers this report's %s, and none from "
                      "outside its period or selection.</p>",
                      counted(figures->letters.count, "letter", "letters", page->arena));
    if (aggregate->commands.files.count)
        page_command(page, "Find any", command_for_id(&aggregate->commands, page->arena));
}

/* It stays hidden unless the script runs, which fills it. */
static void add_search(const Page *page) {
    page_markup(
        page,
        "<div id=\"tools\" hidden><input id=\"search\" type=\"search\" "
        "placeholder=\"Search by id, day, source, model, label or cause\" aria-label=\"Search\">"
        "<button id=\"clear\" type=\"button\" hidden>Clear</button>"
        "<button id=\"open-all\" type=\"button\">Open all</button></div>\n"
        "<section id=\"results\" class=\"card\" hidden><h2><output id=\"found\" "
        "for=\"search\"></output></h2><div id=\"elsewhere\">");
    add_search_limits(page);
    page_markup(page, "</div>");
    page_markup(
        page, "<table id=\"letters\"><thead><tr><th>Id</th><th>Day</th><th>Line</th><th>Labels</th>"
              "<th>Cause</th></tr></thead><tbody></tbody></table>"
              "<button id=\"more\" type=\"button\"></button></section>\n");
}

void page_causes(const Page *page) {
    const Figures *figures = page->figures;
    add_search(page);
    add_causes(page, "Causes", &figures->causes);
    add_causes(page, "Repairs and warnings", &figures->audit);
    if (figures->aggregate->commands.preamble.data) {
        page_markup(page, "<section id=\"preamble\" class=\"card\">");
        page_command(page, "Files", figures->aggregate->commands.preamble);
        page_markup(page, "</section>\n");
    }
}
