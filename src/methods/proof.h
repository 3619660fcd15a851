/* What every proof is given, and how it tells what it finds while it runs. A proof counts its work
 * and never looks at the clock but to stop, so a finished one always gives the same items. */
#pragma once

#include "core/brake.h"
#include "core/solution.h"

enum proof_end { PROOF_COMPLETE, PROOF_GAVE_UP, PROOF_STOPPED, PROOF_OUT_OF_MEMORY };

enum effort {
    EFFORT_QUICK,  /* milliseconds: worth trying before anything else is started */
    EFFORT_MODEST, /* beside a search; it may give up where a proof looks hopeless */
    EFFORT_FULL,
};

struct search;

struct proof {
    enum effort effort;
    struct brake brake;
    size_t memory_limit; /* bytes */
    void *context;
    /** Takes over a solution that is better than any before it. */
    void (*found)(void *context, struct solution solution);
    /** No solution is worth more than the greater of `bound` and the best found. */
    void (*bounded)(void *context, int64_t bound);
    /* What it may use at the moment, which never changes the result. */
    struct team *(*team)(void *context); /* NULL for one thread */
    int (*device)(void *context);        /* or NO_DEVICE */
    /** Called between the nodes of a tree with the share of it that is settled. It may sleep, to
     * leave its core to a search. Or NULL. */
    void (*pace)(void *context, double settled);
    /** The work that EFFORT_MODEST spends on a tree whose root leaves many items open. */
    int64_t large_tree_work;
};

struct prover {
    uint32_t revision;
    /** It is expected to finish. So it has first call on rank 0's cores and card, no limit on its
     * work, and its name on the result. */
    bool leads;
    /** It looks for solutions as well, so it earns its share of a core even where it cannot finish.
     */
    bool searches_too;
    /** Takes over `start`, which may be none. A complete proof has given its best solution to
     * `found`, even if that is the start; with none, the model is infeasible. */
    enum proof_end (*prove)(const struct search *search, struct solution start,
                            const struct proof *proof);
    /** Of an infeasible model: a few rows that cannot hold together within the items' bounds. If
     * the brake acts, they may be more than are needed. NULL for a prover of knapsacks. */
    bool (*find_conflict)(const struct model *model, struct brake brake, struct selection *rows,
                          struct error *error);
};
