#include "io/pisinger.h"
#include "methods/classic/batch.h"
#include "methods/classic/iterate.h"
#include "methods/classic/window.h"
#include "methods/classic/window_plan.h"
#include "support/classic_case.h"
#include "support/classic_oracle.h"

#include <stdlib.h>

static void replays_give_the_oracles_items(void **state) {
    for (uint64_t number = 0; number < 1500; number++) {
        struct classic_case sample = classic_case_open(number, 1500);
        bool *taken = calloc(sample.instance.items + 1, 1);
        for (uint64_t iteration = sample.first; iteration < sample.first + 4; iteration++) {
            struct selection found, expected;
            struct error error;
            int64_t value;
            assert_true(classic_replay(sample.plan, &sample.ranking, &sample.instance, iteration,
                                       &found, &value, &error));
            assert_int_equal(
                value, classic_oracle(&sample.instance, sample.plan->settings, iteration, taken));
            assert_true(selection_from_flags(&expected, taken, sample.instance.items, &error));
            assert_int_equal(found.count, expected.count);
            assert_memory_equal(found.items, expected.items, found.count * sizeof *found.items);
            selection_free(&found);
            selection_free(&expected);
        }
        free(taken);
        classic_case_close(&sample);
    }
}

/* The value by the general path, which the test above ties to the oracle; -1 if `cells` is short.
 */
static int64_t general_value(const struct classic_view *view, uint64_t iteration, size_t cells) {
    struct scratch scratch = {calloc(cells, sizeof(uint32_t)), cells, 1};
    struct packing packing;
    bool finished = classic_iterate(view, iteration, scratch, &packing);
    free(scratch.cells);
    return finished ? packing.value : -1;
}

static unsigned count_escapes(const struct classic_view *view, uint64_t first) {
    batch_function *functions[3];
    int64_t values[3][BATCH] = {{0}};
    size_t count = usable_batch_functions(functions);
    for (size_t f = 0; f < count; f++)
        functions[f](view, first, values[f]);
    unsigned escapes = 0;
    for (size_t i = 0; i < BATCH; i++) {
        escapes += values[0][i] == ESCAPED_VALUE;
        if (values[0][i] != ESCAPED_VALUE)
            assert_int_equal(values[0][i],
                             general_value(view, first + i, ample_cells(&view->plan)));
        for (size_t f = 1; f < count; f++)
            assert_int_equal(values[f][i], values[0][i]);
    }
    return escapes;
}

/* Windows that are too small are forced on as well, since they test the escapes. */
static void every_window_agrees_or_escapes(void **state) {
#define LISTED(size) size,
    static const uint32_t sizes[] = {WINDOW_SIZES(LISTED)};
    uint64_t tried = 0, escapes = 0;
    for (uint64_t number = 0; number < 900; number++) {
        struct classic_case sample = classic_case_open(number, 3000);
        struct classic_plan *plan = sample.plan;
        struct classic_view view = classic_view_at(plan, plan);
        bool eligible = plan->settings.rcl >= 1 && plan->settings.rcl <= LONGEST_SHORT_LIST &&
                        plan->fitting < plan->count;
        for (size_t i = 0; eligible && i < COUNT_OF(sizes); i++, tried += BATCH) {
            window_build(&view, (uint64_t *)((char *)plan + plan->window_at), sizes[i]);
            escapes += count_escapes(&view, sample.first);
        }
        classic_case_close(&sample);
    }
    assert_in_range(escapes, tried / 200, tried / 5);
}

static void short_scratch_is_reported_and_never_overrun(void **state) {
    unsigned refusals = 0;
    for (uint64_t number = 0; number < 400; number++) {
        struct classic_case sample = classic_case_open(number, 300);
        struct classic_view view = classic_view_at(sample.plan, sample.plan);
        int64_t expected = general_value(&view, 0, ample_cells(sample.plan));
        assert_true(expected >= 0);
        for (size_t spare = 0; spare < 80; spare += 1 + spare / 8) {
            int64_t value = general_value(&view, 0, construction_cells(sample.plan) + spare);
            assert_true(value == expected || value == -1);
            refusals += value == -1;
        }
        classic_case_close(&sample);
    }
    assert_true(refusals > 100);
}

