#include "core/check.h"
#include "methods/join/join.h"
#include "methods/join/pieces.h"
#include "methods/join/planes.h"
#include "methods/join/planner.h"
#include "methods/join/table.h"
#include "methods/local_proof.h"
#include "methods/mip/prover.h"
#include "methods/table.h"
#include "support/join_case.h"

#include <string.h>

enum { AMPLE = 1 << 24, ONE_ENTRY = 160 }; /* bytes for a table */

static void the_back_end_finds_the_pairs_of_the_plain_join(void **state) {
    assert_joins_as_the_plain_one(&join_on_cpu, (struct launch){NO_DEVICE}, 1, 500);
}

/* The plan of a pass that beats the first plane's bound less `drop`, with half its flips tabled. */
struct planned_pass {
    struct join_problem problem;
    struct planes planes;
    struct census census;
    struct cell_grid grid;
    struct join_plan *plan;
};

static void plan_a_pass(struct planned_pass *pass, const struct model *model, int64_t drop) {
    struct budget budget = NO_LIMITS;
    assert_null(join_problem_open(&pass->problem, model, &(bool){false}));
    assert_true(planes_open(&pass->planes, &pass->problem, &budget));
    const struct plane *plane = &pass->planes.list[0]->plane;
    take_census(&pass->census, plane, plane_bound(plane) - drop);
    assert_true(fit_grid(&pass->grid, &pass->census, pass->census.count / 2));
    pass->plan = make_plan(&pass->census, pass->census.count / 2, &pass->grid, 1);
}

static void close_pass(struct planned_pass *pass) {
    free(pass->plan);
    planes_close(&pass->planes);
    join_problem_close(&pass->problem);
}

/* From the very bottom of a query's cell to the very top of the one two below, there is less slack
 * than a cell's width if the flips were rounded down. Random passes are never so unlucky. */
static void two_steps_cost_no_more_than_their_least_slack(void **state) {
    static struct planned_pass pass;
    struct model model = correlated_model(&(struct dice){8}, 40, 3, 1000, 1);
    plan_a_pass(&pass, &model, 200);
    const struct join_plan *plan = pass.plan;
    int32_t sum[WIDE] = {[COST_LANE] = 1 << 20, [VALUE_LANE] = 2 << CELL_BITS};
    uint32_t steps[WIDE];
    pass.plan->last[VALUE_LANE] = (3 << CELL_BITS) - 1;
    struct cell cell = own_cell(NARROW, plan, sum);
    uint32_t movable = plan_steps(NARROW, plan, sum, steps, 1);
    for (int step = 0; step < 2; step++)
        assert_true(next_cell(plan, movable, UINT32_MAX, steps, 1, &cell));
    double slack = ldexp((1 << CELL_BITS) - 2 * MOST_DEPTH, plan->value_scale.shift) /
                   (double)plan->value_scale.factor;
    assert_in_range(sum[COST_LANE] - cell.budget, 1000,
                    (uint64_t)ldexp(slack, plan->price_shift - plan->budget_shift));
    close_pass(&pass);
    model_free(&model);
}

static struct model model_of_ties(uint32_t items, uint32_t members) {
    struct model model = correlated_model(&(struct dice){9}, items, 1, 0, members);
    memset(model.objectives[0].values, 0, items * sizeof(int64_t));
    return model;
}

static bool is_set(void *flag) {
    return *(const bool *)flag;
}

static void a_query_that_is_called_off_follows_no_chain(void **state) {
    static struct planned_pass pass;
    struct model model = model_of_ties(16, 2);
    struct error error;
    struct word_list found = {0};
    bool called_off = false;
    struct workplace workplace = {{NO_DEVICE}, calloc(1, AMPLE), AMPLE, is_set, &called_off};
    plan_a_pass(&pass, &model, 1);
    struct bytes plan = {pass.plan, pass.plan->size}, orders = {&pass.plan->to_beat, 8};
    void *thread = join_on_cpu.open(&workplace, &error);
    assert_true(join_on_cpu.load(thread, 1, plan, &(uint64_t){0}, &error));
    assert_true(join_on_cpu.run(thread, orders, (struct span){0, 1}, &found, &error));
    size_t words = found.count;
    called_off = true;
    assert_true(join_on_cpu.run(thread, orders, (struct span){0, 1}, &found, &error));
    assert_true(words > 0 && found.count == words);
    join_on_cpu.close(thread);
    word_list_free(&found);
    free(workplace.shared);
    close_pass(&pass);
    model_free(&model);
}

