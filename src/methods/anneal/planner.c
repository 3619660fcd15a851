/* Floating point chooses the cores, prices and temperatures. The plan holds only integers, and
 * whether a solution fits is settled on its exact weights. */
#include "methods/anneal/planner.h"

#include "core/sort.h"
#include "methods/anneal/recipes.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Work is counted in loads visited. A step also costs so much for each item and in itself. */
    STAGE_WORK = 60000,
    ITEM_WORK = 4,
    STEP_WORK = 300,
    FEWEST_STEPS = 4,
    MOST_LOADS = 1 << 16,   /* in a core */
    ENOUGH_BYTES = 1 << 23, /* past this, no new round of the recipes begins */
    DISTANCE_SAMPLES = 16,
    SKIPS = 6,
};

static const double TIGHTENING_SHARE = 0.75; /* of the stages, where a recipe's penalty rises */

/* One core in the making. */
struct draft {
    const struct relaxed *relaxed;
    const struct anneal_recipe *recipe;
    struct anneal_core *core;
    struct core_arrays arrays;
    uint32_t *members;
    uint32_t doubtful[MAX_CORE_ITEMS]; /* the members, the most doubtful first */
    uint32_t rows[MAX_CONSTRAINTS];    /* in the matrix */
    /* By the core's rows. */
    int64_t room[MAX_CONSTRAINTS], total_weights[MAX_CONSTRAINTS];
    uint32_t users[MAX_CONSTRAINTS];
    double prices[MAX_CONSTRAINTS];
};

/* `spare` is the room that the relaxation's solution leaves. */
static void find_rows(struct draft *draft, const int64_t *spare) {
    const struct matrix *matrix = &draft->relaxed->matrix;
    struct anneal_core *core = draft->core;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        int64_t room = spare[row], total = 0;
        uint32_t users = 0;
        for (uint32_t i = 0; i + 1 < core->count; i++) {
            int64_t weight = weights_of(matrix, draft->doubtful[i])[row];
            room += draft->relaxed->relaxation.taken[draft->doubtful[i]] ? weight : 0;
            total += weight;
            users += weight > 0;
        }
        if (total > room) {
            draft->room[core->rows] = room;
            draft->total_weights[core->rows] = total;
            draft->users[core->rows] = users;
            draft->rows[core->rows++] = row;
        }
    }
}

static uint64_t value_key(const void *context, uint32_t place) {
    const struct draft *draft = context;
    return (uint64_t)draft->relaxed->matrix.values[draft->doubtful[place]];
}

/* Numbers the items by value, and copies their exact numbers. A start tries the items that are in,
 * the surest first, and then those that are out, the most doubtful first. */
static bool copy_items(struct draft *draft) {
    const struct matrix *matrix = &draft->relaxed->matrix;
    const bool *taken = draft->relaxed->relaxation.taken;
    struct anneal_core *core = draft->core;
    uint32_t by_value[MAX_CORE_ITEMS], numbers[MAX_CORE_ITEMS], count = core->count - 1;
    if (!order_by_key(by_value, count, value_key, draft))
        return false;
    for (uint32_t item = 1; item <= count; item++) {
        uint32_t member = draft->members[item] = draft->doubtful[by_value[item - 1]];
        numbers[by_value[item - 1]] = item;
        draft->arrays.values[item] = matrix->values[member];
        core->fixed_value -= taken[member] ? matrix->values[member] : 0;
        for (uint32_t row = 0; row < core->rows; row++)
            draft->arrays.weights[item * core->rows + row] =
                weights_of(matrix, member)[draft->rows[row]];
    }
    memcpy(draft->arrays.room, draft->room, core->rows * sizeof *draft->room);
    uint32_t *next = draft->arrays.greedy_order;
    for (uint32_t place = count; place-- > 0;)
        if (taken[draft->doubtful[place]])
            *next++ = numbers[place];
    for (uint32_t place = 0; place < count; place++)
        if (!taken[draft->doubtful[place]])
            *next++ = numbers[place];
    return true;
}

