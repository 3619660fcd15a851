#include "methods/grasp/neighbourhood.h"

#include "core/heap.h"

enum { SHORT_ROW = 100, DEEPEST_HELP = 3 };

/* A count this near to the relaxation's agrees with it. Changing such a count costs its profit and
 * a little more, in typical values; changing any other costs next to nothing. */
static const double AGREEMENT = 0.02, LEAST_LOSS = 1e-4, NO_LOSS = 1e-9;

static const double FOCUS = 0.03; /* what is left of the costs in the rows of a focus */

/* Small items have small profits. So now and then a profit counts as a part of the value, which
 * frees more of the large ones. */
static void set_costs(struct free_items *set) {
    const struct guide *guide = set->guide;
    bool is_wild = draw_below(set->generator, 2) == 0,
         is_relative = draw_below(set->generator, 3) == 0;
    for (uint32_t item = 0; item < guide->program.size.items; item++) {
        double luck = draw_fraction(set->generator);
        bool agrees = fabs((double)set->point->counts[item] - guide->shares[item]) < AGREEMENT;
        double loss = agrees ? fabs(guide->profits[item]) + LEAST_LOSS * guide->typical_value
                             : NO_LOSS * guide->typical_value;
        set->costs[item] = loss * (is_wild ? luck * luck * luck : luck) /
                           (is_relative ? value_size(guide, item) : 1);
    }
}

bool free_items_open(struct free_items *set, const struct guide *guide, const struct point *point,
                     uint32_t wanted, struct generator *generator) {
    struct program_size size = guide->program.size;
    *set = (struct free_items){guide, point, generator, .wanted = wanted};
    struct arena *arena = &set->arena;
    if (!allocated(
            point->budget,
            NEW_IN(arena, set->lower, size.items) && NEW_IN(arena, set->upper, size.items) &&
                NEW_IN(arena, set->least, size.rows) && NEW_IN(arena, set->most, size.rows) &&
                NEW_IN(arena, set->costs, size.items) && NEW_IN(arena, set->heap, size.items)))
        return false;
    memcpy(set->lower, point->counts, size.items * sizeof *set->lower);
    memcpy(set->upper, point->counts, size.items * sizeof *set->upper);
    memcpy(set->least, point->totals, size.rows * sizeof *set->least);
    memcpy(set->most, point->totals, size.rows * sizeof *set->most);
    set_costs(set);
    spend(point->budget, 20 * (size_t)size.items);
    return true;
}

void free_items_close(struct free_items *set) {
    arena_free(&set->arena);
}

static bool is_free(const struct free_items *set, uint32_t item) {
    return set->lower[item] < set->upper[item];
}

static void set_free(struct free_items *set, uint32_t item) {
    const struct program *program = &set->guide->program;
    if (is_free(set, item))
        return;
    int64_t count = set->lower[item];
    set->lower[item] = 0;
    set->upper[item] = program->upper[item];
    set->count++;
    FOR_COLUMN (entry, program, item) {
        int64_t down = -count * entry->coefficient,
                up = (program->upper[item] - count) * entry->coefficient;
        set->least[entry->index] += min_i64(down, up);
        set->most[entry->index] += max_i64(down, up);
    }
}

/* Whether a row forbids that change of its total, whatever the free items do. */
static bool forbids(const struct free_items *set, uint32_t row, int64_t change) {
    const struct program *program = &set->guide->program;
    return set->least[row] + change > program->high[row] ||
           set->most[row] + change < program->low[row];
}

static int direction_of(const struct free_items *set, uint32_t item) {
    return set->point->counts[item] == 0 ? 1 : -1;
}

static bool can_move(const struct free_items *set, uint32_t item) {
    FOR_COLUMN (entry, &set->guide->program, item)
        if (forbids(set, entry->index, direction_of(set, item) * entry->coefficient))
            return false;
    return true;
}

/* The most doubtful fixed item of the row that can offset such a change, or NO_INDEX. */
static uint32_t find_helper(const struct free_items *set, uint32_t row, int64_t change,
                            uint32_t except) {
    const struct program *program = &set->guide->program;
    uint32_t best = NO_INDEX;
    FOR_ROW (entry, program, row) {
        uint32_t item = entry->index;
        int64_t stuck_at = (entry->coefficient > 0) == (change > 0) ? 0 : program->upper[item];
        if (set->point->counts[item] != stuck_at && item != except && !is_free(set, item) &&
            (best == NO_INDEX || set->costs[item] < set->costs[best]))
            best = item;
    }
    spend(set->point->budget, 3 * row_size(program, row));
    return best;
}

