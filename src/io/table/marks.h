/* Telling each column's decimal mark from its cells. docs/tables.md gives the rules. */
#pragma once

#include "io/table/numeral.h"
#include "io/table/rows.h"

struct cell_example {
    const char *row; /* in the source; NULL if there has been none */
    char cell[32];
};

/** What a column's cells have shown so far. It starts as zeros, with a title. */
struct column_marks {
    const char *title;
    struct cell_example point, comma,
        doubtful; /* the first cell that needs that mark, or takes both */
    char doubtful_mark;
    bool doubtful_marks_differ, doubtful_ends_in_zero;
    char currency[CURRENCY_SIZE];
    /* Once it is decided; and the one that an option or some cell shows, or else MARK_AUTO. */
    enum decimal_mark mark, shown;
};

struct mark_choice {
    enum decimal_mark given;
    const char *option; /* the one that gives it, for messages; or NULL */
};

/** Takes note of a cell of `row`. It fails if its currency is not that of the cells before it. */
bool marks_observe(struct column_marks *column, const struct numeral *numeral, const char *cell,
                   const struct rows *row, struct error *error);

/** Sets the mark of each column, or names a cell that could mean two things. */
bool marks_decide(struct column_marks *columns, uint32_t count, struct mark_choice choice,
                  char delimiter, const struct source *source, const struct warnings *warnings,
                  struct error *error);
