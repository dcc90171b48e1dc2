#include "report/chart.h"

#include "base/calendar.h"
#include "display/numbers.h"

/* Heights are in pixels. */
enum { PLOT_TOP = 20, PLOT_HEIGHT = 140, AXIS_HEIGHT = 24, SPARK_HEIGHT = 22, SPARK_STEP = 6 };
enum { MOST_DATES = 7, MOST_COUNTS = 16, FEWEST_SLOTS = 7 };

/* Something, however little, can be seen. */
static double scaled(uint64_t part, uint64_t whole, double size) {
    if (part == 0 || part >= whole)
        return part ? size : 0;
    double exact = size * (double)part / (double)whole;
    return exact < 1 ? 1 : exact;
}

void chart_bar(Buffer *out, uint64_t part, uint64_t whole) {
    buffer_printf(out,
                  "<svg class=\"bar\" width=\"100%%\" height=\"8\" aria-hidden=\"true\">"
                  "<rect width=\"%.1f%%\" height=\"100%%\"/></svg>",
                  scaled(part, whole, 100));
}

void chart_fortnight(Buffer *out, const Timeline *timeline, int64_t last_day) {
    uint64_t counts[TIMELINE_DAYS], most = 0;
    for (int i = 0; i < TIMELINE_DAYS; i++) {
        counts[i] = timeline_sum(timeline, last_day - (TIMELINE_DAYS - 1 - i), 1);
        most = counts[i] > most ? counts[i] : most;
    }
    buffer_printf(out, "<svg class=\"spark\" width=\"%d\" height=\"%d\" aria-hidden=\"true\">",
                  TIMELINE_DAYS * SPARK_STEP, SPARK_HEIGHT);
    for (int i = 0; i < TIMELINE_DAYS; i++) {
        double height = counts[i] ? scaled(counts[i], most, SPARK_HEIGHT) : 1;
        buffer_printf(out, "<rect%s x=\"%d\" y=\"%.1f\" width=\"%d\" height=\"%.1f\"/>",
                      counts[i] ? "" : " class=\"nothing\"", i * SPARK_STEP, SPARK_HEIGHT - height,
                      SPARK_STEP - 2, height);
    }
    buffer_add_string(out, "</svg>");
}

typedef struct {
    int64_t first_day, last_day;
    double slot; /* a day's width, in percent */
    uint64_t most;
} Plot;

static uint64_t letters_of(const Day *day) {
    return day->letters[VERDICT_REJECTED] + day->letters[VERDICT_DEAD_LETTER];
}

static Plot plot_of(const Figures *figures) {
    Plot plot = {.last_day = figures->days[figures->day_count - 1]->day};
    for (size_t i = figures->day_count; i-- > 0;) {
        const Day *day = figures->days[i];
        if (plot.last_day - day->day >= MOST_DAYS_CHARTED)
            break;
        plot.first_day = day->day;
        plot.most = letters_of(day) > plot.most ? letters_of(day) : plot.most;
    }
    int64_t slots = plot.last_day - plot.first_day + 1;
    plot.slot = 100.0 / (double)(slots < FEWEST_SLOTS ? FEWEST_SLOTS : slots);
    return plot;
}

static double middle_of(const Plot *plot, int64_t day) {
    return ((double)(day - plot->first_day) + 0.5) * plot->slot;
}

static void add_column(Buffer *out, const Plot *plot, const Day *day, uint64_t lines,
                       Arena *arena) {
    buffer_printf(out, "<g><title>%.*s: %s rejected, %s dead",
                  TEXT_ARG(format_day(day->day * SECONDS_PER_DAY, arena)),
                  format_count(day->letters[VERDICT_REJECTED], arena).data,
                  format_count(day->letters[VERDICT_DEAD_LETTER], arena).data);
    if (lines)
        buffer_printf(out, "; %s lines", format_count(lines, arena).data);
    buffer_add_string(out, "</title>");

    double middle = middle_of(plot, day->day), width = plot->slot * 0.7;
    double top = PLOT_TOP + PLOT_HEIGHT;
    for (Verdict verdict = VERDICT_REJECTED; verdict < VERDICT_COUNT; verdict++) {
        double height = scaled(day->letters[verdict], plot->most, PLOT_HEIGHT);
        top -= height;
        buffer_printf(
            out, "<rect class=\"%s\" x=\"%.2f%%\" y=\"%.1f\" width=\"%.2f%%\" height=\"%.1f\"/>",
            verdict_names[verdict], middle - width / 2, top, width, height);
    }
    /* The highest column is always labelled, which gives the chart its scale. */
    bool is_peak = letters_of(day) == plot->most;
    if (is_peak || plot->last_day - plot->first_day < MOST_COUNTS)
        buffer_printf(out, "<text class=\"%s\" x=\"%.2f%%\" y=\"%.1f\">%s</text>",
                      is_peak ? "peak" : "value", middle, top - 5,
                      format_count(letters_of(day), arena).data);
    buffer_add_string(out, "</g>");
}

static void add_dates(Buffer *out, const Plot *plot, Arena *arena) {
    int64_t step = (plot->last_day - plot->first_day) / MOST_DATES + 1;
    for (int64_t day = plot->last_day; day >= plot->first_day; day -= step) {
        Text date = format_day(day * SECONDS_PER_DAY, arena);
        buffer_printf(out, "<text x=\"%.2f%%\" y=\"%d\">%.*s</text>", middle_of(plot, day),
                      PLOT_TOP + PLOT_HEIGHT + AXIS_HEIGHT - 6,
                      TEXT_ARG(text_from(date, strlen("2026-"))));
    }
}

void chart_days(Buffer *out, const Figures *figures, Arena *scratch) {
    Plot plot = plot_of(figures);
    buffer_printf(out,
                  "<svg class=\"days\" width=\"100%%\" height=\"%d\" role=\"img\" "
                  "aria-label=\"Letters by day\"><line x2=\"100%%\" y1=\"%d\" y2=\"%d\"/>",
                  PLOT_TOP + PLOT_HEIGHT + AXIS_HEIGHT, PLOT_TOP + PLOT_HEIGHT,
                  PLOT_TOP + PLOT_HEIGHT);
    for (size_t i = 0; i < figures->day_count; i++) {
        const Day *day = figures->days[i];
        if (day->day >= plot.first_day)
            add_column(out, &plot, day, figures_lines_of_day(figures, day->day), scratch);
    }
    add_dates(out, &plot, scratch);
    buffer_add_string(out, "</svg>\n");
}
