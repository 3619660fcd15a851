#include "methods/anneal/members.h"

#include "methods/anneal/cooling.h"

#include <stdlib.h>

/* Far below any real difference of profits: it only shuffles those that tie. */
static const double TIE_BREAK = 1e-4;

static const double BLUR = 4; /* each core sees each doubt changed by up to this factor */
static const double SCATTER = 4;

double plan_random(uint64_t seed, uint32_t sequence, uint32_t index) {
    return (random_block(seed, sequence, PLAN_STREAM, index).v[0] + 0.5) / 0x1p32;
}

/* What the relaxation would lose if the item changed sides. */
static double certainty(const struct relaxed *relaxed, uint32_t item, enum doubt_measure measure,
                        double chance) {
    const struct relaxation *relaxation = &relaxed->relaxation;
    double loss = relaxation->taken[item] ? relaxation->profits[item] : -relaxation->profits[item];
    loss = fmax(loss, 0) + TIE_BREAK * chance;
    if (measure == RELATIVE_DOUBT)
        return loss / (double)relaxed->matrix.values[item];
    return measure == SCATTERED_DOUBT ? loss * pow(chance, SCATTER) : loss;
}

static void add_to_pool(struct doubtful *pool, const uint32_t *order, bool *pooled) {
    uint32_t seen[2] = {0, 0};
    for (uint32_t i = 0; i < pool->relaxed->matrix.items; i++) {
        uint32_t item = order[i];
        bool in = pool->relaxed->relaxation.taken[item];
        if (seen[in]++ < POOL_SHARE && !pooled[item]) {
            pooled[item] = true;
            pool->items[pool->count++] = item;
            pool->count_in += in;
        }
    }
}

bool find_doubtful(struct doubtful *pool, const struct relaxed *relaxed, uint64_t seed,
                   struct brake brake) {
    uint32_t items = relaxed->matrix.items;
    *pool = (struct doubtful){.relaxed = relaxed, .seed = seed};
    double *scores = calloc((size_t)items + 1, sizeof *scores);
    uint32_t *order = calloc((size_t)items + 1, sizeof *order);
    bool *pooled = calloc((size_t)items + 1, sizeof *pooled), ok = scores && order && pooled;
    for (enum doubt_measure measure = ABSOLUTE_DOUBT;
         ok && measure < DOUBT_MEASURES && !must_stop(brake); measure++) {
        for (uint32_t item = 0; item < items; item++)
            scores[item] =
                -certainty(relaxed, item, measure, plan_random(seed, POOL_SEQUENCE, item));
        if ((ok = order_by_score(order, items, scores)))
            add_to_pool(pool, order, pooled);
    }
    free(scores);
    free(order);
    free(pooled);
    return ok;
}

bool draw_members(const struct doubtful *pool, enum doubt_measure measure, uint32_t number,
                  uint32_t most, uint32_t *members, uint32_t *count) {
    double scores[MAX_POOL];
    uint32_t order[MAX_POOL];
    for (uint32_t i = 0; i < pool->count; i++) {
        double chance = plan_random(pool->seed, number, i);
        scores[i] = -certainty(pool->relaxed, pool->items[i], measure, chance) * pow(BLUR, chance);
    }
    if (!order_by_score(order, pool->count, scores))
        return false;
    uint32_t share = (most + 1) / 2;
    uint32_t left[2] = {max_u32(share, most - min_u32(most, pool->count_in)),
                        max_u32(share, most - min_u32(most, pool->count - pool->count_in))};
    *count = 0;
    for (uint32_t i = 0; i < pool->count && *count < most; i++) {
        uint32_t item = pool->items[order[i]];
        bool in = pool->relaxed->relaxation.taken[item];
        if (left[in] > 0) {
            left[in]--;
            members[(*count)++] = item;
        }
    }
    return true;
}
