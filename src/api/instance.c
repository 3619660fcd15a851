#include "api/handles.h"
#include "api/matrix.h"
#include "api/model_arrays.h"
#include "core/arrays.h"
#include "presolve/finish.h"
#include "presolve/identity.h"
#include "report/parts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool take_constraints(struct model *model, const int64_t *weights, const int64_t *capacities,
                             struct error *error) {
    for (size_t number = 0; number < model->row_count; number++) {
        struct row *row = &model->rows[number];
        if ((row->high = capacities[number]) < 0)
            return FAIL(error, ERROR_INPUT, "the capacity of constraint %zu is negative",
                        number + 1);
        for (size_t i = 0; i < model->items; i++)
            if ((row->coefficients[i] = weights[number * model->items + i]) < 0)
                return FAIL(error, ERROR_INPUT,
                            "the weight of item %zu in constraint %zu is negative", i + 1,
                            number + 1);
    }
    return true;
}

static bool take_items(struct input *input, const int64_t *values, const int64_t *quantities,
                       struct error *error) {
    struct model *model = &input->model;
    input->index = 1;
    if (model->items == 0)
        return true;
    memcpy(model->objectives[0].values, values, model->items * sizeof *values);
    if (quantities && !NEW_ARRAY(model->upper, model->items))
        return out_of_memory(error);
    for (size_t i = 0; quantities && i < model->items; i++)
        if ((model->upper[i] = quantities[i]) < 0)
            return FAIL(error, ERROR_INPUT, "the quantity of item %zu is negative", i + 1);
    return input_finish(input, error);
}

static bool make_handle(mochila_instance **instance, struct error *error) {
    return (*instance = calloc(1, sizeof **instance)) != NULL || out_of_memory(error);
}

static bool describe_origin(mochila_instance *instance, struct error *error) {
    const struct input *input = &instance->input;
    const struct column_uses *columns = &input->columns;
    mochila_column_use *uses;
    if (!NEW_ARRAY(uses, columns->count))
        return out_of_memory(error);
    for (size_t i = 0; i < columns->count; i++)
        uses[i] = describe_column(columns, i);
    snprintf(instance->hash, HASH_TEXT_SIZE, "%016" PRIx64, model_hash(&input->model));
    instance->origin = (mochila_origin){instance->path,
                                        input->format,
                                        input->index,
                                        instance->hash,
                                        input->model.objectives[0].scale.rounded,
                                        input->noisy_count,
                                        columns->count,
                                        uses};
    return true;
}

