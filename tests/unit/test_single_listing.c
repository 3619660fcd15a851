/* The best few solutions under one constraint, against enumeration and a table. */
#include "core/arrays.h"
#include "core/check.h"
#include "io/pisinger.h"
#include "methods/dp/best/prover.h"
#include "methods/local_proof.h"
#include "support/general_case.h"

enum { MOST_CHOICES = 6000 };

static const size_t PLENTY = (size_t)1 << 32;

static struct model model_with_one_row(uint32_t items) {
    struct model model;
    assert_true(model_create_dense(&model, items, 1, 1, &(struct error){0}));
    assert_true(model_add_bounds(&model, &(struct error){0}));
    return model;
}

/* Small numbers make many ties, and `unit` takes them to any size. */
static struct model random_knapsack(struct dice *dice, int64_t most_copies, int64_t unit) {
    struct model model = model_with_one_row((uint32_t)roll(dice, 1, 14));
    int64_t range = (int64_t[]){2, 6, 60}[roll(dice, 0, 2)], choices = 1, total = 0;
    bool is_correlated = roll(dice, 0, 2) == 0;
    for (uint32_t item = 0; item < model.items; item++) {
        int64_t weight = roll(dice, 0, range);
        int64_t value = is_correlated ? weight + range / 6 : roll(dice, -range / 2, range);
        model.upper[item] = min_i64(roll(dice, 1, most_copies), MOST_CHOICES / choices - 1);
        model.objectives[0].values[item] = value * unit + (unit > 1 ? roll(dice, -1, 1) : 0);
        model.rows[0].coefficients[item] = weight * unit;
        choices *= model.upper[item] + 1;
        total += weight * unit * model.upper[item];
    }
    model.rows[0].high = roll(dice, 0, total + 1);
    return model;
}

/* The same problem with counts that are shifted or run backwards, and perhaps a demand. */
static void disguise(struct model *model, struct dice *dice) {
    struct row *row = &model->rows[0];
    model->objectives[0].constant = roll(dice, -50, 50);
    for (uint32_t item = 0; item < model->items; item++) {
        int64_t span = model->upper[item];
        bool runs_backwards = roll(dice, 0, 1);
        if (runs_backwards) {
            row->high -= span * row->coefficients[item];
            row->coefficients[item] *= -1;
            model->objectives[0].values[item] *= -1;
        }
        model->lower[item] = roll(dice, -2, 2);
        model->upper[item] += model->lower[item];
        row->high += model->lower[item] * row->coefficients[item];
    }
    if (roll(dice, 0, 1)) {
        for (uint32_t item = 0; item < model->items; item++)
            row->coefficients[item] *= -1;
        row->low = -row->high;
        row->high = NO_HIGH;
    }
}

static int higher_first(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a < b) - (a > b);
}

/* A settled list has no repeats, so valid solutions with the best values are the best. */
static void assert_lists(const struct model *model, uint32_t wanted, const int64_t *values,
                         size_t count) {
    struct local_proof local;
    local_proof_open(&local, EFFORT_FULL, NO_BRAKE, PLENTY);
    local.proof.wanted = wanted;
    assert_int_equal(list_by_dp(model, &local.proof), PROOF_COMPLETE);
    assert_int_equal(local.list.settled, min_u64(wanted, count));
    for (size_t place = 0; place < local.list.count; place++) {
        const struct solution *solution = &local.list.entries[place].solution;
        assert_int_equal(solution->value, values[place]);
        assert_true(check_selection(model, &solution->selection, solution->value, NULL,
                                    &(struct error){0}));
    }
    assert_int_equal(local.best.value, values[0]);
    assert_true(local.bound >= values[0]);
    local_proof_close(&local);
}

static void lists_agree_with_enumeration(void **state) {
    struct dice dice = {1};
    unsigned disguised = 0, short_lists = 0;
    for (unsigned round = 0; round < 6000; round++) {
        int64_t most_copies = (int64_t[]){1, 1, 3, 7, 40}[round % 5];
        struct model model = random_knapsack(&dice, most_copies, round % 7 ? 1 : 1LL << 48);
        if (round % 3 == 0 && round % 7 != 0)
            disguise(&model, &dice);
        int64_t values[MOST_CHOICES];
        size_t count = 0;
        for (struct enumeration each = {&model}; next_solution(&each);)
            values[count++] = each.value;
        qsort(values, count, sizeof *values, higher_first);
        uint32_t wanted = (uint32_t)roll(&dice, 2, (int64_t[]){4, 30, 300}[roll(&dice, 0, 2)]);
        bool suits = suits_dp_listing(&model, wanted);
        assert_true(suits || round % 3 == 0);
        if (suits)
            assert_lists(&model, wanted, values, count);
        disguised += suits && round % 3 == 0;
        short_lists += suits && count < wanted;
        model_free(&model);
    }
    assert_true(disguised > 500 && short_lists > 100);
}

static void numbers_at_the_edge_of_64_bits_are_listed_too(void **state) {
    struct dice dice = {2};
    for (unsigned round = 0; round < 2000; round++) {
        struct instance instance =
            random_instance(&dice, round % SHAPE_COUNT, (uint32_t)roll(&dice, 1, 10));
        const struct constraint *row = &instance.constraints[0];
        struct model model = model_of(&instance);
        int64_t values[MOST_CHOICES];
        size_t count = 0;
        for (uint32_t taken = 0; taken < 1U << instance.items; taken++) {
            int128 weight = 0, value = 0;
            for (uint32_t item = 0; item < instance.items; item++) {
                weight += taken >> item & 1 ? row->weights[item] : 0;
                value += taken >> item & 1 ? instance.values[item] : 0;
            }
            if (weight <= row->capacity)
                values[count++] = (int64_t)value;
        }
        qsort(values, count, sizeof *values, higher_first);
        assert_lists(&model, (uint32_t)roll(&dice, 2, 40), values, count);
        model_free(&model);
        instance_free(&instance);
    }
}

