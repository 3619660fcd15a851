/* Deciding which cells of a header are which columns. */
#pragma once

#include "io/capacities.h"
#include "io/options.h"
#include "io/rules/rule_list.h"
#include "io/table/columns.h"

/** What the user has said of the columns. */
struct column_request {
    const struct source *source;
    const struct input_options *options;
    const struct named_capacities *capacities;
    struct rule_list *rules; /* NULL in a first look at the file */
    bool has_no_values;
    const size_t *packed; /* the columns that --knapsacks limits */
    uint32_t packed_count;
};

/** How many of its two needs, values and something to limit, the row could meet as a header.
 * `context` is a column_request. */
int roles_met(const struct rows *row, const void *context);

/** By --value-column, or else by --maximize and --minimize. */
struct text_list typed_values(const struct column_request *request);

/** By --weight-column, or else by the titles in --capacity. */
struct text_list typed_weights(const struct column_request *request);

/** Gives the header's columns their uses, and the rules their columns, or says what is missing or
 * doubtful. The capacities are set only if --capacity names its columns. */
bool roles_assign(const struct column_request *request, struct header *header, struct arena *arena,
                  struct error *error);
