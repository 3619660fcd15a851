/* mochila: a knapsack solver. Link with -lmochila; it needs no MPI.
 *
 * Any number of threads may call it at once, and may share a handle that none of them changes or
 * frees. It never prints, exits or installs signal handlers. Items count from 0 in arrays and
 * arguments, and from 1 in messages. */
#ifndef MOCHILA_H
#define MOCHILA_H

#include "version.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
#define MOCHILA_API extern "C" __attribute__((visibility("default")))
#else
#define MOCHILA_API __attribute__((visibility("default")))
#endif

/** That of the library in use, where MOCHILA_VERSION is that of this header. */
MOCHILA_API const char *mochila_version(void);

/** Later versions may add failures. A limit that stops a run is no failure. */
typedef enum mochila_status {
    MOCHILA_OK = 0,
    MOCHILA_ERROR_RUN = 1,  /* such as no memory, or a checkpoint that cannot be written */
    MOCHILA_ERROR_INPUT = 2 /* a bad argument, option or file */
} mochila_status;

/** Every function that can fail takes one of these last, or NULL, and fills it in. After a failure
 * the handle that it was to make is NULL. Freeing NULL does nothing. A function that cannot fail
 * takes NULL for a handle that is empty: it gives 0, NULL or MOCHILA_STOP_CANCELLED. */
typedef struct mochila_error {
    mochila_status status;
    char message[1020]; /* printable UTF-8; empty after success */
} mochila_error;

/** What is written to a FILE, in the formats of the command and whatever the locale. The stream is
 * flushed, and left open. */
typedef enum mochila_format {
    MOCHILA_FORMAT_TEXT = 0,
    MOCHILA_FORMAT_CSV = 1,
    MOCHILA_FORMAT_JSON = 2,
    MOCHILA_FORMAT_LP = 3, /* this and the next are for instances only */
    MOCHILA_FORMAT_MPS = 4,
    MOCHILA_FORMAT_HTML = 5 /* for results only */
} mochila_format;

typedef struct mochila_instance mochila_instance;
typedef struct mochila_result mochila_result;

/* Options. Where a function takes them, NULL stands for the defaults. */

typedef struct mochila_options mochila_options;

MOCHILA_API mochila_status mochila_options_create(mochila_options **options, mochila_error *error);
MOCHILA_API void mochila_options_free(mochila_options *options);

/** Takes the options of `mochila solve` that concern reading and solving, without their dashes:
 * mochila_options_set(options, "time-limit", "2.5", &error). */
MOCHILA_API mochila_status mochila_options_set(mochila_options *options, const char *name,
                                               const char *value, mochila_error *error);

/** Fails for options that clash, as the solve would. Call it to find out before a long read. */
MOCHILA_API mochila_status mochila_options_check(const mochila_options *options,
                                                 mochila_error *error);

/** Makes the time limit and all seconds count from now, and not from the call of the solve. */
MOCHILA_API void mochila_options_start_clock(mochila_options *options);

/** Copies a known solution, a count for each item, to start from; NULL drops it. The solve fails
 * if it is infeasible. With K knapsacks, the count of item i in knapsack k is counts[i * K + k],
 * and `items` is the length of that array. */
MOCHILA_API mochila_status mochila_options_set_start(mochila_options *options, size_t items,
                                                     const int64_t *counts, mochila_error *error);

/** The same from a result that was saved as JSON. It may be for other values or capacities, so long
 * as its items are the instance's and fit. */
MOCHILA_API mochila_status mochila_options_read_start(mochila_options *options, const char *path,
                                                      const mochila_instance *instance,
                                                      mochila_error *error);

#define MOCHILA_NO_ITERATION UINT64_MAX

