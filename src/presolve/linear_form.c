#include "presolve/linear_form.h"

#include "core/pairs.h"
#include "presolve/bounds.h"
#include "presolve/pair_shares.h"

/* A loss has the coefficient 1, which the simplex cannot tell from 0 beside much larger shares. So
 * a sum of those is cut into slices of so many bits, each with its own loss. */
enum { SLICE_BITS = 18 };

struct form_maker {
    struct linear_form *form;
    struct row *sums, slice; /* by the source's item; and the one at hand */
    bool one_to_one;
    uint32_t next_item;
    struct error *error;
};

/* A yes-or-no item times a sum. */
struct product {
    const struct row *sum;
    uint32_t factor, loss;
};

static uint32_t bits_of(uint64_t number) {
    return number ? 64 - (uint32_t)__builtin_clzll(number) : 0;
}

/* A factor must lie outside its sum, and an item that only the rules make yes-or-no may still have
 * a square. */
static bool is_own_digit(const struct model *source, uint32_t item) {
    struct pairs pairs = pairs_from(source->objectives[0].pairs, item);
    return is_yes_or_no(source, item) && (pairs.count == 0 || pairs.at->second != item);
}

/* Those of its count above its lower bound, if it has a sum. */
static uint32_t digit_count(const struct form_maker *maker, uint32_t item) {
    int64_t range = item_upper(maker->form->source, item) - item_lower(maker->form->source, item);
    return maker->sums[item].size > 0 && range > 0 ? bits_of((uint64_t)range) : 0;
}

static uint32_t share_bits(const struct row *sum) {
    uint64_t all = 0;
    for (uint32_t entry = 0; entry < sum->size; entry++)
        all |= (uint64_t)llabs(sum->coefficients[entry]);
    return bits_of(all);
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
    if (!limit_loss(maker, product, span, -1, -least))
        return false;
    if (!maker->one_to_one)
        return true;
    int64_t most_without = most_within_resources(resources, sum, 1, NO_INDEX);
    struct product without_sum = {&(struct row){0}, factor, product.loss};
    return limit_loss(maker, product, most_without - most, 1, most_without) &&
           limit_loss(maker, without_sum, -span, 1, 0);
}

static bool add_products(struct form_maker *maker, const struct row *sum, uint32_t factor,
                         int64_t worth) {
    for (uint32_t top = share_bits(sum), bottom; top > 0; top = bottom) {
        bottom = top - min_u32(top, SLICE_BITS);
        maker->slice.size = 0;
        for (uint32_t entry = 0; entry < sum->size; entry++)
            append(&maker->slice, sum->items[entry],
                   sum->coefficients[entry] % ((int64_t)1 << top) / ((int64_t)1 << bottom));
        if (!add_product(maker, &maker->slice, factor, worth << bottom))
            return false;
    }
    return true;
}

/* The digits come first, and then their losses. */
static bool add_quantity(struct form_maker *maker, uint32_t item) {
    const struct row *sum = &maker->sums[item];
    uint32_t digits = digit_count(maker, item), first = maker->next_item;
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
        if (!add_products(maker, sum, first + digit, (int64_t)1 << digit))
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

static bool create_items(struct form_maker *maker) {
    const struct model *source = maker->form->source;
    uint64_t items = source->items;
    for (uint32_t item = 0; item < source->items; item++)
        items += digit_count(maker, item) * (divide_up(share_bits(&maker->sums[item]), SLICE_BITS) +
                                             !is_own_digit(source, item));
    return (items <= MAX_ITEMS ||
            FAIL(maker->error, ERROR_INPUT, "the pair values need over %u items", MAX_ITEMS)) &&
           model_create(&maker->form->model, (uint32_t)items, 1, maker->error) &&
           model_add_bounds(&maker->form->model, maker->error);
}

bool linear_form_make(struct linear_form *form, const struct model *source, bool one_to_one,
                      struct error *error) {
    *form = (struct linear_form){.source = source};
    struct form_maker maker = {form, .one_to_one = one_to_one, .error = error};
    struct arena arena = {0};
    bool ok = resources_find(&form->resources, source, &form->arena) &&
              (maker.sums = share_pairs(&form->resources, &arena)) &&
              NEW_IN(&arena, maker.slice.items, source->items) &&
              NEW_IN(&arena, maker.slice.coefficients, source->items);
    ok = (ok || out_of_memory(error)) && create_items(&maker) && copy_source(&maker);
    for (uint32_t item = 0; ok && item < source->items; item++)
        ok = is_own_digit(source, item) ? add_products(&maker, &maker.sums[item], item, 1)
                                        : add_quantity(&maker, item);
    arena_free(&arena);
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

static void set_digits(const struct row *equation, int64_t *counts) {
    int64_t rise = counts[equation->items[0]] - equation->low;
    for (uint32_t entry = 1; entry < equation->size; entry++, rise >>= 1)
        counts[equation->items[entry]] = rise & 1;
}

/* To the least that the row allows. */
static void set_loss(const struct row *row, int64_t *counts) {
    int64_t excess = -row->high;
    for (uint32_t entry = 0; entry + 1 < row->size; entry++)
        excess += row->coefficients[entry] * counts[row->items[entry]];
    counts[row->items[row->size - 1]] = max_i64(excess, 0);
}

/* Each new row ends with the new items that it is for. */
static void complete_counts(const struct linear_form *form, int64_t *counts) {
    for (uint32_t number = form->source->row_count; number < form->model.row_count; number++) {
        const struct row *row = &form->model.rows[number];
        if (row->low == row->high)
            set_digits(row, counts);
        else if (row->coefficients[row->size - 1] < 0)
            set_loss(row, counts);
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
