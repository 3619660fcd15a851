#pragma once

#include "san/space/space.h"

/** A NULL partition lumps nothing. A space that will not fit is refused as soon as that is known.
 * Close it even after a failure. */
bool san_space_open(struct san_space *space, const struct san_model *model,
                    const uint32_t *partition, double memory, struct error *error);
