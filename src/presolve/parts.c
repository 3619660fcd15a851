#include "presolve/parts.h"

/* Gives each item its part's number, and returns how many there are. */
static uint32_t label_items(const struct program *program, uint32_t *roots, uint32_t *labels) {
    uint32_t items = program->size.items, largest = 0, count = 0;
    for (uint32_t item = 0; item < items; item++)
        roots[item] = item;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        uint32_t root = find_root(roots, program->row_entries[program->row_starts[row]].index);
        FOR_ROW (entry, program, row)
            roots[find_root(roots, entry->index)] = root;
    }
    for (uint32_t item = 0; item < items; item++) {
        uint32_t root = roots[item] = find_root(roots, item);
        largest = ++labels[root] >= labels[largest] ? root : largest;
    }
    for (uint32_t item = 0; item < items; item++)
        if (roots[item] == item && item != largest)
            labels[item] = count++;
    labels[largest] = count;
    for (uint32_t item = 0; item < items; item++)
        labels[item] = labels[roots[item]];
    return count + (items > 0);
}

static void list_by_label(const uint32_t *labels, uint32_t count, uint32_t parts, uint32_t *starts,
                          uint32_t *list) {
    for (uint32_t i = 0; i < count; i++)
        starts[labels[i]]++;
    for (uint32_t part = 0; part < parts; part++)
        starts[part + 1] += starts[part];
    for (uint32_t i = count; i-- > 0;)
        list[--starts[labels[i]]] = i;
}

bool parts_find(struct parts *parts, const struct program *program, struct budget *budget) {
    *parts = (struct parts){.program = program};
    struct arena *arena = &parts->arena;
    uint32_t items = program->size.items, rows = program->size.rows, *labels, *row_labels;
    if (!allocated(budget, NEW_IN(arena, parts->items, items) && NEW_IN(arena, parts->rows, rows) &&
                               NEW_IN(arena, parts->places, items) &&
                               NEW_IN(arena, parts->item_starts, (size_t)items + 1) &&
                               NEW_IN(arena, parts->row_starts, (size_t)items + 1) &&
                               NEW_IN(arena, labels, items) && NEW_IN(arena, row_labels, rows)))
        return false;
    spend(budget, 4 * program_work(program));
    parts->count = label_items(program, parts->places, labels);
    for (uint32_t row = 0; row < rows; row++)
        row_labels[row] = labels[program->row_entries[program->row_starts[row]].index];
    list_by_label(labels, items, parts->count, parts->item_starts, parts->items);
    list_by_label(row_labels, rows, parts->count, parts->row_starts, parts->rows);
    for (uint32_t i = 0; i < items; i++)
        parts->places[parts->items[i]] = i - parts->item_starts[labels[parts->items[i]]];
    return true;
}

void parts_free(struct parts *parts) {
    arena_free(&parts->arena);
}

bool part_program(const struct parts *parts, uint32_t part, struct program *program,
                  struct budget *budget) {
    const struct program *whole = parts->program;
    const uint32_t *items = parts->items + parts->item_starts[part];
    uint32_t item_count = parts->item_starts[part + 1] - parts->item_starts[part];
    struct row_list rows = {0};
    bool ok = true;
    for (uint32_t i = parts->row_starts[part]; ok && i < parts->row_starts[part + 1]; i++)
        ok = allocated(budget, row_list_copy(&rows, whole, parts->rows[i]));
    for (size_t at = 0; at < rows.entry_count; at++)
        rows.entries[at].index = parts->places[rows.entries[at].index];
    ok = ok && program_create(program, item_count, &rows, budget);
    for (uint32_t item = 0; ok && item < item_count; item++) {
        program->values[item] = whole->values[items[item]];
        program->upper[item] = whole->upper[items[item]];
    }
    row_list_free(&rows);
    return ok;
}
