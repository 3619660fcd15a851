/* What the public handles hold. The command line and the MPI library, which are built together with
 * this one, may look inside. */
#pragma once

#include "api/settings.h"
#include "mochila/mochila.h"

struct mochila_options {
    struct option_value values[OPTION_COUNT];
    int64_t *start; /* a count for each item, or NULL */
    size_t start_items;
    mochila_progress_callback *on_progress;
    void *progress_context;
    mochila_warning_callback *on_warning;
    void *warning_context;
};

struct mochila_instance {
    struct input input;
    char *capacity; /* the option that it was read with, or NULL */
};

struct mochila_result {
    struct result run; /* without its selection, weights and ranks, which only lasted for the run */
    struct choice choice;
};

/** `options`, or if that is NULL the defaults, which it puts in `spare`. They need no freeing. */
const mochila_options *options_or_defaults(const mochila_options *options, mochila_options *spare);

struct warnings warnings_of(const mochila_options *options);

/** How every public function ends: it copies `fault` to the caller's `error`, unless all is `ok`.
 */
mochila_status api_status(bool ok, const struct error *fault, mochila_error *error);

/** Fails for a pointer that is NULL. */
#define REQUIRE(pointer, fault) \
    ((pointer) || FAIL(fault, ERROR_INPUT, "%s: %s is NULL", __func__, #pointer))

/** What a program that handles signals needs, beyond the public callbacks. */
struct solve_hooks {
    double start; /* on clock_seconds; the time limit counts from it */
    const struct interruption *interruption;
    void (*observe)(const struct progress *progress, void *context);
    /** Gets the result early, as deliver_function does, with all of `run`. */
    bool (*deliver)(const struct request *request, const struct result *run,
                    const struct choice *choice, void *context, struct error *error);
    void *context;
};

/** The solve behind mochila_solve, mochila_solve_mpi and the command. It is collective, and `hooks`
 * may be NULL. Exported for the MPI library alone, and no part of the public interface. */
MOCHILA_API bool mochila_private_solve(struct comm *comm, const mochila_instance *instance,
                                       const mochila_options *options,
                                       const struct solve_hooks *hooks, mochila_result **result,
                                       struct error *error);
