#include "core/solution.h"

#include "core/arrays.h"

#include <math.h>

bool selection_create(struct selection *selection, uint32_t room, bool has_counts,
                      struct error *error) {
    *selection = (struct selection){0};
    if (NEW_ARRAY(selection->items, room) && (!has_counts || NEW_ARRAY(selection->counts, room)))
        return true;
    selection_free(selection);
    return out_of_memory(error);
}

bool selection_from_flags(struct selection *selection, const bool *taken, uint32_t items,
                          struct error *error) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < items; i++)
        count += taken[i];
    if (!selection_create(selection, count, false, error))
        return false;
    for (uint32_t i = 0; i < items; i++) {
        selection->items[selection->count] = i;
        selection->count += taken[i];
    }
    return true;
}

bool selection_from_counts(struct selection *selection, const int64_t *counts, uint32_t items,
                           struct error *error) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < items; i++)
        count += counts[i] != 0;
    if (!selection_create(selection, count, true, error))
        return false;
    for (uint32_t i = 0; i < items; i++) {
        selection->items[selection->count] = i;
        selection->counts[selection->count] = counts[i];
        selection->count += counts[i] != 0;
    }
    return true;
}

bool selection_copy(struct selection *copy, const struct selection *original, struct error *error) {
    if (!selection_create(copy, original->count, original->counts != NULL, error))
        return false;
    copy->count = original->count;
    if (original->items)
        memcpy(copy->items, original->items, copy->count * sizeof *copy->items);
    if (original->counts)
        memcpy(copy->counts, original->counts, copy->count * sizeof *copy->counts);
    return true;
}

static uint32_t item_at(const struct selection *selection, uint32_t place) {
    return place < selection->count ? selection->items[place] : UINT32_MAX;
}

/* With no room in `sum` it only counts, as a difference is mostly far smaller than its parts. */
static void merge(struct selection *sum, const struct selection *first, int64_t factor,
                  const struct selection *second) {
    for (uint32_t a = 0, b = 0; a < first->count || b < second->count;) {
        uint32_t item = min_u32(item_at(first, a), item_at(second, b));
        int64_t count = item_at(first, a) == item ? selection_count(first, a++) : 0;
        count += item_at(second, b) == item ? factor * selection_count(second, b++) : 0;
        if (count != 0 && sum->items) {
            sum->items[sum->count] = item;
            sum->counts[sum->count] = count;
        }
        sum->count += count != 0;
    }
}

bool selection_sum(struct selection *sum, const struct selection *first, int64_t factor,
                   const struct selection *second, struct error *error) {
    struct selection counted = {0};
    merge(&counted, first, factor, second);
    if (!selection_create(sum, counted.count, true, error))
        return false;
    merge(sum, first, factor, second);
    return true;
}

int64_t selection_item_count(const struct selection *selection, uint64_t item, uint32_t knapsacks) {
    uint64_t first = item * knapsacks, end = first + knapsacks;
    if (selection->count == 0 || first > UINT32_MAX)
        return 0;
    int64_t count = 0;
    for (uint32_t place = count_below(selection->items, selection->count, (uint32_t)first);
         place < selection->count && selection->items[place] < end; place++)
        count += selection_count(selection, place);
    return count;
}

void selection_free(struct selection *selection) {
    free(selection->items);
    free(selection->counts);
    *selection = (struct selection){0};
}

double relative_gap(int64_t value, int64_t bound) {
    double distance = fabs((double)((int128)bound - value));
    return distance > 0 ? distance / fmax(fabs((double)value), fabs((double)bound)) : 0;
}
