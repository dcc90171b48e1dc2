#include "report/views.h"

#include "display/numbers.h"
#include "report/assets.h"
#include "report/chart.h"
#include "report/page.h"
#include "report/words.h"

/* A longer list keeps the rest folded. */
enum { FAILURES_UNFOLDED = 5 };

static void add_head(const Page *page) {
    buffer_printf(page->out,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                  "base-uri 'none'; form-action 'none'; style-src 'sha256-%s'; "
                  "script-src 'sha256-%s'\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<title>jlsift report ",
                  page_css.sha256, page_js.sha256);
    page_plain_text(page, page->figures->scope);
    buffer_printf(page->out, "</title>\n<style>%s</style>\n</head>\n<body>\n", page_css.text);
}

static void add_tile(const Page *page, const char *class, const char *name, Text figure,
                     Text gloss) {
    buffer_printf(page->out, "<div class=\"%s\"><dt>%s</dt>", class, name);
    page_element(page, "dd", "figure", figure);
    page_element(page, "dd", "quiet", gloss);
    page_markup(page, "</div>\n");
}

static void add_rate_tile(const Page *page, Rate rate) {
    if (rate.lines)
        add_tile(page, "all", "Of all lines", format_rate(rate, page->arena),
                 rates_in_words(page->figures, page->arena));
}

static void add_letter_tiles(const Page *page) {
    const Figures *figures = page->figures;
    const uint64_t *letters = figures->listed->letters[GROUP_ALL];
    Arena *arena = page->arena;
    add_tile(page, "all", "Letters", format_count(figures->letters.count, arena),
             arena_printf(arena, "bad %s, from %s", figures->letters.count == 1 ? "line" : "lines",
                          counted(figures->causes.count, "cause", "causes", arena)));
    add_rate_tile(page, figures->letters.rate);
    add_tile(page, "rejected", "Rejected", format_count(letters[VERDICT_REJECTED], arena),
             TEXT("JSON that fails a check"));
    add_tile(page, "dead-letter", "Dead letters", format_count(letters[VERDICT_DEAD_LETTER], arena),
             TEXT("lines that could not be checked"));
}

static void add_progress_tiles(const Page *page) {
    const Progress *progress = &page->figures->progress;
    Arena *arena = page->arena;
    uint64_t elsewhere = progress_elsewhere(progress);
    add_tile(page, "all", "Bad lines", format_count(progress->bad.count, arena),
             elsewhere ? arena_printf(arena, "%s not in these files",
                                      counted(elsewhere, "is", "are", arena))
                       : TEXT("when first checked"));
    add_rate_tile(page, progress->bad.rate);
    add_tile(page, "accepted", "Mended", format_count(progress->mended, arena),
             TEXT("accepted since then"));
    add_tile(page, "all", "Open", format_count(progress->open, arena),
             TEXT("still to be dealt with"));
}

static void start_fold(const Page *page, size_t count) {
    buffer_printf(page->out, "<details open class=\"fold\"><summary>%s more</summary>",
                  format_count(count, page->arena).data);
}

static void add_failures(const Page *page) {
    const RunFaults *faults = &page->figures->aggregate->faults;
    size_t shown = at_most(faults->listed.count, page->top);
    page_markup(page, "<section class=\"caution failures\">");
    page_element(page, "h2", NULL, page->figures->failures);
    page_markup(page, "<ul>");
    for (size_t i = 0; i < shown; i++) {
        const FailedInput *input = failed_input_at(faults, i);
        if (i == FAILURES_UNFOLDED) {
            page_markup(page, "</ul>");
            start_fold(page, shown - i);
            page_markup(page, "<ul>");
        }
        page_markup(page, "<li>");
        page_element(page, "code", NULL, input->source);
        page_markup(page, " ");
        page_text(page, failure_in_words(input, page->arena));
        page_markup(page, "</li>\n");
    }
    Text more = more_failures_in_words(faults, shown, page->arena);
    if (more.data)
        page_element(page, "li", NULL, more);
    page_markup(page,
                shown > FAILURES_UNFOLDED ? "</ul></details></section>\n" : "</ul></section>\n");
}

static void add_header(const Page *page) {
    const Figures *figures = page->figures;
    page_markup(page, "<header><h1>jlsift report</h1>");
    page_element(page, "p", NULL, figures->scope);
    page_markup(page, "</header>\n<main>\n");
    if (figures->failures.data)
        add_failures(page);
    for (size_t i = 0; i < figures->cautions.count; i++)
        page_element(page, "p", "caution", figures->cautions.items[i]);
    page_markup(page, "<dl class=\"tiles\">\n");
    if (figures->progress.is_news)
        add_progress_tiles(page);
    else
        add_letter_tiles(page);
    page_markup(page, "</dl>\n");
}

