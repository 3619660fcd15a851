/* Whole multiples of rows add up to an equation in steps that are whole and not negative: each
 * item's from its nearer bound, and each row's from its nearer limit. If its right side leaves a
 * remainder by some divisor, then some steps must make up for that, which is the cut. */
#include "methods/cuts/separation.h"

#include "core/heap.h"
#include "presolve/rows.h"

enum { MOST_EQUATIONS = 60, MOST_DIVISORS = 4, EQUATION_BITS = 60, CUT_BITS = 48 };

/* The largest coefficient of a finished cut. It has many divisors, so that a cut which is really
 * one of small whole numbers comes out as that. */
static const int64_t CUT_SCALE = 720720 * 4;

static const double LEAST_REMAINDER = 0.01;  /* as a part of the divisor, from either end */
static const double MOST_MULTIPLE = 0x1p112; /* of a row's size, so that thousands add up safely */

struct rounder {
    struct separation *separation;
    double *totals, *sizes; /* by row */
    double *multipliers;
    uint32_t row_count, *rows; /* in the equation */
    int128 *multiples;         /* parallel to those */
    uint32_t item_count, *items;
    bool *listed;
    int128 *sums; /* by item */
};

static bool is_nearer_high(const struct rounder *rounder, uint32_t row) {
    const struct program *program = rounder->separation->program;
    if (program->low[row] == NO_LOW || program->high[row] == NO_HIGH)
        return program->low[row] == NO_LOW;
    return (double)program->high[row] - rounder->totals[row] <
           rounder->totals[row] - (double)program->low[row];
}

static int64_t nearer_limit(const struct rounder *rounder, uint32_t row) {
    const struct program *program = rounder->separation->program;
    return is_nearer_high(rounder, row) ? program->high[row] : program->low[row];
}

static int64_t nearer_bound(const struct separation *separation, uint32_t item) {
    int64_t lower = separation->domain->lower[item], upper = separation->domain->upper[item];
    return 2 * separation->shares[item] > (double)(lower + upper) ? upper : lower;
}

/* Adds a multiple of the row to the sums of the open items, and returns that multiple of its limit
 * less its total at the lower bounds. */
static int128 add_multiple(struct rounder *rounder, uint32_t row, int128 multiple) {
    const struct domain *domain = rounder->separation->domain;
    FOR_ROW (entry, domain->program, row) {
        if (domain_range(domain, entry->index) == 0)
            continue;
        if (!rounder->listed[entry->index])
            rounder->items[rounder->item_count++] = entry->index;
        rounder->listed[entry->index] = true;
        rounder->sums[entry->index] += multiple * entry->coefficient;
    }
    spend(domain->budget, 4 * row_size(domain->program, row));
    return multiple * (nearer_limit(rounder, row) - domain->rows[row].at_lower);
}

static int128 remainder_of(int128 number, int64_t divisor) {
    if ((divisor & (divisor - 1)) == 0)
        return number & (divisor - 1);
    int128 rest = number % divisor;
    return rest < 0 ? rest + divisor : rest;
}

/* How much of the right side's remainder one step of this coefficient makes up, in 2^-CUT_BITS. */
static int128 makes_up(int128 coefficient, int64_t remainder, int64_t divisor) {
    int128 own = remainder_of(coefficient, divisor);
    int128 part = own <= remainder ? own : divisor - own;
    int64_t whole = own <= remainder ? remainder : divisor - remainder;
    return part == 0 ? 0 : ((part << CUT_BITS) + whole - 1) / whole;
}

/* The sums, times each count less its lower bound, are at least `least`. Rounding a coefficient
 * down lowers that by the most that it can cost. */
static void add_scaled_cut(struct rounder *rounder, int128 least) {
    struct separation *separation = rounder->separation;
    const struct domain *domain = separation->domain;
    int128 largest = 0;
    for (const uint32_t *item = rounder->items; item < rounder->items + rounder->item_count;
         item++) {
        int128 size = rounder->sums[*item] < 0 ? -rounder->sums[*item] : rounder->sums[*item];
        largest = size > largest ? size : largest;
    }
    int128 unit = largest / CUT_SCALE + 1, limit = 0, reach = 0;
    struct entry *entries = begin_cut(separation, rounder->item_count);
    size_t size = 0;
    for (uint32_t i = 0; entries && i < rounder->item_count; i++) {
        uint32_t item = rounder->items[i];
        int64_t coefficient = (int64_t)rint((double)rounder->sums[item] / (double)unit);
        int128 lost = rounder->sums[item] - coefficient * unit;
        least -= lost > 0 ? lost * domain_range(domain, item) : 0;
        limit -= (int128)coefficient * domain->lower[item];
        reach += (int128)llabs(coefficient) * domain->program->upper[item];
        if (coefficient != 0)
            entries[size++] = (struct entry){-coefficient, item};
    }
    limit += floor_divide(-least, unit);
    if (entries && reach < (int128)1 << 60 && limit > -reach && limit < reach)
        row_list_commit(&separation->cuts, size, NO_LOW, (int64_t)limit);
}

/* The equation becomes the cut in place: first the items' steps, then the rows' in terms of items.
 */
