#include "pareto/evolve/setup.h"

#include "pareto/benchmark.h"
#include "pareto/compass.h"
#include "pareto/directions.h"
#include "pareto/first_error.h"

enum { ALIGNMENT = 256, DTLZ_SEGMENT = 1024, REPAIR_ORDERS = 64 };

struct arena {
    char *base; /* NULL while it is only being measured */
    double size;
};

static void *carve(struct arena *arena, double count, size_t size) {
    void *start = arena->base ? arena->base + (size_t)arena->size : NULL;
    arena->size += ceil(count * (double)size / ALIGNMENT) * ALIGNMENT;
    return start;
}

#define CARVE(field, count) (p->field = carve(arena, count, sizeof *p->field))

static void lay_out_problem(struct population *p, struct arena *arena) {
    double size = p->size, variables = p->variables;
    CARVE(parts, size * max_u32(p->objectives, p->landscape.segment_count));
    CARVE(blends, BLEND_LEVELS);
    if (p->kind == PROBLEM_BENCHMARK) {
        CARVE(landscape.segments, p->landscape.segment_count);
        CARVE(landscape.links, variables);
        CARVE(landscape.frequencies, variables);
    } else if (p->kind == PROBLEM_CALLBACK) {
        CARVE(lower, variables);
        CARVE(upper, variables);
        CARVE(trials, size * variables);
    } else {
        CARVE(packing.orders, p->packing.order_count * variables);
        CARVE(packing.weights, p->packing.constraints * variables);
        CARVE(packing.capacities, p->packing.constraints);
        CARVE(packing.costs, p->objectives * variables);
        CARVE(packing.rooms, size * p->packing.constraints);
    }
}

static void lay_out(struct population *p, struct arena *arena) {
    double rows = 2.0 * p->size, directions = p->direction_count;
    CARVE(tally, 1);
    p->genes = carve(arena, rows * p->row_words, sizeof(float));
    CARVE(row_points, rows * p->objectives);
    CARVE(standing, rows);
    CARVE(closeness, rows);
    CARVE(kept, rows + FLAGS_PER_LOAD);
    CARVE(order, rows);
    CARVE(parents, rows);
    lay_out_problem(p, arena);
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
    CARVE(first_directions, directions * p->objectives);
    CARVE(directions, directions * p->objectives);
    CARVE(best, directions);
    CARVE(gaps, directions);
    CARVE(crowd, directions);
    CARVE(holder, directions);
    CARVE(neighbours, directions * p->neighbour_count);
    CARVE(samples, (double)p->sample_count * p->objectives);
    CARVE(sample_weights, p->sample_count);
    CARVE(log_factorials, p->sample_count ? rows : 0);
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
        .litter = settings->method == PARETO_MOEAD ? 1 : 2,
        .objectives = objectives,
        .variables = variables,
        .row_words = (uint32_t)divide_up(words, GENES_PER_DRAW) * GENES_PER_DRAW,
        .direction_count =
            settings->method == PARETO_HYPE ? 0 : direction_count(objectives, settings->population),
        .neighbour_count = settings->neighbours,
        .sample_count = settings->samples,
        .adaptation_interval =
            settings->generations < UNLIMITED_GENERATIONS
                ? max_u32(settings->generations / ADAPTATIONS, LEAST_ADAPTATION_INTERVAL)
                : OPEN_ADAPTATION_INTERVAL,
        .lanes = lanes,
        .founding = true,
        .mutation_gap = variables > 1 ? (float)(1 / log1p(-1.0 / variables)) : 0,
        .generation_cost =
            settings->generations < UNLIMITED_GENERATIONS ? 1 / (float)settings->generations : 0,
        .landscape.benchmark = problem->benchmark};
    if (problem->kind == PROBLEM_BENCHMARK)
        p.landscape.segment_count =
            problem->benchmark >= LSMOP1
                ? objectives * SUBCOMPONENTS
                : (uint32_t)divide_up(variables - objectives + 1, DTLZ_SEGMENT);
    if (problem->kind == PROBLEM_KNAPSACK) {
        p.packing.constraints = problem->knapsack->instance.constraint_count;
        p.packing.order_count = direction_count(objectives, REPAIR_ORDERS);
    }
    return p;
}

/* Tables are written in the host's memory, one at a time, and copied over. */
struct builder {
    struct population *p;
    struct machine *machine;
    const struct island *island;
    struct error *error;
    struct points directions;
    struct compass compass;
};

typedef bool table_writer(struct builder *builder, void *table);

static bool install(struct builder *builder, const void *place, size_t size, table_writer *write) {
    struct machine *machine = builder->machine;
    if (!machine->on_device)
        return write(builder, (void *)place);
    void *table = calloc(size + 1, 1);
    bool ok = (table || out_of_memory(builder->error)) && write(builder, table) &&
              machine->copy(machine, (void *)place, table, size, builder->error);
    free(table);
    return ok;
}

