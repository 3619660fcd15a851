/* From the shared options, an array in the order of option_id, to what the engine takes. The
 * results borrow the options' texts. */
#pragma once

#include "api/option_table.h"
#include "io/read.h"
#include "master/request.h"

struct input_options input_options_from(const struct option_value *options);

/** Fails for options that clash. */
bool check_options(const struct option_value *options, struct error *error);

/** The hardware and the memory limit. */
struct session_options session_options_from(const struct option_value *options);

/** Leaves the start, the incumbent and the context to the caller. */
bool request_from(const struct option_value *options, const struct model *model,
                  struct request *request, struct error *error);
