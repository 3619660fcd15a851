/* From sums over a table's items to named rows of the model, in which each item stands once for
 * every knapsack. */
#pragma once

#include "io/scaling.h"

/** On all that a table's rules come to. A few words can ask for much more than a file holds. */
enum { MAX_RULE_ROWS = 10000000, MAX_RULE_COEFFICIENTS = 200000000 };

enum { LONGEST_NAME_IN_ROW = 200 };

struct row_maker {
    struct reading *reading;
    uint32_t items;     /* the table's */
    uint32_t knapsacks; /* 1 for a table that has none */
    uint64_t reserved_rows, reserved_terms;
    struct term *terms; /* of the row at hand */
    size_t count, room;
};

/** Counts rows that are about to be made, and how many items they have in all. It fails at once if
 * they pass the limits. */
bool maker_reserve(struct row_maker *maker, uint64_t rows, uint64_t items);

/** Adds `number` for each copy of a table's item, in whichever knapsack. */
bool maker_add_item(struct row_maker *maker, uint32_t item, const char *number, bool negated);

/** The same for one of the model's items. */
bool maker_add_term(struct row_maker *maker, struct term term);

/** Makes a row of what was added, with the limits and origin of `limits`, and gives it a name. */
__attribute__((format(printf, 3, 4))) bool
maker_end_row(struct row_maker *maker, struct written_row limits, const char *name, ...);
