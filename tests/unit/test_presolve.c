#include "core/check.h"
#include "presolve/cliques.h"
#include "presolve/fixing.h"
#include "presolve/knapsack.h"
#include "presolve/parts.h"
#include "presolve/presolve.h"
#include "presolve/restate.h"
#include "support/general_case.h"

struct census {
    uint64_t solutions;
    int64_t best;
};

/* Each solution of the reduction must stand for one of the model, of the same value. */
static struct census census_of(const struct reduction *reduction, const struct model *model) {
    struct census census = {0, NO_VALUE};
    if (reduction->infeasible)
        return census;
    struct model small = model_of_program(&reduction->program);
    for (struct enumeration each = {&small}; next_solution(&each); census.solutions++) {
        int64_t counts[MOST_CASE_ITEMS], value;
        reduction_expand(reduction, each.counts, counts);
        assert_true(is_solution(model, counts, &value));
        assert_int_equal(value, each.value);
        census.best = max_i64(census.best, value);
    }
    model_free(&small);
    return census;
}

static void tightened_rows_allow_the_same_solutions(void **state) {
    struct dice dice = {1};
    unsigned fewer_rows = 0;
    for (int round = 0; round < 2000; round++) {
        struct model model = random_general_model(&dice, 7);
        struct reduction reduction = reduced(&model);
        uint64_t solutions = 0;
        for (struct enumeration each = {&model}; next_solution(&each);)
            solutions++;
        assert_int_equal(census_of(&reduction, &model).solutions, solutions);
        fewer_rows += reduction.program.size.rows < model.row_count;
        reduction_free(&reduction);
        model_free(&model);
    }
    assert_true(fewer_rows > 200);
}

static void a_large_coefficient_is_capped_and_twins_are_merged(void **state) {
    static const int64_t rows[3][3] = {{100, 4, 2}, {0, 3, -3}, {0, -1, 1}};
    struct model model;
    assert_true(model_create_dense(&model, 3, 3, 1, &(struct error){0}));
    for (int row = 0; row < 3; row++)
        memcpy(model.rows[row].coefficients, rows[row], sizeof rows[row]);
    model.rows[0].high = 102;
    model.rows[1].high = 2;
    struct reduction reduction = reduced(&model);
    const struct program *program = &reduction.program;
    assert_int_equal(program->size.rows, 2);
    assert_int_equal(program->row_entries[0].coefficient, 2); /* 2a + 2b + c <= 3 */
    assert_int_equal(program->high[0], 3);
    assert_true(program->low[1] == 0 && program->high[1] == 0); /* b = c */
    reduction_free(&reduction);
    model_free(&model);
}

static void presolve_keeps_the_optimum(void **state) {
    struct dice dice = {2};
    unsigned emptied = 0, refuted = 0;
    for (int round = 0; round < 2000; round++) {
        struct model model = random_general_model(&dice, 9);
        struct reduction reduction = reduced(&model);
        bool was_infeasible = reduction.infeasible;
        assert_true(presolve(&reduction, 1000000, &NO_LIMITS));
        assert_int_equal(census_of(&reduction, &model).best, enumerated_optimum(&model));
        emptied += !reduction.infeasible && reduction.program.size.items == 0;
        refuted += reduction.infeasible && !was_infeasible;
        reduction_free(&reduction);
        model_free(&model);
    }
    assert_true(emptied > 100 && refuted > 20);
}

static void conflicts_merge_into_groups_with_the_same_solutions(void **state) {
    struct dice dice = {6};
    unsigned merged = 0;
    for (int round = 0; round < 500; round++) {
        struct model model;
        assert_true(
            model_create_dense(&model, 8, (uint32_t)roll(&dice, 1, 20), 1, &(struct error){0}));
        for (struct row *row = model.rows; row < model.rows + model.row_count; row++) {
            for (int64_t left = roll(&dice, 2, 3); left > 0; left--)
                row->coefficients[roll(&dice, 0, 7)] = 1;
            row->high = roll(&dice, 0, 9) ? 1 : 2;
            row->low = roll(&dice, 0, 9) == 0;
        }
        struct reduction reduction = reduced(&model);
        uint64_t solutions = census_of(&reduction, &model).solutions;
        uint32_t rows = reduction.program.size.rows;
        struct budget budget = {.limit = round % 2 ? INT64_MAX : roll(&dice, 0, 500),
                                .brake = NO_BRAKE};
        assert_true(merge_groups(&reduction.program, &budget));
        assert_int_equal(census_of(&reduction, &model).solutions, solutions);
        merged += reduction.program.size.rows < rows;
        reduction_free(&reduction);
        model_free(&model);
    }
    assert_true(merged > 200);
}

