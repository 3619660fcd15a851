#include "io/format.h"

#include "core/arrays.h"

#include <stdlib.h>
#include <string.h>

bool choose_instance(const struct reading *reading, uint32_t count, struct error *error) {
    uint32_t index = reading->options->index;
    const char *name = reading->source->name;
    reading->input->index = max_u32(index, 1);
    if (index == 0 && count > 1)
        return FAIL(error, ERROR_INPUT, "%s holds %u instances; choose with --instance 1 to %u",
                    name, count, count);
    if (count == 1 && index > 1)
        return FAIL(error, ERROR_INPUT, "--instance %u: %s holds one instance", index, name);
    return reading->input->index <= count ||
           FAIL(error, ERROR_INPUT, "--instance %u: %s holds %u instances", index, name, count);
}

bool add_quantity(struct reading *reading, const struct source *source, const char *field,
                  struct error *error) {
    struct input *input = reading->input;
    return (GROW(input->stock.quantities, reading->quantity_room, reading->quantity_count + 1) ||
            out_of_memory(error)) &&
           read_quantity(source, field, reading->options->decimals,
                         &input->stock.quantities[reading->quantity_count++], &input->noisy_count,
                         error);
}

static bool scale_into(struct constraint *row, const struct column *column,
                       const struct source *source, struct reading *reading, struct error *error) {
    if (reading->options->decimals == AUTOMATIC_DECIMALS && column->noisy_count > 0) {
        reading->input->noisy_count += column->noisy_count;
        reading->changes |= CHANGE_FLOAT_NOISE;
    }
    return column_scale(column, source, reading->options->decimals, reading->warnings, row, error);
}

bool columns_to_input(struct column *values, uint32_t objectives, struct column *weights,
                      uint32_t constraints, const struct source *source, struct reading *reading,
                      struct error *error) {
    struct input *input = reading->input;
    struct instance *instance = &input->instance;
    size_t bytes = values->count * sizeof(int64_t);
    int64_t *copies = input->stock.quantities ? malloc(bytes + 1) : NULL;
    if (input->stock.quantities && !copies)
        return out_of_memory(error);
    if (copies)
        memcpy(copies, input->stock.quantities, bytes);
    bool ok = instance_create(instance, (uint32_t)values->count, constraints, error) &&
              (objectives == 1 || input_add_objectives(input, objectives, error));
    /* The weights go first, as they limit the copies whose values must add up. */
    for (uint32_t row = 0; ok && row < constraints; row++) {
        weights[row].copies = copies;
        ok = scale_into(&instance->constraints[row], &weights[row], source, reading, error);
    }
    for (uint32_t k = 0; ok && k < objectives; k++) {
        struct constraint row = {.weights = k ? input->objectives[k].values : instance->values};
        values[k].copies = copies;
        values[k].objective = objectives > 1 ? k + 1 : 0;
        ok = scale_into(&row, &values[k], source, reading, error);
        input->objectives[k].scale = row.scale;
    }
    instance->value_scale = input->objectives[0].scale;
    free(copies);
    return ok && (!input->stock.quantities || input_bundle(input, error));
}
