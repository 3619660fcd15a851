/* The answer checker. It shares nothing with the search, so that one bug cannot fool both. */
#pragma once

#include "core/instance.h"

/** True if the items exist, rise, fit every constraint and are worth exactly `value`. Then
 * `weights` holds the load of each constraint. Otherwise the error, of kind ERROR_RUN, says why. */
bool check_selection(const struct instance *instance, const struct selection *selection,
                     int64_t value, int64_t *weights, struct error *error);
