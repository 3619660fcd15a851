#include "presolve/resources.h"

static const double LEAST_USE = 1e-9;

/* An item that raises a sum, and has a weight. */
struct candidate {
    double ratio;
    int64_t value, weight, range;
};

static bool is_resource(const struct model *model, const struct row *row) {
    uint32_t used = 0;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        if (row->coefficients[entry] < 0)
            return false;
        used += row->coefficients[entry] > 0;
    }
    return row->high != NO_HIGH && used > model->items / 4;
}

static bool add_resource(struct resources *resources, const struct row *row, struct arena *arena) {
    struct resource *resource = &resources->at[resources->count++];
    if (!NEW_IN(arena, resource->weights, resources->model->items))
        return false;
    resource->room = row->high;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        uint32_t item = row_item(row, entry);
        resource->weights[item] = row->coefficients[entry];
        resource->room -= (int128)row->coefficients[entry] * item_lower(resources->model, item);
    }
    return true;
}

bool resources_find(struct resources *resources, const struct model *model, struct arena *arena) {
    *resources = (struct resources){.model = model};
    bool ok = NEW_IN(arena, resources->candidates, model->items);
    for (uint32_t row = 0; ok && row < model->row_count && resources->count < MOST_RESOURCES; row++)
        ok = !is_resource(model, &model->rows[row]) ||
             add_resource(resources, &model->rows[row], arena);
    return ok;
}

double resource_use(const struct resources *resources, uint32_t item) {
    double use = LEAST_USE;
    for (const struct resource *at = resources->at; at < resources->at + resources->count; at++)
        use += (double)at->weights[item] / (double)(at->room > 0 ? at->room : 1);
    return use;
}

/* Ties go by the other members, so that the order does not depend on the C library. */
static int by_falling_ratio(const void *left, const void *right) {
    const struct candidate *a = left, *b = right;
    if (a->ratio != b->ratio)
        return a->ratio < b->ratio ? 1 : -1;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return (a->value < b->value) - (a->value > b->value);
}

/* Dantzig's bound. The ratios only suggest a price for the room, and any price gives a true one. */
static int128 fill_room(struct candidate *candidates, uint32_t count, int128 room) {
    struct candidate price = {.value = 0, .weight = 1};
    int128 left = room;
    qsort(candidates, count, sizeof *candidates, by_falling_ratio);
    for (uint32_t i = 0; i < count && left >= 0; i++)
        if ((left -= (int128)candidates[i].weight * candidates[i].range) < 0)
            price = candidates[i];
    int128 sum = room * price.value;
    for (const struct candidate *at = candidates; at < candidates + count; at++) {
        int128 profit = (int128)at->value * price.weight - (int128)price.value * at->weight;
        sum += profit > 0 ? profit * at->range : 0;
    }
    return sum / price.weight;
}

/* How far the sum can rise from the lower bounds, under one resource or with NULL under none. */
static int128 most_gain(const struct resources *resources, const struct resource *resource,
                        const struct row *sum, int sign, uint32_t taken) {
    const struct model *model = resources->model;
    int128 gain = 0, room = resource ? resource->room : 0;
    uint32_t count = 0;
    room -= resource && taken != NO_INDEX ? resource->weights[taken] : 0;
    room = room > 0 ? room : 0;
    for (uint32_t entry = 0; entry < sum->size; entry++) {
        uint32_t item = row_item(sum, entry);
        int64_t value = sign * sum->coefficients[entry];
        int64_t weight = resource ? resource->weights[item] : 0;
        int64_t range = max_i64(item_upper(model, item) - item_lower(model, item), 0);
        if (value > 0 && weight == 0)
            gain += (int128)value * range;
        else if (value > 0 && weight <= room)
            resources->candidates[count++] =
                (struct candidate){(double)value / (double)weight, value, weight, range};
    }
    return gain + fill_room(resources->candidates, count, room);
}

int64_t most_within_resources(const struct resources *resources, const struct row *sum, int sign,
                              uint32_t taken) {
    int128 most = most_gain(resources, NULL, sum, sign, taken);
    for (uint32_t i = 0; i < resources->count; i++) {
        int128 gain = most_gain(resources, &resources->at[i], sum, sign, taken);
        most = gain < most ? gain : most;
    }
    for (uint32_t entry = 0; entry < sum->size; entry++)
        most += (int128)sign * sum->coefficients[entry] *
                item_lower(resources->model, row_item(sum, entry));
    return (int64_t)most;
}
