#include "methods/join/prices.h"

#include "methods/simplex/simplex.h"

enum { PROGRAM_BITS = 58, MOST_PIVOTS = 100000 };
static const int64_t MOST_WORK = 2000000000;

/* A knapsack's sums may be wider than a programme's. This is the factor that makes a row fit. */
static double narrowing(const struct join_problem *problem, uint32_t row) {
    int bits = ilogb(problem->sizes[row] + 1);
    return bits > PROGRAM_BITS ? ldexp(1, PROGRAM_BITS - bits) : 1;
}

static int64_t narrowed(int64_t number, double factor) {
    return factor == 1 ? number : (int64_t)((double)number * factor);
}

static bool add_resource(struct row_list *rows, const struct join_problem *problem, uint32_t row,
                         int64_t low, int64_t high) {
    struct entry *entries = row_list_reserve(rows, problem->items);
    double factor = narrowing(problem, row);
    size_t size = 0;
    for (uint32_t item = 0; entries && item < problem->items; item++) {
        entries[size] = (struct entry){narrowed(item_weights(problem, item)[row], factor), item};
        size += entries[size].coefficient != 0;
    }
    if (entries)
        row_list_commit(rows, size, low == NO_LOW ? low : narrowed(low, factor),
                        high == NO_HIGH ? high : narrowed(high, factor));
    return entries != NULL;
}

static bool add_group(struct row_list *rows, struct choice group) {
    struct entry *entries = row_list_reserve(rows, group.end - group.first);
    for (uint32_t item = group.first; entries && item < group.end; item++)
        entries[item - group.first] = (struct entry){1, item};
    if (entries)
        row_list_commit(rows, group.end - group.first, group.takes_one ? 1 : NO_LOW, 1);
    return entries != NULL;
}

/* Its rows are the problem's but for the value, and then the groups. */
static bool make_program(struct program *program, const struct join_problem *problem,
                         int64_t low_count, int64_t high_count, struct budget *budget) {
    struct row_list rows = {0};
    bool ok = add_resource(&rows, problem, COUNT_ROW, low_count, high_count);
    for (uint32_t row = FIRST_RESOURCE; ok && row < problem->rows; row++)
        ok = add_resource(&rows, problem, row, problem->low[row], problem->high[row]);
    for (uint32_t group = 0; ok && group < problem->group_count; group++)
        ok = add_group(&rows, problem->choices[group]);
    ok = allocated(budget, ok) && program_create(program, problem->items, &rows, budget);
    row_list_free(&rows);
    double factor = narrowing(problem, VALUE_ROW);
    for (uint32_t item = 0; ok && item < problem->items; item++) {
        program->values[item] = narrowed(item_weights(problem, item)[VALUE_ROW], factor);
        program->upper[item] = problem->ranges[item];
    }
    return ok;
}

static void read_prices(const struct join_problem *problem, const struct simplex *simplex,
                        enum simplex_end end, double *scratch, double *prices) {
    simplex_prices(simplex, end, scratch);
    prices[COUNT_ROW] = scratch[0] / narrowing(problem, VALUE_ROW);
    for (uint32_t row = FIRST_RESOURCE; row < problem->rows; row++)
        prices[row] = scratch[row - 1] * narrowing(problem, row) / narrowing(problem, VALUE_ROW);
}

bool suggest_prices(struct suggestion *suggestion, const struct join_problem *problem,
                    int64_t low_count, int64_t high_count, struct budget *budget) {
    struct program program = {0};
    struct domain domain = {0};
    struct simplex simplex = {0};
    double *scratch;
    *suggestion = (struct suggestion){.count = 0};
    if (make_program(&program, problem, low_count, high_count, budget) &&
        domain_open(&domain, &program, budget) && simplex_open(&simplex, &domain) &&
        allocated(budget, NEW_IN(&domain.arena, scratch, program.size.rows))) {
        int64_t limit = budget_narrow(budget, MOST_WORK);
        enum simplex_end end = simplex_solve(&simplex, -INFINITY, MOST_PIVOTS);
        budget->limit = limit;
        if (end == SIMPLEX_INFEASIBLE)
            read_prices(problem, &simplex, end, scratch, suggestion->ray);
        read_prices(problem, &simplex, SIMPLEX_UNFINISHED, scratch, suggestion->prices);
        FOR_ROW (entry, &program, COUNT_ROW)
            suggestion->count += simplex_share(&simplex, entry->index);
    }
    simplex_close(&simplex);
    domain_close(&domain);
    program_free(&program);
    return !is_interrupted(budget);
}
