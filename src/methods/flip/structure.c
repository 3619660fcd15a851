#include "methods/flip/structure.h"

enum { MOST_ITEMS = 8192, MOST_ELEMENTS = 16384, MOST_LINKS = 1 << 24 };

enum row_use { ROW_CAPACITY, ROW_CONFLICT, ROW_NEED };

struct structure_finder {
    struct flip_structure *structure;
    const struct program *program;
    struct budget *budget;
    enum row_use *kinds;
    bool *is_element;
    uint32_t *stamps, stamp; /* by item: it is in the list at hand */
};

/* The sign that makes it a row with a high limit alone, or 0. */
static int sign_of(const struct program *program, uint32_t row) {
    return (program->low[row] == NO_LOW) - (program->high[row] == NO_HIGH);
}

/* Whether the row says just that each item with a weight needs every item with a negative one. */
static bool is_need(const struct program *program, uint32_t row) {
    int sign = sign_of(program, row);
    int64_t users = 0, lightest_user = INT64_MAX, needed = 0, lightest_needed = INT64_MAX;
    FOR_ROW (entry, program, row) {
        int64_t weight = sign * entry->coefficient;
        int64_t *lightest = weight > 0 ? &lightest_user : &lightest_needed;
        *(weight > 0 ? &users : &needed) += llabs(weight);
        *lightest = min_i64(*lightest, llabs(weight));
    }
    int64_t limit = sign > 0 ? program->high[row] : sign < 0 ? -program->low[row] : -1;
    return users > 0 && needed > 0 && limit >= 0 && users - needed <= limit &&
           lightest_user - needed + lightest_needed > limit;
}

static bool is_needed_in(const struct structure_finder *finder, uint32_t row, int64_t coefficient) {
    return finder->kinds[row] == ROW_NEED && sign_of(finder->program, row) * coefficient < 0;
}

/* An element must do nothing but harm, so that it is taken only when it is needed. */
static bool can_be_element(const struct structure_finder *finder, uint32_t item) {
    FOR_COLUMN (entry, finder->program, item) {
        enum row_use kind = finder->kinds[entry->index];
        if (kind == ROW_CONFLICT ||
            (kind == ROW_CAPACITY &&
             sign_of(finder->program, entry->index) * entry->coefficient <= 0))
            return false;
    }
    return finder->program->values[item] <= 0;
}

static void find_elements(struct structure_finder *finder, struct pairs pairs) {
    const struct program *program = finder->program;
    for (uint32_t item = 0; item < program->size.items; item++) {
        FOR_COLUMN (entry, program, item)
            finder->is_element[item] |= is_needed_in(finder, entry->index, entry->coefficient);
        finder->is_element[item] &= can_be_element(finder, item);
    }
    for (const struct item_pair *pair = pairs.at; pair < pairs.at + pairs.count; pair++)
        finder->is_element[pair->first] = finder->is_element[pair->second] = false;
}

/* A need for an item that is no element is one more capacity. */
static bool find_capacities(struct structure_finder *finder) {
    struct flip_structure *structure = finder->structure;
    const struct program *program = finder->program;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        bool needs_item = false, needs_element = false;
        FOR_ROW (entry, program, row)
            if (is_needed_in(finder, row, entry->coefficient))
                *(finder->is_element[entry->index] ? &needs_element : &needs_item) = true;
        if (needs_item && needs_element)
            return false;
        finder->kinds[row] = needs_item ? ROW_CAPACITY : finder->kinds[row];
        if (finder->kinds[row] != ROW_CAPACITY)
            continue;
        struct capacity *added = structure->capacities + structure->capacity_count;
        structure->capacity_count += plain_capacities(program, row, added);
        if (structure->capacity_count > FLIP_ROWS || !can_be_met(program, *added))
            return false;
    }
    return true;
}

static bool number_items(const struct structure_finder *finder) {
    struct flip_structure *structure = finder->structure;
    uint32_t count = 0;
    for (int elements = 0; elements < 2; elements++) {
        structure->items = count;
        for (uint32_t item = 0; item < finder->program->size.items; item++)
            if (finder->is_element[item] == elements) {
                structure->numbers[item] = count;
                structure->origins[count++] = item;
            }
    }
    structure->elements = count - structure->items;
    return structure->items > 0 && structure->items <= MOST_ITEMS &&
           structure->elements <= MOST_ELEMENTS;
}

/* Appends what conflicts with the item, or what it needs, and is not in the list yet. */
static void list_neighbours(struct structure_finder *finder, uint32_t item, enum row_use kind,
                            uint16_t *ends, uint32_t *count) {
    const struct flip_structure *structure = finder->structure;
    FOR_COLUMN (row, finder->program, item) {
        if (finder->kinds[row->index] != kind || is_needed_in(finder, row->index, row->coefficient))
            continue;
        FOR_ROW (entry, finder->program, row->index) {
            if (finder->stamps[entry->index] == finder->stamp ||
                (kind == ROW_NEED && !is_needed_in(finder, row->index, entry->coefficient)))
                continue;
            finder->stamps[entry->index] = finder->stamp;
            ends[(*count)++] = (uint16_t)(structure->numbers[entry->index] -
                                          (kind == ROW_NEED ? structure->items : 0));
        }
        spend(finder->budget, row_size(finder->program, row->index));
    }
}

static bool make_links(struct structure_finder *finder, enum row_use kind, struct links *links) {
    struct flip_structure *structure = finder->structure;
    const uint32_t *elements = structure->origins + structure->items;
    size_t room = 0;
    uint32_t count = 0;
    if (!allocated(finder->budget, NEW_IN(&structure->arena, links->starts, structure->items + 1)))
        return false;
    for (uint32_t item = 0; item < structure->items; item++) {
        if (count > MOST_LINKS || is_spent(finder->budget) ||
            !allocated(finder->budget, GROW_IN(&structure->arena, links->ends, room,
                                               (size_t)count + finder->program->size.items)))
            return false;
        finder->stamps[structure->origins[item]] = ++finder->stamp;
        list_neighbours(finder, structure->origins[item], kind, links->ends, &count);
        for (uint32_t link = links->starts[item]; kind == ROW_NEED && link < count; link++)
            list_neighbours(finder, elements[links->ends[link]], kind, links->ends, &count);
        links->starts[item + 1] = count;
    }
    return true;
}

bool find_flip_structure(struct flip_structure *structure, const struct program *program,
                         struct pairs pairs, struct budget *budget) {
    struct structure_finder finder = {structure, program, .budget = budget};
    struct arena *arena = &structure->arena;
    uint32_t items = program->size.items;
    *structure = (struct flip_structure){0};
    if (items > MOST_ITEMS + MOST_ELEMENTS || !is_binary(program) ||
        !allocated(budget, NEW_IN(arena, structure->origins, items) &&
                               NEW_IN(arena, structure->numbers, items) &&
                               NEW_IN(arena, finder.kinds, program->size.rows) &&
                               NEW_IN(arena, finder.is_element, items) &&
                               NEW_IN(arena, finder.stamps, items)))
        return false;
    for (uint32_t row = 0; row < program->size.rows; row++)
        finder.kinds[row] = is_group(program, row) && program->low[row] == NO_LOW ? ROW_CONFLICT
                            : is_need(program, row)                               ? ROW_NEED
                                                                                  : ROW_CAPACITY;
    find_elements(&finder, pairs);
    return find_capacities(&finder) && number_items(&finder) &&
           make_links(&finder, ROW_CONFLICT, &structure->conflicts) &&
           make_links(&finder, ROW_NEED, &structure->needs);
}
