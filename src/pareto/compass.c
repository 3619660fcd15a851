#include "pareto/compass.h"

#include "methods/lp/descent.h"
#include "pareto/directions.h"

#include <math.h>

/* No objective counts for nothing, so that a best weighted sum is never dominated. */
static const double TILT = 1e-4;

static bool item_fits(const struct input *knapsack, uint32_t item) {
    const struct instance *instance = &knapsack->instance;
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        if (instance->constraints[row].weights[item] > instance->constraints[row].capacity)
            return false;
    return true;
}

static void describe_item(struct compass *compass, uint32_t item) {
    const struct input *knapsack = compass->knapsack;
    struct matrix *matrix = &compass->matrix;
    bool helps = false;
    for (uint32_t k = 0; k < knapsack->objective_count; k++)
        helps |= knapsack->objectives[k].values[item] > 0;
    if (!(compass->usable[item] = helps && item_fits(knapsack, item)))
        return;
    for (uint32_t k = 0; k < knapsack->objective_count; k++)
        compass->totals[k] += fabs((double)knapsack->objectives[k].values[item]);
    for (uint32_t row = 0; row < matrix->rows; row++)
        matrix->weights[(size_t)item * matrix->rows + row] =
            knapsack->instance.constraints[row].weights[item];
}

bool compass_create(struct compass *compass, const struct input *knapsack, uint32_t most,
                    struct error *error) {
    uint32_t items = knapsack->instance.items, rows = knapsack->instance.constraint_count;
    uint32_t objectives = knapsack->objective_count;
    *compass = (struct compass){
        knapsack, .usable = calloc((size_t)items + 1, sizeof(bool)),
        .matrix = {items, rows, .weights = calloc((size_t)items * rows + 1, sizeof(int64_t))}};
    if (!compass->usable || !compass->matrix.weights)
        return out_of_memory(error);
    if (!directions_create(&compass->weights, objectives, max_u32(most, objectives), error))
        return false;
    for (uint32_t item = 0; item < items; item++)
        describe_item(compass, item);
    for (uint32_t row = 0; row < rows; row++) /* prices divide by it */
        compass->matrix.capacities[row] = max_i64(knapsack->instance.constraints[row].capacity, 1);
    for (uint32_t k = 0; k < objectives; k++) {
        compass->totals[k] = fmax(compass->totals[k], 1);
        for (size_t i = 0; i < compass->weights.count; i++) {
            double *weight = &point_at(&compass->weights, i)[k];
            *weight =
                (*weight + TILT) / (1 + objectives * TILT) / compass->totals[k] * WEIGHTED_SCALE;
        }
    }
    return true;
}

void compass_free(struct compass *compass) {
    free(compass->weights.at);
    free(compass->usable);
    free(compass->matrix.weights);
    *compass = (struct compass){0};
}

/* Scales the prices so that the items which repay their cost just fill the room. */
static void level_prices(const struct matrix *matrix, struct bearing *bearing) {
    for (uint32_t item = 0; item < matrix->items; item++) {
        double cost = bearing->costs[item] =
            charge(matrix, &bearing->prices, weights_of(matrix, item));
        double yield = (double)bearing->values[item] / fmax(cost, 1e-30);
        bearing->order[item] = (struct keyed){~rising_real_key(yield), item};
    }
    keyed_sort(bearing->order, matrix->items);
    double room = charge(matrix, &bearing->prices, matrix->capacities), used = 0, level = 0;
    for (uint32_t i = 0; i < matrix->items && used <= room; i++)
        if ((used += bearing->costs[bearing->order[i].index]) > room)
            level = fmax(real_of_key(~bearing->order[i].key), 0);
    for (uint32_t row = 0; row < matrix->rows; row++)
        bearing->prices.rows[row] *= level;
    bearing->bound = level * room;
    for (uint32_t item = 0; item < matrix->items; item++) {
        bearing->costs[item] *= level;
        bearing->bound += fmax((double)bearing->values[item] - bearing->costs[item], 0);
    }
}

bool take_bearing(const struct compass *compass, size_t direction, struct brake brake,
                  struct bearing *bearing, struct error *error) {
    struct matrix matrix = compass->matrix;
    size_t room = (size_t)matrix.items + 1;
    *bearing = (struct bearing){.values = calloc(room, sizeof *bearing->values),
                                .costs = calloc(room, sizeof *bearing->costs),
                                .order = calloc(room, sizeof *bearing->order)};
    if (!bearing->values || !bearing->costs || !bearing->order)
        return out_of_memory(error);
    for (uint32_t item = 0; item < matrix.items; item++) {
        int64_t values[MAX_OBJECTIVES];
        for (uint32_t k = 0; k < compass->weights.objectives; k++)
            values[k] = compass->usable[item] ? compass->knapsack->objectives[k].values[item] : 0;
        bearing->values[item] = (int64_t)ceil(weighted_sum(compass, direction, values));
    }
    for (uint32_t row = 0; row < matrix.rows; row++)
        bearing->prices.rows[row] =
            WEIGHTED_SCALE / 4 / matrix.rows / (double)matrix.capacities[row];
    matrix.values = bearing->values;
    if (matrix.rows > 1 && matrix.items > 0)
        descend_prices(&matrix, &bearing->prices, bearing->costs, brake);
    level_prices(&matrix, bearing);
    return true;
}

void bearing_free(struct bearing *bearing) {
    free(bearing->values);
    free(bearing->costs);
    free(bearing->order);
}
