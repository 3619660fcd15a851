#include "methods/lp/matrix.h"

#include <stdlib.h>
#include <string.h>

/* Marks in `useful` the items that are worth something and fit alone. */
static void mark_useful(const struct instance *instance, bool *useful) {
    for (uint32_t i = 0; i < instance->items; i++)
        useful[i] = instance->values[i] > 0;
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        for (uint32_t i = 0; i < instance->items; i++)
            useful[i] &=
                instance->constraints[row].weights[i] <= instance->constraints[row].capacity;
}

static uint32_t list_binding(const struct instance *instance, const bool *useful,
                             const struct constraint **binding) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        int64_t total = 0;
        for (uint32_t i = 0; i < instance->items; i++)
            total += useful[i] ? instance->constraints[row].weights[i] : 0;
        if (total > instance->constraints[row].capacity)
            binding[count++] = &instance->constraints[row];
    }
    return count;
}

bool matrix_create(struct matrix *matrix, const struct instance *instance, struct brake brake,
                   struct error *error) {
    size_t room = (size_t)instance->items + 1;
    *matrix = (struct matrix){
        .values = calloc(room, sizeof *matrix->values),
        .weights = calloc(room * instance->constraint_count, sizeof *matrix->weights),
        .origins = calloc(room, sizeof *matrix->origins),
        .always = calloc(room, sizeof *matrix->always)};
    if (!matrix->values || !matrix->weights || !matrix->origins || !matrix->always) {
        matrix_free(matrix);
        return out_of_memory(error);
    }
    const struct constraint *binding[MAX_CONSTRAINTS];
    if ((matrix->incomplete = must_stop_before(brake, instance->items)))
        return true;
    mark_useful(instance, matrix->always);
    matrix->rows = list_binding(instance, matrix->always, binding);
    for (uint32_t row = 0; row < matrix->rows; row++)
        matrix->capacities[row] = binding[row]->capacity;
    for (uint32_t i = 0; i < instance->items; i++) {
        if ((matrix->incomplete = must_stop_at(brake, i)))
            break;
        if (!matrix->always[i])
            continue;
        int64_t *weights = matrix->weights + (size_t)matrix->items * matrix->rows;
        for (uint32_t row = 0; row < matrix->rows; row++) {
            weights[row] = binding[row]->weights[i];
            matrix->always[i] &= weights[row] == 0;
        }
        if (matrix->always[i]) {
            matrix->free_value += instance->values[i];
        } else {
            matrix->values[matrix->items] = instance->values[i];
            matrix->origins[matrix->items++] = i;
        }
    }
    return true;
}

void matrix_free(struct matrix *matrix) {
    free(matrix->values);
    free(matrix->weights);
    free(matrix->origins);
    free(matrix->always);
    *matrix = (struct matrix){0};
}

bool matrix_solution(const struct matrix *matrix, const struct instance *instance,
                     const bool *taken, struct solution *solution, struct error *error) {
    bool *flags = malloc((size_t)instance->items + 1);
    if (!flags)
        return out_of_memory(error);
    memcpy(flags, matrix->always, instance->items);
    solution->value = matrix->free_value;
    for (uint32_t i = 0; i < matrix->items; i++) {
        flags[matrix->origins[i]] = taken[i];
        solution->value += taken[i] ? matrix->values[i] : 0;
    }
    solution->found = selection_from_flags(&solution->selection, flags, instance->items, error);
    free(flags);
    return solution->found;
}

bool *matrix_flags(const struct matrix *matrix, const struct selection *selection) {
    bool *taken = calloc((size_t)matrix->items + 1, sizeof *taken);
    for (uint32_t i = 0, next = 0; taken && i < matrix->items; i++) {
        while (next < selection->count && selection->items[next] < matrix->origins[i])
            next++;
        taken[i] = next < selection->count && selection->items[next] == matrix->origins[i];
    }
    return taken;
}

static int higher_score_first(const void *left, const void *right, void *context) {
    const double *scores = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return scores[a] != scores[b] ? (scores[a] < scores[b] ? 1 : -1) : (a > b) - (a < b);
}

void sort_by_score(uint32_t *items, size_t count, const double *scores) {
    qsort_r(items, count, sizeof *items, higher_score_first, (void *)scores);
}
