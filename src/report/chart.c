#include "report/chart.h"

#include "base/calendar.h"
#include "display/numbers.h"

/* Heights are in pixels. */
enum { PLOT_TOP = 20, PLOT_HEIGHT = 140, AXIS_HEIGHT = 24, SPARK_HEIGHT = 22, SPARK_STEP = 6 };
enum { MOST_DATES = 7, MOST_COUNTS = 16, MOST_COUNTS_ON_PHONE = 8, FEWEST_SLOTS = 7 };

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

/* Whether a record or a summary tells of any line of that day. If not, it is no day of zero. */
static bool is_counted(const Figures *figures, int64_t day) {
    const Day *recorded = count_table_find_day(&figures->aggregate->records, day);
    const Day *summarised = count_table_find_day(&figures->aggregate->summaries, day);
    return recorded || (summarised && (summarised->lines || summarised->in_period[PERIOD_BEFORE]));
}

void chart_fortnight(Buffer *out, const Figures *figures, const Timeline *timeline) {
    int64_t last_day = figures->comparison.last_day;
    uint64_t counts[TIMELINE_DAYS], most = 0;
    for (int i = 0; i < TIMELINE_DAYS; i++) {
        counts[i] = timeline_sum(timeline, last_day - (TIMELINE_DAYS - 1 - i), 1);
        most = counts[i] > most ? counts[i] : most;
    }
    buffer_printf(out, "<svg class=\"spark\" width=\"%d\" height=\"%d\" aria-hidden=\"true\">",
                  TIMELINE_DAYS * SPARK_STEP, SPARK_HEIGHT);
    for (int i = 0; i < TIMELINE_DAYS; i++) {
        if (!is_counted(figures, last_day - (TIMELINE_DAYS - 1 - i)))
            continue;
        double height = counts[i] ? scaled(counts[i], most, SPARK_HEIGHT) : 1;
        buffer_printf(out, "<rect%s x=\"%d\" y=\"%.1f\" width=\"%d\" height=\"%.1f\"/>",
                      counts[i] ? "" : " class=\"nothing\"", i * SPARK_STEP, SPARK_HEIGHT - height,
                      SPARK_STEP - 2, height);
    }
    buffer_add_string(out, "</svg>");
}

/* A column's parts, from the bottom. Their names are classes in page.css. */
enum { PART_REJECTED, PART_DEAD, PART_ABSENT, PART_COUNT };
static const char *const part_names[PART_COUNT] = {"rejected", "dead-letter", "absent"};

typedef struct {
    bool is_counted;
    uint64_t parts[PART_COUNT];
    uint64_t letters; /* the first two parts */
} ChartColumn;

typedef struct {
    int64_t first_day, day_count;
    double slot;        /* a day's width, in percent */
    uint64_t most, top; /* the highest column, and the end of the axis */
    bool has_absent, has_uncounted;
    ChartColumn columns[MOST_DAYS_CHARTED];
} Plot;

static uint64_t letters_of(const Day *day) {
    return day ? day->letters[VERDICT_REJECTED] + day->letters[VERDICT_DEAD_LETTER] : 0;
}

static ChartColumn column_of(const Figures *figures, int64_t day) {
    const Day *listed = count_table_find_day(figures->listed, day);
    ChartColumn column = {is_counted(figures, day), .letters = letters_of(listed)};
    column.parts[PART_REJECTED] = listed ? listed->letters[VERDICT_REJECTED] : 0;
    column.parts[PART_DEAD] = column.letters - column.parts[PART_REJECTED];
    uint64_t bad = letters_of(count_table_find_day(&figures->aggregate->summaries, day));
    if (figures->progress.is_news && !selection_names_rules(figures->aggregate->selection) &&
        bad > column.letters)
        column.parts[PART_ABSENT] = bad - column.letters;
    return column;
}

/* An even number of one or two digits and some zeros, so that the axis has a round middle. */
static uint64_t round_up(uint64_t count) {
    uint64_t step = 2;
    while (count / step >= 20)
        step *= 10;
    return count > UINT64_MAX - step ? count : count < 2 ? 2 : (count + step - 1) / step * step;
}

static void fill_plot(Plot *plot, const Figures *figures) {
    plot->first_day = figures->first_charted;
    plot->day_count = figures->last_charted - figures->first_charted + 1;
    plot->slot = 100.0 / (double)(plot->day_count < FEWEST_SLOTS ? FEWEST_SLOTS : plot->day_count);
    for (int64_t i = 0; i < plot->day_count; i++) {
        ChartColumn column = plot->columns[i] = column_of(figures, plot->first_day + i);
        uint64_t height = column.letters + column.parts[PART_ABSENT];
        plot->most = height > plot->most ? height : plot->most;
        plot->has_absent |= column.parts[PART_ABSENT] > 0;
        plot->has_uncounted |= !column.is_counted;
    }
    plot->top = round_up(plot->most);
}

static double middle_of(const Plot *plot, int64_t index) {
    return ((double)index + 0.5) * plot->slot;
}

static void add_rectangle(Buffer *out, const char *class, double middle, double width, double top,
                          double height) {
    buffer_printf(out,
                  "<rect class=\"%s\" x=\"%.2f%%\" y=\"%.1f\" width=\"%.2f%%\" height=\"%.1f\"/>",
                  class, middle - width / 2, top, width, height);
}

