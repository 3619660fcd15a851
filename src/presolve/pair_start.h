/* A first solution for a model with pair values, whose relaxation can be a poor guide. */
#pragma once

#include "presolve/resources.h"

/** Takes every yes-or-no item, and drops those that add least for what they use until the resources
 * hold. Other items stay at their lower bounds, and other rules may be broken. Its work is limited.
 */
bool drop_to_fit(const struct resources *resources, struct selection *selection,
                 struct error *error);
