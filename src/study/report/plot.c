#include "study/report/plot.h"

#include "core/text.h"
#include "io/gnuplot.h"
#include "io/load.h"
#include "io/output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { X, Y };

/* In pixels, for the type size of the script. */
enum {
    WIDTH = 480,
    FRAME_HEIGHT = 320,
    KEY_ROW_HEIGHT = 18,
    KEY_SAMPLE_WIDTH = 52,
    LETTER_WIDTH = 7
};

static const double SHORTEST_LOG_AXIS = 7; /* its ends' ratio, for at least two ticks */

/* Okabe and Ito's, which colour-blind readers can tell apart; the points differ too. */
static const char *const COLOURS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000", "#999933"};
static const int POINTS[MOST_COLOURS] = {7, 5, 9, 13, 11, 15, 6, 4, 8, 12, 10, 14, 4, 6, 7, 5};

void plot_open(struct plot *plot, struct page *page, const char *name, uint32_t number,
               struct axis x, struct axis y) {
    *plot = (struct plot){page, .axes = {x, y}, .least = {INFINITY, INFINITY}};
    snprintf(plot->name, sizeof plot->name, "%s%s%.0u", name, number ? "-" : "", number);
    plot->data = open_memstream(&plot->data_text, &plot->data_size);
    plot->clauses = open_memstream(&plot->clauses_text, &plot->clauses_size);
}

void plot_series(struct plot *plot, enum mark mark, uint32_t colour, const char *title) {
    plot->mark = mark;
    plot->colour = colour;
    plot->started = false;
    snprintf(plot->title, sizeof plot->title, "%s", title);
}

static void add_clause(struct plot *plot, const char *columns, const char *style, bool titled) {
    bool pointed = strstr(style, "points") != NULL && plot->mark != MARK_CROSSES;
    fprintf(plot->clauses, "%s \\\n  '%s.dat' index %u using %s with %s lc rgb '%s'",
            ftell(plot->clauses) ? "," : "plot", plot->name, plot->series_count, columns, style,
            plot->mark == MARK_GUIDE ? "#555555" : COLOURS[plot->colour % COUNT_OF(COLOURS)]);
    if (pointed)
        fprintf(plot->clauses, " pt %d ps 0.8", POINTS[plot->colour]);
    fputs(titled && *plot->title ? " title " : " notitle", plot->clauses);
    if (titled && *plot->title)
        gnuplot_quote(plot->clauses, plot->title);
}

static void start_series(struct plot *plot) {
    static const char *const styles[] = {
        [MARK_MEASURED] = "linespoints lw 1.5", [MARK_POINTS] = "points",
        [MARK_LINE] = "lines lw 1.5",           [MARK_STEPS] = "steps lw 1.5",
        [MARK_DASHES] = "lines dt (5,5)",       [MARK_BAND] = "lines lw 1.5 dt (5,5)",
        [MARK_CROSSES] = "points pt 2 ps 0.7",  [MARK_GUIDE] = "lines dt (2,4)"};
    if (plot->mark == MARK_BAND)
        add_clause(plot, "1:3:4", "filledcurves fs transparent solid 0.15 noborder", false);
    if (plot->mark == MARK_MEASURED || plot->mark == MARK_POINTS)
        add_clause(plot, "1:2:3:4", "yerrorbars pt 0", false);
    add_clause(plot, "1:2", styles[plot->mark], true);
    fprintf(plot->data, "%s# index %u ", plot->series_count ? "\n\n" : "", plot->series_count);
    gnuplot_quote(plot->data, plot->title);
    fputs(": x, y, and the ends of its interval\n", plot->data);
    plot->series_count++;
    plot->title_count += *plot->title != '\0';
    plot->longest_title = max_u32(plot->longest_title, (uint32_t)strlen(plot->title));
    plot->started = true;
}

static bool is_linear(struct axis axis) {
    return axis.kind == AXIS_FROM_ZERO || axis.kind == AXIS_SHARE;
}

