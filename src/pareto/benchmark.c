#include "pareto/benchmark.h"

#include "core/random.h"
#include "pareto/directions.h"

#include <math.h>

enum { FRONT_POINTS = 3000, MOST_GRID_POINTS = 8192 };

const char *const benchmark_names[] = {"dtlz1",  "dtlz2",  "dtlz3",  "dtlz4",  "dtlz5",  "dtlz6",
                                       "dtlz7",  "lsmop1", "lsmop2", "lsmop3", "lsmop4", "lsmop5",
                                       "lsmop6", "lsmop7", "lsmop8", "lsmop9", NULL};

uint32_t usual_variables(enum benchmark benchmark, uint32_t objectives) {
    if (benchmark >= LSMOP1)
        return 100 * objectives;
    return objectives - 1 + (benchmark == DTLZ1 ? 5 : benchmark == DTLZ7 ? 20 : 10);
}

static bool has_enough_variables(const struct pareto_problem *problem) {
    bool enough = problem->variables >= problem->objectives;
    for (uint32_t k = 0; enough && problem->benchmark >= LSMOP1 && k < problem->objectives; k++)
        enough = subcomponent_length(problem, k) > 0;
    return enough;
}

bool benchmark_check(const struct pareto_problem *problem, struct error *error) {
    struct pareto_problem least = *problem;
    while (!has_enough_variables(&least))
        least.variables++;
    return least.variables == problem->variables ||
           FAIL(error, ERROR_INPUT, "--variables %u: %s with %u objectives needs at least %u",
                problem->variables, benchmark_names[problem->benchmark], problem->objectives,
                least.variables);
}

float benchmark_upper(const struct pareto_problem *problem, uint32_t variable) {
    return problem->benchmark >= LSMOP1 && variable + 1 >= problem->objectives ? 10 : 1;
}

enum shape_function group_function(enum benchmark benchmark, uint32_t group) {
    static const enum shape_function functions[BENCHMARK_COUNT][2] = {
        [DTLZ1] = {RIPPLED_BOWL},
        [DTLZ2] = {BOWL},
        [DTLZ3] = {RIPPLED_BOWL},
        [DTLZ4] = {BOWL},
        [DTLZ5] = {BOWL},
        [DTLZ6] = {TENTH_ROOTS},
        [DTLZ7] = {SLOPE},
        [LSMOP1] = {SPHERE, SPHERE},
        [LSMOP2] = {GRIEWANK, SCHWEFEL},
        [LSMOP3] = {RASTRIGIN, ROSENBROCK},
        [LSMOP4] = {ACKLEY, GRIEWANK},
        [LSMOP5] = {SPHERE, SPHERE},
        [LSMOP6] = {ROSENBROCK, SCHWEFEL},
        [LSMOP7] = {ACKLEY, ROSENBROCK},
        [LSMOP8] = {GRIEWANK, SPHERE},
        [LSMOP9] = {SPHERE, ACKLEY}};
    return functions[benchmark][group % 2];
}

/* Groups are sized by a logistic map. */
uint32_t subcomponent_length(const struct pareto_problem *problem, uint32_t group) {
    double chaos = 0.1, own = 0, sum = 0;
    for (uint32_t k = 0; k < problem->objectives; k++) {
        chaos = 3.8 * chaos * (1 - chaos);
        sum += chaos;
        own = k == group ? chaos : own;
    }
    return (uint32_t)(own / sum * (problem->variables - problem->objectives + 1) / SUBCOMPONENTS);
}

double linkage(const struct pareto_problem *problem, uint32_t variable) {
    double share = (variable + 1.0) / problem->variables;
    return 1 + (problem->benchmark >= LSMOP5 ? cos(share * M_PI / 2) : share);
}

static double dtlz_distance(const struct pareto_problem *problem, const double *x) {
    enum shape_function function = group_function(problem->benchmark, 0);
    double sum = 0;
    for (uint32_t i = problem->objectives - 1; i < problem->variables; i++) {
        double y = x[i] - 0.5;
        sum += function == BOWL           ? y * y
               : function == RIPPLED_BOWL ? 100 * (1 + y * y - cos(20 * M_PI * y))
               : function == TENTH_ROOTS
                   ? pow(x[i], 0.1)
                   : 9 * x[i] / (problem->variables - problem->objectives + 1);
    }
    return sum;
}

static double subcomponent(const struct pareto_problem *problem, enum shape_function function,
                           const double *x, uint32_t begin, uint32_t length) {
    double squares = 0, sum = 0, product = 1, last = 0;
    for (uint32_t i = 0; i < length; i++) {
        double y = linkage(problem, begin + i) * x[begin + i] - 10 * x[0];
        squares += y * y;
        if (function == SCHWEFEL)
            sum = fmax(sum, fabs(y));
        if (function == ROSENBROCK && i > 0)
            sum += 100 * (last * last - y) * (last * last - y) + (last - 1) * (last - 1);
        if (function == RASTRIGIN || function == ACKLEY)
            sum += cos(2 * M_PI * y);
        if (function == GRIEWANK)
            product *= cos(y / sqrt(i + 1.0));
        last = y;
    }
    if (function == ACKLEY)
        return 20 - 20 * exp(-0.2 * sqrt(squares / length)) - exp(sum / length) + M_E;
    return function == SPHERE      ? squares
           : function == RASTRIGIN ? squares + 10 * (length - sum)
           : function == GRIEWANK  ? squares / 4000 - product + 1
                                   : sum;
}

