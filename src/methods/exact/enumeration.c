/* With the relaxation's prices, a solution is worth the bound, less the reduced cost of each item
 * that it flips, less the price of each row's slack. So a pass looks only at flips whose losses fit
 * between the bound and a floor, and the floor comes down until a solution lies above it. */
#include "methods/exact/enumeration.h"

#include "methods/simplex/simplex.h"
#include "presolve/reduction.h"

enum { MOST_ITEMS = 2000, MOST_ROWS = 32, MOST_PIVOTS = 1000 };

/* Heavy items go first, as the light ones can then fill what they leave, and so do costly ones, as
 * they use up the losses that are allowed. This weighs the second against the first. */
static const double COST_IN_ORDER = 12;

/* The first floor's distance from the bound, as a share of all values, and how that grows. */
static const double FIRST_DEPTH = 5e-5, DEEPENING = 1.5;

/* Of the sizes of all terms: far more than a few thousand roundings can add up to. */
static const double ROUNDING = 0x1p-38;

struct item_flip {
    uint32_t item;
    int64_t sign; /* of the change to its count */
    double cost, order;
};

/* Each row is turned so that its price is on its high limit. Its slack must end from 0 to its
 * width.
 */
struct enumerator {
    const struct program *program;
    struct budget *budget;
    uint32_t rows;
    int64_t signs[MOST_ROWS], widths[MOST_ROWS];
    double prices[MOST_ROWS];
    double bound;            /* with a margin for rounding */
    struct item_flip *flips; /* of all items, in order */
    int64_t *counts;         /* of the solution at hand */
    /* The flips of this pass. These three have a number for each row, one flip after another. */
    struct item_flip *open;
    uint32_t open_count;
    int64_t *loads, *most_added, *most_freed; /* the last two by this flip and those after it */
    int64_t *slacks;                          /* likewise, for each depth */
    int64_t best;
    int64_t *best_counts;
    bool found;
};

/* Whether flips from `first` on could keep the rows, and lose no more than is `allowed`. */
static inline bool is_promising(const struct enumerator *at, uint32_t first, const int64_t *slacks,
                                double allowed) {
    const int64_t *added = at->most_added + (size_t)first * at->rows;
    const int64_t *freed = at->most_freed + (size_t)first * at->rows;
    bool can_keep = true;
    for (uint32_t row = 0; row < at->rows; row++) {
        int64_t least = slacks[row] - added[row];
        can_keep &= (slacks[row] + freed[row] >= 0) & (least <= at->widths[row]);
        allowed -= at->prices[row] * (double)max_i64(least, 0);
    }
    return can_keep && allowed >= 0;
}

static double allowed_loss(const struct enumerator *at) {
    return at->bound - (double)at->best - 1;
}

static void flip_from(struct enumerator *at, uint32_t first, int64_t *slacks, int64_t value,
                      double loss) {
    if (value > at->best && is_promising(at, at->open_count, slacks, INFINITY)) {
        at->best = value;
        at->found = true;
        memcpy(at->best_counts, at->counts, at->program->size.items * sizeof *at->counts);
    }
    uint32_t end = first;
    while (end < at->open_count && is_promising(at, end, slacks, allowed_loss(at) - loss))
        end++;
    spend(at->budget, (size_t)(end - first + 1) * (3 * at->rows + 6));
    /* The cheap ones first, so that a good solution soon prunes the rest. */
    for (uint32_t place = end; place-- > first && !is_spent(at->budget);) {
        const struct item_flip *flip = &at->open[place];
        if (loss + flip->cost > allowed_loss(at))
            continue;
        int64_t *next = slacks + at->rows;
        for (uint32_t row = 0; row < at->rows; row++)
            next[row] = slacks[row] - at->loads[(size_t)place * at->rows + row];
        at->counts[flip->item] += flip->sign;
        flip_from(at, place + 1, next, value + flip->sign * at->program->values[flip->item],
                  loss + flip->cost);
        at->counts[flip->item] -= flip->sign;
    }
}

static void open_flips(struct enumerator *at) {
    const struct program *program = at->program;
    size_t rows = at->rows;
    at->open_count = 0;
    for (uint32_t i = 0; i < program->size.items; i++)
        if (at->flips[i].cost <= allowed_loss(at))
            at->open[at->open_count++] = at->flips[i];
    memset(at->loads, 0, at->open_count * rows * sizeof *at->loads);
    for (size_t row = 0; row < rows; row++)
        at->most_added[at->open_count * rows + row] = at->most_freed[at->open_count * rows + row] =
            0;
    for (size_t place = at->open_count; place-- > 0;) {
        FOR_COLUMN (entry, program, at->open[place].item)
            at->loads[place * rows + entry->index] =
                at->open[place].sign * at->signs[entry->index] * entry->coefficient;
        for (size_t i = place * rows; i < (place + 1) * rows; i++) {
            at->most_added[i] = at->most_added[i + rows] + max_i64(at->loads[i], 0);
            at->most_freed[i] = at->most_freed[i + rows] + max_i64(-at->loads[i], 0);
        }
    }
    spend(at->budget, program->size.items + 4 * rows * at->open_count);
}

/* Any prices give a true bound, so one for a limit that the row lacks is just dropped. Returns the
 * sizes of the bound's terms. */
