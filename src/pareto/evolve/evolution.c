/* The host's side of the evolutionary methods. It starts cheap generations in batches, and takes a
 * costly one a turn at a time. */
#include "pareto/evolve/evolution.h"

#include "core/arrays.h"
#include "pareto/costly/spread.h"
#include "pareto/evolve/final_front.h"
#include "pareto/evolve/generation.h"
#include "pareto/evolve/newcomers.h"
#include "pareto/history.h"

#include <stddef.h>

static const double BATCH_SECONDS = 0.02;

/* A run that is stopped at once goes on so long for one costly solution to show. */
static const double FIRST_SOLUTION_SECONDS = 1;

/* A run that stops before its first generation ends has only random members. These limit how many
 * it makes and checks, so that it still stops promptly. */
enum { MOST_INITIAL_MEMBERS = 2000, VARIABLES_TO_CHECK = 5000000, VARIABLES_TO_MAKE = 1000000 };

static void close_evolution(void *state) {
    struct evolution *run = state;
    evaluator_close(run->evaluator);
    if (run->machine)
        run->machine->close(run->machine);
    free(run->newcomers.words);
    free(run->costs);
    free(run->batch_costs);
    free(run->batch_children);
}

static size_t cost_count(const struct population *p) {
    return (size_t)p->size * p->objectives;
}

static bool note_history(const struct evolution *run, struct error *error) {
    const struct island *island = run->island;
    struct front members = empty_member_list(&run->population);
    bool ok = list_members(run->machine, &run->population, run->members, &members, error) &&
              front_prune(&members, NO_BRAKE, error) &&
              record_generation(island->history, run->generations, &members, error);
    front_free(&members);
    return ok;
}

/* Only the machine knows how many generations it has finished. */
static bool read_progress(struct evolution *run, struct error *error) {
    struct generation_state state;
    if (!run->machine->copy(run->machine, &state, run->population.state,
                            offsetof(struct generation_state, candidates), error))
        return false;
    run->generations = max_u32(state.generation, 1) - 1;
    run->members = state.members.end;
    run->population.is_initial = state.generation == 0;
    return true;
}

/* After generations that may have been abandoned. */
static bool close_generations(struct evolution *run, struct error *error) {
    uint32_t before = run->generations;
    bool was_initial = run->population.is_initial;
    if (!read_progress(run, error))
        return false;
    if (run->generations == before && run->population.is_initial == was_initial)
        return true;
    run->newcomers.count = 0;
    if (run->costs)
        mark_unknown(run->costs, cost_count(&run->population));
    return !run->island->history || note_history(run, error);
}

/* A checkpoint needs the whole state, which selection changes as it goes. */
static void allow_cutoff(struct evolution *run) {
    run->cutoff.island = run->island->settings.is_saved ? NULL : run->island;
}

static bool run_one_generation(struct evolution *run, struct error *error) {
    if (!make_children_with(run->machine, &run->population, run->newcomers, error))
        return false;
    select_survivors(run->machine, &run->population);
    return close_generations(run, error);
}

static bool open_evolution(void *state, const struct island *island, struct error *error) {
    struct evolution *run = state;
    struct population *p = &run->population;
    bool costly = is_costly(island->problem->kind);
    *run = (struct evolution){island, .batch = 1};
    run->machine = island->device == NO_DEVICE ? cpu_machine_open(island->team, &run->cutoff, error)
                                               : gpu_machine_open(island->device, error);
    if (!run->machine || !population_create(p, run->machine, island, error) ||
        (costly && !(run->evaluator = open_island_evaluator(island, error))))
        return false;
    if (costly &&
        (!NEW_ARRAY(run->costs, cost_count(p)) || !NEW_ARRAY(run->batch_costs, cost_count(p)) ||
         !NEW_ARRAY(run->batch_children, p->size)))
        return out_of_memory(error);
    mark_unknown(run->costs, costly ? cost_count(p) : 0);
    if (island->saved.count > 0
            ? !restore_evolution(run, &island->saved, error) || !read_progress(run, error)
            : !encode_given(p, island->problem, &run->newcomers, error))
        return false;
    if (!costly || !p->is_initial) /* an evaluator is promised its first population */
        allow_cutoff(run);
    bool ok =
        costly || !p->is_initial || must_stop(island->brake) || run_one_generation(run, error);
    run->began = clock_seconds();
    return ok;
}

