/* The exact method against enumeration, on models of every feature, alone and on several ranks. */
#include "core/check.h"
#include "master/share_model.h"
#include "pareto/exact/enumerate.h"
#include "support/in_memory.h"
#include "support/pareto_case.h"

enum { MOST_ITEMS = 40, MOST_RANKS = 4 };

static struct error error;

/* Its limits lie around the total of some counts, or now and then anywhere. */
static void add_random_row(struct dice *dice, struct model *model, const int64_t *counts) {
    uint32_t step = (uint32_t)roll(dice, 1, 3);
    struct row *row = model_add_row(model, model->items / step, &error);
    int64_t largest = roll(dice, 0, 1) ? 1 : 30, least = roll(dice, 0, 2) ? 1 : -largest;
    int64_t total = roll(dice, 0, 7) ? 0 : roll(dice, -5 * largest, 5 * largest);
    for (uint32_t entry = 0; entry < row->size; entry++) {
        row->items[entry] = entry * step + (uint32_t)roll(dice, 0, step - 1);
        row->coefficients[entry] = roll(dice, least, largest);
        total += row->coefficients[entry] * counts[row->items[entry]];
    }
    row->low = roll(dice, 0, 1) ? total - roll(dice, 0, largest) : NO_LOW;
    row->high = row->low == NO_LOW || roll(dice, 0, 1) ? total + roll(dice, 0, largest) : NO_HIGH;
}

/* It has about `choices` sets of counts within its bounds. */
static struct input random_model(struct dice *dice, uint32_t objectives, int64_t choices) {
    int64_t lower[MOST_ITEMS], upper[MOST_ITEMS], counts[MOST_ITEMS], widest = roll(dice, 0, 1) * 3;
    uint32_t items = 0;
    for (; items < MOST_ITEMS && choices > 1; items++) {
        lower[items] = roll(dice, 0, 9) ? 0 : roll(dice, -min_i64(widest, 1), 1);
        upper[items] = max_i64(lower[items], roll(dice, 1, widest + 1));
        counts[items] = roll(dice, lower[items], upper[items]);
        choices /= upper[items] - lower[items] + 1;
    }
    struct input input = {0};
    struct model *model = &input.model;
    assert_true(model_create(model, items, objectives, &error) && model_add_bounds(model, &error));
    memcpy(model->lower, lower, items * sizeof *lower);
    memcpy(model->upper, upper, items * sizeof *upper);
    for (uint32_t k = 0; k < objectives; k++) {
        int64_t largest = (int64_t[]){3, 100, 1000000000}[roll(dice, 0, 2)];
        int64_t sign = k % 2 ? -1 : 1, least = roll(dice, 0, 3) ? 0 : -largest;
        model->objectives[k].constant = roll(dice, least, largest);
        for (uint32_t item = 0; item < items; item++)
            model->objectives[k].values[item] = sign * roll(dice, least, largest);
    }
    for (int64_t rows = roll(dice, 0, 4); rows > 0; rows--)
        add_random_row(dice, model, counts);
    return input;
}

/* Without the items of absurd weight, whose sums only the methods for knapsacks take. */
static struct input plain_knapsack(struct dice *dice, uint32_t items, uint32_t objectives,
                                   uint32_t rows) {
    struct input knapsack = random_knapsack(dice, items, objectives, rows, 1000);
    for (struct row *row = knapsack.model.rows; row < knapsack.model.rows + rows; row++)
        for (uint32_t item = 0; item < items; item++)
            row->coefficients[item] = min_i64(row->coefficients[item], row->high + 1);
    return knapsack;
}

static bool next_counts(const struct model *model, int64_t *counts) {
    for (uint32_t item = 0; item < model->items; item++) {
        if (counts[item]++ < model->upper[item])
            return true;
        counts[item] = model->lower[item];
    }
    return false;
}

