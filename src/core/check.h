/* The answer checker. It shares nothing with the search, so that one bug cannot fool both. */
#pragma once

#include "core/input.h"

/** True if the items exist, rise, fit every constraint and are worth exactly `value`. Then
 * `weights` holds the load of each constraint. Otherwise the error, of kind ERROR_RUN, says why. */
bool check_selection(const struct instance *instance, const struct selection *selection,
                     int64_t value, int64_t *weights, struct error *error);

/** The same for a user's items and their counts. With no `value`, any will do. */
bool check_choice(const struct input *input, const struct choice *choice, const int64_t *value,
                  int64_t *weights, struct error *error);
