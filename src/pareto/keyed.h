/* Ordering indexes by a key, and by themselves on a tie. */
#pragma once

#include "core/portable.h"

#include <string.h>

struct keyed {
    uint64_t key;
    uint32_t index;
};

static inline uint64_t rising_key(int64_t x) {
    return (uint64_t)x ^ (uint64_t)1 << 63;
}

static inline uint64_t rising_real_key(double x) {
    uint64_t bits;
    x += 0.0; /* so that -0 and 0 tie */
    memcpy(&bits, &x, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

static inline double real_of_key(uint64_t key) {
    uint64_t bits = key >> 63 ? key << 1 >> 1 : ~key;
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline bool keyed_before(struct keyed a, struct keyed b) {
    return (a.key < b.key) | ((a.key == b.key) & (a.index < b.index));
}

/* In both, the indexes must differ. */

void keyed_sort(struct keyed *entries, size_t count);

/** Puts entry `nth` of the sorted order in its place, with the lesser ones before it. O(count). */
void keyed_select(struct keyed *entries, size_t count, size_t nth);
