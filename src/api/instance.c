#include "api/handles.h"
#include "api/settings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* As in a file, numbers that no solution can hold stay out of the sum. */
static bool sums_within_63_bits(const int64_t *row, size_t items, int64_t most) {
    int64_t sum = 0;
    for (size_t i = 0; i < items; i++)
        if (row[i] > 0 && row[i] <= most && __builtin_add_overflow(sum, row[i], &sum))
            return false;
    return true;
}

static bool take_constraints(struct instance *instance, const int64_t *weights,
                             const int64_t *capacities, struct error *error) {
    for (size_t row = 0; row < instance->constraint_count; row++) {
        struct constraint *constraint = &instance->constraints[row];
        if ((constraint->capacity = capacities[row]) < 0)
            return FAIL(error, ERROR_INPUT, "the capacity of constraint %zu is negative", row + 1);
        for (size_t i = 0; i < instance->items; i++)
            if ((constraint->weights[i] = weights[row * instance->items + i]) < 0)
                return FAIL(error, ERROR_INPUT,
                            "the weight of item %zu in constraint %zu is negative", i + 1, row + 1);
    }
    return true;
}

static bool check_sums(const struct instance *instance, struct error *error) {
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        if (!sums_within_63_bits(instance->constraints[row].weights, instance->items,
                                 instance->constraints[row].capacity))
            return FAIL(error, ERROR_INPUT, "the weights of constraint %u add up past 64 bits",
                        row + 1);
    return sums_within_63_bits(instance->values, instance->items, INT64_MAX) ||
           FAIL(error, ERROR_INPUT, "the values add up past 64 bits");
}

static bool take_items(struct input *input, const int64_t *values, const int64_t *quantities,
                       struct error *error) {
    size_t items = input->instance.items;
    input->index = 1;
    if (items == 0)
        return true;
    memcpy(input->instance.values, values, items * sizeof *values);
    if (!quantities)
        return check_sums(&input->instance, error);
    if (!(input->stock.quantities = malloc(items * sizeof *quantities)))
        return out_of_memory(error);
    for (size_t i = 0; i < items; i++)
        if ((input->stock.quantities[i] = quantities[i]) < 0)
            return FAIL(error, ERROR_INPUT, "the quantity of item %zu is negative", i + 1);
    return input_bundle(input, error);
}

static bool make_handle(mochila_instance **instance, struct error *error) {
    return (*instance = calloc(1, sizeof **instance)) != NULL || out_of_memory(error);
}

static mochila_status hand_over(bool ok, mochila_instance **instance, const struct error *fault,
                                mochila_error *error) {
    if (ok) {
        snprintf((*instance)->hash, HASH_TEXT_SIZE, "%016" PRIx64, input_hash(&(*instance)->input));
    } else if (instance) {
        mochila_instance_free(*instance);
        *instance = NULL;
    }
    return api_status(ok, fault, error);
}

mochila_status mochila_instance_create(size_t items, size_t constraints, const int64_t *values,
                                       const int64_t *weights, const int64_t *capacities,
                                       const int64_t *quantities, mochila_instance **instance,
                                       mochila_error *error) {
    struct error fault;
    bool ok = REQUIRE(instance, &fault) && make_handle(instance, &fault) &&
              REQUIRE(capacities, &fault) &&
              (items == 0 || (REQUIRE(values, &fault) && REQUIRE(weights, &fault))) &&
              ((items <= MAX_ITEMS && constraints >= 1 && constraints <= MAX_CONSTRAINTS) ||
               FAIL(&fault, ERROR_INPUT, "an instance has up to %u items, and 1 to %d constraints",
                    MAX_ITEMS, MAX_CONSTRAINTS)) &&
              instance_create(&(*instance)->input.instance, (uint32_t)items, (uint32_t)constraints,
                              &fault) &&
              take_constraints(&(*instance)->input.instance, weights, capacities, &fault) &&
              take_items(&(*instance)->input, values, quantities, &fault);
    return hand_over(ok, instance, &fault, error);
}

mochila_status mochila_instance_read(const char *path, const mochila_options *options,
                                     mochila_instance **instance, mochila_error *error) {
    mochila_options defaults;
    options = options_or_defaults(options, &defaults);
    struct input_options wishes = input_options_from(options->values);
    struct warnings warnings = warnings_of(options);
    struct error fault;
    bool ok = REQUIRE(instance, &fault) && make_handle(instance, &fault) && REQUIRE(path, &fault) &&
              read_input(path, &wishes, &warnings, &(*instance)->input, &fault) &&
              copy_reading_options(options->values, (*instance)->options, &fault) &&
              (((*instance)->path = strdup(path)) != NULL || out_of_memory(&fault));
    return hand_over(ok, instance, &fault, error);
}

void mochila_instance_free(mochila_instance *instance) {
    if (!instance)
        return;
    input_free(&instance->input);
    options_free(instance->options, OPTION_COUNT);
    free(instance->path);
    free(instance);
}

size_t mochila_instance_items(const mochila_instance *instance) {
    return instance ? input_items(&instance->input)->items : 0;
}

const char *mochila_instance_item_name(const mochila_instance *instance, size_t item) {
    return instance ? name_at(&instance->input.item_names, item) : NULL;
}

int mochila_instance_decimals(const mochila_instance *instance) {
    return instance ? instance->input.instance.value_scale.places : 0;
}
