/* Proofs for several constraints: depth-first branch and bound. The relaxation prices each node,
 * its reduced costs fix items, and once few are left their combinations are listed without the
 * solver. */
#pragma once

#include "methods/lp/relaxation.h"
#include "methods/proof.h"

/** `start` flags the matrix's items in a feasible solution, which is reported first. */
enum proof_end prove_by_branching(const struct instance *instance, const struct matrix *matrix,
                                  const struct relaxation *relaxation, const bool *start,
                                  const struct proof *proof);