static int64_t optimum_within(const struct domain *domain, uint64_t *solutions) {
    struct model model = model_of_program(domain->program);
    memcpy(model.lower, domain->lower, model.items * sizeof *model.lower);
    memcpy(model.upper, domain->upper, model.items * sizeof *model.upper);
    int64_t best = NO_VALUE;
    *solutions = 0;
    for (struct enumeration each = {&model}; next_solution(&each); ++*solutions)
        best = max_i64(best, each.value);
    model_free(&model);
    return best;
}

static void check_fixing(bool (*fix)(struct domain *), bool keeps_all) {
    struct dice dice = {3};
    unsigned useful = 0;
    for (int round = 0; round < 1500; round++) {
        struct model model = round % 4 ? random_general_model(&dice, 8) : random_groups(&dice, 8);
        struct reduction reduction = reduced(&model);
        struct budget budget = NO_LIMITS;
        struct domain domain = {0};
        if (!reduction.infeasible && domain_open(&domain, &reduction.program, &budget) &&
            (fix == domain_propagate || domain_propagate(&domain))) {
            uint64_t before, after = 0;
            uint32_t open = domain.open_count;
            int64_t best = optimum_within(&domain, &before);
            assert_int_equal(fix(&domain) ? optimum_within(&domain, &after) : NO_VALUE, best);
            assert_true(!keeps_all || after == before);
            useful += domain.open_count < open;
        }
        domain_close(&domain);
        reduction_free(&reduction);
        model_free(&model);
    }
    assert_true(useful > 50);
}

static void propagation_and_probing_lose_no_solution(void **state) {
    check_fixing(domain_propagate, true);
    check_fixing(fix_by_probing, true);
}

static void dual_reductions_keep_a_best_solution(void **state) {
    check_fixing(fix_unopposed, false);
    check_fixing(fix_dominated, false);
}

static void two_rows_cannot_shave_a_huge_range_for_ever(void **state) {
    static const int64_t rows[2][2] = {{1000, -999}, {-1001, 1002}};
    struct model model;
    assert_true(model_create_dense(&model, 2, 2, 1, &(struct error){0}));
    assert_true(model_add_bounds(&model, &(struct error){0}));
    for (int i = 0; i < 2; i++) {
        memcpy(model.rows[i].coefficients, rows[i], sizeof rows[i]);
        model.upper[i] = 1000000000000;
    }
    struct reduction reduction = reduced(&model);
    struct budget budget = NO_LIMITS;
    struct domain domain;
    assert_true(domain_open(&domain, &reduction.program, &budget) && domain_propagate(&domain));
    assert_true(budget.used < 1000);
    domain_close(&domain);
    reduction_free(&reduction);
    model_free(&model);
}

/* The wide item keeps the long row near its limit while the chain is followed. */
static void a_chain_beside_a_long_row_takes_linear_work(void **state) {
    enum { LINKS = 3000, WIDE = 100000000 };
    struct model model;
    assert_true(model_create_dense(&model, LINKS + 1, 1, 1, &(struct error){0}));
    assert_true(model_add_bounds(&model, &(struct error){0}));
    model.upper[LINKS] = model.rows[0].high = WIDE;
    for (uint32_t item = 0; item <= LINKS; item++)
        model.rows[0].coefficients[item] = 1;
    for (uint32_t item = 0; item + 1 < LINKS; item++) {
        struct row *link = model_add_row(&model, 2, &(struct error){0});
        memcpy(link->items, (uint32_t[]){item, item + 1}, 2 * sizeof *link->items);
        memcpy(link->coefficients, (int64_t[]){1, -1}, 2 * sizeof *link->coefficients);
        link->high = 0;
    }
    struct reduction reduction = reduced(&model);
    struct budget budget = NO_LIMITS;
    struct domain domain;
    assert_true(domain_open(&domain, &reduction.program, &budget) && domain_propagate(&domain));
    assert_true(domain_try(&domain, 0, 1, 1) && domain_try(&domain, LINKS - 1, 1, 1));
    assert_true(domain.open_count == 1 && budget.used < 100 * LINKS);
    domain_close(&domain);
    reduction_free(&reduction);
    model_free(&model);
}

