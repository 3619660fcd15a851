#include "support/pareto_case.h"

#include "pareto/settings.h"

void rig_open(struct rig *rig, struct pareto_problem problem, struct pareto_settings settings,
              int device, uint32_t threads) {
    struct error error;
    *rig = (struct rig){.problem = problem};
    assert_ok(pareto_fill_defaults(&problem, &settings, &error), &error);
    rig->island = (struct island){&rig->problem,    settings,      .count = 1,
                                  .device = device, .memory = 4e9, .brake.deadline = INFINITY};
    assert_ok((rig->island.team = team_open(threads, NULL, &error)) != NULL, &error);
    rig->machine = device == NO_DEVICE ? cpu_machine_open(rig->island.team, &rig->cutoff, &error)
                                       : gpu_machine_open(device, &error);
    assert_ok(rig->machine &&
                  population_create(&rig->population, rig->machine, &rig->island, &error),
              &error);
}

void rig_close(struct rig *rig) {
    rig->machine->close(rig->machine);
    team_close(rig->island.team);
}

struct pareto_settings settings_for(enum pareto_method method, uint32_t population, uint64_t seed) {
    return (struct pareto_settings){method,
                                    seed,
                                    population,
                                    .generations = 12,
                                    .samples = method == PARETO_HYPE ? 1500 : 0,
                                    .time_limit = INFINITY};
}

struct pareto_problem benchmark_problem(enum benchmark benchmark, uint32_t objectives,
                                        uint32_t variables) {
    return (struct pareto_problem){PROBLEM_BENCHMARK, objectives, variables,
                                   .benchmark = benchmark};
}

struct pareto_problem dealt_problem(uint32_t objectives) {
    static const float lower[] = {-1, 0, 2}, upper[] = {1, 5, 2};
    return (struct pareto_problem){PROBLEM_CALLBACK, objectives, COUNT_OF(lower),
                                   .callback = {.lower = lower, .upper = upper}};
}

void deal_objectives(struct rig *rig, struct dice *dice, int64_t levels) {
    struct error error;
    size_t count = (size_t)rig->population.size * rig->population.objectives;
    float *objectives = test_calloc(count, sizeof *objectives);
    for (size_t i = 0; i < count; i++) /* some zeros come out negative */
        objectives[i] = (float)(roll(dice, 0, levels - 1) - 1) * (roll(dice, 0, 9) ? 1.0F : -1.0F) /
                        (float)levels;
    assert_ok(rig->machine->copy(rig->machine, rig->population.parts, objectives,
                                 count * sizeof *objectives, &error),
              &error);
    test_free(objectives);
}

void rig_generation(struct rig *rig, struct dice *dice, int64_t levels) {
    make_children(rig->machine, &rig->population);
    if (rig->problem.kind == PROBLEM_CALLBACK)
        deal_objectives(rig, dice, levels);
    select_survivors(rig->machine, &rig->population);
    rig->population.is_initial = false;
}

static uint32_t *fetch_words(struct rig *rig, const void *from, size_t size) {
    struct error error;
    uint32_t *words = calloc(size + sizeof *words, 1);
    assert_ok((words || out_of_memory(&error)) &&
                  rig->machine->copy(rig->machine, words, from, size, &error),
              &error);
    return words;
}

static bool arrays_agree(struct rig *first, struct rig *second, const char *name, const void *one,
                         const void *other, size_t size) {
    uint32_t *a = fetch_words(first, one, size), *b = fetch_words(second, other, size);
    size_t at = 0, count = divide_up(size, sizeof *a);
    while (at < count && a[at] == b[at])
        at++;
    if (at < count)
        print_error("%s differs at word %zu of %zu: %08x and %08x\n", name, at, count, a[at],
                    b[at]);
    free(a);
    free(b);
    return at == count;
}

#define COMPARE(field, count)                                                        \
    agree &= arrays_agree(first, second, #field, p->field, second->population.field, \
                          (size_t)(count) * sizeof *p->field)

/* In the order in which a generation writes them, so that the first to differ shows the fault. */
void assert_rigs_agree(struct rig *first, struct rig *second) {
    const struct population *p = &first->population;
    bool agree = true;
    COMPARE(parents, p->rows);
    agree &= arrays_agree(first, second, "genes", p->genes, second->population.genes,
                          (size_t)p->rows * p->row_words * sizeof(float));
    if (p->trials)
        COMPARE(trials, p->size * p->variables);
    COMPARE(parts, p->size * max_u32(p->objectives, p->benchmark.segment_count));
    COMPARE(points, p->rows * p->objectives);
    COMPARE(dominators, p->rows);
    COMPARE(units, p->rows * p->objectives);
    COMPARE(nearest, p->rows);
    COMPARE(crowd, p->direction_count);
    COMPARE(best, p->direction_count);
    COMPARE(shares, p->rows);
    COMPARE(keys, p->rows);
    COMPARE(places, p->rows);
    COMPARE(kept, p->rows);
    COMPARE(directions, p->direction_count * p->objectives);
    COMPARE(gaps, p->direction_count);
    COMPARE(order, p->rows);
    COMPARE(sample_weights, p->sample_count);
    COMPARE(fitness, p->rows);
    COMPARE(closeness, p->rows);
    if (!agree)
        fail_msg("%s on problem %d/%d: %u objectives, %u variables, population %u",
                 pareto_method_names[p->method], p->kind, p->benchmark.id, p->objectives,
                 p->variables, p->size);
}

struct input random_knapsack(struct dice *dice, uint32_t items, uint32_t objectives, uint32_t rows,
                             int64_t largest) {
    struct error error;
    struct input knapsack = {0};
    assert_ok(model_create_dense(&knapsack.model, items, rows, objectives, &error), &error);
    int64_t least = roll(dice, 0, 1) ? 0 : -largest / 3;
    for (uint32_t k = 0; k < objectives; k++)
        for (uint32_t item = 0; item < items; item++)
            knapsack.model.objectives[k].values[item] = roll(dice, least, largest);
    for (uint32_t row = 0; row < rows; row++) {
        struct row *constraint = &knapsack.model.rows[row];
        constraint->high = largest * items / 20 * roll(dice, 1, 8) + roll(dice, 0, largest);
        for (uint32_t item = 0; item < items; item++)
            constraint->coefficients[item] = roll(dice, 0, 30) ? roll(dice, 0, largest) : INT64_MAX;
    }
    return knapsack;
}

struct pareto_result solve_alone(const struct pareto_problem *problem,
                                 struct pareto_settings settings,
                                 struct hardware_options hardware) {
    struct comm comm = comm_alone();
    struct session session;
    session_open(&session, &comm, (struct session_options){hardware});
    struct pareto_result result;
    struct error error;
    assert_ok(pareto_solve(&session, problem, settings, clock_seconds(), &result, &error), &error);
    session_close(&session);
    return result;
}

void assert_fronts_equal(const struct front *first, const struct front *second) {
    assert_int_equal(first->count, second->count);
    assert_true(first->count > 0);
    assert_memory_equal(first->points, second->points,
                        first->count * first->objectives * sizeof *first->points);
    assert_memory_equal(first->solutions, second->solutions, first->count * first->solution_size);
}
