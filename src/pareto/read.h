/* The files of `pareto`: knapsacks with several objectives, and lists of points. */
#pragma once

#include "io/read.h"
#include "pareto/points.h"
#include "pareto/problem.h"

struct knapsack_input {
    struct knapsack knapsack;
    const char *format;
    struct names item_names, objective_names; /* of a table */
    struct points front;                      /* where the file comes with one */
};

/** Reads `path`, or standard input for "-". Call knapsack_input_free either way. */
bool read_knapsack(const char *path, const struct input_options *options,
                   const struct warnings *warnings, struct knapsack_input *input,
                   struct error *error);
/** The same for a text that is loaded already, which it may change. */
bool parse_knapsack(struct source *source, const struct input_options *options,
                    const struct warnings *warnings, struct knapsack_input *input,
                    struct error *error);
void knapsack_input_free(struct knapsack_input *input);

/** One point a line, with blanks, commas or semicolons between its numbers. Lines of text may come
 * first. If one has every objective's title, those columns are read and no others. The caller frees
 * the points either way. */
bool parse_points(const struct source *source, uint32_t objectives, const char *const *titles,
                  struct points *points, struct error *error);

/** Reads one finite number, and returns where it ends, or NULL. */
const char *scan_real(const char *text, double *number);
