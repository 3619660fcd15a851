#include "methods/grasp/iteration.h"

#include "core/random.h"
#include "methods/grasp/construct.h"
#include "methods/grasp/moves.h"
#include "methods/grasp/neighbourhood.h"
#include "methods/tree/solver.h"

static const double LEAST_WORK = 4e6, PASSES = 20;
static const double MOST_THRESHOLD = 0.3; /* of the local search, in typical values */
static const double NEIGHBOURHOOD_ROUNDS = 2, NEIGHBOURHOOD_RELIABLE = 1;

int64_t iteration_work(const struct program *program) {
    return (int64_t)(LEAST_WORK + PASSES * (double)program_work(program));
}

static enum tactic draw_tactic(const struct grasp_memory *memory, struct generator *generator) {
    uint64_t total = 0;
    for (enum tactic tactic = 0; tactic < TACTICS; tactic++)
        total += memory->weights[tactic];
    enum tactic tactic = 0;
    for (uint64_t left = draw_below(generator, total);
         tactic + 1 < TACTICS && left >= memory->weights[tactic];)
        left -= memory->weights[tactic++];
    return tactic;
}

static bool solve_neighbourhood(struct attempt *attempt, const struct free_items *set,
                                bool must_improve) {
    struct point *point = &attempt->point;
    struct exact_solver solver = {
        point->program,
        {100000, (uint32_t)NEIGHBOURHOOD_ROUNDS, (uint32_t)NEIGHBOURHOOD_RELIABLE},
        point->budget,
        .best = must_improve ? point->value : NO_VALUE};
    if (!allocated(point->budget, NEW_IN(&point->arena, solver.counts, point->program->size.items)))
        return false;
    attempt->solved = solve_exactly(&solver, set->lower, set->upper);
    for (uint32_t item = 0; solver.found && item < point->program->size.items; item++)
        if (solver.counts[item] != point->counts[item])
            point_set(point, item, solver.counts[item]);
    return solver.found;
}

static void construct(struct attempt *attempt, const struct guide *guide, double noise,
                      struct generator *generator, struct budget *budget) {
    const struct program *program = &guide->program;
    int64_t *counts;
    int64_t limit =
        budget_narrow(budget, 200 * (int64_t)program_work(program) + iteration_work(program));
    bool ok = allocated(budget, NEW_ARRAY(counts, program->size.items)) &&
              construct_counts(guide, noise, generator, counts, budget) &&
              point_open(&attempt->point, program, counts, budget);
    free(counts);
    budget->limit = limit;
    budget_narrow(budget, iteration_work(program));
    if (ok && repair_point(&attempt->point, guide, generator))
        improve_point(&attempt->point, guide, 0, generator);
}

static void improve(struct attempt *attempt, const struct guide *guide,
                    const struct grasp_memory *memory, struct generator *generator) {
    const struct program *program = &guide->program;
    budget_narrow(attempt->point.budget, iteration_work(program));
    if (attempt->tactic == TACTIC_MOVES) {
        double heat = draw_fraction(generator);
        improve_point(&attempt->point, guide,
                      guide->typical_value * MOST_THRESHOLD * heat * heat * heat, generator);
        return;
    }
    struct free_items set;
    uint32_t other = draw_below(generator, elite_count(program));
    if (free_items_open(&set, guide, &attempt->point,
                        (uint32_t)(memory->sizes[attempt->tactic] / 16), generator)) {
        if (attempt->tactic == TACTIC_ROWS)
            free_by_rows(&set);
        else if (attempt->tactic == TACTIC_RELINK && memory->values[other] != NO_VALUE)
            free_differing(&set, elite_counts(memory, program, other));
        else
            free_doubtful(&set);
        solve_neighbourhood(attempt, &set, true);
    }
    free_items_close(&set);
}

bool grasp_iterate(const struct guide *guide, const struct grasp_memory *memory, uint64_t seed,
                   uint64_t iteration, struct attempt *attempt, struct budget *budget) {
    philox4x32_ctr_t block = random_block(seed, iteration, 0, 0);
    struct generator generator = {.key = (uint64_t)block.v[0] << 32 | block.v[1]};
    int64_t limit = budget->limit;
    *attempt = (struct attempt){TACTIC_CONSTRUCT, .elite = NO_ELITE};
    if (guide->program.size.rows == 0) { /* presolve has left nothing */
        point_open(&attempt->point, &guide->program, NULL, budget);
    } else if (memory->values[0] == NO_VALUE) {
        double noise = iteration == 0 ? 0 : draw_fraction(&generator);
        construct(attempt, guide, noise * noise, &generator, budget);
    } else {
        attempt->tactic = draw_tactic(memory, &generator);
        attempt->elite = draw_below(&generator, 4) == 0 ? best_elite(memory) : 0;
        if (point_open(&attempt->point, &guide->program,
                       elite_counts(memory, &guide->program, attempt->elite), budget))
            improve(attempt, guide, memory, &generator);
    }
    budget->limit = limit;
    return !budget->out_of_memory;
}
