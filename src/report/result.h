/* A result as it is shown to people and to programs. */
#pragma once

#include "core/input.h"
#include "master/request.h"

#include <stdio.h>

enum { HASH_TEXT_SIZE = 17 };

/** A solve's outcome in the user's own items. It borrows nothing. */
struct mochila_result {
    struct result result;
    struct names conflict_names;
    uint32_t row_count; /* that have totals */
    uint32_t knapsacks;
    bool minimised;
    double read_seconds, total_seconds;
    char hash[HASH_TEXT_SIZE]; /* of its instance */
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

enum { RULE_NUMBER_SIZE = 16 };

/** The user's words for a row, or else "rule N" in `text`. */
const char *rule_name(const struct input *input, uint32_t row, char text[RULE_NUMBER_SIZE]);

/** How many of the user's items are taken, in whichever knapsacks. */
uint32_t distinct_items(const struct input *input, const struct selection *selection);

/** Appends a name for each of its parts. */
bool name_conflict(const struct input *input, const struct conflict *conflict, struct names *names,
                   struct error *error);

#define ALL_IN_JSON "(--json or --output lists all)"

void print_conflict(FILE *file, const struct names *names);

/** The list of --best: a few lines, however long it is. */
void print_best(FILE *file, const struct input *input, const struct result *result);

/** Infinite with no solution. */
static inline double result_gap(const struct result *result) {
    return has_solution(result) ? relative_gap(result->value, result->bound) : (double)INFINITY;
}
