#include "backends/cgroup.h"
#include "support/testing.h"

#include <math.h>

static void the_tightest_cpu_quota_above_the_process_counts(void **state) {
    assert_true(cgroup_cpu_limit("data/cgroups/v2") == 2.5);
    assert_true(cgroup_cpu_limit("data/cgroups/v1") == 0.5);
    assert_true(isinf(cgroup_cpu_limit("data/cgroups/none")));
}

static void memory_is_the_tighter_of_the_limit_and_what_is_available(void **state) {
    assert_true(usable_memory("data/cgroups/v2") == 1000000);
    assert_true(usable_memory("data/cgroups/v1") == 2048);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_cpu_quota_above_the_process_counts),
        cmocka_unit_test(memory_is_the_tighter_of_the_limit_and_what_is_available),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
