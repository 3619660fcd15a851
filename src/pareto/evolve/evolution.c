/* The host's side of NSGA-III, MOEA/D, HypE and RVEA: it starts generations in batches, and asks a
 * caller's callback for objectives. */
#include "pareto/evolve/cutoff.h"
#include "pareto/evolve/final_front.h"
#include "pareto/evolve/generation.h"

#include <stddef.h>

static const double BATCH_SECONDS = 0.02;

/* A run that stops before its first generation ends has only random members. These limit how many
 * it makes and checks, so that it still stops promptly. */
enum { MOST_INITIAL_MEMBERS = 2000, VARIABLES_TO_CHECK = 5000000, VARIABLES_TO_MAKE = 1000000 };

/* Sums of squares of objectives must stay well within double precision, and they within single. */
static const float LARGEST_OBJECTIVE = 1e30F;

struct evolution {
    const struct island *island;
    struct machine *machine;
    struct population population;
    struct cutoff cutoff;
    uint32_t generations, members, batch;
    double began;
    float *trials, *objectives; /* the host's copies, for a callback */
};

static void close_evolution(void *state) {
    struct evolution *run = state;
    if (run->machine)
        run->machine->close(run->machine);
    free(run->trials);
    free(run->objectives);
}

static bool check_objectives(const struct evolution *run, struct error *error) {
    const struct population *p = &run->population;
    for (size_t at = 0; at < (size_t)p->size * p->objectives; at++) {
        float x = run->objectives[at];
        if (!(fabsf(x) <= LARGEST_OBJECTIVE))
            return FAIL(error, ERROR_INPUT,
                        "the callback gave %s for objective %zu of solution %zu in generation %u; "
                        "every objective must be set to a number within 1e30 of 0",
                        isnan(x) ? "NaN" : "too large a number", at % p->objectives + 1,
                        at / p->objectives + 1, p->is_initial ? 0 : run->generations + 1);
    }
    return true;
}

/* Objectives start as NaN, so that one which the callback skips is caught. */
static bool call_back(struct evolution *run, struct error *error) {
    const struct callback *callback = &run->island->problem->callback;
    const struct population *p = &run->population;
    struct machine *machine = run->machine;
    size_t size = (size_t)p->size * p->objectives * sizeof(float);
    memset(run->objectives, 0xFF, size);
    if (callback->on_device
            ? !machine->copy(machine, p->parts, run->objectives, size, error)
            : run->trials && !machine->copy(machine, run->trials, p->trials,
                                            (size_t)p->size * p->variables * sizeof(float), error))
        return false;
    int status =
        callback->evaluate(p->size, run->trials ? run->trials : p->trials,
                           callback->on_device ? p->parts : run->objectives, callback->context);
    if (status != 0)
        return FAIL(error, ERROR_RUN, "the callback failed with status %d in generation %u", status,
                    p->is_initial ? 0 : run->generations + 1);
    return (callback->on_device ? machine->copy(machine, run->objectives, p->parts, size, error)
                                : machine->copy(machine, p->parts, run->objectives, size, error)) &&
           check_objectives(run, error);
}

static bool run_with_callback(struct evolution *run, struct error *error) {
    make_children(run->machine, &run->population);
    if (must_stop(run->island->brake))
        return true;
    if (!call_back(run, error))
        return false;
    select_survivors(run->machine, &run->population);
    return true;
}

static bool make_callback_room(struct evolution *run, struct error *error) {
    const struct population *p = &run->population;
    bool copies = run->machine->on_device && !run->island->problem->callback.on_device;
    run->objectives = calloc((size_t)p->size * p->objectives, sizeof(float));
    run->trials = copies ? calloc((size_t)p->size * p->variables, sizeof(float)) : NULL;
    return (run->objectives && (run->trials || !copies)) || out_of_memory(error);
}

static void whole_generation(struct machine *machine, const struct population *p) {
    make_children(machine, p);
    select_survivors(machine, p);
}