static void free_with_helpers(struct free_items *set, uint32_t item, int depth) {
    const struct program *program = &set->guide->program;
    uint32_t helpers[SHORT_ROW], count = 0;
    FOR_COLUMN (entry, program, item) {
        int64_t change = direction_of(set, item) * entry->coefficient;
        if (depth < DEEPEST_HELP && count < SHORT_ROW &&
            row_size(program, entry->index) <= SHORT_ROW && forbids(set, entry->index, change))
            helpers[count++] = find_helper(set, entry->index, change, item);
    }
    set_free(set, item);
    for (const uint32_t *helper = helpers; helper < helpers + count; helper++)
        if (*helper != NO_INDEX && !is_free(set, *helper))
            free_with_helpers(set, *helper, depth + 1);
}

/* Of the first `size` items in the heap's array. */
static void free_most_doubtful(struct free_items *set, size_t size, uint32_t wanted,
                               bool with_helpers) {
    heap_make(set->heap, size);
    spend(set->point->budget, 8 * size + 100 * (size_t)wanted);
    while (size > 0 && set->count < wanted) {
        uint32_t item = heap_pop(set->heap, &size).number;
        if (!is_free(set, item))
            free_with_helpers(set, item, with_helpers ? 0 : DEEPEST_HELP);
    }
}

static void list_item(struct free_items *set, size_t *size, uint32_t item) {
    set->heap[(*size)++] = (struct heap_entry){set->costs[item], item};
}

void free_doubtful(struct free_items *set) {
    size_t size = 0;
    for (uint32_t item = 0; item < set->guide->program.size.items; item++)
        list_item(set, &size, item);
    free_most_doubtful(set, size, set->wanted, true);
}

/* A row that shares an item with this one. */
static uint32_t row_near(const struct free_items *set, uint32_t row) {
    const struct program *program = &set->guide->program;
    uint32_t item = program
                        ->row_entries[program->row_starts[row] +
                                      draw_below(set->generator, row_size(program, row))]
                        .index;
    return program
        ->column_entries[program->column_starts[item] +
                         draw_below(set->generator, column_size(program, item))]
        .index;
}

void free_focused(struct free_items *set) {
    const struct program *program = &set->guide->program;
    size_t wanted = 1 + (size_t)draw_below(set->generator, 2 * (size_t)set->wanted);
    uint32_t row = draw_below(set->generator, program->size.rows);
    for (size_t focused = 0; focused < wanted;
         focused += row_size(program, row), row = row_near(set, row))
        FOR_ROW (entry, program, row)
            set->costs[entry->index] *= FOCUS;
    spend(set->point->budget, 20 * wanted);
    free_doubtful(set);
}

void free_by_rows(struct free_items *set) {
    const struct program *program = &set->guide->program;
    uint32_t taken = 2 + (uint32_t)(set->wanted * (0.05 + 0.4 * draw_fraction(set->generator)));
    uint32_t quota = 1 + taken / (1 + draw_below(set->generator, 4));
    uint32_t row = program->column_entries[draw_below(set->generator, program->size.entries)].index;
    int64_t end = set->point->budget->used + 8 * (int64_t)program_work(program) + 100000;
    for (; set->count < taken && set->point->budget->used < end; row = row_near(set, row)) {
        size_t size = 0;
        FOR_ROW (entry, program, row)
            if (set->point->counts[entry->index] > 0 && !is_free(set, entry->index))
                list_item(set, &size, entry->index);
        spend(set->point->budget, row_size(program, row) + 50);
        free_most_doubtful(set, size, set->count + (uint32_t)min_u64(quota, size), true);
    }
    size_t size = 0;
    for (uint32_t item = 0; item < program->size.items; item++)
        if (!is_free(set, item) && set->point->counts[item] < program->upper[item] &&
            can_move(set, item))
            list_item(set, &size, item);
    spend(set->point->budget, program_work(program));
    free_most_doubtful(set, size, set->wanted, false);
}

void free_differing(struct free_items *set, const int64_t *other) {
    for (uint32_t item = 0; item < set->guide->program.size.items; item++)
        if (other[item] != set->point->counts[item])
            set_free(set, item);
    free_doubtful(set);
}
