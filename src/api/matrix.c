/* Whole numbers and short decimals go straight into a mochila_model. For any other matrix, and to
 * say what is wrong with one, its numbers become text and are read as a file's are. */
#include "api/matrix.h"

#include "api/model_arrays.h"
#include "core/arena.h"
#include "io/arrays/matrix.h"

/* The first few numbers nearly always show how many places all need, which saves a pass. */
enum { SAMPLE_SIZE = 256 };

struct quick_pass {
    const mochila_matrix *matrix;
    size_t sampled; /* of each array */
    struct arena arena;
};

static bool needs_places(const struct quick_pass *pass, mochila_array array, int *places) {
    return array_needs_places(array_part(array, 0, min_u64(array.size, pass->sampled)), places);
}

static const int64_t *scaled(struct arena *arena, mochila_array array, int places) {
    bool is_ready = array.type == MOCHILA_INT64 && places == 0 && array.size > 0;
    int64_t *spare = is_ready ? NULL : arena_new(arena, array.size, sizeof *spare);
    return is_ready || spare ? array_scaled(array, places, spare) : NULL;
}

/* For an array of one number, or of none. */
static bool scale_one(mochila_array array, int places, int64_t *number) {
    const int64_t *at = array.size ? array_scaled(array, places, number) : number;
    if (at)
        *number = *at;
    return at != NULL;
}

static bool scale_objective(struct quick_pass *pass, mochila_model *model) {
    const mochila_matrix *matrix = pass->matrix;
    struct arena *arena = &pass->arena;
    const int64_t *pair_values;
    mochila_pair *pairs;
    if (!needs_places(pass, matrix->values, &model->decimals) ||
        !needs_places(pass, matrix->constant, &model->decimals) ||
        !needs_places(pass, matrix->pair_values, &model->decimals) ||
        !(model->values = scaled(arena, matrix->values, model->decimals)) ||
        !scale_one(matrix->constant, model->decimals, &model->constant) ||
        !(pair_values = scaled(arena, matrix->pair_values, model->decimals)) ||
        !NEW_IN(arena, pairs, matrix->pair_values.size))
        return false;
    for (size_t i = 0; i < matrix->pair_values.size; i++)
        pairs[i] = (mochila_pair){matrix->pair_items[2 * i], matrix->pair_items[2 * i + 1],
                                  pair_values[i]};
    model->pairs = pairs;
    model->pair_count = matrix->pair_values.size;
    return true;
}

static bool scale_rule(struct quick_pass *pass, size_t number, mochila_rule *rule) {
    const mochila_matrix *matrix = pass->matrix;
    mochila_array row = matrix_row(matrix, number);
    mochila_array low = matrix_limit(matrix, number, -1), high = matrix_limit(matrix, number, 1);
    *rule = (mochila_rule){matrix->rule_names ? matrix->rule_names[number] : NULL, MOCHILA_NO_LOW,
                           MOCHILA_NO_HIGH, .size = row.size};
    if (matrix->starts && row.size > 0)
        rule->items = matrix->items + matrix->starts[number];
    return needs_places(pass, row, &rule->decimals) && array_needs_places(low, &rule->decimals) &&
           array_needs_places(high, &rule->decimals) &&
           scale_one(low, rule->decimals, &rule->low) &&
           scale_one(high, rule->decimals, &rule->high) &&
           (rule->coefficients = scaled(&pass->arena, row, rule->decimals)) != NULL;
}

static bool scale_bounds(const mochila_matrix *matrix, int side, struct arena *arena,
                         const int64_t **bounds) {
    mochila_array given = side < 0 ? matrix->lower : matrix->upper;
    int64_t *whole;
    if (given.size == 0 || given.type == MOCHILA_INT64) {
        *bounds = given.size ? given.at : NULL;
        return true;
    }
    *bounds = NEW_IN(arena, whole, given.size) ? whole : NULL;
    return whole && matrix_bounds(matrix, side, AUTOMATIC_DECIMALS, whole, &(struct error){0});
}

static bool take_quickly(struct input *input, const mochila_matrix *matrix, size_t sampled) {
    struct quick_pass pass = {matrix, .sampled = sampled};
    mochila_rule *rules;
    mochila_model model = {matrix->sense, matrix->values.size, .item_names = matrix->item_names,
                           .rule_count = matrix->rule_count};
    bool ok = NEW_IN(&pass.arena, rules, matrix->rule_count) && scale_objective(&pass, &model) &&
              scale_bounds(matrix, -1, &pass.arena, &model.lower) &&
              scale_bounds(matrix, 1, &pass.arena, &model.upper);
    for (size_t rule = 0; ok && rule < matrix->rule_count; rule++)
        ok = scale_rule(&pass, rule, &rules[rule]);
    model.rules = rules;
    ok = ok && input_from_arrays(input, &model, &(struct error){0});
    arena_free(&pass.arena);
    if (!ok) {
        input_free(input);
        *input = (struct input){0};
    }
    return ok;
}

bool input_from_matrix(struct input *input, const mochila_matrix *matrix,
                       const struct input_options *options, const struct warnings *warnings,
                       struct error *error) {
    if (!matrix_check(matrix, error))
        return false;
    if (options->decimals == AUTOMATIC_DECIMALS &&
        (take_quickly(input, matrix, SAMPLE_SIZE) || take_quickly(input, matrix, SIZE_MAX)))
        return true;
    return read_matrix(matrix, options, warnings, input, error);
}