/* The relaxation leaves some rows free, though a core can overflow them. So part of each price is
 * the same for a usual weight in any row. Returns the price of all the weights. */
static double set_prices(struct draft *draft) {
    const struct anneal_core *core = draft->core;
    double values = 0, uses = 0, total = 0, even = draft->recipe->even_share;
    for (uint32_t item = 1; item < core->count; item++)
        values += (double)draft->arrays.values[item];
    for (uint32_t row = 0; row < core->rows; row++)
        uses += draft->users[row];
    for (uint32_t row = 0; row < core->rows; row++) {
        double weights = (double)draft->total_weights[row];
        draft->prices[row] = (1 - even) * draft->relaxed->relaxation.prices.rows[draft->rows[row]] +
                             even * values / uses * draft->users[row] / weights;
        total += draft->prices[row] * weights;
    }
    return total;
}

static double profit_of(const struct draft *draft, uint32_t item) {
    return draft->relaxed->relaxation.profits[draft->members[item]];
}

static double merit_of(const struct draft *draft, uint32_t item) {
    return (double)draft->arrays.values[item] + draft->recipe->bias * profit_of(draft, item);
}

/* Returns the scale: what one unit of value becomes. */
static double scale_items(struct draft *draft) {
    const struct core_arrays *arrays = &draft->arrays;
    uint32_t rows = draft->core->rows;
    /* A limit's 1 more than covers the floating-point error of any sum of loads. */
    double scale = (MAX_TOTAL_LOAD - MAX_CONSTRAINTS) / fmax(set_prices(draft), 1e-9);
    for (uint32_t item = 1; item < draft->core->count; item++)
        scale = fmin(scale, MAX_MERIT / fmax(fabs(merit_of(draft, item)), 1e-9));
    for (uint32_t row = 0; row < rows; row++)
        arrays->limits[row] = (int32_t)((double)draft->room[row] * draft->prices[row] * scale) + 1;
    for (uint32_t item = 1; item < draft->core->count; item++) {
        arrays->merits[item] = (int32_t)(merit_of(draft, item) * scale);
        for (uint32_t row = 0; row < rows; row++) {
            int32_t load =
                (int32_t)((double)arrays->weights[item * rows + row] * draft->prices[row] * scale);
            arrays->loads[item * rows + row] = load;
            arrays->tiled_loads[(item / TILE * rows + row) * TILE + item % TILE] = load;
            arrays->total_loads[item] += load;
        }
    }
    return scale;
}

/* How much a swap with the most similar item changes the loads and the profit, on average. Below
 * a temperature of about that, nothing moves. */
static double neighbour_distance(const struct draft *draft, double scale) {
    uint32_t count = draft->core->count, rows = draft->core->rows;
    uint32_t samples = min_u32(count - 1, DISTANCE_SAMPLES);
    const int32_t *loads = draft->arrays.loads;
    double mean = 0;
    for (uint32_t sample = 0; sample < samples; sample++) {
        uint32_t item = 1 + (2 * sample + 1) * (count - 1) / (2 * samples);
        double nearest = INFINITY;
        for (uint32_t other = 0; other < count; other++) {
            int32_t apart = 0;
            for (size_t row = 0; row < rows; row++)
                apart += abs(loads[item * rows + row] - loads[other * rows + row]);
            double gain = profit_of(draft, item) - (other == NO_ITEM ? 0 : profit_of(draft, other));
            double distance = apart + fabs(gain) * scale;
            nearest = distance >= 1 && distance < nearest ? distance : nearest;
        }
        mean += isinf(nearest) ? 0 : nearest / samples;
    }
    return mean;
}

static uint32_t to_factor(double fraction) {
    return (uint32_t)lround(ldexp(fraction, FACTOR_BITS));
}

