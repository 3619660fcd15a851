#include "methods/grasp/iteration.h"

#include "methods/grasp/construct.h"
#include "methods/grasp/moves.h"
#include "methods/grasp/neighbourhood.h"
#include "methods/tree/solver.h"

/* Beside its effort, an iteration may make so many passes over the programme. */
enum { PASSES = 20, CONSTRUCTION_PASSES = 200 };

static const double MOST_THRESHOLD = 0.3; /* of the local search, in typical values */

/* Cuts cost a neighbourhood more than they save. */
static const struct solver_settings NEIGHBOURHOOD_SETTINGS = {.presolve_work = 100000,
                                                              .reliable = 1};

int64_t iteration_work(const struct program *program, uint64_t effort) {
    return (int64_t)(effort + PASSES * program_work(program));
}

static enum tactic draw_tactic(const struct experience *experience, struct generator *generator) {
    uint64_t total = 0;
    for (enum tactic tactic = 0; tactic < TACTICS; tactic++)
        total += experience->weights[tactic];
    enum tactic tactic = 0;
    for (uint64_t left = draw_below(generator, total);
         tactic + 1 < TACTICS && left >= experience->weights[tactic];)
        left -= experience->weights[tactic++];
    return tactic;
}

static void solve_neighbourhood(struct attempt *attempt, const struct free_items *set) {
    struct point *point = &attempt->point;
    struct exact_solver solver = {point->program, NEIGHBOURHOOD_SETTINGS, point->budget,
                                  .best = point->value};
    if (!allocated(point->budget, NEW_IN(&point->arena, solver.counts, point->program->size.items)))
        return;
    attempt->solved = solve_exactly(&solver, set->lower, set->upper);
    for (uint32_t item = 0; solver.found && item < point->program->size.items; item++)
        if (solver.counts[item] != point->counts[item])
            point_set(point, item, solver.counts[item]);
}

static void search_locally(struct point *point, const struct guide *guide, uint64_t effort,
                           double threshold, struct generator *generator) {
    budget_narrow(point->budget, (int64_t)(effort + program_work(point->program)));
    improve_point(point, guide, threshold, generator);
}

static void construct(struct point *point, const struct guide *guide, uint64_t effort, double noise,
                      struct generator *generator, struct budget *budget) {
    const struct program *program = &guide->program;
    int64_t *counts;
    int64_t limit =
        budget_narrow(budget, (int64_t)(effort + CONSTRUCTION_PASSES * program_work(program)));
    bool ok = allocated(budget, NEW_ARRAY(counts, program->size.items)) &&
              construct_counts(guide, noise, generator, counts, budget) &&
              point_open(point, program, counts, budget);
    free(counts);
    budget->limit = limit;
    budget_narrow(budget, iteration_work(program, effort));
    if (ok && repair_point(point, guide, generator)) {
        polish_point(point);
        search_locally(point, guide, effort, 0, generator);
    }
}

static void free_by_tactic(struct free_items *set, enum tactic tactic,
                           const struct experience *experience) {
    const struct program *program = &set->guide->program;
    uint32_t other = draw_below(set->generator, elite_count(program));
    if (tactic == TACTIC_ROWS)
        free_by_rows(set);
    else if (tactic == TACTIC_FOCUSED)
        free_focused(set);
    else if (tactic == TACTIC_RELINK && experience->values[other] != NO_VALUE)
        free_differing(set, elite_counts(experience, program, other));
    else
        free_doubtful(set);
}

static void improve(struct attempt *attempt, const struct guide *guide,
                    const struct experience *experience, struct generator *generator) {
    struct point *point = &attempt->point;
    if (attempt->tactic == TACTIC_MOVES) {
        double heat = draw_fraction(generator);
        search_locally(point, guide, experience->effort,
                       guide->typical_value * MOST_THRESHOLD * heat * heat * heat, generator);
        return;
    }
    struct free_items set;
    if (free_items_open(&set, guide, point,
                        (uint32_t)(experience->sizes[attempt->tactic] / SIZE_UNIT), generator)) {
        free_by_tactic(&set, attempt->tactic, experience);
        budget_narrow(point->budget, iteration_work(point->program, experience->effort));
        solve_neighbourhood(attempt, &set);
    }
    free_items_close(&set);
}

bool grasp_iterate(const struct guide *guide, const struct experience *experience, uint64_t seed,
                   uint64_t iteration, struct attempt *attempt, struct budget *budget) {
    struct generator generator = generator_for(seed, iteration);
    int64_t limit = budget->limit;
    *attempt = (struct attempt){TACTIC_CONSTRUCT, .elite = NO_ELITE};
    if (guide->program.size.rows == 0) { /* presolve has left nothing */
        point_open(&attempt->point, &guide->program, NULL, budget);
    } else if (experience->values[0] == NO_VALUE) {
        double noise = iteration == 0 ? 0 : draw_fraction(&generator);
        construct(&attempt->point, guide, experience->effort, noise * noise, &generator, budget);
    } else {
        attempt->tactic = draw_tactic(experience, &generator);
        attempt->elite = draw_below(&generator, 4) == 0 ? best_elite(experience) : 0;
        if (point_open(&attempt->point, &guide->program,
                       elite_counts(experience, &guide->program, attempt->elite), budget))
            improve(attempt, guide, experience, &generator);
    }
    budget->limit = limit;
    return !budget->out_of_memory;
}
