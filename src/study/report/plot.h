/* One plot of the page, as a gnuplot script and its data, which users keep for their papers. */
#pragma once

#include "study/report/page.h"

enum axis_kind {
    AXIS_FROM_ZERO,
    AXIS_SHARE, /* from 0 to 1 */
    AXIS_LOG,
    AXIS_DOUBLINGS, /* logarithmic, with ticks at powers of two */
    AXIS_COUNTS,    /* logarithmic, with ticks where the points are */
};

struct axis {
    const char *label;
    enum axis_kind kind;
};

enum mark {
    MARK_MEASURED, /* points on a line, with bars for their intervals */
    MARK_POINTS,
    MARK_LINE,
    MARK_STEPS,
    MARK_DASHES,
    MARK_BAND, /* dashes in a shaded interval */
    MARK_CROSSES,
    MARK_GUIDE, /* grey, whatever its colour */
};

enum { MOST_TICKS = 16, MOST_COLOURS = 16 };

struct plot {
    struct page *page;
    char name[PLOT_NAME_SIZE];
    struct axis axes[2];
    double least[2], most[2];
    double ticks[MOST_TICKS];
    FILE *data, *clauses;
    char *data_text, *clauses_text;
    size_t data_size, clauses_size;
    uint32_t tick_count, series_count, title_count, longest_title;
    bool dropped_some;
    /* The current series, which is written with its first point. */
    enum mark mark;
    uint32_t colour;
    char title[2 * LABEL_SIZE];
    bool started;
};

/** Its files are NAME.gp, .dat and .svg, or NAME-NUMBER.gp and so on unless `number` is 0. */
void plot_open(struct plot *plot, struct page *page, const char *name, uint32_t number,
               struct axis x, struct axis y);

/** A series with an empty title has no entry in the key. Those past MOST_COLOURS are left out. */
void plot_series(struct plot *plot, enum mark mark, uint32_t colour, const char *title);

/** Points that the axes cannot show are skipped. */
void plot_point(struct plot *plot, double x, double y);
void plot_estimate(struct plot *plot, double x, struct interval y);

/** Puts it on the page, unless it has no points. */
__attribute__((format(printf, 2, 3))) void plot_close(struct plot *plot, const char *caption, ...);
