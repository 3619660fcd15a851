#include "presolve/domain.h"

/* A range must shrink by this part of itself. Two rows could otherwise take turns to shave single
 * units off a range of billions. */
enum { LEAST_NARROWING = 16 };

/* Longer rows wait for the shorter ones, so that a chain of implications does not have them scanned
 * at each of its steps. */
enum { LONGEST_SHORT_ROW = 32 };

static void enqueue(struct domain *domain, uint32_t row) {
    if (domain->queued[row])
        return;
    domain->queued[row] = true;
    if (row_size(domain->program, row) <= LONGEST_SHORT_ROW)
        domain->queue[domain->short_queued++] = row;
    else
        domain->queue[domain->program->size.rows - ++domain->long_queued] = row;
}

/* NO_INDEX if there is none. */
static uint32_t dequeue(struct domain *domain) {
    if (domain->short_queued + domain->long_queued == 0)
        return NO_INDEX;
    uint32_t row = domain->short_queued > 0
                       ? domain->queue[--domain->short_queued]
                       : domain->queue[domain->program->size.rows - domain->long_queued--];
    domain->queued[row] = false;
    return row;
}

static void clear_queue(struct domain *domain) {
    while (dequeue(domain) != NO_INDEX)
        continue;
}

bool domain_open(struct domain *domain, const struct program *program, struct budget *budget) {
    *domain = (struct domain){program, budget, .value_at_lower = program->constant,
                              .longest_row = SIZE_MAX};
    struct arena *arena = &domain->arena;
    uint32_t items = program->size.items, rows = program->size.rows;
    if (!allocated(budget,
                   NEW_IN(arena, domain->lower, items) && NEW_IN(arena, domain->upper, items) &&
                       NEW_IN(arena, domain->open, items) && NEW_IN(arena, domain->places, items) &&
                       NEW_IN(arena, domain->rows, rows) && NEW_IN(arena, domain->queue, rows) &&
                       NEW_IN(arena, domain->queued, rows)))
        return false;
    for (uint32_t item = 0, closed = items; item < items; item++) {
        domain->upper[item] = program->upper[item];
        domain->places[item] = program->upper[item] > 0 ? domain->open_count++ : --closed;
        domain->open[domain->places[item]] = item;
    }
    for (uint32_t row = 0; row < rows; row++) {
        struct row_range *range = &domain->rows[row];
        FOR_ROW (entry, program, row) {
            int64_t reach = entry->coefficient * program->upper[entry->index];
            *(reach < 0 ? &range->least : &range->most) += reach;
            range->widest = max_i64(range->widest, llabs(reach));
        }
        enqueue(domain, row);
    }
    spend(budget, 2 * program_work(program));
    return true;
}

void domain_close(struct domain *domain) {
    free(domain->trail);
    arena_free(&domain->arena);
    *domain = (struct domain){0};
}

static bool remember(struct domain *domain, struct undo undo) {
    if (!allocated(domain->budget, GROW(domain->trail, domain->trail_room, domain->trail_size + 1)))
        return false;
    domain->trail[domain->trail_size++] = undo;
    return true;
}

/* Whether one item could take the row past a limit, and so may have to be narrowed. */
static inline bool is_near_a_limit(const struct domain *domain, uint32_t row) {
    const struct row_range *range = &domain->rows[row];
    return range->least + range->widest > domain->program->high[row] ||
           range->most - range->widest < domain->program->low[row];
}

static inline void move_bound(struct domain *domain, uint32_t item, bool is_lower, int64_t bound,
                              bool narrows) {
    int64_t *moved = is_lower ? &domain->lower[item] : &domain->upper[item], step = bound - *moved;
    *moved = bound;
    domain->value_at_lower += is_lower ? step * domain->program->values[item] : 0;
    FOR_COLUMN (entry, domain->program, item) {
        struct row_range *range = &domain->rows[entry->index];
        int64_t change = step * entry->coefficient;
        *((entry->coefficient > 0) == is_lower ? &range->least : &range->most) += change;
        range->at_lower += is_lower ? change : 0;
        if (narrows && is_near_a_limit(domain, entry->index))
            enqueue(domain, entry->index);
    }
    spend(domain->budget, 2 * column_size(domain->program, item) + 8);
}

