/* Instances from matrices and tables, and results in bulk. */
#include "api/handles.h"
#include "mochila/mochila.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define assert_ok(call) assert_int_equal(call, MOCHILA_OK)
#define ARRAY(type, c_type, ...) \
    ((mochila_array){type, COUNT_OF(((c_type[]){__VA_ARGS__})), (c_type[]){__VA_ARGS__}})
#define WHOLES(...) ARRAY(MOCHILA_INT64, int64_t, __VA_ARGS__)
#define DOUBLES(...) ARRAY(MOCHILA_DOUBLE, double, __VA_ARGS__)
#define TEXTS(...) ARRAY(MOCHILA_TEXT, const char *, __VA_ARGS__)

enum { ITEMS = 300, HASH_SIZE = 17 };

static void hash_of(const mochila_matrix *matrix, char hash[HASH_SIZE]) {
    mochila_instance *instance;
    assert_ok(mochila_instance_create_matrix(matrix, NULL, &instance, NULL));
    memcpy(hash, mochila_instance_origin(instance)->hash, HASH_SIZE);
    mochila_instance_free(instance);
}

/* Texts take the readers' path, and floats mostly a quicker one. The last has the most places. */
static void floats_give_the_model_of_their_texts(void **state) {
    struct dice dice = {1};
    for (int trial = 0; trial < 200; trial++) {
        static char digits[2 * ITEMS + 1][MOCHILA_DECIMAL_TEXT_SIZE];
        const char *texts[2 * ITEMS + 1];
        double doubles[2 * ITEMS + 1];
        float floats[2 * ITEMS + 1];
        int places = (int)roll(&dice, 0, 11), size = (int)roll(&dice, 1, 12);
        for (int i = 0; i <= 2 * ITEMS; i++) {
            int64_t number = roll(&dice, trial % 2 ? -5 : 0, (int64_t)pow(10, size) - 1);
            texts[i] = mochila_decimal_text(number, places + (i == ITEMS - 1), digits[i]);
            doubles[i] = strtod(texts[i], NULL);
            floats[i] = strtof(texts[i], NULL);
        }
        const struct {
            mochila_type type;
            const char *at;
            size_t unit;
        } kinds[] = {{MOCHILA_TEXT, (char *)texts, sizeof *texts},
                     {MOCHILA_DOUBLE, (char *)doubles, sizeof *doubles},
                     {MOCHILA_FLOAT, (char *)floats, sizeof *floats}};
        char hashes[3][HASH_SIZE];
        for (int k = 0; k < (size <= 6 ? 3 : 2); k++) {
            mochila_matrix matrix = {
                .values = {kinds[k].type, ITEMS, kinds[k].at},
                .rule_count = 1,
                .coefficients = {kinds[k].type, ITEMS, kinds[k].at + ITEMS * kinds[k].unit},
                .high = {kinds[k].type, 1, kinds[k].at + 2 * ITEMS * kinds[k].unit}};
            hash_of(&matrix, hashes[k]);
            assert_string_equal(hashes[k], hashes[0]);
        }
    }
}

static void a_sparse_matrix_is_solved_and_read_in_bulk(void **state) {
    mochila_matrix fleet = {MOCHILA_MINIMIZE,
                            .values = DOUBLES(99.5, 310, 0.1 + 0.2),
                            .constant = TEXTS("1e1"),
                            .upper = DOUBLES(INFINITY, 3.5, 1),
                            .rule_count = 2,
                            .low = DOUBLES(34, -INFINITY),
                            .high = WHOLES(MOCHILA_NO_HIGH, 0),
                            .coefficients = DOUBLES(7, 1.5, 0.5, -9, 1),
                            .starts = (size_t[]){0, 3, 5},
                            .items = (size_t[]){1, 0, 1, 2, 0}};
    mochila_instance *instance;
    mochila_result *result;
    int64_t counts[4];
    char text[MOCHILA_DECIMAL_TEXT_SIZE], *json;
    assert_ok(mochila_instance_create_matrix(&fleet, NULL, &instance, NULL));
    assert_ok(mochila_solve(instance, NULL, &result, NULL));
    int decimals = mochila_instance_decimals(instance);
    assert_string_equal(mochila_decimal_text(mochila_result_value(result), decimals, text),
                        "1736.3");
    mochila_result_counts(result, 4, counts);
    assert_memory_equal(counts, ((int64_t[]){8, 3, 1, 0}), sizeof counts);
    mochila_choice choice = mochila_result_choice(result);
    assert_true(choice.size == 3 && choice.items[1] == 1 && choice.counts[1] == 3);
    assert_true(mochila_instance_rule_low(instance, 0) == 340 &&
                mochila_instance_rule_high(instance, 0) == MOCHILA_NO_HIGH);
    assert_int_equal(mochila_instance_origin(instance)->float_noise, 1);
    const mochila_run *run = mochila_result_run(result);
    assert_true(run->seed == 1 && run->rank_count == 1 && run->ranks[0].threads >= 1);
    assert_ok(mochila_result_text(result, instance, MOCHILA_FORMAT_JSON, &json, NULL));
    assert_true(strstr(json, "\"value\": 1736.3") && strstr(json, run->method));
    free(json);
    mochila_result_free(result);
    mochila_instance_free(instance);
}

