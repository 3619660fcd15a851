#include "methods/grasp/point.h"

static void set_total(struct point *point, uint32_t row, int64_t total) {
    bool was_broken = point->places[row] != NO_INDEX;
    point->totals[row] = total;
    if (was_broken == (violation_at(point->program, row, total) > 0))
        return;
    if (was_broken) {
        uint32_t last = point->broken[--point->broken_count];
        point->broken[point->places[last] = point->places[row]] = last;
        point->places[row] = NO_INDEX;
    } else {
        point->broken[point->places[row] = point->broken_count++] = row;
    }
}

bool point_open(struct point *point, const struct program *program, const int64_t *counts,
                struct budget *budget) {
    struct program_size size = program->size;
    *point = (struct point){program, .budget = budget};
    if (!allocated(budget, NEW_IN(&point->arena, point->counts, size.items) &&
                               NEW_IN(&point->arena, point->totals, size.rows) &&
                               NEW_IN(&point->arena, point->broken, size.rows) &&
                               NEW_IN(&point->arena, point->places, size.rows)))
        return false;
    if (counts)
        memcpy(point->counts, counts, size.items * sizeof *counts);
    point->value = program_value(program, point->counts);
    for (uint32_t row = 0; row < size.rows; row++) {
        point->places[row] = NO_INDEX;
        set_total(point, row, row_total(program, row, point->counts));
    }
    spend(budget, 2 * program_work(program));
    return true;
}

void point_close(struct point *point) {
    free(point->log);
    arena_free(&point->arena);
    *point = (struct point){0};
}

static void move_to(struct point *point, uint32_t item, int64_t count) {
    int64_t step = count - point->counts[item];
    point->counts[item] = count;
    point->value += step * point->program->values[item];
    FOR_COLUMN (entry, point->program, item)
        set_total(point, entry->index, point->totals[entry->index] + step * entry->coefficient);
    spend(point->budget, 4 * column_size(point->program, item) + 8);
}

void point_set(struct point *point, uint32_t item, int64_t count) {
    if (!allocated(point->budget, GROW(point->log, point->log_room, point->log_size + 1)))
        return;
    point->log[point->log_size++] = (struct count_change){item, point->counts[item]};
    move_to(point, item, count);
}

void point_undo(struct point *point, size_t log_size) {
    while (point->log_size > log_size) {
        struct count_change before = point->log[--point->log_size];
        move_to(point, (uint32_t)before.item, before.count);
    }
}