/* The `wanted` best values for each room, with -1 where there are no more. */
static int64_t *table_of_best(const struct model *model, size_t wanted) {
    const struct row *row = &model->rows[0];
    int64_t *table, merged[MOST_CHOICES];
    assert_true(NEW_ARRAY(table, (size_t)(row->high + 1) * wanted));
    for (size_t i = 0; i < (size_t)(row->high + 1) * wanted; i++)
        table[i] = i % wanted ? -1 : 0;
    for (uint32_t item = 0; item < model->items; item++) {
        int64_t weight = row->coefficients[item], value = model->objectives[0].values[item];
        for (int64_t room = row->high; room >= weight; room--) {
            int64_t *own = table + (size_t)room * wanted;
            const int64_t *without = own, *with = own - (size_t)weight * wanted;
            for (size_t i = 0; i < wanted; i++)
                merged[i] = *with >= 0 && *with + value > *without ? *with++ + value : *without++;
            memcpy(own, merged, wanted * sizeof *own);
        }
    }
    return table;
}

static struct model published_model(uint32_t kind, uint32_t items, uint32_t range,
                                    uint32_t number) {
    struct pisinger_recipe recipe = {kind, items, range, number, 100};
    struct model model;
    assert_true(pisinger_generate(&recipe, &model, &(struct error){0}));
    return model;
}

static void lists_of_many_items_agree_with_a_table(void **state) {
    static const uint32_t kinds[] = {1, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15, 16};
    struct dice dice = {3};
    for (unsigned round = 0; round < 60; round++) {
        struct model model =
            published_model(kinds[round % COUNT_OF(kinds)], (uint32_t)roll(&dice, 30, 120),
                            (uint32_t)roll(&dice, 20, 300), (uint32_t)roll(&dice, 1, 12));
        size_t wanted = (size_t)roll(&dice, 2, 40), count = 0;
        int64_t *table = table_of_best(&model, wanted);
        const int64_t *values = table + (size_t)model.rows[0].high * wanted;
        while (count < wanted && values[count] >= 0)
            count++;
        assert_lists(&model, (uint32_t)wanted, values, count);
        free(table);
        model_free(&model);
    }
}

static void endless_copies_of_an_item_are_no_obstacle(void **state) {
    struct model model = model_with_one_row(3);
    memcpy(model.upper, (int64_t[]){INT64_MAX, INT64_MAX, INT64_MAX}, 3 * sizeof *model.upper);
    memcpy(model.objectives[0].values, (int64_t[]){5, -1, -3}, 3 * sizeof(int64_t));
    memcpy(model.rows[0].coefficients, (int64_t[]){2, 0, 1}, 3 * sizeof(int64_t));
    model.rows[0].high = 2000000000000001;
    int64_t values[] = {0, -1, -2, -3, -3, -4, -4, -5, -5, -5};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] += 5000000000000000;
    assert_lists(&model, COUNT_OF(values), values, COUNT_OF(values));
    model_free(&model);
}

static void too_little_memory_ends_with_no_list(void **state) {
    struct model model = published_model(3, 150, 1000, 40);
    unsigned ends[PROOF_OUT_OF_MEMORY + 1] = {0};
    for (size_t memory = 100; memory < 4000000; memory += memory / 4) {
        struct local_proof local;
        local_proof_open(&local, EFFORT_FULL, NO_BRAKE, memory);
        local.proof.wanted = 300;
        enum proof_end end = list_by_dp(&model, &local.proof);
        assert_int_equal(local.list.count, end == PROOF_COMPLETE ? 300 : 0);
        ends[end]++;
        local_proof_close(&local);
    }
    assert_true(ends[PROOF_COMPLETE] && ends[PROOF_GAVE_UP] && ends[PROOF_OUT_OF_MEMORY]);
    model_free(&model);
}

static void another_proof_takes_over_where_the_states_do_not_fit(void **state) {
    struct model model = published_model(6, 17, 1000000, 50);
    struct local_proof roomy, tight;
    local_proof_open(&roomy, EFFORT_FULL, NO_BRAKE, PLENTY);
    local_proof_open(&tight, EFFORT_FULL, NO_BRAKE, 60000);
    roomy.proof.wanted = tight.proof.wanted = 5;
    assert_int_equal(list_by_dp(&model, &roomy.proof), PROOF_COMPLETE);
    assert_int_equal(list_by_dp(&model, &tight.proof), PROOF_GAVE_UP);
    assert_int_equal(dp_listing_prover.prove(&(struct search){.model = &model},
                                             (struct solution){0}, &tight.proof),
                     PROOF_COMPLETE);
    for (size_t place = 0; place < roomy.proof.wanted; place++)
        assert_int_equal(tight.list.entries[place].solution.value,
                         roomy.list.entries[place].solution.value);
    local_proof_close(&roomy);
    local_proof_close(&tight);
    model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_agree_with_enumeration),
        cmocka_unit_test(numbers_at_the_edge_of_64_bits_are_listed_too),
        cmocka_unit_test(lists_of_many_items_agree_with_a_table),
        cmocka_unit_test(endless_copies_of_an_item_are_no_obstacle),
        cmocka_unit_test(too_little_memory_ends_with_no_list),
        cmocka_unit_test(another_proof_takes_over_where_the_states_do_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
