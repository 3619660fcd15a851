/* The cells of a sheet that are merged over several rows. */
#pragma once

#include "core/portable.h"

/** All from 1. */
struct merged_cell {
    uint32_t column, first_row, last_row;
};

struct merged_cells {
    struct merged_cell *at;
    size_t count, room;
};

void merged_cells_sort(struct merged_cells *cells);

/** Of sorted cells, the one that covers this place, or NULL. */
const struct merged_cell *merged_cell_at(const struct merged_cells *cells, size_t column,
                                         size_t row);
