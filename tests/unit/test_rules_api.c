/* Rules as options of the library. */
#include "mochila/mochila.h"
#include "support/testing.h"

#include <string.h>

static const char SERVERS[] = "../instances/rules/servers.csv";

static mochila_options *options_for_a_fleet(void) {
    static const char *const rules[] = {"cores >= 100", "memory >= 500", "disk >= 3000"};
    mochila_options *options;
    assert_int_equal(mochila_options_create(&options, NULL), MOCHILA_OK);
    assert_int_equal(mochila_options_set(options, "minimize", "yes", NULL), MOCHILA_OK);
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        assert_int_equal(mochila_options_set(options, "rule", rules[i], NULL), MOCHILA_OK);
    return options;
}

static void rules_act_on_reading(void **state) {
    (void)state;
    mochila_options *options = options_for_a_fleet();
    mochila_instance *instance;
    mochila_result *result;
    mochila_error error;
    assert_int_equal(mochila_instance_read(SERVERS, options, &instance, NULL), MOCHILA_OK);
    assert_int_equal(mochila_solve(instance, options, &result, NULL), MOCHILA_OK);
    assert_int_equal(mochila_result_value(result), 27910);
    assert_int_equal(mochila_result_count(result, 1), 14);
    mochila_result_free(result);

    assert_int_equal(mochila_options_set(options, "rule", "count <= 9", NULL), MOCHILA_OK);
    assert_int_equal(mochila_solve(instance, options, &result, &error), MOCHILA_ERROR_INPUT);
    assert_non_null(strstr(error.message, "count <= 9 is not the instance's"));
    mochila_instance_free(instance);
    mochila_options_free(options);
}

static void minimize_takes_yes_or_no(void **state) {
    (void)state;
    mochila_options *options = options_for_a_fleet();
    mochila_instance *instance;
    mochila_error error;
    assert_int_equal(mochila_options_set(options, "minimize", "price", NULL), MOCHILA_ERROR_INPUT);
    assert_int_equal(mochila_options_set(options, "minimize", "no", NULL), MOCHILA_OK);
    assert_int_equal(mochila_instance_read(SERVERS, options, &instance, &error),
                     MOCHILA_ERROR_INPUT);
    assert_non_null(strstr(error.message, "no value column"));
    mochila_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_act_on_reading),
        cmocka_unit_test(minimize_takes_yes_or_no),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
