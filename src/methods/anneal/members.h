/* Which items go into a core. */
#pragma once

#include "methods/anneal/plan.h"
#include "methods/lp/relaxed.h"

/* Measured against an item's value, doubt also lets large items in. Scattered, it lets in a few
 * that are far from doubtful, one of which may make just the room that is missing. */
enum doubt_measure { ABSOLUTE_DOUBT, RELATIVE_DOUBT, SCATTERED_DOUBT, DOUBT_MEASURES };

/* The pool has so many that are in and so many that are out, by each measure of doubt. */
enum { POOL_SHARE = MAX_CORE_ITEMS, MAX_POOL = 2 * DOUBT_MEASURES * POOL_SHARE };

/** The most doubtful items of the matrix, from which every core is drawn. */
struct doubtful {
    const struct relaxed *relaxed;
    uint64_t seed;
    uint32_t count, count_in;
    uint32_t items[MAX_POOL];
};

/** False if memory runs out. If the brake acts, the pool is incomplete. */
bool find_doubtful(struct doubtful *pool, const struct relaxed *relaxed, uint64_t seed,
                   struct brake brake);

/** Writes up to `most` items of the matrix for core `number`, the most doubtful first. Half are
 * in, unless a side has too few. False if memory runs out. */
bool draw_members(const struct doubtful *pool, enum doubt_measure measure, uint32_t number,
                  uint32_t most, uint32_t *members, uint32_t *count);

/** Number `index` of a sequence in (0, 1). Sequences from 0 are the cores' own. */
double plan_random(uint64_t seed, uint32_t sequence, uint32_t index);

enum { POOL_SEQUENCE = MAX_CORES, NOISE_SEQUENCE };
