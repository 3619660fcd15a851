#include "core/cpu.h"
#include "methods/tabu/trajectory.h"

trajectory_function *best_trajectory_function(void) {
#ifdef __x86_64__
    if (cpu_has_avx2())
        return tabu_trajectory_avx2;
#endif
    return tabu_trajectory_portable;
}

void tabu_run(const struct pool *pool, const struct epoch *epoch, struct span span, int64_t target,
              struct outcome *outcome) {
    trajectory_function *run = best_trajectory_function();
    for (uint64_t iteration = span.first; iteration < span.end; iteration++) {
        uint32_t arm = arm_of(epoch, iteration);
        struct finding finding = run(pool, epoch_arm(epoch, pool->rows, arm), iteration);
        outcome_add(outcome, arm, &finding, target);
    }
}
