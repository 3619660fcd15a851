#include "methods/grasp/moves.h"

enum {
    WINDOW = 400,      /* of a longer row, only so many entries are looked at */
    MOST_WEIGHED = 24, /* and so many of those that could mend it */
    LONGEST_CHAIN = 12,
    DRAWS = 3, /* of items, for the most promising first step */
};

struct mover {
    struct point *point;
    const struct guide *guide;
    struct generator *generator;
    const double *penalties;
    uint64_t now, *frozen_until; /* by item */
};

struct entry_window {
    const struct entry *entries;
    size_t size, next, left;
};

static struct entry_window window_on(const struct mover *mover, uint32_t row) {
    const struct program *program = mover->point->program;
    size_t size = row_size(program, row);
    return (struct entry_window){program->row_entries + program->row_starts[row], size,
                                 draw_below(mover->generator, size), min_u64(size, WINDOW)};
}

static inline const struct entry *next_entry(struct entry_window *window) {
    if (window->left == 0)
        return NULL;
    window->left--;
    window->next = window->next + 1 < window->size ? window->next + 1 : 0;
    return &window->entries[window->next];
}

static inline int64_t steps_to_bound(const struct point *point, uint32_t item, int direction) {
    return direction > 0 ? point->program->upper[item] - point->counts[item] : point->counts[item];
}

static double cost_of(const struct mover *mover, uint32_t item, int64_t step) {
    const struct program *program = mover->point->program;
    double cost = -(double)(step * program->values[item]);
    FOR_COLUMN (entry, program, item) {
        int64_t total = mover->point->totals[entry->index];
        cost += mover->penalties[entry->index] *
                (double)(violation_at(program, entry->index, total + step * entry->coefficient) -
                         violation_at(program, entry->index, total));
    }
    spend(mover->point->budget, 4 * column_size(program, item) + 10);
    return cost;
}

/* Makes the cheapest change towards mending the row. False if there is none. */
static bool mend_row(struct mover *mover, uint32_t row, uint64_t frozen_for) {
    struct point *point = mover->point;
    int64_t violation = violation_at(point->program, row, point->totals[row]), best_step = 0;
    bool is_over = point->totals[row] > point->program->high[row];
    struct entry_window window = window_on(mover, row);
    uint32_t best = NO_INDEX, weighed = 0;
    double least = INFINITY;
    size_t looked = window.left;
    for (const struct entry *entry; weighed < MOST_WEIGHED && (entry = next_entry(&window));) {
        int direction = (entry->coefficient > 0) == is_over ? -1 : 1;
        int64_t steps = steps_to_bound(point, entry->index, direction);
        if (steps == 0 || mover->frozen_until[entry->index] > mover->now)
            continue;
        if (steps > 1)
            steps = min_i64(steps, (violation - 1) / llabs(entry->coefficient) + 1);
        double cost = cost_of(mover, entry->index, direction * steps);
        weighed++;
        if (cost < least) {
            least = cost;
            best = entry->index;
            best_step = direction * steps;
        }
    }
    spend(point->budget, 2 * (looked - window.left) + 20);
    if (best == NO_INDEX)
        return false;
    mover->frozen_until[best] = mover->now + frozen_for;
    point_set(point, best, point->counts[best] + best_step);
    return true;
}

bool repair_point(struct point *point, const struct guide *guide, struct generator *generator) {
    struct mover mover = {point, guide, .generator = generator};
    struct program_size size = point->program->size;
    double *penalties;
    if (point->broken_count == 0)
        return true;
    if (!allocated(point->budget, NEW_IN(&point->arena, penalties, size.rows) &&
                                      NEW_IN(&point->arena, mover.frozen_until, size.items)))
        return false;
    mover.penalties = memcpy(penalties, guide->penalties, size.rows * sizeof *penalties);
    for (; point->broken_count > 0 && !is_spent(point->budget); mover.now++) {
        uint32_t row = point->broken[draw_below(generator, point->broken_count)];
        penalties[row] += guide->penalties[row];
        mend_row(&mover, row, 2 + draw_below(generator, 8));
        point->log_size = 0;
    }
    return point->broken_count == 0;
}

