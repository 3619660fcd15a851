/* The simplex, exact bounds and cuts of the general methods. */
#include "methods/cuts/separation.h"
#include "methods/simplex/sweeps.h"
#include "methods/tree/node.h"
#include "support/general_case.h"

struct relaxation_case {
    struct budget budget;
    struct reduction reduction;
    struct model model; /* of the programme */
    struct node_solver *solver;
};

static void open_case(struct relaxation_case *test, struct dice *dice, int bits) {
    for (;;) {
        struct model model = random_general_model(dice, bits);
        *test = (struct relaxation_case){NO_LIMITS, reduced(&model)};
        model_free(&model);
        if (!test->reduction.infeasible && test->reduction.program.size.rows > 0)
            break;
        reduction_free(&test->reduction);
    }
    test->model = model_of_program(&test->reduction.program);
    assert_non_null(test->solver = node_solver_open(&test->reduction.program, &test->budget));
}

static void close_case(struct relaxation_case *test) {
    node_solver_close(test->solver);
    model_free(&test->model);
    reduction_free(&test->reduction);
}

static bool is_within(const struct domain *domain, const int64_t *counts) {
    for (uint32_t item = 0; item < domain->program->size.items; item++)
        if (counts[item] < domain->lower[item] || counts[item] > domain->upper[item])
            return false;
    return true;
}

/* Shares that keep the rows and are worth the prices' bound are optimal, by duality. */
static void assert_optimal(struct node_solver *solver) {
    const struct program *program = solver->domain.program;
    double value = (double)program->constant, size = 1;
    for (uint32_t row = 0; row < program->size.rows; row++) {
        double total = 0, tolerance = 1e-6 / solver->simplex.basis.row_units[row];
        FOR_ROW (entry, program, row)
            total += (double)entry->coefficient * simplex_share(&solver->simplex, entry->index);
        assert_true(total > (double)program->low[row] - tolerance &&
                    total < (double)program->high[row] + tolerance);
    }
    for (uint32_t item = 0; item < program->size.items; item++) {
        double share = simplex_share(&solver->simplex, item);
        assert_true(share > (double)solver->domain.lower[item] - 1e-6 &&
                    share < (double)solver->domain.upper[item] + 1e-6);
        value += (double)program->values[item] * share;
        size += fabs((double)program->values[item]);
    }
    bound_by_prices(&solver->exact, &solver->domain);
    assert_true(fabs(ldexp((double)solver->exact.total, -solver->exact.shift) - value) <
                0.2 + 1e-6 * size);
}

static void the_simplex_reaches_the_optimum_from_any_basis(void **state) {
    struct dice dice = {1};
    unsigned optimal = 0, refuted = 0, unsettled = 0;
    for (int round = 0; round < 300; round++) {
        struct relaxation_case test;
        open_case(&test, &dice, 40);
        struct node_solver *solver = test.solver;
        for (int step = 0; step < 40; step++) {
            enum simplex_end end = simplex_solve(&solver->simplex, -INFINITY, 10000);
            simplex_prices(&solver->simplex, end, solver->exact.prices);
            if (end == SIMPLEX_OPTIMAL)
                assert_optimal(solver), optimal++;
            else if (end == SIMPLEX_INFEASIBLE &&
                     refuted_by_prices(&solver->exact, &solver->domain))
                refuted++;
            else
                unsettled++;
            if (end != SIMPLEX_OPTIMAL)
                domain_undo(&solver->domain, 0);
            uint32_t item = (uint32_t)roll(&dice, 0, test.model.items - 1);
            int64_t count = roll(&dice, 0, test.model.upper[item]);
            domain_narrow(&solver->domain, item, count, count);
        }
        close_case(&test);
    }
    assert_true(optimal > 5000 && refuted > 500 && unsettled < 20);
}

static void any_prices_give_a_true_bound_and_safe_narrowing(void **state) {
    static const double odd[] = {NAN, INFINITY, -INFINITY, 1e300, 1e-300, 0x1p70};
    struct dice dice = {2};
    unsigned narrowed = 0;
    for (int round = 0; round < 1500; round++) {
        struct relaxation_case test;
        open_case(&test, &dice, 8);
        struct node_solver *solver = test.solver;
        simplex_solve(&solver->simplex, -INFINITY, 100);
        simplex_prices(&solver->simplex, SIMPLEX_OPTIMAL, solver->exact.prices);
        for (uint32_t row = 0; round % 2 && row < test.model.row_count; row++)
            solver->exact.prices[row] = roll(&dice, 0, 5)
                                            ? solver->exact.prices[row] * (double)roll(&dice, -1, 3)
                                            : odd[roll(&dice, 0, COUNT_OF(odd) - 1)];
        int64_t best = enumerated_optimum(&test.model);
        assert_true(best == NO_VALUE || !refuted_by_prices(&solver->exact, &solver->domain));
        assert_true(bound_by_prices(&solver->exact, &solver->domain) >= best);
        int64_t needed = best == NO_VALUE ? INT64_MAX : best - roll(&dice, 0, 2);
        if (best != NO_VALUE)
            narrow_by_profits(&solver->exact, &solver->domain, needed);
        for (struct enumeration each = {&test.model}; next_solution(&each);)
            assert_true(each.value < needed || is_within(&solver->domain, each.counts));
        narrowed += solver->domain.trail_size > 0;
        close_case(&test);
    }
    assert_true(narrowed > 300);
}

