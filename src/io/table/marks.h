/* Telling each column's decimal mark from its cells. docs/tables.md gives the rules. */
#pragma once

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
    bool doubtful_marks_differ, doubtful_ends_in_zero, doubtful_has_fraction;
    bool has_hundreds, has_thousands; /* among whole numbers with no separator */
    char currency[CURRENCY_SIZE];
};

struct table_evidence {
    struct evidence columns[MAX_NUMERIC_COLUMNS];
    bool
        custom_is_backed; /* some cell, even an unused one, has the mark usual with the delimiter */
};

/** False if the cell's currency is not that of the cells before it. */
bool evidence_add(struct evidence *evidence, const struct numeral *numeral, const char *cell,
                  const char *row);

/** Fills in a mark for each numeric column, or names a cell that could mean two things. */
bool marks_decide(const struct source *source, const struct header *header,
                  const struct table_evidence *table, enum decimal_mark given,
                  const struct warnings *warnings, enum decimal_mark *marks, struct error *error);
