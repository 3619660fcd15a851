#include "core/check.h"

#include "core/decimal.h"

#include <inttypes.h>

/* It stops once past 126 bits, where the next term could overflow. */
static int128 sum_over(const int64_t *row, const struct choice *choice) {
    const int128 far = (int128)1 << 126;
    int128 sum = 0;
    for (uint32_t i = 0; i < choice->selection.count && sum < far && sum > -far; i++)
        sum += (int128)row[choice->selection.items[i]] * choice_count(choice, i);
    return sum;
}

static const char *format_sum(int128 sum, struct scale scale, char text[DECIMAL_TEXT_SIZE]) {
    if (sum > INT64_MAX || sum < -INT64_MAX)
        return "a sum past 64 bits";
    return decimal_format((int64_t)sum, scale.places, text);
}

static bool check_items(const struct input *input, const struct choice *choice,
                        struct error *error) {
    const struct selection *selection = &choice->selection;
    for (uint32_t i = 0; i < selection->count; i++) {
        uint32_t item = selection->items[i];
        if (item >= input_items(input)->items)
            return FAIL(error, ERROR_RUN, "there is no item %u: the instance has %u", item + 1,
                        input_items(input)->items);
        if (i > 0 && item <= selection->items[i - 1])
            return FAIL(error, ERROR_RUN, "item %u is repeated or out of order", item + 1);
        if (choice_count(choice, i) < 0 || choice_count(choice, i) > input_quantity(input, item))
            return FAIL(error, ERROR_RUN,
                        "item %u is taken %" PRId64 " times, and its quantity is %" PRId64,
                        item + 1, choice_count(choice, i), input_quantity(input, item));
    }
    return true;
}

bool check_choice(const struct input *input, const struct choice *choice, const int64_t *value,
                  int64_t *weights, struct error *error) {
    const struct instance *instance = input_items(input);
    char found[DECIMAL_TEXT_SIZE], expected[DECIMAL_TEXT_SIZE];
    if (!check_items(input, choice, error))
        return false;
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        const struct constraint *constraint = &instance->constraints[row];
        const char *name = name_at(&input->constraint_names, row);
        int128 load = sum_over(constraint->weights, choice);
        if (load > constraint->capacity)
            return FAIL(error, ERROR_RUN,
                        "the items weigh %s, over the capacity %s of constraint %u%s%.40s",
                        format_sum(load, constraint->scale, found),
                        format_sum(constraint->capacity, constraint->scale, expected), row + 1,
                        name && *name ? ", " : "", name ? name : "");
        weights[row] = (int64_t)load;
    }
    int128 worth = sum_over(instance->values, choice);
    return !value || worth == *value ||
           FAIL(error, ERROR_RUN, "the items are worth %s, not %s",
                format_sum(worth, instance->value_scale, found),
                format_sum(*value, instance->value_scale, expected));
}

bool check_selection(const struct instance *instance, const struct selection *selection,
                     int64_t value, int64_t *weights, struct error *error) {
    return check_choice(&(struct input){.instance = *instance}, &(struct choice){*selection, NULL},
                        &value, weights, error);
}
