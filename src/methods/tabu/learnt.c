/* What the search keeps from one epoch to the next. */
#include "core/bits.h"
#include "methods/tabu/planner.h"

#include <string.h>

enum { NEAREST = 12 };         /* items in which two elites must differ */
enum { FARTHEST_LEVEL = 120 }; /* a factor of over a thousand either way */

void learnt_begin(struct learnt *learnt, const struct planner *planner) {
    *learnt = (struct learnt){.elite_count = 1, .elites = {{planner->base_value, planner->start}}};
    for (uint32_t item = 0; item < planner->pool->items; item++)
        if (in_set(&planner->start, item))
            learnt->elites[0].value += *pool_item(planner->pool, planner->pool->rows, item);
}

bool learnt_is_sound(const struct learnt *learnt, const struct planner *planner) {
    bool sound = learnt->elite_count >= 1 && learnt->elite_count <= ELITES &&
                 learnt->penalty_level >= -FARTHEST_LEVEL &&
                 learnt->penalty_level <= FARTHEST_LEVEL;
    for (size_t i = 0; sound && i < learnt->elite_count; i++)
        for (uint32_t item = planner->pool->items; item < MOST_POOL_ITEMS; item++)
            sound &= !in_set(&learnt->elites[i].taken, item);
    return sound;
}

struct pool_set found_set(const struct planner *planner, const struct epoch *epoch, uint32_t number,
                          const struct finding *finding) {
    const struct arm *arm = epoch_arm(epoch, planner->pool->rows, number);
    struct pool_set set = arm_starts(epoch, planner->pool->rows)[number];
    for (uint32_t slot = 0; slot < arm->inside; slot++)
        put_in_set(&set, arm->items[slot], finding->taken[0] >> slot & 1);
    for (uint32_t slot = 0; slot < arm->outside; slot++)
        put_in_set(&set, arm->items[SIDE + slot], finding->taken[1] >> slot & 1);
    return set;
}

static uint32_t distance(const struct pool_set *a, const struct pool_set *b) {
    uint32_t count = 0;
    for (size_t word = 0; word < COUNT_OF(a->bits); word++)
        count += count_bits(a->bits[word] ^ b->bits[word]);
    return count;
}

/* Of solutions that are near each other only the best is kept, so that the elites stay varied. */
static void admit(struct learnt *learnt, const struct tabu_elite *newcomer) {
    struct tabu_elite *elites = learnt->elites;
    size_t place = 0;
    for (; place < learnt->elite_count && elites[place].value >= newcomer->value; place++)
        if (distance(&elites[place].taken, &newcomer->taken) < NEAREST)
            return;
    if (place == ELITES)
        return;
    size_t kept = place;
    for (size_t i = place; i < learnt->elite_count && kept < ELITES - 1; i++)
        if (distance(&elites[i].taken, &newcomer->taken) >= NEAREST)
            elites[kept++] = elites[i];
    memmove(&elites[place + 1], &elites[place], (kept - place) * sizeof *elites);
    elites[place] = *newcomer;
    learnt->elite_count = kept + 1;
}

void learnt_update(struct learnt *learnt, const struct planner *planner, const struct epoch *epoch,
                   const struct outcome *outcome) {
    int64_t levels = 0;
    for (uint32_t arm = 0; arm < arm_count(epoch); arm++) {
        const struct finding *finding = &findings_of(outcome)[arm];
        levels += finding->level;
        if (finding->value >= 0)
            admit(learnt,
                  &(struct tabu_elite){finding->value, found_set(planner, epoch, arm, finding)});
    }
    learnt->penalty_level =
        max_i64(-FARTHEST_LEVEL, min_i64(levels / (int64_t)span_size(epoch->span), FARTHEST_LEVEL));
}
