/* The GRASP for any model, piece by piece. */
#include "methods/grasp/construct.h"
#include "methods/grasp/learning.h"
#include "methods/grasp/moves.h"
#include "methods/grasp/prepared.h"
#include "support/general_case.h"

enum { EFFORT = 30000, EPOCH = 30 };

/* With no presolve, which would leave little of so small a model. */
struct grasp_case {
    struct budget budget;
    struct model model; /* of the programme */
    void *block;
    struct guide guide;
    struct experience *experience;
};

static void open_case(struct grasp_case *test, struct dice *dice, int bits) {
    *test = (struct grasp_case){NO_LIMITS};
    for (int64_t bound = NO_VALUE; bound == NO_VALUE;) {
        struct model model = random_general_model(dice, bits);
        struct reduction reduction = reduced(&model);
        free(test->block);
        test->block = NULL;
        if (!reduction.infeasible && reduction.program.size.rows > 0)
            test->block = guide_create(&reduction.program, &(size_t){0}, &bound, &test->budget);
        reduction_free(&reduction);
        model_free(&model);
    }
    test->guide = guide_in(test->block);
    test->model = model_of_program(&test->guide.program);
    test->experience = malloc(experience_bytes(&test->guide.program));
    experience_begin(test->experience, &test->guide.program, EFFORT, NULL);
}

static void close_case(struct grasp_case *test) {
    model_free(&test->model);
    free(test->block);
    free(test->experience);
}

static void assert_consistent(const struct grasp_case *test, const struct point *point) {
    int64_t value;
    assert_int_equal(is_solution(&test->model, point->counts, &value), point->broken_count == 0);
    assert_true(point->broken_count > 0 || value == point->value);
}

static void construction_and_repair_find_solutions_that_moves_improve(void **state) {
    struct dice dice = {1};
    unsigned feasible = 0, found = 0, repaired = 0, improved = 0;
    for (uint64_t round = 0; round < 400; round++) {
        struct grasp_case test;
        struct generator generator = {round};
        struct point point;
        int64_t counts[MOST_CASE_ITEMS];
        open_case(&test, &dice, 10);
        assert_true(construct_counts(&test.guide, 2, &generator, counts, &test.budget));
        assert_true(point_open(&point, &test.guide.program, counts, &test.budget));
        bool was_broken = point.broken_count > 0;
        budget_narrow(&test.budget, EFFORT);
        if (repair_point(&point, &test.guide, &generator)) {
            int64_t before = point.value;
            test.budget.limit += EFFORT;
            polish_point(&point);
            improve_point(&point, &test.guide, test.guide.typical_value, &generator);
            assert_true(point.broken_count == 0 && point.value >= before);
            found++, repaired += was_broken, improved += point.value > before;
        }
        assert_consistent(&test, &point);
        feasible += next_solution(&(struct enumeration){&test.model});
        point_close(&point);
        close_case(&test);
    }
    assert_true(found > 0.85 * feasible && repaired > 5 && improved > 30);
}

/* Adds every `step`th iteration of an epoch to the report. */
static void run_some(struct grasp_case *test, uint64_t first, uint64_t end, uint64_t step,
                     struct grasp_report *report) {
    for (uint64_t iteration = first; iteration < end; iteration += step) {
        struct budget budget = NO_LIMITS;
        struct attempt attempt;
        assert_true(grasp_iterate(&test->guide, test->experience, 7, iteration, &attempt, &budget));
        assert_consistent(test, &attempt.point);
        report_attempt(report, test->experience, &attempt, iteration, budget.used);
        point_close(&attempt.point);
    }
}