static void add_column_title(Buffer *out, const ChartColumn *column, Text date, uint64_t lines,
                             Arena *arena) {
    buffer_printf(out, "<title>%.*s: %s rejected, %s dead", TEXT_ARG(date),
                  format_count(column->parts[PART_REJECTED], arena).data,
                  format_count(column->parts[PART_DEAD], arena).data);
    if (column->parts[PART_ABSENT])
        buffer_printf(out, ", %s mended or not in these files",
                      format_count(column->parts[PART_ABSENT], arena).data);
    if (lines)
        buffer_printf(out, "; %s", counted(lines, "line", "lines", arena));
    buffer_add_string(out, "</title>");
}

static void add_column(Buffer *out, const Figures *figures, const Plot *plot, int64_t index,
                       Arena *arena) {
    const ChartColumn *column = &plot->columns[index];
    int64_t day = plot->first_day + index;
    Text date = format_day(day * SECONDS_PER_DAY, arena);
    double middle = middle_of(plot, index), width = plot->slot * 0.7, top = PLOT_TOP + PLOT_HEIGHT;
    if (!column->is_counted) {
        buffer_printf(out, "<g><title>%.*s: not counted</title>", TEXT_ARG(date));
        add_rectangle(out, "uncounted", middle, width, PLOT_TOP, PLOT_HEIGHT);
        buffer_add_string(out, "</g>");
        return;
    }
    buffer_printf(out, "<g data-day=\"%.*s\">", TEXT_ARG(date));
    add_column_title(out, column, date, figures_lines_of_day(figures, day), arena);
    add_rectangle(out, "target", middle, plot->slot, 0, PLOT_TOP + PLOT_HEIGHT + AXIS_HEIGHT);
    for (size_t part = 0; part < PART_COUNT; part++) {
        double height = scaled(column->parts[part], plot->top, PLOT_HEIGHT);
        top -= height;
        if (column->parts[part])
            add_rectangle(out, part_names[part], middle, width, top, height);
    }
    uint64_t count = column->letters + column->parts[PART_ABSENT];
    if (count == plot->most || plot->day_count <= MOST_COUNTS)
        buffer_printf(out, "<text class=\"%s\" x=\"%.2f%%\" y=\"%.1f\">%s</text>",
                      count == plot->most                       ? "peak"
                      : plot->day_count <= MOST_COUNTS_ON_PHONE ? "value"
                                                                : "value crowded",
                      middle, top - 5, format_count(count, arena).data);
    buffer_add_string(out, "</g>");
}

/* The labels stand in the chart's margin, where "120k" fits and "120,000" does not. */
static void add_axis(Buffer *out, const Plot *plot, Arena *arena) {
    for (int half = 0; half <= 2; half++) {
        uint64_t count = plot->top / 2 * (uint64_t)half;
        const char *unit = "\0kMGTPE";
        for (; count >= 10000 && count % 1000 == 0; unit++)
            count /= 1000;
        int y = PLOT_TOP + PLOT_HEIGHT - half * PLOT_HEIGHT / 2;
        buffer_printf(out,
                      "<line x2=\"100%%\" y1=\"%d\" y2=\"%d\"/><text class=\"axis\" x=\"-5\" "
                      "y=\"%d\">%s%.1s</text>",
                      y, y, y + 4, format_count(count, arena).data, unit);
    }
}

static void add_dates(Buffer *out, const Plot *plot, Arena *arena) {
    int64_t step = (plot->day_count - 1) / MOST_DATES + 1;
    for (int64_t i = plot->day_count - 1; i >= 0; i -= step) {
        Text date = format_day((plot->first_day + i) * SECONDS_PER_DAY, arena);
        buffer_printf(out, "<text x=\"%.2f%%\" y=\"%d\">%.*s</text>", middle_of(plot, i),
                      PLOT_TOP + PLOT_HEIGHT + AXIS_HEIGHT - 6,
                      TEXT_ARG(text_from(date, strlen("2026-"))));
    }
}

void chart_days(Buffer *out, const Figures *figures, Arena *scratch) {
    Plot *plot = ARENA_NEW(scratch, Plot);
    fill_plot(plot, figures);
    buffer_printf(out,
                  "<p class=\"legend\"><span class=\"rejected\">rejected</span> "
                  "<span class=\"dead-letter\">dead letters</span>%s%s</p>\n",
                  plot->has_absent ? " <span class=\"absent\">mended, or not in these files</span>"
                                   : "",
                  plot->has_uncounted ? " <span class=\"uncounted\">not counted</span>" : "");
    buffer_printf(
        out,
        "<div class=\"plot\"><svg class=\"days\" width=\"100%%\" height=\"%d\" role=\"group\" "
        "aria-label=\"Letters by day\">",
        PLOT_TOP + PLOT_HEIGHT + AXIS_HEIGHT);
    add_axis(out, plot, scratch);
    for (int64_t i = 0; i < plot->day_count; i++)
        add_column(out, figures, plot, i, scratch);
    add_dates(out, plot, scratch);
    buffer_add_string(out, "</svg></div>\n");
}