/* Only the machine knows how many of a batch's generations it finished. */
static bool read_progress(struct evolution *run, struct error *error) {
    struct generation_state state;
    if (!run->machine->copy(run->machine, &state, run->population.state,
                            offsetof(struct generation_state, candidates), error))
        return false;
    run->generations = max_u32(state.generation, 1) - 1;
    run->members = state.members.end;
    return true;
}

static uint32_t initial_members_within(const struct population *p, uint32_t variables) {
    if (p->kind == PROBLEM_CALLBACK) /* their evaluation has been paid for */
        return p->size;
    return min_u32(min_u32(p->size, MOST_INITIAL_MEMBERS), 1 + variables / (p->variables + 1));
}

/* An evaluator is promised a whole population, so its first children are never cut off. */
static bool make_initial_population(struct evolution *run, struct error *error) {
    struct population *p = &run->population;
    bool calls = p->kind == PROBLEM_CALLBACK;
    if (calls) {
        make_children(run->machine, p);
        if (!call_back(run, error))
            return false;
    }
    run->cutoff.island = run->island;
    if (!must_stop(run->island->brake))
        (calls ? select_survivors : whole_generation)(run->machine, p);
    if (!read_progress(run, error))
        return false;
    if (run->members == 0) {
        struct population few = *p;
        run->members = few.size = initial_members_within(p, VARIABLES_TO_MAKE);
        run->cutoff.island = NULL;
        run->cutoff.passed = false;
        score_initial_members(run->machine, &few);
    }
    p->is_initial = false;
    run->began = clock_seconds();
    return true;
}

static bool open_evolution(void *state, const struct island *island, struct error *error) {
    struct evolution *run = state;
    *run = (struct evolution){island, .batch = 1};
    run->machine = island->device == NO_DEVICE ? cpu_machine_open(island->team, &run->cutoff, error)
                                               : gpu_machine_open(island->device, error);
    return run->machine && population_create(&run->population, run->machine, island, error) &&
           (island->problem->kind == PROBLEM_CALLBACK ? make_callback_room
                                                      : make_initial_population)(run, error);
}

/* RVEA's penalty grows over the run, which without a last generation only the clock measures. */
static bool note_time(struct evolution *run, double now, struct error *error) {
    float used = (float)fmin((now - run->began) / (run->island->brake.deadline - run->began), 1);
    return run->population.generation_cost > 0 ||
           run->machine->copy(run->machine, &run->population.state->time_used, &used, sizeof used,
                              error);
}

static bool run_batch(struct evolution *run, struct error *error) {
    uint32_t count = min_u32(run->batch, run->island->settings.generations - run->generations);
    bool calls = run->population.kind == PROBLEM_CALLBACK;
    double began = clock_seconds();
    if (!note_time(run, began, error) ||
        !(calls ? run_with_callback(run, error)
                : run->machine->repeat(run->machine, whole_generation, &run->population, count,
                                       error)))
        return false;
    if (!calls)
        run->batch =
            (uint32_t)fmin(1 + count * BATCH_SECONDS / (clock_seconds() - began), 8.0 * count);
    return read_progress(run, error);
}

static bool advance(void *state, struct front_progress *progress, struct error *error) {
    struct evolution *run = state;
    if ((run->population.is_initial && !make_initial_population(run, error)) ||
        (!must_stop(run->island->brake) && !run_batch(run, error)))
        return false;
    progress->generations = run->generations;
    if (run->generations == run->island->settings.generations)
        progress->stop = PARETO_GENERATIONS;
    progress->points = run->members;
    return true;
}

static bool collect(void *state, struct front *front, struct error *error) {
    struct evolution *run = state;
    uint32_t members = run->members;
    if (run->generations == 0)
        members = min_u32(members, initial_members_within(&run->population, VARIABLES_TO_CHECK));
    return collect_final_front(run->machine, &run->population, members, run->island, front, error);
}

const struct front_search evolution_search = {sizeof(struct evolution), open_evolution, advance,
                                              collect, close_evolution};
