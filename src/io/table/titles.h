/* What the words at the top of a column, or at the start of a row, stand for. */
#pragma once

#include "io/table/rows.h"

enum role { ROLE_VALUE, ROLE_WEIGHT, ROLE_QUANTITY, ROLE_NAME, NO_ROLE };

/** From worst to best. */
enum likeness { UNLIKE, SAME_ROLE, SAME_LETTERS, SAME_BUT_FOR_UNIT, SAME_BUT_FOR_CASE, SAME };

/** With the title's place among the role's words, of which earlier ones suit it better. */
enum role title_role(const char *title, size_t *rank);

/** The column whose title is most like what a user typed, and at least that like it; or NO_COLUMN.
 * `rival` gets another that is just as like it, or NO_COLUMN. */
size_t find_title(const struct names *titles, const char *typed, enum likeness least,
                  size_t *rival);

bool is_newer_quantity_title(const char *title);

/** Such as "stock" or "Quantity available": too likely one to pass over, too doubtful to take. */
bool may_be_quantity(const char *title);

/** Such as "cost", "Total cost (USD)" or "unitCost". */
bool mentions_weight(const char *title);

/** Such as an empty cell, "n/a" or "#REF!". */
bool stands_for_no_number(const char *cell);

/** Such as "kg", a dash for none, or anything in brackets. */
bool is_unit(const char *cell);

enum label { NO_LABEL, MENTIONS_TOTAL, SAYS_TOTAL };

/** Whether a cell marks its row as a summary of others. */
enum label summary_label(const char *cell);
