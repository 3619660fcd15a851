#include "methods/simplex/simplex.h"

#include "core/hash.h"
#include "core/heap.h"
#include "methods/simplex/ratio_test.h"

static const double FEASIBLE = 1e-8; /* a violation that counts as none */
static const double DISAGREEMENT =
    1e-8; /* of two ways to a pivot, past which the inverse is stale */
static const double LEAST_WEIGHT = 1e-4, SINGULAR = 1e-8;
static const double ALL_NUDGES = 0.1; /* together, in units of value */
enum { PIVOTS_BETWEEN_INVERSIONS = 300 };

static uint32_t item_count(const struct simplex *simplex) {
    return simplex->basis.program->size.items;
}

static void set_costs(struct simplex *simplex) {
    const struct program *program = simplex->basis.program;
    double largest = 1;
    for (uint32_t item = 0; item < program->size.items; item++) {
        double nudge = 0.5 + (double)(hash_mix(0, item) >> 44) * 0x1p-21;
        nudge *= ALL_NUDGES / ((double)program->size.items * (double)(program->upper[item] + 1));
        simplex->costs[item] = (double)program->values[item] + nudge;
        largest = fmax(largest, fabs(simplex->costs[item]));
    }
    simplex->tolerance = largest * 1e-13 + 1e-10;
}

static void set_row_bounds(struct simplex *simplex) {
    const struct program *program = simplex->basis.program;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        /* Where there is no limit, one just out of reach stands in. */
        double unit = simplex->basis.row_units[row];
        const struct row_range *range = &simplex->domain->rows[row];
        int64_t low = program->low[row], high = program->high[row];
        simplex->lower[program->size.items + row] =
            low == NO_LOW ? (double)range->least * unit - 1 : (double)low * unit;
        simplex->upper[program->size.items + row] =
            high == NO_HIGH ? (double)range->most * unit + 1 : (double)high * unit;
    }
}

bool simplex_open(struct simplex *simplex, const struct domain *domain) {
    const struct program *program = domain->program;
    *simplex = (struct simplex){domain, .budget = domain->budget};
    struct arena *arena = &simplex->arena;
    size_t variables = (size_t)program->size.items + program->size.rows;
    bool ok =
        basis_open(&simplex->basis, program, arena, domain->budget) &&
        direction_open(&simplex->entering, &simplex->basis, arena) &&
        direction_open(&simplex->other, &simplex->basis, arena) &&
        NEW_IN(arena, simplex->costs, program->size.items) &&
        NEW_IN(arena, simplex->lower, variables) && NEW_IN(arena, simplex->upper, variables) &&
        NEW_IN(arena, simplex->level, variables) && NEW_IN(arena, simplex->reduced, variables) &&
        NEW_IN(arena, simplex->weights, variables) && NEW_IN(arena, simplex->at_upper, variables) &&
        NEW_IN(arena, simplex->alphas, variables) &&
        NEW_IN(arena, simplex->candidates, variables) &&
        NEW_IN(arena, simplex->sensitivities, simplex->basis.capacity) &&
        NEW_IN(arena, simplex->old_items, min_u32(program->size.items, MOST_TIGHT_ROWS)) &&
        NEW_IN(arena, simplex->old_rows, min_u32(program->size.items, MOST_TIGHT_ROWS)) &&
        NEW_IN(arena, simplex->multipliers, program->size.rows);
    if (!allocated(domain->budget, ok))
        return false;
    set_costs(simplex);
    set_row_bounds(simplex);
    for (size_t variable = 0; variable < variables; variable++)
        simplex->weights[variable] = 1;
    return true;
}

void simplex_close(struct simplex *simplex) {
    arena_free(&simplex->arena);
}

static void find_entering_direction(struct simplex *simplex, uint32_t entering) {
    direction_clear(&simplex->basis, &simplex->entering);
    direction_move(&simplex->basis, &simplex->entering, entering, 1);
    direction_follow(&simplex->basis, &simplex->entering);
}

static void price_rows(struct simplex *simplex) {
    const struct basis *basis = &simplex->basis;
    double *prices = simplex->reduced + item_count(simplex);
    memset(prices, 0, basis->program->size.rows * sizeof *prices);
    for (uint32_t column = 0; column < basis->size; column++) {
        basis_sensitivities(basis, basis->items[column], simplex->sensitivities);
        for (uint32_t place = 0; place < basis->size; place++)
            prices[basis->rows[place]] +=
                simplex->costs[basis->items[column]] * simplex->sensitivities[place];
    }
}

