#pragma once

#include "methods/method.h"

/** The first chooses between the join and the tree, and the others are each of those alone. */
extern const struct prover exact_prover, join_prover, mip_prover;
