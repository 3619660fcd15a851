/* Writing instances. Write errors are left on the stream. */
#pragma once

#include "core/input.h"
#include "presolve/instance.h"

#include <stdio.h>

enum { TITLE_SIZE = 64 };

/** One constraint in the plain layout, and several in OR-Library's. */
void instance_write(const struct instance *instance, FILE *file);

/** Writes a model, and warns of what the format leaves out. One that cannot hold the model is
 * refused before anything is written. */
typedef bool instance_writer(const struct input *input, FILE *file, const struct warnings *warnings,
                             struct error *error);

/** Plain text has bundles for the quantities, and a table has no capacities. */
instance_writer write_text_instance, write_csv_instance;
/** These hold any model. */
instance_writer write_json_instance, write_lp_instance, write_mps_instance;

/** Whether a file of a number for each item and each rule could still be read. */
bool fits_densely(const struct model *model);

/** Refuses a model that is more than weights within capacities, as `format` has no way to say it.
 */
bool check_dense_format(const struct input *input, const char *format, struct error *error);

/** For going through the items in order: `entry` starts at 0, and is kept up. */
static inline int64_t next_coefficient(const struct row *row, uint32_t item, uint32_t *entry) {
    return *entry < row->size && row_item(row, *entry) == item ? row->coefficients[(*entry)++] : 0;
}

void write_decimal(FILE *file, int64_t scaled, struct scale scale);
