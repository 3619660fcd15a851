/* A result as it is shown to people and to programs. */
#pragma once

#include "core/decimal.h"
#include "core/input.h"
#include "whatif/answers.h"

#include <stdio.h>

enum { HASH_TEXT_SIZE = 17 };

/** A solve's outcome in the user's own items. It borrows nothing. */
struct mochila_result {
    struct result result;
    struct answers what_ifs;
    struct names conflict_names;
    uint32_t items;     /* the user's */
    uint32_t row_count; /* that have totals */
    uint32_t knapsacks;
    bool minimised;
    char hash[HASH_TEXT_SIZE]; /* of its instance */
    mochila_run run;
    mochila_setting settings[METHOD_OPTIONS];
};

struct solve_report {
    const mochila_result *answer;
    const struct input *input;
    const char *path;           /* NULL for arrays */
    struct option_list options; /* with which verify can read the file again */
};

void report_text(FILE *file, const struct solve_report *report);
void report_json(FILE *file, const struct solve_report *report);
void report_csv(FILE *file, const struct solve_report *report);
void report_page(FILE *file, const struct solve_report *report);

/** What a file's name asks for: CSV, HTML, or else JSON, as for NULL. */
mochila_format format_of_path(const char *path);

/** A CSV result is one table, so it fails for more than one of these. */
bool check_fits_csv(bool has_list, bool has_sweep, bool has_explanations, struct error *error);

enum { RULE_NUMBER_SIZE = 16 };

/** The user's words for a row, or else "rule N" in `text`. */
const char *rule_name(const struct input *input, uint32_t row, char text[RULE_NUMBER_SIZE]);

int64_t coefficient_of(const struct row *row, uint32_t item);

/** How many of the user's items are taken, in whichever knapsacks. */
uint32_t distinct_items(const struct input *input, const struct selection *selection);

/** Question `number`, in the user's own sign and items. */
mochila_what_if what_if_at(const mochila_result *answer, uint32_t number);

static inline struct selection as_selection(mochila_choice choice) {
    return (struct selection){(uint32_t *)choice.items, (uint32_t)choice.size,
                              (int64_t *)choice.counts};
}

/** Its whole solution, which is empty if it has none. False if memory runs out. */
bool what_if_selection(const mochila_result *answer, mochila_what_if what_if,
                       struct selection *selection);

/** By how much its value is worse than the result's own, or 0 if either has none. */
int64_t what_if_loss(const mochila_result *answer, mochila_what_if what_if);

/** How many of one of the user's items the result takes, in whichever knapsacks. */
static inline int64_t taken_count(const mochila_result *answer, uint32_t item) {
    return selection_item_count(&answer->result.selection, item, answer->knapsacks);
}

/** Appends a name for each of its parts. */
bool name_conflict(const struct input *input, const struct conflict *conflict, struct names *names,
                   struct error *error);

#define ALL_IN_JSON "(--json or --output lists all)"

void print_conflict(FILE *file, const struct names *names);

/** The list of --best: a few lines, however long it is. */
void print_best(FILE *file, const struct input *input, const struct result *result);

/** Whether that list is proved, in a few words. */
const char *describe_list(const struct result *result);

/** Why the run ended, likewise. */
const char *describe_stop(enum stop stop);

enum { LIMITS_SIZE = 2 * DECIMAL_TEXT_SIZE + 16 };

/** Such as "at most 5" or "3 to 5", perhaps in `text`. */
const char *describe_limits(const struct row *row, char text[LIMITS_SIZE]);

/** Writes up to `most` rows' numbers, rising, and returns how many. Those over the most items are
 * the budgets and demands that people look for. */
uint32_t choose_rules(const struct model *model, uint32_t most, uint64_t *shown);

/** Infinite with no solution. */
static inline double result_gap(const struct result *result) {
    return has_solution(result) ? relative_gap(result->value, result->bound) : (double)INFINITY;
}
