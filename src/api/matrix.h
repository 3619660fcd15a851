/* A caller's mochila_matrix, checked and copied. */
#pragma once

#include "core/input.h"
#include "io/options.h"

/** Fills and finishes an empty input. Call input_free either way. */
bool input_from_matrix(struct input *input, const mochila_matrix *matrix,
                       const struct input_options *options, const struct warnings *warnings,
                       struct error *error);
