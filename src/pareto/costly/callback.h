/* A caller's function as an evaluator. */
#pragma once

#include "pareto/costly/evaluator.h"

struct evaluator *callback_open(const struct island *island, struct error *error);
