/* The power method on the uniformised chain. From any start it tends to that start's limit, also
 * when there are several closed classes. */
#include "san/solvers/flows.h"
#include "san/solvers/iteration.h"

#include <math.h>

enum { ROUND_STEPS = 32, PIECE = 1 << 14 };

/* Every state keeps a little of its weight, or a periodic chain would never settle. */
static const double STEP_SHARE = 0.95;

struct power_step {
    const struct san_iteration *iteration;
    double time;
};

static void advance(void *context, size_t begin, size_t end, uint32_t member) {
    const struct power_step *step = context;
    const double *exit_rates = step->iteration->chain->exit_rates;
    double *x = step->iteration->x, *inflows = step->iteration->scratch;
    (void)member;
    for (size_t i = begin; i < end; i++)
        x[i] += (inflows[i] - x[i] * exit_rates[i]) * step->time;
}

/* The largest relative change that would balance a state. */
static double largest_imbalance(const struct san_iteration *iteration) {
    const double *exit_rates = iteration->chain->exit_rates, *x = iteration->x;
    double largest = 0;
    for (size_t i = 0; i < iteration->chain->count; i++) {
        if (exit_rates[i] == 0)
            continue;
        double imbalance = fabs(iteration->scratch[i] / exit_rates[i] - x[i]) /
                           (x[i] > iteration->floor ? x[i] : iteration->floor);
        largest = imbalance <= largest ? largest : isnan(imbalance) ? (double)INFINITY : imbalance;
    }
    return largest;
}

bool san_power_round(struct san_iteration *iteration) {
    const struct san_chain *chain = iteration->chain;
    double fastest = 0, before = iteration->change;
    for (size_t i = 0; i < chain->count; i++)
        fastest = chain->exit_rates[i] > fastest ? chain->exit_rates[i] : fastest;
    struct power_step step = {iteration, fastest > 0 ? STEP_SHARE / fastest : 0};
    san_normalise(iteration->x, chain->count);
    san_inflows(chain, iteration->team, iteration->x, iteration->scratch);
    iteration->change = largest_imbalance(iteration);
    /* The changes still to come form a geometric series. */
    double gain = 1 - iteration->change / before;
    iteration->amplification = gain > 0 && isfinite(before) ? ROUND_STEPS / gain : (double)INFINITY;
    iteration->slow = !(gain > 0.001);
    if (san_has_converged(iteration))
        return true;
    for (int i = 0; i < ROUND_STEPS && iteration->steps < iteration->most_steps; i++) {
        if (i > 0)
            san_inflows(chain, iteration->team, iteration->x, iteration->scratch);
        team_for(iteration->team, chain->count, PIECE, advance, &step);
        iteration->steps++;
    }
    return false;
}