/** Later versions may add members at the end. */
typedef struct mochila_progress {
    int64_t value, bound; /* as in a result; the value is -1 until there is a solution */
    uint64_t iterations;
    double seconds;
    int found, improved;     /* a solution at all, and a better one since the last call */
    uint64_t best_iteration; /* that gave the value, or MOCHILA_NO_ITERATION */
    double rate;             /* in iterations a second */
    double seconds_left;     /* infinite if it is not known */
    size_t points;           /* of a search for a front; see mochila_pareto.h */
    /* The share of a proof that is done, and what the rest would take on all of the hardware, which
     * is infinite if there is no telling. Both are NaN while no proof of a solve is under way. */
    double proof_done, proof_seconds_left;
    /* How many the options "sweep" and "explain" ask, and how many of those are answered. Both are
     * 0 until the solve itself has ended. */
    size_t what_ifs, what_ifs_done;
    /* Within a costly generation of a search for a front: its solutions that are done, and all of
     * them. Both are 0 between generations. */
    size_t evaluated, evaluations;
} mochila_progress;

/** Runs in the thread that called the solve, at each improvement and ten times a second. Anything
 * but 0 cancels the run, which then gives its best result so far. */
typedef int mochila_progress_callback(const mochila_progress *progress, void *context);
MOCHILA_API void mochila_options_on_progress(mochila_options *options,
                                             mochila_progress_callback *callback, void *context);

/** Hears, for instance, that a file's numbers were rounded. Without one, warnings are dropped. */
typedef void mochila_warning_callback(const char *message, void *context);
MOCHILA_API void mochila_options_on_warning(mochila_options *options,
                                            mochila_warning_callback *callback, void *context);

/** Gets the result as soon as it is checked, in the thread that called the solve. Releasing threads
 * and GPUs afterwards can take longer than a batch system will wait. To make the solve fail, write
 * a message into `error`, which is never NULL, and return a failure. Do not free the result. */
typedef mochila_status mochila_result_callback(const mochila_result *result, void *context,
                                               mochila_error *error);
MOCHILA_API void mochila_options_on_result(mochila_options *options,
                                           mochila_result_callback *callback, void *context);

/* Cancelling from another thread, or from a signal handler. */

typedef struct mochila_canceller mochila_canceller;

MOCHILA_API mochila_status mochila_canceller_create(mochila_canceller **canceller,
                                                    mochila_error *error);
MOCHILA_API void mochila_canceller_free(mochila_canceller *canceller);

/** Solves with these options then obey the canceller, which must outlast them; NULL drops it. A
 * progress callback that cancels does so through it. */
MOCHILA_API void mochila_options_set_canceller(mochila_options *options,
                                               mochila_canceller *canceller);

/** Makes every solve that obeys it, now or later, give its best result so far, and every reading
 * fail. It is async-signal-safe, and works on any rank. `urgent` says that the process is about to
 * be killed, so ranks that do not answer at once are not awaited. */
MOCHILA_API void mochila_cancel(mochila_canceller *canceller, int urgent);

/* Instances. */

/** Copies the arrays. The weight of item i in constraint c is weights[c * items + i]. `quantities`
 * is NULL where each item may be taken once. */
MOCHILA_API mochila_status mochila_instance_create(size_t items, size_t constraints,
                                                   const int64_t *values, const int64_t *weights,
                                                   const int64_t *capacities,
                                                   const int64_t *quantities,
                                                   mochila_instance **instance,
                                                   mochila_error *error);

/** For a bound or a limit that is absent. */
#define MOCHILA_NO_LOW INT64_MIN
#define MOCHILA_NO_HIGH INT64_MAX

typedef enum mochila_sense { MOCHILA_MAXIMIZE = 0, MOCHILA_MINIMIZE = 1 } mochila_sense;

/** low <= the sum of coefficient x count <= high. Always set both limits, as 0 is a limit too. */
typedef struct mochila_rule {
    const char *name; /* as results and conflicts show it; or NULL */
    int64_t low, high;
    size_t size;                 /* of the two arrays */
    const size_t *items;         /* in any order, each once; or NULL for all of the model's */
    const int64_t *coefficients; /* of either sign; or NULL if each is 1 */
    int decimals;                /* the coefficients and limits are in units of 10^-decimals */
} mochila_rule;

