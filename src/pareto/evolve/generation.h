/* A generation of each method, as the steps that it asks of a machine. */
#pragma once

#include "pareto/evolve/machine.h"

/** The first half: the children, evaluated unless the problem is costly. */
void make_children(struct machine *machine, const struct population *p);

/** After the host has replaced some children's genes. */
void remeasure_children(struct machine *machine, const struct population *p);

/** The second half. */
void select_survivors(struct machine *machine, const struct population *p);

/** In place of a first generation that was abandoned: fills the first `size` rows with scored
 * children, and needs none of selection's tables. Costly ones must have been evaluated. */
void score_initial_members(struct machine *machine, const struct population *p);
