/* What the options add to an input that comes from no table. */
#pragma once

#include "io/reading.h"

/** Applies --minimize, and the rules, which can only count the items as there are no columns. */
bool apply_to_any_layout(struct reading *reading);
