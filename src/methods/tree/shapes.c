#include "methods/tree/shapes.h"

#include "methods/groups/groups.h"
#include "methods/simplex/basis.h"
#include "methods/simplex/sweeps.h"

enum { SWEEPS = 60, IDLE_TRIES = 3, HOPELESS_ENTRIES = 2000000 };
static const double SHRUNK_BY_SWEEPS = 0.7; /* the share of the items that may still be open */

enum stage_end try_groups(struct solver_stage *stage) {
    int64_t *counts;
    bool found = false;
    if (stage->groups_failed || stage->solver->listed ||
        !allocated(stage->budget, NEW_ARRAY(counts, stage->program->size.items)))
        return STAGE_GOES_ON;
    enum groups_end end =
        solve_groups(stage->program, needed_value(stage), counts, &found, stage->budget);
    if (found)
        take_solution(stage, counts);
    free(counts);
    stage->groups_failed = end == GROUPS_UNFINISHED;
    return end == GROUPS_SOLVED ? STAGE_SOLVED : STAGE_GOES_ON;
}

enum stage_end shrink_by_sweeps(struct solver_stage *stage) {
    const struct program *program = stage->program;
    struct domain domain = {0};
    struct exact_bound exact;
    double *shares = NULL;
    enum stage_end end = STAGE_UNFINISHED;
    if (!stage->solver->attend ||
        min_u32(program->size.rows, program->size.items) <= MOST_TIGHT_ROWS)
        return STAGE_GOES_ON;
    if (program->size.entries > HOPELESS_ENTRIES && !stage->solver->settings.never_gives_up)
        return STAGE_UNFINISHED;
    if (domain_open(&domain, program, stage->budget) &&
        allocated(stage->budget, bound_open(&exact, program, &domain.arena) &&
                                     NEW_IN(&domain.arena, shares, program->size.items)) &&
        price_by_sweeps(program, SWEEPS, exact.prices, shares, stage->budget))
        end = STAGE_GOES_ON;
    for (int idle = 0; end == STAGE_GOES_ON && idle < IDLE_TRIES && !is_spent(stage->budget);) {
        int64_t best = stage->solver->best;
        if (!narrow_by_prices(stage, &exact, &domain))
            end = STAGE_SOLVED;
        else if (has_shrunk(&domain, SHRUNK_BY_SWEEPS))
            end = shrink_to(stage, &domain);
        else
            attend_caller(stage, true);
        idle = stage->solver->best > best ? 0 : idle + 1;
    }
    uint32_t tight = 0;
    for (uint32_t row = 0; end == STAGE_GOES_ON && row < program->size.rows; row++)
        tight += exact.prices[row] != 0;
    domain_close(&domain);
    return tight > MOST_TIGHT_ROWS && !stage->solver->settings.never_gives_up ? STAGE_UNFINISHED
                                                                              : end;
}
