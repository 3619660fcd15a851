#include "methods/tabu/trajectory.h"

void tabu_run(const struct pool *pool, const struct epoch *epoch, struct span span, int64_t target,
              struct outcome *outcome) {
    trajectory_function *run = FASTEST(tabu_trajectory);
    for (uint64_t iteration = span.first; iteration < span.end; iteration++) {
        uint32_t arm = arm_of(epoch, iteration);
        struct finding finding = run(pool, epoch_arm(epoch, pool->rows, arm), iteration);
        outcome_add(outcome, arm, &finding, target);
    }
}
