/* Deciding which cells of a header are which columns. */
#pragma once

#include "io/capacities.h"
#include "io/options.h"
#include "io/table/columns.h"

/** What the user has said of the columns. */
struct column_request {
    const struct source *source;
    const struct input_options *options;
    const struct named_capacities *capacities;
};

/** How many of its two needs, values and weights, the row could meet as a header. */
int roles_met(const struct rows *row, const void *request);

/** The column that `typed` gives by its number, from 0, or NO_COLUMN if it is a title. */
size_t column_by_number(const char *typed);

/** The best column for what was typed, and in `rival` another that is just as good. */
size_t column_named(const struct names *cells, const char *typed, size_t *rival);

/** By --value-column, or else by --maximize and --minimize. */
struct column_choice typed_values(const struct column_request *request);

/** By --weight-column, or else by the titles in --capacity. */
struct column_choice typed_weights(const struct column_request *request);

/** Fills in the columns from header->cells, or says what is missing or doubtful. If --capacity
 * names the weight columns, `capacities` gets its number for each. */
bool roles_assign(const struct column_request *request, struct header *header,
                  const char **capacities, struct error *error);
