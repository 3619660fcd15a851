/* Annealing on a GPU must give the CPU's outcome for any span, target and launch shape. */
#include "support/anneal_case.h"

#include <stdio.h>

/* Returns the last span's score. */
static int64_t compare(const struct search *search, struct launch launch, uint64_t first,
                       unsigned singles, uint64_t last_size) {
    const struct backend *backends[] = {search->method->cpu, search->method->gpu};
    void *states[2];
    struct outcome outcomes[2];
    struct error error;
    uint64_t width;
    for (int b = 0; b < 2; b++)
        if (!(states[b] = backends[b]->open(&search->job, launch, &width, &error)))
            fail_msg("%s", error.message);
    for (unsigned i = 0; i <= singles; i++) { /* a span of one shows that iteration's value */
        struct task task = {.span = {first + i, first + i + (i < singles ? 1 : last_size)}};
        for (int b = 0; b < 2; b++) {
            outcomes[b] = (struct outcome){no_best(), 0};
            if (!backends[b]->run(states[b], &task, &outcomes[b], &error))
                fail_msg("%s", error.message);
        }
        assert_int_equal(outcomes[1].best.score, outcomes[0].best.score);
        assert_int_equal(outcomes[1].best.iteration, outcomes[0].best.iteration);
    }
    for (int b = 0; b < 2; b++)
        backends[b]->close(states[b]);
    return outcomes[0].best.score;
}

static void it_agrees_on_every_shape(void **state) {
    static const struct launch launches[] = {
        {0, 0, 0}, {0, 7, 33}, {0, 40, 1024}, {0, 200, 1}, {0, 0, 96}};
    unsigned improved = 0;
    for (uint64_t number = 0; number < 110; number++) {
        struct anneal_case *sample = anneal_case_open(number);
        if (number % 9 == 0 && sample->plan->start_value < INT64_MAX)
            sample->search.job.target = sample->plan->start_value + 1;
        improved += compare(&sample->search, launches[number % COUNT_OF(launches)], number << 31,
                            16, 300) > sample->plan->start_value;
        anneal_case_close(sample);
    }
    assert_in_range(improved, 40, 110);
}

static void it_agrees_on_long_runs(void **state) {
    struct dice dice = {5};
    for (uint32_t rows = 1; rows < 100; rows *= 6) {
        struct anneal_case *sample = anneal_case_of(random_matrix(&dice, 600, rows), rows, 256);
        compare(&sample->search, (struct launch){0}, 0, 16, 100);
        anneal_case_close(sample);
    }
}

static void it_agrees_on_a_span_of_several_launches(void **state) {
    struct dice dice = {6};
    struct anneal_case *sample = anneal_case_of(random_matrix(&dice, 120, 9), 1, 1);
    compare(&sample->search, (struct launch){0}, 5, 0, 140001);
    anneal_case_close(sample);
}

int main(void) {
    if (skipped_without_gpu())
        return ALL_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_on_every_shape),
        cmocka_unit_test(it_agrees_on_long_runs),
        cmocka_unit_test(it_agrees_on_a_span_of_several_launches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
