#include "core/check.h"
#include "methods/join/join.h"
#include "methods/join/pieces.h"
#include "methods/local_proof.h"
#include "methods/mip/prover.h"
#include "methods/table.h"
#include "support/join_case.h"

enum { AMPLE = 1 << 24, ONE_ENTRY = 160 }; /* bytes for a table */

static void the_back_end_finds_the_pairs_of_the_plain_join(void **state) {
    assert_joins_as_the_plain_one(&join_on_cpu, (struct launch){NO_DEVICE}, 1, 500);
}

/* One run of a join. Its proof's context is the first member. */
struct trial {
    struct local_proof local;
    size_t memory;
    int64_t known;
    bool (*run)(void *, const struct round *, struct word_list *, double *);
    double query_seconds;
    unsigned rounds, resumed_passes;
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
    return ok;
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
        cmocka_unit_test(it_lists_what_enumeration_does),
        cmocka_unit_test(it_agrees_with_the_tree_where_enumeration_is_too_slow),
        cmocka_unit_test(ties_fall_alike_for_any_memory_and_any_known_value),
        cmocka_unit_test(a_short_list_is_the_start_of_a_long_one),
        cmocka_unit_test(it_resumes_to_the_same_solutions_with_true_bounds_on_the_way),
        cmocka_unit_test(damaged_words_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
