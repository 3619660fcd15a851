/* Pair values whose numbers are still text. A reader adds them at any time, and format_read puts
 * them in the finished objective. */
#pragma once

#include "io/reading.h"

/** Adds the term times the count of `other`, or half of that. Items are the model's, from 0, and
 * must exist by the end. The number must be one, and last as long as the reading. Repeats add up.
 */
bool add_pair(struct reading *reading, struct term term, uint32_t other, bool halved);

/** Gives the model's first objective the pairs, on one scale with its values. */
bool scale_pairs(struct reading *reading);
