#include "presolve/program.h"

#include "core/arrays.h"

static int by_index(const void *left, const void *right) {
    return ((const struct entry *)left)->index < ((const struct entry *)right)->index ? -1 : 1;
}

void sort_entries(struct entry *entries, size_t count) {
    qsort(entries, count, sizeof *entries, by_index);
}

struct entry *row_list_reserve(struct row_list *list, size_t size) {
    bool ok = GROW(list->rows, list->room, list->count + 1) &&
              GROW(list->entries, list->entry_room, list->entry_count + size + 1);
    return ok ? list->entries + list->entry_count : NULL;
}

void row_list_commit(struct row_list *list, size_t size, int64_t low, int64_t high) {
    list->rows[list->count++] =
        (struct listed_row){list->entry_count, list->entry_count + size, low, high};
    list->entry_count += size;
}

bool row_list_copy(struct row_list *list, const struct program *program, uint32_t row) {
    size_t size = row_size(program, row);
    struct entry *entries = row_list_reserve(list, size);
    if (!entries)
        return false;
    memcpy(entries, program->row_entries + program->row_starts[row], size * sizeof *entries);
    row_list_commit(list, size, program->low[row], program->high[row]);
    return true;
}

void row_list_free(struct row_list *list) {
    free(list->rows);
    free(list->entries);
    *list = (struct row_list){0};
}

size_t program_bytes(struct program_size size) {
    size_t lines = (size_t)size.items + size.rows;
    return 2 * lines * sizeof(int64_t) + (lines + 2) * sizeof(size_t) +
           2 * size.entries * sizeof(struct entry);
}

void program_attach(struct program *program, void *block) {
    struct program_size size = program->size;
    program->values = block;
    program->upper = program->values + size.items;
    program->low = program->upper + size.items;
    program->high = program->low + size.rows;
    program->row_starts = (size_t *)(program->high + size.rows);
    program->column_starts = program->row_starts + size.rows + 1;
    program->row_entries = (struct entry *)(program->column_starts + size.items + 1);
    program->column_entries = program->row_entries + size.entries;
}

static void fill_columns(struct program *program) {
    size_t *starts = program->column_starts;
    for (size_t i = 0; i < program->size.entries; i++)
        starts[program->row_entries[i].index]++;
    for (uint32_t item = 0; item < program->size.items; item++)
        starts[item + 1] += starts[item];
    for (uint32_t row = program->size.rows; row-- > 0;)
        FOR_ROW (entry, program, row)
            program->column_entries[--starts[entry->index]] =
                (struct entry){entry->coefficient, row};
}

bool program_create(struct program *program, uint32_t items, const struct row_list *rows,
                    struct budget *budget) {
    *program = (struct program){.size = {items, (uint32_t)rows->count, rows->entry_count}};
    void *block = calloc(1, program_bytes(program->size));
    if (!allocated(budget, block))
        return false;
    program_attach(program, block);
    for (size_t row = 0; row < rows->count; row++) {
        program->low[row] = rows->rows[row].low;
        program->high[row] = rows->rows[row].high;
        program->row_starts[row + 1] = rows->rows[row].end;
    }
    if (rows->entry_count > 0)
        memcpy(program->row_entries, rows->entries, rows->entry_count * sizeof *rows->entries);
    fill_columns(program);
    spend(budget, 4 * program_work(program));
    return true;
}

bool program_with_rows(struct program *program, const struct program *other,
                       const struct row_list *rows, struct budget *budget) {
    uint32_t items = other->size.items;
    if (!program_create(program, items, rows, budget))
        return false;
    memcpy(program->values, other->values, items * sizeof *other->values);
    memcpy(program->upper, other->upper, items * sizeof *other->upper);
    program->constant = other->constant;
    return true;
}

void program_free(struct program *program) {
    free(program->values);
    *program = (struct program){0};
}

int64_t program_value(const struct program *program, const int64_t *counts) {
    int64_t value = program->constant;
    for (uint32_t item = 0; item < program->size.items; item++)
        value += program->values[item] * counts[item];
    return value;
}

int64_t row_total(const struct program *program, uint32_t row, const int64_t *counts) {
    int64_t total = 0;
    FOR_ROW (entry, program, row)
        total += entry->coefficient * counts[entry->index];
    return total;
}

bool program_allows(const struct program *program, const int64_t *counts) {
    for (uint32_t item = 0; item < program->size.items; item++)
        if (counts[item] < 0 || counts[item] > program->upper[item])
            return false;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        int64_t total = row_total(program, row, counts);
        if (total < program->low[row] || total > program->high[row])
            return false;
    }
    return true;
}

bool is_group(const struct program *program, uint32_t row) {
    if (program->high[row] != 1)
        return false;
    FOR_ROW (entry, program, row)
        if (entry->coefficient != 1 || program->upper[entry->index] != 1)
            return false;
    return true;
}

bool is_binary(const struct program *program) {
    for (uint32_t item = 0; item < program->size.items; item++)
        if (program->upper[item] > 1)
            return false;
    return true;
}
