/* An integer programme: the form in which the general methods see a model, or a part of one. */
#pragma once

#include "core/budget.h"
#include "core/model.h"

/** Below the value of any solution. */
#define NO_VALUE INT64_MIN

/** A coefficient that is not 0, with its item in a row, or its row in a column. */
struct entry {
    int64_t coefficient;
    uint32_t index;
};

/** By rising index. */
void sort_entries(struct entry *entries, size_t count);

/** Rows as they are collected. All zeros is an empty list. */
struct row_list {
    struct listed_row {
        size_t first, end;
        int64_t low, high;
    } * rows;
    struct entry *entries;
    size_t count, room, entry_count, entry_room;
};

/** Makes room for a row of up to `size` entries, and returns where they go, or NULL. */
struct entry *row_list_reserve(struct row_list *list, size_t size);

/** Appends the row whose entries were written there. */
void row_list_commit(struct row_list *list, size_t size, int64_t low, int64_t high);

void row_list_free(struct row_list *list);

/** Maximises the constant plus the sum of value x count, with counts from 0 to `upper`. In each
 * row, and among the values, the sizes of coefficient x upper add up within 62 bits. A limit lies
 * within what its row can reach, or is NO_LOW or NO_HIGH. */
struct program {
    struct program_size {
        uint32_t items, rows;
        size_t entries;
    } size;
    int64_t constant;
    /* These point into one block of program_bytes, which `values` begins. */
    int64_t *values, *upper, *low, *high;
    size_t *row_starts, *column_starts;
    struct entry *row_entries, *column_entries;
};

#define FOR_ENTRIES(name, entries, starts, line)                                            \
    for (const struct entry *(name) = (entries) + (starts)[line], *const name##_end =       \
                                                                      (entries) +           \
                                                                      (starts)[(line) + 1]; \
         (name) < name##_end; (name)++)
#define FOR_ROW(name, program, row) \
    FOR_ENTRIES(name, (program)->row_entries, (program)->row_starts, row)
#define FOR_COLUMN(name, program, item) \
    FOR_ENTRIES(name, (program)->column_entries, (program)->column_starts, item)

static inline size_t row_size(const struct program *program, uint32_t row) {
    return program->row_starts[row + 1] - program->row_starts[row];
}

static inline size_t column_size(const struct program *program, uint32_t item) {
    return program->column_starts[item + 1] - program->column_starts[item];
}

/** What one pass over all of it costs. */
static inline size_t program_work(const struct program *program) {
    return program->size.entries + program->size.items + program->size.rows;
}

/** False if memory runs out. */
bool row_list_copy(struct row_list *list, const struct program *program, uint32_t row);

/** Makes a programme of these rows. The caller fills in its values, bounds and constant. */
bool program_create(struct program *program, uint32_t items, const struct row_list *rows,
                    struct budget *budget);

/** The same with the items of another. */
bool program_with_rows(struct program *program, const struct program *other,
                       const struct row_list *rows, struct budget *budget);
void program_free(struct program *program);

size_t program_bytes(struct program_size size);

/** Points the arrays into a block, such as the copy that another rank has received. */
void program_attach(struct program *program, void *block);

int64_t program_value(const struct program *program, const int64_t *counts);
int64_t row_total(const struct program *program, uint32_t row, const int64_t *counts);
bool program_allows(const struct program *program, const int64_t *counts);

/** Whether the row says that at most one, or exactly one, of its items is taken. */
bool is_group(const struct program *program, uint32_t row);

/** Whether no item can be taken more than once. */
bool is_binary(const struct program *program);
