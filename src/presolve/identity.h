/* Hashes that tell problems apart by their numbers, whatever file they came from. Results and
 * checkpoints store them, so they must never change. They guard against mix-ups, not forgery. */
#pragma once

#include "presolve/instance.h"

/** Of a finished model's first objective, bounds and rows. Zeros and the way in which a row is
 * stored do not count. O(entries), or O(items x rows) for the knapsack shape. */
uint64_t model_hash(const struct model *model);

uint64_t instance_hash(const struct instance *instance);

uint64_t hash_absorb(uint64_t hash, int64_t number);
