#include "presolve/fixing.h"

/* Whether the row's limits could be broken by a change of its total in that direction. */
static bool could_break(const struct domain *domain, uint32_t row, int64_t change) {
    return change > 0 ? domain->rows[row].most > domain->program->high[row]
                      : change < 0 && domain->rows[row].least < domain->program->low[row];
}

static bool may_move(const struct domain *domain, uint32_t item, int direction) {
    if (domain->program->values[item] * direction < 0)
        return false;
    FOR_COLUMN (entry, domain->program, item)
        if (could_break(domain, entry->index, entry->coefficient * direction))
            return false;
    return true;
}

bool fix_unopposed(struct domain *domain) {
    for (uint32_t item = 0; item < domain->program->size.items; item++) {
        if (may_move(domain, item, -1))
            domain_narrow(domain, item, 0, domain->lower[item]);
        else if (may_move(domain, item, 1))
            domain_narrow(domain, item, domain->upper[item], INT64_MAX);
    }
    spend(domain->budget, 2 * program_work(domain->program));
    return domain_propagate(domain);
}

/* Whether taking `better` in place of `worse` never harms. */
static bool can_replace(const struct domain *domain, uint32_t better, uint32_t worse) {
    const struct program *program = domain->program;
    if (program->values[better] < program->values[worse])
        return false;
    const struct entry *in = program->column_entries + program->column_starts[better];
    const struct entry *out = program->column_entries + program->column_starts[worse];
    const struct entry *in_end = in + column_size(program, better);
    const struct entry *out_end = out + column_size(program, worse);
    while (in < in_end || out < out_end) {
        uint32_t row =
            min_u32(in < in_end ? in->index : NO_INDEX, out < out_end ? out->index : NO_INDEX);
        int64_t change = in < in_end && in->index == row ? in++->coefficient : 0;
        change -= out < out_end && out->index == row ? out++->coefficient : 0;
        spend(domain->budget, 6);
        if (could_break(domain, row, change))
            return false;
    }
    return true;
}

bool fix_dominated(struct domain *domain) {
    const struct program *program = domain->program;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        if (!is_group(program, row))
            continue;
        FOR_ROW (worse, program, row) {
            if (is_spent(domain->budget))
                return domain_propagate(domain);
            FOR_ROW (better, program, row)
                if (better != worse && domain_range(domain, worse->index) > 0 &&
                    domain_range(domain, better->index) > 0 &&
                    can_replace(domain, better->index, worse->index))
                    domain_narrow(domain, worse->index, 0, 0);
            spend(domain->budget, 3 * row_size(program, row));
        }
    }
    return domain_propagate(domain);
}

struct implied_bounds {
    uint32_t item;
    int64_t lower, upper;
};

enum { MOST_IMPLIED = 256 };

static bool probe(struct domain *domain, uint32_t item) {
    struct implied_bounds implied[MOST_IMPLIED];
    size_t mark = domain->trail_size, count = 0;
    int64_t lower = domain->lower[item], upper = domain->upper[item];
    bool may_be_left = domain_try(domain, item, lower, lower);
    for (size_t i = mark + 1; i < domain->trail_size && count < MOST_IMPLIED; i++) {
        uint32_t other = domain->trail[i].index;
        if (domain->trail[i].kind != UNDO_WIDEST)
            implied[count++] =
                (struct implied_bounds){other, domain->lower[other], domain->upper[other]};
    }
    domain_undo(domain, mark);
    bool may_be_taken = domain_try(domain, item, upper, upper);
    if (!may_be_left)
        return may_be_taken;
    for (struct implied_bounds *either = implied; either < implied + count; either++) {
        either->lower = min_i64(either->lower, domain->lower[either->item]);
        either->upper = max_i64(either->upper, domain->upper[either->item]);
    }
    domain_undo(domain, mark);
    if (!may_be_taken)
        return domain_try(domain, item, lower, lower);
    for (struct implied_bounds *either = implied; either < implied + count; either++)
        domain_narrow(domain, either->item, either->lower, either->upper);
    return domain_propagate(domain);
}

bool fix_by_probing(struct domain *domain) {
    for (uint32_t item = 0; item < domain->program->size.items && !is_spent(domain->budget); item++)
        if (domain_range(domain, item) == 1 && !probe(domain, item))
            return false;
    return true;
}
