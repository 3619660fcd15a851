/* Writing instances. Write errors are left on the stream. */
#pragma once

#include "core/input.h"
#include "presolve/instance.h"

#include <stdio.h>

enum { TITLE_SIZE = 64 };

/** One constraint in the plain layout, and several in OR-Library's. */
void instance_write(const struct instance *instance, FILE *file);

/** The same for a model, with bundles for its quantities. It refuses any but a knapsack. */
bool write_text_instance(const struct input *input, FILE *file, struct error *error);

/** A table, and so without the capacities. */
void write_csv_instance(const struct input *input, FILE *file);
/** Gives the options that read the table back with its capacities. */
void warn_of_lost_capacities(const struct input *input, const struct warnings *warnings);
void write_json_instance(const struct input *input, FILE *file);
/** The LP format of CPLEX, which most MIP solvers read. Item i is the variable xi. */
void write_lp_instance(const struct input *input, FILE *file);
/** Names the first coefficient that MIP solvers drop as too small, and that they refuse as too
 * large. */
void warn_of_lp_coefficients(const struct input *input, const struct warnings *warnings);

/** The titles of a table's weight columns: the user's, if those are sure to be read back. */
void weight_titles(const struct input *input, char titles[MAX_CONSTRAINTS][TITLE_SIZE]);

void write_decimal(FILE *file, int64_t scaled, struct scale scale);
