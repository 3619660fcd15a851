/* What the GRASP has learnt: its best solutions, and which tactics pay. */
#pragma once

#include "presolve/program.h"

/** What an iteration does. All but the first start from a known solution. */
enum tactic {
    TACTIC_CONSTRUCT,
    TACTIC_MOVES,
    TACTIC_DOUBTFUL,
    TACTIC_FOCUSED,
    TACTIC_ROWS,
    TACTIC_RELINK,
    TACTICS
};

enum { MOST_ELITES = 6, NO_ELITE = MOST_ELITES, SIZE_UNIT = 16, ALL_WEIGHT = 1 << 20 };

/** The search works at full effort. The proof begins with the least, to have good solutions sooner,
 * and doubles it with each generation. */
enum { LEAST_EFFORT = 1000000, FULL_EFFORT = 4000000 };

/** 64-bit words, which checkpoints store. The counts of each elite follow. Elite 0 is the one that
 * is being improved; when that stalls it joins the others, and a new one is constructed. */
struct experience {
    uint64_t generation; /* of elite 0 */
    uint64_t effort;     /* the work of an iteration, beside its passes over the programme */
    uint64_t stalled;    /* iterations since it last improved */
    int64_t values[MOST_ELITES]; /* or NO_VALUE */
    uint64_t sizes[TACTICS];     /* of the neighbourhoods, in items times SIZE_UNIT */
    uint64_t weights[TACTICS];   /* their chances are in proportion */
};

/** A large programme never stalls, and each epoch would have to carry its elites. */
static inline uint32_t elite_count(const struct program *program) {
    return program->size.items <= 200000 ? MOST_ELITES : 1;
}

static inline size_t experience_bytes(const struct program *program) {
    return sizeof(struct experience) + sizeof(int64_t) * elite_count(program) * program->size.items;
}

static inline int64_t *elite_counts(const struct experience *experience,
                                    const struct program *program, uint32_t elite) {
    return (int64_t *)(experience + 1) + (size_t)elite * program->size.items;
}

static inline uint32_t best_elite(const struct experience *experience) {
    uint32_t best = 0;
    for (uint32_t elite = 1; elite < MOST_ELITES; elite++)
        best = experience->values[elite] > experience->values[best] ? elite : best;
    return best;
}

/** `start` is a solution, or NULL. */
void experience_begin(struct experience *experience, const struct program *program, uint64_t effort,
                      const int64_t *start);

/** Whether words from a file can be used without harm. */
bool experience_is_sound(const struct experience *experience, const struct program *program);

/** Makes a solution from elsewhere the one to improve, if it beats all the elites. */
void experience_offer(struct experience *experience, const struct program *program,
                      const int64_t *counts);

void experience_store(struct experience *experience, const struct program *program, uint32_t elite,
                      const int64_t *counts, int64_t value);

/** Elite 0 takes the place of the worst of the others, or of one with its value, and its own is
 * left empty. */
void experience_retire(struct experience *experience, const struct program *program);
