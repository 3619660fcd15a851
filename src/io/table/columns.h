/* Where a table is in its file, and which column holds what. */
#pragma once

#include "core/arena.h"
#include "core/input.h"
#include "io/table/marks.h"

static const char *const LINK_NAMES[LINK_KINDS] = {"mandatory", "requires", "excludes"};

/** Which rows may be taken for totals of the others. */
enum total_search { TOTALS_ANYWHERE, TOTALS_IF_SET_APART, TOTALS_NOWHERE };

struct header {
    const struct source *source;
    struct mark_choice marks;
    enum total_search totals;
    bool asks_for_quantity; /* no column or option has settled how many of each item there are */
    size_t first_line, last_line; /* that --lines allows */
    char delimiter;
    struct place place, body;
    bool has_titles;
    struct names cells; /* "column 1" and so on for a table that has none */

    unsigned *uses; /* of each column: a bit for each enum column_use */
    size_t name_column, quantity_column, link_columns[LINK_KINDS]; /* or NO_COLUMN */
    size_t id_column;        /* by which links and pairs may give an item too; or NO_COLUMN */
    bool doubts_row_numbers; /* pairs will go by them, and no option says that they should */
    size_t values[MAX_OBJECTIVES];
    struct objective_columns objectives; /* those as they were typed */
    size_t *weights;                     /* the columns that have a capacity */
    const char **capacities;
    uint32_t value_count, weight_count;

    /* The columns whose cells are kept. The numeric ones are the amounts, which a row of totals
     * would sum, and then the quantity if there is one. */
    size_t *numeric, *textual;
    uint32_t amount_count, numeric_count, textual_count;
};

/** Reads the titles at `place`, and gives their columns no use yet. Free header->cells either way.
 */
bool header_take_titles(struct header *header, struct place place, char delimiter,
                        struct arena *arena, struct error *error);

/** Lists the numeric and textual columns, from the uses. */
bool header_list_columns(struct header *header, struct arena *arena, struct error *error);

/** The column may be NO_COLUMN. */
static inline void column_use_for(struct header *header, size_t column, enum column_use use) {
    if (column != NO_COLUMN)
        header->uses[column] |= 1U << use;
}

static inline bool column_has_use(const struct header *header, size_t column, enum column_use use) {
    return header->uses[column] >> use & 1;
}

static inline bool is_used(const struct header *header, size_t column) {
    return header->uses[column] != 0;
}

static inline bool is_amount(const struct header *header, size_t column) {
    return header->uses[column] & (1U << USE_VALUE | 1U << USE_WEIGHT | 1U << USE_RULE);
}

static inline bool is_numeric(const struct header *header, size_t column) {
    return is_amount(header, column) || column == header->quantity_column;
}

/** Whether the numbers in a table of pairs could be meant as this column's cells. */
static inline bool may_number_items(const struct header *header, size_t column) {
    return header->doubts_row_numbers && !(header->uses[column] & ~(1U << USE_GROUP));
}

/** Empty if the column has none. */
static inline const char *column_title(const struct header *header, size_t column) {
    return column < header->cells.count ? name_at(&header->cells, column) : "";
}

static inline const char *numeric_name(const struct header *header, uint32_t column) {
    return column_title(header, header->numeric[column]);
}

/** What a message adds where a row may be no item at all. */
static inline const char *lines_hint(const struct header *header) {
    return header->totals == TOTALS_ANYWHERE
               ? "; if the table ends before this line, say so with --lines FIRST-LAST"
               : "";
}
