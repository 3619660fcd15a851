/* What a run keeps when it is stopped half-way through some work. */
#include "pareto/evolve/final_front.h"
#include "pareto/selections.h"
#include "support/pareto_case.h"

static struct error error;

static struct front front_of(struct rig *rig) {
    struct front front = empty_front(rig->problem.objectives, solution_size(&rig->problem));
    assert_true(collect_final_front(rig->machine, &rig->population,
                                    rig->population.state->members.end, &rig->island, &front,
                                    &error));
    return front;
}

static struct {
    void (*for_each)(struct machine *, const struct population *, enum step, uint32_t);
    struct cutoff *cutoff;
    int steps_left;
} countdown;

/* The step at which the count runs out gets half done. */
static void count_down(struct machine *machine, const struct population *p, enum step step,
                       uint32_t count) {
    bool last = countdown.steps_left-- == 0;
    countdown.for_each(machine, p, step, last ? count / 2 : count);
    if (last)
        countdown.cutoff->passed = true;
}

static bool cut_off_at(struct pareto_problem problem, enum pareto_method method, int step) {
    struct rig rig;
    rig_open(&rig, problem, settings_for(method, 40, 1), NO_DEVICE, 1);
    for (int generation = 0; generation < 3; generation++)
        rig_generation(&rig, NULL, 0);
    struct front before = front_of(&rig);
    countdown.for_each = rig.machine->for_each;
    countdown.cutoff = &rig.cutoff;
    countdown.steps_left = step;
    rig.machine->for_each = count_down;
    rig_generation(&rig, NULL, 0);
    struct front after = front_of(&rig);
    bool cut = rig.cutoff.passed;
    assert_true(rig.population.state->generation == (cut ? 3 : 4) || method == PARETO_HYPE);
    if (rig.population.state->generation == 3) /* HypE has steps after the last change of members */
        assert_fronts_equal(&before, &after);
    front_free(&before);
    front_free(&after);
    rig_close(&rig);
    return cut;
}

static void an_abandoned_generation_leaves_the_members_as_they_were(void **state) {
    (void)state;
    struct dice dice = {1};
    struct input knapsack = random_knapsack(&dice, 70, 3, 2, 100);
    struct pareto_problem problems[] = {benchmark_problem(DTLZ2, 3, 12),
                                        knapsack_problem(&knapsack)};
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        for (enum pareto_method method = PARETO_NSGA3; method <= PARETO_RVEA; method++) {
            int step = 0;
            while (cut_off_at(problems[i], method, step))
                step++;
            assert_true(step >= 5);
        }
    }
    input_free(&knapsack);
}

/* The solve checks the front itself. */
static void a_run_with_no_time_still_packs_something(void **state) {
    (void)state;
    struct dice dice = {2};
    for (uint32_t rows = 1; rows <= 3; rows++) {
        struct input knapsack = random_knapsack(&dice, 500, 2, rows, 1000);
        struct pareto_problem problem = knapsack_problem(&knapsack);
        for (enum pareto_method method = PARETO_GRASP; method <= PARETO_RVEA; method++) {
            struct pareto_settings settings = settings_for(method, 50, 1);
            settings.time_limit = 0;
            struct pareto_result result = solve_alone(
                &problem, settings, (struct hardware_options){BACKEND_THREADS, .threads = 2});
            assert_true(result.stop == PARETO_TIME && result.generations == 0);
            assert_true(front_point(&result.front, 0)[0] > 0);
            pareto_result_free(&result);
        }
        input_free(&knapsack);
    }
}

static void the_default_limit_starts_after_reading(void **state) {
    (void)state;
    struct dice dice = {3};
    struct input knapsack = random_knapsack(&dice, 10, 2, 1, 100);
    struct pareto_problem problem = knapsack_problem(&knapsack);
    struct pareto_settings settings = {PARETO_GRASP, .time_limit = INFINITY};
    struct comm comm = comm_alone();
    struct session session;
    session_open(&session, &comm, (struct session_options){{BACKEND_SERIAL}});
    struct pareto_result result;
    assert_true(pareto_solve(&session, &problem, settings, clock_seconds() - 60, &result, &error));
    session_close(&session);
    assert_int_equal(result.stop, PARETO_PROOF);
    pareto_result_free(&result);
    input_free(&knapsack);
}

static int fail_at_once(size_t count, const float *variables, float *objectives, void *calls) {
    (void)count;
    *objectives = *variables;
    return ++*(int *)calls;
}

/* A search that fails to open on a card is opened again on the CPU. */
static void opening_calls_no_evaluator(void **state) {
    (void)state;
    int calls = 0;
    struct rig rig;
    struct pareto_problem problem = dealt_problem(2);
    problem.callback.evaluate = fail_at_once;
    problem.callback.context = &calls;
    rig_open(&rig, problem, settings_for(PARETO_NSGA3, 10, 1), NO_DEVICE, 1);
    void *search = calloc(1, evolution_search.state_size);
    assert_true(search && evolution_search.open(search, &rig.island, &error));
    assert_true(search && calls == 0);
    assert_false(evolution_search.advance(search, &(struct front_progress){0}, &error));
    assert_int_equal(calls, 1);
    evolution_search.close(search);
    free(search);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_abandoned_generation_leaves_the_members_as_they_were),
        cmocka_unit_test(a_run_with_no_time_still_packs_something),
        cmocka_unit_test(the_default_limit_starts_after_reading),
        cmocka_unit_test(opening_calls_no_evaluator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
