#include "methods/classic/bound.h"

/* The relaxation over every item but `skipped`, rounded down. */
static int64_t relax_without(const struct ranking *ranking, uint32_t skipped, int64_t room) {
    int64_t value = 0;
    for (uint32_t i = 0; i < ranking->count; i++) {
        struct ranked_item item = ranking->items[i];
        if (i == skipped)
            continue;
        if (item.weight > room)
            return value + (int64_t)((int128)item.value * room / item.weight);
        value += item.value;
        room -= item.weight;
    }
    return value;
}

int64_t upper_bound(const struct ranking *ranking) {
    uint32_t split = ranking->fitting;
    if (split == ranking->count)
        return ranking->free_value + relax_without(ranking, split, ranking->capacity);
    struct ranked_item item = ranking->items[split];
    int64_t weight_step = item.weight, value_step = item.value;
    for (uint32_t i = 0; i < ranking->count; i++) {
        weight_step = common_divisor(weight_step, ranking->items[i].weight);
        value_step = common_divisor(value_step, ranking->items[i].value);
    }
    int64_t room = ranking->capacity - ranking->capacity % weight_step;
    int64_t bound = max_i64(relax_without(ranking, split, room),
                            item.value + relax_without(ranking, split, room - item.weight));
    return ranking->free_value + bound - bound % value_step;
}
