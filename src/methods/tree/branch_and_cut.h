/* A stage's root with its cuts, and the tree under it. */
#pragma once

#include "methods/tree/stage.h"
#include "methods/tree/tree.h"

/** Solves the root, and gives it those cuts that pay. It may replace the node solver. */
enum stage_end cut_root(struct solver_stage *stage, struct node_solver **root);

/** For a root that cut_root has left open. */
enum stage_end branch_from_root(struct solver_stage *stage, struct node_solver *root);

/** Whether a new start would pay, now that a better solution has narrowed the root. */
bool is_time_to_restart(const struct solver_stage *stage, const struct branch_tree *tree,
                        const struct domain *root);
