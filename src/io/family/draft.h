/* What the layouts of the knapsack family share. Each is one function that takes an instance's
 * parts from a walk, calls family_begin, and then states the model's rows. It runs first for every
 * instance to check the file's length, and then for the chosen one to make its model. */
#pragma once

#include "io/number_walk.h"
#include "io/rules/row_maker.h"

/** After a failure, which the walk records, the functions below do nothing. */
struct family_draft {
    struct number_walk walk;
    bool is_counted;  /* the file starts with its number of problems */
    uint32_t variant; /* which of a problem's instances is wanted, from 0 */
    bool minimised;
    struct row_maker maker;
    struct term *values;
};

/** Makes a model with that many items, which are worth 0. If `knapsacks` is not 0, each stands once
 * for every knapsack. False after a failure, and if the walk only checks the file. */
bool family_begin(struct family_draft *draft, uint32_t items, uint32_t knapsacks);

/** Checks the capacities, and replaces them with any of --capacity. */
void family_capacities(struct family_draft *draft, const char **capacities, uint32_t count);

void family_value(struct family_draft *draft, uint32_t item, const char *field);
void family_pair(struct family_draft *draft, uint32_t first, uint32_t second, const char *field);

/** Names the next item. */
__attribute__((format(printf, 2, 3))) void family_name(struct family_draft *draft, const char *name,
                                                       ...);

/** These add to the row at hand: an item's weight, or 1 for each of some items in a row. */
void family_weight(struct family_draft *draft, uint32_t item, const char *field);
void family_ones(struct family_draft *draft, uint32_t first, uint32_t count);

/** Ends that row, with its limits or NULL, and a name as for printf. */
#define FAMILY_ROW(draft, least, most, ...)   \
    FAMILY_TRY(draft,                         \
               maker_end_row(&(draft)->maker, \
                             (struct written_row){.low = (least), .high = (most)}, __VA_ARGS__))

/** Takes a step that gives false when it fails, unless an earlier one has. */
#define FAMILY_TRY(draft, step) ((draft)->walk.failed = (draft)->walk.failed || !(step))

/** Reads a field that numbers one of `count` things, from `base`, and gives its place from 0. */
uint32_t family_index(struct family_draft *draft, const char *field, const char *what,
                      uint32_t base, uint32_t count);

/** Checks a field that numbers the things in turn. */
void family_expect(struct family_draft *draft, const char *field, const char *what,
                   uint32_t number);
