#include "methods/lp/greedy.h"

#include "core/arena.h"
#include "methods/lp/matrix.h"

#include <math.h>

/* Items go in by whole tiers, which spares looking up each one's weights all over the memory. After
 * the first tier that does not fit, only so many more are tried. */
enum { TIERS = 256, LAST_TRIES = 20000 };

struct greedy {
    const struct instance *instance;
    uint32_t useful; /* items of some value that fit alone; they come first in the order */
    double *scores;
    uint32_t *order;
    uint16_t *tiers; /* TIERS for an item that is not useful */
    bool *taken;
};

static bool rank_items(struct greedy *greedy) {
    const struct instance *instance = greedy->instance;
    double *scores = greedy->scores;
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        struct constraint limit = instance->constraints[row];
        double price = 1 / fmax((double)limit.capacity, 1);
        for (uint32_t i = 0; i < instance->items; i++)
            scores[i] += limit.weights[i] > limit.capacity ? (double)INFINITY
                                                           : price * (double)limit.weights[i];
    }
    for (uint32_t i = 0; i < instance->items; i++) {
        scores[i] = instance->values[i] > 0 ? (double)instance->values[i] / scores[i] : 0;
        greedy->useful += scores[i] > 0;
    }
    if (!order_by_score(greedy->order, instance->items, scores))
        return false;
    for (uint64_t place = 0; place < instance->items; place++)
        greedy->tiers[greedy->order[place]] =
            (uint16_t)(place < greedy->useful ? place * TIERS / greedy->useful : TIERS);
    return true;
}

/* Returns how many tiers fit together, and leaves in `room` what each row then has. */
static uint32_t fit_tiers(const struct greedy *greedy, uint64_t (*loads)[TIERS + 1],
                          int64_t *room) {
    const struct instance *instance = greedy->instance;
    uint32_t fitting = TIERS;
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        for (uint32_t i = 0; i < instance->items; i++)
            loads[row][greedy->tiers[i]] += (uint64_t)instance->constraints[row].weights[i];
        uint64_t load = 0, capacity = (uint64_t)instance->constraints[row].capacity;
        for (uint32_t tier = 0; tier < fitting; tier++)
            if ((load += loads[row][tier]) > capacity)
                fitting = tier;
    }
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        room[row] = instance->constraints[row].capacity;
        for (uint32_t tier = 0; tier < fitting; tier++)
            room[row] -= (int64_t)loads[row][tier];
    }
    return fitting;
}

static bool take_if_it_fits(const struct instance *instance, uint32_t item, int64_t *room) {
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        if (instance->constraints[row].weights[item] > room[row])
            return false;
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        room[row] -= instance->constraints[row].weights[item];
    return true;
}

bool greedy_solution(const struct instance *instance, struct solution *solution, int64_t *bound,
                     struct error *error) {
    struct greedy greedy = {.instance = instance};
    struct arena arena = {0};
    uint64_t(*loads)[TIERS + 1] = NULL;
    uint32_t count = instance->items;
    bool ok = (NEW_IN(&arena, greedy.scores, count) && NEW_IN(&arena, greedy.order, count) &&
               NEW_IN(&arena, greedy.tiers, count) && NEW_IN(&arena, greedy.taken, count) &&
               NEW_IN(&arena, loads, instance->constraint_count) && rank_items(&greedy)) ||
              out_of_memory(error);
    int64_t room[MAX_CONSTRAINTS];
    uint32_t fitting = ok ? fit_tiers(&greedy, loads, room) : 0, tries = 0;
    solution->value = *bound = 0;
    for (uint32_t place = 0; ok && place < greedy.useful; place++) {
        uint32_t item = greedy.order[place];
        greedy.taken[item] = greedy.tiers[item] < fitting ||
                             (tries++ < LAST_TRIES && take_if_it_fits(instance, item, room));
        solution->value += greedy.taken[item] ? instance->values[item] : 0;
        *bound += instance->values[item];
    }
    solution->found = ok =
        ok && selection_from_flags(&solution->selection, greedy.taken, instance->items, error);
    arena_free(&arena);
    return ok;
}
