/* From the shared options, an array in the order of option_id, to what the engine takes. The
 * results borrow the options' texts. */
#pragma once

#include "api/option_table.h"
#include "io/read.h"
#include "master/request.h"

struct input_options input_options_from(const struct option_value *options);

/** These fail for options that clash, as the next two do. */
bool check_hardware_options(const struct option_value *options, struct error *error);
bool check_request_options(const struct option_value *options, struct error *error);

/** Leaves the interruption, the warnings and `may_abandon` to the caller. */
bool session_options_from(const struct option_value *options, struct session_options *session,
                          struct error *error);

/** Leaves the start and the observer to the caller. */
bool request_from(const struct option_value *options, struct request *request, struct error *error);

/** Adds what depends on the instance, on the master: the search's settings, and the scaled target.
 */
bool request_fit(const struct option_value *options, const struct instance *instance,
                 struct request *request, struct error *error);
