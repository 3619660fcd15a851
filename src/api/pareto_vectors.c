/* Solutions that a caller gives: to start from, or to evaluate. */
#include "api/pareto_handles.h"
#include "core/arrays.h"
#include "pareto/problem_kinds.h"

#include <float.h>

struct vector_use {
    const struct pareto_problem *problem;
    bool evaluates;
};

/* A network that was trained elsewhere can be scored, though no search could start from it. */
static bool check_variable(const void *context, uint32_t variable, double value,
                           struct error *error) {
    const struct vector_use *use = context;
    bool is_free = use->problem->kind == PROBLEM_ROBOT && use->evaluates;
    struct variable_bounds bounds =
        is_free ? (struct variable_bounds){-FLT_MAX, FLT_MAX} : bounds_of(use->problem, variable);
    return (fabs(value) <= FLT_MAX && (float)value >= bounds.lower &&
            (float)value <= bounds.upper) ||
           FAIL(error, ERROR_INPUT, "x%u is %.9g, outside its bounds of %g to %g", variable + 1,
                value, (double)bounds.lower, (double)bounds.upper);
}

static bool check_real(const mochila_pareto *problem, const char *name, struct error *error) {
    if (problem->problem.objectives == 0)
        return FAIL(error, ERROR_INPUT, "the problem is empty; call mochila_pareto_load first");
    return problem->problem.kind != PROBLEM_KNAPSACK ||
           FAIL(error, ERROR_INPUT,
                "%s is for problems of real variables, not for a choice of items", name);
}

static void replace_given(mochila_pareto *problem, struct vectors vectors, bool evaluates) {
    problem->evaluates = evaluates;
    free(problem->problem.given.at);
    problem->problem.given = vectors;
}

bool load_vectors(mochila_pareto *problem, struct error *error) {
    const struct option_value *own = problem->own, *shared = problem->options->values;
    const char *start = own[PARETO_OPTION_START].text, *scored = own[PARETO_OPTION_EVALUATE].text;
    if (!start && !scored)
        return true;
    if (start && scored)
        return FAIL(error, ERROR_INPUT, "--evaluate runs no search, so --start has no place");
    struct warnings warnings = warnings_of(problem->options);
    struct vector_file file = {{start ? start : scored, shared[OPTION_ENCODING].text,
                                (enum decimal_mark)shared[OPTION_DECIMAL_MARK].number},
                               problem->problem.variables,
                               check_variable,
                               &(struct vector_use){&problem->problem, scored != NULL},
                               scored ? &problem->recorded : NULL};
    struct vectors vectors = {0};
    bool ok = check_real(problem, start ? "--start" : "--evaluate", error) &&
              read_vectors(file, &warnings, &vectors, error);
    if (ok)
        replace_given(problem, vectors, scored != NULL);
    else
        free(vectors.at);
    return ok;
}

static bool copy_vectors(mochila_pareto *problem, size_t count, const float *variables,
                         bool evaluates, struct error *error) {
    size_t width = problem->problem.variables;
    struct vector_use use = {&problem->problem, evaluates};
    struct vectors copy = {(uint32_t)count, NULL};
    struct error fault;
    if (count < evaluates || count > UINT32_MAX)
        return FAIL(error, ERROR_INPUT, "give from 1 to %u solutions, not %zu", UINT32_MAX, count);
    for (size_t i = 0; i < count * width; i++)
        if (!check_variable(&use, (uint32_t)(i % width), variables[i], &fault))
            return FAIL(error, ERROR_INPUT, "solution %zu: %.200s", i / width + 1, fault.message);
    if (!NEW_ARRAY(copy.at, count * width))
        return out_of_memory(error);
    if (count > 0)
        memcpy(copy.at, variables, count * width * sizeof *variables);
    replace_given(problem, copy, evaluates);
    return true;
}

static mochila_status give(mochila_pareto *problem, size_t count, const float *variables,
                           bool evaluates, mochila_error *error) {
    struct error fault;
    bool ok = REQUIRE(problem, &fault) && (count == 0 || REQUIRE(variables, &fault)) &&
              check_real(problem, evaluates ? "evaluating" : "a start", &fault) &&
              copy_vectors(problem, count, variables, evaluates, &fault);
    return api_status(ok, &fault, error);
}

mochila_status mochila_pareto_start(mochila_pareto *problem, size_t count, const float *variables,
                                    mochila_error *error) {
    return give(problem, count, variables, false, error);
}

mochila_status mochila_pareto_evaluate(mochila_pareto *problem, size_t count,
                                       const float *variables, mochila_error *error) {
    return give(problem, count, variables, true, error);
}
