/* One iteration of a method with elites: how it begins and ends, and the tools of its search. All
 * floating point here and in those searches is IEEE 754's exact kind, and no sum depends on the
 * number of lanes, so that every back end agrees to the bit. */
#pragma once

#include "methods/population/elites.h"

/** The same in every lane. */
struct trial {
    const struct population_plan *plan;
    const struct elite *parent, *mate; /* NULL for a fresh start; the second may be NULL anyway */
    struct generator generator;
    uint64_t settings;
    void *scratch;
    /* The search sets these. */
    uint16_t *choices;
    int64_t value;
    float prices[CARRIED_PRICES];
    uint32_t moves;
};

/** What an iteration tells besides its finding. */
struct trial_result {
    int64_t value;
    uint32_t moves, deserves_place;
};

typedef struct trial_result trial_function(const struct population_plan *plan,
                                           const struct population_epoch *epoch, uint64_t iteration,
                                           void *scratch, struct elite *finding);

/* Half of the settings are the parent's, so those that work on this model spread. */
SHARED_INLINE struct trial begin_trial(const struct population_plan *plan,
                                       const struct population_epoch *epoch, uint64_t iteration,
                                       void *scratch, struct elite *finding) {
    struct trial trial = {plan,
                          NULL,
                          NULL,
                          generator_for(plan->seed, iteration),
                          0,
                          scratch,
                          choices_of(finding),
                          NO_SOLUTION,
                          {0},
                          0};
    const struct elite *parent = epoch_elite(epoch, place_of(epoch, iteration));
    const struct elite *mate = epoch_elite(epoch, draw_below(&trial.generator, epoch->count));
    uint64_t inherited = (draw_word(&trial.generator) & 0x0101010101010101) * 0xff;
    trial.settings = draw_word(&trial.generator);
    if (parent->value == NO_SOLUTION)
        return trial;
    trial.parent = parent;
    trial.mate = mate != parent && mate->value != NO_SOLUTION ? mate : NULL;
    trial.settings = (parent->settings & inherited) | (trial.settings & ~inherited);
    for (int row = 0; row < CARRIED_PRICES; row++)
        trial.prices[row] = parent->prices[row];
    return trial;
}

SHARED_INLINE struct trial_result end_trial(const struct trial *trial,
                                            const struct population_epoch *epoch,
                                            uint64_t iteration, struct elite *finding) {
    struct elite head = {trial->value, iteration, epoch->head.number, trial->settings, {0}};
    for (int row = 0; row < CARRIED_PRICES; row++)
        head.prices[row] = trial->prices[row];
    ON_ONE_LANE(*finding = head);
    struct trial_result result = {trial->value, trial->moves,
                                  deserves_place(finding, place_of(epoch, iteration), epoch + 1,
                                                 epoch->count, epoch->decisions)};
    return result;
}

/** From 0 to 255. */
SHARED_INLINE uint32_t setting_byte(const struct trial *trial, int setting) {
    return (uint32_t)(trial->settings >> 8 * setting) & 0xff;
}

/** Between a number above 0 and a higher one, about evenly on a logarithmic scale. */
SHARED_INLINE float setting_between(const struct trial *trial, int setting, float low, float high) {
    uint32_t step = (bits_of_float(high) - bits_of_float(low)) / 256;
    return float_of_bits(bits_of_float(low) + step * setting_byte(trial, setting));
}

/** A random word for each of many things, in a form that vectors can compute. */
SHARED_INLINE uint32_t scramble(uint32_t salt, uint32_t number) {
    uint32_t word = (number + salt) * 0x9e3779b1U;
    return (word ^ word >> 15) * 0x85ebca6bU;
}

/** From 0 to 1. */
SHARED_INLINE float scrambled_fraction(uint32_t salt, uint32_t number) {
    return (float)(int32_t)(scramble(salt, number) >> 8) * 0x1p-24F;
}

SHARED_INLINE float clamp_float(float number, float low, float high) {
    return number < low ? low : number > high ? high : number;
}

#define NO_RANK INT32_MIN

/** An integer that rises with the score, with a number below `mask` + 1 in its lowest bits. So one
 * maximum finds both the best score and whose it is. */
SHARED_INLINE int32_t rank_of(float score, int32_t mask, uint32_t number) {
    int32_t bits = (int32_t)bits_of_float(score);
    return ((bits ^ (bits >> 31 & INT32_MAX)) & ~mask) | (int32_t)number;
}

/** Or else NO_RANK. GCC would turn `?:` into a branch, and then not vectorise a maximum. */
SHARED_INLINE int32_t rank_if(bool condition, int32_t rank) {
#ifdef __CUDA_ARCH__
    return condition ? rank : NO_RANK;
#else
    return NO_RANK ^ ((rank ^ NO_RANK) & -(int32_t)condition);
#endif
}

SHARED_INLINE float score_of(int32_t rank) {
    return float_of_bits((uint32_t)(rank ^ (rank >> 31 & INT32_MAX)));
}

/** The least mask of low bits that holds every number below `count`. */
SHARED_INLINE int32_t mask_for(uint32_t count) {
    int32_t mask = 0;
    while ((uint32_t)mask + 1 < count)
        mask = 2 * mask + 1;
    return mask;
}

/** A loop that is always unrolled, so that the arrays which it indexes can stay in registers. */
#define FOR_FEW(name, count, most) \
    UNROLLED for (uint32_t name = 0; (name) < (most); (name)++) if ((name) < (count))

enum { VECTOR_WIDTH = 32 }; /* what a warp takes at once, and a CPU in a few instructions */

SHARED_INLINE uint32_t whole_vectors(uint32_t count) {
    return (count + VECTOR_WIDTH - 1) / VECTOR_WIDTH * VECTOR_WIDTH;
}

/** Lays out arrays one after another in a block. With no block it only finds their size. */
struct layout_cursor {
    const void *block;
    size_t size;
};

SHARED_INLINE void *next_array(struct layout_cursor *cursor, size_t bytes) {
    size_t offset = divide_up(cursor->size, 32) * 32;
    cursor->size = offset + bytes;
    return cursor->block ? (char *)cursor->block + offset : NULL;
}

#define LAY_OUT(cursor, array, count) \
    ((array) = (__typeof__(array))next_array(cursor, (size_t)(count) * sizeof *(array)))