static double turn_rows(struct enumerator *at) {
    const struct program *program = at->program;
    double sizes = 0;
    for (uint32_t row = 0; row < at->rows; row++) {
        int64_t low = program->low[row], high = program->high[row];
        bool is_turned = high == NO_HIGH || (low != NO_LOW && at->prices[row] < 0);
        at->signs[row] = is_turned ? -1 : 1;
        at->prices[row] = fmax((double)at->signs[row] * at->prices[row], 0);
        at->widths[row] = low == NO_LOW || high == NO_HIGH ? INT64_MAX : high - low;
        at->slacks[row] = is_turned ? -low : high;
        at->bound += at->prices[row] * (double)at->slacks[row];
        sizes += at->prices[row] * fabs((double)at->slacks[row]);
    }
    return sizes;
}

static int compare_flips(const void *left, const void *right) {
    const struct item_flip *a = left, *b = right;
    if (a->order != b->order)
        return a->order > b->order ? -1 : 1;
    return a->item < b->item ? -1 : 1;
}

/* Takes each item that gains at the prices, and returns what all values' sizes add up to. */
static double price_items(struct enumerator *at) {
    const struct program *program = at->program;
    double sizes = turn_rows(at) + fabs((double)program->constant), values = 0;
    at->bound += (double)program->constant;
    for (uint32_t item = 0; item < program->size.items; item++) {
        double gain = (double)program->values[item], weight = 0;
        FOR_COLUMN (entry, program, item) {
            double price =
                at->prices[entry->index] * (double)(at->signs[entry->index] * entry->coefficient);
            gain -= price;
            weight += fabs(price);
        }
        at->counts[item] = gain > 0;
        at->flips[item] = (struct item_flip){item, gain > 0 ? -1 : 1, fabs(gain),
                                             weight + COST_IN_ORDER * fabs(gain)};
        FOR_COLUMN (entry, program, item)
            at->slacks[entry->index] -=
                at->counts[item] * at->signs[entry->index] * entry->coefficient;
        at->bound += fmax(gain, 0);
        sizes += weight;
        values += fabs((double)program->values[item]);
    }
    at->bound += (sizes + values + 1) * ROUNDING;
    qsort(at->flips, program->size.items, sizeof *at->flips, compare_flips);
    return values;
}

/* It leaves a model with no solution to branch and bound, which can say why. */
static bool come_down(struct enumerator *at, int64_t known) {
    double values = price_items(at), constant = (double)at->program->constant;
    int64_t value = program_value(at->program, at->counts);
    double depth = fmax(FIRST_DEPTH * values, DEEPENING);
    if (!(fabs(at->bound) < 0x1p62))
        return false;
    for (bool is_last = false; !is_last; depth *= DEEPENING) {
        double below_all = constant - values - (fabs(constant) + values) * ROUNDING - 1;
        is_last = at->bound - depth <= below_all;
        at->best = max_i64((int64_t)floor(fmax(at->bound - depth, below_all)), known);
        open_flips(at);
        flip_from(at, 0, at->slacks, value, 0);
        if (is_spent(at->budget) || at->found || at->best == known)
            return !is_spent(at->budget);
    }
    return false;
}

static bool make_room(struct enumerator *at, struct arena *arena) {
    size_t items = at->program->size.items, cells = (items + 1) * at->rows;
    return allocated(
        at->budget, NEW_IN(arena, at->flips, items) && NEW_IN(arena, at->open, items) &&
                        NEW_IN(arena, at->counts, items) && NEW_IN(arena, at->best_counts, items) &&
                        NEW_IN(arena, at->loads, cells) && NEW_IN(arena, at->most_added, cells) &&
                        NEW_IN(arena, at->most_freed, cells) && NEW_IN(arena, at->slacks, cells));
}

static bool keep_found(const struct enumerator *at, const struct reduction *reduction,
                       struct arena *arena, struct solution *best) {
    int64_t *counts;
    if (!allocated(at->budget, NEW_IN(arena, counts, reduction->source_items)))
        return false;
    reduction_expand(reduction, at->best_counts, counts);
    struct solution found = {true, .value = at->best};
    bool ok = selection_from_counts(&found.selection, counts, reduction->source_items,
                                    &(struct error){0});
    if (ok)
        keep_better(best, &found);
    return allocated(at->budget, ok);
}

static bool enumerate(const struct reduction *reduction, struct solution *best,
                      struct budget *budget) {
    const struct program *program = &reduction->program;
    struct enumerator at = {program, budget, .rows = program->size.rows};
    struct domain domain = {0};
    struct simplex simplex = {0};
    bool proved = domain_open(&domain, program, budget) && simplex_open(&simplex, &domain) &&
                  simplex_solve(&simplex, -INFINITY, MOST_PIVOTS) == SIMPLEX_OPTIMAL &&
                  make_room(&at, &domain.arena);
    if (proved) {
        simplex_prices(&simplex, SIMPLEX_OPTIMAL, at.prices);
        proved = come_down(&at, best->found ? best->value : NO_VALUE);
    }
    proved = proved && (!at.found || keep_found(&at, reduction, &domain.arena, best));
    simplex_close(&simplex);
    domain_close(&domain);
    return proved;
}

bool prove_by_enumeration(const struct model *model, struct solution *best, struct budget *budget) {
    struct reduction reduction = {0};
    const struct program *program = &reduction.program;
    bool proved = model->items <= MOST_ITEMS && model->row_count <= 2 * MOST_ROWS &&
                  reduce_model(&reduction, model, budget) && !reduction.infeasible &&
                  program->size.rows <= MOST_ROWS && is_binary(program) &&
                  enumerate(&reduction, best, budget);
    reduction_free(&reduction);
    return proved;
}
