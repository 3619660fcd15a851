/* Proves the best few solutions under one constraint. docs/exact.md describes the method. */
#pragma once

#include "methods/method.h"

/** Whether it takes the model: one rule binds, apart from bounds, and has one limit. O(entries). */
bool suits_dp_listing(const struct model *model, uint32_t wanted);

/** Works on the model's own items, whichever search runs. It gives up where its lists of states do
 * not fit in memory. */
enum proof_end list_by_dp(const struct model *model, const struct proof *proof);

/** That, and then the proof for any model if it gives up. */
extern const struct prover dp_listing_prover;
