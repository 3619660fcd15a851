#include "pareto/evolve/setup.h"

#include "pareto/benchmark.h"
#include "pareto/problem_kinds.h"
#include "pareto/robots/task.h"
#include "pareto/scalarisations.h"

enum { ALIGNMENT = 256, DTLZ_SEGMENT = 1024 };

/* In the robots' paper, of each weight in random search. */
static const float SEARCH_DEVIATION = 0.1F;

struct carver {
    char *base; /* NULL while it is only being measured */
    double size;
};

static void *carve(struct carver *arena, double count, size_t size) {
    void *start = arena->base ? arena->base + (size_t)arena->size : NULL;
    arena->size += ceil(count * (double)size / ALIGNMENT) * ALIGNMENT;
    return start;
}

#define CARVE(field, count) (p->field = carve(arena, count, sizeof *p->field))

/* What the host writes before the first generation. */
static void lay_out_tables(struct population *p, struct carver *arena) {
    double variables = p->variables, directions = p->direction_count;
    CARVE(state, 1);
    CARVE(order, 2.0 * p->size);
    CARVE(blends, BLEND_LEVELS);
    CARVE(first_directions, directions * p->objectives);
    CARVE(directions, directions * p->objectives);
    CARVE(neighbours, directions * p->neighbour_count);
    CARVE(log_factorials, p->sample_count ? 2.0 * p->size : 0);
    if (p->kind == PROBLEM_BENCHMARK) {
        CARVE(benchmark.segments, p->benchmark.segment_count);
        CARVE(benchmark.links, variables);
        CARVE(benchmark.frequencies, variables);
    } else if (is_costly(p->kind)) {
        CARVE(lower, variables);
        CARVE(upper, variables);
    } else {
        CARVE(packing.orders, p->packing.order_count * variables);
        CARVE(packing.weights, p->packing.constraints * variables);
        CARVE(packing.capacities, p->packing.constraints);
        CARVE(packing.costs, p->objectives * variables);
    }
}

/* What starts as zeros. */
static void lay_out_work(struct population *p, struct carver *arena) {
    double size = p->size, rows = 2 * size, directions = p->direction_count;
    p->genes = carve(arena, rows * p->row_words, sizeof(float));
    CARVE(row_points, rows * p->objectives);
    CARVE(fitness, rows);
    CARVE(closeness, rows);
    CARVE(kept, rows + FLAGS_PER_LOAD);
    CARVE(parents, rows);
    CARVE(parts, size * max_u32(p->objectives, p->benchmark.segment_count));
    if (is_costly(p->kind))
        CARVE(trials, size * p->variables);
    CARVE(packing.rooms, size * p->packing.constraints);
    CARVE(points, rows * p->objectives);
    CARVE(units, rows * p->objectives);
    CARVE(dominators, rows);
    CARVE(rank, rows);
    CARVE(ranked, rows);
    CARVE(front_sizes, rows);
    CARVE(places, rows);
    CARVE(shares, rows);
    CARVE(nearest, rows);
    CARVE(keys, rows);
    CARVE(best, directions);
    CARVE(gaps, directions);
    CARVE(crowd, directions);
    CARVE(holder, directions);
    CARVE(samples, (double)p->sample_count * p->objectives);
    CARVE(sample_weights, p->sample_count);
}

