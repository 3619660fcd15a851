#include "io/format.h"

#include "core/arrays.h"

#include <stdlib.h>
#include <string.h>

bool choose_instance(const struct reading *reading, uint32_t count) {
    struct error *error = reading->error;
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

bool add_value(struct reading *reading, uint32_t objective, const char *field) {
    return field &&
           column_add(&reading->values[objective], false, reading->source, field, reading->error);
}

bool add_weight(struct reading *reading, uint32_t row, const char *field) {
    return field &&
           column_add(&reading->weights[row], true, reading->source, field, reading->error);
}

bool add_quantity(struct reading *reading, const char *field) {
    struct input *input = reading->input;
    if (!GROW(input->stock.quantities, reading->quantity_room, reading->quantity_count + 1))
        return out_of_memory(reading->error);
    return field && read_quantity(reading->source, field, reading->options->decimals,
                                  &input->stock.quantities[reading->quantity_count++],
                                  &input->noisy_count, reading->error);
}

bool set_capacities(struct reading *reading) {
    return columns_set_capacities(reading->weights, reading->constraints, reading->source,
                                  reading->capacities, reading->options->capacity, reading->error);
}

static bool scale_into(struct constraint *row, const struct column *column,
                       struct reading *reading) {
    if (reading->options->decimals == AUTOMATIC_DECIMALS && column->noisy_count > 0) {
        reading->input->noisy_count += column->noisy_count;
        reading->changes |= CHANGE_FLOAT_NOISE;
    }
    return column_scale(column, reading->source, reading->options->decimals, reading->warnings, row,
                        reading->error);
}

bool columns_to_input(struct reading *reading) {
    struct column *values = reading->values, *weights = reading->weights;
    uint32_t objectives = reading->objectives, constraints = reading->constraints;
    struct error *error = reading->error;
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
        ok = scale_into(&instance->constraints[row], &weights[row], reading);
    }
    for (uint32_t k = 0; ok && k < objectives; k++) {
        struct constraint row = {.weights = k ? input->objectives[k].values : instance->values};
        values[k].copies = copies;
        values[k].objective = objectives > 1 ? k + 1 : 0;
        ok = scale_into(&row, &values[k], reading);
        input->objectives[k].scale = row.scale;
    }
    instance->value_scale = input->objectives[0].scale;
    free(copies);
    return ok && (!input->stock.quantities || input_bundle(input, error));
}

bool format_read(struct reading *reading) {
    reading->at = reading->last = next_field(reading->source->text);
    reading->objectives = reading->constraints = 1;
    struct column_choice weights = reading->options->weight_columns;
    struct column_uses *uses = &reading->input->columns;
    bool swapped = reading->weights_first = weights.count && strcmp(*weights.names, "1") == 0;
    bool ok = reading->format->read(reading) &&
              (!reading->format->takes_order ||
               (column_uses_add(uses, swapped, USE_VALUE, reading->error) &&
                column_uses_add(uses, !swapped, USE_WEIGHT, reading->error))) &&
              (reading->input->instance.values || columns_to_input(reading));
    for (size_t k = 0; k < MAX_OBJECTIVES; k++)
        free(reading->values[k].cells);
    for (size_t row = 0; row < MAX_CONSTRAINTS; row++)
        free(reading->weights[row].cells);
    return ok;
}
