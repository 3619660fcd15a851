#include "pareto/evolve/final_front.h"

#include "pareto/benchmark.h"
#include "pareto/selections.h"

enum { WINDOW_BYTES = 1 << 22 };

/* In place of a solution each entry has the number of its row. Those rise. */
static bool list_members(struct machine *machine, const struct population *p, uint32_t count,
                         struct front *members, struct error *error) {
    uint32_t *order = calloc(count, sizeof *order);
    float *values = calloc(p->rows, sizeof *values);
    bool ok = ((order && values) || out_of_memory(error)) &&
              machine->copy(machine, order, p->order, count * sizeof *order, error) &&
              front_extend(members, count, error);
    for (uint32_t i = 0; ok && i < count; i++)
        *(uint32_t *)front_solution(members, i) = order[i];
    for (uint32_t k = 0; ok && k < p->objectives; k++) {
        ok = machine->copy(machine, values, p->row_points + (size_t)k * p->rows,
                           (order[count - 1] + 1) * sizeof *values, error);
        for (uint32_t i = 0; i < count; i++)
            front_point(members, i)[k] = cost_key(values[order[i]]);
    }
    free(order);
    free(values);
    return ok;
}

static void decode(const struct pareto_problem *problem, const void *row, void *solution) {
    if (problem->kind == PROBLEM_KNAPSACK) {
        uint32_t whole = problem->variables / 32, rest = problem->variables % 32;
        memcpy(solution, row, whole * sizeof(uint32_t));
        if (rest)
            ((uint32_t *)solution)[whole] = ((const uint32_t *)row)[whole] & ((1U << rest) - 1);
        return;
    }
    const struct callback *own = problem->kind == PROBLEM_CALLBACK ? &problem->callback : NULL;
    for (uint32_t at = 0; at < problem->variables; at++)
        ((float *)solution)[at] = gene_value(((const float *)row)[at], own ? own->lower[at] : 0,
                                             own ? own->upper[at] : benchmark_upper(problem, at));
}

/* Rows come over many at a time, since each copy from a card has a fixed cost. */
static bool fetch_solutions(struct machine *machine, const struct population *p,
                            const struct pareto_problem *problem, const struct front *members,
                            struct front *front, struct error *error) {
    size_t row_size = p->row_words * sizeof(float);
    uint32_t most = min_u32((uint32_t)(WINDOW_BYTES / row_size) + 1, p->rows), first = 0, end = 0;
    char *window = malloc(most * row_size);
    bool ok = window || out_of_memory(error);
    for (size_t i = 0; ok && i < members->count; i++) {
        uint32_t row = *(const uint32_t *)front_solution(members, i);
        if (row >= end) {
            first = row;
            end = min_u32(first + most, p->rows);
            ok =
                machine->copy(machine, window, genes_of(p, first), (end - first) * row_size, error);
        }
        if (ok)
            decode(problem, window + (row - first) * row_size, front_solution(front, i));
        memcpy(front_point(front, i), front_point(members, i), p->objectives * sizeof(int64_t));
    }
    free(window);
    return ok;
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

static bool evaluate_again(const struct island *island, struct front *front, struct error *error) {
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
    struct front members = empty_front(p->objectives, sizeof(uint32_t));
    /* A knapsack's exact values may tell apart what single precision does not. */
    bool ok = list_members(machine, p, count, &members, error) &&
              (p->kind == PROBLEM_KNAPSACK || front_prune(&members, NO_BRAKE, error)) &&
              front_extend(front, members.count, error) &&
              fetch_solutions(machine, p, island->problem, &members, front, error) &&
              (p->kind == PROBLEM_CALLBACK ||
               (evaluate_again(island, front, error) && front_prune(front, NO_BRAKE, error)));
    front_free(&members);
    return ok;
}