#define INSTALL(field, count, write) \
    install(builder, builder->p->field, (size_t)(count) * sizeof *builder->p->field, write)

static bool write_tally(struct builder *builder, void *table) {
    struct tally *tally = table;
    tally->directions.end = builder->p->direction_count;
    tally->samples.end = builder->p->sample_count;
    return true;
}

static bool write_order(struct builder *builder, void *table) {
    for (uint32_t row = 0; row < builder->p->rows; row++)
        ((uint32_t *)table)[row] = row;
    return true;
}

static bool write_blends(struct builder *builder, void *table) {
    (void)builder;
    for (uint32_t level = 0; level < BLEND_LEVELS; level++) {
        double quantile = (level + 0.5) / BLEND_LEVELS;
        double spread = pow(quantile < 0.5 ? 2 * quantile : 1 / (2 - 2 * quantile),
                            1.0 / (DISTRIBUTION_INDEX + 1));
        ((float *)table)[level] = (float)((1 - spread) / 2);
    }
    return true;
}

static bool write_log_factorials(struct builder *builder, void *table) {
    double *logs = table;
    for (uint32_t n = 1; n < builder->p->rows; n++)
        logs[n] = logs[n - 1] + log(n);
    return true;
}

static bool write_directions(struct builder *builder, void *table) {
    const struct points *directions = &builder->directions;
    for (size_t i = 0; i < directions->count; i++) {
        const double *weights = point_at(directions, i);
        double squares = 0;
        for (uint32_t k = 0; k < directions->objectives; k++)
            squares += weights[k] * weights[k];
        for (uint32_t k = 0; k < directions->objectives; k++)
            ((float *)table)[k * directions->count + i] = (float)(weights[k] / sqrt(squares));
    }
    return true;
}

static bool write_neighbours(struct builder *builder, void *table) {
    return find_neighbours(&builder->directions, builder->p->neighbour_count, builder->island,
                           table, builder->error);
}

static bool install_selection(struct builder *builder) {
    const struct population *p = builder->p;
    size_t directions = p->direction_count;
    if (must_stop(builder->island->brake))
        return true;
    if (p->method == PARETO_HYPE)
        return INSTALL(log_factorials, p->rows, write_log_factorials);
    if (!directions_create(&builder->directions, p->objectives, p->size, builder->error))
        return false;
    size_t count = directions * p->objectives;
    return must_stop(builder->island->brake) ||
           (INSTALL(first_directions, count, write_directions) &&
            builder->machine->copy(builder->machine, p->directions, p->first_directions,
                                   count * sizeof(float), builder->error) &&
            (p->method != PARETO_MOEAD ||
             INSTALL(neighbours, directions * p->neighbour_count, write_neighbours)));
}

static struct segment segment_after(const struct pareto_problem *problem, uint32_t i,
                                    struct segment last) {
    uint32_t begin = i == 0 ? problem->objectives - 1 : last.end;
    if (problem->benchmark < LSMOP1)
        return (struct segment){begin, min_u32(begin + DTLZ_SEGMENT, problem->variables),
                                group_function(problem->benchmark, 0)};
    return (struct segment){begin, begin + subcomponent_length(problem, i / SUBCOMPONENTS),
                            group_function(problem->benchmark, i / SUBCOMPONENTS)};
}

static bool write_segments(struct builder *builder, void *table) {
    struct segment segment = {0};
    for (uint32_t i = 0; i < builder->p->landscape.segment_count; i++)
        ((struct segment *)table)[i] = segment =
            segment_after(builder->island->problem, i, segment);
    return true;
}

static bool write_links(struct builder *builder, void *table) {
    const struct pareto_problem *problem = builder->island->problem;
    for (uint32_t at = 0; at < problem->variables; at++)
        ((float *)table)[at] = (float)(linkage(problem, at) * benchmark_upper(problem, at));
    return true;
}

/* Griewank's, in turns. */
static bool write_frequencies(struct builder *builder, void *table) {
    struct segment segment = {0};
    for (uint32_t i = 0; i < builder->p->landscape.segment_count; i++) {
        segment = segment_after(builder->island->problem, i, segment);
        for (uint32_t at = segment.begin; at < segment.end; at++)
            ((float *)table)[at] = (float)(1 / (2 * M_PI * sqrt(at - segment.begin + 1.0)));
    }
    return true;
}

struct ordering {
    const struct builder *builder;
    uint32_t *orders;
    struct first_error failure;
};

