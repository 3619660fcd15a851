/* The master's side of the tabu search: it turns the relaxation and what earlier epochs found into
 * the arms of the next one. */
#pragma once

#include "methods/lp/relaxation.h"
#include "methods/tabu/plan.h"

enum { MOST_POOL_ITEMS = 1024, COUNTS_TRIED = 8, ELITES = 32 };

struct pool_set {
    uint64_t bits[MOST_POOL_ITEMS / 64];
};

static inline bool in_set(const struct pool_set *set, uint32_t item) {
    return set->bits[item / 64] >> item % 64 & 1;
}

static inline void put_in_set(struct pool_set *set, uint32_t item, bool in) {
    set->bits[item / 64] ^= (uint64_t)(in != in_set(set, item)) << item % 64;
}

/** The relaxation of the pool with a fixed number of its items taken. */
struct count_relaxation {
    uint32_t count;
    int64_t bound; /* on the whole value with that count, while items outside the pool stay */
    struct prices prices;
    double spread;                  /* the step in appeal from one doubtful item to the next */
    double appeal[MOST_POOL_ITEMS]; /* profits, with ties broken by the fractional solution */
};

struct planner {
    struct pool *pool;
    uint32_t members[MOST_POOL_ITEMS];         /* each pool item's place in the matrix */
    int64_t base_value, room[MAX_CONSTRAINTS]; /* with the pool's items all out */
    struct pool_set start;                     /* the relaxation's whole solution */
    int64_t bound;                             /* on the whole instance */
    double pool_value;
    bool sizes_differ;              /* a few items hold much of that value */
    double yields[MOST_POOL_ITEMS]; /* profit over value, at the relaxation's prices */
    double yield_spread;            /* as a count's spread */
    uint32_t middle_count;          /* of the pool's items in the relaxation, rounded down */
    uint32_t counts_tried;
    struct count_relaxation by_count[COUNTS_TRIED]; /* by rising count */
};

struct tabu_elite {
    int64_t value;
    struct pool_set taken;
};

/** All that the search has learnt. Checkpoints store it as 64-bit words. */
struct learnt {
    uint64_t elite_count;
    int64_t penalty_level;
    struct tabu_elite elites[ELITES]; /* best first */
};

/** Returns NULL on failure. */
struct planner *planner_open(const struct matrix *matrix, const struct relaxation *relaxation,
                             uint64_t seed, struct brake brake, struct error *error);
void planner_close(struct planner *planner);

/** The iterations of an epoch depend on its number alone. */
struct span tabu_epoch_span(uint64_t number);

/** What is known before any epoch. */
void learnt_begin(struct learnt *learnt, const struct planner *planner);

bool learnt_is_sound(const struct learnt *learnt, const struct planner *planner);

/** A pure function of its arguments. The caller frees the epoch; NULL if memory runs out. */
struct epoch *planner_plan(const struct planner *planner, const struct learnt *learnt,
                           uint64_t number);

void learnt_update(struct learnt *learnt, const struct planner *planner, const struct epoch *epoch,
                   const struct outcome *outcome);

/** The pool's items in a solution that arm `number` found. */
struct pool_set found_set(const struct planner *planner, const struct epoch *epoch, uint32_t number,
                          const struct finding *finding);

/** An epoch ends with each arm's start, which only the master reads. */
static inline struct pool_set *arm_starts(const struct epoch *epoch, uint32_t rows) {
    return (struct pool_set *)epoch_arm(epoch, rows, arm_count(epoch));
}