/* RVEA's penalty grows over the run, which without a last generation only the clock measures. */
static bool note_time(struct evolution *run, struct error *error) {
    double limit = run->island->brake.deadline - run->began;
    float used = (float)fmin((clock_seconds() - run->began) / limit, 1);
    return run->population.generation_cost > 0 ||
           run->machine->copy(run->machine, &run->population.state->time_used, &used, sizeof used,
                              error);
}

static void whole_generation(struct machine *machine, const struct population *p) {
    make_children(machine, p);
    select_survivors(machine, p);
}

static bool run_batch(struct evolution *run, uint32_t most, struct error *error) {
    uint32_t count = min_u32(run->batch, run->island->history ? 1 : most);
    double began = clock_seconds();
    if (!note_time(run, error))
        return false;
    if (run->newcomers.count > 0)
        return run_one_generation(run, error);
    if (!run->machine->repeat(run->machine, whole_generation, &run->population, count, error))
        return false;
    run->batch = (uint32_t)fmin(1 + count * BATCH_SECONDS / (clock_seconds() - began), 8.0 * count);
    return close_generations(run, error);
}

static uint32_t known_children(const struct evolution *run) {
    return count_known(run->costs, run->population.size, run->population.objectives);
}

static bool store_costs(const struct evolution *run, struct error *error) {
    return run->machine->copy(run->machine, run->population.parts, run->costs,
                              cost_count(&run->population) * sizeof *run->costs, error);
}

/* Children are bred alike every time, so those whose costs a checkpoint has kept are left out, and
 * the others move up. */
static bool gather_unknown(struct evolution *run, uint32_t *count, struct error *error) {
    const struct population *p = &run->population;
    size_t size = p->variables * sizeof *p->trials;
    for (size_t child = *count = 0; child < p->size; child++) {
        if (is_known(run->costs + child * p->objectives, p->objectives))
            continue;
        if (child != *count &&
            !run->machine->copy(run->machine, p->trials + (size_t)*count * p->variables,
                                p->trials + child * p->variables, size, error))
            return false;
        run->batch_children[(*count)++] = (uint32_t)child;
    }
    mark_unknown(run->batch_costs, cost_count(p));
    return true;
}

/* Reading the progress waits for the breeding. */
static enum batch_state begin_evaluation(struct evolution *run, struct error *error) {
    const struct population *p = &run->population;
    struct evaluation_batch batch = {.variables = p->trials,
                                     run->batch_costs,
                                     .generation = p->is_initial ? 0 : run->generations + 1};
    if (!make_children_with(run->machine, p, run->newcomers, error) || !read_progress(run, error))
        return BATCH_FAILED;
    if (!p->is_initial && must_stop(run->island->brake))
        return BATCH_UNDER_WAY;
    if (!gather_unknown(run, &batch.count, error))
        return BATCH_FAILED;
    if (batch.count == 0)
        return BATCH_DONE;
    run->is_evaluating = evaluator_begin(run->evaluator, batch, run->machine->on_device, error);
    return run->is_evaluating ? BATCH_UNDER_WAY : BATCH_FAILED;
}

static enum batch_state evaluate_for_a_turn(struct evolution *run, struct error *error) {
    size_t objectives = run->population.objectives;
    enum batch_state state = run->is_evaluating ? BATCH_UNDER_WAY : begin_evaluation(run, error);
    for (bool works = run->is_evaluating; works;) {
        state = run->evaluator->work(run->evaluator, clock_seconds() + TURN_SECONDS, error);
        for (size_t i = 0; i < run->evaluator->batch.count; i++)
            memcpy(run->costs + run->batch_children[i] * objectives,
                   run->batch_costs + i * objectives, objectives * sizeof *run->costs);
        works = state == BATCH_UNDER_WAY && run->population.is_initial &&
                clock_seconds() < run->began + FIRST_SOLUTION_SECONDS && known_children(run) == 0;
    }
    return state;
}

