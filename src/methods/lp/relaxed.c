#include "methods/lp/relaxed.h"

#include "methods/lp/greedy.h"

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

void relaxed_free(struct relaxed *relaxed) {
    relaxation_free(&relaxed->relaxation);
    matrix_free(&relaxed->matrix);
}