static void add_drift(const Page *page, const DriftList *drift) {
    page_markup(
        page, "<section class=\"card changes drift\"><h2>Drift in the records' members</h2><ul>\n");
    for (const Drift *item = drift->items; item < drift->items + at_most(drift->count, page->top);
         item++) {
        buffer_printf(page->out, "<li><span class=\"trend\">%s%s</span> ", drift_names[item->kind],
                      item->became ? "?" : "");
        page_element(page, "code", NULL, drift_title(item, page->arena));
        page_markup(page, " ");
        page_element(page, "span", "quiet", drift_in_words(item, page->arena));
        page_markup(page, "</li>\n");
    }
    if (drift->count > page->top)
        page_element(page, "li", "quiet", more_in_words(drift->count - page->top, page->arena));
    page_markup(page, "</ul></section>\n");
}

static void add_funnel(const Page *page) {
    const FunnelStep *funnel = page->figures->funnel;
    page_markup(page, "<section class=\"card funnel\"><h2>Funnel</h2>\n<table class=\"bars\">\n");
    for (const FunnelStep *step = funnel; step < funnel + FUNNEL_STEPS; step++)
        page_bar_row(page, text_of(step->title), format_count(step->lines, page->arena),
                     format_share(step->lines, funnel->lines, page->arena), step->lines,
                     funnel->lines);
    page_markup(page, "</table>");
    uint64_t repaired = page->figures->totals->totals[GROUP_ALL].repaired;
    if (repaired)
        buffer_printf(page->out, "<p class=\"quiet\">%s accepted after a repair.</p>",
                      counted(repaired, "line was", "lines were", page->arena));
    page_markup(page, "</section>\n");
}

static void add_schemas(const Page *page) {
    const Figures *figures = page->figures;
    size_t shown = at_most(figures->schema_count, page->top);
    Text *names = ARENA_ARRAY(page->arena, Text, shown);
    Measure *measures = ARENA_ARRAY(page->arena, Measure, shown);
    for (size_t i = 0; i < shown; i++) {
        names[i] = figures->schemas[i].name;
        measures[i] = figures->schemas[i].letters;
    }
    page_markup(
        page,
        "<section class=\"card groups schemas\"><h2>Letters by schema</h2><div class=\"rows\">");
    page_measures(page, names, measures, shown);
    page_markup(page, "</div>");
    if (figures->schema_count > shown)
        page_element(page, "p", "quiet", more_in_words(figures->schema_count - shown, page->arena));
    page_markup(page, "</section>\n");
}

static void add_overview(const Page *page) {
    const Figures *figures = page->figures;
    page_markup(page, "<div class=\"overview\">\n");
    if (figures->totals)
        add_funnel(page);
    if (figures->first_charted <= figures->last_charted) {
        page_markup(page, "<section class=\"card by-day\"><h2>Letters by day</h2>");
        chart_days(page->out, figures, page->arena);
        page_markup(page, "</section>\n");
    }
    if (figures->group_count) {
        page_markup(page, "<section class=\"card groups\">");
        page_groups(page, "h2", NULL);
        page_markup(page, "</section>\n");
    }
    if (figures->schema_count)
        add_schemas(page);
    page_markup(page, "</div>\n");
}

static void add_gone(const Page *page, const CauseList *gone) {
    page_markup(
        page,
        "<section class=\"card gone\"><h2>Gone since the period before</h2><ul class=\"values\">");
    for (size_t i = 0; i < at_most(gone->count, page->top); i++)
        page_chip(page, gone->items[i].title,
                  format_count(gone->items[i].change.counts.earlier, page->arena));
    page_markup(page, "</ul></section>\n");
}

void view_page(Buffer *out, const Figures *figures, size_t top, Arena *scratch) {
    const Page *page = &(Page){out, figures, top, scratch};
    add_head(page);
    add_header(page);
    page_changes(page);
    if (figures->drift.count)
        add_drift(page, &figures->drift);
    add_overview(page);
    page_causes(page);
    if (figures->gone.count)
        add_gone(page, &figures->gone);
    page_markup(page, "</main>\n<footer>");
    for (size_t i = 0; i < figures->notes.count; i++)
        page_element(page, "p", NULL, figures->notes.items[i]);
    page_markup(page, "</footer>\n<script id=\"index\" type=\"application/json\">");
    letter_index_write(out, &figures->aggregate->index, figures->aggregate->standing);
    buffer_printf(out, "</script>\n<script>%s</script>\n</body>\n</html>\n", page_js.text);
}
