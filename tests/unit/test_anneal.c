#include "core/cpu.h"
#include "methods/anneal/iteration.h"
#include "support/anneal_case.h"

#include <stdlib.h>

enum { CASES = 66, ROUND = 16 /* iterations, which try every recipe */ };

/* Counts the iterations that beat the start, as the others show little. */
static unsigned assert_as_the_oracle(anneal_function *iterate, const struct anneal_plan *plan,
                                     uint64_t iteration) {
    bool expected[MAX_CORE_ITEMS], found[MAX_CORE_ITEMS];
    int64_t value = anneal_oracle(plan, iteration, expected);
    assert_int_equal(iterate(plan, iteration, NULL), value);
    assert_int_equal(iterate(plan, iteration, found), value);
    for (uint32_t item = 1; value > plan->start_value && item < core_of(plan, iteration)->count;
         item++)
        assert_int_equal(found[item], expected[item]);
    return value > plan->start_value;
}

static void every_variant_is_the_plain_algorithm(void **state) {
    anneal_function *functions[] = {anneal_iteration_portable, FASTEST(anneal_iteration)};
    unsigned improved = 0;
    for (uint64_t number = 0; number < CASES; number++) {
        struct anneal_case *sample = anneal_case_open(number);
        for (uint64_t i = 0; i < ROUND; i++)
            improved += assert_as_the_oracle(functions[(i + number / 2) % 2], sample->plan,
                                             (number << 31) + i);
        anneal_case_close(sample);
    }
    assert_in_range(improved, 150, CASES * ROUND);
}

static void a_long_run_is_the_plain_algorithm(void **state) {
    struct dice dice = {5};
    unsigned improved = 0;
    for (uint64_t i = 0; i < ROUND; i++) {
        struct anneal_case *sample = anneal_case_of(random_matrix(&dice, 90, 6), 1, 300);
        improved += assert_as_the_oracle(anneal_iteration_portable, sample->plan, i);
        anneal_case_close(sample);
    }
    assert_in_range(improved, ROUND / 2, ROUND);
}

/* The best of a span by the CPU's back end, whose replay must be sound and worth as much. */
static int64_t checked_best(const struct anneal_case *sample, struct span span) {
    const struct search *search = &sample->search;
    const struct backend *cpu = search->method->cpu;
    struct error error;
    uint64_t width;
    struct outcome outcome = {no_best(), 0};
    void *runner = cpu->open(&search->job, (struct launch){0}, &width, &error);
    assert_true(runner && cpu->run(runner, &(struct task){.span = span}, &outcome, &error));
    cpu->close(runner);
    struct solution solution = {0};
    assert_true(search->method->replay(search, NULL, outcome.best.iteration, &solution, &error));
    assert_int_equal(solution.value, outcome.best.score);
    int128 value = 0;
    for (uint32_t i = 0; i < solution.selection.count; i++)
        value += sample->instance.values[solution.selection.items[i]];
    for (uint32_t row = 0; row < sample->instance.constraint_count; row++) {
        const struct constraint *constraint = &sample->instance.constraints[row];
        int128 weight = 0;
        for (uint32_t i = 0; i < solution.selection.count; i++)
            weight += constraint->weights[solution.selection.items[i]];
        assert_true(weight <= constraint->capacity);
    }
    assert_true(value == solution.value && value >= search->start.value && value <= search->bound);
    solution_free(&solution);
    return outcome.best.score;
}

static void every_iteration_replays_to_a_solution_of_its_value(void **state) {
    for (uint64_t number = 1000; number < 1000 + CASES; number++) {
        struct anneal_case *sample = anneal_case_open(number);
        for (uint64_t i = 0; i < ROUND; i++)
            checked_best(sample, (struct span){i, i + 1});
        anneal_case_close(sample);
    }
}

