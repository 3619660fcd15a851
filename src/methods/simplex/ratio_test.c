#include "methods/simplex/ratio_test.h"

#include "core/heap.h"

static const double SMALLEST_PIVOT = 1e-9, MENDED = 1e-9;
static const double MARGIN = 1.001; /* against rounding */

static void add_row_to_alphas(struct simplex *simplex, uint32_t row) {
    const struct program *program = simplex->basis.program;
    double multiplier = simplex->multipliers[row];
    for (size_t at = program->row_starts[row]; at < program->row_starts[row + 1]; at++)
        simplex->alphas[program->row_entries[at].index] += multiplier * simplex->basis.by_row[at];
}

/* By rows where few of them count, and otherwise by the columns of the open items. */
static void find_alphas(struct simplex *simplex, uint32_t leaving, double sign) {
    const struct basis *basis = &simplex->basis;
    const struct program *program = basis->program;
    const struct domain *domain = simplex->domain;
    uint32_t items = program->size.items;
    size_t by_rows = items / 8;
    size_t by_columns = domain->open_count * (program->size.entries / (items + 1) + 4);
    memset(simplex->multipliers, 0, program->size.rows * sizeof *simplex->multipliers);
    for (uint32_t place = 0; place < basis->size; place++) {
        uint32_t row = basis->rows[place];
        simplex->alphas[items + row] = sign * simplex->sensitivities[place];
        simplex->multipliers[row] = -simplex->alphas[items + row];
        by_rows += simplex->sensitivities[place] != 0 ? row_size(program, row) + 4 : 0;
    }
    if (leaving >= items) {
        simplex->multipliers[leaving - items] = sign;
        by_rows += row_size(program, leaving - items);
    }
    spend(simplex->budget, min_u64(by_rows, by_columns) + 2 * (size_t)basis->size);
    if (by_columns < by_rows) {
        for (const uint32_t *item = domain->open; item < domain->open + domain->open_count; item++)
            simplex->alphas[*item] = column_product(basis, *item, simplex->multipliers);
        return;
    }
    memset(simplex->alphas, 0, items * sizeof *simplex->alphas);
    for (uint32_t place = 0; place < basis->size; place++)
        if (simplex->sensitivities[place] != 0)
            add_row_to_alphas(simplex, basis->rows[place]);
    if (leaving >= items)
        add_row_to_alphas(simplex, leaving - items);
}

/* The nonbasic variables that can mend the violation. */
static size_t list_candidates(struct simplex *simplex) {
    const struct basis *basis = &simplex->basis;
    const struct domain *domain = simplex->domain;
    struct heap_entry *candidates = simplex->candidates;
    size_t count = 0;
    for (uint32_t place = 0; place < basis->size; place++)
        simplex->alphas[basis->items[place]] = 0;
    for (uint32_t i = 0; i < domain->open_count; i++) {
        uint32_t item = candidates[count].number = domain->open[i];
        count += simplex->alphas[item] * (2 * simplex->at_upper[item] - 1) > SMALLEST_PIVOT;
    }
    for (uint32_t place = 0; place < basis->size; place++) {
        uint32_t row = candidates[count].number = basis->program->size.items + basis->rows[place];
        count += simplex->alphas[row] * (2 * simplex->at_upper[row] - 1) > SMALLEST_PIVOT &&
                 simplex->lower[row] < simplex->upper[row];
    }
    spend(simplex->budget, 2 * ((size_t)domain->open_count + basis->size) + 6 * count);
    return count;
}

/* Keys the candidates by what a unit of mending costs. One that can mend it all rules out the
 * dearer ones, which are most. Returns how many are left. */
static size_t price_candidates(struct simplex *simplex, size_t count, double violation) {
    struct heap_entry *candidates = simplex->candidates;
    double dearest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        uint32_t variable = candidates[i].number;
        double per_unit = 1 / simplex->alphas[variable];
        double key = candidates[i].key = simplex->reduced[variable] * per_unit;
        double range = simplex->upper[variable] - simplex->lower[variable];
        bool mends_all = range > MARGIN * violation * fabs(per_unit);
        double reach = mends_all ? key + simplex->tolerance * fabs(per_unit) : (double)INFINITY;
        dearest = reach < dearest ? reach : dearest;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        candidates[kept] = candidates[i];
        kept += candidates[i].key <= dearest;
    }
    return kept;
}

struct dual_step choose_step(struct simplex *simplex, uint32_t leaving, double sign,
                             double violation) {
    find_alphas(simplex, leaving, sign);
    struct heap_entry *heap = simplex->candidates;
    size_t count = price_candidates(simplex, list_candidates(simplex), violation), left = count;
    heap_make(heap, count);
    /* Candidates that tie within the tolerance go together, and the largest pivot among them is the
     * safest. */
    while (left > 0) {
        struct dual_step step = {heap->number, heap + left, count - left};
        for (double tie = INFINITY; left > 0 && heap->key <= tie;) {
            struct heap_entry next = heap_pop(heap, &left);
            double size = fabs(simplex->alphas[next.number]);
            double reach = next.key + simplex->tolerance / size;
            tie = reach < tie ? reach : tie;
            violation -= size * (simplex->upper[next.number] - simplex->lower[next.number]);
            if (size > fabs(simplex->alphas[step.entering]))
                step.entering = next.number;
            spend(simplex->budget, 40);
        }
        if (violation <= MENDED)
            return step;
    }
    return (struct dual_step){.entering = NO_INDEX};
}