static mochila_status hand_over(bool ok, mochila_instance **instance, struct error *fault,
                                mochila_error *error) {
    ok = ok && describe_origin(*instance, fault);
    if (!ok && instance) {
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
              ((items <= MAX_ITEMS && constraints >= 1 && constraints <= MAX_ROWS) ||
               FAIL(&fault, ERROR_INPUT, "an instance has up to %u items, and 1 to %u constraints",
                    MAX_ITEMS, MAX_ROWS)) &&
              model_create_dense(&(*instance)->input.model, (uint32_t)items, (uint32_t)constraints,
                                 1, &fault) &&
              take_constraints(&(*instance)->input.model, weights, capacities, &fault) &&
              take_items(&(*instance)->input, values, quantities, &fault);
    return hand_over(ok, instance, &fault, error);
}

mochila_status mochila_instance_create_model(const mochila_model *model,
                                             mochila_instance **instance, mochila_error *error) {
    struct error fault;
    bool ok = REQUIRE(instance, &fault) && make_handle(instance, &fault) &&
              REQUIRE(model, &fault) && input_from_arrays(&(*instance)->input, model, &fault);
    return hand_over(ok, instance, &fault, error);
}

mochila_status mochila_instance_create_matrix(const mochila_matrix *matrix,
                                              const mochila_options *options,
                                              mochila_instance **instance, mochila_error *error) {
    mochila_options defaults;
    options = options_or_defaults(options, &defaults);
    struct input_options wishes = reading_wishes(options);
    struct warnings warnings = warnings_of(options);
    struct error fault;
    bool ok = REQUIRE(instance, &fault) && make_handle(instance, &fault) &&
              REQUIRE(matrix, &fault) &&
              input_from_matrix(&(*instance)->input, matrix, &wishes, &warnings, &fault);
    return hand_over(ok, instance, &fault, error);
}

static bool read_into(mochila_instance *instance, const char *path,
                      const struct input_options *wishes, const mochila_options *options,
                      struct error *error) {
    struct warnings warnings = warnings_of(options);
    return read_input(path, wishes, &warnings, &instance->input, error) &&
           copy_reading_options(options->values, instance->options, error);
}

mochila_status mochila_instance_create_table(const mochila_table *items,
                                             const mochila_table *knapsacks,
                                             const mochila_table *pairs,
                                             const mochila_options *options,
                                             mochila_instance **instance, mochila_error *error) {
    mochila_options defaults;
    options = options_or_defaults(options, &defaults);
    struct input_options wishes = reading_wishes(options);
    struct error fault;
    bool ok = REQUIRE(instance, &fault) && make_handle(instance, &fault) &&
              REQUIRE(items, &fault) &&
              read_into(*instance, use_tables(&wishes, items, knapsacks, pairs), &wishes, options,
                        &fault);
    return hand_over(ok, instance, &fault, error);
}

mochila_status mochila_instance_read(const char *path, const mochila_options *options,
                                     mochila_instance **instance, mochila_error *error) {
    mochila_options defaults;
    options = options_or_defaults(options, &defaults);
    struct input_options wishes = reading_wishes(options);
    struct error fault;
    bool ok = REQUIRE(instance, &fault) && make_handle(instance, &fault) && REQUIRE(path, &fault) &&
              read_into(*instance, path, &wishes, options, &fault) &&
              (((*instance)->path = strdup(path)) != NULL || out_of_memory(&fault));
    return hand_over(ok, instance, &fault, error);
}

void mochila_instance_free(mochila_instance *instance) {
    if (!instance)
        return;
    input_free(&instance->input);
    options_free(instance->options, OPTION_COUNT);
    free(instance->path);
    free((void *)instance->origin.column_uses);
    free(instance);
}

size_t mochila_instance_items(const mochila_instance *instance) {
    return instance ? user_items(&instance->input) : 0;
}

const char *mochila_instance_item_name(const mochila_instance *instance, size_t item) {
    return instance ? name_at(&instance->input.item_names, item) : NULL;
}

int mochila_instance_decimals(const mochila_instance *instance) {
    return instance ? instance->input.model.objectives[0].scale.places : 0;
}

size_t mochila_instance_rules(const mochila_instance *instance) {
    return instance ? instance->input.model.row_count : 0;
}

const char *mochila_instance_rule_name(const mochila_instance *instance, size_t rule) {
    return instance ? name_at(&instance->input.row_names, rule) : NULL;
}

int mochila_instance_rule_decimals(const mochila_instance *instance, size_t rule) {
    return rule < mochila_instance_rules(instance) ? instance->input.model.rows[rule].scale.places
                                                   : 0;
}

int64_t mochila_instance_rule_low(const mochila_instance *instance, size_t rule) {
    return rule < mochila_instance_rules(instance) ? instance->input.model.rows[rule].low : 0;
}

int64_t mochila_instance_rule_high(const mochila_instance *instance, size_t rule) {
    return rule < mochila_instance_rules(instance) ? instance->input.model.rows[rule].high : 0;
}

int mochila_instance_rule_rounded(const mochila_instance *instance, size_t rule) {
    return rule < mochila_instance_rules(instance) &&
           instance->input.model.rows[rule].scale.rounded;
}

const mochila_origin *mochila_instance_origin(const mochila_instance *instance) {
    return instance ? &instance->origin : NULL;
}

_Static_assert((int)MOCHILA_DECIMAL_TEXT_SIZE == DECIMAL_TEXT_SIZE, "it is decimal_format's");

char *mochila_decimal_text(int64_t number, int decimals, char text[MOCHILA_DECIMAL_TEXT_SIZE]) {
    *text = '\0';
    return decimals >= 0 && decimals <= DECIMAL_MAX_PLACES ? decimal_format(number, decimals, text)
                                                           : text;
}

size_t mochila_instance_knapsacks(const mochila_instance *instance) {
    return instance ? knapsack_count(&instance->input) : 0;
}

const char *mochila_instance_knapsack_name(const mochila_instance *instance, size_t knapsack) {
    return instance ? name_at(&instance->input.knapsack_names, knapsack) : NULL;
}
