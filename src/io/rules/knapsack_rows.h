/* The rows that several knapsacks bring: their capacities, and that no item is packed twice. */
#pragma once

#include "io/rules/row_maker.h"
#include "io/table/knapsacks.h"

/** Adds a knapsack to the input. With no name, it goes by its number. */
bool name_knapsack(struct reading *reading, const char *name);

/** Gives the input the knapsacks' names, and reserves their rows. */
bool prepare_knapsacks(struct row_maker *maker, const struct knapsack_table *knapsacks);

/** One for each capacity of each knapsack. */
bool add_knapsack_rows(struct row_maker *maker, const struct knapsack_table *knapsacks,
                       const struct table_cells *items);

/** One for each item: its copies in all knapsacks together are at most its quantity. */
bool add_packing_rows(struct row_maker *maker, const struct table_cells *items);
