/* From a model to its results. */
#pragma once

#include "san/solvers/stationary.h"
#include "san/space/class_counts.h"

enum san_storage { SAN_ANY_STORAGE, SAN_SPARSE, SAN_DESCRIPTOR };

/** Zeros are the defaults, but `memory` must be given. */
struct san_options {
    bool no_lumping;
    enum san_method method;
    enum san_storage storage;
    double tolerance;
    uint64_t most_iterations;
    double memory; /* the bytes that solving may take */
};

struct san_solution {
    double *results; /* in the model's order; not finite where the expression is not */
    struct san_count product_states, reachable_states;
    size_t solved_states, transitions;
    struct san_class_counts class_counts;
    enum san_method method;
    enum san_storage storage;
    uint64_t iterations;
    double residual;
};

/** Free the solution even after a failure. */
bool san_solve(const struct san_model *model, const struct san_options *options, struct team *team,
               const struct warnings *warnings, struct san_solution *solution, struct error *error);
void san_solution_free(struct san_solution *solution);
