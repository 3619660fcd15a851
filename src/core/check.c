#include "core/check.h"

#include "core/arrays.h"
#include "core/decimal.h"

#include <inttypes.h>

/* A sum stops once past 126 bits, where the next term could overflow. */
static bool can_grow(int128 sum) {
    const int128 far = (int128)1 << 126;
    return sum < far && sum > -far;
}

static bool fits_63_bits(int128 sum) {
    return sum <= INT64_MAX && sum >= -INT64_MAX;
}

static int128 sum_dense(const int64_t *numbers, const struct selection *selection) {
    int128 sum = 0;
    for (uint32_t i = 0; i < selection->count && can_grow(sum); i++)
        sum += (int128)numbers[selection->items[i]] * selection_count(selection, i);
    return sum;
}

static int128 sum_sparse(const struct row *row, const int64_t *counts) {
    int128 sum = 0;
    for (uint32_t entry = 0; entry < row->size && can_grow(sum); entry++)
        sum += (int128)row->coefficients[entry] * counts[row->items[entry]];
    return sum;
}

static const char *format_sum(int128 sum, struct scale scale, char text[DECIMAL_TEXT_SIZE]) {
    return fits_63_bits(sum) ? decimal_format((int64_t)sum, scale.places, text)
                             : "a sum past 64 bits";
}

static bool check_count(const struct input *input, uint32_t item, int64_t count,
                        struct error *error) {
    int64_t lower = stated_lower(&input->model, item), upper = stated_upper(&input->model, item);
    char label[LABEL_TEXT_SIZE];
    return (count >= lower && count <= upper) ||
           FAIL(error, ERROR_RUN, "%s is taken %" PRId64 " times, and its %s is %" PRId64,
                item_label(input, item, label), count, count > upper ? "quantity" : "lower bound",
                count > upper ? upper : lower);
}

static bool check_items(const struct input *input, const struct selection *selection,
                        struct error *error) {
    const struct model *model = &input->model;
    for (uint32_t i = 0; i < selection->count; i++) {
        uint32_t item = selection->items[i], knapsacks = knapsack_count(input);
        if (item >= model->items)
            return FAIL(error, ERROR_RUN, "there is no item %u: the instance has %u",
                        item / knapsacks + 1, model->items / knapsacks);
        if (i > 0 && item <= selection->items[i - 1])
            return FAIL(error, ERROR_RUN, "item %u is repeated or out of order",
                        item / knapsacks + 1);
        if (!check_count(input, item, selection_count(selection, i), error))
            return false;
    }
    bool has_bounds = model->lower || model->upper || model->stated_lower;
    for (uint32_t item = 0, place = 0; has_bounds && item < model->items; item++) {
        if (place < selection->count && selection->items[place] == item)
            place++;
        else if (!check_count(input, item, 0, error))
            return false;
    }
    return true;
}

static bool check_total(const struct input *input, uint32_t number, int128 total,
                        struct error *error) {
    const struct row *row = &input->model.rows[number];
    bool over = total > row->high, under = row->low != NO_LOW && total < row->low;
    char found[DECIMAL_TEXT_SIZE], limit[DECIMAL_TEXT_SIZE], label[LABEL_TEXT_SIZE];
    if (!over && !under)
        return fits_63_bits(total) || FAIL(error, ERROR_RUN, "the total of %s passes 64 bits",
                                           row_label(input, number, label));
    const char *name = name_at(&input->row_names, number);
    return FAIL(error, ERROR_RUN, "the items %s %s, %s %s of constraint %u%s%.100s",
                over ? "weigh" : "total", format_sum(total, row->scale, found),
                over ? "over the capacity" : "under the lower limit",
                format_sum(over ? row->high : row->low, row->scale, limit), number + 1,
                name && *name ? ", " : "", name ? name : "");
}

static bool has_sparse_row(const struct model *model) {
    for (uint32_t row = 0; row < model->row_count; row++)
        if (model->rows[row].items)
            return true;
    return false;
}

bool check_rules(const struct input *input, const struct selection *selection, int64_t *totals,
                 struct error *error) {
    const struct model *model = &input->model;
    bool spreads = has_sparse_row(model), ok = true;
    int64_t *counts;
    if (!check_items(input, selection, error))
        return false;
    if (!NEW_ARRAY(counts, spreads ? model->items : 0))
        return out_of_memory(error);
    for (uint32_t i = 0; spreads && i < selection->count; i++)
        counts[selection->items[i]] = selection_count(selection, i);
    for (uint32_t number = 0; ok && number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        int128 total =
            row->items ? sum_sparse(row, counts) : sum_dense(row->coefficients, selection);
        ok = check_total(input, number, total, error);
        if (totals)
            totals[number] = (int64_t)total;
    }
    free(counts);
    return ok;
}

static int64_t count_of(const struct selection *selection, uint32_t item) {
    uint32_t place = selection->count ? count_below(selection->items, selection->count, item) : 0;
    bool is_taken = place < selection->count && selection->items[place] == item;
    return is_taken ? selection_count(selection, place) : 0;
}

static int128 add_pairs(int128 sum, struct pairs pairs, const struct selection *selection) {
    for (size_t i = 0; i < pairs.count && can_grow(sum); i++) {
        struct item_pair pair = pairs.at[i];
        int128 times = count_of(selection, pair.first);
        times *= times ? count_of(selection, pair.second) : 0;
        if (!fits_63_bits(times))
            return times; /* which is too far, as the sum would be */
        sum += times * pair.value;
    }
    return sum;
}

int64_t pairs_value(struct pairs pairs, const struct selection *selection) {
    return (int64_t)add_pairs(0, pairs, selection);
}

static int128 worth_of(const struct objective *objective, const struct selection *selection) {
    return add_pairs(sum_dense(objective->values, selection) + objective->constant,
                     objective->pairs, selection);
}

bool selection_value(const struct objective *objective, const struct selection *selection,
                     int64_t *value, struct error *error) {
    int128 worth = worth_of(objective, selection);
    *value = (int64_t)worth;
    return fits_63_bits(worth) || FAIL(error, ERROR_RUN, "the items are worth a sum past 64 bits");
}

bool check_value(const struct objective *objective, const struct selection *selection,
                 int64_t value, struct error *error) {
    int128 worth = worth_of(objective, selection), sign = objective->minimised ? -1 : 1;
    char found[DECIMAL_TEXT_SIZE], expected[DECIMAL_TEXT_SIZE];
    return worth == value || FAIL(error, ERROR_RUN, "the items are worth %s, not %s",
                                  format_sum(sign * worth, objective->scale, found),
                                  format_sum(sign * value, objective->scale, expected));
}

bool check_selection(const struct model *model, const struct selection *selection, int64_t value,
                     int64_t *totals, struct error *error) {
    return check_rules(&(struct input){.model = *model}, selection, totals, error) &&
           check_value(&model->objectives[0], selection, value, error);
}