static bool run_turn(struct evolution *run, struct front_progress *progress, struct error *error) {
    const struct population *p = &run->population;
    enum batch_state state = evaluate_for_a_turn(run, error);
    if (state != BATCH_DONE || p->is_initial) {
        progress->evaluations = p->size;
        progress->evaluated = known_children(run);
    }
    if (state != BATCH_DONE)
        return goes_on(state, progress);
    run->is_evaluating = false;
    allow_cutoff(run);
    if (p->is_initial && must_stop(run->island->brake)) /* selection may lack its tables */
        return true;
    if (!store_costs(run, error) || !note_time(run, error))
        return false;
    select_survivors(run->machine, p);
    return close_generations(run, error);
}

static bool advance(void *state, struct front_progress *progress, struct error *error) {
    struct evolution *run = state;
    const struct island *island = run->island;
    uint32_t last = min_u32(island->settings.generations,
                            island->next_migration ? island->next_migration : UINT32_MAX);
    bool is_initial = run->population.is_initial;
    bool works =
        is_initial ? run->evaluator != NULL : run->generations < last && !must_stop(island->brake);
    progress->evaluated = progress->evaluations = 0;
    progress->is_initial = is_initial;
    if (works && !(run->evaluator ? run_turn(run, progress, error)
                                  : run_batch(run, last - run->generations, error)))
        return false;
    progress->generations = run->generations;
    if (run->generations >= island->settings.generations)
        progress->stop = PARETO_GENERATIONS;
    progress->points = run->members;
    return true;
}

static uint32_t initial_members_within(const struct population *p, uint32_t variables) {
    return min_u32(min_u32(p->size, MOST_INITIAL_MEMBERS), 1 + variables / (p->variables + 1));
}

/* Children that were not reached get the worst costs, and so lose to any that was. */
static bool keep_evaluated(struct evolution *run, struct population *few, struct error *error) {
    few->size = known_children(run) > 0 ? few->size : 0;
    evaluator_close(run->evaluator);
    run->evaluator = NULL;
    for (size_t child = 0; child < few->size; child++) {
        float *costs = run->costs + child * few->objectives;
        bool is_reached = is_known(costs, few->objectives);
        for (uint32_t k = 0; !is_reached && k < few->objectives; k++)
            costs[k] = LARGEST_OBJECTIVE;
    }
    return store_costs(run, error);
}

static bool make_few(struct evolution *run, struct population *few, struct error *error) {
    few->size = run->newcomers.count ? run->newcomers.count
                                     : initial_members_within(few, VARIABLES_TO_MAKE);
    few->has_children = run->newcomers.count > 0;
    return !few->has_children || make_children_with(run->machine, few, run->newcomers, error);
}

/* In place of a first population that was abandoned. */
static bool make_some_members(struct evolution *run, struct error *error) {
    struct population few = run->population;
    run->cutoff.island = NULL;
    run->cutoff.passed = false;
    if (!(run->costs ? keep_evaluated : make_few)(run, &few, error))
        return false;
    if ((run->members = few.size) > 0)
        score_initial_members(run->machine, &few);
    return true;
}

static bool collect(void *state, struct front *front, struct error *error) {
    struct evolution *run = state;
    if (run->population.is_initial && !make_some_members(run, error))
        return false;
    uint32_t members = run->members;
    if (run->generations == 0 && !run->costs && run->island->problem->given.count == 0)
        members = min_u32(members, initial_members_within(&run->population, VARIABLES_TO_CHECK));
    return members == 0 ||
           collect_final_front(run->machine, &run->population, members, run->island, front, error);
}

static bool emigrate(void *state, uint32_t turn, struct word_list *emigrants, struct error *error) {
    struct evolution *run = state;
    return pick_emigrants(run->machine, &run->population, run->members, turn, emigrants, error);
}

static bool immigrate(void *state, const void *immigrants, size_t size, struct error *error) {
    struct evolution *run = state;
    const struct population *p = &run->population;
    if (!gene_rows_create(&run->newcomers, p, (uint32_t)(size / row_size(p)), error))
        return false;
    memcpy(run->newcomers.words, immigrants, size);
    return true;
}

const struct front_search evolution_search = {
    sizeof(struct evolution), open_evolution, advance,  collect,
    close_evolution,          save_evolution, emigrate, immigrate};
