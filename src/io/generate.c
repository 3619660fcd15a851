#include "io/generate.h"

#include "core/random.h"

#include <math.h>

/* Uniform on 0..count-1, for one cell of the instance. */
static int64_t draw(uint64_t seed, uint32_t item, uint32_t row, uint32_t count) {
    uint32_t fraction = random_block(seed, item, row, 0).v[0];
    return take_digit(&fraction, count);
}

bool chu_beasley_generate(const struct chu_beasley_recipe *recipe, struct model *model,
                          struct error *error) {
    if (!model_create_dense(model, recipe->items, recipe->constraints, 1, error))
        return false;
    for (uint32_t row = 0; row < recipe->constraints; row++) {
        struct row *constraint = &model->rows[row];
        int64_t total = 0;
        for (uint32_t i = 0; i < recipe->items; i++) {
            constraint->coefficients[i] = 1 + draw(recipe->seed, i, row + 1, 1000);
            model->objectives[0].values[i] += constraint->coefficients[i];
            total += constraint->coefficients[i];
        }
        constraint->high = (int64_t)(recipe->tightness * (double)total);
    }
    for (uint32_t i = 0; i < recipe->items; i++)
        model->objectives[0].values[i] =
            model->objectives[0].values[i] / max_u32(recipe->constraints, 1) +
            draw(recipe->seed, i, 0, 501);
    return true;
}

bool jooken_generate(const struct jooken_recipe *recipe, struct model *model, struct error *error) {
    double heaviest = (0.5 + recipe->offset) * (double)recipe->capacity + recipe->noise;
    if (heaviest * recipe->items > 9e18)
        return FAIL(error, ERROR_INPUT, "--items and --capacity: the weights could pass 64 bits");
    if (!model_create_dense(model, recipe->items, 1, 1, error))
        return false;
    uint32_t small = (uint32_t)(recipe->items * recipe->small_share);
    uint32_t group_size = (recipe->items - small) / (recipe->groups - 1);
    model->rows[0].high = recipe->capacity;
    for (uint32_t i = 0; i < recipe->items; i++) {
        uint32_t group = group_size ? i / group_size + 1 : recipe->groups;
        double share = group < recipe->groups ? ldexp(1, -(int)group) + recipe->offset : 0;
        int64_t base = (int64_t)(share * (double)recipe->capacity);
        model->objectives[0].values[i] = base + 1 + draw(recipe->seed, i, 0, recipe->noise);
        model->rows[0].coefficients[i] = base + 1 + draw(recipe->seed, i, 1, recipe->noise);
    }
    return true;
}
