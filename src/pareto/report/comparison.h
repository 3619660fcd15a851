/* Several methods' runs on one problem, as tables and plots. */
#pragma once

#include "core/points.h"
#include "mochila/mochila_pareto.h"
#include "pareto/problem.h"

#include <stdio.h>

enum { MOST_COMPARED = 5 };

struct compared_method {
    enum pareto_method method;
    mochila_generation *rows; /* for each seed, generations + 1 of them */
    struct points front;      /* of the first seed, in the user's signs */
};

struct front_comparison {
    const char *problem;
    const char *const *objective_names; /* or NULL */
    uint64_t first_seed;
    uint32_t seeds, generations, method_count;
    struct compared_method methods[MOST_COMPARED];
};

static inline mochila_generation *compared_row(const struct front_comparison *comparison,
                                               uint32_t method, uint32_t seed,
                                               uint32_t generation) {
    return comparison->methods[method].rows + seed * (comparison->generations + (size_t)1) +
           generation;
}

/** The measures of the last generation. */
void print_comparison(FILE *file, const struct front_comparison *comparison);

/** history.csv, hypervolume.svg, utility.svg and fronts.svg. */
bool save_comparison(const struct front_comparison *comparison, const char *folder,
                     struct error *error);