/* One run of a join. Its proof's context is the first member. */
struct trial {
    struct local_proof local;
    size_t memory;
    int64_t known;
    bool (*run)(void *, const struct round *, struct word_list *, double *);
    double query_seconds;
    unsigned rounds, resumed_passes;
    uint64_t entries;    /* of the last table */
    unsigned late_looks; /* at the hardware, after news of the proof, before its memory is there */
    unsigned saves_left; /* then it stops; 0 for never */
    atomic_bool pulled;
    struct word_list saved;
    struct shortlist list;
};

static int64_t known(void *context) {
    return ((const struct trial *)context)->known;
}

/* On a machine that seems so slow, small models too get levels, and passes of several rounds. */
static bool run_slowly(void *context, const struct round *round, struct word_list *findings,
                       double *seconds) {
    struct trial *trial = context;
    bool ok = trial->run(context, round, findings, seconds);
    *seconds = trial->query_seconds * (double)span_size(round->pieces);
    trial->resumed_passes +=
        trial->local.plans == 1 && trial->rounds == 0 && round->pieces.first > 0;
    trial->rounds++;
    trial->entries = ((const struct join_plan *)round->plan.start)->entries.subsets;
    return ok;
}

static struct proof_hardware hardware(void *context) {
    struct trial *trial = context;
    bool is_late = trial->late_looks > 0;
    trial->late_looks -= is_late && trial->local.progress.uses_cards;
    return (struct proof_hardware){1, 0, is_late, 1, is_late ? ONE_ENTRY : trial->memory, 0};
}

static void may_save(void *context, state_writer *write, const void *join) {
    struct trial *trial = context;
    trial->saved.count = 0;
    write(join, &trial->saved);
    if (trial->saves_left > 0 && --trial->saves_left == 0)
        atomic_store(&trial->pulled, true);
}

static enum proof_end run_trial(struct trial *trial, const struct model *model,
                                struct word_cursor saved) {
    struct proof *proof = &trial->local.proof;
    const char *obstacle;
    local_proof_open(&trial->local, EFFORT_FULL, (struct brake){INFINITY, &trial->pulled},
                     trial->memory);
    proof->wanted = trial->list.wanted;
    trial->run = proof->run;
    proof->run = run_slowly;
    proof->known = known;
    proof->hardware = hardware;
    proof->may_save = may_save;
    proof->saved = saved;
    struct join *join = join_open(model, &trial->list, proof, &obstacle);
    assert_non_null(join);
    enum proof_end end = join_prove(join);
    join_close(join);
    for (size_t i = 0; i < trial->list.count; i++) {
        const struct solution *solution = &trial->list.entries[i].solution;
        assert_true(check_selection(model, &solution->selection, solution->value, NULL,
                                    &(struct error){0}));
    }
    return end;
}

static struct trial new_trial(uint32_t wanted, size_t memory) {
    return (struct trial){.memory = memory,
                          .known = INFEASIBLE_BOUND,
                          .query_seconds = memory < AMPLE ? 0.01 : 1e-7,
                          .list = {wanted}};
}

static void close_trial(struct trial *trial) {
    local_proof_close(&trial->local);
    word_list_free(&trial->saved);
    shortlist_free(&trial->list);
}

static struct shortlist best_by_join(const struct model *model, uint32_t wanted, size_t memory) {
    struct trial trial = new_trial(wanted, memory);
    assert_int_equal(run_trial(&trial, model, (struct word_cursor){0}), PROOF_COMPLETE);
    struct shortlist list = trial.list;
    trial.list = (struct shortlist){0};
    close_trial(&trial);
    return list;
}

static void assert_same_values(const struct shortlist *a, const struct shortlist *b) {
    assert_int_equal(a->count, b->count);
    for (size_t i = 0; i < a->count; i++)
        assert_int_equal(a->entries[i].solution.value, b->entries[i].solution.value);
}

static void assert_same_solutions(const struct shortlist *a, const struct shortlist *b) {
    assert_same_values(a, b);
    for (size_t i = 0; i < a->count; i++) {
        struct selection x = a->entries[i].solution.selection, y = b->entries[i].solution.selection;
        assert_int_equal(x.count, y.count);
        assert_memory_equal(x.items, y.items, x.count * sizeof *x.items);
        assert_memory_equal(x.counts, y.counts, x.count * sizeof *x.counts);
    }
}

