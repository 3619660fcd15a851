/* Proofs for any model, against enumeration. */
#include "core/solution.h"
#include "methods/groups/groups.h"
#include "methods/mip/conflict.h"
#include "methods/tree/solver.h"
#include "methods/tree/tree.h"
#include "support/general_case.h"

static void assert_worth(const struct model *model, const struct reduction *reduction,
                         const int64_t *counts, int64_t expected) {
    int64_t expanded[MOST_CASE_ITEMS], value;
    reduction_expand(reduction, counts, expanded);
    assert_true(is_solution(model, expanded, &value));
    assert_int_equal(value, expected);
}

/* With no presolve and no cuts. */
static int64_t optimum_by_tree(const struct model *model, const struct reduction *reduction,
                               uint32_t reliable, uint64_t *nodes) {
    struct budget budget = NO_LIMITS;
    struct node_solver *root = node_solver_open(&reduction->program, &budget);
    struct branch_tree tree = {0};
    int64_t best = NO_VALUE, least_bound = INT64_MAX;
    if (!reduction->infeasible && domain_propagate(&root->domain) &&
        tree_open(&tree, root, reliable, false))
        for (enum tree_news news; (news = tree_step(&tree, best + 1)) != TREE_DONE;) {
            if (news == TREE_FOUND)
                assert_worth(model, reduction, tree.counts,
                             best = program_value(&reduction->program, tree.counts));
            least_bound = min_i64(least_bound, max_i64(tree_bound(&tree), best));
        }
    assert_true(least_bound >= best);
    *nodes = tree.visited;
    tree_close(&tree);
    node_solver_close(root);
    return best;
}

static int64_t optimum_by_solver(const struct model *model, const struct reduction *reduction,
                                 int64_t known) {
    int64_t counts[MOST_CASE_ITEMS];
    struct exact_solver solver = {
        &reduction->program, {1000000, 10, 2, known % 2 ? 0 : 100000}, &NO_LIMITS, known, counts};
    assert_true(reduction->infeasible || solve_exactly(&solver, NULL, NULL));
    assert_int_equal(solver.found, solver.best > known);
    if (solver.found)
        assert_worth(model, reduction, counts, solver.best);
    return solver.best;
}

static void the_tree_and_the_solver_find_the_enumerated_optimum(void **state) {
    struct dice dice = {1};
    unsigned infeasible = 0, branched = 0, refuted_by_tree = 0;
    for (int round = 0; round < 1200; round++) {
        struct model model = random_general_model(&dice, round % 10 ? 10 : 14);
        struct reduction reduction = reduced(&model);
        int64_t best = enumerated_optimum(&model);
        uint64_t nodes;
        assert_int_equal(optimum_by_tree(&model, &reduction, round % 3, &nodes), best);
        assert_int_equal(optimum_by_solver(&model, &reduction, NO_VALUE), best);
        if (best != NO_VALUE)
            assert_int_equal(
                optimum_by_solver(&model, &reduction, best - roll(&dice, 0, 1 << round % 12)),
                best);
        infeasible += best == NO_VALUE;
        branched += nodes > 20;
        refuted_by_tree += best == NO_VALUE && nodes > 5;
        reduction_free(&reduction);
        model_free(&model);
    }
    assert_true(infeasible > 50 && branched > 50 && refuted_by_tree > 3);
}

/* Too large to enumerate, but large enough for restarts and many dives. */
static void the_solver_agrees_with_the_plain_tree(void **state) {
    struct dice dice = {2};
    unsigned large = 0;
    for (int round = 0; round < 150; round++) {
        struct model model = random_general_model(&dice, 23);
        struct reduction reduction = reduced(&model);
        uint64_t nodes;
        assert_int_equal(optimum_by_solver(&model, &reduction, NO_VALUE),
                         optimum_by_tree(&model, &reduction, 0, &nodes));
        large += nodes > 1000;
        reduction_free(&reduction);
        model_free(&model);
    }
    assert_true(large > 5);
}

