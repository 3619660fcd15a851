/* A result as it is shown to people and to programs. */
#pragma once

#include "io/read.h"
#include "master/request.h"

#include <stdio.h>

enum { RESULT_FORMAT = 1, HASH_TEXT_SIZE = 17 };

struct report {
    const char *path;
    const struct input_options *input_options;
    const struct input *input;
    const struct request *request;
    const struct result *result;
    double read_seconds, total_seconds;
};

void report_text(FILE *file, const struct report *report);
void report_json(FILE *file, const struct report *report);

const char *format_hash(const struct instance *instance, char text[HASH_TEXT_SIZE]);

static inline const char *result_status(const struct result *result) {
    return result->value == result->bound ? "optimal" : "feasible";
}

static inline double result_gap(const struct result *result) {
    return result->bound > 0 ? (double)(result->bound - result->value) / (double)result->bound : 0;
}
