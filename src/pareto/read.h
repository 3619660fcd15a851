/* The files of `pareto`: knapsacks with several objectives, and lists of points. */
#pragma once

#include "pareto/objective_columns.h"
#include "pareto/points.h"

struct knapsack_input {
    struct knapsack knapsack;
    const char *format;
    struct names item_names, objective_names; /* of a table */
    struct column_uses columns;               /* likewise */
    bool minimised[MAX_OBJECTIVES];           /* the knapsack has these objectives negated */
    size_t noisy_count;                       /* of the numbers whose float noise was dropped */
    struct points front;                      /* where the file comes with one */
};

/** Reads `path`, or standard input for "-". Call knapsack_input_free either way. */
bool read_knapsack(const char *path, const struct input_options *options,
                   const struct objective_columns *stated, const struct warnings *warnings,
                   struct knapsack_input *input, struct error *error);
/** The same for a text that is loaded already, which it may change. */
bool parse_knapsack(struct source *source, const struct input_options *options,
                    const struct objective_columns *stated, const struct warnings *warnings,
                    struct knapsack_input *input, struct error *error);
void knapsack_input_free(struct knapsack_input *input);

/** One point a line, with blanks or a table's delimiter between its numbers. Lines of text may come
 * first. If one has every objective's title, those columns are read and no others. It may change
 * the text. The caller frees the points either way. */
bool parse_points(struct source *source, uint32_t objectives, const char *const *titles,
                  enum decimal_mark mark, struct points *points, struct error *error);

/** For a message from a reader that `solve` shares, where `pareto` has an option of its own. */
void rename_option(struct error *error, const char *shared, const char *own);

/** Reads one finite number, and returns where it ends, or NULL. */
const char *scan_real(const char *text, double *number);
