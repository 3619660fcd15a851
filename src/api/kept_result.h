/* The engine's result borrows from the run. A caller's outlasts it, and is in the user's items. */
#pragma once

#include "api/handles.h"

/** `model` is the one that was solved, and `wanted` the length that its list was to have. Free
 * `*kept` either way. */
bool keep_result(mochila_result **kept, const struct result *result,
                 const mochila_instance *instance, const struct model *model, uint32_t wanted,
                 struct error *error);

/** If its what-ifs have come upon a better solution, that becomes its own. */
bool take_better_base(mochila_result *kept, const struct input *input, struct error *error);

/** Adds those that were lost after it was kept. */
void update_lost_ranks(mochila_result *kept, const struct comm *comm);
