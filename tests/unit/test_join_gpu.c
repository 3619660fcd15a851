/* The join on a GPU must find the plain join's pairs, and end with the CPU's solutions. */
#include "methods/join/join.h"
#include "methods/join/pieces.h"
#include "methods/local_proof.h"
#include "support/join_case.h"

#include <string.h>

static void it_finds_the_pairs_of_the_plain_join(void **state) {
    assert_joins_as_the_plain_one(IF_CUDA(&join_on_gpu), (struct launch){0}, 1, 500);
    assert_joins_as_the_plain_one(IF_CUDA(&join_on_gpu), (struct launch){0, .blocks = 1}, 2, 200);
}

static struct proof_hardware a_card_alone(void *context) {
    return (struct proof_hardware){.cards = 1, .card_memory = (size_t)1 << 28};
}

static struct word_list best_on(int device, const struct model *model, uint32_t wanted) {
    struct local_proof local;
    struct shortlist list = {wanted};
    struct word_list words = {0};
    const char *obstacle;
    local_proof_open(&local, EFFORT_FULL, NO_BRAKE, (size_t)1 << 28);
    local.device = device;
    if (device != NO_DEVICE)
        local.proof.hardware = a_card_alone;
    struct join *join = join_open(model, &list, &local.proof, &obstacle);
    assert_int_equal(join_prove(join), PROOF_COMPLETE);
    for (size_t i = 0; i < list.count; i++)
        add_solution_words(&words, &list.entries[i].solution);
    join_close(join);
    shortlist_free(&list);
    local_proof_close(&local);
    return words;
}

/* With values of 0, every pair that fits is a match, and they overflow the card's list. */
static void it_ends_with_the_solutions_of_the_cpu(void **state) {
    struct dice dice = {3};
    for (unsigned turn = 0; turn < 16; turn++) {
        bool all_tie = turn % 8 == 7;
        struct model model =
            correlated_model(&dice, all_tie ? 36 : 44 - turn, all_tie ? 1 : 2 + 2 * turn,
                             turn % 3 ? 1000 : 9, turn % 4 == 1 ? 4 : 1);
        if (all_tie)
            memset(model.objectives[0].values, 0, model.items * sizeof(int64_t));
        struct word_list cpu = best_on(NO_DEVICE, &model, 50), gpu = best_on(0, &model, 50);
        assert_int_equal(gpu.count, cpu.count);
        assert_memory_equal(gpu.words, cpu.words, cpu.count * sizeof *cpu.words);
        word_list_free(&cpu);
        word_list_free(&gpu);
        model_free(&model);
    }
}

int main(void) {
    if (skipped_without_gpu())
        return ALL_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_the_pairs_of_the_plain_join),
        cmocka_unit_test(it_ends_with_the_solutions_of_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
