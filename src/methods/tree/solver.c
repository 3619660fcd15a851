#include "methods/tree/solver.h"

#include "methods/tree/branch_and_cut.h"
#include "methods/tree/shapes.h"
#include "presolve/parts.h"
#include "presolve/presolve.h"

/* Independent parts take turns, each so many times as long as the last, so that a hard one does not
 * keep the others from their solutions and bounds. */
enum { FIRST_TURN_WORK = 5000000, TURN_GROWTH = 4 };

/* The first optimistic try asks for this part of the gap below the bound. */
enum { FIRST_PART = 32 };

/* Beside the settings' work, a try gets that of so many roots, and a part of all that has been
 * used. */
enum { ROOTS_PER_TRY = 20, USED_PART = 8 };

struct part_progress {
    int64_t best, bound;
    bool solved;
};

struct parts_solve {
    struct solver_stage *stage;
    struct parts parts;
    struct part_progress *progress;
    uint32_t unsolved;
    int64_t *counts, *own_counts; /* of the parts' best solutions, and of the part at hand */
    struct domain domain;         /* in which solved parts are fixed */
};

static void attend_whole(struct exact_solver *part, bool stalled) {
    struct solver_stage *stage = part->context;
    stage->solver->bytes = part->bytes;
    attend_caller(stage, stalled);
}

/* Returns false if the part has no solution. */
static bool give_turn(struct parts_solve *job, uint32_t part, int64_t work) {
    struct solver_stage *stage = job->stage;
    struct part_progress *progress = &job->progress[part];
    struct program program;
    if (!part_program(&job->parts, part, &program, stage->budget))
        return true;
    struct exact_solver solver = {&program,        stage->solver->settings,
                                  stage->budget,   progress->best,
                                  job->own_counts, stage->solver->attend ? attend_whole : NULL,
                                  .context = stage};
    int64_t limit = budget_narrow(stage->budget, work);
    bool solved = solve_exactly(&solver, NULL, NULL);
    stage->budget->limit = limit;
    int64_t bound =
        solved ? solver.best : min_i64(progress->bound, max_i64(solver.best, solver.bound));
    *progress = (struct part_progress){solver.best, bound, solved};
    job->unsolved -= solved;
    for (uint32_t i = 0; i < program.size.items; i++) {
        uint32_t item = job->parts.items[job->parts.item_starts[part] + i];
        job->counts[item] = solver.found ? job->own_counts[i] : job->counts[item];
        if (solved)
            domain_narrow(&job->domain, item, job->counts[item], job->counts[item]);
    }
    program_free(&program);
    return !solved || solver.best != NO_VALUE;
}

/* Returns true if the parts' bounds leave no better solution. */
static bool add_up_parts(struct parts_solve *job) {
    struct solver_stage *stage = job->stage;
    int128 bound = stage->program->constant;
    bool all_found = true, all_bounded = true;
    for (uint32_t part = 0; part < job->parts.count; part++) {
        all_found &= job->progress[part].best != NO_VALUE;
        all_bounded &= job->progress[part].bound != INT64_MAX;
        bound += job->progress[part].bound;
    }
    if (all_found && program_value(stage->program, job->counts) > stage->solver->best)
        take_solution(stage, job->counts);
    return all_bounded && bound > -INT64_MAX && bound < INT64_MAX &&
           tighten_bound(stage, (int64_t)bound);
}

/* Until one is left, which then has the whole's best value to beat. */
static enum stage_end take_turns(struct parts_solve *job) {
    struct budget *budget = job->stage->budget;
    for (uint32_t part = 0; part < job->parts.count; part++)
        job->progress[part] = (struct part_progress){NO_VALUE, INT64_MAX, false};
    job->unsolved = job->parts.count;
    for (int64_t work = FIRST_TURN_WORK; job->unsolved > 1;
         work = min_i64(work, INT64_MAX / TURN_GROWTH) * TURN_GROWTH) {
        for (uint32_t part = 0; part < job->parts.count && job->unsolved > 1 && !is_spent(budget);
             part++)
            if (!job->progress[part].solved && !give_turn(job, part, work))
                return STAGE_SOLVED;
        if (add_up_parts(job))
            return STAGE_SOLVED;
        if (is_spent(budget))
            return STAGE_UNFINISHED;
    }
    return shrink_to(job->stage, &job->domain);
}

