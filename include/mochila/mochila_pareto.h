/* The trade-offs between several objectives of your own, all minimised, over real variables,
 * or of a problem that `mochila pareto` takes. The conventions are those of mochila.h. */
#ifndef MOCHILA_PARETO_H
#define MOCHILA_PARETO_H

#include "mochila.h"

/** Evaluates a whole population, once a generation, in the thread that called the solve; with the
 * option "batch" or "spread", a part of it. Solution i has the variables from variables[i * D], and
 * gets the objectives from objectives[i * M], each within 1e30 of 0. The arrays last only for the
 * call. It returns 0, or MOCHILA_PARETO_CANCEL to end the run without these objectives. Anything
 * else makes it fail. */
typedef int mochila_pareto_evaluator(size_t count, const float *variables, float *objectives,
                                     void *context);

#define MOCHILA_PARETO_CANCEL INT32_MIN

/** A problem, and how to search it. */
typedef struct mochila_pareto mochila_pareto;

/** D `variables`, whose bounds it copies, and M `objectives`, from 2 to 32. */
MOCHILA_API mochila_status mochila_pareto_create(size_t variables, size_t objectives,
                                                 const float *lower, const float *upper,
                                                 mochila_pareto_evaluator *evaluate, void *context,
                                                 mochila_pareto **problem, mochila_error *error);

/** For a problem that is to be loaded: set its options, then call mochila_pareto_load. */
MOCHILA_API mochila_status mochila_pareto_create_empty(mochila_pareto **problem,
                                                       mochila_error *error);

/** Reads a knapsack with several objectives, or with a NULL `path` makes the built-in problem that
 * the option "problem" names. It reads the "reference" too. After a failure it is still empty. */
MOCHILA_API mochila_status mochila_pareto_load(mochila_pareto *problem, const char *path,
                                               mochila_error *error);

/** The same from tables in memory. `knapsacks` may be NULL. */
MOCHILA_API mochila_status mochila_pareto_load_table(mochila_pareto *problem,
                                                     const mochila_table *items,
                                                     const mochila_table *knapsacks,
                                                     mochila_error *error);
MOCHILA_API void mochila_pareto_free(mochila_pareto *problem);

/** A knapsack's variables are its items. With K knapsacks, variable i * K + k is item i in knapsack
 * k. */
MOCHILA_API size_t mochila_pareto_variables(const mochila_pareto *problem);
MOCHILA_API size_t mochila_pareto_objectives(const mochila_pareto *problem);

/** Takes these options of `mochila pareto`, without their dashes: method, population, generations,
 * neighbours, samples, seed, time-limit, backend, threads, memory-limit, checkpoint,
 * checkpoint-interval, migrate and start, and spread, history and front-only as "yes" or "no". An
 * empty problem also takes those that say what to load and how to measure its front. One with an
 * evaluator takes evaluate, hypervolume-from, and "batch", the most solutions in one call. Between
 * calls a run shows its progress, is saved, and can stop.
 *
 * With "arrays" set to "device" in place of "host", the search runs on a GPU and the evaluator's
 * arrays are in that card's memory. The card is then the thread's current CUDA device. The
 * evaluator may leave work queued on the legacy default stream, and must wait for any other. */
MOCHILA_API mochila_status mochila_pareto_set(mochila_pareto *problem, const char *name,
                                              const char *value, mochila_error *error);

/** Copies `count` solutions for the first population, laid out as an evaluator gets them. The rest
 * are drawn as usual. With several ranks, those of rank 0 go to every island. */
MOCHILA_API mochila_status mochila_pareto_start(mochila_pareto *problem, size_t count,
                                                const float *variables, mochila_error *error);

/** The same for solutions that a solve is to score, in place of a search. Its JSON and CSV then
 * list their objectives in order. Each of the two calls undoes the other. */
MOCHILA_API mochila_status mochila_pareto_evaluate(mochila_pareto *problem, size_t count,
                                                   const float *variables, mochila_error *error);

