#include "exact/branching.h"
#include "search/tabu/planner.h"
#include "support/proofs.h"

#include <math.h>
#include <stdlib.h>

/* With `braked` the relaxation gets no time at all, as if the solver had failed. */
static enum proof_end check_proof(const struct instance *instance, int64_t optimum, bool braked,
                                  unsigned calls) {
    struct brake brake = {braked ? 0 : INFINITY, NULL};
    struct matrix matrix;
    struct relaxation relaxation;
    struct witness witness;
    struct error error;
    assert_true(matrix_create(&matrix, instance, &error));
    assert_true(relaxation_solve(&relaxation, &matrix, brake, &error));
    struct planner *planner = planner_open(&matrix, &relaxation, 1, brake, &error);
    assert_true(planner && planner->bound >= optimum);
    planner_close(planner);
    witness_open(&witness, instance, (size_t)1 << 30);
    witness.calls_left = calls;
    bool *nothing = calloc(matrix.items + 1, sizeof *nothing);
    enum proof_end end = prove_by_branching(instance, &matrix, &relaxation,
                                            calls ? nothing : relaxation.taken, &witness.proof);
    assert_true(end == PROOF_COMPLETE || calls);
    witness_judge(&witness, end, optimum);
    free(nothing);
    relaxation_free(&relaxation);
    matrix_free(&matrix);
    return end;
}

static void proofs_and_bounds_agree_with_brute_force(void **state) {
    struct dice dice = {1};
    for (unsigned round = 0; round < 1500; round++) {
        uint32_t items = (uint32_t)(round % 50 ? roll(&dice, 0, 12) : 20);
        struct instance instance =
            random_matrix(&dice, items, (uint32_t)roll(&dice, 1, round % 50 ? 9 : 3));
        check_proof(&instance, brute_force(&instance), round % 4 == 0, 0);
        instance_free(&instance);
    }
}

/* Trees deep enough to branch, on one row so that a table gives the optimum. */
static void deep_trees_agree_with_the_table_even_when_stopped(void **state) {
    static const enum shape shapes[] = {SHAPE_UNCORRELATED, SHAPE_RISING_WEIGHTS,
                                        SHAPE_FALLING_WEIGHTS, SHAPE_ZEROS_AND_NEGATIVES};
    struct dice dice = {2};
    unsigned stopped = 0;
    for (unsigned round = 0; round < 200; round++) {
        struct instance instance =
            random_instance(&dice, shapes[round % 4], (uint32_t)roll(&dice, 20, 30));
        int64_t optimum = table_optimum(&instance);
        check_proof(&instance, optimum, round % 3 == 0, 0);
        stopped +=
            check_proof(&instance, optimum, false, (unsigned)roll(&dice, 1, 25)) == PROOF_STOPPED;
        instance_free(&instance);
    }
    assert_true(stopped > 50);
}

static void sifting_closes_in_on_a_large_relaxation(void **state) {
    struct dice dice = {3};
    for (unsigned round = 0; round < 3; round++) {
        struct instance instance = random_matrix(&dice, 12000, 8);
        struct matrix matrix;
        struct relaxation relaxation;
        struct error error;
        assert_true(matrix_create(&matrix, &instance, &error));
        assert_true(relaxation_solve(&relaxation, &matrix, (struct brake){INFINITY, NULL}, &error));
        assert_in_range(relaxation.value, relaxation.bound - relaxation.bound / 500,
                        relaxation.bound);
        relaxation_free(&relaxation);
        matrix_free(&matrix);
        instance_free(&instance);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(proofs_and_bounds_agree_with_brute_force),
        cmocka_unit_test(deep_trees_agree_with_the_table_even_when_stopped),
        cmocka_unit_test(sifting_closes_in_on_a_large_relaxation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
