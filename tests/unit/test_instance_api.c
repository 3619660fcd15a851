/* An instance's accessors, through the public header alone. */
#include "mochila/mochila.h"
#include "support/testing.h"

static void a_failed_read_leaves_an_instance_that_is_safe_to_ask(void **state) {
    mochila_instance *instance;
    mochila_error error;
    assert_int_not_equal(mochila_instance_read("missing.txt", NULL, &instance, &error), MOCHILA_OK);
    assert_null(instance);
    assert_int_equal(mochila_instance_items(instance), 0);
    assert_int_equal(mochila_instance_decimals(instance), 0);
    assert_null(mochila_instance_item_name(instance, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_read_leaves_an_instance_that_is_safe_to_ask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