static bool can_show(const struct plot *plot, int axis, double number) {
    return isfinite(number) && (number > 0 || is_linear(plot->axes[axis]));
}

static void cover(struct plot *plot, int axis, double number) {
    plot->least[axis] = fmin(plot->least[axis], number);
    plot->most[axis] = fmax(plot->most[axis], number);
}

void plot_estimate(struct plot *plot, double x, struct interval y) {
    plot->dropped_some |= plot->colour >= MOST_COLOURS;
    if (!plot->data || !plot->clauses || plot->colour >= MOST_COLOURS || !can_show(plot, X, x) ||
        !can_show(plot, Y, y.value))
        return;
    if (!plot->started)
        start_series(plot);
    y.low = can_show(plot, Y, y.low) ? y.low : y.value;
    y.high = can_show(plot, Y, y.high) ? y.high : y.value;
    fprintf(plot->data, "%.9g %.9g %.9g %.9g\n", x, y.value, y.low, y.high);
    cover(plot, X, x);
    cover(plot, Y, y.low);
    cover(plot, Y, y.high);
    bool known = false;
    for (uint32_t i = 0; i < plot->tick_count; i++)
        known |= plot->ticks[i] == x;
    if (!known && plot->tick_count < MOST_TICKS)
        plot->ticks[plot->tick_count++] = x;
}

void plot_point(struct plot *plot, double x, double y) {
    plot_estimate(plot, x, (struct interval){y, y, y});
}

static void write_tick(FILE *file, double at, bool first) {
    fprintf(file, at < 1e-5 || at >= 1e7 ? "%s\"%.0e\" %.9g" : "%s\"%.9g\" %.9g", first ? "" : ", ",
            at, at);
}

/* gnuplot's own logarithmic ticks are too few on a short axis. */
static void write_round_ticks(FILE *file, double least, double most) {
    static const double steps[] = {1, 2, 5};
    size_t step_count = log10(most / least) > 2.7 ? 1 : COUNT_OF(steps);
    bool first = true;
    for (int power = (int)floor(log10(least)); power <= (int)ceil(log10(most)); power++) {
        for (size_t i = 0; i < step_count; i++, first = false)
            write_tick(file, steps[i] * pow(10, power), first);
    }
}

static void write_doublings(FILE *file, double least, double most) {
    int first = (int)floor(log2(least)), last = (int)ceil(log2(most));
    for (int power = first; power <= last; power += 1 + (last - first) / 14)
        write_tick(file, ldexp(1, power), power == first);
}

static void write_counts(FILE *file, const struct plot *plot, double decades) {
    double last = 0;
    for (const double *at = plot->ticks; at < plot->ticks + plot->tick_count; at++) {
        if (last == 0 || log10(*at / last) > decades / 14) {
            write_tick(file, *at, last == 0);
            last = *at;
        }
    }
}

static void write_axis(FILE *file, const struct plot *plot, int axis) {
    char name = "xy"[axis];
    double least = plot->least[axis],
           most = plot->axes[axis].kind == AXIS_SHARE ? 1 : plot->most[axis];
    /* An axis's own label moves with the length of its ticks, at times off the page. */
    fputs("set label ", file);
    gnuplot_quote(file, plot->axes[axis].label);
    fputs(axis == X ? " at graph 0.5,0 center offset 0,-2.3"
                    : " at screen 0.025, graph 0.5 center rotate",
          file);
    if (is_linear(plot->axes[axis])) {
        fprintf(file, "\nset %crange [%.6g:%.6g]\n", name, fmin(least * 1.05, 0),
                most > 0 ? most * 1.05 : 1);
        return;
    }
    double margin =
        fmax(pow(most / least, 0.04),
             sqrt((plot->axes[axis].kind == AXIS_LOG ? SHORTEST_LOG_AXIS : 2) * least / most));
    fprintf(file, "\nset logscale %c\nset %crange [%.6g:%.6g]\nset %ctics (", name, name,
            least / margin, most * margin, name);
    if (axis == X && plot->axes[X].kind == AXIS_COUNTS && plot->tick_count < MOST_TICKS)
        write_counts(file, plot, log10(most / least));
    else if (plot->axes[axis].kind == AXIS_DOUBLINGS)
        write_doublings(file, least / margin, most * margin);
    else
        write_round_ticks(file, least / margin, most * margin);
    fputs(")\n", file);
}

