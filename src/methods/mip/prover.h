/* The proof by branch and bound, for any model that has_small_sums. */
#pragma once

#include "methods/method.h"
#include "methods/mip/run.h"

/** Works on `search->model`, whichever search runs. It starts from the solutions in `list`, which
 * wants `proof->wanted`, and leaves its best there, settled, however it ends. It tells `found` and
 * `bounded` as it goes, and leaves `listed` to the caller. It gives up after `most_work`, in the
 * units of a budget, and `settled` gets a rough share of the proof that is done. If `proof->saved`
 * is a state of the tree's, its list replaces the given one, and its work counts. */
enum proof_end prove_by_tree(const struct search *search, struct shortlist *list,
                             const struct proof *proof, int64_t most_work, double *settled);

/** The same with other sizes than the usual ones, which may give other items. */
enum proof_end prove_by_sized_tree(const struct search *search, struct shortlist *list,
                                   const struct proof *proof, int64_t most_work,
                                   struct tree_sizes sizes, double *settled);

/** The work that `proof->effort` allows the tree on this model. */
int64_t tree_work_for(const struct model *model, const struct proof *proof);
