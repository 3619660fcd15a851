#include "presolve/presolve.h"

#include "presolve/cliques.h"
#include "presolve/fixing.h"

/* Another round follows if this one took away at least this part of the programme. */
enum { WORTHWHILE_PART = 50 };

static bool fix_within(bool (*fix)(struct domain *), struct domain *domain, int64_t work) {
    int64_t limit = budget_narrow(domain->budget, work);
    bool feasible = fix(domain);
    domain->budget->limit = limit;
    return feasible;
}

static bool narrows_any_item(const struct domain *domain) {
    for (size_t i = 0; i < domain->trail_size; i++)
        if (domain->trail[i].kind != UNDO_WIDEST)
            return true;
    return false;
}

static bool merge_within(struct program *program, int64_t work, struct budget *budget) {
    int64_t limit = budget_narrow(budget, work);
    bool ok = merge_groups(program, budget);
    budget->limit = limit;
    return ok;
}

static bool run_round(struct reduction *reduction, int64_t search_work, bool keeps_all,
                      struct budget *budget) {
    struct domain domain;
    struct reduction further = {0};
    bool ok = domain_open(&domain, &reduction->program, budget);
    if (ok)
        reduction->infeasible =
            !(domain_propagate(&domain) &&
              (keeps_all ||
               (fix_unopposed(&domain) && fix_within(fix_dominated, &domain, search_work))) &&
              fix_within(fix_by_probing, &domain, search_work));
    if (ok && !reduction->infeasible && narrows_any_item(&domain) &&
        (ok = reduce_to_bounds(&further, &reduction->program, domain.lower, domain.upper, budget)))
        reduction_chain(reduction, &further);
    reduction_free(&further);
    domain_close(&domain);
    return ok && !budget->out_of_memory;
}

static bool run_rounds(struct reduction *reduction, int64_t search_work, bool keeps_all,
                       struct budget *budget) {
    while (!reduction->infeasible && !is_spent(budget)) {
        size_t before = program_work(&reduction->program);
        if (!merge_within(&reduction->program, search_work, budget) ||
            !run_round(reduction, search_work, keeps_all, budget))
            return false;
        if (program_work(&reduction->program) >= before - before / WORTHWHILE_PART)
            break;
    }
    return true;
}

bool presolve(struct reduction *reduction, int64_t search_work, struct budget *budget) {
    return run_rounds(reduction, search_work, false, budget);
}

bool presolve_keeping_all(struct reduction *reduction, int64_t search_work, struct budget *budget) {
    return run_rounds(reduction, search_work, true, budget);
}
