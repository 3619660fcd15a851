#include "io/merged_cells.h"

#include <stdlib.h>

/* By column and then by row. Cells that share a row are equal. */
static int compare_places(const void *one, const void *other) {
    const struct merged_cell *a = one, *b = other;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->first_row > b->last_row) - (a->last_row < b->first_row);
}

/* Unlike that, this is an order even where a damaged file has cells that overlap. */
static int compare_starts(const void *one, const void *other) {
    struct merged_cell a = *(const struct merged_cell *)one, b = *(const struct merged_cell *)other;
    a.last_row = a.first_row;
    b.last_row = b.first_row;
    return compare_places(&a, &b);
}

void merged_cells_sort(struct merged_cells *cells) {
    if (cells->count > 0)
        qsort(cells->at, cells->count, sizeof *cells->at, compare_starts);
}

const struct merged_cell *merged_cell_at(const struct merged_cells *cells, size_t column,
                                         size_t row) {
    struct merged_cell place = {(uint32_t)column, (uint32_t)row, (uint32_t)row};
    return cells->count > 0 ? bsearch(&place, cells->at, cells->count, sizeof place, compare_places)
                            : NULL;
}
