#include "presolve/linear_form.h"

#include "presolve/bounds.h"
#include "presolve/pair_shares.h"

struct form_maker {
    struct linear_form *form;
    bool one_to_one;
    uint32_t next_item;
    struct error *error;
};

/* A yes-or-no item times a sum. */
struct product {
    const struct row *sum;
    uint32_t factor, loss;
};

/* Those of its count above its lower bound, if it has a sum. A yes-or-no item is its own digit. */
static uint32_t digit_count(const struct linear_form *form, uint32_t item) {
    int64_t range = item_upper(form->source, item) - item_lower(form->source, item);
    return form->sums[item].size && range > 0 ? 64 - (uint32_t)__builtin_clzll((uint64_t)range) : 0;
}

static uint32_t add_item(struct form_maker *maker, int64_t lower, int64_t upper, int64_t value) {
    struct model *model = &maker->form->model;
    model->lower[maker->next_item] = lower;
    model->upper[maker->next_item] = upper;
    model->objectives[0].values[maker->next_item] = value;
    return maker->next_item++;
}

static void append(struct row *row, uint32_t item, int64_t coefficient) {
    row->items[row->size] = item;
    row->coefficients[row->size++] = coefficient;
}

/* A row with room for so many entries, and none yet. */
static struct row *begin_row(struct form_maker *maker, uint32_t room) {
    struct row *row = model_add_row(&maker->form->model, room, maker->error);
    if (row)
        row->size = 0;
    return row;
}

/* Adds the row `times` x the factor + sign x (the sum + the loss) <= high. */
static bool limit_loss(struct form_maker *maker, struct product product, int64_t times, int sign,
                       int64_t high) {
    const struct row *sum = product.sum;
    struct row *row = begin_row(maker, sum->size + 2);
    if (!row)
        return false;
    uint32_t entry = 0;
    for (; entry < sum->size && sum->items[entry] < product.factor; entry++)
        append(row, sum->items[entry], sign * sum->coefficients[entry]);
    append(row, product.factor, times);
    for (; entry < sum->size; entry++)
        append(row, sum->items[entry], sign * sum->coefficients[entry]);
    append(row, product.loss, sign);
    row->high = high;
    return true;
}

/* The first row makes the loss large enough, and the other two make it no larger. */
static bool add_product(struct form_maker *maker, const struct row *sum, uint32_t factor,
                        int64_t worth) {
    const struct resources *resources = &maker->form->resources;
    uint32_t taken = factor < maker->form->source->items ? factor : NO_INDEX;
    int64_t least = -most_within_resources(resources, sum, -1, NO_INDEX);
    int64_t most = most_within_resources(resources, sum, 1, taken), span = most - least;
    struct product product = {sum, factor, add_item(maker, 0, max_i64(span, 0), -worth)};
    maker->form->model.objectives[0].values[factor] += worth * most;
    maker->form->credits[product.loss] = most;
    if (!limit_loss(maker, product, span, -1, -least))
        return false;
    if (!maker->one_to_one)
        return true;
    int64_t most_without = most_within_resources(resources, sum, 1, NO_INDEX);
    struct product without_sum = {&(struct row){0}, factor, product.loss};
    return limit_loss(maker, product, most_without - most, 1, most_without) &&
           limit_loss(maker, without_sum, -span, 1, 0);
}

/* The digits come first, and then their losses. */
static bool add_quantity(struct form_maker *maker, uint32_t item) {
    const struct row *sum = &maker->form->sums[item];
    uint32_t digits = digit_count(maker->form, item), first = maker->next_item;
    int64_t lower = item_lower(maker->form->source, item);
    for (uint32_t entry = 0; entry < sum->size; entry++)
        maker->form->model.objectives[0].values[sum->items[entry]] +=
            lower * sum->coefficients[entry];
    if (digits == 0)
        return true;
    struct row *row = begin_row(maker, digits + 1);
    if (!row)
        return false;
    append(row, item, 1);
    for (uint32_t digit = 0; digit < digits; digit++)
        append(row, add_item(maker, 0, 1, 0), -((int64_t)1 << digit));
    row->low = row->high = lower;
    for (uint32_t digit = 0; digit < digits; digit++)
        if (!add_product(maker, sum, first + digit, (int64_t)1 << digit))
            return false;
    return true;
}

