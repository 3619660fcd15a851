#include "pareto/settings.h"

#include "pareto/benchmark.h"
#include "pareto/directions.h"
#include "pareto/robots/robot.h"
#include "presolve/finish.h"

#include <math.h>

enum {
    USUAL_POPULATION = 100,
    USUAL_GENERATIONS = 500,
    USUAL_SAMPLES = 10000,
    MOST_USUAL_NEIGHBOURS = 128,
    USUAL_ARCHIVE = 20000,
    LEAST_USUAL_ARCHIVE = 200,
    ARCHIVE_ITEMS = 20000000, /* over all its solutions, which must also be checked and printed */
    USUAL_SECONDS = 10,
};

const char *const pareto_method_names[] = {"grasp", "nsga3", "moead",  "hype",
                                           "rvea",  "exact", "random", NULL};
const char *const pareto_stop_names[] = {"running",   "generations", "time", "signal",
                                         "exhausted", "proof",       "loss", NULL};

static bool fill_archive_defaults(const struct pareto_problem *problem,
                                  struct pareto_settings *settings, struct error *error) {
    if (!settings->population)
        settings->population = min_u32(
            USUAL_ARCHIVE, max_u32(ARCHIVE_ITEMS / (problem->variables + 1), LEAST_USUAL_ARCHIVE));
    if (!settings->generations && isinf(settings->time_limit))
        settings->time_limit = USUAL_SECONDS;
    if (problem->kind != PROBLEM_KNAPSACK)
        return FAIL(error, ERROR_INPUT,
                    "--method %s is for knapsacks; use nsga3, moead, hype or rvea",
                    pareto_method_names[settings->method]);
    return settings->method != PARETO_EXACT || has_small_sums(&problem->knapsack->model) ||
           FAIL(error, ERROR_INPUT,
                "the exact method needs each column to add up within 61 bits; "
                "lower the quantities, or round with --decimals D");
}

static bool fill_evolution_defaults(const struct pareto_problem *problem,
                                    struct pareto_settings *settings, struct error *error) {
    enum pareto_method method = settings->method;
    if (!settings->population)
        settings->population = USUAL_POPULATION;
    if (!settings->generations && isinf(settings->time_limit))
        settings->generations = USUAL_GENERATIONS;
    if (method == PARETO_HYPE) {
        settings->samples = settings->samples ? settings->samples : USUAL_SAMPLES;
        return true;
    }
    if (method == PARETO_RANDOM)
        return true;
    if (settings->population < problem->objectives)
        return FAIL(error, ERROR_INPUT,
                    "--population %u is too small for %s: %u objectives need at least %u "
                    "reference directions, with a member for each",
                    settings->population, pareto_method_names[method], problem->objectives,
                    problem->objectives);
    if (method != PARETO_NSGA3)
        settings->population = direction_count(problem->objectives, settings->population);
    if (method == PARETO_MOEAD && !settings->neighbours)
        settings->neighbours = max_u32(
            2, min_u32((uint32_t)divide_up(settings->population, 10), MOST_USUAL_NEIGHBOURS));
    return settings->neighbours <= settings->population ||
           FAIL(error, ERROR_INPUT, "--neighbours %u: there are only %u directions",
                settings->neighbours, settings->population);
}

static bool check_costly_options(const struct pareto_problem *problem,
                                 const struct pareto_settings *settings, struct error *error) {
    if (settings->migration && !is_evolutionary(settings->method))
        return FAIL(error, ERROR_INPUT,
                    "--migrate is for the methods nsga3, moead, hype, rvea and random, not %s",
                    pareto_method_names[settings->method]);
    if (settings->spreads && !is_costly(problem->kind))
        return FAIL(error, ERROR_INPUT,
                    "--spread is for robots and evaluators; this problem takes less time to "
                    "evaluate than to send");
    return !settings->spreads || !settings->migration ||
           FAIL(error, ERROR_INPUT,
                "--migrate is for islands, and with --spread there is only one");
}

bool pareto_fill_defaults(const struct pareto_problem *problem, struct pareto_settings *settings,
                          struct error *error) {
    if (settings->neighbours && settings->method != PARETO_MOEAD)
        return FAIL(error, ERROR_INPUT, "--neighbours belongs to --method moead");
    if (settings->samples && settings->method != PARETO_HYPE)
        return FAIL(error, ERROR_INPUT, "--samples belongs to --method hype");
    if (problem->has_rules && settings->method != PARETO_EXACT)
        return FAIL(error, ERROR_INPUT,
                    "--method %s keeps to capacities, but not to other rules or to quantities; use "
                    "--method exact",
                    pareto_method_names[settings->method]);
    bool ok = check_costly_options(problem, settings, error) &&
              (problem->kind != PROBLEM_BENCHMARK || benchmark_check(problem, error)) &&
              (is_evolutionary(settings->method) ? fill_evolution_defaults
                                                 : fill_archive_defaults)(problem, settings, error);
    if (!settings->generations)
        settings->generations = UNLIMITED_GENERATIONS;
    return ok;
}

/* A card takes as long for a few episodes as for thousands, and a core runs 100 in that time. */
static bool worth_episodes_on_a_gpu(const struct pareto_problem *problem,
                                    const struct pareto_settings *settings, uint32_t threads) {
    double episodes = settings->evaluates ? problem->given.count : settings->population;
    double rounds = settings->evaluates ? 1 : settings->generations;
    double core_seconds = episodes * problem->robot->steps * problem->variables * 1e-9;
    return episodes > 100.0 * threads && core_seconds * rounds > threads &&
           settings->time_limit >= 1;
}

bool worth_a_gpu(const struct pareto_problem *problem, const struct pareto_settings *settings,
                 uint32_t threads) {
    if (problem->kind == PROBLEM_ROBOT && problem->robot->simulator == SIMULATOR_PLANAR)
        return worth_episodes_on_a_gpu(problem, settings, threads);
    /* A knapsack's child is one thread's work, so a small population leaves a card idle. */
    if (!is_evolutionary(settings->method) || settings->evaluates ||
        (problem->kind == PROBLEM_KNAPSACK && settings->population < 1000))
        return false;
    double size = settings->population;
    double rivals =
        settings->method == PARETO_MOEAD ? 10.0 * settings->neighbours : size + settings->samples;
    double core_seconds = size * (problem->variables + rivals * problem->objectives / 3) * 1e-9;
    return core_seconds > 3e-4 && core_seconds * settings->generations > 3 &&
           settings->time_limit >= 1;
}
