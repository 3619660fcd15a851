#include "core/instance.h"

#include "core/arrays.h"

#include <stdlib.h>
#include <string.h>

bool instance_create(struct instance *instance, uint32_t items, uint32_t constraint_count,
                     struct error *error) {
    *instance = (struct instance){.items = items};
    bool ok =
        NEW_ARRAY(instance->values, items) && NEW_ARRAY(instance->constraints, constraint_count);
    for (; ok && instance->constraint_count < constraint_count; instance->constraint_count++)
        ok = NEW_ARRAY(instance->constraints[instance->constraint_count].weights, items);
    if (!ok)
        instance_free(instance);
    return ok || out_of_memory(error);
}

void instance_free(struct instance *instance) {
    for (uint32_t row = 0; instance->constraints && row < instance->constraint_count; row++)
        free(instance->constraints[row].weights);
    free(instance->constraints);
    free(instance->values);
    *instance = (struct instance){0};
}

uint64_t hash_absorb(uint64_t hash, int64_t number) {
    hash = (hash ^ (uint64_t)number) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ hash >> 29;
}

static uint64_t absorb_row(uint64_t hash, const int64_t *row, uint32_t count, struct scale scale) {
    for (uint32_t i = 0; i < count; i++)
        hash = hash_absorb(hash, row[i]);
    return hash_absorb(hash, scale.places);
}

uint64_t instance_hash(const struct instance *instance) {
    uint64_t hash = hash_absorb(hash_absorb(0, instance->items), instance->constraint_count);
    hash = absorb_row(hash, instance->values, instance->items, instance->value_scale);
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        const struct constraint *constraint = &instance->constraints[row];
        hash = hash_absorb(hash, constraint->capacity);
        hash = absorb_row(hash, constraint->weights, instance->items, constraint->scale);
    }
    return hash;
}

bool selection_from_flags(struct selection *selection, const bool *taken, uint32_t items,
                          struct error *error) {
    size_t count = 0;
    for (uint32_t i = 0; i < items; i++)
        count += taken[i];
    *selection = (struct selection){malloc((count + 1) * sizeof *selection->items), 0};
    if (!selection->items)
        return out_of_memory(error);
    for (uint32_t i = 0; i < items; i++) {
        selection->items[selection->count] = i;
        selection->count += taken[i];
    }
    return true;
}

bool selection_copy(struct selection *copy, const struct selection *original, struct error *error) {
    size_t bytes = original->count * sizeof *copy->items;
    *copy = (struct selection){malloc(bytes + 1), original->count};
    if (copy->items)
        memcpy(copy->items, original->items, bytes);
    return copy->items || out_of_memory(error);
}

void selection_free(struct selection *selection) {
    free(selection->items);
    *selection = (struct selection){0};
}
