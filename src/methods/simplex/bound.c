#include "methods/simplex/bound.h"

enum { SUM_BITS = 122 };

/* Past this the sums might not fit even with no shift, and the price counts as 0. */
static const double MOST_CHARGE = 0x1p88;

bool bound_open(struct exact_bound *bound, const struct program *program, struct arena *arena) {
    uint32_t rows = program->size.rows;
    *bound = (struct exact_bound){.program = program};
    if (!(NEW_IN(arena, bound->sizes, rows) && NEW_IN(arena, bound->prices, rows) &&
          NEW_IN(arena, bound->fixed_prices, rows) &&
          NEW_IN(arena, bound->profits, program->size.items)))
        return false;
    for (uint32_t row = 0; row < rows; row++)
        FOR_ROW (entry, program, row)
            bound->sizes[row] +=
                fabs((double)entry->coefficient) * ((double)program->upper[entry->index] + 1);
    return true;
}

/* As a cast would, but with no call. */
static inline int128 to_fixed_point(double scaled) {
    if (fabs(scaled) < 0x1p62)
        return (int64_t)scaled;
    int64_t high = (int64_t)(scaled * 0x1p-62);
    return high * ((int128)1 << 62) + (int64_t)(scaled - (double)high * 0x1p62);
}

static void fix_prices(struct exact_bound *bound) {
    const struct program *program = bound->program;
    double size = 0x1p63; /* for the values */
    for (uint32_t row = 0; row < program->size.rows; row++) {
        double price = bound->prices[row], charge = fabs(price) * bound->sizes[row];
        bool has_limit = price > 0 ? program->high[row] != NO_HIGH : program->low[row] != NO_LOW;
        if (has_limit && charge < MOST_CHARGE)
            size += charge;
        else
            bound->prices[row] = 0;
    }
    bound->shift = SUM_BITS - ilogb(size);
    double one = (double)((int64_t)1 << bound->shift);
    for (uint32_t row = 0; row < program->size.rows; row++)
        bound->fixed_prices[row] = to_fixed_point(bound->prices[row] * one);
}

static void add_up(struct exact_bound *bound, const struct domain *domain, bool with_values) {
    const struct program *program = bound->program;
    fix_prices(bound);
    int64_t one = with_values ? (int64_t)1 << bound->shift : 0;
    int128 total = (int128)domain->value_at_lower * one;
    size_t work = 4 * (size_t)program->size.rows + 30;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        int128 price = bound->fixed_prices[row];
        if (price != 0)
            total += price * ((price > 0 ? program->high[row] : program->low[row]) -
                              domain->rows[row].at_lower);
    }
    for (const uint32_t *item = domain->open; item < domain->open + domain->open_count; item++) {
        int128 profit = (int128)program->values[*item] * one;
        FOR_COLUMN (entry, program, *item)
            profit -= bound->fixed_prices[entry->index] * entry->coefficient;
        bound->profits[*item] = profit;
        total += profit > 0 ? profit * domain_range(domain, *item) : 0;
        work += 2 * column_size(program, *item) + 8;
    }
    bound->total = total;
    spend(domain->budget, work);
}

int64_t bound_by_prices(struct exact_bound *bound, const struct domain *domain) {
    add_up(bound, domain, true);
    int128 whole = bound->total >> bound->shift;
    return whole > INT64_MAX ? INT64_MAX : whole < -INT64_MAX ? -INT64_MAX : (int64_t)whole;
}

bool refuted_by_prices(struct exact_bound *bound, const struct domain *domain) {
    add_up(bound, domain, false);
    return bound->total < 0;
}

void narrow_by_profits(const struct exact_bound *bound, struct domain *domain, int64_t needed) {
    int128 allowed = bound->total - needed * ((int128)1 << bound->shift);
    spend(domain->budget, 4 * (size_t)domain->open_count);
    /* Backwards, as an item that closes trades places with the last. */
    for (uint32_t i = domain->open_count; i-- > 0;) {
        uint32_t item = domain->open[i];
        int128 loss = bound->profits[item] < 0 ? -bound->profits[item] : bound->profits[item];
        if (loss * domain_range(domain, item) <= allowed)
            continue;
        int64_t steps = loss > allowed ? 0 : (int64_t)(allowed / loss);
        if (bound->profits[item] > 0)
            domain_narrow(domain, item, domain->upper[item] - steps, INT64_MAX);
        else
            domain_narrow(domain, item, 0, domain->lower[item] + steps);
    }
}
