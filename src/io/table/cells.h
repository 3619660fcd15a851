/* The items of a table by column, without its notes and totals, and with their numbers plain. */
#pragma once

#include "io/table/staging.h"

/** What is kept of a column depends on its uses. */
struct column_cells {
    const char **numbers; /* NULL where a cell is empty */
    const struct column_marks *marks;
    struct names texts;
    bool holds_lists; /* so that an item may be in several groups */
};

struct table_cells {
    const struct header *header;
    struct source staged; /* holds the numbers, each on the line that it has in the file */
    uint32_t items;
    const char **rows;            /* where each item is in `staged` */
    struct column_cells *columns; /* one for each of the header's */
    bool *filled;                 /* for each of them: some item has a cell in it */
};

/** Call cells_free either way. The numbers are the reading's, and outlast that. */
bool cells_read(struct table_cells *cells, const struct header *header, struct reading *reading);
void cells_free(struct table_cells *cells);

/** Records "FILE:LINE: message" for an item's row as bad input, and gives false. */
#define FAIL_AT_ITEM(cells, item, ...) FAIL_AT(&(cells)->staged, (cells)->rows[item], __VA_ARGS__)

/** An item's number in a column; or NULL, with an error, if its cell is empty. */
const char *cell_number(const struct table_cells *cells, size_t column, uint32_t item,
                        struct error *error);

/** NULL if the table has no column of names. */
static inline const struct names *cell_names(const struct table_cells *cells) {
    size_t column = cells->header->name_column;
    return column == NO_COLUMN ? NULL : &cells->columns[column].texts;
}

enum { ITEM_LABEL_SIZE = 24 };

/** An item's name, or if it has none "item 7" in `label`. */
const char *cell_label(const struct table_cells *cells, uint32_t item, char label[ITEM_LABEL_SIZE]);
