#include "backends/cgroup.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

static int leave_slurm(void **state) {
    return unsetenv("SLURM_CPUS_PER_TASK") | unsetenv("SLURM_CPUS_ON_NODE") |
           unsetenv("SLURM_MEM_PER_NODE") | unsetenv("SLURM_MEM_PER_CPU");
}

static void the_tightest_cpu_quota_above_the_process_counts(void **state) {
    assert_true(usable_cpus("data/cgroups/v2", 1) == 2.5);
    assert_true(usable_cpus("data/cgroups/v1", 1) == 0.5);
    assert_true(isinf(usable_cpus("data/cgroups/none", 1)));
}

static void memory_is_the_tighter_of_the_limit_and_what_is_available(void **state) {
    assert_true(usable_memory("data/cgroups/v2") == 1000000);
    assert_true(usable_memory("data/cgroups/v1") == 2048);
}

static void slurms_processors_count_with_no_cgroup(void **state) {
    setenv("SLURM_CPUS_PER_TASK", "2", 1);
    assert_true(usable_cpus("data/cgroups/none", 1) == 2);
    assert_true(usable_cpus("data/cgroups/none", 3) == 6);
    assert_true(usable_cpus("data/cgroups/v2", 3) == 2.5);
    setenv("SLURM_CPUS_ON_NODE", "4", 1);
    assert_true(usable_cpus("data/cgroups/none", 3) == 4);
    unsetenv("SLURM_CPUS_PER_TASK");
    assert_true(usable_cpus("data/cgroups/none", 1) == 4);
}

static void slurms_memory_counts_with_no_cgroup(void **state) {
    setenv("SLURM_MEM_PER_NODE", "0", 1); /* --mem=0 asks for all */
    assert_true(isinf(usable_memory("data/cgroups/none")));
    setenv("SLURM_MEM_PER_NODE", "100", 1);
    assert_true(usable_memory("data/cgroups/none") == 100 << 20);
    assert_true(usable_memory("data/cgroups/v2") == 1000000);
    unsetenv("SLURM_MEM_PER_NODE");
    setenv("SLURM_MEM_PER_CPU", "10", 1);
    setenv("SLURM_CPUS_ON_NODE", "4", 1);
    assert_true(usable_memory("data/cgroups/none") == 40 << 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_tightest_cpu_quota_above_the_process_counts, leave_slurm),
        cmocka_unit_test_setup(memory_is_the_tighter_of_the_limit_and_what_is_available,
                               leave_slurm),
        cmocka_unit_test_setup(slurms_processors_count_with_no_cgroup, leave_slurm),
        cmocka_unit_test_setup(slurms_memory_counts_with_no_cgroup, leave_slurm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
