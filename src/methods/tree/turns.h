/* Independent parts take turns, each longer than the last, so that a hard one does not keep the
 * others from their solutions and bounds. */
#pragma once

#include "methods/tree/stage.h"

typedef bool part_solver(struct exact_solver *solver, const int64_t *lower, const int64_t *upper);

/** Gives STAGE_GOES_ON at once if the stage is all one part. */
enum stage_end solve_parts(struct solver_stage *stage, part_solver *solve);