static struct front try_all_counts(const struct input *input) {
    const struct model *model = &input->model;
    struct front front = empty_front(model->objective_count, 0);
    int64_t counts[MOST_ITEMS];
    memcpy(counts, model->lower, model->items * sizeof *counts);
    do {
        struct selection selection;
        assert_true(selection_from_counts(&selection, counts, model->items, &error));
        if (check_rules(input, &selection, NULL, &error) && front_extend(&front, 1, &error))
            for (uint32_t k = 0; k < front.objectives; k++)
                selection_value(&model->objectives[k], &selection,
                                &front_point(&front, front.count - 1)[k], &error);
        selection_free(&selection);
    } while (next_counts(model, counts));
    assert_true(front_prune(&front, NO_BRAKE, &error) && front_sort(&front, &error));
    return front;
}

static void assert_same_points(const struct front *found, const struct front *truth) {
    assert_int_equal(found->count, truth->count);
    if (truth->count > 0)
        assert_memory_equal(found->points, truth->points, truth->count * point_size(truth));
}

static const struct pareto_settings TO_THE_END = {PARETO_EXACT, 1, .generations = 100000,
                                                  .time_limit = INFINITY};

static struct pareto_result solve_on_threads(const struct input *input,
                                             struct pareto_settings settings, uint32_t threads) {
    struct pareto_problem problem = knapsack_problem(input);
    return solve_alone(&problem, settings, (struct hardware_options){.threads = threads});
}

static void it_proves_the_whole_front(void **state) {
    (void)state;
    struct dice dice = {1};
    int infeasible = 0, large = 0;
    for (uint32_t trial = 0; trial < 160; trial++) {
        struct input input = random_model(&dice, 2 + trial % 4, 1 << roll(&dice, 0, 12));
        struct front truth = try_all_counts(&input);
        struct pareto_result result = solve_on_threads(&input, TO_THE_END, 1);
        assert_int_equal(result.stop, PARETO_PROOF);
        assert_same_points(&result.front, &truth);
        assert_true((result.conflict.count > 0) == (truth.count == 0));
        infeasible += truth.count == 0;
        large += truth.count > 100;
        front_free(&truth);
        pareto_result_free(&result);
        input_free(&input);
    }
    assert_true(infeasible >= 3 && large >= 3);
}

static void enumeration_completes_a_front_that_it_has_room_for(void **state) {
    (void)state;
    struct dice dice = {2};
    for (uint32_t trial = 0; trial < 40; trial++) {
        struct input input = random_model(&dice, 2 + trial % 8, 1 << 11);
        struct pareto_problem problem = knapsack_problem(&input);
        struct pareto_settings first = TO_THE_END;
        first.generations = 1;
        struct front truth = try_all_counts(&input);
        struct pareto_result result = solve_on_threads(&input, first, 1);
        for (size_t most = truth.count - 1; truth.count > 0 && most <= truth.count; most++) {
            bool complete;
            assert_true(enumerate_front(&problem, most == truth.count ? SIZE_MAX : most, NO_BRAKE,
                                        &result.front, &complete, &error));
            assert_true(complete == (most == truth.count));
        }
        assert_true(front_sort(&result.front, &error));
        assert_true(check_front(&problem, &result.front, NULL, &error));
        assert_same_points(&result.front, &truth);
        front_free(&truth);
        pareto_result_free(&result);
        input_free(&input);
    }
}

/* The local search for knapsacks shares no code with it, and here its trees really branch. */
static void no_point_of_a_larger_knapsack_is_missed(void **state) {
    (void)state;
    struct dice dice = {3};
    for (uint32_t rows = 1; rows <= 3; rows++) {
        struct input knapsack = plain_knapsack(&dice, 70, 2, rows);
        struct pareto_result exact = solve_on_threads(&knapsack, TO_THE_END, 2);
        struct pareto_result grasp =
            solve_on_threads(&knapsack, settings_for(PARETO_GRASP, 0, 1), 1);
        assert_int_equal(exact.stop, PARETO_PROOF);
        assert_true(front_append(&grasp.front, &exact.front, &error) &&
                    front_prune(&grasp.front, NO_BRAKE, &error) &&
                    front_sort(&grasp.front, &error));
        assert_same_points(&grasp.front, &exact.front);
        pareto_result_free(&exact);
        pareto_result_free(&grasp);
        input_free(&knapsack);
    }
}

