/* Running a proof in a test, with every solution and bound that it reports checked on the way. */
#pragma once

#include "methods/dp/prove.h"
#include "support/testing.h"

enum { MOST_SAVES = 2048 };

struct witness {
    const struct instance *instance;
    struct team *team;
    int device;
    struct solution best;
    int64_t bound;
    unsigned calls_left; /* then it pulls the brake; 0 for never */
    atomic_bool pulled;
    struct word_list *saves; /* NULL, or MOST_SAVES empty lists for the states that are offered */
    size_t save_count, unwritten_saves; /* the first few may be counted, but left empty */
    struct proof proof;
};

void witness_open(struct witness *witness, const struct instance *instance, size_t memory_limit);

/** A finished proof must have found the optimum, and any other must bracket it. Frees the best. */
void witness_judge(struct witness *witness, enum proof_end end, int64_t optimum);

/** The optimum of one constraint, by a table over the capacity. */
int64_t table_optimum(const struct instance *instance);

/** Each programme must give the same items on so many threads, and on device 0 of `gpu` if
 * there is one, as on one thread. */
void assert_same_proof(const struct instance *instance, uint32_t threads,
                       const struct device_lists *gpu);
