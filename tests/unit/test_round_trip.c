/* Whatever is written reads back as the same problem, in every format and way of showing numbers.
 */
#include "core/check.h"
#include "core/decimal.h"
#include "io/read.h"
#include "io/table/numeral.h"
#include "presolve/knapsack.h"
#include "report/instance.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

static void add_random_name(struct dice *dice, struct names *names) {
    static const char *const pieces[] = {"a", "7",  ",",   ";",        "\"", "=", "'",
                                         "-", " b", "\nc", "\xc3\xa9", "\\", "#"};
    char name[32] = "";
    size_t length = 0;
    for (int64_t left = roll(dice, 1, 6); left > 0; left--) {
        const char *piece = pieces[roll(dice, 0, COUNT_OF(pieces) - 1)];
        piece += length == 0 && (*piece == ' ' || *piece == '\n'); /* cells are trimmed */
        length += (size_t)snprintf(name + length, sizeof name - length, "%s", piece);
    }
    struct error error;
    assert_true(names_add(names, name, length, &error));
}

static struct input random_input(struct dice *dice) {
    struct input input = {0};
    struct error error;
    uint32_t items = (uint32_t)roll(dice, 4, 9), rows = (uint32_t)roll(dice, 1, 3);
    assert_true(model_create_dense(&input.model, items, rows, 1, &error));
    input.model.objectives[0].scale.places = (int)roll(dice, 0, 4);
    for (uint32_t item = 0; item < items; item++) /* the first needs all the places */
        input.model.objectives[0].values[item] = item ? roll(dice, -50, 99999) : 1;
    for (uint32_t row = 0; row < rows; row++) {
        struct row *constraint = &input.model.rows[row];
        constraint->scale.places = (int)roll(dice, 0, 4);
        constraint->high = roll(dice, 0, 999999);
        for (uint32_t item = 0; item < items; item++)
            constraint->coefficients[item] = item ? roll(dice, 0, 9999) : 1;
    }
    for (uint32_t item = 0, named = (uint32_t)roll(dice, 0, 1); named && item < items; item++)
        add_random_name(dice, &input.item_names);
    if (roll(dice, 0, 1)) {
        input.model.upper = calloc(items + 1, sizeof(int64_t));
        assert_non_null(input.model.upper);
        for (uint32_t item = 0; item < items; item++)
            input.model.upper[item] = roll(dice, 0, 1000);
    }
    return input;
}

static void assert_reads_back(const struct input *input,
                              void (*write)(const struct input *, FILE *), const char *capacity) {
    struct source source = {.name = "written"};
    FILE *file = open_memstream(&source.text, &source.size);
    write(input, file);
    fclose(file);
    struct input_options options = {.capacity = capacity, .decimals = AUTOMATIC_DECIMALS};
    struct input again;
    struct error error;
    if (!read_source(&source, &options, &(struct warnings){0}, &again, &error))
        fail_msg("%s", error.message);
    assert_int_equal(model_hash(&again.model), model_hash(&input->model));
    assert_int_equal(again.item_names.count, input->item_names.count);
    for (size_t item = 0; item < again.item_names.count; item++)
        assert_string_equal(name_at(&again.item_names, item), name_at(&input->item_names, item));
    input_free(&again);
    source_free(&source);
}

static void write_text(const struct input *input, FILE *file) {
    assert_true(write_text_instance(input, file, &(struct error){0}));
}

static void every_format_reads_back(void **state) {
    (void)state;
    struct dice dice = {1};
    for (int round = 0; round < 1000; round++) {
        struct input input = random_input(&dice);
        char titles[MAX_CONSTRAINTS][TITLE_SIZE], capacity[512] = "", number[DECIMAL_TEXT_SIZE];
        weight_titles(&input, titles);
        for (uint32_t row = 0; row < input.model.row_count; row++) {
            const struct row *constraint = &input.model.rows[row];
            size_t length = strlen(capacity);
            snprintf(capacity + length, sizeof capacity - length, "%s%.20s=%s", row ? "," : "",
                     titles[row],
                     decimal_format(constraint->high, constraint->scale.places, number));
        }
        assert_reads_back(&input, write_json_instance, NULL);
        assert_reads_back(&input, write_csv_instance, capacity);
        if (!input.model.upper && !input.item_names.count)
            assert_reads_back(&input, write_text, NULL);
        input_free(&input);
    }
}

static void every_count_is_a_sum_of_bundles(void **state) {
    (void)state;
    for (int64_t quantity = 0; quantity < 70; quantity++) {
        struct model model;
        struct knapsack knapsack;
        struct error error;
        assert_true(model_create_dense(&model, 1, 1, 1, &error) &&
                    model_add_bounds(&model, &error));
        model.objectives[0].values[0] = 3;
        model.upper[0] = quantity;
        assert_true(knapsack_open(&knapsack, &model, &error));
        for (int64_t count = 0; count <= quantity; count++) {
            struct solution bundles;
            struct selection choice = {(uint32_t[]){0}, 1, &count}, again;
            assert_true(knapsack_from_model(&knapsack, &choice, &bundles, &error));
            assert_int_equal(bundles.value, 3 * count);
            assert_true(knapsack_to_model(&knapsack, &bundles.selection, &again, &error));
            assert_true(check_selection(&model, &again, bundles.value, NULL, &error));
            selection_free(&again);
            solution_free(&bundles);
        }
        knapsack_close(&knapsack);
        model_free(&model);
    }
}

static void shown_numbers_read_back(void **state) {
    (void)state;
    static const char *const separators[] = {"", " ", "\xc2\xa0", "'", NULL};
    static const char *const frames[][2] = {
        {"", ""}, {"R$ ", ""}, {"", " \xe2\x82\xac"}, {"+", ""}};
    struct dice dice = {2};
    for (int round = 0; round < 20000; round++) {
        char plain[DECIMAL_TEXT_SIZE], shown[128];
        bool comma = roll(&dice, 0, 1);
        const char *separator = separators[roll(&dice, 0, 4)];
        const char *const *frame = frames[roll(&dice, 0, 3)];
        decimal_format(roll(&dice, 0, (int64_t)1 << roll(&dice, 0, 50)), (int)roll(&dice, 0, 4),
                       plain);
        char *end = stpcpy(shown, frame[0]);
        for (size_t at = 0, whole = strcspn(plain, "."); plain[at]; at++) {
            if (at > 0 && at < whole && (whole - at) % 3 == 0)
                end = stpcpy(end, separator ? separator : comma ? "." : ",");
            *end++ = (char)(at == whole && comma ? ',' : plain[at]);
        }
        stpcpy(end, frame[1]);
        struct numeral numeral;
        assert_true(numeral_parse(shown, &numeral) &&
                    (comma ? numeral.by_comma : numeral.by_point));
        *numeral_write(&numeral, comma ? MARK_COMMA : MARK_POINT, shown) = '\0';
        assert_string_equal(shown, plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_reads_back),
        cmocka_unit_test(every_count_is_a_sum_of_bundles),
        cmocka_unit_test(shown_numbers_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
