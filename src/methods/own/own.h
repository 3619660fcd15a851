/* The method of mochila_grasp.h, whose iteration is the caller's.
 *
 * The engine keeps and stores solutions as counts of items. So the problem poses as a model: the
 * first item's count is the score, and those of the others spell the solution's bytes. */
#pragma once

#include "core/random.h"
#include "core/solution.h"
#include "mochila/mochila_grasp.h"

/** Whole blocks of Philox, since nothing is known of what a caller does with its numbers. */
struct mochila_random {
    uint64_t seed, iteration, drawn;
    philox4x32_ctr_t block;
};

static inline uint64_t next_random_word(mochila_random *random) {
    uint64_t number = random->drawn / 2, half = random->drawn++ % 2;
    if (half == 0)
        random->block = random_block(random->seed, random->iteration, (uint32_t)(number >> 32),
                                     (uint32_t)number);
    return (uint64_t)random->block.v[2 * half] << 32 | random->block.v[2 * half + 1];
}

/** Call model_free either way. */
bool own_model(const mochila_grasp *problem, struct model *model, struct error *error);

/** Writes the bytes that a solution of that model stands for. */
void own_solution(const mochila_grasp *problem, const struct selection *selection, void *bytes);
