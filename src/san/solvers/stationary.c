#include "san/solvers/stationary.h"

#include "san/solvers/basins.h"
#include "san/solvers/direct.h"
#include "san/solvers/flows.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { GMRES_STEPS = 20000, POWER_STEPS = 200000, MOST_REPEATED_SHIFTS = 2 };

/* Elimination is allowed the multiplications that a few hundred iterations would take, and at least
 * those of 2,000 states that all touch. Whenever iterating has used as much, it is allowed more. */
static const double FIRST_WORK = 3e9, MOST_WORK = 1e13, WORK_GROWTH = 8;
static const double STEP_WORK_PER_EDGE = 10, STEP_WORK_PER_STATE = 100, FIRST_STEPS = 200;

/* With fewer edges a step is so short that one thread held up by other work would cost more than
 * all the threads gain. */
enum { LEAST_SHARED_EDGES = 1000000 };

struct solver_run {
    struct san_solver *solver;
    struct san_iteration iteration;
    const uint32_t *members;
    size_t count; /* of the only closed class, or 0 if there are several */
    bool done;
    uint64_t rounds, next_basin_round, repeated_shifts;
    double last_shift;
};

static bool try_directly(struct solver_run *run, double work) {
    struct san_solver *solver = run->solver;
    const struct san_chain *chain = run->iteration.chain;
    struct san_budget budget = {work, solver->memory};
    double *x = run->iteration.x, *packed = NULL;
    struct arena arena = {0};
    struct san_chain part;
    enum san_direct_status status = SAN_NO_MEMORY;
    if (run->count == chain->count) {
        status = san_solve_directly(chain, budget, solver->team, x);
    } else if ((budget.memory -= 2 * san_chain_bytes(chain)) < 0) {
        status = SAN_TOO_COSTLY;
    } else if (san_chain_part(&part, chain, run->members, run->count, &arena) &&
               NEW_IN(&arena, packed, run->count)) {
        status = san_solve_directly(&part, budget, solver->team, packed);
        for (size_t i = 0; status == SAN_SOLVED && i < run->count; i++)
            x[run->members[i]] = packed[i];
    }
    arena_free(&arena);
    run->done = status == SAN_SOLVED;
    return status != SAN_NO_MEMORY || out_of_memory(solver->error);
}

static bool solve_with_method(struct solver_run *run, const struct san_chain *chain, double *x);

/* Gives each basin the weight that the chain between them asks for. `shift` is the largest relative
 * change, or infinite if some basin's ways out are all below the floor. */
static bool reweigh(struct solver_run *run, const struct san_basins *basins, double *shift,
                    struct arena *arena) {
    struct san_iteration *iteration = &run->iteration;
    struct san_solver inner = *run->solver;
    struct san_classes classes;
    double *weights = NULL;
    bool ok = (san_find_classes(&basins->chain, &classes, arena) &&
               NEW_IN(arena, weights, basins->count)) ||
              out_of_memory(inner.error);
    *shift = INFINITY;
    if (ok && san_class_size(&classes, 0) == basins->count) {
        inner.method = SAN_AUTO;
        inner.floor = iteration->floor;
        inner.most_iterations = 0;
        memcpy(weights, basins->weights, basins->count * sizeof *weights);
        ok = solve_with_method(&(struct solver_run){&inner, .count = basins->count}, &basins->chain,
                               weights);
        *shift = 0;
        for (uint32_t i = 0; ok && i < basins->count; i++) {
            weights[i] = fmax(weights[i], iteration->floor) / basins->weights[i];
            *shift = fmax(*shift, fabs(weights[i] - 1));
        }
        for (size_t state = 0; ok && state < iteration->chain->count; state++)
            iteration->x[state] *= weights[basins->basin_of[state]];
    }
    return ok;
}

/* Finds the basins and corrects their weights. An answer is accepted only if the iteration has
 * converged and this correction is within the tolerance too. It is also tried after slow rounds:
 * after each while it moves x more than a round does, and otherwise at doubling intervals. */
static bool balance_basins(struct solver_run *run, bool converged) {
    struct san_iteration *iteration = &run->iteration;
    struct arena arena = {0};
    struct san_basins basins;
    double shift = 0;
    bool ok = (san_find_basins(iteration, &basins, &arena) || out_of_memory(run->solver->error)) &&
              (basins.count < 2 || reweigh(run, &basins, &shift, &arena));
    arena_free(&arena);
    run->done = ok && converged && shift <= 10 * fmax(iteration->tolerance, 1e-12);
    bool helped = isfinite(shift) && shift > 10 * iteration->change;
    run->next_basin_round = helped ? 0 : 2 * run->rounds;
    if (converged && !run->done) {
        iteration->amplification = iteration->change = INFINITY;
        iteration->steps++;
        /* Some basin is left too seldom even for the lowest floor, so more steps cannot help. */
        if (isinf(shift) && iteration->floor == SAN_LOWEST_FLOOR)
            iteration->most_steps = 0;
    }
    /* The chain of basins omits moves out of states below the floor. If they matter, its correction
     * is impossible, or the rounds undo it and the same shift recurs. A lower floor has them. */
    run->repeated_shifts += shift > 0 && fabs(shift - run->last_shift) < shift / 10;
    run->last_shift = shift;
    if ((isinf(shift) && (converged || iteration->change < 0.01)) ||
        run->repeated_shifts > MOST_REPEATED_SHIFTS)
        iteration->floor = SAN_LOWEST_FLOOR;
    return ok;
}

