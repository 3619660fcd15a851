/* From lists of choices to a study's settings. */
#pragma once

#include "study/study.h"

enum { LONGEST_LIST = 1024 };

struct number_list {
    uint64_t at[LONGEST_LIST];
    uint32_t count;
};

/** Does nothing if the list has the number already. False if it is full. */
bool list_add(struct number_list *list, uint64_t number);
bool list_has(const struct number_list *list, uint64_t number);
void list_sort(struct number_list *list);

/** A GPU launch shape as one number. */
static inline uint64_t shape_of(uint64_t blocks, uint64_t block_size) {
    return blocks << 32 | block_size;
}

/** An empty list asks for the default. */
struct grid {
    struct number_list methods;                      /* default: the instance's search */
    struct number_list options[ALL_METHODS_OPTIONS]; /* for each method_option */
    struct number_list backends;                     /* default: threads */
    struct number_list ranks;   /* default: powers of two, and all that were launched */
    struct number_list threads; /* default: the cores of one launched rank */
    struct number_list shapes;  /* default: the back end's choice */
};

/** The values to try of a method's option. */
struct number_list *grid_option(const struct grid *grid, const struct option_spec *option);

/** Refuses choices that no setting would use. */
bool grid_check(const struct grid *grid, struct error *error);

/** Fills in the grid's defaults, adds its settings to the study, and completes that. */
bool grid_expand(struct grid *grid, uint32_t launched_ranks, uint32_t rank_cores,
                 struct study *study, struct error *error);
