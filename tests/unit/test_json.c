#include "report/json.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

static void assert_writes(void (*write)(struct json *), bool tight, const char *expected) {
    char *text;
    size_t size;
    struct json json = {open_memstream(&text, &size), .tight = tight};
    write(&json);
    assert_int_equal(fclose(json.file), 0);
    assert_string_equal(text, expected);
    free(text);
}

static void write_nested(struct json *json) {
    json_open_object(json, NULL);
    json_open_list(json, "none");
    json_close_list(json);
    json_break(json, 1);
    json_open_list(json, "some");
    json_put_flag(json, NULL, true);
    json_open_object(json, NULL);
    json_put_null(json, "a");
    json_close_object(json);
    json_put_text(json, NULL, NULL);
    json_close_list(json);
    json_close_object(json);
}

static void nests_in_both_styles(void **state) {
    (void)state;
    assert_writes(write_nested, false,
                  "{ \"none\": [ ],\n \"some\": [ true, { \"a\": null }, null ] }\n");
    assert_writes(write_nested, true, "{\"none\": [],\n \"some\": [true, {\"a\": null}, null]}\n");
}

static void write_numbers(struct json *json) {
    json_open_list(json, NULL);
    json_put_count(json, NULL, 0);
    json_put_count(json, NULL, UINT64_MAX);
    json_put_decimal(json, NULL, INT64_MIN, 20);
    json_put_real(json, NULL, 0);
    json_put_real(json, NULL, 1.0 / 3);
    json_put_real(json, NULL, INFINITY);
    json_put_real(json, NULL, NAN);
    json_put_seconds(json, NULL, 1.23456789);
    json_close_list(json);
}

static void numbers_are_exact_or_null(void **state) {
    (void)state;
    assert_writes(write_numbers, true,
                  "[0, 18446744073709551615, -0.09223372036854775808, 0.0, 0.333333333333333, "
                  "null, null, 1.234568]\n");
}

static void write_texts(struct json *json) {
    json_open_object(json, NULL);
    json_put_text(json, "\"k\\", "p\xc3\xa3o\n\t\x1b\xc2\x9b \xff\xed\xa0\x80 \xc3");
    json_close_object(json);
}

static void text_is_valid_and_harmless(void **state) {
    (void)state;
    assert_writes(write_texts, true,
                  "{\"\\\"k\\\\\": \"p\xc3\xa3o\\n\\u0009\\u001b\\u009b ???? ?\"}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nests_in_both_styles),
        cmocka_unit_test(numbers_are_exact_or_null),
        cmocka_unit_test(text_is_valid_and_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
