#include "methods/grasp/prepared.h"

#include "methods/grasp/iteration.h"
#include "presolve/presolve.h"

/* Keeps a copy of the counts if they are the first solution. */
static void offer_start(struct prepared_model *prepared, const int64_t *counts,
                        struct budget *budget) {
    const struct program *program = &prepared->reduction.program;
    if (!prepared->start && program_allows(program, counts) &&
        allocated(budget, NEW_ARRAY(prepared->start, program->size.items)))
        memcpy(prepared->start, counts, program->size.items * sizeof *counts);
}

/* Iteration 0 follows the relaxation with no noise. Failing that, as after an early stop, taking
 * nothing or everything may do. */
static void find_start(struct prepared_model *prepared, struct budget *budget) {
    const struct program *program = &prepared->reduction.program;
    struct experience nothing = {.effort = LEAST_EFFORT, .values = {NO_VALUE}};
    struct attempt attempt = {0};
    int64_t *zeros;
    if (!budget->stopped && grasp_iterate(&prepared->guide, &nothing, 0, 0, &attempt, budget))
        offer_start(prepared, attempt.point.counts, budget);
    point_close(&attempt.point);
    if (allocated(budget, NEW_ARRAY(zeros, program->size.items)))
        offer_start(prepared, zeros, budget);
    free(zeros);
    offer_start(prepared, program->upper, budget);
}

static bool make_guide(struct prepared_model *prepared, struct budget *budget) {
    struct reduction *reduction = &prepared->reduction;
    if (!(prepared->block =
              guide_create(&reduction->program, &prepared->bytes, &prepared->bound, budget)))
        return false;
    reduction->infeasible |= prepared->bound == NO_VALUE;
    program_free(&reduction->program);
    prepared->guide = guide_in(prepared->block);
    reduction->program = prepared->guide.program;
    return true;
}

bool prepare_model(struct prepared_model *prepared, const struct model *model, struct brake brake) {
    struct budget budget = {.limit = INT64_MAX, .brake = brake};
    struct reduction *reduction = &prepared->reduction;
    *prepared = (struct prepared_model){.bound = INT64_MAX};
    if (reduce_model(reduction, model, &budget) &&
        presolve(reduction, MODEL_PRESOLVE_WORK, &budget) &&
        (budget.stopped || make_guide(prepared, &budget)) && !reduction->infeasible)
        find_start(prepared, &budget);
    return !budget.out_of_memory;
}

void prepared_free(struct prepared_model *prepared) {
    if (prepared->block)
        prepared->reduction.program = (struct program){0};
    reduction_free(&prepared->reduction);
    free(prepared->block);
    free(prepared->start);
}

void prepared_delete(void *prepared) {
    prepared_free(prepared);
    free(prepared);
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

bool counts_of_solution(const struct reduction *reduction, const struct solution *solution,
                        int64_t *counts) {
    int64_t *all;
    if (!NEW_ARRAY(all, reduction->source_items))
        return false;
    for (uint32_t place = 0; place < solution->selection.count; place++)
        all[solution->selection.items[place]] = selection_count(&solution->selection, place);
    reduction_project(reduction, all, counts);
    free(all);
    return true;
}

bool begin_from_start(struct experience *experience, const struct prepared_model *prepared,
                      uint64_t effort, const struct solution *given) {
    const struct reduction *reduction = &prepared->reduction;
    experience_begin(experience, &reduction->program, effort, prepared->start);
    if (!given)
        return true;
    int64_t *counts;
    bool ok = NEW_ARRAY(counts, reduction->program.size.items) &&
              counts_of_solution(reduction, given, counts);
    if (ok && program_allows(&reduction->program, counts))
        experience_offer(experience, &reduction->program, counts);
    free(counts);
    return ok;
}