/* The item replaces the row that gives the largest pivot, among those still listed. */
static void pivot_in(struct simplex *simplex, uint32_t item, uint32_t *rows, uint32_t *count) {
    find_entering_direction(simplex, item);
    const double *moves = simplex->entering.rows;
    uint32_t best = 0;
    for (uint32_t i = 1; i < *count; i++)
        best = fabs(moves[rows[i]]) > fabs(moves[rows[best]]) ? i : best;
    if (fabs(moves[rows[best]]) < SINGULAR)
        return;
    uint32_t leaving = item_count(simplex) + rows[best];
    rows[best] = rows[--*count];
    basis_sensitivities(&simplex->basis, leaving, simplex->sensitivities);
    basis_exchange(&simplex->basis, leaving, item, simplex->sensitivities, &simplex->entering);
}

/* Builds the basis anew from that of `source`, which may be itself. Any part of it is a valid basis
 * too, so a stop may cut this short. */
static void invert(struct simplex *simplex, const struct basis *source,
                   const uint32_t *renumbered) {
    uint32_t *items = simplex->old_items, *rows = simplex->old_rows, size = source->size,
             rows_left = 0;
    for (uint32_t place = 0; place < size; place++) {
        items[place] = source->items[place];
        rows[rows_left] = renumbered ? renumbered[source->rows[place]] : source->rows[place];
        rows_left += rows[rows_left] != NO_INDEX;
    }
    basis_clear(&simplex->basis);
    for (uint32_t place = 0; place < size && rows_left > 0 && !is_spent(simplex->budget); place++)
        pivot_in(simplex, items[place], rows, &rows_left);
    price_rows(simplex);
    simplex->pivots_since_inversion = 0;
}

void simplex_copy_basis(struct simplex *simplex, const struct simplex *other,
                        const uint32_t *rows) {
    uint32_t items = item_count(simplex);
    memcpy(simplex->at_upper, other->at_upper, items * sizeof *simplex->at_upper);
    memcpy(simplex->weights, other->weights, items * sizeof *simplex->weights);
    for (const uint32_t *row = other->basis.rows; row < other->basis.rows + other->basis.size;
         row++)
        if (rows[*row] != NO_INDEX)
            simplex->at_upper[items + rows[*row]] = other->at_upper[items + *row];
    invert(simplex, &other->basis, rows);
}

/* A weight is above 0, so its sign can say at which bound the variable is. */
void add_basis_words(struct word_list *words, const struct simplex *simplex) {
    const struct basis *basis = &simplex->basis;
    for (uint32_t i = 0; i < item_count(simplex) + basis->program->size.rows; i++)
        add_word(words,
                 bits_of_double(simplex->at_upper[i] ? -simplex->weights[i] : simplex->weights[i]));
    add_word(words, basis->size);
    for (uint32_t place = 0; place < basis->size; place++)
        add_word(words, (uint64_t)basis->items[place] << 32 | basis->rows[place]);
}

void read_basis_words(struct word_cursor *cursor, struct simplex *simplex) {
    struct basis *basis = &simplex->basis;
    for (uint32_t i = 0; i < item_count(simplex) + basis->program->size.rows; i++) {
        double weight = double_of_bits(next_word(cursor));
        simplex->at_upper[i] = weight < 0;
        simplex->weights[i] = fabs(weight);
    }
    basis->size = (uint32_t)next_word(cursor);
    for (uint32_t place = 0; place < basis->size; place++) {
        uint64_t pair = next_word(cursor);
        basis->items[place] = (uint32_t)(pair >> 32);
        basis->rows[place] = (uint32_t)pair;
    }
    invert(simplex, basis, NULL);
}

static void place_at_bound(struct simplex *simplex, uint32_t variable) {
    if (fabs(simplex->reduced[variable]) > simplex->tolerance)
        simplex->at_upper[variable] = simplex->reduced[variable] > 0;
    simplex->level[variable] =
        simplex->at_upper[variable] ? simplex->upper[variable] : simplex->lower[variable];
}

static void take_bounds(struct simplex *simplex, uint32_t item) {
    simplex->lower[item] = (double)simplex->domain->lower[item];
    simplex->upper[item] = (double)simplex->domain->upper[item];
}

/* Works out all levels from the domain and the basis, starting with every item at its lower bound.
 */
