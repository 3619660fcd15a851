#pragma once

#include "api/handles.h"

/** Gives `options` the solution in a saved result as their start. The result may be for other
 * values or capacities, so long as its items are the instance's and fit. */
bool load_start(const char *path, const mochila_instance *instance, mochila_options *options,
                struct error *error);