/* One thread runs the epoch, and so do three whose reports are merged backwards. */
static void run_epoch(struct grasp_case *test, uint64_t number) {
    const struct program *program = &test->guide.program;
    size_t room = change_room(program), bytes = experience_bytes(program);
    struct grasp_report *alone = calloc(1, report_bytes(room)),
                        *merged = calloc(1, report_bytes(room));
    run_some(test, number * EPOCH, (number + 1) * EPOCH, 1, alone);
    for (uint64_t thread = 3; thread-- > 0;) {
        struct grasp_report *part = calloc(1, report_bytes(room));
        run_some(test, number * EPOCH + thread, (number + 1) * EPOCH, 3, part);
        report_merge(merged, part, room);
        free(part);
    }
    struct experience *one = memcpy(malloc(bytes), test->experience, bytes);
    struct experience *other = memcpy(malloc(bytes), test->experience, bytes);
    experience_learn(one, &test->guide, 7, test->experience, alone, &test->budget);
    experience_learn(other, &test->guide, 7, test->experience, merged, &test->budget);
    assert_memory_equal(one, other, bytes);
    assert_true(experience_is_sound(one, program));
    assert_true(one->values[best_elite(one)] >=
                test->experience->values[best_elite(test->experience)]);
    free(test->experience);
    test->experience = one;
    free(other), free(alone), free(merged);
}

static void epochs_reach_the_optimum_however_they_are_split(void **state) {
    struct dice dice = {2};
    unsigned reached = 0, rounds = 40, restarted = 0;
    for (unsigned round = 0; round < rounds; round++) {
        struct grasp_case test;
        open_case(&test, &dice, 13);
        for (uint64_t number = 0; number < 8; number++)
            run_epoch(&test, number);
        reached +=
            test.experience->values[best_elite(test.experience)] == enumerated_optimum(&test.model);
        restarted += test.experience->generation > 0;
        close_case(&test);
    }
    assert_true(reached >= rounds - 2 && restarted > rounds / 2);
}

/* Two pairs of items, of which at most one each is taken. */
static void improvements_that_do_not_clash_add_up(void **state) {
    struct model model;
    assert_true(model_create_dense(&model, 4, 2, 1, &(struct error){0}));
    for (uint32_t item = 0; item < 4; item++) {
        model.objectives[0].values[item] = item % 2 ? 10 : 1;
        model.rows[item / 2].coefficients[item] = model.rows[item / 2].high = 1;
    }
    struct reduction reduction = reduced(&model);
    struct budget budget = NO_LIMITS;
    void *block = guide_create(&reduction.program, &(size_t){0}, &(int64_t){0}, &budget);
    struct guide guide = guide_in(block);
    size_t bytes = experience_bytes(&guide.program);
    struct experience *then = malloc(bytes), *now = malloc(bytes);
    struct grasp_report *report = calloc(1, report_bytes(4));
    experience_begin(then, &guide.program, EFFORT, (int64_t[]){1, 0, 1, 0});
    for (uint32_t pair = 0; pair < 2; pair++) {
        struct attempt attempt = {TACTIC_MOVES};
        int64_t counts[4] = {pair, !pair, !pair, pair};
        assert_true(point_open(&attempt.point, &guide.program, counts, &budget));
        report_attempt(report, then, &attempt, pair, 1);
        point_close(&attempt.point);
    }
    experience_learn(memcpy(now, then, bytes), &guide, 1, then, report, &budget);
    assert_int_equal(now->values[0], 20);
    elite_counts(now, &guide.program, 0)[0] = 1;
    assert_false(experience_is_sound(now, &guide.program));
    free(report), free(now), free(then), free(block);
    reduction_free(&reduction);
    model_free(&model);
}

static void a_prepared_model_brackets_the_optimum(void **state) {
    struct dice dice = {3};
    unsigned started = 0;
    for (int round = 0; round < 150; round++) {
        struct model model = random_general_model(&dice, 10);
        struct prepared_model prepared;
        int64_t best = enumerated_optimum(&model), value = NO_VALUE, counts[MOST_CASE_ITEMS];
        assert_true(prepare_model(&prepared, &model, round % 3 ? NO_BRAKE : (struct brake){0}));
        assert_true(prepared.reduction.infeasible ? best == NO_VALUE : prepared.bound >= best);
        if (prepared.start) {
            reduction_expand(&prepared.reduction, prepared.start, counts);
            assert_true(is_solution(&model, counts, &value));
        }
        started += prepared.start != NULL;
        prepared_free(&prepared);
        model_free(&model);
    }
    assert_true(started > 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(construction_and_repair_find_solutions_that_moves_improve),
        cmocka_unit_test(epochs_reach_the_optimum_however_they_are_split),
        cmocka_unit_test(improvements_that_do_not_clash_add_up),
        cmocka_unit_test(a_prepared_model_brackets_the_optimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