/** Adds value x the count of `first` x the count of `second` to a solution's value. */
typedef struct mochila_pair {
    size_t first, second; /* items, from 0 */
    int64_t value;        /* of either sign */
} mochila_pair;

/** Whole-number items under linear rules. Members that are left 0 or NULL have their defaults. */
typedef struct mochila_model {
    mochila_sense sense;
    size_t items;
    const int64_t *values;
    int64_t constant;             /* added to every solution's value */
    int decimals;                 /* of the values, the pairs and the constant */
    const int64_t *lower, *upper; /* of each count; NULL where all are 0, and where all are 1 */
    const char *const *item_names;
    size_t rule_count;
    const mochila_rule *rules;
    size_t pair_count;
    const mochila_pair *pairs; /* in any order; repeats add up */
} mochila_model;

/** Copies the model. It derives absent bounds from the rules, and fails for an item that they leave
 * unbounded. Bounds or limits that cross are no failure: the result is infeasible. */
MOCHILA_API mochila_status mochila_instance_create_model(const mochila_model *model,
                                                         mochila_instance **instance,
                                                         mochila_error *error);

/* Instances from numbers that are not scaled yet. They are read as those of a file are: a float
 * means its shortest decimal, and float noise is dropped unless the option "decimals" is "exact".
 */

typedef enum mochila_type {
    MOCHILA_INT64 = 0,
    MOCHILA_DOUBLE = 1,
    MOCHILA_FLOAT = 2,
    MOCHILA_TEXT = 3 /* `at` is a const char *const *, in UTF-8 */
} mochila_type;

/** All zeros is one that is left out. */
typedef struct mochila_array {
    mochila_type type;
    size_t size;
    const void *at;
} mochila_array;

/** A mochila_model in the shape that MIP solvers take. An infinite bound or limit is absent, as are
 * the texts "inf" and "-inf", and MOCHILA_NO_LOW and MOCHILA_NO_HIGH. */
typedef struct mochila_matrix {
    mochila_sense sense;
    mochila_array values;       /* one for each item */
    mochila_array constant;     /* one number */
    mochila_array lower, upper; /* of each count; left out where all are 0, and where all are 1 */
    size_t rule_count;
    mochila_array low, high;    /* of each rule; either may be left out */
    mochila_array coefficients; /* rule after rule */
    /** NULL if each rule has a coefficient for every item. Otherwise those of rule r are from
     * starts[r] to before starts[r + 1], and `items` says whose each is. Repeats add up. */
    const size_t *starts, *items;
    mochila_array pair_values;
    const size_t *pair_items; /* two for each of those */
    const char *const *item_names, *const *rule_names;
} mochila_matrix;

/** As mochila_instance_create_model. Of the options it takes "decimals", the callback for warnings
 * and the canceller. */
MOCHILA_API mochila_status mochila_instance_create_matrix(const mochila_matrix *matrix,
                                                          const mochila_options *options,
                                                          mochila_instance **instance,
                                                          mochila_error *error);

/** A table in memory, such as a data frame. Row i is item i. A NaN, or a text that is NULL, is an
 * empty cell. Messages count as a spreadsheet does, so row 0 is "NAME:2:". */
typedef struct mochila_table {
    const char *name;
    size_t column_count;
    const char *const *titles;
    const mochila_array *columns; /* all of one size */
} mochila_table;

/** What `mochila solve` makes of a file with those items, under the options' rules. The other two
 * tables, which may be NULL, take the place of the options "knapsacks" and "pairs". */
MOCHILA_API mochila_status mochila_instance_create_table(
    const mochila_table *items, const mochila_table *knapsacks, const mochila_table *pairs,
    const mochila_options *options, mochila_instance **instance, mochila_error *error);

/** Reads a file of any format that `mochila solve` reads, or standard input for "-". */
MOCHILA_API mochila_status mochila_instance_read(const char *path, const mochila_options *options,
                                                 mochila_instance **instance, mochila_error *error);
MOCHILA_API void mochila_instance_free(mochila_instance *instance);

MOCHILA_API size_t mochila_instance_items(const mochila_instance *instance);