static void small_instances_end_at_the_optimum(void **state) {
    struct dice dice = {1};
    unsigned poor_starts = 0;
    for (unsigned round = 0; round < 220; round++) {
        uint32_t items = (uint32_t)roll(&dice, 0, 13);
        struct instance instance = round % 2
                                       ? random_instance(&dice, round / 2 % SHAPE_COUNT, items)
                                       : random_matrix(&dice, items, (uint32_t)roll(&dice, 2, 6));
        struct anneal_case *sample = anneal_case_of(instance, round, 32);
        int64_t optimum = brute_force(&instance);
        assert_int_equal(checked_best(sample, (struct span){0, 4 * ROUND}), optimum);
        poor_starts += sample->search.start.value < optimum;
        anneal_case_close(sample);
    }
    assert_in_range(poor_starts, 30, 220);
}

/* The scaled loads cannot tell the pair that fits exactly from the dearer ones that are 1 over. */
static void one_unit_in_63_bits_decides_what_fits(void **state) {
    const int64_t half = (int64_t)1 << 60;
    const int64_t values[] = {110, 70, 70, 72, 73};
    const int64_t weights[] = {half / 2 * 3, half, half, half + 1, half + 1};
    struct instance instance;
    struct error error;
    instance = blank_instance(COUNT_OF(values), 1);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        instance.values[i] = values[i], instance.constraints[0].weights[i] = weights[i];
    instance.constraints[0].capacity = 2 * half;
    struct anneal_case *sample = anneal_case_of(instance, 1, 32);
    assert_int_equal(sample->search.start.value, 110);
    assert_int_equal(checked_best(sample, (struct span){0, 4 * ROUND}), 140);
    anneal_case_close(sample);
}

static void a_plan_is_small_and_depends_on_its_inputs_alone(void **state) {
    struct anneal_case *samples[2];
    for (size_t i = 0; i < 2; i++) {
        struct dice dice = {3};
        samples[i] = anneal_case_of(random_matrix(&dice, 600, MAX_CONSTRAINTS), 7, 1);
    }
    assert_in_range(samples[0]->plan->size, 1, 24 << 20);
    assert_int_equal(samples[0]->plan->size, samples[1]->plan->size);
    assert_memory_equal(samples[0]->plan, samples[1]->plan, samples[0]->plan->size);
    anneal_case_close(samples[0]);
    anneal_case_close(samples[1]);
}

struct countdown {
    int looks;
    atomic_bool pulled;
};

static void count_down(void *context) {
    struct countdown *countdown = context;
    if (countdown->looks-- == 0)
        atomic_store(&countdown->pulled, true);
}

static void a_stop_leaves_the_usual_plan_or_none(void **state) {
    struct dice dice = {4};
    struct anneal_case *sample = anneal_case_of(random_matrix(&dice, 50, 3), 1, 1);
    bool planned = false;
    for (int looks = 0; !planned; looks++) {
        struct countdown countdown = {looks, false};
        struct brake brake = {INFINITY, &countdown.pulled, count_down, &countdown};
        struct search search = {sample->search.method, &sample->instance, &sample->relaxed,
                                .seed = 1, .settings = {1}};
        struct error error;
        assert_true(search.method->prepare(&search, brake, &error) && search.start.found);
        if ((planned = search.job.plan != NULL))
            assert_memory_equal(search.job.plan, sample->plan, sample->plan->size);
        assert_true(looks > 0 || !planned);
        search_close(&search);
    }
    anneal_case_close(sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_is_the_plain_algorithm),
        cmocka_unit_test(a_long_run_is_the_plain_algorithm),
        cmocka_unit_test(every_iteration_replays_to_a_solution_of_its_value),
        cmocka_unit_test(small_instances_end_at_the_optimum),
        cmocka_unit_test(one_unit_in_63_bits_decides_what_fits),
        cmocka_unit_test(a_plan_is_small_and_depends_on_its_inputs_alone),
        cmocka_unit_test(a_stop_leaves_the_usual_plan_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
