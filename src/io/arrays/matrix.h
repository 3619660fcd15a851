/* A caller's mochila_matrix, read as a file with those numbers would be. */
#pragma once

#include "core/input.h"
#include "io/arrays/array.h"
#include "io/options.h"

/** Checks its sizes and its items' numbers. The other functions rely on that. */
bool matrix_check(const mochila_matrix *matrix, struct error *error);

/** Where a rule's coefficients begin; for the rule after the last, where they all end. */
static inline size_t matrix_start(const mochila_matrix *matrix, size_t rule) {
    return matrix->starts ? matrix->starts[rule] : rule * matrix->values.size;
}

static inline mochila_array matrix_row(const mochila_matrix *matrix, size_t rule) {
    size_t start = matrix_start(matrix, rule);
    return array_part(matrix->coefficients, start, matrix_start(matrix, rule + 1) - start);
}

/** A rule's limit as an array of one number, or of none. `side` is -1 for the low one, or 1. */
static inline mochila_array matrix_limit(const mochila_matrix *matrix, size_t rule, int side) {
    mochila_array limits = side < 0 ? matrix->low : matrix->high;
    return array_part(limits, rule, limits.size > 0 && array_infinity(limits, rule) != side);
}

/** Writes the bounds of one `side`, rounded inward, if the matrix has any. */
bool matrix_bounds(const mochila_matrix *matrix, int side, int decimals, int64_t *bounds,
                   struct error *error);

/** Fills and finishes an empty input, by way of its numbers' texts. Call input_free either way. */
bool read_matrix(const mochila_matrix *matrix, const struct input_options *options,
                 const struct warnings *warnings, struct input *input, struct error *error);
