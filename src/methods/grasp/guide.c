#include "methods/grasp/guide.h"

#include "methods/simplex/bound.h"
#include "methods/simplex/simplex.h"
#include "methods/simplex/sweeps.h"

enum { FEWEST_SWEEPS = 22, MOST_SWEEPS = 60, SWEPT_ENTRIES = 30000000 };
static const int64_t SIMPLEX_WORK = 500000000;
static const double PENALTY_FACTOR = 2;

struct guide_header {
    struct program_size size;
    int64_t constant;
    double typical_value;
    uint64_t is_optimal;
};

struct guide guide_in(const void *block) {
    const struct guide_header *header = block;
    struct guide guide = {{header->size, .constant = header->constant},
                          .typical_value = header->typical_value,
                          .is_optimal = header->is_optimal};
    program_attach(&guide.program, (void *)(header + 1));
    guide.shares = (double *)((char *)guide.program.values + program_bytes(header->size));
    guide.profits = guide.shares + header->size.items;
    guide.penalties = guide.profits + header->size.items;
    guide.prices = guide.penalties + header->size.rows;
    return guide;
}

/* Returns false if it has to leave the prices to the sweeps. */
static bool relax_by_simplex(struct guide *guide, struct domain *domain, struct exact_bound *exact,
                             bool *infeasible) {
    const struct program *program = &guide->program;
    if (min_u32(program->size.rows, program->size.items) > MOST_TIGHT_ROWS)
        return false;
    struct simplex simplex;
    enum simplex_end end = SIMPLEX_UNFINISHED;
    int64_t limit = budget_narrow(domain->budget, SIMPLEX_WORK);
    if (simplex_open(&simplex, domain))
        end = simplex_solve(&simplex, -INFINITY, UINT32_MAX);
    domain->budget->limit = limit;
    if (end != SIMPLEX_UNFINISHED)
        simplex_prices(&simplex, end, exact->prices);
    for (uint32_t item = 0; end == SIMPLEX_OPTIMAL && item < program->size.items; item++)
        guide->shares[item] = simplex_share(&simplex, item);
    simplex_close(&simplex);
    *infeasible = end == SIMPLEX_INFEASIBLE && refuted_by_prices(exact, domain);
    guide->is_optimal = end == SIMPLEX_OPTIMAL;
    return guide->is_optimal || *infeasible;
}

/* A violation costs more than its price, and more than the row's items are worth for their size. */
static void set_penalties(struct guide *guide) {
    const struct program *program = &guide->program;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        double values = 0, sizes = 0;
        FOR_ROW (entry, program, row) {
            values += value_size(guide, entry->index);
            sizes += fabs((double)entry->coefficient);
        }
        guide->penalties[row] = PENALTY_FACTOR * fmax(fabs(guide->prices[row]), values / sizes);
    }
}

static bool relax(struct guide *guide, int64_t *bound, struct budget *budget) {
    const struct program *program = &guide->program;
    struct domain domain;
    struct exact_bound exact;
    bool infeasible = false;
    uint64_t sweeps =
        min_u64(FEWEST_SWEEPS + SWEPT_ENTRIES / (program_work(program) + 1), MOST_SWEEPS);
    bool ok = domain_open(&domain, program, budget) &&
              allocated(budget, bound_open(&exact, program, &domain.arena)) &&
              (relax_by_simplex(guide, &domain, &exact, &infeasible) ||
               price_by_sweeps(program, (uint32_t)sweeps, exact.prices, guide->shares, budget));
    if (ok) {
        *bound = infeasible ? NO_VALUE : bound_by_prices(&exact, &domain);
        for (uint32_t item = 0; item < program->size.items; item++)
            guide->profits[item] = ldexp((double)exact.profits[item], -exact.shift);
        memcpy(guide->prices, exact.prices, program->size.rows * sizeof *guide->prices);
        set_penalties(guide);
    }
    domain_close(&domain);
    return ok;
}

void *guide_create(const struct program *program, size_t *bytes, int64_t *bound,
                   struct budget *budget) {
    struct program_size size = program->size;
    *bytes = sizeof(struct guide_header) + program_bytes(size) +
             2 * ((size_t)size.items + size.rows) * sizeof(double);
    struct guide_header *header = calloc(1, *bytes);
    if (!allocated(budget, header))
        return NULL;
    double total = 0;
    for (uint32_t item = 0; item < size.items; item++)
        total += fabs((double)program->values[item]);
    *header = (struct guide_header){size, program->constant, (total + 1) / (size.items + 1), false};
    memcpy(header + 1, program->values, program_bytes(size));
    struct guide guide = guide_in(header);
    if (!relax(&guide, bound, budget)) {
        free(header);
        return NULL;
    }
    header->is_optimal = guide.is_optimal;
    return header;
}
