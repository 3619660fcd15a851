/* From the shared options, an array in the order of option_id, to what the engine takes. The
 * results borrow the options' texts. */
#pragma once

#include "api/option_table.h"
#include "io/read.h"
#include "master/request.h"

struct input_options input_options_from(const struct option_value *options);

bool hardware_options_from(const struct option_value *options, struct hardware_options *hardware,
                           struct error *error);

/** Leaves the start, the interruption, the warnings and the observer to the caller. */
bool request_from(const struct option_value *options, struct request *request, struct error *error);

/** Adds what depends on the instance, on the master: the target in its scale. */
bool request_fit(const struct option_value *options, const struct instance *instance,
                 struct request *request, struct error *error);
