/* What the master knows of a method: how to prepare its job, learn between its epochs, turn an
 * iteration back into items, and prove. */
#pragma once

#include "exact/proof.h"
#include "master/request.h"

/** What a method has learnt: 64-bit words that mean something to it alone. */
enum { MEMORY_WORDS = 546 };

struct learning {
    void (*begin)(const void *state, void *memory);
    /** A pure function. The caller frees the epoch; NULL if memory runs out. */
    struct epoch *(*plan)(const void *state, const void *memory, uint64_t number);
    void (*learn)(const void *state, void *memory, const struct epoch *epoch,
                  const struct outcome *outcome);
    /** Whether a memory from a file can be used without harm. */
    bool (*is_sound)(const void *state, const void *memory);
};

struct strategy {
    enum method method;
    uint32_t revision, proof_revision;

    /** Returns the method's state, or NULL. */
    void *(*open)(const struct instance *instance, const struct request *request,
                  struct brake brake, struct error *error);
    /** Fills in the job's kind, plan and speed, and gives a bound and a solution that needs no
     * search. Once the brake has acted it may give only those two. */
    bool (*prepare)(void *state, struct job *job, int64_t *bound, struct solution *start,
                    struct error *error);
    /** Only with EFFORT_QUICK may this come before `prepare`. It may run on a thread of its own. */
    enum proof_end (*prove)(const void *state, const struct proof *proof);
    bool (*replay)(const void *state, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error);
    void (*close)(void *state);
    const struct learning *learning; /* or NULL */
};

extern const struct strategy classic_strategy, tabu_strategy;
