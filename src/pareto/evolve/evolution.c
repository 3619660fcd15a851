/* The host's side of NSGA-III, MOEA/D, HypE and RVEA: it starts generations, in batches between
 * which the run can stop, and asks a caller's callback for objectives. */
#include "pareto/evolve/generation.h"
#include "pareto/evolve/harvest.h"

static const double BATCH_SECONDS = 0.02;

/* Sums of squares of objectives must stay well within double precision, and they within single. */
static const float LARGEST_OBJECTIVE = 1e30F;

struct evolution {
    const struct island *island;
    struct machine *machine;
    struct population population;
    uint32_t generations, batch;
    double began;
    float *trials, *objectives; /* the host's copies, for a callback */
};

static void close_evolution(void *state) {
    struct evolution *run = state;
    if (run->machine)
        run->machine->close(run->machine);
    free(run->trials);
    free(run->objectives);
    free(run);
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
                        at / p->objectives + 1, p->founding ? 0 : run->generations + 1);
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
                    p->founding ? 0 : run->generations + 1);
    return (callback->on_device ? machine->copy(machine, run->objectives, p->parts, size, error)
                                : machine->copy(machine, p->parts, run->objectives, size, error)) &&
           check_objectives(run, error);
}

static bool run_one(struct evolution *run, struct error *error) {
    make_children(run->machine, &run->population);
    if (run->population.kind == PROBLEM_CALLBACK && !call_back(run, error))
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

static bool count_members(struct evolution *run, size_t *count, struct error *error) {
    struct range members = {0};
    bool ok = run->machine->copy(run->machine, &members, &run->population.tally->members,
                                 sizeof members, error);
    *count = members.end;
    return ok;
}

static void *open_evolution(const struct island *island, struct error *error) {
    struct evolution *run = calloc(1, sizeof *run);
    if (!run) {
        out_of_memory(error);
        return NULL;
    }
    *run = (struct evolution){island, .batch = 1};
    run->machine = island->device == NO_DEVICE ? cpu_machine_open(island->team, error)
                                               : gpu_machine_open(island->device, error);
    size_t members;
    if (!run->machine || !population_create(&run->population, run->machine, island, error) ||
        (island->problem->kind == PROBLEM_CALLBACK && !make_callback_room(run, error)) ||
        !run_one(run, error) || !count_members(run, &members, error)) {
        close_evolution(run);
        return NULL;
    }
    run->population.founding = false;
    run->began = clock_seconds();
    return run;
}

static void whole_generation(struct machine *machine, const struct population *p) {
    make_children(machine, p);
    select_survivors(machine, p);
}

/* RVEA's penalty grows over the run, which without a last generation only the clock measures. */
static bool note_time(struct evolution *run, double now, struct error *error) {
    float used = (float)fmin((now - run->began) / (run->island->brake.deadline - run->began), 1);
    return run->population.generation_cost > 0 ||
           run->machine->copy(run->machine, &run->population.tally->time_used, &used, sizeof used,
                              error);
}

static bool run_batch(struct evolution *run, struct error *error) {
    uint32_t count = min_u32(run->batch, run->island->settings.generations - run->generations);
    bool calls = run->population.kind == PROBLEM_CALLBACK;
    double began = clock_seconds();
    if (!note_time(run, began, error) ||
        !(calls ? run_one(run, error)
                : run->machine->repeat(run->machine, whole_generation, &run->population, count,
                                       error)))
        return false;
    run->generations += count;
    if (!calls)
        run->batch =
            (uint32_t)fmin(1 + count * BATCH_SECONDS / (clock_seconds() - began), 8.0 * count);
    return true;
}

static bool advance(void *state, struct standing *standing, struct error *error) {
    struct evolution *run = state;
    if (!must_stop(run->island->brake) && !run_batch(run, error))
        return false;
    standing->generations = run->generations;
    if (run->generations == run->island->settings.generations)
        standing->stop = PARETO_GENERATIONS;
    return count_members(run, &standing->points, error);
}

static bool collect(void *state, struct front *front, struct error *error) {
    struct evolution *run = state;
    return harvest(run->machine, &run->population, run->island, front, error);
}

const struct search evolution_search = {open_evolution, advance, collect, close_evolution};