static void a_run_keeps_the_first_best_and_the_first_hit(void **state) {
    for (uint64_t number = 0; number < 200; number++) {
        struct classic_case sample = classic_case_open(number, 300);
        struct classic_view view = classic_view_at(sample.plan, sample.plan);
        struct span span = {sample.first, sample.first + 1 + number * 2};
        size_t cells = ample_cells(sample.plan);
        int64_t target = number % 2 ? NO_TARGET : general_value(&view, span.end - 1, cells);
        struct best expected = {-1, 0};
        for (uint64_t i = span.first; i < span.end && expected.score < target; i++)
            if (general_value(&view, i, cells) > expected.score)
                expected = (struct best){min_i64(general_value(&view, i, cells), target), i};
        struct error error;
        struct classic_runner *runner = classic_open(sample.plan, target, &error);
        struct best found = classic_run(runner, span);
        assert_int_equal(found.score, expected.score);
        assert_int_equal(found.iteration, expected.iteration);
        free(runner);
        classic_case_close(&sample);
    }
}

/* Agreement with the oracle cannot show that both draw fairly. With room for one item and no move
 * that pays, each of ten equal candidates must win a tenth of the time. */
static void picks_are_uniform(void **state) {
    enum { ITEMS = 12, RCL = 10, RUNS = 20000 };
    struct instance instance;
    struct ranking ranking;
    struct error error;
    instance = blank_instance(ITEMS, 1);
    for (int i = 0; i < ITEMS; i++)
        instance.values[i] = instance.constraints[0].weights[i] = 5;
    instance.constraints[0].capacity = 9;
    assert_true(ranking_create(&ranking, &instance, &error));
    struct classic_plan *plan =
        classic_prepare(&ranking, (struct classic_settings){3, RCL, 0}, &error);
    unsigned wins[ITEMS] = {0};
    for (uint64_t iteration = 0; iteration < RUNS; iteration++) {
        struct selection selection;
        int64_t value;
        assert_true(
            classic_replay(plan, &ranking, &instance, iteration, &selection, &value, &error));
        wins[selection.items[0]]++;
        selection_free(&selection);
    }
    for (int i = 0; i < ITEMS; i++)
        assert_in_range(wins[i], i < RCL ? 1830 : 0, i < RCL ? 2170 : 0); /* four deviations */
    free(plan);
    ranking_free(&ranking);
    instance_free(&instance);
}

static void ordinary_instances_get_a_window(void **state) {
    static const uint32_t kinds[] = {1, 2, 3, 5, 6, 9, 11, 12, 13, 14, 15, 16};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct model model;
        struct ranking ranking;
        struct error error;
        struct pisinger_recipe recipe = {kinds[i], 20000, 1000, 50, 100};
        assert_true(pisinger_generate(&recipe, &model, &error));
        struct instance instance = instance_from(&model);
        model_free(&model);
        assert_true(ranking_create(&ranking, &instance, &error));
        struct classic_plan *plan =
            classic_prepare(&ranking, (struct classic_settings){1, 10, 0}, &error);
        assert_int_not_equal(plan->window.words, 0);
        free(plan);
        ranking_free(&ranking);
        instance_free(&instance);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replays_give_the_oracles_items),
        cmocka_unit_test(every_window_agrees_or_escapes),
        cmocka_unit_test(short_scratch_is_reported_and_never_overrun),
        cmocka_unit_test(a_run_keeps_the_first_best_and_the_first_hit),
        cmocka_unit_test(picks_are_uniform),
        cmocka_unit_test(ordinary_instances_get_a_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