static bool iterate(struct solver_run *run, double steps) {
    struct san_iteration *iteration = &run->iteration;
    struct san_solver *solver = run->solver;
    struct arena arena = {0};
    bool power = solver->method == SAN_POWER;
    bool ok = power ||
              san_gmres_open(iteration, solver->memory - 16.0 * (double)iteration->chain->count,
                             &arena) ||
              out_of_memory(solver->error);
    double last_step = (double)iteration->steps + steps;
    for (bool spent = false; ok && !run->done && !spent;) {
        spent = iteration->steps >= iteration->most_steps || (double)iteration->steps >= last_step;
        bool converged = power ? san_power_round(iteration) : san_gmres_round(iteration);
        run->rounds++;
        if (run->count == 0)
            run->done = converged;
        else if (converged || (iteration->slow && run->rounds > run->next_basin_round))
            ok = balance_basins(run, converged);
    }
    arena_free(&arena);
    return ok;
}

/* Tries elimination within a budget, iterates for as much work, and raises the budget, until one of
 * the two is done. */
static bool alternate_methods(struct solver_run *run) {
    const struct san_iteration *iteration = &run->iteration;
    const struct san_chain *chain = iteration->chain;
    double step_work =
        STEP_WORK_PER_EDGE * (double)chain->edge_count + STEP_WORK_PER_STATE * (double)chain->count;
    double work = fmax(FIRST_WORK, FIRST_STEPS * step_work);
    while (try_directly(run, work)) {
        if (run->done || iteration->steps >= iteration->most_steps)
            return true;
        if (!iterate(run, work < MOST_WORK ? work / step_work : (double)INFINITY))
            return false;
        if (run->done) {
            run->solver->used = SAN_GMRES;
            return true;
        }
        work = iteration->steps >= iteration->most_steps ? MOST_WORK
                                                         : fmin(work * WORK_GROWTH, MOST_WORK);
    }
    return false;
}

static bool report_failure(const struct solver_run *run) {
    const struct san_solver *solver = run->solver;
    const struct san_iteration *iteration = &run->iteration;
    if (solver->method == SAN_DIRECT)
        return FAIL(solver->error, ERROR_INPUT,
                    "%s: the model is too large for the direct method: eliminating its %zu states "
                    "takes more than %.0e multiplications or %.3g GB; use --method auto",
                    solver->file, run->count, MOST_WORK, solver->memory / 1e9);
    return FAIL(
        solver->error, ERROR_RUN,
        "%s: %s did not converge in %" PRIu64 " iterations: the residual is %.3g; try a "
        "larger --max-iterations or --tolerance, or another --method",
        solver->file, solver->method == SAN_POWER ? "the power method" : "GMRES",
        min_u64(iteration->steps, solver->most_iterations ? solver->most_iterations : UINT64_MAX),
        san_residual(iteration->chain, solver->team, iteration->x, iteration->scratch));
}

static bool solve_with_method(struct solver_run *run, const struct san_chain *chain, double *x) {
    struct san_solver *solver = run->solver;
    enum san_method method = solver->method, before = solver->used;
    uint64_t usual_steps = method == SAN_POWER ? POWER_STEPS : GMRES_STEPS;
    run->next_basin_round = 1;
    run->iteration = (struct san_iteration){
        .chain = chain,
        .team = chain->edge_count < LEAST_SHARED_EDGES ? NULL : solver->team,
        .x = x,
        .floor = solver->floor,
        .tolerance = solver->tolerance,
        .most_steps = solver->most_iterations ? solver->most_iterations : usual_steps,
        .change = INFINITY,
        .amplification = INFINITY};
    if (!NEW_ARRAY(run->iteration.scratch, chain->count))
        return out_of_memory(solver->error);
    bool alternates = method == SAN_AUTO && san_is_sparse(chain);
    solver->used = alternates ? SAN_DIRECT : method == SAN_AUTO ? SAN_GMRES : method;
    bool ok = alternates             ? alternate_methods(run)
              : method == SAN_DIRECT ? try_directly(run, MOST_WORK)
                                     : iterate(run, INFINITY);
    ok = ok && (run->done || report_failure(run));
    /* Averages skip states of probability 0, so no state of the class may underflow to it. */
    for (size_t i = 0; ok && solver->used != SAN_DIRECT && i < run->count; i++) {
        size_t state = run->members ? run->members[i] : i;
        x[state] = x[state] > DBL_TRUE_MIN ? x[state] : DBL_TRUE_MIN;
    }
    solver->used = solver->used > before ? solver->used : before;
    solver->iterations += run->iteration.steps;
    free(run->iteration.scratch);
    return ok;
}

bool san_solve_class(struct san_solver *solver, const struct san_chain *chain,
                     const uint32_t *members, size_t count, double *x) {
    memset(x, 0, chain->count * sizeof *x);
    for (size_t i = 0; i < count; i++)
        x[members ? members[i] : i] = 1 / (double)count;
    return count == 1 ||
           solve_with_method(&(struct solver_run){solver, .members = members, .count = count},
                             chain, x);
}

bool san_follow_start(struct san_solver *solver, const struct san_chain *chain, double *x) {
    solver->method = SAN_POWER;
    return solve_with_method(&(struct solver_run){.solver = solver}, chain, x);
}
