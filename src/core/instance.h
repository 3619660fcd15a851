/* A knapsack instance in scaled integers, and a selection of its items. */
#pragma once

#include "core/error.h"

/** Item numbers are 32 bits wide; memory runs out first on most machines. */
#define MAX_ITEMS 2000000000U

enum { MAX_CONSTRAINTS = 256 };

/** Of a problem with several objectives. A knapsack's variables are its items. */
enum { MAX_OBJECTIVES = 32, MAX_VARIABLES = 100000000 };

/** A row's integers stand for integer / 10^places. */
struct scale {
    int places;
    bool rounded; /* the input had more places */
};

/** Weights and the capacity are not negative, and the weights that are within the capacity add up
 * within 63 bits. */
struct constraint {
    int64_t *weights;
    int64_t capacity;
    struct scale scale;
};

/** The positive values add up within 63 bits. */
struct instance {
    uint32_t items;
    uint32_t constraint_count;
    int64_t *values;
    struct scale value_scale;
    struct constraint *constraints;
    uint32_t reading_changes; /* bits of enum reading_change, for messages alone */
};

/** Items from 0, rising. */
struct selection {
    uint32_t *items;
    uint32_t count;
};

/** Makes an instance whose numbers are all 0. */
bool instance_create(struct instance *instance, uint32_t items, uint32_t constraint_count,
                     struct error *error);
void instance_free(struct instance *instance);

/** Tells instances apart by their numbers, whatever file they came from. Results store it, so it
 * must never change. It guards against mix-ups, not forgery. */
uint64_t instance_hash(const struct instance *instance);
uint64_t hash_absorb(uint64_t hash, int64_t number);

/** The items whose entry of `taken` is set. */
bool selection_from_flags(struct selection *selection, const bool *taken, uint32_t items,
                          struct error *error);
bool selection_copy(struct selection *copy, const struct selection *original, struct error *error);
void selection_free(struct selection *selection);