static void a_run_that_is_cut_short_repeats_and_claims_no_proof(void **state) {
    (void)state;
    struct dice dice = {4};
    for (uint32_t objectives = 2; objectives <= 14; objectives += 3) {
        struct input knapsack = plain_knapsack(&dice, 60, objectives, 2);
        struct pareto_settings settings = TO_THE_END;
        settings.generations = objectives == 2 ? 2 : 4;
        struct pareto_result one = solve_on_threads(&knapsack, settings, 1);
        struct pareto_result three = solve_on_threads(&knapsack, settings, 3);
        assert_int_equal(one.stop, PARETO_GENERATIONS);
        assert_fronts_equal(&one.front, &three.front);
        settings.population = (uint32_t)one.front.count - 1;
        struct pareto_result full = solve_on_threads(&knapsack, settings, 1);
        assert_true(full.stop == PARETO_EXHAUSTED && full.front.count <= settings.population);
        pareto_result_free(&one);
        pareto_result_free(&three);
        pareto_result_free(&full);
        input_free(&knapsack);
    }
}

struct test_island {
    struct comm comm;
    struct input input; /* the master's is given */
    struct pareto_settings settings;
    struct pareto_result result;
    bool ok;
};

static void *run_island(void *argument) {
    struct test_island *island = argument;
    struct session session;
    struct error fault;
    session_open(&session, &island->comm, (struct session_options){{BACKEND_SERIAL}});
    island->ok = share_model(&island->input.model, &island->comm, &fault);
    struct pareto_problem problem = knapsack_problem(&island->input);
    island->ok &= pareto_solve(&session, &problem, island->settings, clock_seconds(),
                               &island->result, &fault);
    session_close(&session);
    comm_close(&island->comm);
    return NULL;
}

static struct pareto_result solve_on_ranks(const struct input *input,
                                           struct pareto_settings settings, uint32_t count) {
    struct comm comms[MOST_RANKS];
    struct test_island islands[MOST_RANKS];
    pthread_t threads[MOST_RANKS];
    struct memory_job *job = comm_open_in_memory(comms, count);
    for (uint32_t rank = 0; rank < count; rank++) {
        islands[rank] =
            (struct test_island){comms[rank], rank ? (struct input){0} : *input, settings};
        assert_int_equal(pthread_create(&threads[rank], NULL, run_island, &islands[rank]), 0);
    }
    for (uint32_t rank = 0; rank < count; rank++) {
        pthread_join(threads[rank], NULL);
        assert_true(islands[rank].ok);
        if (rank != MASTER) {
            pareto_result_free(&islands[rank].result);
            input_free(&islands[rank].input);
        }
    }
    memory_job_close(job);
    return islands[MASTER].result;
}

static void islands_prove_a_front_only_together(void **state) {
    (void)state;
    struct dice dice = {5};
    int unfinished = 0;
    for (uint32_t trial = 0; trial < 36; trial++) {
        struct input input = random_model(&dice, 2 + trial % 2, 1 << 10);
        struct pareto_settings settings = TO_THE_END;
        settings.generations = trial < 12 ? settings.generations : (uint32_t)roll(&dice, 3, 8);
        struct front truth = try_all_counts(&input);
        struct pareto_result result = solve_on_ranks(&input, settings, 2 + trial % 3);
        if (result.stop == PARETO_PROOF || trial < 12)
            assert_same_points(&result.front, &truth);
        assert_true(result.stop == PARETO_PROOF || trial >= 12);
        unfinished += result.front.count != truth.count;
        front_free(&truth);
        pareto_result_free(&result);
        input_free(&input);
    }
    assert_true(unfinished > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_proves_the_whole_front),
        cmocka_unit_test(enumeration_completes_a_front_that_it_has_room_for),
        cmocka_unit_test(no_point_of_a_larger_knapsack_is_missed),
        cmocka_unit_test(a_run_that_is_cut_short_repeats_and_claims_no_proof),
        cmocka_unit_test(islands_prove_a_front_only_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
