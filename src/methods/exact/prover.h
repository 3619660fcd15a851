#pragma once

#include "methods/method.h"

/** The first chooses between the join and the tree, and the second is the join alone. */
extern const struct prover exact_prover, join_prover;
