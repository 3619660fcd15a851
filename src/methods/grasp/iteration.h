/* One iteration of the GRASP for any model: a pure function of the guide, of what has been learnt,
 * and of its random numbers. */
#pragma once

#include "methods/grasp/guide.h"
#include "methods/grasp/point.h"

/** What an iteration does. All but the first start from a known solution. */
enum tactic {
    TACTIC_CONSTRUCT,
    TACTIC_MOVES,
    TACTIC_DOUBTFUL,
    TACTIC_ROWS,
    TACTIC_RELINK,
    TACTICS
};

enum { MOST_ELITES = 6, NO_ELITE = MOST_ELITES };

/** 64-bit words, which checkpoints store. The counts of each elite follow. Elite 0 is the one that
 * is being improved; when that stalls it joins the others, and a new one is constructed. */
struct grasp_memory {
    uint64_t generation;         /* of elite 0 */
    uint64_t stalled;            /* iterations since it last improved */
    int64_t values[MOST_ELITES]; /* or NO_VALUE */
    uint64_t sizes[TACTICS];     /* of the neighbourhoods, in sixteenths of an item */
    uint64_t weights[TACTICS];   /* their chances are in proportion */
};

static inline uint32_t elite_count(const struct program *program) {
    return program->size.items <= 200000 ? MOST_ELITES : 1;
}

static inline size_t memory_bytes(const struct program *program) {
    return sizeof(struct grasp_memory) +
           sizeof(int64_t) * elite_count(program) * program->size.items;
}

static inline int64_t *elite_counts(const struct grasp_memory *memory,
                                    const struct program *program, uint32_t elite) {
    return (int64_t *)(memory + 1) + (size_t)elite * program->size.items;
}

static inline uint32_t best_elite(const struct grasp_memory *memory) {
    uint32_t best = 0;
    for (uint32_t elite = 1; elite < MOST_ELITES; elite++)
        best = memory->values[elite] > memory->values[best] ? elite : best;
    return best;
}

struct attempt {
    enum tactic tactic;
    uint32_t elite;     /* that it started from, or NO_ELITE */
    bool solved;        /* its neighbourhood, to the end */
    struct point point; /* where it ended: a solution unless it breaks rows */
};

/** The most work that one takes, beside a few passes over the programme. */
int64_t iteration_work(const struct program *program);

/** Close the attempt's point either way. False if memory runs out. */
bool grasp_iterate(const struct guide *guide, const struct grasp_memory *memory, uint64_t seed,
                   uint64_t iteration, struct attempt *attempt, struct budget *budget);
