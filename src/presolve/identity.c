#include "presolve/identity.h"

#include "presolve/knapsack.h"

uint64_t hash_absorb(uint64_t hash, int64_t number) {
    hash = (hash ^ (uint64_t)number) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ hash >> 29;
}

static uint64_t absorb_densely(uint64_t hash, const struct row *row, uint32_t items) {
    for (uint32_t item = 0, entry = 0; item < items; item++) {
        bool has_entry = entry < row->size && row_item(row, entry) == item;
        hash = hash_absorb(hash, has_entry ? row->coefficients[entry++] : 0);
    }
    return hash_absorb(hash, row->scale.places);
}

static uint64_t absorb_list(uint64_t hash, int64_t *numbers, uint32_t items, struct scale scale) {
    return absorb_densely(hash, &(struct row){items, NULL, numbers, .scale = scale}, items);
}

static uint64_t begin_hash(uint32_t items, uint32_t rows, int64_t *values, struct scale scale) {
    return absorb_list(hash_absorb(hash_absorb(0, items), rows), values, items, scale);
}

uint64_t instance_hash(const struct instance *instance) {
    uint64_t hash = begin_hash(instance->items, instance->constraint_count, instance->values,
                               instance->value_scale);
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        const struct constraint *constraint = &instance->constraints[row];
        hash = hash_absorb(hash, constraint->capacity);
        hash = absorb_list(hash, constraint->weights, instance->items, constraint->scale);
    }
    return hash;
}

static uint64_t absorb_knapsack(uint64_t hash, const struct model *model) {
    for (const struct row *row = model->rows; row < model->rows + model->row_count; row++)
        hash = absorb_densely(hash_absorb(hash, row->high), row, model->items);
    for (uint32_t item = 0; model->upper && item < model->items; item++)
        hash = hash_absorb(hash, model->upper[item]);
    return hash;
}

static uint64_t absorb_sparsely(uint64_t hash, const struct row *row) {
    for (uint32_t entry = 0; entry < row->size; entry++)
        if (row->coefficients[entry] != 0)
            hash = hash_absorb(hash_absorb(hash, row_item(row, entry)), row->coefficients[entry]);
    hash = hash_absorb(hash, -1); /* which is no item */
    return hash_absorb(hash_absorb(hash_absorb(hash, row->low), row->high), row->scale.places);
}

static uint64_t absorb_any(uint64_t hash, const struct model *model) {
    const struct objective *objective = &model->objectives[0];
    hash = hash_absorb(hash_absorb(hash, objective->minimised ? -1 : -2), objective->constant);
    for (uint32_t item = 0; item < model->items; item++)
        hash = hash_absorb(hash_absorb(hash, item_lower(model, item)), item_upper(model, item));
    for (uint32_t row = 0; row < model->row_count; row++)
        hash = absorb_sparsely(hash, &model->rows[row]);
    for (size_t i = 0; i < objective->pairs.count; i++) {
        struct item_pair pair = objective->pairs.at[i];
        hash = hash_absorb(hash_absorb(hash_absorb(hash, pair.first), pair.second), pair.value);
    }
    return hash;
}

uint64_t model_hash(const struct model *model) {
    const struct objective *objective = &model->objectives[0];
    uint64_t hash = begin_hash(model->items, model->row_count, objective->values, objective->scale);
    return has_knapsack_shape(model) ? absorb_knapsack(hash, model) : absorb_any(hash, model);
}
