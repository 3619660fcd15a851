#include "io/mip/whole.h"

#include "core/arena.h"

/* The equations of each item that is not yet known to be whole. */
struct equations {
    size_t *starts; /* by item, into `rows` */
    uint32_t *rows;
    uint32_t *open_counts; /* by row: how many such items it has */
};

static bool is_equation(const struct row *row) {
    return row->low == row->high;
}

static bool is_open(const struct row *row, uint32_t entry, const bool *whole) {
    return row->coefficients[entry] != 0 && !whole[row_item(row, entry)];
}

static bool list_equations(const struct model *model, const bool *whole, struct arena *arena,
                           struct equations *equations) {
    if (!NEW_IN(arena, equations->starts, (size_t)model->items + 1) ||
        !NEW_IN(arena, equations->open_counts, model->row_count))
        return false;
    size_t *starts = equations->starts;
    for (uint32_t number = 0; number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        for (uint32_t entry = 0; is_equation(row) && entry < row->size; entry++)
            starts[row_item(row, entry)] += is_open(row, entry, whole);
    }
    for (uint32_t item = 0; item < model->items; item++)
        starts[item + 1] += starts[item];
    if (!NEW_IN(arena, equations->rows, starts[model->items]))
        return false;
    for (uint32_t number = 0; number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        for (uint32_t entry = 0; is_equation(row) && entry < row->size; entry++) {
            if (is_open(row, entry, whole)) {
                equations->rows[--starts[row_item(row, entry)]] = number;
                equations->open_counts[number]++;
            }
        }
    }
    return true;
}

/* The equation's one open item, if its coefficient divides all the rest; or else NO_INDEX. */
static uint32_t forced_item(const struct model *model, const struct row *row, const bool *whole) {
    uint32_t open = 0;
    while (!is_open(row, open, whole))
        open++;
    int128 divisor = row->coefficients[open], rest = row->low;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        uint32_t item = row_item(row, entry);
        int128 remainder = row->coefficients[entry] % divisor;
        if (remainder != 0 && item_lower(model, item) != item_upper(model, item))
            return NO_INDEX;
        rest = (rest - remainder * item_lower(model, item)) % divisor;
    }
    return rest == 0 ? row_item(row, open) : NO_INDEX;
}

bool spread_wholeness(const struct model *model, bool *whole, struct error *error) {
    struct arena arena = {0};
    struct equations equations;
    uint32_t *ready, ready_count = 0; /* the equations that have one open item */
    bool ok =
        list_equations(model, whole, &arena, &equations) && NEW_IN(&arena, ready, model->row_count);
    for (uint32_t row = 0; ok && row < model->row_count; row++)
        if (equations.open_counts[row] == 1)
            ready[ready_count++] = row;
    while (ready_count > 0) {
        uint32_t row = ready[--ready_count];
        uint32_t item =
            equations.open_counts[row] ? forced_item(model, &model->rows[row], whole) : NO_INDEX;
        if (item == NO_INDEX)
            continue;
        whole[item] = true;
        for (size_t at = equations.starts[item]; at < equations.starts[item + 1]; at++)
            if (--equations.open_counts[equations.rows[at]] == 1)
                ready[ready_count++] = equations.rows[at];
    }
    arena_free(&arena);
    return ok || out_of_memory(error);
}
