/* Where a front may still have points: a union of zones, each of all the points that reach a floor
 * in every objective (Klamroth, Lacour and Vanderpooten, 2015). The front is complete once every
 * zone is proved empty. */
#pragma once

#include "core/model.h"
#include "pareto/front.h"

/** The least and the greatest value of each objective among the points found. */
struct extents {
    int64_t lows[MAX_OBJECTIVES], highs[MAX_OBJECTIVES];
};

struct zone {
    int64_t floors[MAX_OBJECTIVES];
    int64_t tops[MAX_OBJECTIVES]; /* as far as the points around it reach; only a guide */
    uint32_t tries;               /* how often it has been picked before */
};

/** How far it stretches in one objective, within the extents. */
static inline int64_t zone_side(const struct zone *zone, const struct extents *extents,
                                uint32_t k) {
    return max_i64(
        min_i64(zone->tops[k], extents->highs[k]) - max_i64(zone->floors[k], extents->lows[k]), 0);
}

struct zones {
    /* A point of these is a zone's floors, negated, and so covers the zones within that one. */
    struct front open, empty;
    int64_t end; /* zones whose second floor reaches this are another island's */
    bool lost;   /* they were given up, so nothing can be proved */
};

struct zones no_zones(uint32_t objectives, int64_t end);

/** Begins with one zone. Call zones_free either way. */
bool zones_open(struct zones *zones, uint32_t objectives, const int64_t *floors, int64_t end,
                struct error *error);
void zones_free(struct zones *zones);

/** Takes out what a solution's point covers. Their number grows as a power of the objectives, and
 * they are lost if it passes a limit, or if the brake acts. */
bool zones_split(struct zones *zones, const int64_t *point, struct brake brake,
                 struct error *error);

/** Records a proof that no solution reaches all of these floors. */
bool zones_rule_out(struct zones *zones, const int64_t *floors, struct error *error);

/** Picks the largest zones that are not known to be empty, up to `*count` of them, and leaves their
 * number there. A zone counts for less each time that it is picked. */
bool zones_pick(struct zones *zones, const struct extents *extents, struct zone *picked,
                size_t *count, struct error *error);
