/* A generation of each method, as the steps that it asks of a machine. */
#pragma once

#include "pareto/evolve/machine.h"

/** The first half: the children, evaluated unless a callback must do that. */
void make_children(struct machine *machine, const struct population *p);

/** The second half. */
void select_survivors(struct machine *machine, const struct population *p);

/** In place of a first generation that was abandoned: fills the first `size` rows with scored
 * children, and needs none of selection's tables. A callback's must have been evaluated. */
void score_initial_members(struct machine *machine, const struct population *p);