static void a_solver_that_is_cut_short_claims_only_a_true_bound(void **state) {
    struct dice dice = {3};
    unsigned bounded = 0;
    for (int round = 0; round < 600; round++) {
        struct model model = random_general_model(&dice, 11);
        struct reduction reduction = reduced(&model);
        struct budget budget = {.limit = roll(&dice, 0, 60000), .brake = NO_BRAKE};
        int64_t counts[MOST_CASE_ITEMS], best = enumerated_optimum(&model);
        struct exact_solver solver = {
            &reduction.program, {1000, round % 2, 2, 5000}, &budget, NO_VALUE, counts};
        bool solved = reduction.infeasible || solve_exactly(&solver, NULL, NULL);
        assert_true(solved ? solver.best == best : max_i64(solver.best, solver.bound) >= best);
        bounded += !solved && solver.bound < INT64_MAX;
        reduction_free(&reduction);
        model_free(&model);
    }
    assert_true(bounded > 30);
}

static void one_resource_with_groups_is_solved_by_its_programme(void **state) {
    struct dice dice = {4};
    unsigned solved = 0;
    for (int round = 0; round < 2000; round++) {
        struct model model = random_groups(&dice, round % 20 ? (uint32_t)roll(&dice, 2, 10) : 26);
        struct reduction reduction = reduced(&model);
        uint64_t nodes;
        int64_t best = round % 20 ? enumerated_optimum(&model)
                                  : optimum_by_tree(&model, &reduction, 0, &nodes);
        int64_t needed = round % 3 || best == NO_VALUE ? -INT64_MAX : best + roll(&dice, -1, 1),
                counts[MOST_CASE_ITEMS];
        bool found;
        if (!reduction.infeasible &&
            solve_groups(&reduction.program, needed, counts, &found, &NO_LIMITS) == GROUPS_SOLVED) {
            assert_int_equal(found, best >= needed);
            if (found)
                assert_worth(&model, &reduction, counts, best);
            solved++;
        }
        reduction_free(&reduction);
        model_free(&model);
    }
    assert_true(solved > 1000);
}

static void large_groups_keep_to_the_budget(void **state) {
    enum { OPTIONS = 3000, WORK = 3000000 };
    struct dice dice = {6};
    struct model model;
    assert_true(model_create_dense(&model, 3 * OPTIONS, 4, 1, &(struct error){0}));
    for (uint32_t item = 0; item < model.items; item++) {
        model.objectives[0].values[item] = model.rows[3].coefficients[item] =
            roll(&dice, 1, 1LL << 40);
        model.rows[item / OPTIONS].coefficients[item] = model.rows[item / OPTIONS].high = 1;
    }
    model.rows[3].high = 1LL << 41;
    struct reduction reduction = reduced(&model);
    struct budget budget = {.limit = WORK, .brake = NO_BRAKE};
    static int64_t counts[3 * OPTIONS];
    assert_int_equal(solve_groups(&reduction.program, 0, counts, &(bool){0}, &budget),
                     GROUPS_UNFINISHED);
    assert_true(budget.used < 2 * WORK);
    reduction_free(&reduction);
    model_free(&model);
}

static bool is_feasible_without(const struct model *model, const struct selection *rows,
                                uint32_t dropped) {
    struct row kept[2 * MOST_CASE_ITEMS];
    struct model part = *model;
    part.rows = kept;
    part.row_count = 0;
    for (uint32_t place = 0; place < rows->count; place++)
        if (place != dropped)
            kept[part.row_count++] = model->rows[rows->items[place]];
    return next_solution(&(struct enumeration){&part});
}

static void a_conflict_is_infeasible_and_needs_each_of_its_rows(void **state) {
    struct dice dice = {5};
    unsigned several = 0;
    for (int round = 0; round < 2000; round++) {
        struct model model = random_general_model(&dice, 8);
        struct selection rows = {0};
        if (enumerated_optimum(&model) == NO_VALUE) {
            assert_true(find_clashing_rows(&model, NO_BRAKE, &rows, &(struct error){0}));
            assert_false(is_feasible_without(&model, &rows, rows.count));
        }
        for (uint32_t place = 0; place < rows.count; place++)
            assert_true(is_feasible_without(&model, &rows, place));
        several += rows.count > 2;
        selection_free(&rows);
        model_free(&model);
    }
    assert_true(several > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_and_the_solver_find_the_enumerated_optimum),
        cmocka_unit_test(the_solver_agrees_with_the_plain_tree),
        cmocka_unit_test(a_solver_that_is_cut_short_claims_only_a_true_bound),
        cmocka_unit_test(one_resource_with_groups_is_solved_by_its_programme),
        cmocka_unit_test(large_groups_keep_to_the_budget),
        cmocka_unit_test(a_conflict_is_infeasible_and_needs_each_of_its_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
