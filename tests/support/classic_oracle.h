/* The classic GRASP as docs/classic.md defines it: forwards, with a scan for every list. It shares
 * no code with the product but Random123. */
#pragma once

#include "methods/classic/plan.h"
#include "presolve/instance.h"

/** Returns the iteration's value, and sets `taken` for each item of the instance. */
int64_t classic_oracle(const struct instance *instance, struct classic_settings settings,
                       uint64_t iteration, bool *taken);
