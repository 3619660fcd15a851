/* Reading a table of items, in steps, so that a format with such a table in it can add its own. */
#pragma once

#include "io/rules/rule_list.h"
#include "io/table/knapsacks.h"

/** It starts as zeros, with a reading and perhaps some rules. */
struct item_table {
    struct reading *reading;
    struct rule_list rules;
    bool has_no_values; /* in its cells, so that the caller gives `values` */
    const char **values;
    struct header header;
    struct knapsack_table knapsacks;
    struct table_cells cells;
};

/** Reads the options' rules and knapsacks, finds the header, and gives the columns their uses. */
bool table_open(struct item_table *table);
bool table_read_cells(struct item_table *table);
bool table_fill_input(struct item_table *table);
void table_close(struct item_table *table);
