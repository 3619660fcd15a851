/* `assign`, `swap` and `flip` on a GPU must give the CPU's outcome for any span and launch shape.
 */
#include "support/structured_case.h"

/* On the first iterations of an epoch that has that number, and the elites learnt so far. */
static void compare(const struct structured_case *sample, struct launch launch, uint64_t number,
                    uint64_t count) {
    const struct search *search = &sample->search;
    const struct backend *backends[] = {search->method->cpu, search->method->gpu};
    struct epoch *epoch =
        search->method->learning->plan(search, epochs_at(&sample->epochs, 0)->learnt, number);
    struct task task = {{epoch->span.first + 1, epoch->span.first + 1 + count}, epoch};
    struct outcome *outcomes[2];
    struct error error;
    assert_true(task.span.end <= epoch->span.end);
    for (int b = 0; b < 2; b++) {
        void *state = backends[b]->open(&search->job, launch, &(uint64_t){0}, &error);
        assert_non_null(outcomes[b] = malloc(outcome_size(epoch->outcome_words)));
        outcome_clear(search->method, epoch, outcomes[b]);
        if (!state || !backends[b]->run(state, &task, outcomes[b], &error))
            fail_msg("%s", error.message);
        backends[b]->close(state);
    }
    assert_int_equal(outcomes[1]->best.score, outcomes[0]->best.score);
    assert_true(memcmp(outcomes[1], outcomes[0], outcome_size(epoch->outcome_words)) == 0);
    free(outcomes[0]), free(outcomes[1]), free(epoch);
}

static void they_agree_on_every_structure(void **state) {
    static const struct launch launches[] = {{0, 0, 0}, {0, 7, 33}, {0, 40, 1024}, {0, 3, 1}};
    for (enum structure structure = 0; structure < STRUCTURES; structure++)
        for (uint64_t number = 0; number < 16; number++) {
            struct structured_case *sample =
                structured_case_open(structure, number, 12 + 4 * (uint32_t)number);
            if (!sample)
                continue;
            run_case_epoch(sample);
            compare(sample, launches[number % COUNT_OF(launches)], 200,
                    structure == STRUCTURE_ASSIGN ? 12 : 80);
            structured_case_close(sample);
        }
}

/* With eight warps to a block, this one's scratch memory is too large to be shared memory. */
static void they_agree_on_a_large_model(void **state) {
    struct dice dice = {3};
    struct structured_case *sample =
        structured_case_of(random_structured_model(&dice, STRUCTURE_FLIP, 2500), "flip", 1);
    assert_true(((const struct population_plan *)sample->search.job.plan)->scratch_size > 29000);
    compare(sample, (struct launch){0, 0, 256}, 200, 10);
    structured_case_close(sample);
}

static void they_agree_on_a_span_of_several_launches(void **state) {
    struct structured_case *sample = structured_case_open(STRUCTURE_FLIP, 3, 14);
    compare(sample, (struct launch){0}, 1000, 20000);
    structured_case_close(sample);
}

int main(void) {
    if (skipped_without_gpu())
        return ALL_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_agree_on_every_structure),
        cmocka_unit_test(they_agree_on_a_large_model),
        cmocka_unit_test(they_agree_on_a_span_of_several_launches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
