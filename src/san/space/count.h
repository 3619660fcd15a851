/* Numbers of states, which can pass any integer type: a thousand replicas have 2^1000 and more. */
#pragma once

#include "core/portable.h"

#include <math.h>

struct san_count {
    long double log;
    uint128 exact; /* or 0, from 10^32 on */
};

enum { SAN_COUNT_TEXT_SIZE = 48 };

#define SAN_NO_COUNT ((struct san_count){-INFINITY, 0})

struct san_count san_count_of(uint64_t number);
struct san_count san_count_sum(struct san_count a, struct san_count b);
/** Neither is zero. */
struct san_count san_count_product(struct san_count a, struct san_count b);
struct san_count san_count_binomial(uint32_t all, uint32_t chosen);

/** INFINITY past the range of a double. */
static inline double san_count_value(struct san_count count) {
    return count.exact ? (double)count.exact : (double)expl(count.log);
}

/** Every digit where they are known, or else ten of them and an exponent. Returns `text`. */
const char *san_count_text(struct san_count count, char text[SAN_COUNT_TEXT_SIZE]);
