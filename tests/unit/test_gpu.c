/* The GPU must give the CPU's outcome for any span, target and launch shape. */
#include "methods/table.h"
#include "support/classic_case.h"
#include "support/proofs.h"
#include "support/tabu_case.h"

#include <stdio.h>
#include <stdlib.h>

static void compare_backends(const char *name, const struct job *job, struct launch launch,
                             const struct task *tasks, size_t count) {
    const struct method *method = method_search(method_id(name));
    const struct backend *backends[] = {method->cpu, method->gpu};
    void *states[2];
    struct error error;
    uint64_t width;
    for (int b = 0; b < 2; b++)
        if (!(states[b] = backends[b]->open(job, launch, &width, &error)))
            fail_msg("%s", error.message);
    for (size_t i = 0; i < count; i++) {
        size_t size = outcome_size(tasks[i].epoch ? tasks[i].epoch->outcome_words : 0);
        struct outcome *outcomes[] = {malloc(size), malloc(size)};
        for (int b = 0; b < 2; b++) {
            outcome_clear(method, tasks[i].epoch, outcomes[b]);
            if (!backends[b]->run(states[b], &tasks[i], outcomes[b], &error))
                fail_msg("%s", error.message);
        }
        assert_int_equal(outcomes[1]->best.score, outcomes[0]->best.score);
        assert_int_equal(outcomes[1]->best.iteration, outcomes[0]->best.iteration);
        assert_memory_equal(outcomes[1], outcomes[0], size);
        free(outcomes[0]);
        free(outcomes[1]);
    }
    for (int b = 0; b < 2; b++)
        backends[b]->close(states[b]);
}

static void compare_classic(const struct classic_case *sample, struct launch launch,
                            int64_t target) {
    struct task tasks[12];
    uint64_t first = sample->first, longest = has_wide_list(&sample->plan->settings) ? 20 : 300;
    for (size_t i = 0; i < COUNT_OF(tasks); i++) { /* a span of one shows that iteration's value */
        tasks[i] = (struct task){.span = {first, first + (i < 10 ? 1 : longest + i)}};
        first = tasks[i].span.end;
    }
    struct job job = {.target = target, .plan = sample->plan};
    compare_backends("classic", &job, launch, tasks, COUNT_OF(tasks));
}

static void classic_agrees_on_every_shape(void **state) {
    static const struct launch launches[] = {{0, 0, 0}, {0, 7, 33}, {0, 1, 1024}, {0, 200, 1}};
    for (uint64_t number = 0; number < 220; number++) {
        struct classic_case sample = classic_case_open(number, 600);
        compare_classic(&sample, launches[number % COUNT_OF(launches)],
                        number % 5 ? NO_TARGET : sample.plan->window.start.value);
        classic_case_close(&sample);
    }
}

static void classic_grows_a_scratch_that_is_too_small(void **state) {
    for (uint64_t number = 0; number < 40; number++) {
        struct classic_case sample = classic_case_open(number, 600);
        if (!has_wide_list(&sample.plan->settings)) {
            sample.plan->window.words = 0;
            sample.plan->usual_cells = sample.plan->settings.rcl + 2;
            compare_classic(&sample, (struct launch){0, 3, 64}, NO_TARGET);
        }
        classic_case_close(&sample);
    }
}

static void tabu_agrees_for_every_row_count(void **state) {
    static const struct launch launches[] = {{0, 0, 0}, {0, 3, 33}, {0, 1, 1024}};
    for (uint64_t number = 0; number < 90; number++) {
        struct tabu_case sample = tabu_case_open(number);
        uint64_t first = sample.epoch->span.first;
        struct task tasks[] = {{{first, first + 5}, sample.epoch},
                               {{first + 5, first + 16}, sample.epoch}};
        struct job job = {.target = NO_TARGET, .plan = sample.planner->pool};
        compare_backends("tabu", &job, launches[number % COUNT_OF(launches)], tasks,
                         COUNT_OF(tasks));
        tabu_case_close(&sample);
    }
}

static void proofs_give_the_same_items(void **state) {
    struct dice dice = {1};
    for (unsigned round = 0; round < 44; round++) {
        struct instance instance =
            random_instance(&dice, round % SHAPE_COUNT, (uint32_t)roll(&dice, 0, 28));
        assert_same_proof(&instance, 1, IF_CUDA(&lists_on_gpu));
        instance_free(&instance);
    }
}

int main(void) {
    if (skipped_without_gpu())
        return ALL_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classic_agrees_on_every_shape),
        cmocka_unit_test(classic_grows_a_scratch_that_is_too_small),
        cmocka_unit_test(tabu_agrees_for_every_row_count),
        cmocka_unit_test(proofs_give_the_same_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
