/* A caller's mochila_model, checked and copied. */
#pragma once

#include "core/input.h"

/** Fills and finishes an empty input. Call input_free either way. */
bool input_from_arrays(struct input *input, const mochila_model *given, struct error *error);
