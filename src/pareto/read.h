/* The files of `pareto`: knapsacks with several objectives, and lists of points. */
#pragma once

#include "core/points.h"
#include "pareto/objective_columns.h"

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
