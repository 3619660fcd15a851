/* A chain with several closed classes ends in each with some chance. Those chances are a stationary
 * distribution too: of the chain in which each class is one state, that leads back to the start. */
#include "san/solvers/mixture.h"

#include "san/solvers/flows.h"

/* What the copies below take. Without room for them, only the power method is left. */
static const double COPY_BYTES_PER_EDGE = 60;

/* The classes come first, then the other states, then the restart. Returns how many there are. */
static uint32_t renumber(const struct san_chain *chain, const struct san_classes *classes,
                         uint32_t *numbers) {
    memset(numbers, 0xff, chain->count * sizeof *numbers);
    for (uint32_t number = 0; number < classes->count; number++)
        for (uint32_t i = classes->starts[number]; i < classes->starts[number + 1]; i++)
            numbers[classes->members[i]] = number;
    uint32_t count = classes->count;
    for (size_t state = 0; state < chain->count; state++)
        if (numbers[state] == NO_INDEX)
            numbers[state] = count++;
    return count + 1;
}

static bool build_restarting_chain(struct san_chain *restarting, const struct san_chain *chain,
                                   const struct san_classes *classes, const double *start,
                                   struct arena *arena) {
    uint32_t *numbers;
    if (!NEW_ARRAY(numbers, chain->count))
        return false;
    uint32_t restart = renumber(chain, classes, numbers) - 1;
    struct san_edges list = {0};
    struct san_edge edge;
    bool ok = true;
    for (uint32_t number = 0; ok && number < classes->count; number++)
        ok = san_add_edge(&list, number, restart, 1);
    for (uint32_t state = 0; ok && state < chain->count; state++) {
        ok = start[state] == 0 || san_add_edge(&list, restart, numbers[state], start[state]);
        for (struct san_edge_cursor cursor = san_moves_into(chain, state);
             ok && san_next_edge(chain, &cursor, &edge);)
            ok = numbers[edge.from] < classes->count ||
                 san_add_edge(&list, numbers[edge.from], numbers[state], edge.rate);
    }
    free(numbers);
    ok = ok && san_chain_from_edges(restarting, restart + 1, &list, arena);
    free(list.edges);
    return ok;
}

static bool spread_over_class(struct san_solver *solver, const struct san_chain *chain,
                              const uint32_t *members, size_t size, double chance, double *x) {
    if (size == 1) {
        x[*members] = chance;
        return true;
    }
    struct arena arena = {0};
    struct san_chain part;
    double *within = NULL;
    bool ok =
        (san_chain_part(&part, chain, members, size, &arena) && NEW_IN(&arena, within, size)) ||
        out_of_memory(solver->error);
    ok = ok && san_solve_class(solver, &part, NULL, size, within);
    for (size_t i = 0; ok && i < size; i++)
        x[members[i]] = chance * within[i];
    arena_free(&arena);
    return ok;
}

/* What is left outside the classes is below the floor. */
static bool drop_transient_states(const struct san_chain *chain, const struct san_classes *classes,
                                  double *x) {
    uint32_t *numbers;
    if (!NEW_ARRAY(numbers, chain->count))
        return false;
    renumber(chain, classes, numbers);
    for (size_t state = 0; state < chain->count; state++)
        x[state] = numbers[state] < classes->count ? x[state] : 0;
    free(numbers);
    return true;
}

bool san_solve_mixture(struct san_solver *solver, const struct san_chain *chain,
                       const struct san_classes *classes, double *x) {
    if (!san_is_sparse(chain) && COPY_BYTES_PER_EDGE * (double)chain->edge_count > solver->memory)
        return san_follow_start(solver, chain, x) &&
               (drop_transient_states(chain, classes, x) || out_of_memory(solver->error));
    struct arena arena = {0};
    struct san_chain restarting = {0};
    double *chances = NULL;
    bool ok = (build_restarting_chain(&restarting, chain, classes, x, &arena) &&
               NEW_ARRAY(chances, restarting.count)) ||
              out_of_memory(solver->error);
    ok = ok && san_solve_class(solver, &restarting, NULL, restarting.count, chances);
    arena_free(&arena);
    if (ok) {
        san_normalise(chances, classes->count);
        memset(x, 0, chain->count * sizeof *x);
    }
    for (uint32_t i = 0; ok && i < classes->count; i++)
        ok = spread_over_class(solver, chain, classes->members + classes->starts[i],
                               san_class_size(classes, i), chances[i], x);
    free(chances);
    return ok;
}
