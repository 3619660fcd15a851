/* Counts within their bounds, with the rows that they break. Changes can be undone. */
#pragma once

#include "core/arena.h"
#include "presolve/program.h"

struct count_change {
    uint64_t item;
    int64_t count;
};

struct point {
    const struct program *program;
    struct budget *budget;
    int64_t *counts, *totals, value;
    uint32_t broken_count, *broken;
    uint32_t *places;         /* of each broken row in that list */
    struct count_change *log; /* the counts before each change */
    size_t log_size, log_room;
    struct arena arena;
};

/** With no `counts` all are 0. Call point_close either way. */
bool point_open(struct point *point, const struct program *program, const int64_t *counts,
                struct budget *budget);
void point_close(struct point *point);

static inline int64_t violation_at(const struct program *program, uint32_t row, int64_t total) {
    if (total > program->high[row])
        return total - program->high[row];
    return total < program->low[row] ? program->low[row] - total : 0;
}

/** If memory runs out nothing changes, and the budget says so. */
void point_set(struct point *point, uint32_t item, int64_t count);

/** Goes back to when the log had that size. */
void point_undo(struct point *point, size_t log_size);

/** How far the item can go up (1) or down (-1) before it meets its bound or breaks a row. */
static inline int64_t free_steps(const struct point *point, uint32_t item, int direction) {
    const struct program *program = point->program;
    int64_t steps =
        direction > 0 ? program->upper[item] - point->counts[item] : point->counts[item];
    FOR_COLUMN (entry, program, item) {
        int64_t change = direction * entry->coefficient, total = point->totals[entry->index];
        int64_t limit = change > 0 ? program->high[entry->index] : program->low[entry->index];
        if (change > 0 ? total + change > limit : total + change < limit)
            return 0;
        if (steps > 1 && limit != NO_LOW && limit != NO_HIGH)
            steps = min_i64(steps, (limit - total) / change);
    }
    return steps;
}