static void write_one_order(void *context, size_t direction, size_t end, uint32_t member) {
    struct ordering *ordering = context;
    const struct builder *builder = ordering->builder;
    struct bearing bearing;
    struct error error;
    (void)end, (void)member;
    if (direction > 0 && must_stop(builder->island->brake))
        return;
    if (take_bearing(&builder->compass, direction, builder->island->brake, &bearing, &error))
        for (size_t i = 0; i < builder->p->variables; i++)
            ordering->orders[direction * builder->p->variables + i] = bearing.order[i].index;
    else
        keep_first_error(&ordering->failure, &error);
    bearing_free(&bearing);
}

static bool write_orders(struct builder *builder, void *table) {
    struct ordering ordering = {builder, .orders = table};
    team_for(builder->island->team, builder->p->packing.order_count, 1, write_one_order, &ordering);
    if (must_stop(builder->island->brake)) /* only the first is sure to be there */
        builder->p->packing.order_count = 1;
    return had_no_error(&ordering.failure, builder->error);
}

static bool write_weights(struct builder *builder, void *table) {
    const struct instance *instance = &builder->compass.knapsack->instance;
    int64_t *weights = table;
    for (uint32_t item = 0; item < instance->items; item++)
        for (uint32_t row = 0; row < instance->constraint_count; row++)
            *weights++ = instance->constraints[row].weights[item];
    return true;
}

static bool write_capacities(struct builder *builder, void *table) {
    const struct instance *instance = &builder->compass.knapsack->instance;
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        ((int64_t *)table)[row] = instance->constraints[row].capacity;
    return true;
}

static bool write_costs(struct builder *builder, void *table) {
    const struct input *knapsack = builder->compass.knapsack;
    float *costs = table;
    for (uint32_t item = 0; item < knapsack->instance.items; item++)
        for (uint32_t k = 0; k < knapsack->objective_count; k++)
            *costs++ =
                (float)(-(double)knapsack->objectives[k].values[item] / builder->compass.totals[k]);
    return true;
}

static bool install_problem(struct builder *builder) {
    const struct population *p = builder->p;
    const struct pareto_problem *problem = builder->island->problem;
    struct machine *machine = builder->machine;
    size_t variables = p->variables, size = variables * sizeof(float);
    if (p->kind == PROBLEM_BENCHMARK)
        return INSTALL(landscape.segments, p->landscape.segment_count, write_segments) &&
               INSTALL(landscape.links, variables, write_links) &&
               INSTALL(landscape.frequencies, variables, write_frequencies);
    if (p->kind == PROBLEM_CALLBACK)
        return machine->copy(machine, (void *)p->lower, problem->callback.lower, size,
                             builder->error) &&
               machine->copy(machine, (void *)p->upper, problem->callback.upper, size,
                             builder->error);
    return compass_create(&builder->compass, problem->knapsack, REPAIR_ORDERS, builder->error) &&
           INSTALL(packing.orders, p->packing.order_count * variables, write_orders) &&
           INSTALL(packing.weights, p->packing.constraints * variables, write_weights) &&
           INSTALL(packing.capacities, p->packing.constraints, write_capacities) &&
           INSTALL(packing.costs, p->objectives * variables, write_costs);
}

/* The host also holds the final front, twice while it is sorted. */
static bool check_room(const struct population *p, const struct machine *machine,
                       const struct island *island, double size, struct error *error) {
    double front = 2.0 * p->size * ((double)p->row_words * sizeof(float) + 16.0 * p->objectives);
    double host =
        machine->on_device ? fmax(front, 4.0 * p->size * p->neighbour_count) : size + front;
    return (!machine->on_device || check_memory(island, size, machine->memory, "the GPU", error)) &&
           check_memory(island, host, island->memory, "this process", error) &&
           (p->size <= MAX_POPULATION ||
            FAIL(error, ERROR_INPUT, "a population of %u is over the limit of %u for one rank",
                 p->size, MAX_POPULATION));
}

bool population_create(struct population *p, struct machine *machine, const struct island *island,
                       struct error *error) {
    *p = describe(island, machine->lanes);
    struct arena arena = {0};
    lay_out(p, &arena);
    if (!check_room(p, machine, island, arena.size, error))
        return false;
    arena = (struct arena){machine->allocate(machine, p, (size_t)arena.size, error), 0};
    if (!arena.base)
        return false;
    lay_out(p, &arena);
    struct builder work = {p, machine, island, .error = error}, *builder = &work;
    bool ok = INSTALL(tally, 1, write_tally) && INSTALL(order, p->rows, write_order) &&
              INSTALL(blends, BLEND_LEVELS, write_blends) && install_selection(builder) &&
              install_problem(builder);
    free(work.directions.at);
    compass_free(&work.compass);
    return ok;
}

void variable_bounds(const struct pareto_problem *problem, uint32_t variable, float *lower,
                     float *upper) {
    bool own = problem->kind == PROBLEM_CALLBACK;
    *lower = own ? problem->callback.lower[variable] : 0;
    *upper = own ? problem->callback.upper[variable] : benchmark_upper(problem, variable);
}
