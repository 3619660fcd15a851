#pragma once

#include "san/space/chain.h"
#include "san/space/space.h"

/** Builds the space's chain as a tensor descriptor. It is here that every move is checked: its
 * rate, its probabilities, and that it stays in the space. Call san_free_descriptor even after a
 * failure. */
bool san_build_descriptor(struct san_chain *chain, const struct san_space *space, struct team *team,
                          struct arena *arena, const struct warnings *warnings,
                          struct error *error);
