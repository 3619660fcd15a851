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

void selection_free(struct selection *selection) {
    free(selection->items);
    free(selection->counts);
    *selection = (struct selection){0};
}

double relative_gap(int64_t value, int64_t bound) {
    double distance = fabs((double)((int128)bound - value));
    return distance > 0 ? distance / fmax(fabs((double)value), fabs((double)bound)) : 0;
}
