#include "support/tabu_case.h"

#include <math.h>
#include <stdlib.h>

struct tabu_case tabu_case_open(uint64_t number) {
    static const uint32_t rows[] = {1, 2, 5, 10, 16, 17, 30, 33, 50, 70, 100, 150, 256};
    struct dice dice = {number};
    uint32_t items = (uint32_t)roll(&dice, 0, number % 4 ? 220 : 12);
    struct tabu_case sample = {random_matrix(&dice, items, rows[number % COUNT_OF(rows)])};
    struct brake none = {.deadline = INFINITY};
    struct error error;
    struct learnt learnt;
    assert_true(matrix_create(&sample.matrix, &sample.instance, NO_BRAKE, &error));
    assert_true(relaxation_solve(&sample.relaxation, &sample.matrix, none, &error));
    sample.planner =
        planner_open(&sample.matrix, &sample.relaxation, roll_word(&dice), none, &error);
    assert_non_null(sample.planner);
    learnt_begin(&learnt, sample.planner);
    learnt.penalty_level = roll(&dice, 0, 3) ? 0 : roll(&dice, -120, 120);
    sample.epoch = planner_plan(sample.planner, &learnt, (uint64_t)roll(&dice, 0, 9));
    assert_non_null(sample.epoch);
    /* One arm runs long enough to clear its memory, and the others stay quick. */
    for (uint32_t i = 0; i < arm_count(sample.epoch); i++) {
        struct arm *arm = (struct arm *)epoch_arm(sample.epoch, sample.matrix.rows, i);
        if (arm->moves > 0)
            arm->moves = i == 0 && sample.matrix.rows <= 10 ? 1100 : 40;
    }
    return sample;
}

void tabu_case_close(struct tabu_case *sample) {
    free(sample->epoch);
    planner_close(sample->planner);
    relaxation_free(&sample->relaxation);
    matrix_free(&sample->matrix);
    instance_free(&sample->instance);
}