static struct shortlist best_by_enumeration(const struct model *model, uint32_t wanted) {
    struct shortlist list = {wanted};
    for (struct enumeration each = {model}; next_solution(&each);) {
        struct solution solution = {true, each.value};
        assert_true(selection_from_counts(&solution.selection, each.counts, model->items,
                                          &(struct error){0}));
        assert_true(shortlist_offer(&list, solution, 0));
    }
    shortlist_settle(&list);
    return list;
}

static uint32_t any_wanted(struct dice *dice) {
    static const uint32_t counts[] = {1, 1, 2, 7, 60, MOST_SHORTLISTED};
    return counts[roll(dice, 0, COUNT_OF(counts) - 1)];
}

static size_t any_memory(struct dice *dice) {
    return (size_t)ONE_ENTRY << roll(dice, 0, 10);
}

static void it_lists_what_enumeration_does(void **state) {
    struct dice dice = {2};
    unsigned infeasible = 0;
    for (unsigned turn = 0; turn < 400; turn++) {
        struct model model = small_join_model(&dice, turn);
        uint32_t wanted = any_wanted(&dice);
        struct shortlist expected = best_by_enumeration(&model, wanted);
        struct shortlist found = best_by_join(&model, wanted, any_memory(&dice));
        assert_same_values(&found, &expected);
        infeasible += expected.count == 0;
        shortlist_free(&found);
        shortlist_free(&expected);
        model_free(&model);
    }
    assert_in_range(infeasible, 10, 300);
}

static struct model middling_model(struct dice *dice, unsigned turn) {
    return correlated_model(dice, 28, (uint32_t)roll(dice, 2, 14), turn % 2 ? 1000 : 6,
                            turn % 3 ? 1 : 4);
}

static void it_agrees_with_the_tree_where_enumeration_is_too_slow(void **state) {
    struct dice dice = {3};
    for (unsigned turn = 0; turn < 24; turn++) {
        struct model model = middling_model(&dice, turn);
        struct local_proof local;
        local_proof_open(&local, EFFORT_FULL, NO_BRAKE, AMPLE);
        struct shortlist expected = {local.proof.wanted = turn % 4 ? 40 : 1};
        struct search search = {method_search(method_id("tabu")), .model = &model};
        assert_int_equal(prove_by_tree(&search, &expected, &local.proof, INT64_MAX, &(double){0}),
                         PROOF_COMPLETE);
        struct shortlist found = best_by_join(&model, expected.wanted, AMPLE);
        assert_same_values(&found, &expected);
        shortlist_free(&found);
        shortlist_free(&expected);
        local_proof_close(&local);
        model_free(&model);
    }
}

static void ties_fall_alike_for_any_memory_and_any_known_value(void **state) {
    struct dice dice = {4};
    for (unsigned turn = 0; turn < 120; turn++) {
        struct model model =
            turn % 2 ? small_join_model(&dice, turn / 2) : correlated_model(&dice, 16, 3, 3, 1);
        struct shortlist expected = best_by_join(&model, (uint32_t)roll(&dice, 1, 5), AMPLE);
        struct trial trial = new_trial(expected.wanted, any_memory(&dice));
        if (shortlist_last(&expected))
            trial.known = shortlist_last(&expected)->solution.value - roll(&dice, 0, 2);
        assert_int_equal(run_trial(&trial, &model, (struct word_cursor){0}), PROOF_COMPLETE);
        assert_same_solutions(&trial.list, &expected);
        close_trial(&trial);
        shortlist_free(&expected);
        model_free(&model);
    }
}

static void a_short_list_is_the_start_of_a_long_one(void **state) {
    struct dice dice = {7};
    for (unsigned turn = 0; turn < 150; turn++) {
        struct model model = correlated_model(&dice, 12, 2, 3, 1);
        struct shortlist few = best_by_join(&model, (uint32_t)roll(&dice, 1, 4), AMPLE);
        struct shortlist many = best_by_join(&model, 200, AMPLE), start = many;
        start.count = min_u64(many.count, few.wanted);
        assert_same_solutions(&few, &start);
        shortlist_free(&few);
        shortlist_free(&many);
        model_free(&model);
    }
}

