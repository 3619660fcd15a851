#include "core/decimal.h"
#include "core/text.h"
#include "io/float_noise.h"
#include "support/testing.h"

#include <stdio.h>

static void scaling_is_exact_or_rounds_as_asked(void **state) {
    static const struct {
        const char *text;
        int places;
        int64_t nearest, up;
    } cases[] = {
        {"0.1", 1, 1, 1},
        {"+.5", 3, 500, 500},
        {"7.", 0, 7, 7},
        {"-2.5", 0, -3, -2},
        {"2.49", 0, 2, 3},
        {"1.2e3", 0, 1200, 1200},
        {"5E-1", 2, 50, 50},
        {"0.30000000000000004", 15, 300000000000000, 300000000000001},
        {"9223372036854775807", 0, INT64_MAX, INT64_MAX},
        {"0e999999999999999999999", 5, 0, 0},
        {"9e-999999999999999999999", 5, 0, 1},
        {"0.999999999999999999999999999999999999999999", 0, 1, 1},
        {"1.000000000000000000000000000000000000000001", 3, 1000, 1001},
        {"1000000000000000000000000000000000000000000e-41", 0, 10, 10},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct decimal number;
        int64_t scaled;
        assert_true(decimal_parse(cases[i].text, &number));
        assert_true(decimal_scale(&number, cases[i].places, ROUND_NEAREST, &scaled));
        assert_int_equal(scaled, cases[i].nearest);
        assert_true(decimal_scale(&number, cases[i].places, ROUND_UP, &scaled));
        assert_int_equal(scaled, cases[i].up);
    }
}

static void what_passes_63_bits_is_refused(void **state) {
    static const char *const texts[] = {"9223372036854775808",
                                        "-9223372036854775808",
                                        "1e19",
                                        "9223372036854775807.5",
                                        "1e99999999999999999999",
                                        "340282366920938463463374607431768211457"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct decimal number;
        int64_t scaled;
        assert_true(decimal_parse(texts[i], &number));
        assert_false(decimal_scale(&number, 0, ROUND_NEAREST, &scaled));
    }
}

static void what_is_no_number_is_refused(void **state) {
    static const char *const texts[] = {"",    ".",   "-",   "e5",   "1e",  "1e+", "1.2.3",
                                        "1,5", "nan", "inf", "0x10", "4kg", "--1", " 1"};
    struct decimal number;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(decimal_parse(texts[i], &number));
}

static void printing_and_reading_round_trip(void **state) {
    char text[DECIMAL_TEXT_SIZE];
    assert_string_equal(decimal_format(-1200, 5, text), "-0.012");
    assert_string_equal(decimal_format(1200, 2, text), "12");
    assert_string_equal(decimal_format(0, 9, text), "0");
    struct dice dice = {1};
    for (int i = 0; i < 20000; i++) {
        int64_t scaled = (int64_t)roll_word(&dice) >> roll(&dice, 0, 63), again;
        int places = (int)roll(&dice, 0, DECIMAL_MAX_PLACES);
        struct decimal number;
        assert_true(decimal_parse(decimal_format(scaled, places, text), &number));
        assert_true(decimal_places(&number) <= places);
        assert_true(decimal_scale(&number, places, ROUND_NEAREST, &again));
        assert_int_equal(again, scaled);
    }
}

static void a_scripts_arithmetic_reads_as_the_decimal_it_meant(void **state) {
    struct dice dice = {1};
    for (int i = 0; i < 20000; i++) {
        int64_t cents = (int64_t)roll(&dice, 1, 99999999), percent = (int64_t)roll(&dice, 1, 999);
        int64_t scaled;
        char text[40];
        struct decimal number;
        snprintf(text, sizeof text, i % 2 ? "%.17g" : "%.18e",
                 (double)cents / 100 * ((double)percent / 100));
        assert_true(decimal_parse(text, &number));
        drop_float_noise(&number);
        assert_true(decimal_places(&number) <= 4);
        assert_true(decimal_scale(&number, 4, ROUND_NEAREST, &scaled));
        assert_int_equal(scaled, cents * percent);
    }
}

static void true_long_numbers_are_no_noise(void **state) {
    static const char *const texts[] = {
        "12345678901234.56",  "90000000000000.01",    "10000000000000001",
        "3.141592653589793",  "0.3333333333333333",   "1.00000000000001",
        "110.00000000000051", "1.000000000000000001", "1.0000000000000000000000001"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct decimal number;
        assert_true(decimal_parse(texts[i], &number));
        assert_false(drop_float_noise(&number));
    }
}

static void folding_drops_case_and_accents_within_its_room(void **state) {
    char folded[16];
    text_fold("A\xc3\x87\xc3\x83O E\xcc\x81 \xd0\x92", folded, sizeof folded);
    assert_string_equal(folded, "acao e \xd0\xb2");
    text_fold("\xd0\x92\xd0\x92\xd0\x92\xd0\x92", folded, 7);
    assert_string_equal(folded, "\xd0\xb2\xd0\xb2");
}

static void only_printable_text_survives(void **state) {
    char text[] =
        "ma\xc3\xa7\xc3\xa3 \xf0\x9f\x8e\x92|\x1b[0m\n\xc2\x9b|\xe9|\xed\xa0\x80|\xe2\x82";
    assert_string_equal(text_make_printable(text),
                        "ma\xc3\xa7\xc3\xa3 \xf0\x9f\x8e\x92|?[0m???|?|???|??");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scaling_is_exact_or_rounds_as_asked),
        cmocka_unit_test(what_passes_63_bits_is_refused),
        cmocka_unit_test(what_is_no_number_is_refused),
        cmocka_unit_test(printing_and_reading_round_trip),
        cmocka_unit_test(a_scripts_arithmetic_reads_as_the_decimal_it_meant),
        cmocka_unit_test(true_long_numbers_are_no_noise),
        cmocka_unit_test(folding_drops_case_and_accents_within_its_room),
        cmocka_unit_test(only_printable_text_survives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
