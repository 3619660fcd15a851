/* Solutions from outside a population: a user's first ones, or another island's. They take the
 * places of some children, so every method's selection treats them as its own. */
#pragma once

#include "pareto/evolve/members.h"

/** Of the problem's given vectors; an even sample if they outnumber the population. */
bool encode_given(const struct population *p, const struct pareto_problem *problem,
                  struct gene_rows *newcomers, struct error *error);

/** Appends the genes of a few of the best `members`. Another `turn` picks others. */
bool pick_emigrants(struct machine *machine, const struct population *p, uint32_t members,
                    uint32_t turn, struct word_list *emigrants, struct error *error);

/** make_children, with the newcomers among them. */
bool make_children_with(struct machine *machine, const struct population *p,
                        struct gene_rows newcomers, struct error *error);
