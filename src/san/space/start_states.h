#pragma once

#include "san/space/space.h"

/** Adds the states where the reachability function is true. */
bool san_add_start_states(struct san_space *space, struct error *error);
