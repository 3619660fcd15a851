/* A selection problem in scaled integers: whole-number items, linear rows and objectives. */
#pragma once

#include "core/error.h"

/** Item and row numbers are 32 bits wide; memory runs out first on most machines. */
#define MAX_ITEMS 2000000000U
#define MAX_ROWS 2000000000U

/** A limit or a bound that is absent. */
#define NO_LOW MOCHILA_NO_LOW
#define NO_HIGH MOCHILA_NO_HIGH

/** Of a problem with several objectives. A model's variables are its items. */
enum { MAX_OBJECTIVES = 32, MAX_VARIABLES = 100000000 };

/** Integers stand for integer / 10^places. */
struct scale {
    int places;
    bool rounded; /* the input had more places */
};

/** low <= the sum of coefficient x count <= high. */
struct row {
    uint32_t size;
    uint32_t *items;       /* rising, or NULL in a dense row, which has an entry for every item */
    int64_t *coefficients; /* of either sign, or 0 */
    int64_t low, high;
    struct scale scale;
};

/** It adds value x the count of `first` x the count of `second`. */
struct item_pair {
    uint32_t first, second;
    int64_t value;
};

/** They rise by `first` and then by `second`, with no repeats and no zeros, and first <= second.
 * Only a model with one objective has any. */
struct pairs {
    struct item_pair *at;
    size_t count;
};

/** It is maximised: the constant, plus the sum of value x count, plus the pairs. */
struct objective {
    int64_t *values;
    struct pairs pairs;
    int64_t constant;
    struct scale scale;
    bool minimised; /* and so these numbers are the user's, negated */
};

/** A bound that was derived from a row: that of item `bound` / 2, and its upper one if it is odd.
 */
struct bound_step {
    uint32_t bound, row;
};

struct model {
    uint32_t items, row_count, objective_count;
    int64_t *lower, *upper; /* of each count; NULL where all are 0, and where all are 1 */
    /* NULL, or the user's own bounds, where some of those above were derived from the rows. */
    int64_t *stated_lower, *stated_upper;
    struct bound_step *steps; /* in the order in which they were taken */
    size_t step_count, step_room;
    struct row *rows;
    size_t row_room;
    struct objective objectives[MAX_OBJECTIVES];
    uint32_t reading_changes; /* bits of enum reading_change, for messages alone */
};

/** The items whose count is not 0, from 0 and rising. */
struct selection {
    uint32_t *items;
    uint32_t count;
    int64_t *counts; /* parallel to the items, or NULL for one of each */
};

static inline uint32_t row_item(const struct row *row, uint32_t entry) {
    return row->items ? row->items[entry] : entry;
}

static inline int64_t item_lower(const struct model *model, uint32_t item) {
    return model->lower ? model->lower[item] : 0;
}

static inline int64_t item_upper(const struct model *model, uint32_t item) {
    return model->upper ? model->upper[item] : 1;
}

static inline int64_t stated_lower(const struct model *model, uint32_t item) {
    return model->stated_lower ? model->stated_lower[item] : item_lower(model, item);
}

static inline int64_t stated_upper(const struct model *model, uint32_t item) {
    return model->stated_upper ? model->stated_upper[item] : item_upper(model, item);
}

static inline bool has_pairs(const struct model *model) {
    return model->objectives[0].pairs.count > 0;
}

/** From a value as it is maximised to the user's, or back. */
static inline int64_t in_own_sign(const struct objective *objective, int64_t value) {
    return objective->minimised ? -value : value;
}

static inline int64_t selection_count(const struct selection *selection, uint32_t place) {
    return selection->counts ? selection->counts[place] : 1;
}

/** Makes a model with no rows, whose items are taken once or not at all and are worth 0. */
bool model_create(struct model *model, uint32_t items, uint32_t objectives, struct error *error);
void model_drop_rows(struct model *model);
void model_free(struct model *model);

/** Appends a row with no limits and `size` entries that are all 0. The pointer lasts until the next
 * row is added, and is NULL after a failure. */
struct row *model_add_row(struct model *model, uint32_t size, struct error *error);

/** The same with an entry for every item. */
struct row *model_add_dense_row(struct model *model, struct error *error);

/** Makes a model of dense rows, whose coefficients and high limits are 0. */
bool model_create_dense(struct model *model, uint32_t items, uint32_t rows, uint32_t objectives,
                        struct error *error);

/** Makes it one that is minimised, unless it is already. It has no pairs yet. */
void objective_minimise(struct objective *objective, uint32_t items);

/** Gives the model both arrays of bounds, if it lacks them. */
bool model_add_bounds(struct model *model, struct error *error);
