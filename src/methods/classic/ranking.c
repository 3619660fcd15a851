#include "methods/classic/ranking.h"

#include "core/solution.h"
#include "core/sort.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* A key that never rises as the ratio rises. Both operands convert exactly and each rounding is
 * monotonic, so only items with equal keys can be out of order. */
static uint32_t ratio_key(int64_t value, int64_t weight) {
#if LDBL_MANT_DIG >= 63
    float ratio = (float)((long double)value / (long double)weight);
#else
    float ratio = 0;
#endif
    uint32_t bits;
    memcpy(&bits, &ratio, sizeof bits);
    return ~bits;
}

static int compare_ratios(struct ranked_item a, struct ranked_item b) {
    int128 left = (int128)a.value * b.weight, right = (int128)b.value * a.weight;
    return (left < right) - (left > right);
}

static struct ranked_item item_of(const struct instance *instance, uint32_t origin) {
    return (struct ranked_item){instance->values[origin], instance->constraints[0].weights[origin]};
}

static int compare_origins(const void *left, const void *right, void *instance) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = compare_ratios(item_of(instance, a), item_of(instance, b));
    return order ? order : (a > b) - (a < b);
}

static void gather_items(struct ranking *ranking, const struct instance *instance, uint32_t first,
                         uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        ranking->items[i] = item_of(instance, ranking->origins[i]);
}

static void settle_equal_keys(struct ranking *ranking, const struct instance *instance,
                              const struct keyed_item *keyed) {
    for (uint32_t first = 0, end; first < ranking->count; first = end) {
        bool sorted = true;
        for (end = first + 1; end < ranking->count && keyed[end].key == keyed[first].key; end++)
            sorted &= compare_ratios(ranking->items[end - 1], ranking->items[end]) <= 0;
        if (!sorted) {
            qsort_r(ranking->origins + first, end - first, sizeof *ranking->origins,
                    compare_origins, (void *)instance);
            gather_items(ranking, instance, first, end);
        }
    }
}

bool ranking_create(struct ranking *ranking, const struct instance *instance, struct error *error) {
    size_t room = (size_t)instance->items + 1;
    struct keyed_item *keyed = calloc(2 * room, sizeof *keyed);
    *ranking = (struct ranking){.items = calloc(room, sizeof *ranking->items),
                                .origins = calloc(room, sizeof *ranking->origins),
                                .capacity = instance->constraints[0].capacity};
    if (!keyed || !ranking->items || !ranking->origins) {
        free(keyed);
        ranking_free(ranking);
        return out_of_memory(error);
    }
    for (uint32_t i = 0; i < instance->items; i++) {
        struct ranked_item item = item_of(instance, i);
        if (item.value > 0 && item.weight == 0)
            ranking->free_value += item.value;
        else if (item.value > 0 && item.weight <= ranking->capacity)
            keyed[ranking->count++] = (struct keyed_item){ratio_key(item.value, item.weight), i};
    }
    sort_by_key(keyed, keyed + room, ranking->count);
    for (uint32_t i = 0; i < ranking->count; i++)
        ranking->origins[i] = keyed[i].item;
    gather_items(ranking, instance, 0, ranking->count);
    settle_equal_keys(ranking, instance, keyed);
    free(keyed);
    int64_t left = ranking->capacity;
    while (ranking->fitting < ranking->count && ranking->items[ranking->fitting].weight <= left)
        left -= ranking->items[ranking->fitting++].weight;
    return true;
}

void ranking_free(struct ranking *ranking) {
    free(ranking->items);
    free(ranking->origins);
    *ranking = (struct ranking){0};
}

bool ranking_select(const struct ranking *ranking, const struct instance *instance, uint32_t prefix,
                    const uint32_t *listed, uint32_t count, struct selection *selection,
                    struct error *error) {
    bool *taken = malloc((size_t)instance->items + 1);
    if (!taken)
        return out_of_memory(error);
    for (uint32_t i = 0; i < instance->items; i++)
        taken[i] = instance->values[i] > 0 && instance->constraints[0].weights[i] == 0;
    for (uint32_t i = 0; i < prefix; i++)
        taken[ranking->origins[i]] = true;
    for (uint32_t i = 0; i < count; i++)
        taken[ranking->origins[listed[i]]] = true;
    bool ok = selection_from_flags(selection, taken, instance->items, error);
    free(taken);
    return ok;
}

bool ranking_greedy(const struct ranking *ranking, const struct instance *instance,
                    struct selection *selection, int64_t *value, struct error *error) {
    uint32_t *listed = malloc(((size_t)ranking->count + 1) * sizeof *listed), count = 0;
    if (!listed)
        return out_of_memory(error);
    int64_t room = ranking->capacity;
    *value = ranking->free_value;
    for (uint32_t i = 0; i < ranking->count; i++) {
        if (ranking->items[i].weight <= room) {
            room -= ranking->items[i].weight;
            *value += ranking->items[i].value;
            listed[count++] = i;
        }
    }
    bool ok = ranking_select(ranking, instance, 0, listed, count, selection, error);
    free(listed);
    return ok;
}
