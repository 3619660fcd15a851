#include "san/stationary.h"

#include "san/basins.h"
#include "san/direct.h"
#include "san/flows.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { GMRES_STEPS = 20000, POWER_STEPS = 200000, MOST_DOUBTS = 2 };

/* Elimination is allowed the multiplications that a few hundred iterations would take, and at least
 * those of 2,000 states that all touch. Whenever iterating has used as much, it is allowed more. */
static const double FIRST_WORK = 3e9, MOST_WORK = 1e13, WORK_GROWTH = 8;
static const double STEP_WORK_PER_EDGE = 10, STEP_WORK_PER_STATE = 100, FIRST_STEPS = 200;

/* Below this a step is so short that one thread held up by other work would cost more than all the
 * threads gain. */
enum { LEAST_SHARED_EDGES = 1000000 };

struct attempt {
    struct san_solver *solver;
    struct san_iteration iteration;
    const uint32_t *members;
    size_t count;
    bool has_one_class, done;
    uint64_t rounds, next_survey, doubts;
    double last_shift;
};

static bool try_directly(struct attempt *attempt, double work) {
    struct san_solver *solver = attempt->solver;
    const struct san_chain *chain = attempt->iteration.chain;
    struct san_allowance allowance = {work, solver->memory};
    double *x = attempt->iteration.x, *packed = NULL;
    struct san_chain part = {0};
    enum san_direct_end end = SAN_NO_MEMORY;
    if (attempt->count == chain->count) {
        end = san_solve_directly(chain, allowance, solver->team, x);
    } else if ((allowance.memory -= 2 * san_chain_bytes(chain)) < 0) {
        end = SAN_TOO_COSTLY;
    } else if (san_chain_part(&part, chain, attempt->members, attempt->count) &&
               NEW_ARRAY(packed, attempt->count)) {
        end = san_solve_directly(&part, allowance, solver->team, packed);
        for (size_t i = 0; end == SAN_SOLVED && i < attempt->count; i++)
            x[attempt->members[i]] = packed[i];
    }
    san_chain_free(&part);
    free(packed);
    attempt->done = end == SAN_SOLVED;
    return end != SAN_NO_MEMORY || out_of_memory(solver->error);
}

static bool solve_from(struct san_solver *solver, const struct san_chain *chain,
                       const uint32_t *members, size_t count, double *x);

/* Gives each basin the weight that the chain between them asks for. `shift` is the largest relative
 * change, or infinite if some basin's ways out are all below the floor. */
static bool reweigh(struct attempt *attempt, const struct san_basins *basins, double *shift) {
    struct san_iteration *iteration = &attempt->iteration;
    struct san_solver inner = *attempt->solver;
    struct san_classes classes;
    double *weights = NULL;
    bool ok = (san_find_classes(&basins->chain, &classes) && NEW_ARRAY(weights, basins->count)) ||
              out_of_memory(inner.error);
    *shift = INFINITY;
    if (ok && san_class_size(&classes, 0) == basins->count) {
        inner.method = SAN_AUTO;
        inner.floor = iteration->floor;
        inner.most_iterations = 0;
        memcpy(weights, basins->weights, basins->count * sizeof *weights);
        ok = solve_from(&inner, &basins->chain, NULL, basins->count, weights);
        *shift = 0;
        for (uint32_t i = 0; ok && i < basins->count; i++) {
            weights[i] = fmax(weights[i], iteration->floor) / basins->weights[i];
            *shift = fmax(*shift, fabs(weights[i] - 1));
        }
        for (size_t state = 0; ok && state < iteration->chain->count; state++)
            iteration->x[state] *= weights[basins->basin_of[state]];
    }
    san_classes_free(&classes);
    free(weights);
    return ok;
}

/* The basins are surveyed before any answer is accepted, and while rounds gain little for as long
 * as that helps. */
static bool survey(struct attempt *attempt, bool settled) {
    struct san_iteration *iteration = &attempt->iteration;
    struct san_basins basins;
    double shift = 0;
    bool ok = (san_find_basins(iteration, &basins) || out_of_memory(attempt->solver->error)) &&
              (basins.count < 2 || reweigh(attempt, &basins, &shift));
    san_basins_free(&basins);
    attempt->done = ok && settled && shift <= 10 * fmax(iteration->tolerance, 1e-12);
    bool helped = isfinite(shift) && shift > 10 * iteration->change;
    attempt->next_survey = helped ? 0 : 2 * attempt->rounds;
    if (settled && !attempt->done) {
        iteration->amplification = iteration->change = INFINITY;
        iteration->steps++;

        if (isinf(shift) && iteration->floor == SAN_LOWEST_FLOOR)
            iteration->most_steps = 0;
    }
    /* A shift that keeps coming back may be due to the moves below the floor. */
    attempt->doubts += shift > 0 && fabs(shift - attempt->last_shift) < shift / 10;
    attempt->last_shift = shift;
    if ((isinf(shift) && (settled || iteration->change < 0.01)) || attempt->doubts > MOST_DOUBTS)
        iteration->floor = SAN_LOWEST_FLOOR;
    return ok;
}

