/* The columns that are rules by themselves: mandatory, requires and excludes. An item counts as
 * taken if any copy of it is, in any knapsack. */
#pragma once

#include "io/rules/row_maker.h"
#include "io/table/cells.h"

struct item_link {
    enum link_kind kind;
    uint32_t item, other; /* the one whose row it is, and the one that it names */
};

/** All zeros is an empty one. Its memory is the reading's. */
struct link_list {
    struct item_link *at;
    size_t count, room;
};

/** Linear in the size of the cells. */
bool links_read(struct link_list *links, const struct table_cells *cells, struct reading *reading);
