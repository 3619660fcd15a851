#include "core/check.h"

#include "core/decimal.h"

static int128 sum_over(const int64_t *row, const struct selection *selection) {
    int128 sum = 0;
    for (uint32_t i = 0; i < selection->count; i++)
        sum += row[selection->items[i]];
    return sum;
}

static const char *format_sum(int128 sum, struct scale scale, char text[DECIMAL_TEXT_SIZE]) {
    if (sum > INT64_MAX || sum < -INT64_MAX)
        return "a sum past 64 bits";
    return decimal_format((int64_t)sum, scale.places, text);
}

bool check_selection(const struct instance *instance, const struct selection *selection,
                     int64_t value, int64_t *weights, struct error *error) {
    char found[DECIMAL_TEXT_SIZE], expected[DECIMAL_TEXT_SIZE];
    for (uint32_t i = 0; i < selection->count; i++) {
        uint32_t item = selection->items[i];
        if (item >= instance->items)
            return FAIL(error, ERROR_RUN, "there is no item %u: the instance has %u", item + 1,
                        instance->items);
        if (i > 0 && item <= selection->items[i - 1])
            return FAIL(error, ERROR_RUN, "item %u is repeated or out of order", item + 1);
    }
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        const struct constraint *constraint = &instance->constraints[row];
        int128 load = sum_over(constraint->weights, selection);
        if (load > constraint->capacity)
            return FAIL(error, ERROR_RUN,
                        "the items weigh %s, over the capacity %s of constraint %u",
                        format_sum(load, constraint->scale, found),
                        format_sum(constraint->capacity, constraint->scale, expected), row + 1);
        weights[row] = (int64_t)load;
    }
    int128 worth = sum_over(instance->values, selection);
    if (worth != value)
        return FAIL(error, ERROR_RUN, "the items are worth %s, not %s",
                    format_sum(worth, instance->value_scale, found),
                    format_sum(value, instance->value_scale, expected));
    return true;
}