/** UTF-8 that lasts as long as the instance, or NULL if the instance has no names. */
MOCHILA_API const char *mochila_instance_item_name(const mochila_instance *instance, size_t item);

/** Values and bounds are exact integers, in units of 10^-decimals. */
MOCHILA_API int mochila_instance_decimals(const mochila_instance *instance);

enum { MOCHILA_DECIMAL_TEXT_SIZE = 84 };

/** Writes number x 10^-decimals exactly, in its shortest plain form, and returns `text`. It is
 * empty unless there are from 0 to 60 decimals. */
MOCHILA_API char *mochila_decimal_text(int64_t number, int decimals,
                                       char text[MOCHILA_DECIMAL_TEXT_SIZE]);

/** Its constraints. Each has its own decimals, and a name if any has. */
MOCHILA_API size_t mochila_instance_rules(const mochila_instance *instance);
MOCHILA_API const char *mochila_instance_rule_name(const mochila_instance *instance, size_t rule);
MOCHILA_API int mochila_instance_rule_decimals(const mochila_instance *instance, size_t rule);
MOCHILA_API int64_t mochila_instance_rule_low(const mochila_instance *instance, size_t rule);
MOCHILA_API int64_t mochila_instance_rule_high(const mochila_instance *instance, size_t rule);

/** Whether the rule's numbers were rounded as they were read. */
MOCHILA_API int mochila_instance_rule_rounded(const mochila_instance *instance, size_t rule);

/** What one of a file's columns served for. */
typedef struct mochila_column_use {
    size_t column;           /* from 0 */
    const char *title, *use; /* the first may be NULL */
} mochila_column_use;

/** The rest of "instance" in a JSON result. Later versions may add members at the end. */
typedef struct mochila_origin {
    const char *file, *format; /* NULL for arrays */
    size_t index;              /* of the instance in its file, from 1 */
    const char *hash;
    int values_rounded;
    size_t float_noise; /* how many numbers had some */
    size_t column_use_count;
    const mochila_column_use *column_uses;
} mochila_origin;

/** It lasts as long as the instance. */
MOCHILA_API const mochila_origin *mochila_instance_origin(const mochila_instance *instance);

/** One, with no name, unless it was read with the option "knapsacks". */
MOCHILA_API size_t mochila_instance_knapsacks(const mochila_instance *instance);
MOCHILA_API const char *mochila_instance_knapsack_name(const mochila_instance *instance,
                                                       size_t knapsack);

/** As `mochila convert` does; TEXT is its plain format. `options` hear the warnings about what the
 * format leaves out. TEXT and CSV refuse a model with more than capacities, and write nothing. */
MOCHILA_API mochila_status mochila_instance_write(const mochila_instance *instance,
                                                  const mochila_options *options,
                                                  mochila_format format, FILE *file,
                                                  mochila_error *error);

/* Solving. */

/** The result has been checked against the instance, and does not depend on either handle. */
MOCHILA_API mochila_status mochila_solve(const mochila_instance *instance,
                                         const mochila_options *options, mochila_result **result,
                                         mochila_error *error);

/** Processes that work together; mochila_mpi.h makes them. */
typedef struct mochila_ranks mochila_ranks;

/** mochila_solve as a collective call, as mochila_solve_mpi is. NULL is this process alone. */
MOCHILA_API mochila_status mochila_solve_on(mochila_ranks *ranks, const mochila_instance *instance,
                                            const mochila_options *options, mochila_result **result,
                                            mochila_error *error);

MOCHILA_API void mochila_result_free(mochila_result *result);

/** The "status" of a JSON result. A solve that finds no solution has not failed. */
typedef enum mochila_outcome {
    MOCHILA_UNKNOWN = 0, /* no solution was found, but there may be one */
    MOCHILA_FEASIBLE = 1,
    MOCHILA_OPTIMAL = 2,
    MOCHILA_INFEASIBLE = 3 /* it is proved that there is none */
} mochila_outcome;

MOCHILA_API mochila_outcome mochila_result_outcome(const mochila_result *result);
MOCHILA_API mochila_sense mochila_result_sense(const mochila_result *result);

