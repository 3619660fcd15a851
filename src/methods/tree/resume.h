/* A solve that turns out long goes on in rounds, and can be saved between any two of them.
 *
 * Presolve, cuts and the first nodes are not saved, as they follow from the bounds on the items
 * that the solve last started from. So the words of a `route` hold only that start; and if the
 * solve is within an independent part, how the parts stand, and then the route of that part. A
 * resumed solve runs the same steps again, and reads each of these as it comes to it. */
#pragma once

#include "core/word_list.h"
#include "methods/tree/stage.h"
#include "methods/tree/tree.h"

struct long_solve {
    int64_t opening; /* the work before the first round */
    /** Takes over a paused tree, and ends the resuming, if any. */
    enum stage_end (*run_rounds)(struct solver_stage *stage, struct branch_tree *tree);
    void *context;

    /** The opening is over. From now on `attend` must not raise the best value outside a round. */
    bool begun;
    struct word_list route;
    bool resuming, damaged;
    struct word_cursor saved; /* what is still to be read */
};

/** Passes on whether saved words made sense, and stops the solve if not. */
static inline bool made_sense(struct solver_stage *stage, bool ok) {
    stage->solver->long_solve->damaged |= !ok && !is_interrupted(stage->budget);
    stage->budget->stopped |= !ok;
    return ok;
}

/** Whether a number from a file could be a solver's `best`. */
static inline bool could_be_best(int64_t value) {
    return value == NO_VALUE || llabs(value) < (int64_t)1 << 62;
}

/** Its best value, bound and solution, and the work used. */
void add_solver_words(struct word_list *words, const struct exact_solver *solver);
bool read_solver_words(struct word_cursor *cursor, struct exact_solver *solver);

/** Starts the route at the stage's bounds, or at the saved ones. The stage becomes what follows
 * from those alone. */
enum stage_end start_route(struct solver_stage *stage);
