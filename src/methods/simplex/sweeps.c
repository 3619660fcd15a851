#include "methods/simplex/sweeps.h"

#include "core/arena.h"

static const double FIRST_STEP = 2, LAST_STEP = 200; /* over profit as a part of value */
enum { NEWTON_STEPS = 6, LOOK_AHEAD = 48 };

struct smooth_item {
    double centre, profit, step, upper;
};

/* A row's entry, gathered so that Newton's steps stay in the cache. */
struct smooth_term {
    double coefficient, share, slope, upper;
};

struct sweeper {
    const struct program *program;
    struct smooth_item *items;
    struct smooth_term *terms;
    double *prices;
};

static inline double clipped(double share, double upper) {
    share = share > 0 ? share : 0;
    return share < upper ? share : upper;
}

/* The row's total if its price rose by `rise`, and how fast that falls. */
static double total_after(const struct smooth_term *terms, size_t size, double rise, double *fall) {
    double total = 0, slope = 0;
    for (const struct smooth_term *term = terms; term < terms + size; term++) {
        double wanted = term->share - rise * term->slope, share = clipped(wanted, term->upper);
        total += term->coefficient * share;
        slope += share == wanted ? term->coefficient * term->slope : 0;
    }
    *fall = slope;
    return total;
}

/* Newton's method, kept within the bracket that it finds. The price keeps its sign, or becomes 0.
 */
static double balancing_rise(const struct sweeper *sweeper, uint32_t row, double steepest) {
    const struct program *program = sweeper->program;
    size_t size = row_size(program, row);
    double fall, total = total_after(sweeper->terms, size, 0, &fall), price = sweeper->prices[row];
    if (price == 0 && total >= (double)program->low[row] && total <= (double)program->high[row])
        return 0;
    bool is_high = price == 0 ? total > (double)program->high[row] : price > 0;
    double limit = (double)(is_high ? program->high[row] : program->low[row]);
    double rise = 0, below = -INFINITY, above = INFINITY, least_fall = steepest / (double)size;
    double close = 0.02 * fabs(total - limit);
    for (int step = 0; step < NEWTON_STEPS && fabs(total - limit) > close; step++) {
        *(total > limit ? &below : &above) = rise;
        rise += (total - limit) / (fall > 0 ? fall : (least_fall /= 2));
        if (rise <= below || rise >= above)
            rise = (below + above) / 2;
        if (is_high ? rise <= -price : rise >= -price)
            rise = -price;
        total = total_after(sweeper->terms, size, rise, &fall);
        if (rise == -price && (total <= limit) == is_high)
            break;
    }
    return rise;
}

static void reprice_row(struct sweeper *sweeper, uint32_t row) {
    struct smooth_term *term = sweeper->terms;
    const struct entry *all_end = sweeper->program->row_entries + sweeper->program->size.entries;
    double steepest = 0;
    FOR_ROW (entry, sweeper->program, row) {
        const struct smooth_item *item = &sweeper->items[entry->index];
        if (all_end - entry > LOOK_AHEAD)
            __builtin_prefetch(&sweeper->items[entry[LOOK_AHEAD].index]);
        double coefficient = (double)entry->coefficient;
        *term++ = (struct smooth_term){coefficient, item->centre + item->profit * item->step,
                                       coefficient * item->step, item->upper};
        steepest += coefficient * coefficient * item->step;
    }
    double rise = balancing_rise(sweeper, row, steepest);
    sweeper->prices[row] += rise;
    if (rise != 0)
        FOR_ROW (entry, sweeper->program, row)
            sweeper->items[entry->index].profit -= rise * (double)entry->coefficient;
}

/* Moves each centre to its share, and returns the bound of the prices. */
static double end_sweep(struct sweeper *sweeper, double growth) {
    const struct program *program = sweeper->program;
    double bound = 0;
    for (struct smooth_item *item = sweeper->items; item < sweeper->items + program->size.items;
         item++) {
        item->centre = clipped(item->centre + item->profit * item->step, item->upper);
        item->step *= growth;
        bound += item->profit > 0 ? item->profit * item->upper : 0;
    }
    for (uint32_t row = 0; row < program->size.rows; row++)
        bound += sweeper->prices[row] *
                 (double)(sweeper->prices[row] > 0 ? program->high[row] : program->low[row]);
    return bound;
}

static void start_items(struct sweeper *sweeper) {
    const struct program *program = sweeper->program;
    double mean = 1e-9;
    for (uint32_t item = 0; item < program->size.items; item++)
        mean += fabs((double)program->values[item]) / program->size.items;
    for (uint32_t item = 0; item < program->size.items; item++) {
        double value = (double)program->values[item], upper = (double)program->upper[item];
        sweeper->items[item] =
            (struct smooth_item){0, value, FIRST_STEP * upper / (fabs(value) + mean), upper};
    }
}

bool price_by_sweeps(const struct program *program, uint32_t sweeps, double *prices, double *shares,
                     struct budget *budget) {
    struct sweeper sweeper = {.program = program};
    struct arena arena = {0};
    uint32_t items = program->size.items, rows = program->size.rows;
    bool ok = allocated(budget, NEW_IN(&arena, sweeper.items, items) &&
                                    NEW_IN(&arena, sweeper.terms, items) &&
                                    NEW_IN(&arena, sweeper.prices, rows));
    if (ok)
        start_items(&sweeper);
    double least = INFINITY, step = FIRST_STEP;
    for (uint32_t sweep = 0; ok && sweep < sweeps && !is_spent(budget); sweep++) {
        for (uint32_t row = 0; row < rows && !is_spent(budget); row++) {
            reprice_row(&sweeper, row);
            spend(budget, 10 * row_size(program, row) + 50);
        }
        double growth = step < LAST_STEP ? 1 + 5.0 / sweeps : 1,
               bound = end_sweep(&sweeper, growth);
        step *= growth;
        if (bound < least) {
            least = bound;
            memcpy(prices, sweeper.prices, rows * sizeof *prices);
        }
    }
    for (uint32_t item = 0; ok && item < items; item++)
        shares[item] = sweeper.items[item].centre;
    arena_free(&arena);
    return ok;
}
