/* What the words at the top of a column, or at the start of a row, stand for. */
#pragma once

#include "io/options.h"
#include "io/table/rows.h"

enum role {
    ROLE_VALUE,
    ROLE_WEIGHT,
    ROLE_QUANTITY,
    ROLE_NAME,
    ROLE_MANDATORY, /* and the others of enum link_kind */
    ROLE_REQUIRES,
    ROLE_EXCLUDES,
    NO_ROLE
};

/** From worst to best. */
enum likeness { UNLIKE, SAME_ROLE, SAME_LETTERS, SAME_BUT_FOR_UNIT, SAME_BUT_FOR_CASE };

/** With the title's place among the role's words, of which earlier ones suit it better. */
enum role title_role(const char *title, size_t *rank);

/** The column whose title is most like what a user typed, and at least that like it; or NO_COLUMN.
 * `rival` gets another that is just as like it, or NO_COLUMN. */
size_t find_title(const struct names *titles, const char *typed, enum likeness least,
                  size_t *rival);

/** The same for `typed` without its unit, among the titles that have none. */
size_t find_title_without_unit(const struct names *titles, const char *typed, size_t *rival);

/** The column that `typed` gives by its number, from 0, or NO_COLUMN if it is a title. */
size_t column_by_number(const char *typed);

/** The best column for a title or number that was typed, and in `rival` one just as good. */
size_t column_named(const struct names *titles, const char *typed, size_t *rival);

/** Such as "cost" or "Price (USD)". */
bool is_cost_title(const char *title);

/** Such as "ID" or "Project code". */
bool is_identifier_title(const char *title);

/** In a table of knapsacks: such as "truck" or "id", and such as "capacity" or "max weight". */
bool names_knapsacks(const char *title);
bool means_capacity(const char *title);

/** Such as "Depends on": the rule that a column may hold, or LINK_KINDS. */
enum link_kind resembled_link(const char *title);

bool is_newer_quantity_title(const char *title);

/** Such as "stock" or "Quantity available": too likely one to pass over, too doubtful to take. */
bool may_be_quantity(const char *title);

/** Such as "cost", "Total cost (USD)" or "unitCost". */
bool mentions_weight(const char *title);

/** Such as an empty cell, "n/a" or "#REF!". */
bool stands_for_no_number(const char *cell);

/** Such as "#N/A", which a spreadsheet shows for a formula that failed. */
bool is_formula_error(const char *cell);

/** Such as "-" or "none", in place of a list of items. */
bool stands_for_no_item(const char *cell);

enum answer { ANSWER_NO, ANSWER_YES, NO_ANSWER };

/** Such as "sim", "TRUE" or "x". An empty cell says no. */
enum answer yes_or_no(const char *cell);

/** Such as "kg", a dash for none, or anything in brackets. */
bool is_unit(const char *cell);

enum label { NO_LABEL, MENTIONS_TOTAL, SAYS_TOTAL };

/** Whether a cell marks its row as a summary of others. */
enum label summary_label(const char *cell);