static void assert_refused(mochila_matrix matrix, const char *message) {
    mochila_instance *instance;
    mochila_error error;
    assert_int_equal(mochila_instance_create_matrix(&matrix, NULL, &instance, &error),
                     MOCHILA_ERROR_INPUT);
    assert_string_equal(error.message, message);
    assert_null(instance);
}

static void a_bad_matrix_is_refused_by_its_place(void **state) {
    const mochila_matrix good = {
        .values = WHOLES(1, 2), .rule_count = 1, .high = WHOLES(1), .coefficients = WHOLES(1, 1)};
    mochila_matrix nan = good, word = good, shorter = good, outside = good, bound = good;
    nan.coefficients = DOUBLES(1, NAN);
    word.values = TEXTS("one", "2");
    shorter.coefficients.size = 1;
    outside.starts = outside.items = (size_t[]){0, 2};
    bound.lower = DOUBLES(0, INFINITY);
    assert_refused(nan, "rule 1, item 2: \"NaN\" is not a number");
    assert_refused(word, "the values, item 1: \"one\" is not a number");
    assert_refused(shorter, "there are 1 coefficients, where 2 are needed");
    assert_refused(outside, "one of the coefficients is past the model's 2 items");
    assert_refused(bound, "the lower bound of item 2 cannot be \"inf\"");
}

static void a_table_has_its_rules_and_its_what_ifs(void **state) {
    mochila_array columns[] = {TEXTS("# \"a\"\nb", "'=c", NULL), DOUBLES(1.234, 2, 3),
                               WHOLES(1, 2, 3), DOUBLES(7, 7, NAN)};
    mochila_table table = {"bag", 4, (const char *[]){"name", "value", "weight", "group"}, columns};
    mochila_options *options;
    mochila_instance *instance;
    mochila_result *result;
    mochila_error error;
    assert_ok(mochila_options_create(&options, NULL));
    assert_ok(mochila_options_set(options, "rule", "count[group] <= 1", NULL));
    assert_ok(mochila_options_set(options, "sweep", "weight=0.5:6.5:3", NULL));
    assert_ok(mochila_options_set(options, "explain", "yes", NULL));
    assert_ok(mochila_instance_create_table(&table, NULL, NULL, options, &instance, NULL));
    assert_string_equal(mochila_instance_item_name(instance, 0), "# \"a\"\nb");
    assert_string_equal(mochila_instance_item_name(instance, 1), "'=c");
    assert_string_equal(mochila_instance_origin(instance)->column_uses[1].use, "value");
    assert_ok(mochila_solve(instance, options, &result, NULL));
    assert_true(mochila_result_sweep_size(result) == 3 && mochila_result_explain_size(result) == 3);
    mochila_what_if point = mochila_result_sweep(result, 1),
                    forced = mochila_result_explain(result, 0);
    assert_true(point.limit == 35 && point.limit_decimals == 1 && point.value == 3000);
    assert_true(forced.outcome == MOCHILA_OPTIMAL && forced.value == 4234 &&
                forced.changes.size == 2);
    assert_int_equal(mochila_result_explain(result, 3).outcome, MOCHILA_UNKNOWN);
    mochila_result_free(result);
    mochila_instance_free(instance);

    columns[2] = DOUBLES(1, NAN, 3);
    assert_int_equal(mochila_instance_create_table(&table, NULL, NULL, options, &instance, &error),
                     MOCHILA_ERROR_INPUT);
    assert_string_equal(error.message, "bag:3: the cell in column \"weight\" is NaN");
    mochila_options_free(options);
}

static void a_cancel_ends_a_reading(void **state) {
    static const char *const paths[] = {"../instances/knapPI_1_100_1000_1", "data/projects.xlsx",
                                        "data/stored/fleet.lp"};
    mochila_options *options;
    mochila_canceller *canceller;
    assert_ok(mochila_options_create(&options, NULL));
    assert_ok(mochila_canceller_create(&canceller, NULL));
    mochila_options_set_canceller(options, canceller);
    mochila_cancel(canceller, 0);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        mochila_instance *instance;
        mochila_error error;
        assert_int_equal(mochila_instance_read(paths[i], options, &instance, &error),
                         MOCHILA_ERROR_RUN);
        assert_non_null(strstr(error.message, "cancelled while it was read"));
    }
    mochila_options_free(options);
    mochila_canceller_free(canceller);
}

/* Only speed depends on that, but the way through text shows by dropping zeros. */
static void plain_numbers_do_not_become_text(void **state) {
    const mochila_array rows[] = {WHOLES(1, 0, 0, 0), DOUBLES(0.25, 0, 0, 0),
                                  TEXTS("1", "0", "0", "0")};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        mochila_matrix matrix = {.values = WHOLES(1, 2, 3, 4),
                                 .rule_count = 1,
                                 .high = WHOLES(1),
                                 .coefficients = rows[i]};
        mochila_instance *instance;
        assert_ok(mochila_instance_create_matrix(&matrix, NULL, &instance, NULL));
        assert_int_equal(instance->input.model.rows[0].size, rows[i].type == MOCHILA_TEXT ? 1 : 4);
        mochila_instance_free(instance);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_give_the_model_of_their_texts),
        cmocka_unit_test(plain_numbers_do_not_become_text),
        cmocka_unit_test(a_sparse_matrix_is_solved_and_read_in_bulk),
        cmocka_unit_test(a_bad_matrix_is_refused_by_its_place),
        cmocka_unit_test(a_table_has_its_rules_and_its_what_ifs),
        cmocka_unit_test(a_cancel_ends_a_reading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
