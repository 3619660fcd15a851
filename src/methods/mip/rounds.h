/* A tree on all ranks and threads. Each round deals the most promising open nodes to its pieces,
 * and takes back what they leave open, in the order of the pieces.
 *
 * A saved state holds the words of add_run_words; the route of tree/resume.h; a hash of the items
 * that the stage has left; the solver's best and bound; what sizes the next round; the proof's own
 * search; the pseudo-costs; and the open nodes. */
#pragma once

#include "methods/mip/run.h"

/** The `run_rounds` of a long solve whose context is a mip_run. */
enum stage_end branch_in_rounds(struct solver_stage *stage, struct branch_tree *tree);