static struct population describe(const struct island *island, uint32_t lanes) {
    const struct pareto_problem *problem = island->problem;
    const struct pareto_settings *settings = &island->settings;
    uint32_t objectives = problem->objectives, variables = problem->variables;
    uint64_t words = problem->kind == PROBLEM_KNAPSACK ? divide_up(variables, 32) + 1 : variables;
    struct population p = {
        settings->method,
        problem->kind,
        settings->seed,
        .size = settings->population,
        .rows = 2 * settings->population,
        .siblings = settings->method == PARETO_MOEAD ? 1 : 2,
        .objectives = objectives,
        .variables = variables,
        .row_words = (uint32_t)divide_up(words, GENES_PER_DRAW) * GENES_PER_DRAW,
        .direction_count = settings->method == PARETO_HYPE || settings->method == PARETO_RANDOM
                               ? 0
                               : direction_count(objectives, settings->population),
        .neighbour_count = settings->neighbours,
        .sample_count = settings->samples,
        .adaptation_interval =
            settings->generations < UNLIMITED_GENERATIONS
                ? max_u32(settings->generations / ADAPTATIONS, LEAST_ADAPTATION_INTERVAL)
                : OPEN_ADAPTATION_INTERVAL,
        .lanes = lanes,
        .is_initial = true,
        .mutation_gap = variables > 1 ? (float)(1 / log1p(-1.0 / variables)) : 0,
        .generation_cost =
            settings->generations < UNLIMITED_GENERATIONS ? 1 / (float)settings->generations : 0,
        .benchmark.id = problem->benchmark};
    if (problem->kind == PROBLEM_BENCHMARK)
        p.benchmark.segment_count =
            problem->benchmark >= LSMOP1
                ? objectives * SUBCOMPONENTS
                : (uint32_t)divide_up(variables - objectives + 1, DTLZ_SEGMENT);
    if (problem->kind == PROBLEM_KNAPSACK) {
        p.packing.constraints = problem->knapsack->model.row_count;
        p.packing.order_count = repair_order_count(objectives);
    }
    if (problem->kind == PROBLEM_ROBOT) {
        /* As in the paper, by Glorot's rule for the whole matrix. */
        p.first_deviation = sqrtf(2 / ((float)p.size + (float)variables)) / (2 * WEIGHT_LIMIT);
        p.search_deviation = SEARCH_DEVIATION / (2 * WEIGHT_LIMIT);
    }
    return p;
}

static void write_blends(float *blends) {
    for (uint32_t level = 0; level < BLEND_LEVELS; level++) {
        double quantile = (level + 0.5) / BLEND_LEVELS;
        double spread = pow(quantile < 0.5 ? 2 * quantile : 1 / (2 - 2 * quantile),
                            1.0 / (DISTRIBUTION_INDEX + 1));
        blends[level] = (float)((1 - spread) / 2);
    }
}

static bool write_directions(struct population *p, const struct island *island,
                             struct error *error) {
    struct points directions;
    if (!directions_create(&directions, p->objectives, p->size, error))
        return false;
    size_t count = must_stop(island->brake) ? 0 : directions.count;
    for (size_t i = 0; i < count; i++) {
        const double *weights = point_at(&directions, i);
        double squares = 0;
        for (uint32_t k = 0; k < p->objectives; k++)
            squares += weights[k] * weights[k];
        for (uint32_t k = 0; k < p->objectives; k++)
            p->first_directions[k * count + i] = (float)(weights[k] / sqrt(squares));
    }
    memcpy(p->directions, p->first_directions, count * p->objectives * sizeof(float));
    bool ok = p->method != PARETO_MOEAD || count == 0 ||
              find_neighbours(&directions, p->neighbour_count, island->team, island->brake,
                              p->neighbours, error);
    free(directions.at);
    return ok;
}

static void write_benchmark(struct benchmark_tables *tables, const struct pareto_problem *problem) {
    bool lsmop = problem->benchmark >= LSMOP1;
    for (uint32_t i = 0, begin = problem->objectives - 1; i < tables->segment_count; i++) {
        uint32_t group = lsmop ? i / SUBCOMPONENTS : 0;
        uint32_t end = lsmop ? begin + subcomponent_length(problem, group)
                             : min_u32(begin + DTLZ_SEGMENT, problem->variables);
        tables->segments[i] =
            (struct segment){begin, end, group_function(problem->benchmark, group)};
        for (uint32_t at = begin; at < end; at++) /* Griewank's, in turns */
            tables->frequencies[at] = (float)(1 / (2 * M_PI * sqrt(at - begin + 1.0)));
        begin = end;
    }
    for (uint32_t at = 0; at < problem->variables; at++)
        tables->links[at] = (float)(linkage(problem, at) * benchmark_upper(problem, at));
}

struct order_writer {
    const struct population *p;
    struct brake brake;
    struct scalarisations scalarisations;
    atomic_bool lacks_memory;
};

static void write_order(void *context, size_t direction, size_t end, uint32_t member) {
    struct order_writer *writer = context;
    const struct population *p = writer->p;
    struct weighted_problem weighted;
    (void)end, (void)member;
    if (direction > 0 && must_stop(writer->brake))
        return;
    if (weighted_problem_create(&writer->scalarisations, direction, writer->brake, &weighted))
        for (size_t i = 0; i < p->variables; i++)
            p->packing.orders[direction * p->variables + i] = weighted.order[i].index;
    else
        writer->lacks_memory = true;
    weighted_problem_free(&weighted);
}

