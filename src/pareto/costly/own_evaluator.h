/* The evaluator of a rank's own hardware. */
#pragma once

#include "pareto/search.h"

/** NULL after a failure. It evaluates nothing yet. */
struct evaluator *evaluator_open(const struct island *island, struct error *error);
