/* Whatever is written reads back as the same problem, in every format and way of showing numbers.
 */
#include "core/check.h"
#include "core/decimal.h"
#include "io/read.h"
#include "io/table/numeral.h"
#include "presolve/finish.h"
#include "presolve/knapsack.h"
#include "report/instance.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

enum { CAPACITY_SIZE = 512 };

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

static struct input random_knapsack(struct dice *dice) {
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
        for (uint32_t item = 0, all_one = roll(dice, 0, 9) == 0; item < items; item++)
            input.model.upper[item] = all_one ? 1 : roll(dice, 0, 1000);
    }
    return input;
}

/* A table's warning ends with its --capacity. */
static void keep_capacity(const char *message, void *capacity) {
    if (strstr(message, "--capacity"))
        snprintf(capacity, CAPACITY_SIZE, "%s", strrchr(message, ' ') + 1);
}

static void assert_same_names(const struct names *names, const struct names *expected) {
    if (expected->count) /* LP and MPS have to give some */
        assert_int_equal(names->count, expected->count);
    for (size_t i = 0; i < expected->count; i++)
        assert_string_equal(name_at(names, i), name_at(expected, i));
}

static struct input read_back(const struct input *input, instance_writer *write) {
    struct source source = {.name = "written"};
    char capacity[CAPACITY_SIZE] = "";
    struct error error;
    FILE *file = open_memstream(&source.text, &source.size);
    assert_true(write(input, file, &(struct warnings){keep_capacity, capacity}, &error));
    fclose(file);
    struct input_options options = {.capacity = *capacity ? capacity : NULL,
                                    .decimals = AUTOMATIC_DECIMALS};
    struct input again;
    if (!read_source(&source, &options, &(struct warnings){0}, &again, &error))
        fail_msg("%s in\n%s", error.message, source.text);
    source_free(&source);
    return again;
}

static void assert_reads_back(const struct input *input, instance_writer *write) {
    struct input again = read_back(input, write);
    assert_int_equal(model_hash(&again.model), model_hash(&input->model));
    assert_same_names(&again.item_names, &input->item_names);
    assert_same_names(&again.row_names, &input->row_names);
    assert_same_names(&again.knapsack_names, &input->knapsack_names);
    for (uint32_t item = 0; item < input->model.items; item++) {
        assert_int_equal(stated_lower(&again.model, item), stated_lower(&input->model, item));
        assert_int_equal(stated_upper(&again.model, item), stated_upper(&input->model, item));
    }
    input_free(&again);
}

static void assert_reads_back_from_any(const struct input *input) {
    assert_reads_back(input, write_json_instance);
    assert_reads_back(input, write_lp_instance);
    assert_reads_back(input, write_mps_instance);
}

static void a_knapsack_reads_back_from_every_format(void **state) {
    (void)state;
    struct dice dice = {1};
    for (int round = 0; round < 1000; round++) {
        struct input input = random_knapsack(&dice);
        assert_reads_back_from_any(&input);
        assert_reads_back(&input, write_csv_instance);
        if (!input.model.upper && !input.item_names.count)
            assert_reads_back(&input, write_text_instance);
        input_free(&input);
    }
}

/* Words that LP or MPS could take for something else, and some that they can hold. */
static void add_awkward_names(struct dice *dice, struct names *names, uint32_t count) {
    static const char *const words[] = {
        "a",   "b_2",  "y(1,2)",   "z.1",    "w#3", "q",   "x1",     "c1",
        "c2",  "x[0]", "value",    "end",    "bin", "st",  "free",   "inf",
        "e1",  "1st",  "RHS",      "NAME",   "BND", "$a",  "*a",     "a-b",
        "a:b", "",     "'MARKER'", "a.high", "%41", " a ", "MARKER", "constant.one"};
    int64_t kind = roll(dice, 0, 3), first = roll(dice, 0, COUNT_OF(words) - 1);
    for (uint32_t i = 0; kind && i < count; i++) {
        char name[600];
        if (kind == 1) {
            add_random_name(dice, names);
            continue;
        }
        snprintf(name, sizeof name, "n%u", i);
        if (i < 2)
            snprintf(name, sizeof name, "%s", words[((size_t)first + i) % COUNT_OF(words)]);
        else if (roll(dice, 0, 30) == 0)
            snprintf(name, sizeof name, "%0*u", (int)roll(dice, 90, 500), i);
        assert_true(names_add(names, name, strlen(name), &(struct error){0}));
    }
}

static void add_random_row(struct dice *dice, struct model *model) {
    struct row *row = model_add_row(model, model->items, &(struct error){0});
    assert_non_null(row);
    row->size = 0;
    for (uint32_t item = 0; item < model->items; item++) {
        row->items[row->size] = item;
        row->coefficients[row->size] = row->size ? roll(dice, -999, 999) : 1;
        row->size += (uint32_t)roll(dice, 0, 1);
    }
    row->scale.places = row->size ? (int)roll(dice, 0, 9) : 0;
    row->low = roll(dice, 0, 1) ? roll(dice, -999, 999) : NO_LOW;
    row->high = roll(dice, 0, 2) ? roll(dice, -99, 9999) : NO_HIGH;
    if (row->low != NO_LOW && roll(dice, 0, 3) == 0)
        row->high = row->low;
}

static struct input random_model(struct dice *dice) {
    struct input input = {.format = roll(dice, 0, 1) ? "lp" : "json"};
    struct model *model = &input.model;
    struct error error;
    uint32_t knapsacks = (uint32_t)max_i64(roll(dice, -5, 3), 0),
             named = (uint32_t)roll(dice, 0, 9);
    assert_true(model_create(model, named * max_u32(knapsacks, 1), 1, &error) &&
                model_add_bounds(model, &error));
    struct objective *objective = &model->objectives[0];
    objective->minimised = roll(dice, 0, 1);
    objective->constant = roll(dice, 0, 1) * roll(dice, -999, 999);
    objective->scale.places = model->items ? (int)roll(dice, 0, 4) : 0;
    for (uint32_t item = 0; item < model->items; item++) {
        objective->values[item] = item ? roll(dice, 0, 1) * roll(dice, -999, 999) : 1;
        if (roll(dice, 0, 1)) {
            model->lower[item] = roll(dice, 0, 9) ? roll(dice, -5, 2) : NO_LOW;
            model->upper[item] = roll(dice, 0, 9) ? roll(dice, -2, 99) : NO_HIGH;
        }
    }
    for (int64_t left = roll(dice, 0, 6); left > 0; left--)
        add_random_row(dice, model);
    add_awkward_names(dice, &input.item_names, named);
    add_awkward_names(dice, &input.row_names, model->row_count);
    while (input.knapsack_names.count < knapsacks)
        add_random_name(dice, &input.knapsack_names);
    return input;
}

static void any_model_reads_back_from_json_lp_and_mps(void **state) {
    (void)state;
    struct dice dice = {3};
    int bounded = 0;
    for (int round = 0; round < 5000; round++) {
        struct input input = random_model(&dice);
        if (input_finish(&input, &(struct error){0})) {
            assert_reads_back_from_any(&input);
            bounded++;
        }
        input_free(&input);
    }
    assert_true(bounded > 3000);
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
        cmocka_unit_test(a_knapsack_reads_back_from_every_format),
        cmocka_unit_test(any_model_reads_back_from_json_lp_and_mps),
        cmocka_unit_test(every_count_is_a_sum_of_bundles),
        cmocka_unit_test(shown_numbers_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
