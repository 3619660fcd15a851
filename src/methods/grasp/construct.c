#include "methods/grasp/construct.h"

#include "core/sort.h"
#include "presolve/domain.h"

/* Propagating a longer row after each choice would take quadratic time. */
enum { LONGEST_PROPAGATED = 2000 };

/* The relaxation's share of the item, and then its profit as a part of its value. */
static double greedy_score(const struct guide *guide, uint32_t item) {
    return guide->shares[item] / (double)guide->program.upper[item] +
           guide->profits[item] / value_size(guide, item);
}

/* How many more of the item its rows admit, and how many they lack. */
static int64_t admitted_steps(const struct domain *domain, uint32_t item, int64_t *lacking) {
    const struct program *program = domain->program;
    int64_t steps = domain_range(domain, item);
    *lacking = 0;
    FOR_COLUMN (entry, program, item) {
        const struct row_range *range = &domain->rows[entry->index];
        int64_t low = program->low[entry->index], high = program->high[entry->index];
        int64_t size = llabs(entry->coefficient);
        bool rises = entry->coefficient > 0;
        if (rises ? range->least + size * steps > high : range->most - size * steps < low)
            steps = max_i64(rises ? high - range->least : range->most - low, 0) / size;
        if (rises ? range->at_lower < low : range->at_lower > high)
            *lacking =
                max_i64(*lacking, (llabs((rises ? low : high) - range->at_lower) - 1) / size + 1);
    }
    spend(domain->budget, 6 * column_size(program, item) + 20);
    return steps;
}

/* Raises the item by up to `steps`. It stays if that fails, or with `must_pay` loses value. */
static void raise_by(struct domain *domain, uint32_t item, int64_t steps, bool must_pay) {
    size_t mark = domain->trail_size;
    int64_t value = domain->value_at_lower;
    for (; steps > 0; steps /= 2) {
        if (domain_try(domain, item, domain->lower[item] + steps, INT64_MAX) &&
            !(must_pay && domain->value_at_lower <= value))
            return;
        domain_undo(domain, mark);
    }
}

static void follow_relaxation(struct domain *domain, const struct guide *guide, uint32_t item,
                              double rounding) {
    double wanted = guide->shares[item] + rounding - (double)domain->lower[item];
    int64_t lacking;
    if (wanted >= 1 && domain_range(domain, item) > 0)
        raise_by(domain, item,
                 min_i64((int64_t)fmin(wanted, 0x1p62), admitted_steps(domain, item, &lacking)),
                 false);
}

/* Takes what some row still lacks, and what pays. */
static void complete_item(struct domain *domain, uint32_t item) {
    if (domain_range(domain, item) == 0)
        return;
    int64_t lacking, steps = admitted_steps(domain, item, &lacking);
    raise_by(domain, item, min_i64(steps, lacking), false);
    if (domain->program->values[item] > 0)
        raise_by(domain, item, admitted_steps(domain, item, &lacking), true);
}

bool construct_counts(const struct guide *guide, double noise, struct generator *generator,
                      int64_t *counts, struct budget *budget) {
    uint32_t items = guide->program.size.items, *order;
    struct domain domain;
    double *scores = NULL;
    bool ok = domain_open(&domain, &guide->program, budget) &&
              allocated(budget, NEW_IN(&domain.arena, order, items) &&
                                    NEW_IN(&domain.arena, scores, items));
    for (uint32_t item = 0; ok && item < items; item++)
        scores[item] = greedy_score(guide, item) + (noise + 1e-6) * draw_fraction(generator);
    if ((ok = ok && allocated(budget, order_by_score(order, items, scores)))) {
        spend(budget, 40 * (size_t)items);
        domain.longest_row = LONGEST_PROPAGATED;
        domain_propagate(&domain);
        for (uint32_t i = 0; i < items && !is_spent(budget); i++)
            follow_relaxation(&domain, guide, order[i],
                              0.5 + fmin(noise, 0.9) * (draw_fraction(generator) - 0.5));
        for (uint32_t i = 0; i < items && !is_spent(budget); i++)
            complete_item(&domain, order[i]);
        memcpy(counts, domain.lower, items * sizeof *counts);
    }
    domain_close(&domain);
    return ok;
}
