#include "pareto/evolve/final_front.h"

#include "pareto/benchmark.h"
#include "pareto/evolve/members.h"
#include "pareto/problem_kinds.h"
#include "pareto/selections.h"

struct decoding {
    const struct pareto_problem *problem;
    struct front *front;
};

static void decode(void *context, size_t i, const void *row) {
    const struct decoding *decoding = context;
    const struct pareto_problem *problem = decoding->problem;
    void *solution = front_solution(decoding->front, i);
    if (problem->kind == PROBLEM_KNAPSACK) {
        uint32_t whole = problem->variables / 32, rest = problem->variables % 32;
        memcpy(solution, row, whole * sizeof(uint32_t));
        if (rest)
            ((uint32_t *)solution)[whole] = ((const uint32_t *)row)[whole] & ((1U << rest) - 1);
        return;
    }
    for (uint32_t at = 0; at < problem->variables; at++) {
        struct variable_bounds bounds = bounds_of(problem, at);
        ((float *)solution)[at] = gene_value(((const float *)row)[at], bounds.lower, bounds.upper);
    }
}

struct evaluation {
    const struct pareto_problem *problem;
    struct front *front;
    double *variables; /* for each thread */
};

static void evaluate_some(void *context, size_t begin, size_t end, uint32_t member) {
    const struct evaluation *work = context;
    const struct pareto_problem *problem = work->problem;
    for (size_t i = begin; i < end; i++) {
        const void *solution = front_solution(work->front, i);
        if (problem->kind == PROBLEM_KNAPSACK) {
            evaluate_solution(problem, solution, front_point(work->front, i));
            continue;
        }
        double *variables = work->variables + (size_t)member * problem->variables;
        double objectives[MAX_OBJECTIVES];
        for (uint32_t at = 0; at < problem->variables; at++)
            variables[at] = ((const float *)solution)[at];
        benchmark_evaluate(problem, variables, objectives);
        for (uint32_t k = 0; k < problem->objectives; k++)
            front_point(work->front, i)[k] = cost_key(objectives[k]);
    }
}

bool evaluate_exactly(const struct island *island, struct front *front, struct error *error) {
    const struct pareto_problem *problem = island->problem;
    double *variables =
        calloc((size_t)team_size(island->team) * problem->variables + 1, sizeof(double));
    if (!variables)
        return out_of_memory(error);
    team_for(island->team, front->count, 16, evaluate_some,
             &(struct evaluation){problem, front, variables});
    free(variables);
    return true;
}

bool collect_final_front(struct machine *machine, const struct population *p, uint32_t count,
                         const struct island *island, struct front *front, struct error *error) {
    struct front members = empty_member_list(p);
    /* A knapsack's exact values may tell apart what single precision does not. */
    bool ok =
        list_members(machine, p, count, &members, error) &&
        (p->kind == PROBLEM_KNAPSACK || front_prune(&members, NO_BRAKE, error)) &&
        front_extend(front, members.count, error) &&
        fetch_rows(machine, p, &members, decode, &(struct decoding){island->problem, front}, error);
    if (ok)
        memcpy(front->points, members.points, members.count * point_size(front));
    ok = ok && (is_costly(p->kind) ||
                (evaluate_exactly(island, front, error) && front_prune(front, NO_BRAKE, error)));
    front_free(&members);
    return ok;
}
