#include "methods/lp/relaxed.h"

#include "methods/lp/greedy.h"

#include <stdlib.h>
#include <string.h>

bool relaxed_solve(struct relaxed *relaxed, const struct instance *instance, struct brake brake,
                   struct error *error) {
    if (relaxed->solved)
        return true;
    struct matrix *matrix = &relaxed->matrix;
    relaxed->solved =
        matrix_create(matrix, instance, brake, error) &&
        (matrix->incomplete || relaxation_solve(&relaxed->relaxation, matrix, brake, error));
    if (!relaxed->solved)
        relaxed_free(relaxed);
    return relaxed->solved;
}

bool relaxed_start(const struct relaxed *relaxed, const struct instance *instance,
                   struct solution *start, int64_t *bound, struct error *error) {
    const struct matrix *matrix = &relaxed->matrix;
    int64_t unused;
    *bound = matrix->free_value + relaxed->relaxation.bound;
    if (matrix->incomplete || (matrix->items > 0 && relaxed->relaxation.value == 0))
        return greedy_solution(instance, start, matrix->incomplete ? bound : &unused, error);
    return matrix_solution(matrix, instance, relaxed->relaxation.taken, start, error);
}

bool relaxed_solution_with(const struct relaxed *relaxed, const struct instance *instance,
                           const uint32_t *items, const bool *flags, uint32_t count,
                           struct solution *solution, struct error *error) {
    bool *taken = malloc((size_t)relaxed->matrix.items + 1);
    if (!taken)
        return out_of_memory(error);
    memcpy(taken, relaxed->relaxation.taken, relaxed->matrix.items);
    for (uint32_t i = 0; i < count; i++)
        taken[items[i]] = flags[i];
    bool ok = matrix_solution(&relaxed->matrix, instance, taken, solution, error);
    free(taken);
    return ok;
}

void relaxed_free(struct relaxed *relaxed) {
    relaxation_free(&relaxed->relaxation);
    matrix_free(&relaxed->matrix);
}
