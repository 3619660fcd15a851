/* A tree on all ranks and threads: its rounds, and what the master does between them.
 *
 * A saved state holds the words of add_run_words, and the route of tree/resume.h. Then come a hash
 * of the items that the stage has left; the solver's best value and bound; what steers the next
 * round; the proof's own search; the pseudo-costs; and the open nodes. */
#pragma once

#include "methods/mip/run.h"

/** The `run_rounds` of a long solve whose context is a mip_run. */
enum stage_end branch_in_rounds(struct solver_stage *stage, struct branch_tree *tree);