/* Each run stops after a few saves, and the next goes on from there with other memory. */
static void it_resumes_to_the_same_solutions_with_true_bounds_on_the_way(void **state) {
    struct dice dice = {5};
    unsigned resumed_passes = 0;
    for (unsigned turn = 0; turn < 40; turn++) {
        struct model model = correlated_model(&dice, 22, 5, turn % 2 ? 1000 : 6, 1);
        struct shortlist expected = best_by_join(&model, turn % 4 ? 20 : 1, AMPLE);
        struct word_list saved = {0};
        for (bool done = false; !done;) {
            struct trial trial = new_trial(expected.wanted, (size_t)1000 << roll(&dice, 0, 2));
            trial.saves_left = (unsigned)roll(&dice, 2, 4);
            done = run_trial(&trial, &model, cursor_at_start(&saved)) == PROOF_COMPLETE;
            assert_true(expected.count == 0 ||
                        trial.local.bound >= expected.entries[0].solution.value);
            if (done)
                assert_same_solutions(&trial.list, &expected);
            resumed_passes += trial.resumed_passes;
            saved.count = 0;
            add_words(&saved, trial.saved.words, trial.saved.count);
            close_trial(&trial);
        }
        word_list_free(&saved);
        shortlist_free(&expected);
        model_free(&model);
    }
    assert_true(resumed_passes > 3);
}

static void a_resumed_pass_waits_for_the_card_that_has_room_for_it(void **state) {
    struct model model = correlated_model(&(struct dice){10}, 40, 5, 1000, 1);
    struct trial first = new_trial(20, 4000), second = first;
    first.saves_left = 30;
    second.saves_left = 2;
    second.late_looks = 3;
    assert_int_equal(run_trial(&first, &model, (struct word_cursor){0}), PROOF_STOPPED);
    assert_int_equal(run_trial(&second, &model, cursor_at_start(&first.saved)), PROOF_STOPPED);
    assert_int_equal(second.resumed_passes, 1);
    close_trial(&first);
    close_trial(&second);
    model_free(&model);
}

static void a_table_of_ties_stays_small(void **state) {
    struct model model = model_of_ties(100, 2);
    struct trial trial = new_trial(1, AMPLE);
    trial.saves_left = 1;
    run_trial(&trial, &model, (struct word_cursor){0});
    assert_in_range(trial.entries, 1000, 50000);
    close_trial(&trial);
    model_free(&model);
}

/* A checkpoint's CRC guards the claims. The join must only stay within its memory, and end. */
static void damaged_words_do_no_harm(void **state) {
    struct dice dice = {6};
    struct model model = correlated_model(&dice, 16, 3, 100, 1);
    struct trial first = new_trial(3, 1000);
    first.saves_left = 2;
    assert_int_equal(run_trial(&first, &model, (struct word_cursor){0}), PROOF_STOPPED);
    for (size_t turn = 0; turn < 3 * first.saved.count; turn++) {
        uint64_t *word = &first.saved.words[turn / 3], before = *word;
        *word = turn % 3 == 0 ? before + 1 : turn % 3 == 1 ? roll_word(&dice) : (uint64_t)INT64_MIN;
        struct trial trial = new_trial(3, AMPLE);
        assert_int_equal(run_trial(&trial, &model, cursor_at_start(&first.saved)), PROOF_COMPLETE);
        close_trial(&trial);
        *word = before;
    }
    close_trial(&first);
    model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_back_end_finds_the_pairs_of_the_plain_join),
        cmocka_unit_test(two_steps_cost_no_more_than_their_least_slack),
        cmocka_unit_test(a_query_that_is_called_off_follows_no_chain),
        cmocka_unit_test(it_lists_what_enumeration_does),
        cmocka_unit_test(it_agrees_with_the_tree_where_enumeration_is_too_slow),
        cmocka_unit_test(ties_fall_alike_for_any_memory_and_any_known_value),
        cmocka_unit_test(a_short_list_is_the_start_of_a_long_one),
        cmocka_unit_test(it_resumes_to_the_same_solutions_with_true_bounds_on_the_way),
        cmocka_unit_test(a_resumed_pass_waits_for_the_card_that_has_room_for_it),
        cmocka_unit_test(a_table_of_ties_stays_small),
        cmocka_unit_test(damaged_words_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
