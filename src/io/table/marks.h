/* Telling each column's decimal mark from its cells. docs/tables.md gives the rules. */
#pragma once

#include "io/format.h"
#include "io/table/header.h"
#include "io/table/numeral.h"

struct sighting {
    const char *row; /* in the source; NULL if there has been none */
    char cell[32];
};

/** What a column's cells have shown so far. */
struct evidence {
    struct sighting point, comma, doubtful; /* the first cell that needs that mark, or takes both */
    char doubtful_mark;
    bool doubtful_marks_differ, doubtful_ends_in_zero;
    char currency[CURRENCY_SIZE];
};

/** False if the cell's currency is not that of the cells before it. */
bool evidence_add(struct evidence *evidence, const struct numeral *numeral, const char *cell,
                  const char *row);

/** Fills in a mark for each numeric column from its evidence, or names a cell that could mean two
 * things. The columns of weights must have their capacities. */
bool marks_decide(const struct reading *reading, const struct header *header,
                  const struct evidence *evidence, const struct column *columns,
                  enum decimal_mark *marks, struct error *error);
