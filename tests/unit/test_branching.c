#include "methods/branching/branching.h"
#include "methods/tabu/planner.h"
#include "support/proofs.h"

#include <math.h>
#include <stdlib.h>

/* Above 0 once a proof has closed a branch, and has visited dozens of nodes. */
static double last_settled;

static void watch_progress(void *context, double settled) {
    assert_true(last_settled <= settled && settled < 1);
    last_settled = settled;
}

/* With `braked` the relaxation gets no time at all, as if the solver had failed. */
static enum proof_end check_proof(const struct instance *instance, int64_t optimum, bool braked,
                                  unsigned calls) {
    struct brake brake = {.deadline = braked ? 0 : INFINITY};
    struct matrix matrix;
    struct relaxation relaxation;
    struct witness witness;
    struct error error;
    assert_true(matrix_create(&matrix, instance, NO_BRAKE, &error));
    assert_true(relaxation_solve(&relaxation, &matrix, brake, &error));
    struct planner *planner = planner_open(&matrix, &relaxation, 1, brake, &error);
    assert_true(planner && planner->bound >= optimum);
    planner_close(planner);
    witness_open(&witness, instance, (size_t)1 << 30);
    witness.calls_left = calls;
    witness.proof.pace = watch_progress;
    last_settled = 0;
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

enum { TABLE_ROWS = 3, TABLE_SIDE = 48 };

/* Values follow the weights, which keeps the relaxation from deciding the items. */
static struct instance correlated_matrix(struct dice *dice, uint32_t items) {
    struct instance instance;
    struct error error;
    instance = blank_instance(items, TABLE_ROWS);
    for (struct constraint *row = instance.constraints; row < instance.constraints + TABLE_ROWS;
         row++) {
        row->capacity = roll(dice, 30, TABLE_SIDE - 1);
        for (uint32_t i = 0; i < items; i++)
            instance.values[i] += 100 * (row->weights[i] = roll(dice, 0, 9)) + roll(dice, 0, 30);
    }
    return instance;
}

static int64_t optimum_of_three_rows(const struct instance *instance) {
    const struct constraint *rows = instance->constraints;
    int64_t(*best)[TABLE_SIDE][TABLE_SIDE] = calloc(TABLE_SIDE, sizeof *best);
    for (uint32_t i = 0; i < instance->items; i++) {
        int64_t u = rows[0].weights[i], v = rows[1].weights[i], w = rows[2].weights[i];
        for (int64_t a = rows[0].capacity; a >= u; a--)
            for (int64_t b = rows[1].capacity; b >= v; b--)
                for (int64_t c = rows[2].capacity; c >= w; c--)
                    best[a][b][c] =
                        max_i64(best[a][b][c], best[a - u][b - v][c - w] + instance->values[i]);
    }
    int64_t optimum = best[rows[0].capacity][rows[1].capacity][rows[2].capacity];
    free(best);
    return optimum;
}

static void deep_trees_of_several_rows_agree_with_a_table(void **state) {
    struct dice dice = {4};
    unsigned deep = 0, stopped = 0;
    for (unsigned round = 0; round < 40; round++) {
        struct instance instance = correlated_matrix(&dice, (uint32_t)roll(&dice, 36, 48));
        int64_t optimum = optimum_of_three_rows(&instance);
        check_proof(&instance, optimum, round % 4 == 0, 0);
        deep += last_settled > 0;
        stopped +=
            check_proof(&instance, optimum, false, (unsigned)roll(&dice, 5, 15)) == PROOF_STOPPED;
        instance_free(&instance);
    }
    assert_true(deep > 20 && stopped > 20);
}

static void sifting_closes_in_on_a_large_relaxation(void **state) {
    struct dice dice = {3};
    for (unsigned round = 0; round < 3; round++) {
        struct instance instance = random_matrix(&dice, 12000, 8);
        struct matrix matrix;
        struct relaxation relaxation;
        struct error error;
        assert_true(matrix_create(&matrix, &instance, NO_BRAKE, &error));
        assert_true(relaxation_solve(&relaxation, &matrix, NO_BRAKE, &error));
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
        cmocka_unit_test(deep_trees_of_several_rows_agree_with_a_table),
        cmocka_unit_test(sifting_closes_in_on_a_large_relaxation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
