/* What every proof is given, and how it tells what it finds while it runs. A proof counts its work
 * and never looks at the clock but to stop, so a finished one always gives the same items. */
#pragma once

#include "core/brake.h"
#include "core/shortlist.h"
#include "methods/round.h"

enum proof_end { PROOF_COMPLETE, PROOF_GAVE_UP, PROOF_STOPPED, PROOF_OUT_OF_MEMORY };

enum effort {
    EFFORT_QUICK,  /* milliseconds: worth trying before anything else is started */
    EFFORT_MODEST, /* beside a search; it may give up where a proof looks hopeless */
    EFFORT_FULL,
};

struct search;

/** What could run a round at the moment. */
struct proof_hardware {
    uint32_t threads, cards; /* over all ranks */
    bool cards_may_come;     /* a rank is still starting its card, or will soon */
    /* These are the least over the nodes, and over the cards. */
    uint32_t node_threads;           /* that share one workplace's memory */
    size_t node_memory, card_memory; /* that a plan may use, in bytes */
};

struct proof_progress {
    const char *method; /* its name in the table; NULL before there is any news */
    double done;        /* the share of the whole proof */
    /** If it had all the hardware; INFINITY if there is no telling. It errs by a small factor if
     * the work has been `counted`, and otherwise by orders of magnitude. */
    double seconds_left;
    bool counted;
    bool uses_cards;         /* or would, if there were any */
    uint64_t queries, nodes; /* so far, with those before a checkpoint */
};

typedef void state_writer(const void *state, struct word_list *words);

struct proof {
    enum effort effort;
    struct brake brake;
    size_t memory_limit; /* bytes */
    void *context;
    /** Takes over a solution. Of those with the best value, the last one counts. */
    void (*found)(void *context, struct solution solution);
    /** No solution is worth more than the greater of `bound` and the best found. */
    void (*bounded)(void *context, int64_t bound);
    /* What it may use at the moment, which never changes the result. */
    struct team *(*team)(void *context); /* NULL for one thread */
    int (*device)(void *context);        /* or NO_DEVICE */
    /** For a prover to call often while it works by itself. It may sleep, to leave its core to a
     * search. Or NULL. */
    void (*pace)(void *context);
    /** What EFFORT_MODEST may spend, before the factor of tree_work_for. */
    int64_t large_tree_work;
    /** EFFORT_QUICK is likely to finish if it goes on, which saves preparing a search. */
    bool is_expected;

    /** How many of the best solutions it is to find, from 1. */
    uint32_t wanted;
    /** Takes over the settled list of a complete proof that wants more than one. Each solution has
     * also gone to `found` when it was new, in case the proof is stopped. */
    void (*listed)(void *context, struct shortlist list);
    /** A value that `wanted` solutions are known to reach, or INFEASIBLE_BOUND. It depends on
     * timing, so it may save work but must not change which solutions the proof ends with. */
    int64_t (*known)(void *context);

    struct proof_hardware (*hardware)(void *context);
    uint64_t (*new_plan_number)(void *context);
    /** Returns once all pieces have run, and adds their records. False if the proof is to stop, or
     * if the round was for cards alone and none is left. Some may then be missing. `seconds` gets
     * what they would have taken on all the hardware that the round allows, loading aside. */
    bool (*run)(void *context, const struct round *round, struct word_list *findings,
                double *seconds);
    void (*progressed)(void *context, struct proof_progress progress);

    /** Offers the state for a checkpoint, which calls `write` at once or not at all. While the
     * rounds of a resumed proof are those that followed its state before, only their unfinished
     * pieces run, and the other findings come from the file. */
    void (*may_save)(void *context, state_writer *write, const void *state);
    /** What `write` gave in an earlier run of this revision with the same `wanted`, or no words.
     * They come from a file, so a proof checks them, and starts anew if they make no sense. */
    struct word_cursor saved;
};

/** Gives `found` a copy. False if memory runs out. */
static inline bool tell_found(const struct proof *proof, const struct solution *solution) {
    struct solution copy = {0};
    if (!keep_better_copy(&copy, solution, &(struct error){0}))
        return false;
    proof->found(proof->context, copy);
    return true;
}

struct prover {
    uint32_t revision;
    /** It is expected to finish. So it has first call on rank 0's cores and card, no limit on its
     * work, and its name on the result. */
    bool leads;
    /** Its solutions and bounds are those of the search's instance. Otherwise they are the model's,
     * with counts, whatever the search works on. Only then can it list more than one. */
    bool wants_knapsack;
    /** Says why not, if it cannot take the model. NULL accepts all. */
    bool (*accepts)(const struct model *model, struct error *error);
    /** Takes over `start`, which may be none. A complete proof has given its best solution to
     * `found`, even if that is the start; with none, the model is infeasible. */
    enum proof_end (*prove)(const struct search *search, struct solution start,
                            const struct proof *proof);
    /** Of an infeasible model: a few rows that cannot hold together within the items' bounds. If
     * the brake acts, they may be more than are needed. NULL for a prover of knapsacks. */
    bool (*find_conflict)(const struct model *model, struct brake brake, struct selection *rows,
                          struct error *error);
};