/** Runs after each generation, in the thread that called the solve. Anything but 0 cancels the run,
 * which then gives its front so far. */
typedef int mochila_pareto_progress_callback(uint64_t generations, double seconds, void *context);
MOCHILA_API void mochila_pareto_on_progress(mochila_pareto *problem,
                                            mochila_pareto_progress_callback *callback,
                                            void *context);

/** Options that the problem owns and frees, for a warning callback, a canceller and the clock.
 * Those that `solve` and `pareto` share, such as the seed, may be set here too; others have no
 * effect.
 *
 * Their progress callback replaces the one above. It gets the generations as `iterations`,
 * `seconds`, `seconds_left`, the `points` that are kept, and from grasp and exact whether their
 * number has changed, as `improved`. It also runs within a costly generation, with `evaluated` and
 * `evaluations`. */
MOCHILA_API mochila_options *mochila_pareto_options(mochila_pareto *problem);

/** Points from the best first objective to the worst. None is as good as another in every
 * objective. There is no point if a run stops before its first evaluation, or perhaps under rules;
 * MOCHILA_STOP_PROOF then says that there is no solution. */
typedef struct mochila_front mochila_front;

MOCHILA_API mochila_status mochila_pareto_solve(const mochila_pareto *problem,
                                                mochila_front **front, mochila_error *error);

/** As a collective call, as mochila_pareto_solve_mpi is; NULL is this process alone. A problem that
 * is loaded on rank 0 may be left empty on the others. */
MOCHILA_API mochila_status mochila_pareto_solve_on(mochila_ranks *ranks,
                                                   const mochila_pareto *problem,
                                                   mochila_front **front, mochila_error *error);
MOCHILA_API void mochila_front_free(mochila_front *front);

/** This and the next six give 0 or NULL for a NULL front. */
MOCHILA_API size_t mochila_front_size(const mochila_front *front);

/** What the evaluator gave and was given. They last as long as the front; NULL past its end. */
MOCHILA_API const float *mochila_front_objectives(const mochila_front *front, size_t point);
MOCHILA_API const float *mochila_front_variables(const mochila_front *front, size_t point);

/** Whether a knapsack's solution has the item. Its variables are NULL, and its objectives are
 * rounded to floats; mochila_front_write gives them exactly. */
MOCHILA_API int mochila_front_takes(const mochila_front *front, size_t point, size_t item);

/** How many copies it has. */
MOCHILA_API int64_t mochila_front_count(const mochila_front *front, size_t point, size_t item);

MOCHILA_API uint64_t mochila_front_generations(const mochila_front *front);

/** The front of one generation, where 0 is the first population. */
typedef struct mochila_generation {
    uint64_t generation;
    size_t points;
    double hypervolume, expected_utility;
} mochila_generation;

/** With the option "history": those of rank 0's population, in order. They last as long as the
 * front. */
MOCHILA_API const mochila_generation *mochila_front_history(const mochila_front *front,
                                                            size_t *count);

/** MOCHILA_STOP_ITERATIONS stands for the last generation, and MOCHILA_STOP_PROOF for a front
 * that is complete. */
MOCHILA_API mochila_stop mochila_front_stop(const mochila_front *front);

/** Between the front and `corner`, which has M numbers. The standard error is 0 exactly when the
 * volume is exact. */
MOCHILA_API mochila_status mochila_front_hypervolume(const mochila_front *front,
                                                     const double *corner, double *volume,
                                                     double *standard_error, mochila_error *error);

/** As `mochila pareto` prints or saves it. `problem` must be the one that was solved. This and the
 * next keep what they measure in the front, and so change it. */
MOCHILA_API mochila_status mochila_front_write(mochila_front *front, const mochila_pareto *problem,
                                               mochila_format format, FILE *file,
                                               mochila_error *error);

/** Saves a picture as SVG, for which it runs gnuplot. */
MOCHILA_API mochila_status mochila_front_plot(mochila_front *front, const mochila_pareto *problem,
                                              const char *path, mochila_error *error);

#endif
