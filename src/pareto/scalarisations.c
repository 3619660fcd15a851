#include "pareto/scalarisations.h"

#include "methods/lp/descent.h"
#include "pareto/directions.h"

#include <math.h>

/* Every objective has some weight, so that a best weighted sum is never dominated. */
static const double LEAST_WEIGHT = 1e-4;

static bool item_fits(const struct input *knapsack, uint32_t item) {
    const struct model *model = &knapsack->model;
    for (uint32_t row = 0; row < model->row_count; row++)
        if (model->rows[row].coefficients[item] > model->rows[row].high)
            return false;
    return true;
}

static void describe_item(struct scalarisations *scalarisations, uint32_t item) {
    const struct input *knapsack = scalarisations->knapsack;
    struct matrix *matrix = &scalarisations->matrix;
    bool helps = false;
    for (uint32_t k = 0; k < knapsack->model.objective_count; k++)
        helps |= knapsack->model.objectives[k].values[item] > 0;
    if (!(scalarisations->usable[item] = helps && item_fits(knapsack, item)))
        return;
    for (uint32_t k = 0; k < knapsack->model.objective_count; k++)
        scalarisations->totals[k] += fabs((double)knapsack->model.objectives[k].values[item]);
    for (uint32_t row = 0; row < matrix->rows; row++)
        matrix->weights[(size_t)item * matrix->rows + row] =
            knapsack->model.rows[row].coefficients[item];
}

bool scalarisations_create(struct scalarisations *scalarisations, const struct input *knapsack,
                           uint32_t most, struct error *error) {
    uint32_t items = knapsack->model.items, rows = knapsack->model.row_count;
    uint32_t objectives = knapsack->model.objective_count;
    *scalarisations = (struct scalarisations){
        knapsack, .usable = calloc((size_t)items + 1, sizeof(bool)),
        .matrix = {items, rows, .weights = calloc((size_t)items * rows + 1, sizeof(int64_t))}};
    if (!scalarisations->usable || !scalarisations->matrix.weights)
        return out_of_memory(error);
    if (!directions_create(&scalarisations->weights, objectives, max_u32(most, objectives), error))
        return false;
    for (uint32_t item = 0; item < items; item++)
        describe_item(scalarisations, item);
    for (uint32_t row = 0; row < rows; row++) /* prices divide by it */
        scalarisations->matrix.capacities[row] = max_i64(knapsack->model.rows[row].high, 1);
    for (uint32_t k = 0; k < objectives; k++) {
        scalarisations->totals[k] = fmax(scalarisations->totals[k], 1);
        for (size_t i = 0; i < scalarisations->weights.count; i++) {
            double *weight = &point_at(&scalarisations->weights, i)[k];
            *weight = (*weight + LEAST_WEIGHT) / (1 + objectives * LEAST_WEIGHT) /
                      scalarisations->totals[k] * WEIGHTED_SCALE;
        }
    }
    return true;
}

void scalarisations_free(struct scalarisations *scalarisations) {
    free(scalarisations->weights.at);
    free(scalarisations->usable);
    free(scalarisations->matrix.weights);
    *scalarisations = (struct scalarisations){0};
}

/* Scales the prices so that the items which repay their cost just fill the room. */
static void scale_prices(const struct matrix *matrix, struct weighted_problem *weighted) {
    for (uint32_t item = 0; item < matrix->items; item++) {
        double cost = weighted->costs[item] =
            charge(matrix, &weighted->prices, weights_of(matrix, item));
        double yield = (double)weighted->values[item] / fmax(cost, 1e-30);
        weighted->order[item] = (struct keyed){~rising_real_key(yield), item};
    }
    keyed_sort(weighted->order, matrix->items);
    double room = charge(matrix, &weighted->prices, matrix->capacities), used = 0, level = 0;
    for (uint32_t i = 0; i < matrix->items && used <= room; i++)
        if ((used += weighted->costs[weighted->order[i].index]) > room)
            level = fmax(real_of_key(~weighted->order[i].key), 0);
    for (uint32_t row = 0; row < matrix->rows; row++)
        weighted->prices.rows[row] *= level;
    weighted->bound = level * room;
    for (uint32_t item = 0; item < matrix->items; item++) {
        weighted->costs[item] *= level;
        weighted->bound += fmax((double)weighted->values[item] - weighted->costs[item], 0);
    }
}

bool weighted_problem_create(const struct scalarisations *scalarisations, size_t direction,
                             struct brake brake, struct weighted_problem *weighted) {
    struct matrix matrix = scalarisations->matrix;
    size_t room = (size_t)matrix.items + 1;
    *weighted = (struct weighted_problem){.values = calloc(room, sizeof *weighted->values),
                                          .costs = calloc(room, sizeof *weighted->costs),
                                          .order = calloc(room, sizeof *weighted->order)};
    if (!weighted->values || !weighted->costs || !weighted->order)
        return false;
    for (uint32_t item = 0; item < matrix.items; item++) {
        int64_t values[MAX_OBJECTIVES];
        for (uint32_t k = 0; k < scalarisations->weights.objectives; k++)
            values[k] = scalarisations->usable[item]
                            ? scalarisations->knapsack->model.objectives[k].values[item]
                            : 0;
        weighted->values[item] = (int64_t)ceil(weighted_sum(scalarisations, direction, values));
    }
    for (uint32_t row = 0; row < matrix.rows; row++)
        weighted->prices.rows[row] =
            WEIGHTED_SCALE / 4 / matrix.rows / (double)matrix.capacities[row];
    matrix.values = weighted->values;
    if (matrix.rows > 1 && matrix.items > 0)
        descend_prices(&matrix, &weighted->prices, weighted->costs, brake);
    scale_prices(&matrix, weighted);
    return true;
}

void weighted_problem_free(struct weighted_problem *weighted) {
    free(weighted->values);
    free(weighted->costs);
    free(weighted->order);
}