static void round_equation(struct rounder *rounder, int128 right, int64_t divisor) {
    const struct separation *separation = rounder->separation;
    const struct domain *domain = separation->domain;
    const uint32_t *end = rounder->items + rounder->item_count;
    for (const uint32_t *item = rounder->items; item < end; item++)
        right -= rounder->sums[*item] * (nearer_bound(separation, *item) - domain->lower[*item]);
    int64_t remainder = (int64_t)remainder_of(right, divisor);
    if ((double)min_i64(remainder, divisor - remainder) < LEAST_REMAINDER * (double)divisor)
        return;
    int128 least = (int128)1 << CUT_BITS;
    for (const uint32_t *item = rounder->items; item < end; item++) {
        int sign = nearer_bound(separation, *item) > domain->lower[*item] ? -1 : 1;
        rounder->sums[*item] = sign * makes_up(sign * rounder->sums[*item], remainder, divisor);
        least += sign < 0 ? rounder->sums[*item] * domain_range(domain, *item) : 0;
    }
    for (uint32_t i = 0; i < rounder->row_count; i++) {
        uint32_t row = rounder->rows[i];
        int sign = is_nearer_high(rounder, row) ? 1 : -1;
        if (domain->program->low[row] != domain->program->high[row])
            least += add_multiple(
                rounder, row, -sign * makes_up(sign * rounder->multiples[i], remainder, divisor));
    }
    spend(separation->budget, 40 * (size_t)rounder->item_count);
    add_scaled_cut(rounder, least);
}

static void cut_from_equation(struct rounder *rounder, int64_t divisor) {
    int128 right = 0;
    for (uint32_t i = 0; i < rounder->row_count; i++)
        right += add_multiple(rounder, rounder->rows[i], rounder->multiples[i]);
    round_equation(rounder, right, divisor);
    for (; rounder->item_count > 0; rounder->item_count--) {
        uint32_t item = rounder->items[rounder->item_count - 1];
        rounder->sums[item] = rounder->listed[item] = 0;
    }
}

static void cut_from_row(struct rounder *rounder, uint32_t row) {
    int divisors = 0;
    rounder->row_count = 1;
    rounder->rows[0] = row;
    FOR_ROW (entry, rounder->separation->program, row) {
        int64_t size = llabs(entry->coefficient);
        if (size == 1 || !is_fractional(rounder->separation->shares[entry->index]) ||
            fabs((double)nearer_limit(rounder, row) - rounder->totals[row]) > 0.3 * (double)size)
            continue;
        for (rounder->multiples[0] = 1; rounder->multiples[0] <= 4; rounder->multiples[0] *= 2)
            cut_from_equation(rounder, size);
        if (++divisors == MOST_DIVISORS)
            break;
    }
}

static void cut_from_basis(struct rounder *rounder, struct simplex *simplex, uint32_t item) {
    const struct basis *basis = &simplex->basis;
    const int64_t divisor = (int64_t)1 << EQUATION_BITS;
    simplex_equation(simplex, item, rounder->multipliers);
    rounder->row_count = 0;
    for (const uint32_t *row = basis->rows; row < basis->rows + basis->size; row++) {
        double multiple = rounder->multipliers[*row] * (double)divisor;
        if (!(fabs(multiple) * rounder->sizes[*row] < MOST_MULTIPLE))
            return;
        rounder->rows[rounder->row_count] = *row;
        rounder->multiples[rounder->row_count] = (int128)multiple;
        rounder->row_count += multiple != 0;
    }
    cut_from_equation(rounder, divisor);
}

static void measure_rows(struct rounder *rounder) {
    const struct program *program = rounder->separation->program;
    for (uint32_t row = 0; row < program->size.rows; row++)
        FOR_ROW (entry, program, row) {
            double coefficient = (double)entry->coefficient;
            rounder->totals[row] += coefficient * rounder->separation->shares[entry->index];
            rounder->sizes[row] += fabs(coefficient) * (double)program->upper[entry->index];
        }
    spend(rounder->separation->budget, 3 * program_work(program));
}

void separate_roundings(struct separation *separation, struct simplex *simplex) {
    struct rounder rounder = {.separation = separation};
    struct arena *arena = &separation->arena;
    struct heap_entry *basics;
    uint32_t items = separation->program->size.items, rows = separation->program->size.rows;
    if (!allocated(
            separation->budget,
            NEW_IN(arena, rounder.totals, rows) && NEW_IN(arena, rounder.sizes, rows) &&
                NEW_IN(arena, rounder.multipliers, rows) && NEW_IN(arena, rounder.rows, rows) &&
                NEW_IN(arena, rounder.multiples, rows) && NEW_IN(arena, rounder.items, items) &&
                NEW_IN(arena, rounder.listed, items) && NEW_IN(arena, rounder.sums, items) &&
                NEW_IN(arena, basics, simplex->basis.size)))
        return;
    measure_rows(&rounder);
    for (uint32_t row = 0; row < separation->original_rows && !is_spent(separation->budget); row++)
        cut_from_row(&rounder, row);
    size_t count = 0;
    for (uint32_t place = 0; place < simplex->basis.size; place++) {
        uint32_t item = simplex->basis.items[place];
        double off = fabs(separation->shares[item] - rint(separation->shares[item]));
        if (off > LEAST_REMAINDER)
            heap_push(basics, &count,
                      (struct heap_entry){simplex->weights[item] / (off * (1 - off)), item});
    }
    for (int made = 0; made < MOST_EQUATIONS && count > 0 && !is_spent(separation->budget); made++)
        cut_from_basis(&rounder, simplex, heap_pop(basics, &count).number);
}
