/* Deciding which cells of a header are which columns. */
#pragma once

#include "io/table/header.h"

/** What the user has said of the columns. */
struct wishes {
    const struct source *source;
    const struct input_options *options;
    const struct named_capacities *capacities;
};

/** How many of its two needs, values and weights, the row could meet as a header. */
int roles_met(const struct wishes *wishes, const struct rows *row);

/** Whether the row, which meets both, is an item: its columns are chosen by number and hold
 * numbers. */
bool is_first_item(const struct wishes *wishes, const struct rows *row);

/** Fills in the columns from header->cells, or says what is missing or doubtful. */
bool roles_assign(const struct wishes *wishes, struct header *header, struct error *error);
