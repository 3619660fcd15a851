#include "io/format.h"

#include "io/rules/any_layout.h"
#include "io/scaling.h"
#include "io/table/pair_table.h"
#include "io/written_pairs.h"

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

bool format_read(struct reading *reading) {
    reading->at = reading->last = next_field(reading->source->text);
    reading->objectives = reading->constraints = 1;
    reading->is_general =
        reading->options->minimize || has_rules(reading->options) || reading->options->pairs;
    struct text_list weights = reading->options->weight_columns;
    struct column_uses *uses = &reading->input->columns;
    bool swapped = reading->weights_first = weights.count && strcmp(*weights.at, "1") == 0;
    bool ok = reserve_constraints(reading, 1) && reading->format->read(reading) &&
              (!reading->format->takes_order ||
               (column_uses_add(uses, swapped, USE_VALUE, reading->error) &&
                column_uses_add(uses, !swapped, USE_WEIGHT, reading->error))) &&
              (reading->input->model.objective_count || columns_to_input(reading)) &&
              (reading->format->has_table || apply_to_any_layout(reading)) &&
              read_pair_table(reading) && scale_pairs(reading);
    arena_free(&reading->arena);
    names_free(&reading->item_ids);
    free(reading->weights);
    free(reading->given);
    free(reading->quantities);
    return ok;
}
