/* All that the engine knows of a search method. docs/architecture.md shows how to add one. */
#pragma once

#include "core/option.h"
#include "methods/job.h"
#include "methods/proof.h"
#include "presolve/instance.h"

enum { METHOD_OPTIONS = 2 }; /* the most that one may have: a checkpoint has room for so many */

struct linear_form;
struct prepared_model;

/** A method at work on one model, on the master. Its solutions and bounds are those of `instance`
 * if it wants a knapsack. Otherwise they are in the model's own items, with counts, and their
 * values include the objective's constant. */
struct search {
    /* The caller sets these. */
    const struct method *method;
    const struct instance *instance; /* NULL unless the method wants a knapsack */
    struct relaxed *relaxed;         /* of the instance, and shared with the proof */
    const struct model *model;
    const struct linear_form *linear_form; /* if the model is that of one with pairs, or NULL */
    int64_t offset;                        /* what the model's values are above the instance's */
    uint64_t seed;
    uint64_t settings[METHOD_OPTIONS]; /* the numbers of its options */
    const struct solution *incumbent;  /* feasible, or NULL; in a knapsack, each item has value */
    /* Its `prepare` sets these. */
    void *state;
    const struct prepared_model *prepared; /* for the proof too, or NULL */
    struct job job;                        /* all but the target */
    size_t learnt_words;                   /* if it learns */
    int64_t bound;
    struct solution start; /* one that needs no search */
};

/** What is learnt, and what an outcome holds, are 64-bit words that checkpoints store as they are.
 */
struct learning {
    /* This and `learn` give false if memory runs out. */
    bool (*begin)(const struct search *search, void *learnt);
    /** The iterations of an epoch, which depend on its number alone. */
    struct span (*span)(uint64_t number);
    /** A pure function. The caller frees the epoch; NULL if memory runs out. */
    struct epoch *(*plan)(const struct search *search, const void *learnt, uint64_t number);
    /** Makes the words those of no iteration. */
    void (*clear)(const struct epoch *epoch, struct outcome *outcome);
    /** Adds the words of `from`. The order of merges must not matter. */
    void (*merge)(const struct epoch *epoch, struct outcome *into, const struct outcome *from);
    bool (*learn)(const struct search *search, void *learnt, const struct epoch *epoch,
                  const struct outcome *outcome);
    /** Whether words from a file can be used without harm. */
    bool (*is_sound)(const struct search *search, const void *learnt);
};

struct method {
    uint32_t revision; /* raised whenever a seed's result changes */
    /** Whole numbers or fractions; the rest have no name. No two methods may share a name. */
    struct option_spec options[METHOD_OPTIONS];
    bool either_option;          /* they are alternatives: giving the second sets the first to 0 */
    uint64_t default_iterations; /* if no limit is given; 0 for the default time */
    bool counts_moves;
    bool wants_knapsack; /* it takes only models of that shape, and so does its prover */
    /** Or NULL. The model is first prepared by that method. This one's `prepare` then takes the
     * search over, or leaves it as it is if the model lacks what `needs` says. */
    const struct method *refines;
    const char *needs;

    /** Says why not, if it cannot solve a model of its shape. NULL accepts all. */
    bool (*accepts)(const struct model *model, struct error *error);
    /** Once the brake has acted it may leave the job's plan NULL; the bound and start are due. */
    bool (*prepare)(struct search *search, struct brake brake, struct error *error);
    bool (*replay)(const struct search *search, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error);
    /** The best of a fixed number of its first iterations, or none, for a proof to start from. It
     * runs on the proof's thread. Or NULL. */
    bool (*warm_start)(const struct search *search, enum effort effort, struct brake brake,
                       struct solution *solution, struct error *error);
    /** Frees a state that is not NULL, also after `prepare` has failed. */
    void (*close)(void *state);

    const struct backend *cpu, *gpu; /* the second is IF_CUDA, or NULL */
    const struct learning *learning; /* or NULL */
};

/* For a back end whose iterations keep nothing from one to the next. Its state is the job. */

static inline void *open_stateless(const struct job *job, struct launch launch, uint64_t *width,
                                   struct error *error) {
    (void)launch, (void)error;
    *width = 1;
    return (void *)job;
}

static inline void close_stateless(void *state) {
    (void)state;
}

/** In any build. One without CUDA has no GPU back end for the other methods either. */
static inline bool runs_on_cores_alone(const struct method *method) {
    return !method->gpu && !method->wants_knapsack && !method->refines;
}

static inline void search_close(struct search *search) {
    if (search->state)
        search->method->close(search->state);
    solution_free(&search->start);
}

/** Whether an option counts, given the numbers of both. */
static inline bool option_in_force(const struct method *method, const uint64_t *settings,
                                   size_t option) {
    return method->options[option].name &&
           (!method->either_option || (settings[0] == 0) == (option == 1));
}

/* In these two, `epoch` is NULL for a method that does not learn. */

static inline void outcome_clear(const struct method *method, const struct epoch *epoch,
                                 struct outcome *outcome) {
    *outcome = (struct outcome){no_best(), 0};
    if (epoch)
        method->learning->clear(epoch, outcome);
}

static inline void outcome_merge(const struct method *method, const struct epoch *epoch,
                                 struct outcome *into, const struct outcome *from) {
    into->best = better_of(into->best, from->best);
    into->moves += from->moves;
    if (epoch)
        method->learning->merge(epoch, into, from);
}
