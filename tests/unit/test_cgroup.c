#include "backends/cgroup.h"
#include "support/testing.h"

#include <math.h>

static void the_tightest_cpu_quota_above_the_process_counts(void **state) {
    assert_true(cgroup_cpu_limit("data/cgroups/v2") == 2.5);
    assert_true(cgroup_cpu_limit("data/cgroups/v1") == 0.5);
    assert_true(isinf(cgroup_cpu_limit("data/cgroups/none")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_cpu_quota_above_the_process_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
