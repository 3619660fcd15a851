#include "methods/tree/stage.h"

static const int64_t WORK_BETWEEN_CALLS = 1000000;

void measure_values(struct solver_stage *stage) {
    const struct program *program = stage->program;
    stage->least_value = program->constant;
    stage->value_step = 0;
    for (uint32_t item = 0; item < program->size.items; item++) {
        stage->least_value += min_i64(program->values[item], 0) * program->upper[item];
        stage->value_step = common_divisor(llabs(program->values[item]), stage->value_step);
    }
    stage->value_step = max_i64(stage->value_step, 1);
}

int64_t needed_value(const struct solver_stage *stage) {
    int64_t best = stage->solver->best, step = stage->value_step;
    if (best < stage->least_value)
        return stage->least_value;
    return best + step - (int64_t)(((int128)best - stage->least_value) % step);
}

void take_solution(struct solver_stage *stage, const int64_t *counts) {
    struct exact_solver *solver = stage->solver;
    int64_t value = program_value(stage->program, counts);
    reduction_expand(&stage->reduction, counts, solver->counts);
    spend(stage->budget, solver->program->size.items);
    if (solver->listed) {
        solver->listed(solver, value);
        return;
    }
    solver->best = value;
    solver->found = true;
}

bool tighten_bound(struct solver_stage *stage, int64_t bound) {
    stage->solver->bound = min_i64(stage->solver->bound, bound);
    return stage->solver->bound < needed_value(stage);
}

void attend_caller(struct solver_stage *stage, bool stalled) {
    if (stage->solver->attend)
        stage->solver->attend(stage->solver, stalled);
    stage->next_call = stage->budget->used + WORK_BETWEEN_CALLS;
}

enum stage_end shrink_to(struct solver_stage *stage, const struct domain *domain) {
    struct reduction further;
    bool ok =
        reduce_to_bounds(&further, stage->program, domain->lower, domain->upper, stage->budget);
    if (ok)
        reduction_chain(&stage->reduction, &further);
    reduction_free(&further);
    return ok ? STAGE_SHRUNK : STAGE_UNFINISHED;
}

bool narrow_by_prices(struct solver_stage *stage, struct exact_bound *exact,
                      struct domain *domain) {
    int64_t bound = bound_by_prices(exact, domain);
    tighten_bound(stage, bound);
    return narrow_to_needed(exact, domain, bound, needed_value(stage));
}
