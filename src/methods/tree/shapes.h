/* Stages of a special shape. For any other, these give STAGE_GOES_ON at once. */
#pragma once

#include "methods/tree/stage.h"

/** One resource with groups. */
enum stage_end try_groups(struct solver_stage *stage);

/** With too many rows for the simplex, rough prices and the caller's solutions may still shrink it.
 */
enum stage_end shrink_by_sweeps(struct solver_stage *stage);
