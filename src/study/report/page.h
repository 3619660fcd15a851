/* report.html while it is being written. Its plots are drawn at the end, by one run of gnuplot. */
#pragma once

#include "report/html.h"
#include "study/report/numbers.h"
#include "study/study.h"

#define PLOTS_FOLDER "plots"

/** A section shows the plots of so many instances at most; the CSV files have all. */
enum { MOST_PLOTTED_INSTANCES = 24, PLOT_NAME_SIZE = 48, CAPTION_SIZE = 1024 };

struct figure {
    size_t offset; /* in the body */
    char name[PLOT_NAME_SIZE], caption[CAPTION_SIZE];
};

struct page {
    const char *folder;
    FILE *body; /* sections write their HTML here, and users' text through html_text */
    char *text;
    size_t size;
    size_t notes_offset;      /* where a note on missing plots belongs */
    const char *why_no_plots; /* NULL if they were drawn */
    struct figure *figures;
    size_t figure_count, figure_room, table_count;
    struct error error; /* of kind ERROR_NONE until something fails */
};

bool page_open(struct page *page, const char *folder, struct error *error);

/** A heading, and a paragraph of HTML unless that is NULL. */
void page_section(struct page *page, const char *title, const char *introduction);

/** Numbers the table, puts its caption, which is HTML, above it, and frees it. */
void page_table(struct page *page, const char *caption, struct text_table table);

/** Keeps a place for the plot whose script is PLOTS_FOLDER/NAME.gp. The caption is text. */
void page_figure(struct page *page, const char *name, const char *caption);

/** Writes the path of PLOTS_FOLDER/NAME.EXTENSION and returns it. */
const char *plot_path(const struct page *page, const char *name, const char *extension,
                      char path[PATH_MAX]);

/** Draws the plots, writes report.html and frees the page. Without gnuplot it warns. */
bool page_finish(struct page *page, const struct warnings *warnings, struct error *error);
