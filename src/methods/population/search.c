#include "methods/population/search.h"

#include "core/check.h"
#include "methods/grasp/prepared.h"
#include "methods/population/cpu.h"
#include "presolve/linear_form.h"
#include "presolve/reduced_pairs.h"

void *new_plan(struct population_draft *draft, const void *head, size_t head_size, size_t size) {
    draft->plan = calloc(1, size);
    if (!allocated(draft->budget, draft->plan))
        return NULL;
    memcpy(draft->plan, head, head_size);
    draft->plan->size = size;
    return draft->plan;
}

static void free_own_parts(struct population_state *population) {
    reduction_free(&population->unpaired);
    decisions_free(&population->decisions);
    free(population->plan);
    free(population);
}

void population_close(void *state) {
    struct population_state *population = state;
    prepared_delete(population->prepared);
    free_own_parts(population);
}

/* Presolve would judge items without their pairs, so a model that has them is only reduced. */
static bool draft_plan(struct population_state *population, const struct search *search,
                       const struct population_method *method, struct population_draft *draft) {
    const struct linear_form *form = search->linear_form;
    population->reduction = form ? &population->unpaired : &population->prepared->reduction;
    draft->program = &population->reduction->program;
    draft->guide = form ? NULL : &population->prepared->guide;
    bool ok = (!form || reduce_with_pairs(&population->unpaired, &draft->pairs, form->source,
                                          draft->budget)) &&
              !population->reduction->infeasible && draft->program->size.items > 0 &&
              method->make_plan(draft);
    free(draft->pairs.at);
    population->decisions = draft->decisions;
    population->plan = draft->plan;
    return ok;
}

bool population_take_over(struct search *search, const struct population_method *method,
                          struct brake brake, struct error *error) {
    struct population_state *population = calloc(1, sizeof *population);
    if (!population)
        return out_of_memory(error);
    struct budget budget = {.limit = INT64_MAX, .brake = brake};
    struct population_draft draft = {.budget = &budget};
    population->prepared = search->state;
    population->trial = method->trial;
    if (!draft_plan(population, search, method, &draft) || budget.out_of_memory) {
        free_own_parts(population);
        return !budget.out_of_memory || out_of_memory(error);
    }
    draft.plan->seed = search->seed;
    search->method = method->method;
    search->state = population;
    search->learnt_words = MOST_ELITES_KEPT * elite_size(draft.plan->decisions) / sizeof(uint64_t);
    search->job = (struct job){.iteration_seconds = draft.iteration_seconds,
                               .outcome_words = search->learnt_words,
                               .plan_size = draft.plan->size,
                               .plan = draft.plan};
    return true;
}

/* From the source of the linear form to that form. */
static bool linearise(const struct search *search, struct solution *solution, struct error *error) {
    struct selection source = solution->selection;
    solution->selection = (struct selection){0};
    bool ok = linear_from_source(search->linear_form, &source, &solution->selection, error) &&
              selection_value(&search->model->objectives[0], &solution->selection, &solution->value,
                              error);
    selection_free(&source);
    return ok;
}

/* It finds none if the choices break a rule. */
static bool solution_of_choices(const struct search *search, const uint16_t *choices,
                                struct solution *solution, struct error *error) {
    const struct population_state *population = search->state;
    const struct decisions *decisions = &population->decisions;
    struct arena arena = {0};
    int64_t *counts;
    uint16_t *again;
    bool ok =
        (NEW_IN(&arena, counts, decisions->items) && NEW_IN(&arena, again, decisions->count)) ||
        out_of_memory(error);
    if (ok) {
        counts_of_choices(decisions, choices, counts);
        choices_of_counts(decisions, counts, again);
        ok = distance(choices, again, decisions->count) > 0 ||
             !program_allows(&population->reduction->program, counts) ||
             (solution_of_counts(population->reduction, counts, solution, error) &&
              (!search->linear_form || linearise(search, solution, error)));
    }
    arena_free(&arena);
    return ok;
}

bool value_of_choices(const struct search *search, const uint16_t *choices, int64_t *value) {
    struct solution solution = {0};
    bool ok = solution_of_choices(search, choices, &solution, &(struct error){0});
    *value = ok && solution.found ? solution.value : NO_SOLUTION;
    solution_free(&solution);
    return ok;
}

bool choices_of_solution(const struct search *search, const struct solution *solution,
                         uint16_t *choices) {
    const struct population_state *population = search->state;
    struct solution source = *solution;
    int64_t *counts;
    if (search->linear_form)
        linear_to_source(search->linear_form, &source.selection);
    bool ok = NEW_ARRAY(counts, population->decisions.items) &&
              counts_of_solution(population->reduction, &source, counts);
    if (ok)
        choices_of_counts(&population->decisions, counts, choices);
    free(counts);
    return ok;
}

bool population_replay(const struct search *search, const struct epoch *epoch, uint64_t iteration,
                       struct solution *solution, struct error *error) {
    const struct population_state *population = search->state;
    struct trial_runner *runner = trial_runner_open(&search->job, population->trial, error);
    if (!runner)
        return false;
    struct trial_result result = run_trial(runner, epoch, iteration);
    bool ok = (!holds_solution(result.value) ||
               solution_of_choices(search, choices_of(runner->finding), solution, error)) &&
              (solution->found ||
               FAIL(error, ERROR_RUN, "internal error: the best iteration gives no solution"));
    trial_runner_close(runner);
    return ok;
}