void polish_point(struct point *point) {
    for (uint32_t item = 0; item < point->program->size.items; item++) {
        int direction = point->program->values[item] > 0 ? 1 : -1;
        if (point->program->values[item] == 0 || steps_to_bound(point, item, direction) == 0)
            continue;
        int64_t steps = free_steps(point, item, direction);
        if (steps > 0)
            point_set(point, item, point->counts[item] + direction * steps);
    }
    spend(point->budget, 2 * program_work(point->program));
}

/* Makes the most valuable change that the row's items can make freely. False if there is none. */
static bool fill_row(struct mover *mover, uint32_t row) {
    struct point *point = mover->point;
    const struct program *program = point->program;
    struct entry_window window = window_on(mover, row);
    int64_t most = 0, best_step = 0;
    uint32_t best = NO_INDEX;
    spend(point->budget, 4 * window.left + 20);
    for (const struct entry *entry; (entry = next_entry(&window));) {
        int64_t value = program->values[entry->index];
        int direction = value > 0 ? 1 : -1;
        if (violation_at(program, row, point->totals[row] + direction * entry->coefficient) > 0 ||
            llabs(value) * steps_to_bound(point, entry->index, direction) <= most ||
            mover->frozen_until[entry->index] > mover->now)
            continue;
        int64_t step = direction * free_steps(point, entry->index, direction);
        spend(point->budget, column_size(program, entry->index) / 2);
        if (step * value > most) {
            most = step * value;
            best = entry->index;
            best_step = step;
        }
    }
    if (best != NO_INDEX)
        point_set(point, best, point->counts[best] + best_step);
    return best != NO_INDEX;
}

/* The rows that the changes since `mark` have moved away from a limit. */
static void fill_freed_rows(struct mover *mover, size_t mark) {
    struct point *point = mover->point;
    const struct program *program = point->program;
    for (size_t end = point->log_size; mark < end; mark++) {
        struct count_change before = point->log[mark];
        bool rose = point->counts[before.item] > before.count;
        FOR_COLUMN (entry, program, before.item) {
            bool fell = rose != (entry->coefficient > 0);
            int64_t limit = fell ? program->high[entry->index] : program->low[entry->index];
            for (int fills = 0;
                 fills < LONGEST_CHAIN && limit != NO_LOW && limit != NO_HIGH &&
                 point->totals[entry->index] != limit && fill_row(mover, entry->index);
                 fills++)
                continue;
        }
    }
}

static struct count_change first_step(struct mover *mover) {
    const struct point *point = mover->point;
    struct count_change best = {0};
    double most = -INFINITY;
    for (int draw = 0; draw < DRAWS; draw++) {
        uint32_t item = draw_below(mover->generator, point->program->size.items);
        int64_t count = point->counts[item];
        bool rises =
            count == 0 || (count < point->program->upper[item] && draw_below(mover->generator, 2));
        double profit = rises ? mover->guide->profits[item] : -mover->guide->profits[item];
        if (profit > most) {
            most = profit;
            best = (struct count_change){item, rises ? count + 1 : count - 1};
        }
    }
    spend(point->budget, 20 * DRAWS);
    return best;
}

static bool make_move(struct mover *mover) {
    struct point *point = mover->point;
    size_t mark = point->log_size;
    struct count_change first = first_step(mover);
    mover->frozen_until[first.item] = ++mover->now + 1;
    point_set(point, (uint32_t)first.item, first.count);
    while (point->broken_count > 0)
        if (point->log_size - mark == LONGEST_CHAIN || point->budget->out_of_memory ||
            !mend_row(mover, point->broken[draw_below(mover->generator, point->broken_count)], 1))
            return false;
    fill_freed_rows(mover, mark);
    return true;
}

void improve_point(struct point *point, const struct guide *guide, double threshold,
                   struct generator *generator) {
    struct mover mover = {point, guide, generator, .penalties = guide->penalties};
    struct budget *budget = point->budget;
    if (!allocated(budget, NEW_IN(&point->arena, mover.frozen_until, point->program->size.items)))
        return;
    int64_t best = point->value;
    threshold /= (double)(budget->limit - budget->used);
    for (point->log_size = 0; !is_spent(budget);) {
        size_t mark = point->log_size;
        int64_t before = point->value;
        double allowed =
            threshold * (double)(budget->limit - budget->used) * draw_fraction(generator);
        if (!make_move(&mover) || (double)(before - point->value) > allowed)
            point_undo(point, mark);
        if (point->value >= best) {
            best = point->value;
            point->log_size = 0;
        }
    }
    point_undo(point, 0);
}