static void the_parts_optima_add_up(void **state) {
    struct dice dice = {4};
    unsigned split = 0;
    for (int round = 0; round < 1000; round++) {
        struct model model = random_general_model(&dice, 8);
        struct reduction reduction = reduced(&model);
        struct parts parts = {0};
        int64_t best = enumerated_optimum(&model), sum = reduction.program.constant;
        assert_true(best == NO_VALUE || parts_find(&parts, &reduction.program, &NO_LIMITS));
        for (uint32_t part = 0; part < parts.count; part++) {
            struct program program;
            assert_true(part_program(&parts, part, &program, &NO_LIMITS));
            assert_true(program.size.items <=
                        parts.item_starts[parts.count] - parts.item_starts[parts.count - 1]);
            struct model alone = model_of_program(&program);
            sum += enumerated_optimum(&alone);
            model_free(&alone);
            program_free(&program);
        }
        assert_true(best == NO_VALUE || sum == best);
        split += parts.count > 1;
        parts_free(&parts);
        reduction_free(&reduction);
        model_free(&model);
    }
    assert_true(split > 100);
}

static void check_restatement(const struct model *model, const struct restatement *restated) {
    assert_true(has_knapsack_shape(&restated->plain));
    assert_int_equal(enumerated_optimum(&restated->plain) + restated->offset,
                     enumerated_optimum(model));
    for (struct enumeration each = {&restated->plain}; next_solution(&each);) {
        struct selection plain, whole, back;
        struct error error;
        assert_true(selection_from_counts(&plain, each.counts, restated->plain.items, &error));
        assert_true(restated_to_model(restated, &plain, &whole, &error));
        assert_true(check_selection(model, &whole, each.value + restated->offset, NULL, &error));
        assert_true(restated_from_model(restated, &whole, &back, &error));
        assert_int_equal(back.count, plain.count);
        assert_memory_equal(back.counts, plain.counts, plain.count * sizeof *plain.counts);
        selection_free(&plain), selection_free(&whole), selection_free(&back);
    }
}

static void a_knapsack_in_disguise_keeps_its_solutions(void **state) {
    struct dice dice = {5};
    unsigned turned = 0, refused = 0;
    for (int round = 0; round < 3000; round++) {
        struct model model = random_general_model(&dice, 6);
        struct restatement restated;
        assert_true(restate(&restated, &model, &(struct error){0}));
        if (!restated.obstacle)
            check_restatement(&model, &restated);
        turned += !restated.obstacle && memchr(restated.directions, -1, model.items);
        refused += restated.obstacle != NULL;
        restatement_free(&restated);
        model_free(&model);
    }
    assert_true(turned > 200 && refused > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tightened_rows_allow_the_same_solutions),
        cmocka_unit_test(a_large_coefficient_is_capped_and_twins_are_merged),
        cmocka_unit_test(presolve_keeps_the_optimum),
        cmocka_unit_test(conflicts_merge_into_groups_with_the_same_solutions),
        cmocka_unit_test(propagation_and_probing_lose_no_solution),
        cmocka_unit_test(dual_reductions_keep_a_best_solution),
        cmocka_unit_test(two_rows_cannot_shave_a_huge_range_for_ever),
        cmocka_unit_test(a_chain_beside_a_long_row_takes_linear_work),
        cmocka_unit_test(the_parts_optima_add_up),
        cmocka_unit_test(a_knapsack_in_disguise_keeps_its_solutions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
