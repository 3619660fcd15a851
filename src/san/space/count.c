#include "san/space/count.h"

#include <stdio.h>

/* The logarithm of 10^32. Counts below it can be multiplied by a million within 128 bits. */
static const long double EXACT_BELOW = 73.68L;

struct san_count san_count_of(uint64_t number) {
    return number ? (struct san_count){logl((long double)number), number} : SAN_NO_COUNT;
}

struct san_count san_count_sum(struct san_count a, struct san_count b) {
    if (isinf(a.log) || isinf(b.log))
        return isinf(a.log) ? b : a;
    long double log = fmaxl(a.log, b.log) + log1pl(expl(-fabsl(a.log - b.log)));
    return (struct san_count){log, log < EXACT_BELOW ? a.exact + b.exact : 0};
}

struct san_count san_count_product(struct san_count a, struct san_count b) {
    long double log = a.log + b.log;
    return (struct san_count){log, log < EXACT_BELOW ? a.exact * b.exact : 0};
}

struct san_count san_count_binomial(uint32_t all, uint32_t chosen) {
    chosen = min_u32(chosen, all - chosen);
    if (chosen == 0)
        return (struct san_count){0, 1};
    int sign;
    struct san_count count = {lgammal_r(all + 1, &sign) - lgammal_r(chosen + 1, &sign) -
                                  lgammal_r(all - chosen + 1, &sign),
                              0};
    if (count.log < EXACT_BELOW) {
        count.exact = 1;
        for (uint32_t i = 1; i <= chosen; i++)
            count.exact = count.exact * (all - chosen + i) / i;
    }
    return count;
}

const char *san_count_text(struct san_count count, char text[SAN_COUNT_TEXT_SIZE]) {
    if (!count.exact && !isinf(count.log)) {
        long double tens = count.log / logl(10), exponent = floorl(tens + 1e-11L);
        snprintf(text, SAN_COUNT_TEXT_SIZE, "%.9Lfe+%.0Lf", powl(10, tens - exponent), exponent);
        return text;
    }
    const uint64_t half = 10000000000000000;
    unsigned long long high = (uint64_t)(count.exact / half), low = (uint64_t)(count.exact % half);
    snprintf(text, SAN_COUNT_TEXT_SIZE, "%.0llu%.*llu", high, high ? 16 : 1, low);
    return text;
}
