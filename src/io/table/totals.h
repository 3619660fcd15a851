/* Telling a table's rows of totals from its items. One that slipped through would often be the best
 * item of all. docs/tables.md gives the rules. */
#pragma once

#include "io/table/staging.h"

/** Which items a total may sum: all above it, or those since the last total. */
enum total_scope { SCOPE_ALL, SCOPE_GROUP, SCOPE_COUNT };

struct column_totals {
    double plain[SCOPE_COUNT], weighted[SCOPE_COUNT]; /* the second with the quantities */
    double number, largest, first;                    /* of the row at hand, and of the items */
    int places;
};

/** It starts as zeros after `columns`. Rows are pointers into the staged cells. */
struct running_totals {
    const struct header *header;
    const struct source *staged;
    struct error *error;
    struct column_totals *columns; /* one for each of the header's numeric ones */
    size_t items[SCOPE_COUNT], nameless;
    const char *first_item, *first_total, *group_start, *suspect;
};

/** `cells` are the row's plain numbers, NULL where empty. It fails where it cannot tell. */
bool totals_judge(struct running_totals *totals, const char *row, const char *const *cells,
                  bool last, bool *is_total);

/** After the last row: what shows only then, and the warnings. */
bool totals_finish(struct running_totals *totals, const struct warnings *warnings);
