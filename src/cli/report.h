/* A result as it is shown to people and to programs. */
#pragma once

#include "api/settings.h"
#include "io/saved_result.h"

#include <stdio.h>

enum { HASH_TEXT_SIZE = 17 };

struct report {
    const char *path;
    const struct option_value *options;
    const struct input *input;
    const struct request *request;
    const struct result *result;
    const struct choice *choice;
    double read_seconds, total_seconds;
};

void report_text(FILE *file, const struct report *report);
void report_json(FILE *file, const struct report *report);
void report_csv(FILE *file, const struct report *report);

/** What each column served for: a line of text, or none, and a JSON list, or NULL. */
void print_columns(FILE *file, const struct column_uses *uses);
json_object *new_column_list(const struct column_uses *uses);

/** Users' text on one line of a terminal, cut short if it is long. */
void print_user_text(FILE *file, const char *text);

const char *format_hash(const struct input *input, char text[HASH_TEXT_SIZE]);

static inline const char *result_status(const struct result *result) {
    return result->value == result->bound ? "optimal" : "feasible";
}

static inline double result_gap(const struct result *result) {
    return result->bound > 0 ? (double)(result->bound - result->value) / (double)result->bound : 0;
}
