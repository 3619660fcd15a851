/* Your own randomised search on mochila's engine: its threads, ranks, limits and checkpoints, with
 * one answer on any of them. The conventions are those of mochila.h. */
#ifndef MOCHILA_GRASP_H
#define MOCHILA_GRASP_H

#include "mochila.h"

/** The random numbers of one iteration, which depend on the seed and its number alone. */
typedef struct mochila_random mochila_random;

MOCHILA_API uint64_t mochila_random_bits(mochila_random *random);

/** From 0 to `count` - 1; 0 if `count` is. */
MOCHILA_API uint64_t mochila_random_below(mochila_random *random, uint64_t count);

/** Above 0 and below 1. */
MOCHILA_API double mochila_random_fraction(mochila_random *random);

/** A score lies strictly between this and its negative. */
#define MOCHILA_SCORE_LIMIT ((int64_t)1 << 60)

/** One iteration: it writes a solution and returns its score, or MOCHILA_NO_VALUE if it has found
 * none. `solution` and `scratch` are its own, and start as zeros.
 *
 * Many threads call it at once. What it gives must depend on `data` and `random` alone, since only
 * the best iteration's number is kept, and that iteration is run again for its solution. */
typedef int64_t mochila_grasp_iteration(const void *data, mochila_random *random, void *solution,
                                        void *scratch);

/** Whether the solution is valid, and has that score. It runs in the thread that called the solve.
 */
typedef int mochila_grasp_check(const void *data, const void *solution, int64_t score);

typedef struct mochila_grasp {
    mochila_grasp_iteration *iterate;
    mochila_grasp_check *check;
    /** With a `data_size`, it is one block with no pointers. Rank 0 sends that to the others, and a
     * checkpoint is tied to it. With 0 it can be anything, and each rank gives its own. */
    const void *data;
    size_t data_size;
    size_t solution_size; /* in bytes, from 1 to 64 MiB */
    size_t scratch_size;
    mochila_sense sense;
    /** Raise it whenever `iterate` changes its results, so that older checkpoints are refused. */
    uint64_t revision;
} mochila_grasp;

typedef struct mochila_grasp_result {
    int64_t score; /* or MOCHILA_NO_VALUE */
    uint64_t iterations;
    uint64_t best_iteration; /* the lowest with that score, or MOCHILA_NO_ITERATION */
    mochila_stop stop;
    double seconds;
} mochila_grasp_result;

/** Copies the best solution to `solution` once it has passed the check, and otherwise fails.
 *
 * It takes the options seed, iterations, time-limit, target, backend, threads, schedule, checkpoint
 * and checkpoint-interval, a canceller, and the callbacks for progress and warnings. With no limit
 * it runs for 10 s. A run that stops waits for the iterations in progress. */
MOCHILA_API mochila_status mochila_grasp_solve(const mochila_grasp *problem,
                                               const mochila_options *options, void *solution,
                                               mochila_grasp_result *result, mochila_error *error);

/** The same as a collective call; NULL is this process alone. Every rank gives the functions, and
 * the rest is taken from rank 0. Only that rank gets the solution and the result. */
MOCHILA_API mochila_status mochila_grasp_solve_on(mochila_ranks *ranks,
                                                  const mochila_grasp *problem,
                                                  const mochila_options *options, void *solution,
                                                  mochila_grasp_result *result,
                                                  mochila_error *error);

#endif