static enum stage_end solve_parts(struct solver_stage *stage) {
    struct parts_solve job = {.stage = stage};
    struct arena *arena = &job.parts.arena;
    uint32_t items = stage->program->size.items;
    enum stage_end end =
        parts_find(&job.parts, stage->program, stage->budget) && job.parts.count == 1
            ? STAGE_GOES_ON
            : STAGE_UNFINISHED;
    if (job.parts.count > 1 && domain_open(&job.domain, stage->program, stage->budget) &&
        allocated(stage->budget, NEW_IN(arena, job.progress, job.parts.count) &&
                                     NEW_IN(arena, job.counts, items) &&
                                     NEW_IN(arena, job.own_counts, items)))
        end = take_turns(&job);
    domain_close(&job.domain);
    parts_free(&job.parts);
    return end;
}

/* Looks only for solutions that beat `value`. That fixes many more items, and either finds the
 * optimum or brings the bound down to it. */
static enum stage_end try_above(struct solver_stage *stage, struct node_solver *root,
                                int64_t value) {
    struct domain *domain = &root->domain;
    struct exact_solver solver = {domain->program, stage->solver->settings, stage->budget,
                                  .best = value};
    if (!allocated(stage->budget, NEW_ARRAY(solver.counts, domain->program->size.items)))
        return STAGE_UNFINISHED;
    size_t mark = domain->trail_size;
    int64_t limit = budget_narrow(stage->budget, solver.settings.optimistic_work +
                                                     ROOTS_PER_TRY * root->first_work +
                                                     stage->budget->used / USED_PART);
    solver.settings.optimistic_work = 0;
    narrow_by_profits(&root->exact, domain, value + 1);
    bool solved = solve_exactly(&solver, domain->lower, domain->upper);
    domain_undo(domain, mark);
    stage->budget->limit = limit;
    if (solver.found)
        take_solution(stage, solver.counts);
    free(solver.counts);
    if (tighten_bound(stage, solved ? solver.best : max_i64(solver.best, solver.bound)))
        return STAGE_SOLVED;
    return solved ? STAGE_GOES_ON : STAGE_UNFINISHED;
}

/* Starts near the bound and comes down, until a try gets too costly. */
static enum stage_end try_optimistically(struct solver_stage *stage, struct node_solver *root) {
    const struct exact_solver *solver = stage->solver;
    if (solver->settings.optimistic_work == 0 || solver->best == NO_VALUE || stage->optimism_failed)
        return STAGE_GOES_ON;
    int64_t top = bound_by_prices(&root->exact, &root->domain);
    enum stage_end end = STAGE_GOES_ON;
    int64_t half_gap = top / 2 - solver->best / 2;
    for (int128 drop = 1 + half_gap / (FIRST_PART / 2); end == STAGE_GOES_ON && drop <= half_gap;
         drop *= 2)
        if (top - drop < solver->bound)
            end = try_above(stage, root, (int64_t)(top - drop));
    stage->optimism_failed = end == STAGE_UNFINISHED;
    return end == STAGE_SOLVED ? end : STAGE_GOES_ON;
}

static enum stage_end branch_and_cut(struct solver_stage *stage) {
    struct node_solver *root = node_solver_open(stage->program, stage->budget);
    enum stage_end end = root ? cut_root(stage, &root) : STAGE_UNFINISHED;
    if (end == STAGE_GOES_ON)
        end = try_optimistically(stage, root);
    if (end == STAGE_GOES_ON)
        end = branch_from_root(stage, root);
    node_solver_close(root);
    return end;
}

static enum stage_end run_stage(struct solver_stage *stage) {
    static enum stage_end (*const methods[])(struct solver_stage *) = {
        solve_parts, try_groups, shrink_by_sweeps, branch_and_cut};
    const struct program *program = stage->program;
    if (!presolve(&stage->reduction, stage->solver->settings.presolve_work, stage->budget))
        return STAGE_UNFINISHED;
    if (stage->reduction.infeasible)
        return STAGE_SOLVED;
    if (program->size.items == 0) {
        if (program->constant > stage->solver->best)
            take_solution(stage, NULL);
        return STAGE_SOLVED;
    }
    measure_values(stage);
    enum stage_end end = STAGE_GOES_ON;
    for (size_t i = 0; end == STAGE_GOES_ON && i < COUNT_OF(methods); i++)
        end = is_spent(stage->budget) ? STAGE_UNFINISHED : methods[i](stage);
    return end;
}

bool solve_exactly(struct exact_solver *solver, const int64_t *lower, const int64_t *upper) {
    struct solver_stage stage = {solver, solver->budget, .program = &stage.reduction.program};
    solver->bound = INT64_MAX;
    enum stage_end end =
        reduce_to_bounds(&stage.reduction, solver->program, lower, upper, solver->budget)
            ? STAGE_SHRUNK
            : STAGE_UNFINISHED;
    while (end == STAGE_SHRUNK)
        end = run_stage(&stage);
    reduction_free(&stage.reduction);
    return end == STAGE_SOLVED && !solver->budget->out_of_memory;
}
