/* gnuplot, an optional program that is found on PATH at run time and run with no shell. */
#pragma once

#include "io/output.h"

/** Writes users' text as a gnuplot string, quotes included, that can run no command and break no
 * SVG. The terminal must be `noenhanced`, or _ and ^ are taken for markup. */
void gnuplot_quote(FILE *script, const char *text);

enum gnuplot_end { GNUPLOT_DONE, GNUPLOT_MISSING, GNUPLOT_FAILED };

/** Runs the commands in `folder`, or here if it is NULL. What gnuplot prints, which is the plot
 * unless the commands `set output`, becomes the string `*output` for the caller to free; `output`
 * may be NULL. Any other end than GNUPLOT_DONE comes with an error. */
enum gnuplot_end gnuplot_run(const char *commands, const char *folder, char **output,
                             struct error *error);

/** What the commands that `write` gives draw, which the caller frees. NULL on failure. */
char *gnuplot_draw(file_writer *write, const void *content, struct error *error);

/** Saves that picture. */
bool gnuplot_save(const char *path, file_writer *write, const void *content, struct error *error);