static void the_sweeps_come_near_the_simplex(void **state) {
    struct dice dice = {3};
    unsigned near = 0, solved = 0;
    for (int round = 0; round < 100; round++) {
        struct relaxation_case test;
        double shares[MOST_CASE_ITEMS], size = 1;
        open_case(&test, &dice, 60);
        struct node_solver *solver = test.solver;
        for (uint32_t item = 0; item < test.model.items; item++)
            size += fabs((double)(test.model.objectives[0].values[item] * test.model.upper[item]));
        if (simplex_solve(&solver->simplex, -INFINITY, 10000) == SIMPLEX_OPTIMAL) {
            assert_true(price_by_sweeps(&test.reduction.program, 100, solver->exact.prices, shares,
                                        &test.budget));
            near += (double)bound_by_prices(&solver->exact, &solver->domain) <
                    solver->simplex.objective + 0.01 * size;
            solved++;
        }
        close_case(&test);
    }
    assert_true(solved > 50 && near > solved * 0.9);
}

enum cut_kind { COVERS, CLIQUES, ROUNDINGS };

static unsigned check_cuts(const struct relaxation_case *test, enum cut_kind kind) {
    struct node_solver *solver = test->solver;
    double shares[MOST_CASE_ITEMS];
    struct separation separation = {&solver->domain, solver->domain.program, solver->domain.budget,
                                    solver->original_rows, shares};
    for (uint32_t item = 0; item < test->model.items; item++)
        shares[item] = simplex_share(&solver->simplex, item);
    if (kind == ROUNDINGS)
        separate_roundings(&separation, &solver->simplex);
    else
        (kind == COVERS ? separate_covers : separate_cliques)(&separation);
    const struct row_list *cuts = &separation.cuts;
    for (struct enumeration each = {&test->model}; cuts->count && next_solution(&each);)
        for (size_t cut = 0; cut < cuts->count && is_within(&solver->domain, each.counts); cut++) {
            int64_t total = 0;
            for (size_t at = cuts->rows[cut].first; at < cuts->rows[cut].end; at++)
                total += cuts->entries[at].coefficient * each.counts[cuts->entries[at].index];
            assert_true(total <= cuts->rows[cut].high);
        }
    unsigned broken = 0;
    for (size_t cut = 0; cut < cuts->count; cut++) {
        double total = 0;
        for (size_t at = cuts->rows[cut].first; at < cuts->rows[cut].end; at++)
            total += (double)cuts->entries[at].coefficient * shares[cuts->entries[at].index];
        broken += total > (double)cuts->rows[cut].high + 1e-4;
    }
    row_list_free(&separation.cuts);
    arena_free(&separation.arena);
    return broken;
}

/* Later rounds derive cuts from cuts. */
static void cuts_remove_the_relaxations_solution_and_no_whole_one(void **state) {
    struct dice dice = {4};
    unsigned broken[ROUNDINGS + 1] = {0};
    for (int round = 0; round < 800; round++) {
        struct relaxation_case test;
        open_case(&test, &dice, 9);
        if (round % 2)
            domain_narrow(&test.solver->domain, (uint32_t)roll(&dice, 0, test.model.items - 1), 1,
                          3);
        for (int pass = 0; pass < 3 && domain_propagate(&test.solver->domain) &&
                           !settle_node(test.solver, -INT64_MAX);
             pass++) {
            for (enum cut_kind kind = COVERS; kind <= ROUNDINGS; kind++)
                broken[kind] += check_cuts(&test, kind);
            if (!node_solver_cut(&test.solver, CUTS_ADD))
                break;
        }
        close_case(&test);
    }
    assert_true(broken[COVERS] > 100 && broken[CLIQUES] > 100 && broken[ROUNDINGS] > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_simplex_reaches_the_optimum_from_any_basis),
        cmocka_unit_test(any_prices_give_a_true_bound_and_safe_narrowing),
        cmocka_unit_test(the_sweeps_come_near_the_simplex),
        cmocka_unit_test(cuts_remove_the_relaxations_solution_and_no_whole_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
