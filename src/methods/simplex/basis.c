#include "methods/simplex/basis.h"

/* Anything smaller is rounding noise, and skipping it keeps the work sparse. */
static const double NOISE = 1e-13;

static double *line_of(const struct basis *basis, uint32_t place) {
    return basis->inverse + (size_t)place * (basis->capacity + 1);
}

static void scale_rows(struct basis *basis) {
    const struct program *program = basis->program;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        int64_t largest = 1;
        FOR_ROW (entry, program, row)
            largest = max_i64(largest, llabs(entry->coefficient));
        basis->row_units[row] = 1 / (double)largest;
        FOR_ROW (entry, program, row)
            basis->by_row[entry - program->row_entries] =
                (double)entry->coefficient * basis->row_units[row];
    }
    for (size_t at = 0; at < program->size.entries; at++) {
        struct entry entry = program->column_entries[at];
        basis->by_column[at] = (double)entry.coefficient * basis->row_units[entry.index];
    }
}

bool basis_open(struct basis *basis, const struct program *program, struct arena *arena,
                struct budget *budget) {
    struct program_size size = program->size;
    *basis = (struct basis){program, budget,
                            .capacity = min_u32(min_u32(size.items, size.rows), MOST_TIGHT_ROWS)};
    size_t side = (size_t)basis->capacity + 1, variables = (size_t)size.items + size.rows, room = 0;
    /* The inverse is left uncleared, as most of it is never touched. */
    if (!(NEW_IN(arena, basis->row_units, size.rows) &&
          NEW_IN(arena, basis->by_row, size.entries) &&
          NEW_IN(arena, basis->by_column, size.entries) && NEW_IN(arena, basis->items, side) &&
          NEW_IN(arena, basis->rows, side) && NEW_IN(arena, basis->places, variables) &&
          GROW_IN(arena, basis->inverse, room, side * side)))
        return false;
    scale_rows(basis);
    basis_clear(basis);
    spend(budget, 4 * program_work(program));
    return true;
}

bool direction_open(struct direction *direction, const struct basis *basis, struct arena *arena) {
    return NEW_IN(arena, direction->items, (size_t)basis->capacity + 1) &&
           NEW_IN(arena, direction->rows, basis->program->size.rows);
}

void basis_clear(struct basis *basis) {
    struct program_size size = basis->program->size;
    basis->size = 0;
    memset(basis->places, 0xff, ((size_t)size.items + size.rows) * sizeof *basis->places);
}

void direction_clear(const struct basis *basis, struct direction *direction) {
    memset(direction->rows, 0, basis->program->size.rows * sizeof *direction->rows);
    spend(basis->budget, basis->program->size.rows / 8);
}

static inline void subtract_multiple(double *restrict from, double factor,
                                     const double *restrict line, size_t size) {
    for (size_t i = 0; i < size; i++)
        from[i] -= factor * line[i];
}

void direction_follow(const struct basis *basis, struct direction *direction) {
    size_t work = 2 * (size_t)basis->size + 20;
    memset(direction->items, 0, basis->size * sizeof *direction->items);
    for (uint32_t place = 0; place < basis->size; place++) {
        double excess = direction->rows[basis->rows[place]];
        if (fabs(excess) > NOISE) {
            subtract_multiple(direction->items, excess, line_of(basis, place), basis->size);
            work += basis->size / 4 + 4;
        }
    }
    for (uint32_t place = 0; place < basis->size; place++)
        if (fabs(direction->items[place]) > NOISE)
            direction_move(basis, direction, basis->items[place], direction->items[place]);
    spend(basis->budget, work);
}

static void add_sensitivities(const struct basis *basis, uint32_t item, double factor,
                              double *sensitivities) {
    for (uint32_t place = 0; place < basis->size; place++)
        sensitivities[place] += factor * line_of(basis, place)[basis->places[item]];
    spend(basis->budget, basis->size);
}

void basis_sensitivities(const struct basis *basis, uint32_t variable, double *sensitivities) {
    const struct program *program = basis->program;
    memset(sensitivities, 0, basis->size * sizeof *sensitivities);
    if (variable < program->size.items) {
        add_sensitivities(basis, variable, 1, sensitivities);
    } else {
        FOR_ROW (entry, program, variable - program->size.items)
            if (basis->places[entry->index] != NO_INDEX)
                add_sensitivities(basis, entry->index, basis->by_row[entry - program->row_entries],
                                  sensitivities);
        spend(basis->budget, row_size(program, variable - program->size.items));
    }
    for (uint32_t place = 0; place < basis->size; place++)
        sensitivities[place] = fabs(sensitivities[place]) > NOISE ? sensitivities[place] : 0;
}

/* Once an item and a row have both left, the last of each takes the free place. */
static void close_gaps(struct basis *basis, uint32_t item_place, uint32_t row_place) {
    uint32_t last = --basis->size;
    if (row_place != last) {
        memcpy(line_of(basis, row_place), line_of(basis, last), (last + 1) * sizeof(double));
        basis->rows[row_place] = basis->rows[last];
        basis->places[basis->program->size.items + basis->rows[last]] = row_place;
    }
    if (item_place != last) {
        for (uint32_t place = 0; place < last; place++)
            line_of(basis, place)[item_place] = line_of(basis, place)[last];
        basis->items[item_place] = basis->items[last];
        basis->places[basis->items[last]] = item_place;
    }
}

void basis_exchange(struct basis *basis, uint32_t leaving, uint32_t entering,
                    const double *sensitivities, struct direction *direction) {
    uint32_t items = basis->program->size.items, size = basis->size;
    bool item_leaves = leaving < items, item_enters = entering < items;
    uint32_t item_place = item_leaves ? basis->places[leaving] : size;
    uint32_t row_place = item_enters ? size : basis->places[entering];
    uint32_t width = size + (item_enters && !item_leaves);
    double step = 1 / movement_of(basis, direction, leaving), *moves = direction->items;
    size_t work = 2 * (size_t)size;
    if (item_enters)
        moves[item_place] = 1;
    for (uint32_t place = 0; place < size; place++) {
        double *line = line_of(basis, place);
        if (item_enters)
            line[item_place] = 0;
        if (sensitivities[place] != 0) {
            subtract_multiple(line, sensitivities[place] * step, moves, width);
            work += width / 4 + 4;
        }
    }
    spend(basis->budget, work);
    basis->places[entering] = item_enters ? item_place : NO_INDEX;
    basis->places[leaving] = item_leaves ? NO_INDEX : row_place;
    if (item_enters)
        basis->items[item_place] = entering;
    if (!item_leaves) {
        for (uint32_t place = 0; place < width; place++)
            line_of(basis, row_place)[place] = moves[place] * step;
        basis->rows[row_place] = leaving - items;
    }
    basis->size = width;
    if (item_leaves && !item_enters)
        close_gaps(basis, item_place, row_place);
}