static bool write_packing(struct population *p, const struct island *island, struct error *error) {
    const struct input *knapsack = island->problem->knapsack;
    const struct row *constraints = knapsack->model.rows;
    struct packing_tables *tables = &p->packing;
    struct order_writer writer = {p, .brake = island->brake};
    bool ok = scalarisations_create(&writer.scalarisations, knapsack, REPAIR_ORDERS, error);
    if (ok)
        team_for(island->team, tables->order_count, 1, write_order, &writer);
    if (must_stop(island->brake)) /* only the first is sure to be there */
        tables->order_count = 1;
    for (uint32_t row = 0; row < tables->constraints; row++)
        tables->capacities[row] = constraints[row].high;
    for (size_t item = 0; ok && item < p->variables; item++) {
        for (uint32_t row = 0; row < tables->constraints; row++)
            tables->weights[item * tables->constraints + row] = constraints[row].coefficients[item];
        for (uint32_t k = 0; k < p->objectives; k++)
            tables->costs[item * p->objectives + k] =
                (float)(-(double)knapsack->model.objectives[k].values[item] /
                        writer.scalarisations.totals[k]);
    }
    scalarisations_free(&writer.scalarisations);
    return ok && (!writer.lacks_memory || out_of_memory(error));
}

/* The population's tables must be in the host's memory. */
static bool write_tables(struct population *p, const struct island *island, struct error *error) {
    const struct pareto_problem *problem = island->problem;
    p->state->directions.end = p->direction_count;
    p->state->samples.end = p->sample_count;
    for (uint32_t row = 0; row < p->rows; row++)
        p->order[row] = row;
    write_blends(p->blends);
    for (uint32_t n = 1; p->method == PARETO_HYPE && n < p->rows; n++)
        p->log_factorials[n] = p->log_factorials[n - 1] + log(n);
    if (p->direction_count > 0 && !must_stop(island->brake) && !write_directions(p, island, error))
        return false;
    if (p->kind == PROBLEM_BENCHMARK)
        write_benchmark(&p->benchmark, problem);
    for (uint32_t at = 0; is_costly(p->kind) && at < p->variables; at++) {
        struct variable_bounds bounds = bounds_of(problem, at);
        p->lower[at] = bounds.lower, p->upper[at] = bounds.upper;
    }
    return p->kind != PROBLEM_KNAPSACK || write_packing(p, island, error);
}

/* The host also holds a card's tables at the start, and the final front twice while it is sorted.
 */
static bool check_room(const struct population *p, const struct machine *machine,
                       const struct island *island, double tables, double size,
                       struct error *error) {
    double front = 2.0 * p->size * ((double)p->row_words * sizeof(float) + 16.0 * p->objectives);
    /* The master of a checkpoint holds every island's last state, and the next. */
    double states = !island->settings.is_saved ? 0 : island->number == 0 ? island->count + 1 : 1;
    double host = (machine->on_device ? fmax(front, tables) : size + front) + states * front;
    return (!machine->on_device || check_memory(island, size, machine->memory, "the GPU", error)) &&
           check_memory(island, host, island->memory, "this process", error) &&
           (p->size <= MAX_POPULATION ||
            FAIL(error, ERROR_INPUT, "a population of %u is over the limit of %u for one rank",
                 p->size, MAX_POPULATION));
}

bool population_create(struct population *p, struct machine *machine, const struct island *island,
                       struct error *error) {
    *p = describe(island, machine->lanes);
    struct carver arena = {0};
    lay_out_tables(p, &arena);
    double tables = arena.size;
    lay_out_work(p, &arena);
    if (!check_room(p, machine, island, tables, arena.size, error))
        return false;
    char *memory = machine->allocate(machine, p, (size_t)arena.size, error);
    if (!memory)
        return false;
    arena = (struct carver){memory, 0};
    lay_out_tables(p, &arena);
    lay_out_work(p, &arena);
    if (!machine->on_device)
        return write_tables(p, island, error);
    struct population host = *p;
    char *staged = calloc((size_t)tables, 1);
    lay_out_tables(&host, &(struct carver){staged, 0});
    bool ok = (staged || out_of_memory(error)) && write_tables(&host, island, error) &&
              machine->copy(machine, memory, staged, (size_t)tables, error);
    p->packing.order_count = host.packing.order_count;
    free(staged);
    return ok;
}