static void start_from_domain(struct simplex *simplex) {
    const struct domain *domain = simplex->domain;
    const struct basis *basis = &simplex->basis;
    struct direction *moves = &simplex->other;
    uint32_t items = item_count(simplex), rows = basis->program->size.rows;
    double gain = 0;
    for (uint32_t row = 0; row < rows; row++)
        moves->rows[row] = (double)domain->rows[row].at_lower * basis->row_units[row];
    for (const uint32_t *item = domain->open; item < domain->open + domain->open_count; item++) {
        if (is_basic(basis, *item))
            continue;
        take_bounds(simplex, *item);
        simplex->reduced[*item] =
            simplex->costs[*item] - column_product(basis, *item, simplex->reduced + items);
        place_at_bound(simplex, *item);
        spend(simplex->budget, column_size(basis->program, *item) + 8);
        if (simplex->at_upper[*item]) {
            double range = simplex->upper[*item] - simplex->lower[*item];
            direction_move(basis, moves, *item, range);
            gain += simplex->costs[*item] * range;
        }
    }
    for (const uint32_t *row = basis->rows; row < basis->rows + basis->size; row++) {
        place_at_bound(simplex, items + *row);
        direction_move(basis, moves, items + *row, simplex->level[items + *row]);
    }
    direction_follow(basis, moves);
    for (uint32_t place = 0; place < basis->size; place++) {
        uint32_t item = basis->items[place];
        take_bounds(simplex, item);
        simplex->level[item] = simplex->lower[item] + moves->items[place];
        gain += simplex->costs[item] * moves->items[place];
    }
    for (uint32_t row = 0; row < rows; row++)
        if (is_basic(basis, items + row))
            simplex->level[items + row] = moves->rows[row];
    simplex->objective = (double)domain->value_at_lower + gain;
    spend(simplex->budget, 3 * (size_t)rows + 100);
}

struct violation {
    uint32_t variable;
    double excess; /* over the upper bound, or if negative under the lower one */
    double score;
};

static inline void note_violation(const struct simplex *simplex, uint32_t variable,
                                  struct violation *worst) {
    double over = simplex->level[variable] - simplex->upper[variable];
    double under = simplex->lower[variable] - simplex->level[variable];
    double size = over > under ? over : under;
    if (size > FEASIBLE && size * size > worst->score * simplex->weights[variable])
        *worst = (struct violation){variable, over > under ? over : -under,
                                    size * size / simplex->weights[variable]};
}

static struct violation choose_leaving(const struct simplex *simplex) {
    const struct basis *basis = &simplex->basis;
    struct violation worst = {.variable = NO_INDEX};
    for (uint32_t place = 0; place < basis->size; place++)
        note_violation(simplex, basis->items[place], &worst);
    for (uint32_t row = 0; row < basis->program->size.rows; row++)
        note_violation(simplex, item_count(simplex) + row, &worst);
    return worst;
}

static void move_levels(struct simplex *simplex, const struct direction *direction, double step) {
    const struct basis *basis = &simplex->basis;
    double *totals = simplex->level + item_count(simplex), *moves = direction->rows;
    for (uint32_t place = 0; place < basis->size; place++) {
        simplex->level[basis->items[place]] += step * direction->items[place];
        moves[basis->rows[place]] = 0;
    }
    for (size_t row = 0; row < basis->program->size.rows; row++)
        totals[row] += step * moves[row];
}

static void flip_bounds(struct simplex *simplex, struct dual_step step) {
    direction_clear(&simplex->basis, &simplex->other);
    for (size_t i = 0; i < step.flip_count; i++) {
        uint32_t variable = step.flips[i].number;
        double to = (simplex->at_upper[variable] ^= true) ? simplex->upper[variable]
                                                          : simplex->lower[variable];
        direction_move(&simplex->basis, &simplex->other, variable, to - simplex->level[variable]);
        simplex->objective += simplex->reduced[variable] * (to - simplex->level[variable]);
        simplex->level[variable] = to;
    }
    direction_follow(&simplex->basis, &simplex->other);
    move_levels(simplex, &simplex->other, 1);
}

static inline double new_weight(double weight, double ratio, double overlap,
                                double leaving_weight) {
    weight += ratio * (ratio * leaving_weight - 2 * overlap);
    return weight > LEAST_WEIGHT ? weight : LEAST_WEIGHT;
}

/* Forrest and Goldfarb's update of the squared lengths of the inverse's rows. */
static void update_weights(struct simplex *simplex, uint32_t leaving, uint32_t entering) {
    const struct basis *basis = &simplex->basis;
    const struct direction *moves = &simplex->entering;
    struct direction *overlaps = &simplex->other;
    uint32_t items = item_count(simplex);
    double weight = leaving >= items, step = 1 / movement_of(basis, moves, leaving);
    double *weights = simplex->weights;
    direction_clear(basis, overlaps);
    for (uint32_t place = 0; place < basis->size; place++) {
        direction_move(basis, overlaps, items + basis->rows[place], simplex->sensitivities[place]);
        weight += simplex->sensitivities[place] * simplex->sensitivities[place];
    }
    direction_follow(basis, overlaps);
    for (uint32_t place = 0; place < basis->size; place++)
        weights[basis->items[place]] =
            new_weight(weights[basis->items[place]], moves->items[place] * step,
                       overlaps->items[place], weight);
    weights += items;
    for (size_t row = 0; row < basis->program->size.rows; row++)
        weights[row] =
            new_weight(weights[row], moves->rows[row] * step, overlaps->rows[row], weight);
    simplex->weights[entering] = new_weight(0, step, 0, weight);
}

