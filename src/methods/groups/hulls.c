#include "methods/groups/hulls.h"

/* The one row that is no group, or NO_INDEX. It must have one limit, no two groups may share an
 * item, and every item must be yes or no. */
static uint32_t find_resource(const struct program *program) {
    uint32_t resource = NO_INDEX;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        if (is_group(program, row))
            continue;
        if (resource != NO_INDEX || (program->low[row] != NO_LOW && program->high[row] != NO_HIGH))
            return NO_INDEX;
        resource = row;
    }
    for (uint32_t item = 0; item < program->size.items; item++) {
        size_t groups = 0;
        FOR_COLUMN (entry, program, item)
            groups += entry->index != resource;
        if (groups > 1 || program->upper[item] != 1)
            return NO_INDEX;
    }
    return resource;
}

static int by_weight(const void *left, const void *right) {
    const struct group_option *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight < b->weight ? -1 : 1;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return a->item < b->item ? -1 : 1;
}

static int by_falling_slope(const void *left, const void *right) {
    const struct upgrade *a = left, *b = right;
    int128 steeper = (int128)a->value * b->weight - (int128)b->value * a->weight;
    if (steeper != 0)
        return steeper > 0 ? -1 : 1;
    return a->option < b->option ? -1 : 1;
}

/* Makes a group of the options from its start up to `end`. */
static void close_group(struct hulls *hulls, uint32_t end) {
    uint32_t group = hulls->group_count++, first = hulls->starts[group], kept = first + 1;
    struct group_option *options = hulls->options;
    struct upgrade *upgrades = hulls->upgrades + hulls->upgrade_count, *top = upgrades;
    qsort(options + first, end - first, sizeof *options, by_weight);
    for (uint32_t i = first + 1; i < end; i++) {
        if (options[i].value <= options[kept - 1].value)
            continue;
        struct upgrade next = {options[i].weight - options[kept - 1].weight,
                               options[i].value - options[kept - 1].value, group, kept};
        options[kept++] = options[i];
        for (; top > upgrades && by_falling_slope(&next, top - 1) < 0; top--) {
            next.weight += top[-1].weight;
            next.value += top[-1].value;
        }
        *top++ = next;
    }
    hulls->upgrade_count += (uint32_t)(top - upgrades);
    hulls->starts[group + 1] = kept;
}

bool hulls_find(struct hulls *hulls, const struct program *program, struct arena *arena,
                struct budget *budget) {
    uint32_t resource = find_resource(program), items = program->size.items;
    int64_t *weights;
    *hulls = (struct hulls){0};
    if (resource == NO_INDEX ||
        !allocated(budget, NEW_IN(arena, weights, items) &&
                               NEW_IN(arena, hulls->starts, items + 1) &&
                               NEW_IN(arena, hulls->upgrades, items) &&
                               NEW_IN(arena, hulls->options, 2 * (size_t)items)))
        return false;
    int sign = program->high[resource] != NO_HIGH ? 1 : -1;
    hulls->capacity = sign > 0 ? program->high[resource] : -program->low[resource];
    FOR_ROW (entry, program, resource)
        weights[entry->index] = sign * entry->coefficient;
    const struct group_option none = {.item = NO_INDEX};
    for (uint32_t row = 0; row < program->size.rows; row++) {
        if (row == resource)
            continue;
        uint32_t end = hulls->starts[hulls->group_count];
        FOR_ROW (entry, program, row)
            hulls->options[end++] = (struct group_option){
                weights[entry->index], program->values[entry->index], entry->index};
        if (program->low[row] < 1)
            hulls->options[end++] = none;
        close_group(hulls, end);
    }
    for (uint32_t item = 0; item < items; item++) {
        if (column_size(program, item) > (weights[item] != 0))
            continue;
        uint32_t end = hulls->starts[hulls->group_count];
        hulls->options[end++] = (struct group_option){weights[item], program->values[item], item};
        hulls->options[end++] = none;
        close_group(hulls, end);
    }
    qsort(hulls->upgrades, hulls->upgrade_count, sizeof *hulls->upgrades, by_falling_slope);
    spend(budget, 150 * (size_t)items);
    return true;
}
