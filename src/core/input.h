/* A problem as its user gave it: a model, with names. */
#pragma once

#include "core/names.h"
#include "core/points.h"
#include "core/solution.h"

enum column_use {
    USE_NAME,
    USE_VALUE,
    USE_WEIGHT,
    USE_QUANTITY,
    USE_RULE,  /* a rule totals it */
    USE_GROUP, /* a rule has it in brackets */
    USE_MANDATORY,
    USE_REQUIRES,
    USE_EXCLUDES,
    USE_NONE
};

struct used_column {
    size_t column; /* from 0 */
    enum column_use use;
};

/** What a file's columns served for, in the order of enum column_use. One may serve twice. */
struct column_uses {
    struct used_column *at;
    size_t count, room;
    struct names titles; /* by column; empty if the file has no header */
};

/** Items that a reader adds after the user's own, to state a rule. Each is taken once, in the first
 * knapsack, just when any copy of one of the user's items is. */
struct indicators {
    uint32_t count;
    uint32_t *of; /* those items, rising */
};

struct input {
    struct model model;
    /* Each is empty or complete. A row's name is the user's own words for the rule. With K
     * knapsacks, the model's item i x K + k is the user's item i in knapsack k. */
    struct names item_names, row_names, objective_names, knapsack_names;
    struct indicators indicators;
    struct points front;        /* where the file comes with one */
    struct column_uses columns; /* none in a layout that has no columns to choose */
    size_t noisy_count;         /* of the numbers whose float noise was dropped */
    bool has_rules;             /* the user stated more than capacities */
    const char *format;
    uint32_t index;
};

static inline uint32_t knapsack_count(const struct input *input) {
    return max_u32((uint32_t)input->knapsack_names.count, 1);
}

/** How many items the user sees. */
static inline uint32_t user_items(const struct input *input) {
    return input->model.items / knapsack_count(input) - input->indicators.count;
}

enum { LABEL_TEXT_SIZE = 128 };

/** For a message: the name of one of the model's items or rows, or else its number. */
const char *item_label(const struct input *input, uint32_t item, char text[LABEL_TEXT_SIZE]);
const char *row_label(const struct input *input, uint32_t row, char text[LABEL_TEXT_SIZE]);

bool column_uses_add(struct column_uses *uses, size_t column, enum column_use use,
                     struct error *error);

void input_free(struct input *input);