static void close_item(struct domain *domain, uint32_t item) {
    uint32_t last = domain->open[--domain->open_count], place = domain->places[item];
    domain->open[place] = last;
    domain->places[last] = place;
    domain->open[domain->open_count] = item;
    domain->places[item] = domain->open_count;
}

bool domain_narrow(struct domain *domain, uint32_t item, int64_t lower, int64_t upper) {
    lower = max_i64(lower, domain->lower[item]);
    upper = min_i64(upper, domain->upper[item]);
    if (lower > upper)
        return false;
    bool was_open = domain_range(domain, item) > 0;
    if (lower > domain->lower[item] &&
        remember(domain, (struct undo){domain->lower[item], item, UNDO_LOWER}))
        move_bound(domain, item, true, lower, true);
    if (upper < domain->upper[item] &&
        remember(domain, (struct undo){domain->upper[item], item, UNDO_UPPER}))
        move_bound(domain, item, false, upper, true);
    if (was_open && domain_range(domain, item) == 0)
        close_item(domain, item);
    return true;
}

/* `rise` and `fall` are how far the total may move from its least and from its most. */
static void narrow_by_row(struct domain *domain, uint32_t row, int64_t rise, int64_t fall) {
    int64_t widest = 0, room = min_i64(rise, fall);
    FOR_ROW (entry, domain->program, row) {
        uint32_t item = entry->index;
        int64_t size = llabs(entry->coefficient), range = domain_range(domain, item);
        if (size * range > room) {
            int64_t up = (entry->coefficient > 0 ? rise : fall) / size;
            int64_t down = (entry->coefficient > 0 ? fall : rise) / size;
            int64_t lower = domain->upper[item] - min_i64(down, range);
            int64_t upper = domain->lower[item] + min_i64(up, range);
            /* Bounds that cross are left for the row's next turn to refute. */
            if (upper - lower <= range - range / LEAST_NARROWING)
                domain_narrow(domain, item, min_i64(lower, upper), upper);
            range = domain_range(domain, item);
        }
        widest = max_i64(widest, size * range);
    }
    struct row_range *range = &domain->rows[row];
    if (widest < range->widest && remember(domain, (struct undo){range->widest, row, UNDO_WIDEST}))
        range->widest = widest;
    spend(domain->budget, 2 * row_size(domain->program, row));
}

bool domain_propagate(struct domain *domain) {
    const struct program *program = domain->program;
    for (uint32_t row; (row = dequeue(domain)) != NO_INDEX;) {
        const struct row_range *range = &domain->rows[row];
        int64_t low = program->low[row], high = program->high[row];
        if (range->least > high || range->most < low) {
            clear_queue(domain);
            return false;
        }
        if (is_near_a_limit(domain, row) && row_size(program, row) <= domain->longest_row &&
            !is_spent(domain->budget))
            narrow_by_row(domain, row, high == NO_HIGH ? INT64_MAX : high - range->least,
                          low == NO_LOW ? INT64_MAX : range->most - low);
    }
    return true;
}

void domain_undo(struct domain *domain, size_t trail_size) {
    clear_queue(domain);
    while (domain->trail_size > trail_size) {
        struct undo undo = domain->trail[--domain->trail_size];
        if (undo.kind == UNDO_WIDEST) {
            domain->rows[undo.index].widest = undo.before;
            continue;
        }
        /* Items reopen in the reverse order of their closing, so this one is next in `open`. */
        domain->open_count += domain_range(domain, undo.index) == 0;
        move_bound(domain, undo.index, undo.kind == UNDO_LOWER, undo.before, false);
    }
}
