/* Pair values: what two items are worth together, beyond their own values. */
#pragma once

#include "core/model.h"

/** The limit on sums counts pair values this many times over, for the sake of their linear form. */
enum { PAIR_HEADROOM = 16 };

/** Puts the first objective's pairs in the form that `struct pairs` describes, once the items have
 * their bounds. They may come in any order and either way round, and repeats add up. The square of
 * a yes-or-no item joins its value. Fails if a sum passes 63 bits. */
bool settle_pairs(struct model *model, struct error *error);

/** Those whose first item this is. O(log pairs). */
struct pairs pairs_from(struct pairs pairs, uint32_t item);
