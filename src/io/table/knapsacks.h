/* The table of --knapsacks: a row for each, with a name and capacities. The title of a capacity is
 * that of the items' column which it limits. */
#pragma once

#include "io/table/cells.h"

/** All zeros stands for none. */
struct knapsack_table {
    struct source source;
    struct header header; /* its numeric columns are the capacities */
    struct table_cells cells;
    size_t *weights; /* for each of those, the items' column */
};

/** `titles` are those of the items' columns. Call knapsacks_close either way. */
bool knapsacks_read(struct knapsack_table *table, const struct names *titles,
                    struct reading *reading);
void knapsacks_close(struct knapsack_table *table);
