/* A problem as its user gave it: with names, and perhaps with quantities. */
#pragma once

#include "core/instance.h"
#include "core/names.h"
#include "core/points.h"

/** A bounded knapsack. Its items are solved as bundles of 1, 2, 4, ... copies and the rest, of
 * which every count is a sum. Checkpoints depend on that split, so it must never change. */
struct stock {
    struct instance units; /* one copy of each item */
    int64_t *quantities;   /* NULL if the problem has none */
    uint32_t *owners;      /* for each bundle, its item */
    int64_t *sizes;
};

/** One of several. Its values are maximised, and their sizes add up within 62 bits. */
struct objective {
    int64_t *values;
    struct scale scale;
    bool minimised; /* and so the values are the user's, negated */
};

enum column_use { USE_NAME, USE_VALUE, USE_WEIGHT, USE_QUANTITY, USE_NONE };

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

struct input {
    struct instance instance; /* what is solved: the items, or with quantities their bundles */
    struct stock stock;
    struct names item_names, constraint_names, objective_names; /* each empty or complete */
    uint32_t objective_count;                                   /* 0 unless there are several */
    struct objective objectives[MAX_OBJECTIVES]; /* the first has the instance's own values */
    struct points front;                         /* where the file comes with one */
    struct column_uses columns; /* none in a layout that has no columns to choose */
    size_t noisy_count;         /* of the numbers whose float noise was dropped */
    const char *format;
    uint32_t index;
};

/** Items of the user's, from 0 and rising. */
struct choice {
    struct selection selection;
    int64_t *counts; /* parallel to it, or NULL for one of each */
};

static inline const struct instance *input_items(const struct input *input) {
    return input->stock.quantities ? &input->stock.units : &input->instance;
}

static inline int64_t input_quantity(const struct input *input, uint32_t item) {
    return input->stock.quantities ? input->stock.quantities[item] : 1;
}

static inline int64_t choice_count(const struct choice *choice, uint32_t place) {
    return choice->counts ? choice->counts[place] : 1;
}

/** Gives an input that has its instance that many objectives. The added ones are all 0. */
bool input_add_objectives(struct input *input, uint32_t count, struct error *error);

/** Turns input->instance into bundles, given input->stock.quantities. Fails if the copies that fit
 * add up past 63 bits. */
bool input_bundle(struct input *input, struct error *error);

/** As instance_hash, of the user's items and their quantities. */
uint64_t input_hash(const struct input *input);

/** From a solution of input->instance to the user's items. */
bool input_choice(const struct input *input, const struct selection *solved, struct choice *choice,
                  struct error *error);

/** And back, for a feasible choice. Items of no positive value are left out. */
bool input_selection(const struct input *input, const struct choice *choice,
                     struct selection *solved, int64_t *value, struct error *error);

bool column_uses_add(struct column_uses *uses, size_t column, enum column_use use,
                     struct error *error);

void choice_free(struct choice *choice);
void input_free(struct input *input);
