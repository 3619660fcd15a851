/* DTLZ and LSMOP as the search evaluates them: in single precision, a segment at a time.
 * benchmark.c has the plain form, which gives the values that are reported. */
#pragma once

#include "pareto/benchmark_parts.h"
#include "pareto/evolve/population.h"

/** Some functions need a second sum, or a product, beside the first. */
struct partial {
    float first, second;
};

SHARED_INLINE struct partial empty_partial(enum shape_function function) {
    struct partial none = {0, function == GRIEWANK ? 1.0F : 0.0F};
    return none;
}

SHARED_INLINE struct partial join_partials(enum shape_function function, struct partial a,
                                           struct partial b) {
    a.first = function == SCHWEFEL ? larger(a.first, b.first) : a.first + b.first;
    if (function == GRIEWANK)
        a.second *= b.second;
    if (function == ACKLEY)
        a.second += b.second;
    return a;
}

/** `anchor` is the first variable times 10. */
SHARED_INLINE struct partial term_at(const struct benchmark_tables *tables,
                                     enum shape_function function, const float *genes, float anchor,
                                     size_t at) {
    float x = function >= SPHERE ? tables->links[at] * genes[at] - anchor : genes[at] - 0.5F;
    struct partial term = {x * x, 0};
    if (function == RIPPLED_BOWL)
        term.first += 2 * haversine(10 * x);
    if (function == TENTH_ROOTS)
        term.first = power(genes[at], 0.1F);
    if (function == SLOPE)
        term.first = genes[at];
    if (function == SCHWEFEL)
        term.first = fabsf(x);
    if (function == RASTRIGIN)
        term.first += 20 * haversine(x);
    if (function == GRIEWANK)
        term.second = 1 - 2 * haversine(x * tables->frequencies[at]);
    if (function == ACKLEY)
        term.second = haversine(x);
    if (function == ROSENBROCK) {
        float valley = x * x - (tables->links[at + 1] * genes[at + 1] - anchor);
        term.first = 100 * valley * valley + (x - 1) * (x - 1);
    }
    return term;
}

/** Past the last variable that has a term. */
SHARED_INLINE uint32_t terms_end(struct segment segment) {
    return segment.end - (segment.function == ROSENBROCK);
}

SHARED_INLINE float close_segment(struct segment segment, struct partial sum) {
    float length = (float)(segment.end - segment.begin);
    if (segment.function == GRIEWANK)
        sum.first = sum.first / 4000 + (1 - sum.second);
    if (segment.function == ACKLEY)
        sum.first = 20 * (1 - exponential(-0.2F * sqrtf(sum.first / length))) +
                    2.71828183F * (1 - exponential(-2 * sum.second / length));
    return segment.function >= SPHERE ? sum.first / (length * SUBCOMPONENTS) : sum.first;
}

/** Calls `CASE(function)` with a constant, so that each loop is compiled for its own. */
#define FOR_EACH_SHAPE_FUNCTION(CASE) \
    CASE(BOWL)                        \
    CASE(RIPPLED_BOWL)                \
    CASE(TENTH_ROOTS)                 \
    CASE(SLOPE)                       \
    CASE(SPHERE) CASE(SCHWEFEL) CASE(ROSENBROCK) CASE(RASTRIGIN) CASE(GRIEWANK) CASE(ACKLEY)

SHARED_INLINE float sum_of(const float *parts, uint32_t count) {
    float sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += parts[i];
    return sum;
}

/** Of objective k from the front, as a factor. */
SHARED_INLINE float distance_factor(const struct population *p, const float *parts, float total,
                                    uint32_t k) {
    enum benchmark benchmark = p->benchmark.id;
    if (benchmark < LSMOP1)
        return benchmark == DTLZ1 ? 0.5F + 50 * total
                                  : 1 + (benchmark == DTLZ3 ? 100.0F : 1.0F) * total;
    uint32_t groups = benchmark >= LSMOP5 && k + 1 < p->objectives ? 2 : 1;
    return 1 + sum_of(parts + (size_t)k * SUBCOMPONENTS, groups * SUBCOMPONENTS);
}

SHARED_INLINE void finish_disconnected(const struct population *p, const float *genes, float total,
                                       float *point) {
    uint32_t last = p->objectives - 1;
    if (p->benchmark.id == DTLZ7)
        total *= 9 / (float)(p->variables - last);
    float height = (2 + total) * (float)p->objectives;
    for (uint32_t k = 0; k < last; k++) {
        point[(size_t)k * p->rows] = genes[k];
        height -= genes[k] * (2 - 2 * haversine(1.5F * genes[k] - 0.25F));
    }
    point[(size_t)last * p->rows] = height;
}

/** Writes the objectives to `point`, with a stride of p->rows. */
SHARED_INLINE void finish_benchmark(const struct population *p, const float *genes,
                                    const float *parts, float *point) {
    enum benchmark benchmark = p->benchmark.id;
    float total = sum_of(parts, p->benchmark.segment_count), product = 1;
    if (front_form(benchmark) == DISCONNECTED) {
        finish_disconnected(p, genes, total, point);
        return;
    }
    bool flat = front_form(benchmark) == FLAT;
    for (uint32_t at = 0, k = p->objectives - 1; k > 0; at++, k--) {
        float x = benchmark == DTLZ4 ? power(genes[at], 100) : genes[at];
        if (front_form(benchmark) == CURVE && at > 0)
            x = (0.5F + total * x) / (1 + total);
        point[(size_t)k * p->rows] =
            distance_factor(p, parts, total, k) * product * (flat ? 1 - x : sine(x / 2));
        product *= flat ? x : sine((1 - x) / 2);
    }
    point[0] = distance_factor(p, parts, total, 0) * product;
}