static void set_schedule(struct draft *draft, double distance, uint32_t stages) {
    const struct anneal_recipe *recipe = draft->recipe;
    struct anneal_core *core = draft->core;
    uint32_t work = whole_tiles(core->count) * (core->rows + ITEM_WORK) + STEP_WORK;
    core->stages = stages;
    core->steps_per_stage = min_u32(max_u32(STAGE_WORK / work, FEWEST_STEPS), core->count);
    core->skips = min_u32(SKIPS, (core->count + 2) / 3);
    /* The rows' changes have random signs, so they add up as a square root. */
    double temperature = recipe->heat * distance / sqrt(max_u32(core->rows, 1));
    core->temperature = (uint32_t)fmin(temperature, MAX_TEMPERATURE);
    core->cooling = to_factor(pow(recipe->fall, -1.0 / stages));
    core->leniency = to_factor(1 / recipe->penalty);
    core->tightening_stages = recipe->rise > 1 ? (uint32_t)(TIGHTENING_SHARE * stages) : 0;
    core->tightening = to_factor(pow(recipe->rise, -1.0 / max_u32(core->tightening_stages, 1)));
}

static bool add_core(struct anneal_planner *planner, const struct doubtful *pool,
                     const int64_t *spare, uint32_t stages) {
    uint32_t number = (uint32_t)planner->plan->core_count, count;
    struct anneal_core core = {planner->plan->size, .fixed_value = planner->plan->start_value};
    struct draft draft = {pool->relaxed, &anneal_recipes[number % COUNT_OF(anneal_recipes)], &core,
                          .members = planner->members[number]};
    uint32_t affordable = MOST_LOADS / max_u32(pool->relaxed->matrix.rows, 1) / TILE * TILE;
    if (!draw_members(pool, draft.recipe->doubt, number,
                      min_u32(draft.recipe->items, affordable) - 1, draft.doubtful, &count))
        return false;
    core.count = count + 1;
    find_rows(&draft, spare);
    struct anneal_plan *plan = realloc(planner->plan, core.offset + core_size(&core));
    if (!plan)
        return false;
    planner->plan = plan;
    memset((char *)plan + core.offset, 0, core_size(&core));
    draft.arrays = core_arrays(plan, &core);
    if (!copy_items(&draft))
        return false;
    set_schedule(&draft, neighbour_distance(&draft, scale_items(&draft)), stages);
    plan->cores[plan->core_count++] = core;
    plan->size += core_size(&core);
    return true;
}

static struct anneal_plan *empty_plan(const struct relaxed *relaxed, uint64_t seed) {
    size_t size = divide_up(sizeof(struct anneal_plan), PLAN_ALIGNMENT) * PLAN_ALIGNMENT;
    struct anneal_plan *plan = calloc(1, size);
    if (!plan)
        return NULL;
    plan->size = size;
    plan->seed = seed;
    plan->start_value = relaxed->matrix.free_value + relaxed->relaxation.value;
    for (uint32_t i = 0; i < COUNT_OF(plan->noise); i++) {
        double gumbel = -log(-log(plan_random(seed, NOISE_SEQUENCE, i)));
        plan->noise[i] = (int32_t)(NOISE_UNIT * fmin(gumbel, MAX_NOISE));
    }
    return plan;
}

bool anneal_prepare(struct anneal_planner *planner, const struct relaxed *relaxed, uint64_t seed,
                    uint32_t stages, struct brake brake, struct error *error) {
    const struct matrix *matrix = &relaxed->matrix;
    struct doubtful pool;
    if (!(planner->plan = empty_plan(relaxed, seed)) || !find_doubtful(&pool, relaxed, seed, brake))
        return out_of_memory(error);
    int64_t spare[MAX_CONSTRAINTS];
    memcpy(spare, matrix->capacities, sizeof spare);
    for (uint32_t item = 0; item < matrix->items && !must_stop_at(brake, item); item++)
        if (relaxed->relaxation.taken[item])
            take_room(matrix, item, 1, spare);
    for (uint32_t number = 0; number < MAX_CORES && !must_stop(brake); number++) {
        if (number > 0 && number % COUNT_OF(anneal_recipes) == 0 &&
            planner->plan->size > ENOUGH_BYTES)
            break;
        if (!add_core(planner, &pool, spare, stages))
            return out_of_memory(error);
    }
    return true;
}
