/* A caller's function as an evaluator. */
#pragma once

#include "pareto/search.h"

struct evaluator *callback_open(const struct island *island, struct error *error);