static bool copy_source(struct form_maker *maker) {
    const struct model *source = maker->form->source;
    struct objective *objective = &maker->form->model.objectives[0];
    objective->constant = source->objectives[0].constant;
    objective->scale = source->objectives[0].scale;
    objective->minimised = source->objectives[0].minimised;
    for (uint32_t item = 0; item < source->items; item++)
        add_item(maker, item_lower(source, item), item_upper(source, item),
                 source->objectives[0].values[item]);
    for (const struct row *row = source->rows; row < source->rows + source->row_count; row++) {
        struct row *copy = begin_row(maker, row->size);
        if (!copy)
            return false;
        for (uint32_t entry = 0; entry < row->size; entry++)
            append(copy, row_item(row, entry), row->coefficients[entry]);
        copy->low = row->low;
        copy->high = row->high;
        copy->scale = row->scale;
    }
    return true;
}

static bool create_items(struct linear_form *form, struct error *error) {
    uint64_t items = form->source->items;
    for (uint32_t item = 0; item < form->source->items; item++)
        items += (uint64_t)digit_count(form, item) * (is_yes_or_no(form->source, item) ? 1 : 2);
    return (items <= MAX_ITEMS ||
            FAIL(error, ERROR_INPUT, "the pair values need over %u items", MAX_ITEMS)) &&
           model_create(&form->model, (uint32_t)items, 1, error) &&
           model_add_bounds(&form->model, error) &&
           (NEW_IN(&form->arena, form->credits, items) || out_of_memory(error));
}

bool linear_form_make(struct linear_form *form, const struct model *source, bool one_to_one,
                      struct error *error) {
    *form = (struct linear_form){.source = source};
    struct form_maker maker = {form, .one_to_one = one_to_one, .error = error};
    if (!resources_find(&form->resources, source, &form->arena) ||
        !(form->sums = share_pairs(&form->resources, &form->arena)))
        return out_of_memory(error);
    bool ok = create_items(form, error) && copy_source(&maker);
    for (uint32_t item = 0; ok && item < source->items; item++)
        if (form->sums[item].size > 0)
            ok = is_yes_or_no(source, item) ? add_product(&maker, &form->sums[item], item, 1)
                                            : add_quantity(&maker, item);
    return ok;
}

void linear_form_free(struct linear_form *form) {
    model_free(&form->model);
    arena_free(&form->arena);
}

int64_t linear_form_bound(const struct linear_form *form) {
    const struct objective *objective = &form->model.objectives[0];
    struct row values = {form->source->items, .coefficients = objective->values};
    int64_t bound =
        objective->constant + most_within_resources(&form->resources, &values, 1, NO_INDEX);
    for (uint32_t item = values.size; item < form->model.items; item++)
        bound += max_i64(objective->values[item], 0); /* only a digit has a value above 0 */
    return bound;
}

/* Sets the new items' counts, in the order in which they were made. */
static void complete_counts(const struct linear_form *form, int64_t *counts) {
    uint32_t next = form->source->items;
    for (uint32_t item = 0; item < form->source->items; item++) {
        const struct row *sum = &form->sums[item];
        int64_t total = 0, rise = counts[item] - item_lower(form->source, item);
        uint32_t digits = digit_count(form, item);
        for (uint32_t entry = 0; entry < sum->size; entry++)
            total += sum->coefficients[entry] * counts[sum->items[entry]];
        for (uint32_t digit = 0; !is_yes_or_no(form->source, item) && digit < digits; digit++)
            counts[next++] = rise >> digit & 1;
        for (uint32_t digit = 0; digit < digits; digit++, next++)
            counts[next] = (rise >> digit & 1) * (form->credits[next] - total);
    }
}

bool linear_from_source(const struct linear_form *form, const struct selection *selection,
                        struct selection *linear, struct error *error) {
    struct selection clamped = {0};
    int64_t *counts;
    if (!NEW_ARRAY(counts, form->model.items))
        return out_of_memory(error);
    bool ok = clamp_to_bounds(form->source, selection, &clamped, error);
    for (uint32_t place = 0; ok && place < clamped.count; place++)
        counts[clamped.items[place]] = clamped.counts[place];
    complete_counts(form, counts);
    ok = ok && selection_from_counts(linear, counts, form->model.items, error);
    selection_free(&clamped);
    free(counts);
    return ok;
}

void linear_to_source(const struct linear_form *form, struct selection *selection) {
    while (selection->count > 0 && selection->items[selection->count - 1] >= form->source->items)
        selection->count--;
}
