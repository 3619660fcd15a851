#include "core/sort.h"

#include <stdlib.h>
#include <string.h>

/* The number of passes is even, so the result ends in `items`. */
void sort_by_key(struct keyed_item *items, struct keyed_item *spare, uint32_t count) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(items[i].key >> shift & 255) + 1]++;
        for (unsigned digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            spare[starts[items[i].key >> shift & 255]++] = items[i];
        struct keyed_item *sorted = spare;
        spare = items;
        items = sorted;
    }
}

/* Sorts by the keys' low halves and then by their high ones, which wait in `order` meanwhile. */
bool order_by_key(uint32_t *order, uint32_t count,
                  uint64_t (*key_of)(const void *context, uint32_t item), const void *context) {
    struct keyed_item *keyed = calloc(2 * (size_t)count + 1, sizeof *keyed);
    if (!keyed)
        return false;
    for (uint32_t item = 0; item < count; item++) {
        uint64_t key = key_of(context, item);
        keyed[item] = (struct keyed_item){(uint32_t)key, item};
        order[item] = (uint32_t)(key >> 32);
    }
    sort_by_key(keyed, keyed + count, count);
    for (uint32_t i = 0; i < count; i++)
        keyed[i].key = order[keyed[i].item];
    sort_by_key(keyed, keyed + count, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = keyed[i].item;
    free(keyed);
    return true;
}

static uint64_t score_key(const void *scores, uint32_t item) {
    double score = ((const double *)scores)[item] + 0.0; /* -0 must tie with 0 */
    uint64_t bits;
    memcpy(&bits, &score, sizeof bits);
    return bits >> 63 ? bits : bits ^ INT64_MAX;
}

bool order_by_score(uint32_t *order, uint32_t count, const double *scores) {
    return order_by_key(order, count, score_key, scores);
}
