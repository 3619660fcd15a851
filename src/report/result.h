/* A result as it is shown to people and to programs. */
#pragma once

#include "core/input.h"
#include "master/request.h"

#include <stdio.h>

enum { HASH_TEXT_SIZE = 17 };

/** A solve's outcome in the user's own items. It borrows nothing. */
struct mochila_result {
    struct result result;
    double read_seconds, total_seconds;
    char hash[HASH_TEXT_SIZE]; /* of its instance */
};

struct solve_report {
    const mochila_result *answer;
    const struct input *input;
    const char *path; /* NULL for arrays */
    /* The options with which verify can read the file again, beside its index and format. */
    const struct option_spec *specs;
    const struct option_value *options;
    size_t option_count;
};

void report_text(FILE *file, const struct solve_report *report);
void report_json(FILE *file, const struct solve_report *report);
void report_csv(FILE *file, const struct solve_report *report);

static inline const char *result_status(const struct result *result) {
    return result->value == result->bound ? "optimal" : "feasible";
}

static inline double result_gap(const struct result *result) {
    return result->bound > 0 ? (double)(result->bound - result->value) / (double)result->bound : 0;
}
