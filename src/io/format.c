#include "io/format.h"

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

bool columns_to_input(struct column *columns, uint32_t constraints, const struct reading *reading,
                      struct error *error) {
    struct input *input = reading->input;
    size_t bytes = columns[0].count * sizeof(int64_t);
    int64_t *copies = input->stock.quantities ? malloc(bytes + 1) : NULL;
    if (input->stock.quantities && !copies)
        return out_of_memory(error);
    if (copies)
        memcpy(copies, input->stock.quantities, bytes);
    for (uint32_t i = 0; i <= constraints; i++) {
        columns[i].copies = copies;
        if (reading->options->decimals == AUTOMATIC_DECIMALS && columns[i].noisy_count > 0) {
            input->noisy_count += columns[i].noisy_count;
            *reading->changes |= CHANGE_FLOAT_NOISE;
        }
    }
    bool ok = columns_to_instance(columns, constraints, reading->source, reading->options->decimals,
                                  reading->warnings, &input->instance, error);
    free(copies);
    return ok && (!input->stock.quantities || input_bundle(input, error));
}