#define MOCHILA_NO_VALUE INT64_MIN

/** With the model's constant, or MOCHILA_NO_VALUE if there is no solution. */
MOCHILA_API int64_t mochila_result_value(const mochila_result *result);

/** No solution is better. The result is optimal exactly when this equals its value. For an
 * infeasible instance it is -INT64_MAX, or INT64_MAX if that is minimised. */
MOCHILA_API int64_t mochila_result_bound(const mochila_result *result);

/** Their distance over the larger of their sizes; infinite if there is no solution. */
MOCHILA_API double mochila_result_gap(const mochila_result *result);

/** How many of the item are taken, in all and in one knapsack. */
MOCHILA_API int64_t mochila_result_count(const mochila_result *result, size_t item);
MOCHILA_API int64_t mochila_result_count_in(const mochila_result *result, size_t item,
                                            size_t knapsack);

/** The items whose count is not 0, rising. With K knapsacks, i * K + k is item i in knapsack k. The
 * arrays last as long as the result. */
typedef struct mochila_choice {
    size_t size;
    const uint32_t *items;
    const int64_t *counts; /* parallel to them, or NULL if each is 1 */
} mochila_choice;

MOCHILA_API mochila_choice mochila_result_choice(const mochila_result *result);

/** Writes the count of each of the first `items` items, over all knapsacks. */
MOCHILA_API void mochila_result_counts(const mochila_result *result, size_t items, int64_t *counts);

/** The rule's sum of coefficient x count, in its own decimals; 0 if there is no solution. */
MOCHILA_API int64_t mochila_result_total(const mochila_result *result, size_t rule);

/** With the option "best", how many distinct solutions are listed. The best has place 0, and is the
 * result's own. If they are proved, no other solution beats the last, and a list that is shorter
 * than was asked for has all that there are. */
MOCHILA_API size_t mochila_result_best_size(const mochila_result *result);
MOCHILA_API int mochila_result_best_proved(const mochila_result *result);

/** As for the result's own solution. Past the list they give MOCHILA_NO_VALUE, and 0. */
MOCHILA_API int64_t mochila_result_best_value(const mochila_result *result, size_t place);
MOCHILA_API int64_t mochila_result_best_count(const mochila_result *result, size_t place,
                                              size_t item);
MOCHILA_API int64_t mochila_result_best_count_in(const mochila_result *result, size_t place,
                                                 size_t item, size_t knapsack);
MOCHILA_API mochila_choice mochila_result_best_choice(const mochila_result *result, size_t place);

/** The answer to one question of the option "sweep" or "explain". */
typedef struct mochila_what_if {
    mochila_outcome outcome;
    int64_t value, bound;   /* as in a result; the bound is MOCHILA_NO_VALUE if none is known */
    mochila_choice changes; /* what its solution adds to the counts of the result's own */
    int64_t limit;          /* of a sweep, in units of 10^-limit_decimals */
    int limit_decimals;
} mochila_what_if;

/** The best value at each limit. Past the last, the outcome is MOCHILA_UNKNOWN. */
MOCHILA_API size_t mochila_result_sweep_size(const mochila_result *result);
MOCHILA_API mochila_what_if mochila_result_sweep(const mochila_result *result, size_t place);

/** For each item, the best value without it if it is taken, and otherwise with it. */
MOCHILA_API size_t mochila_result_explain_size(const mochila_result *result);
MOCHILA_API mochila_what_if mochila_result_explain(const mochila_result *result, size_t item);

#define MOCHILA_NO_RULE SIZE_MAX

/** With MOCHILA_INFEASIBLE, a few rules that cannot hold together, or one item's bounds, whose rule
 * is MOCHILA_NO_RULE. A name lasts as long as the result. */
MOCHILA_API size_t mochila_result_conflict_size(const mochila_result *result);
MOCHILA_API const char *mochila_result_conflict_name(const mochila_result *result, size_t place);
MOCHILA_API size_t mochila_result_conflict_rule(const mochila_result *result, size_t place);

