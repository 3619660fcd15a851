#include "support/testing.h"

#include "backends/gpu.h"
#include "core/arrays.h"
#include "core/check.h"

#include <stdio.h>
#include <stdlib.h>

bool skipped_without_gpu(void) {
    struct gpu gpus[MAX_GPUS];
    struct error error;
    uint32_t count;
    if (gpu_list(gpus, &count, &error))
        return false;
    printf("skipped: no GPU: %s\n", error.message);
    return true;
}

uint64_t roll_word(struct dice *dice) {
    uint64_t word = dice->state += 0x9e3779b97f4a7c15U;
    for (int round = 0; round < 3; round++)
        word = (word ^ word >> 31) * 0xd6e8feb86659fd93U;
    return word ^ word >> 32;
}

int64_t roll(struct dice *dice, int64_t least, int64_t most) {
    return least + (int64_t)(roll_word(dice) % ((uint64_t)(most - least) + 1));
}

struct instance blank_instance(uint32_t items, uint32_t rows) {
    struct instance instance = {items, rows};
    if (!NEW_ARRAY(instance.values, items) || !NEW_ARRAY(instance.constraints, rows))
        abort();
    for (uint32_t row = 0; row < rows; row++)
        if (!NEW_ARRAY(instance.constraints[row].weights, items))
            abort();
    return instance;
}

void instance_free(struct instance *instance) {
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        free(instance->constraints[row].weights);
    free(instance->constraints);
    free(instance->values);
    *instance = (struct instance){0};
}

struct model model_of(const struct instance *instance) {
    struct model model;
    struct error error;
    size_t size = instance->items * sizeof(int64_t);
    if (!model_create_dense(&model, instance->items, instance->constraint_count, 1, &error))
        abort();
    memcpy(model.objectives[0].values, instance->values, size);
    for (uint32_t row = 0; row < model.row_count; row++) {
        memcpy(model.rows[row].coefficients, instance->constraints[row].weights, size);
        model.rows[row].high = instance->constraints[row].capacity;
    }
    return model;
}

struct instance instance_from(const struct model *model) {
    struct instance instance = blank_instance(model->items, model->row_count);
    size_t size = model->items * sizeof(int64_t);
    memcpy(instance.values, model->objectives[0].values, size);
    for (uint32_t row = 0; row < model->row_count; row++) {
        memcpy(instance.constraints[row].weights, model->rows[row].coefficients, size);
        instance.constraints[row].capacity = model->rows[row].high;
    }
    return instance;
}

void assert_packs(const struct instance *instance, const struct selection *selection,
                  int64_t value) {
    struct model model = model_of(instance);
    struct error error;
    if (!check_selection(&model, selection, value, NULL, &error))
        fail_msg("%s", error.message);
    model_free(&model);
}

static void random_item(struct dice *dice, enum shape shape, int64_t largest, int64_t *value,
                        int64_t *weight) {
    int64_t size = roll(dice, 1, 1000);
    *weight = size;
    *value = roll(dice, 1, 1000);
    if (shape == SHAPE_WIDE_RANGE) {
        *value = roll(dice, 1, 10000000000), *weight = roll(dice, 1, 10000000000);
    } else if (shape == SHAPE_TIES) {
        *weight = roll(dice, 1, 4), *value = *weight * roll(dice, 1, 3);
    } else if (shape == SHAPE_ZEROS_AND_NEGATIVES) {
        *value = roll(dice, -3, 12), *weight = roll(dice, 0, 9);
    } else if (shape == SHAPE_MANY_TINY && size <= 30) {
        *weight = roll(dice, 1000, 20000), *value = *weight * 3;
    } else if (shape == SHAPE_MANY_TINY) {
        *value = roll(dice, 1, 20), *weight = roll(dice, 1, 30);
    } else if (shape == SHAPE_FALLING_WEIGHTS) {
        *value = size, *weight = size + 100;
    } else if (shape == SHAPE_RISING_WEIGHTS) {
        *value = size + 100;
    } else if (shape == SHAPE_SUBSET_SUM) {
        *value = size;
    } else if (shape == SHAPE_NEAR_THE_LIMIT) {
        *value = roll(dice, largest / 2, largest), *weight = roll(dice, largest / 2, largest);
    } else if (shape == SHAPE_ALMOST_EQUAL_RATIOS) {
        *weight = roll(dice, largest / 4, largest - 3), *value = *weight + roll(dice, -3, 3);
    } else if (shape == SHAPE_EVERY_MAGNITUDE) {
        *value = roll(dice, 1, max_i64(largest >> roll(dice, 0, 60), 1));
        *weight = roll(dice, 1, max_i64(largest >> roll(dice, 0, 60), 1));
    }
}

struct instance random_instance(struct dice *dice, enum shape shape, uint32_t items) {
    struct instance instance = blank_instance(items, 1);
    struct constraint *constraint = &instance.constraints[0];
    int128 total = 0;
    for (uint32_t i = 0; i < items; i++) {
        random_item(dice, shape, INT64_MAX / items, &instance.values[i], &constraint->weights[i]);
        total += constraint->weights[i];
    }
    int64_t percent = roll(dice, 0, 3) ? roll(dice, 0, 105) : roll(dice, 0, 8);
    int128 capacity = total * percent / 100;
    constraint->capacity = capacity > INT64_MAX ? INT64_MAX : (int64_t)capacity;
    return instance;
}

struct instance random_matrix(struct dice *dice, uint32_t items, uint32_t rows) {
    struct instance instance = blank_instance(items, rows);
    int64_t skew = roll(dice, 0, 3) ? 0 : 8;
    const int64_t sizes[] = {3, 20, 1000, 1000, 10000000, INT64_MAX / (items + 1)};
    int64_t most_value = sizes[roll(dice, 0, 5)],
            tightness = roll(dice, 0, 5) ? roll(dice, 15, 85) : roll(dice, 0, 100);
    for (uint32_t i = 0; i < items; i++)
        instance.values[i] =
            roll(dice, 0, 20) ? roll(dice, most_value / 3, most_value) >> roll(dice, 0, skew) : -1;
    for (struct constraint *row = instance.constraints; row < instance.constraints + rows; row++) {
        int64_t most = sizes[roll(dice, 0, 5)], total = 0, sparseness = roll(dice, 0, 3) ? 0 : 4;
        for (uint32_t i = 0; i < items; i++)
            total += row->weights[i] = roll(dice, 0, sparseness) ? 0 : roll(dice, 0, most);
        row->capacity =
            (int64_t)((int128)total * min_i64(tightness + roll(dice, 0, 10), 100) / 100);
    }
    return instance;
}

int64_t brute_force(const struct instance *instance) {
    int128 *loads = calloc(instance->constraint_count, sizeof *loads), value = 0, best = 0;
    assert_non_null(loads);
    /* A Gray code changes one item at each step. */
    for (uint64_t step = 1; step < (uint64_t)1 << instance->items; step++) {
        int item = __builtin_ctzll(step), sign = (step ^ step >> 1) >> item & 1 ? 1 : -1;
        bool fits = true;
        value += (int128)sign * instance->values[item];
        for (uint32_t row = 0; row < instance->constraint_count; row++) {
            loads[row] += (int128)sign * instance->constraints[row].weights[item];
            fits &= loads[row] <= instance->constraints[row].capacity;
        }
        if (fits && value > best)
            best = value;
    }
    free(loads);
    return (int64_t)best;
}