static void update_reduced_costs(struct simplex *simplex, double step) {
    const struct domain *domain = simplex->domain;
    const struct basis *basis = &simplex->basis;
    for (const uint32_t *item = domain->open; item < domain->open + domain->open_count; item++)
        simplex->reduced[*item] -= step * simplex->alphas[*item];
    for (const uint32_t *row = basis->rows; row < basis->rows + basis->size; row++)
        simplex->reduced[item_count(simplex) + *row] -=
            step * simplex->alphas[item_count(simplex) + *row];
}

static void pivot(struct simplex *simplex, uint32_t leaving, double sign, struct dual_step step) {
    struct basis *basis = &simplex->basis;
    uint32_t entering = step.entering;
    if (step.flip_count > 0)
        flip_bounds(simplex, step);
    double bound = sign > 0 ? simplex->upper[leaving] : simplex->lower[leaving];
    double move =
        (bound - simplex->level[leaving]) / movement_of(basis, &simplex->entering, leaving);
    double price = simplex->reduced[entering] / simplex->alphas[entering];
    move_levels(simplex, &simplex->entering, move);
    simplex->level[entering] += move;
    simplex->objective += simplex->reduced[entering] * move;
    update_reduced_costs(simplex, price);
    update_weights(simplex, leaving, entering);
    simplex->level[leaving] = bound;
    simplex->at_upper[leaving] = sign > 0;
    simplex->reduced[leaving] = sign * price;
    simplex->reduced[entering] = 0;
    basis_exchange(basis, leaving, entering, simplex->sensitivities, &simplex->entering);
    simplex->pivots_since_inversion++;
    spend(simplex->budget, 3 * (size_t)basis->program->size.rows + 6 * (size_t)basis->size +
                               simplex->domain->open_count + 150);
}

static bool is_stale(const struct simplex *simplex, uint32_t leaving, uint32_t entering,
                     double sign) {
    double by_row = sign * simplex->alphas[entering];
    double by_column = movement_of(&simplex->basis, &simplex->entering, leaving);
    return !(fabs(by_row - by_column) <= DISAGREEMENT * fabs(by_row) + 1e-11) ||
           simplex->pivots_since_inversion > PIVOTS_BETWEEN_INVERSIONS + 10 * simplex->basis.size;
}

enum simplex_end simplex_solve(struct simplex *simplex, double cutoff, uint32_t most_pivots) {
    struct basis *basis = &simplex->basis;
    start_from_domain(simplex);
    for (uint32_t pivots = 0; !(simplex->objective < cutoff); pivots++) {
        struct violation worst = choose_leaving(simplex);
        if (worst.variable == NO_INDEX)
            return SIMPLEX_OPTIMAL;
        if (pivots == most_pivots || is_spent(simplex->budget))
            return SIMPLEX_UNFINISHED;
        double sign = worst.excess > 0 ? 1 : -1;
        basis_sensitivities(basis, worst.variable, simplex->sensitivities);
        struct dual_step step = choose_step(simplex, worst.variable, sign, fabs(worst.excess));
        if (step.entering == NO_INDEX)
            return SIMPLEX_INFEASIBLE;
        if (basis->size == basis->capacity && step.entering < item_count(simplex) &&
            worst.variable >= item_count(simplex))
            return SIMPLEX_UNFINISHED;
        find_entering_direction(simplex, step.entering);
        if (simplex->pivots_since_inversion > 0 &&
            is_stale(simplex, worst.variable, step.entering, sign)) {
            invert(simplex, basis, NULL);
            start_from_domain(simplex);
        } else if (movement_of(basis, &simplex->entering, worst.variable) != 0) {
            pivot(simplex, worst.variable, sign, step);
        }
    }
    return SIMPLEX_CUT_OFF;
}

void simplex_prices(const struct simplex *simplex, enum simplex_end end, double *prices) {
    const double *scaled =
        end == SIMPLEX_INFEASIBLE ? simplex->multipliers : simplex->reduced + item_count(simplex);
    for (uint32_t row = 0; row < simplex->basis.program->size.rows; row++)
        prices[row] = scaled[row] * simplex->basis.row_units[row];
}

void simplex_equation(struct simplex *simplex, uint32_t item, double *multipliers) {
    const struct basis *basis = &simplex->basis;
    basis_sensitivities(basis, item, simplex->sensitivities);
    memset(multipliers, 0, basis->program->size.rows * sizeof *multipliers);
    for (uint32_t place = 0; place < basis->size; place++)
        multipliers[basis->rows[place]] =
            simplex->sensitivities[place] * basis->row_units[basis->rows[place]];
}