MOCHILA_API uint64_t mochila_result_iterations(const mochila_result *result);

/** Later versions may add reasons. */
typedef enum mochila_stop {
    MOCHILA_STOP_PROOF = 0,
    MOCHILA_STOP_ITERATIONS = 1,
    MOCHILA_STOP_TIME = 2,
    MOCHILA_STOP_TARGET = 3,
    MOCHILA_STOP_CANCELLED = 4,
    MOCHILA_STOP_MEMORY = 5,
    MOCHILA_STOP_GAP = 6,
    MOCHILA_STOP_GPU = 7 /* under the backend cuda, the last card has failed */
} mochila_stop;

MOCHILA_API mochila_stop mochila_result_stop(const mochila_result *result);

typedef struct mochila_rank {
    const char *host, *backend, *device; /* all NULL if it never answered; the last with no GPU */
    size_t threads;
    uint64_t iterations;
    int lost; /* it died or fell silent, and the others did its work */
} mochila_rank;

typedef struct mochila_setting {
    const char *name; /* of an option of the method */
    int64_t value;
    int decimals;
} mochila_setting;

/** How the run went, as its JSON result says. Later versions may add members at the end. */
typedef struct mochila_run {
    const char *method;
    uint64_t revision, seed;
    size_t setting_count;
    const mochila_setting *settings;
    uint64_t best_iteration; /* or MOCHILA_NO_ITERATION */
    uint64_t moves;
    const char *proof_method; /* or NULL, and then the rest about the proof means nothing */
    uint64_t proof_queries, proof_nodes;
    double proof_done, proof_seconds_left;
    int proof_counted;
    double read_seconds, prepare_seconds, search_seconds, what_if_seconds, total_seconds;
    uint64_t master_reports;
    double master_seconds;
    size_t rank_count;
    const mochila_rank *ranks;
} mochila_run;

/** It lasts as long as the result. */
MOCHILA_API const mochila_run *mochila_result_run(const mochila_result *result);

/** As `mochila solve` prints or saves it. `instance` must be the one that was solved. */
MOCHILA_API mochila_status mochila_result_write(const mochila_result *result,
                                                const mochila_instance *instance,
                                                mochila_format format, FILE *file,
                                                mochila_error *error);

/** The same as a string, which the caller passes to free(). */
MOCHILA_API mochila_status mochila_result_text(const mochila_result *result,
                                               const mochila_instance *instance,
                                               mochila_format format, char **text,
                                               mochila_error *error);

/** The same into a file that appears whole or not at all, as --output does. A name that ends in
 * .csv or .html gets that format, one of another well-known format is refused, and any other gets
 * JSON. */
MOCHILA_API mochila_status mochila_result_save(const mochila_result *result,
                                               const mochila_instance *instance, const char *path,
                                               mochila_error *error);

/** Saves a picture of the result's sweep as SVG, for which it runs gnuplot. */
MOCHILA_API mochila_status mochila_result_plot(const mochila_result *result,
                                               const mochila_instance *instance, const char *path,
                                               mochila_error *error);

/* Checking a saved result. */

typedef struct mochila_verdict {
    size_t items;  /* that are taken, each counted once */
    int64_t value; /* in units of 10^-decimals */
    int decimals;
    /** What was confirmed: MOCHILA_FEASIBLE, never optimality; MOCHILA_INFEASIBLE, by solving again
     * for up to 10 s; or with MOCHILA_UNKNOWN nothing. Only the first has items and a value. */
    mochila_outcome outcome;
    int says_infeasible;
    size_t listed; /* the solutions under "best", which are all valid, distinct and in order */
} mochila_verdict;

/** As `mochila verify` does. Reading options that were not set are taken from the result. It fails
 * with MOCHILA_ERROR_RUN if the result is wrong. `verdict` may be NULL. */
MOCHILA_API mochila_status mochila_verify(const char *instance_path, const char *result_path,
                                          const mochila_options *options, mochila_verdict *verdict,
                                          mochila_error *error);

#endif
