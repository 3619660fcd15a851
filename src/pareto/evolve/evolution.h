/* An island's evolution, as the host keeps it. */
#pragma once

#include "pareto/evolve/cutoff.h"
#include "pareto/evolve/members.h"

struct evolution {
    const struct island *island;
    struct machine *machine;
    struct population population;
    struct cutoff cutoff;
    uint32_t generations, members, batch;
    double began;
    struct gene_rows newcomers; /* among the children of the generation to come */

    /* For a costly problem. */
    struct evaluator *evaluator;
    float *costs;             /* of those children, as far as they are known */
    uint32_t *batch_children; /* those that the evaluator has been given */
    float *batch_costs;       /* what it has found of them */
    bool is_evaluating;
};

/** All that the next generation depends on, as docs/formats.md lays it out. It writes nothing for
 * a population that has cost nothing yet. */
bool save_evolution(void *state, struct word_list *words, struct error *error);

/** Into a population that is new. */
bool restore_evolution(struct evolution *run, const struct word_list *words, struct error *error);
