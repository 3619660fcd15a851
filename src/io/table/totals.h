/* Telling a table's rows of totals from its items. One that slipped through would often be the best
 * item of all. docs/tables.md gives the rules. */
#pragma once

#include "io/table/staging.h"

/** For the weights and the values: plain sums, and sums of each times its quantity. */
struct column_sums {
    double plain[MAX_NUMERIC_COLUMNS], weighted[MAX_NUMERIC_COLUMNS];
    size_t items;
};

/** It starts as zeros. Rows are pointers into the staged cells. */
struct running_totals {
    struct column_sums all, group; /* the second since the last total */
    double largest[MAX_NUMERIC_COLUMNS], first[MAX_NUMERIC_COLUMNS];
    int places[MAX_NUMERIC_COLUMNS];
    size_t nameless;
    const char *first_item, *first_total, *group_start, *suspect;
};

/** `cells` are the row's plain numbers, NULL where empty. It fails where it cannot tell. */
bool totals_judge(struct running_totals *totals, const struct header *header,
                  const struct reading *reading, const char *row, const char *const *cells,
                  bool last, bool *is_total);

/** After the last row: what shows only then, and the warnings. */
bool totals_finish(const struct running_totals *totals, const struct header *header,
                   const struct reading *reading);