static bool iterate(struct attempt *attempt, double steps) {
    struct san_iteration *iteration = &attempt->iteration;
    struct san_solver *solver = attempt->solver;
    bool power = solver->method == SAN_POWER;
    bool ok = power ||
              san_gmres_open(iteration, solver->memory - 16.0 * (double)iteration->chain->count) ||
              out_of_memory(solver->error);
    double last_step = (double)iteration->steps + steps;
    for (bool spent = false; ok && !attempt->done && !spent;) {
        spent = iteration->steps >= iteration->most_steps || (double)iteration->steps >= last_step;
        bool settled = power ? san_power_round(iteration) : san_gmres_round(iteration);
        attempt->rounds++;
        if (!attempt->has_one_class)
            attempt->done = settled;
        else if (settled || (iteration->slow && attempt->rounds > attempt->next_survey))
            ok = survey(attempt, settled);
    }
    san_gmres_close(iteration);
    return ok;
}

static bool race(struct attempt *attempt) {
    const struct san_iteration *iteration = &attempt->iteration;
    const struct san_chain *chain = iteration->chain;
    double step_work =
        STEP_WORK_PER_EDGE * (double)chain->edge_count + STEP_WORK_PER_STATE * (double)chain->count;
    double work = fmax(FIRST_WORK, FIRST_STEPS * step_work);
    while (try_directly(attempt, work)) {
        if (attempt->done || iteration->steps >= iteration->most_steps)
            return true;
        if (!iterate(attempt, work < MOST_WORK ? work / step_work : (double)INFINITY))
            return false;
        if (attempt->done) {
            attempt->solver->used = SAN_GMRES;
            return true;
        }
        work = iteration->steps >= iteration->most_steps ? MOST_WORK
                                                         : fmin(work * WORK_GROWTH, MOST_WORK);
    }
    return false;
}

static bool report_failure(const struct attempt *attempt) {
    const struct san_solver *solver = attempt->solver;
    const struct san_iteration *iteration = &attempt->iteration;
    if (solver->method == SAN_DIRECT)
        return FAIL(solver->error, ERROR_INPUT,
                    "%s: the model is too large for the direct method: eliminating its %zu states "
                    "takes more than %.0e multiplications or %.3g GB; use --method auto",
                    solver->file, attempt->count, MOST_WORK, solver->memory / 1e9);
    return FAIL(
        solver->error, ERROR_RUN,
        "%s: %s did not converge in %" PRIu64 " iterations: the residual is %.3g; try a "
        "larger --max-iterations or --tolerance, or another --method",
        solver->file, solver->method == SAN_POWER ? "the power method" : "GMRES",
        min_u64(iteration->steps, solver->most_iterations ? solver->most_iterations : UINT64_MAX),
        san_residual(iteration->chain, solver->team, iteration->x, iteration->scratch));
}

static bool run(struct attempt *attempt, const struct san_chain *chain, double *x) {
    struct san_solver *solver = attempt->solver;
    enum san_method method = solver->method, before = solver->used;
    uint64_t usual_steps = method == SAN_POWER ? POWER_STEPS : GMRES_STEPS;
    attempt->next_survey = 1;
    attempt->iteration = (struct san_iteration){
        .chain = chain,
        .team = solver->team,
        .x = x,
        .floor = solver->floor,
        .tolerance = solver->tolerance,
        .most_steps = solver->most_iterations ? solver->most_iterations : usual_steps,
        .change = INFINITY,
        .amplification = INFINITY};
    struct team *alone = team_open(1, NULL, solver->error);
    if (!alone || !NEW_ARRAY(attempt->iteration.scratch, chain->count)) {
        team_close(alone);
        return out_of_memory(solver->error);
    }
    if (chain->edge_count < LEAST_SHARED_EDGES)
        attempt->iteration.team = alone;
    bool races = method == SAN_AUTO && san_is_sparse(chain);
    solver->used = races ? SAN_DIRECT : method == SAN_AUTO ? SAN_GMRES : method;
    bool ok = races                  ? race(attempt)
              : method == SAN_DIRECT ? try_directly(attempt, MOST_WORK)
                                     : iterate(attempt, INFINITY);
    ok = ok && (attempt->done || report_failure(attempt));
    /* A state of the class that comes out as 0 is then told from one outside it. */
    for (size_t i = 0; ok && solver->used != SAN_DIRECT && i < attempt->count; i++) {
        size_t state = attempt->members ? attempt->members[i] : i;
        x[state] = x[state] > DBL_TRUE_MIN ? x[state] : DBL_TRUE_MIN;
    }
    solver->used = solver->used > before ? solver->used : before;
    solver->iterations += attempt->iteration.steps;
    free(attempt->iteration.scratch);
    team_close(alone);
    return ok;
}

static bool solve_from(struct san_solver *solver, const struct san_chain *chain,
                       const uint32_t *members, size_t count, double *x) {
    struct attempt attempt = {
        .solver = solver, .members = members, .count = count, .has_one_class = true};
    return count == 1 || run(&attempt, chain, x);
}

bool san_solve_class(struct san_solver *solver, const struct san_chain *chain,
                     const uint32_t *members, size_t count, double *x) {
    memset(x, 0, chain->count * sizeof *x);
    for (size_t i = 0; i < count; i++)
        x[members ? members[i] : i] = 1 / (double)count;
    return solve_from(solver, chain, members, count, x);
}

bool san_follow_start(struct san_solver *solver, const struct san_chain *chain, double *x) {
    struct attempt attempt = {.solver = solver};
    enum san_method method = solver->method;
    solver->method = SAN_POWER;
    bool ok = run(&attempt, chain, x);
    solver->method = method;
    return ok;
}