static void write_script(FILE *file, const void *content) {
    const struct plot *plot = content;
    uint32_t columns =
        max_u32((WIDTH - 60) / (KEY_SAMPLE_WIDTH + LETTER_WIDTH * plot->longest_title), 1);
    uint32_t rows = (uint32_t)divide_up(plot->title_count, columns);
    uint32_t key_height = rows * KEY_ROW_HEIGHT + 6, height = FRAME_HEIGHT + key_height;
    fprintf(file,
            "# Run gnuplot on this file, in its folder. For LaTeX, try the terminal pdfcairo.\n"
            "reset\nset encoding utf8\n"
            "set terminal svg size %d,%u dynamic noenhanced font 'Arial,13' background 'white'\n"
            "set output '%s.svg'\n"
            "set border 3\nset tics nomirror out scale 0.6\nset grid lt 1 lc rgb '#e6e6e6'\n"
            "set xtics offset 0,0.3\nset ytics offset 0.5,0\nset pointintervalbox 0\n"
            "set errorbars 0.7\nset lmargin at screen 0.15\nset rmargin at screen 0.96\n"
            "set tmargin at screen 0.97\nset bmargin at screen %.3f\n"
            "set key at screen 0.5,%.3f center top Left reverse samplen 2 maxrows %u font ',12'\n",
            WIDTH, height, plot->name, (key_height + 58.0) / height, (double)key_height / height,
            max_u32(rows, 1));
    write_axis(file, plot, X);
    write_axis(file, plot, Y);
    fprintf(file, "%s\nunset output\n", plot->clauses_text);
}

/* Without gnuplot, a picture of earlier runs would stay beside the new data. */
static void drop_stale_picture(const struct plot *plot) {
    char path[PATH_MAX];
    struct source old = {0};
    struct error ignored;
    if (!source_load(&old, plot_path(plot->page, plot->name, "dat", path), &ignored) ||
        strcmp(old.text, plot->data_text) != 0)
        unlink(plot_path(plot->page, plot->name, "svg", path));
    source_free(&old);
}

static void save(const struct plot *plot) {
    char path[PATH_MAX];
    struct error error;
    mkdir(path_in(plot->page->folder, PLOTS_FOLDER, path), 0777);
    bool saved =
        output_overwrite(plot_path(plot->page, plot->name, "dat", path), write_string,
                         plot->data_text, &error) &&
        output_overwrite(plot_path(plot->page, plot->name, "gp", path), write_script, plot, &error);
    if (!saved && plot->page->error.kind == ERROR_NONE)
        plot->page->error = error;
}

void plot_close(struct plot *plot, const char *caption, ...) {
    bool whole = plot->data && fclose(plot->data) == 0;
    whole &= plot->clauses && fclose(plot->clauses) == 0;
    if (!whole) {
        out_of_memory(&plot->page->error);
    } else if (plot->series_count > 0) {
        char text[CAPTION_SIZE];
        va_list arguments;
        va_start(arguments, caption);
        vsnprintf(text, sizeof text - 64, caption, arguments);
        va_end(arguments);
        if (plot->dropped_some)
            text_append(text, sizeof text, " Only the first %d series are shown.", MOST_COLOURS);
        drop_stale_picture(plot);
        sort_reals(plot->ticks, plot->tick_count);
        save(plot);
        page_figure(plot->page, plot->name, text);
    }
    free(plot->data_text);
    free(plot->clauses_text);
}
