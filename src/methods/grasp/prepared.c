#include "methods/grasp/prepared.h"

#include "methods/grasp/learning.h"
#include "presolve/presolve.h"

static int64_t greatest_value(const struct program *program) {
    int64_t value = program->constant;
    for (uint32_t item = 0; item < program->size.items; item++)
        value += max_i64(program->values[item], 0) * program->upper[item];
    return value;
}

/* The first iteration of any seed follows the relaxation with no noise. */
static void construct_start(struct prepared_model *prepared, struct budget *budget) {
    const struct program *program = &prepared->guide.program;
    struct grasp_memory nothing = {.values = {NO_VALUE}};
    struct attempt attempt;
    if (grasp_iterate(&prepared->guide, &nothing, 0, 0, &attempt, budget) &&
        attempt.point.broken_count == 0 &&
        allocated(budget, NEW_ARRAY(prepared->start, program->size.items)))
        memcpy(prepared->start, attempt.point.counts,
               program->size.items * sizeof *prepared->start);
    point_close(&attempt.point);
}

bool prepare_model(struct prepared_model *prepared, const struct model *model, struct brake brake) {
    struct budget budget = {.limit = INT64_MAX, .brake = brake};
    struct reduction *reduction = &prepared->reduction;
    *prepared = (struct prepared_model){0};
    if (!reduce_model(reduction, model, &budget) ||
        !presolve(reduction, MODEL_PRESOLVE_WORK, &budget))
        return false;
    int64_t relaxed = prepared->bound = greatest_value(&reduction->program);
    if (budget.stopped ||
        !(prepared->block = guide_create(&reduction->program, &prepared->bytes, &relaxed, &budget)))
        return !budget.out_of_memory;
    reduction->infeasible |= relaxed == INT64_MIN;
    program_free(&reduction->program);
    prepared->guide = guide_in(prepared->block);
    reduction->program = prepared->guide.program;
    if (!reduction->infeasible) {
        prepared->bound = min_i64(prepared->bound, relaxed);
        construct_start(prepared, &budget);
    }
    return !budget.out_of_memory;
}

void prepared_free(struct prepared_model *prepared) {
    if (prepared->block)
        prepared->reduction.program = (struct program){0};
    reduction_free(&prepared->reduction);
    free(prepared->block);
    free(prepared->start);
}

bool solution_of_counts(const struct reduction *reduction, const int64_t *counts,
                        struct solution *solution, struct error *error) {
    int64_t *expanded;
    if (!NEW_ARRAY(expanded, reduction->source_items))
        return out_of_memory(error);
    reduction_expand(reduction, counts, expanded);
    solution->value = program_value(&reduction->program, counts);
    solution->found =
        selection_from_counts(&solution->selection, expanded, reduction->source_items, error);
    free(expanded);
    return solution->found;
}

int64_t *counts_of_solution(const struct reduction *reduction, const struct solution *solution) {
    const struct selection *selection = &solution->selection;
    int64_t *all = NULL, *counts = NULL;
    bool ok =
        NEW_ARRAY(all, reduction->source_items) && NEW_ARRAY(counts, reduction->program.size.items);
    for (uint32_t place = 0; ok && place < selection->count; place++)
        all[selection->items[place]] = selection_count(selection, place);
    if (ok)
        reduction_project(reduction, all, counts);
    free(all);
    if (ok && program_allows(&reduction->program, counts))
        return counts;
    free(counts);
    return NULL;
}