/* Writes each objective's distance, and returns the sum of the groups'. */
static double lsmop_distances(const struct pareto_problem *problem, const double *x, double *g) {
    double total = 0;
    for (uint32_t k = 0, begin = problem->objectives - 1; k < problem->objectives; k++) {
        uint32_t length = subcomponent_length(problem, k);
        for (uint32_t part = 0; part < SUBCOMPONENTS; part++, begin += length)
            g[k] += subcomponent(problem, group_function(problem->benchmark, k), x, begin, length) /
                    length / SUBCOMPONENTS;
        total += g[k];
        if (k > 0 && problem->benchmark >= LSMOP5)
            g[k - 1] += g[k];
    }
    return total;
}

/* With no `g`, the point is on the front. */
static void place(const struct pareto_problem *problem, const double *x, const double *g,
                  double total, double *f) {
    enum benchmark benchmark = problem->benchmark;
    enum front_form form = front_form(benchmark);
    uint32_t last = problem->objectives - 1;
    if (form == DISCONNECTED) {
        f[last] = (2 + total) * problem->objectives;
        for (uint32_t k = 0; k < last; k++) {
            f[k] = x[k];
            f[last] -= x[k] * (1 + sin(3 * M_PI * x[k]));
        }
        return;
    }
    double product = benchmark == DTLZ1 ? 0.5 : 1;
    for (uint32_t i = 0; i < last; i++) {
        double y = benchmark == DTLZ4 ? pow(x[i], 100) : x[i];
        if (form == CURVE && i > 0)
            y = (1 + 2 * total * y) / (2 + 2 * total);
        f[last - i] = product * (form == FLAT ? 1 - y : sin(y * M_PI / 2));
        product *= form == FLAT ? y : sin((1 - y) * M_PI / 2);
    }
    f[0] = product;
    for (uint32_t k = 0; g && k <= last; k++)
        f[k] *= 1 + (benchmark >= LSMOP1 ? g[k] : total);
}

void benchmark_evaluate(const struct pareto_problem *problem, const double *variables,
                        double *objectives) {
    double g[MAX_OBJECTIVES] = {0};
    double total = problem->benchmark >= LSMOP1 ? lsmop_distances(problem, variables, g)
                                                : dtlz_distance(problem, variables);
    place(problem, variables, g, total, objectives);
}

/* Maps [0, 1] evenly onto the two stretches of a variable that no other value dominates. */
static double on_a_stretch(double share) {
    const double first_end = 0.251412, second_begin = 0.631627, second_end = 0.859401;
    double x = share * (first_end + second_end - second_begin);
    return x <= first_end ? x : x - first_end + second_begin;
}

/* A grid that would be too large is sampled. */
static bool disconnected_front(const struct pareto_problem *problem, struct points *front,
                               struct error *error) {
    uint32_t axes = problem->objectives - 1;
    uint32_t side = (uint32_t)ceil(pow(FRONT_POINTS, 1.0 / axes));
    double cells = pow(side, axes), x[MAX_OBJECTIVES] = {0};
    if (!points_create(front, (size_t)fmin(cells, MOST_GRID_POINTS), problem->objectives, error))
        return false;
    for (uint32_t i = 0; i < front->count; i++) {
        uint32_t cell = cells > MOST_GRID_POINTS ? random_block(0, i, 0, 0).v[0] : i;
        for (uint32_t k = 0; k < axes; k++, cell /= side)
            x[k] = on_a_stretch(cell % side / (side - 1.0));
        place(problem, x, NULL, 0, point_at(front, i));
    }
    return true;
}

bool benchmark_front(const struct pareto_problem *problem, struct points *front,
                     struct error *error) {
    enum front_form form = front_form(problem->benchmark);
    if (form == DISCONNECTED)
        return disconnected_front(problem, front, error);
    if (form == CURVE) {
        double x[MAX_OBJECTIVES] = {0};
        bool ok = points_create(front, FRONT_POINTS, problem->objectives, error);
        for (uint32_t i = 0; ok && i < FRONT_POINTS; i++) {
            x[0] = atan2(i, FRONT_POINTS - 1 - i) / (M_PI / 2);
            place(problem, x, NULL, 0, point_at(front, i));
        }
        return ok;
    }
    bool ok = directions_create(front, problem->objectives, FRONT_POINTS, error);
    for (size_t i = 0; ok && i < front->count; i++) {
        double *f = point_at(front, i), squares = 0;
        for (uint32_t k = 0; k < front->objectives; k++)
            squares += f[k] * f[k];
        for (uint32_t k = 0; k < front->objectives; k++)
            f[k] /= form == ROUND ? sqrt(squares) : problem->benchmark == DTLZ1 ? 2 : 1;
    }
    return ok;
}
