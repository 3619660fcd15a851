/* The greedy randomised construction. */
#pragma once

#include "methods/grasp/guide.h"

/** Takes items in the order that the relaxation suggests, shaken by `noise` from 0 to about 1, and
 * propagates each choice. The counts may still break rows. False if memory runs out. */
bool construct_counts(const struct guide *guide, double noise, struct generator *generator,
                      int64_t *counts, struct budget *budget);
