/* A solution is a bit for each item, in 32-bit words; an int64_t for each item, if the problem has
 * counts; or a float for each variable. */
#pragma once

#include "pareto/problem.h"

static inline bool holds_item(const void *solution, uint32_t item) {
    return ((const uint32_t *)solution)[item / 32] >> item % 32 & 1;
}

/** The bits of the 64 items from `first`, which is a multiple of 64. */
static inline uint64_t item_word(const void *solution, size_t first) {
    const uint32_t *words = (const uint32_t *)solution + first / 32;
    return words[0] | (uint64_t)words[1] << 32;
}

static inline void flip_item(void *solution, uint32_t item) {
    ((uint32_t *)solution)[item / 32] ^= 1U << item % 32;
}

static inline size_t solution_size(const struct pareto_problem *problem) {
    if (problem->has_counts)
        return problem->variables * sizeof(int64_t);
    return problem->kind == PROBLEM_KNAPSACK ? divide_up(problem->variables, 64) * 8
                                             : problem->variables * sizeof(float);
}
