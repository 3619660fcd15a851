/* The tree in rounds, its saved states and its lists, against enumeration. */
#include "core/check.h"
#include "methods/local_proof.h"
#include "methods/mip/prover.h"
#include "support/general_case.h"
#include "support/listing.h"

extern const struct method grasp_method;

/* One proof, and what it has told. */
struct trial {
    struct local_proof local; /* comes first, as the callbacks get it */
    const struct model *model;
    struct tree_sizes sizes;
    uint32_t wanted;
    bool searches;
    struct word_cursor saved;
    uint64_t damaged_round; /* whose findings get a wrong word, from 1 */
    struct dice *dice;

    struct shortlist list;
    struct word_list states; /* each after its length */
    uint64_t rounds;
    bool (*run)(void *, const struct round *, struct word_list *, double *);
};

static void damage(struct dice *dice, uint64_t *words, size_t count) {
    static const uint64_t odd[] = {0, 1, UINT64_MAX, INT64_MAX, 1ULL << 63, 1ULL << 61, 1ULL << 32};
    uint64_t *word = &words[roll(dice, 0, (int64_t)count - 1)];
    *word = roll(dice, 0, 1) ? odd[roll(dice, 0, COUNT_OF(odd) - 1)]
                             : *word ^ 1ULL << roll(dice, 0, roll(dice, 0, 1) ? 3 : 63);
}

static void save_state(void *context, state_writer *write, const void *state) {
    struct word_list *states = &((struct trial *)context)->states;
    size_t start = states->count;
    add_word(states, 0);
    write(state, states);
    states->words[start] = states->count - start - 1;
}

static struct word_cursor next_state(struct word_cursor *states) {
    uint64_t length = next_word(states);
    return (struct word_cursor){next_words(states, length), .left = length};
}

/* Every other round runs its pieces backwards, and a resumed proof counts them anew. */
static bool run_pieces(void *context, const struct round *round, struct word_list *findings,
                       double *seconds) {
    struct trial *trial = context;
    bool backwards = ++trial->rounds % 2;
    for (uint64_t i = 0; i < round->pieces.end; i++) {
        struct round one = *round;
        one.pieces.first = backwards ? round->pieces.end - 1 - i : i;
        one.pieces.end = one.pieces.first + 1;
        assert_true(trial->run(context, &one, findings, seconds));
    }
    if (trial->rounds == trial->damaged_round)
        damage(trial->dice, findings->words, findings->count);
    return true;
}

static enum proof_end prove(struct trial *trial, int64_t most_work) {
    struct proof *proof = &trial->local.proof;
    struct search search = {.model = trial->model};
    double settled;
    if (trial->searches) {
        search.method = &grasp_method;
        assert_true(grasp_method.prepare(&search, NO_BRAKE, &(struct error){0}));
    }
    local_proof_open(&trial->local, EFFORT_FULL, NO_BRAKE, 1 << 24);
    trial->run = proof->run;
    proof->run = run_pieces;
    proof->may_save = save_state;
    proof->saved = trial->saved;
    proof->wanted = trial->list.wanted = trial->wanted;
    enum proof_end end =
        prove_by_sized_tree(&search, &trial->list, proof, most_work, trial->sizes, &settled);
    search_close(&search);
    for (size_t i = 0; i < trial->list.count; i++) {
        const struct solution *solution = &trial->list.entries[i].solution;
        assert_true(check_selection(trial->model, &solution->selection, solution->value, NULL,
                                    &(struct error){0}));
    }
    return end;
}

static void trial_close(struct trial *trial) {
    local_proof_close(&trial->local);
    shortlist_free(&trial->list);
    word_list_free(&trial->states);
}

static struct trial any_trial(struct dice *dice, const struct model *model, uint32_t wanted) {
    static const int64_t setups[] = {0, 0, 1, 50};
    struct tree_sizes sizes = {(int64_t)1 << roll(dice, 0, 17), setups[roll(dice, 0, 3)],
                               .most_open = roll(dice, 0, 2) ? 1000 : 2};
    return (struct trial){.model = model, sizes, wanted, .dice = dice};
}

static struct trial same_again(const struct trial *trial) {
    return (struct trial){
        .model = trial->model, trial->sizes, trial->wanted, trial->searches, .dice = trial->dice};
}

/* Each part has two rows, and values that follow its weights, so that its tree branches. */
static struct model hard_parts(struct dice *dice, uint32_t parts, uint32_t each) {
    struct model model;
    int64_t size = roll(dice, 0, 2) ? 30 : 1000;
    assert_true(model_create_dense(&model, parts * each, 2 * parts, 1, &(struct error){0}));
    for (uint32_t item = 0; item < model.items; item++)
        for (uint32_t side = 0; side < 2; side++) {
            struct row *row = &model.rows[item / each * 2 + side];
            row->high += (row->coefficients[item] = roll(dice, 2, size)) / 2;
            model.objectives[0].values[item] += row->coefficients[item] + roll(dice, 0, size / 8);
        }
    return model;
}

static struct model any_model(struct dice *dice, int round) {
    if (round % 4 == 0)
        return round % 8 ? hard_parts(dice, 1, 12) : hard_parts(dice, 2, 6);
    return random_general_model(dice, round % 10 == 1 ? 13 : 10);
}

static void assert_same_lists(const struct shortlist *a, const struct shortlist *b) {
    struct word_list first = {0}, second = {0};
    add_shortlist_words(&first, a);
    add_shortlist_words(&second, b);
    assert_int_equal(first.count, second.count);
    assert_memory_equal(first.words, second.words, first.count * sizeof *first.words);
    word_list_free(&first);
    word_list_free(&second);
}

static void rounds_find_the_enumerated_optimum(void **state) {
    struct dice dice = {1};
    unsigned long_proofs = 0;
    for (int round = 0; round < 1500; round++) {
        struct model model = any_model(&dice, round);
        struct trial trial = any_trial(&dice, &model, 1);
        assert_int_equal(prove(&trial, INT64_MAX), PROOF_COMPLETE);
        assert_lists_the_best(&model, &trial.list);
        if (trial.list.count > 0) {
            assert_int_equal(trial.local.best.value, trial.list.entries->solution.value);
            assert_true(trial.local.bound >= trial.local.best.value);
        }
        long_proofs += trial.rounds > 5;
        trial_close(&trial);
        model_free(&model);
    }
    assert_true(long_proofs > 100);
}

/* With more wanted than there are, this counts the solutions. */
static void rounds_list_the_enumerated_best(void **state) {
    struct dice dice = {2};
    unsigned long_proofs = 0, counted = 0;
    for (int round = 0; round < 400; round++) {
        struct model model = any_model(&dice, round);
        struct trial trial = any_trial(&dice, &model, (uint32_t)roll(&dice, 2, 2 << round % 11));
        assert_int_equal(prove(&trial, INT64_MAX), PROOF_COMPLETE);
        assert_lists_the_best(&model, &trial.list);
        long_proofs += trial.rounds > 10;
        counted += trial.list.count > 10 && trial.list.count < trial.wanted;
        trial_close(&trial);
        model_free(&model);
    }
    assert_true(long_proofs > 50 && counted > 10);
}

/* Too large to enumerate, so that there are restarts, several turns and iterations in rounds. */
static struct trial larger_trial(struct dice *dice, struct model *model, int round) {
    *model = round % 2 ? hard_parts(dice, 1, 21) : hard_parts(dice, 3, round % 3 ? 12 : 5);
    struct trial trial = any_trial(dice, model, round % 3 ? 1 : 5);
    trial.sizes.opening = (int64_t)1 << roll(dice, 12, 20);
    trial.searches = round % 5 == 0;
    return trial;
}

static void rounds_agree_with_one_thread(void **state) {
    struct dice dice = {3};
    for (int round = 0; round < 40; round++) {
        struct model model;
        struct trial trial = larger_trial(&dice, &model, round), plain = same_again(&trial);
        plain.sizes.opening = INT64_MAX / 2;
        plain.searches = false;
        assert_int_equal(prove(&trial, INT64_MAX), PROOF_COMPLETE);
        assert_int_equal(prove(&plain, INT64_MAX), PROOF_COMPLETE);
        assert_int_equal(plain.rounds, 0);
        assert_int_equal(trial.list.count, plain.list.count);
        for (size_t i = 0; i < plain.list.count; i++)
            assert_int_equal(trial.list.entries[i].solution.value,
                             plain.list.entries[i].solution.value);
        assert_true(trial.local.bound >= plain.local.best.value);
        trial_close(&trial);
        trial_close(&plain);
        model_free(&model);
    }
}

/* It even goes on to save the very same states. */
static void a_proof_resumes_from_any_state_to_the_same_items(void **state) {
    struct dice dice = {4};
    unsigned resumed = 0;
    for (int round = 0; round < 24; round++) {
        struct model model;
        struct trial whole = larger_trial(&dice, &model, round);
        assert_int_equal(prove(&whole, INT64_MAX), PROOF_COMPLETE);
        for (struct word_cursor states = cursor_at_start(&whole.states); states.left > 0;
             resumed++) {
            struct word_cursor rest = states;
            struct trial trial = same_again(&whole);
            trial.saved = next_state(&states);
            assert_int_equal(prove(&trial, INT64_MAX), PROOF_COMPLETE);
            assert_same_lists(&trial.list, &whole.list);
            assert_int_equal(trial.states.count, rest.left);
            assert_memory_equal(trial.states.words, rest.words, rest.left * sizeof *rest.words);
            trial_close(&trial);
        }
        trial_close(&whole);
        model_free(&model);
    }
    assert_true(resumed > 100);
}

/* Damage that passes the checks may give a wrong answer, but only solutions, and no crash. */
static void damaged_words_do_no_harm(void **state) {
    struct dice dice = {5};
    unsigned tried = 0;
    for (int round = 0; round < 60; round++) {
        struct model model = round % 2 ? hard_parts(&dice, 1, 14) : hard_parts(&dice, 3, 7);
        struct trial whole = any_trial(&dice, &model, round % 5 ? 1 : 3);
        whole.searches = round % 15 == 1;
        assert_int_equal(prove(&whole, INT64_MAX), PROOF_COMPLETE);
        for (struct word_cursor states = cursor_at_start(&whole.states); states.left > 0; tried++) {
            struct word_cursor saved = next_state(&states);
            struct word_list words = {0};
            struct trial trial = same_again(&whole);
            int64_t kind = roll(&dice, 0, 5);
            add_words(&words, saved.words,
                      kind == 0 ? (size_t)roll(&dice, 1, (int64_t)saved.left - 1) : saved.left);
            if (kind > 1)
                damage(&dice, words.words, words.count);
            trial.damaged_round = kind == 1;
            trial.saved = cursor_at_start(&words);
            enum proof_end end = prove(&trial, INT64_MAX);
            assert_int_equal(end, PROOF_COMPLETE);
            if (kind == 0)
                assert_int_equal(trial.local.best.value, whole.local.best.value);
            trial_close(&trial);
            word_list_free(&words);
        }
        trial_close(&whole);
        model_free(&model);
    }
    assert_true(tried > 100);
}

static void a_proof_that_gives_up_claims_only_a_true_bound(void **state) {
    struct dice dice = {6};
    unsigned in_rounds = 0;
    for (int round = 0; round < 400; round++) {
        struct model model = round % 2 ? hard_parts(&dice, 1, 12) : hard_parts(&dice, 2, 6);
        struct trial trial = any_trial(&dice, &model, 1);
        trial.sizes.opening = roll(&dice, 1, 10000);
        enum proof_end end = prove(&trial, roll(&dice, 0, 600000));
        assert_true(trial.local.bound >= enumerated_optimum(&model));
        in_rounds += end == PROOF_GAVE_UP && trial.rounds > 0;
        trial_close(&trial);
        model_free(&model);
    }
    assert_true(in_rounds > 10);
}

/* Half of 200 equal items. */
static void countless_ties_fill_a_list_at_once(void **state) {
    struct model model;
    assert_true(model_create_dense(&model, 200, 1, 1, &(struct error){0}));
    for (uint32_t item = 0; item < model.items; item++)
        model.objectives[0].values[item] = model.rows[0].coefficients[item] = 2;
    model.rows[0].high = 201;
    struct trial trial = {.model = &model, {1000000, 20, 1000}, .wanted = 500};
    assert_int_equal(prove(&trial, 200000000), PROOF_COMPLETE);
    assert_int_equal(shortlist_last(&trial.list)->solution.value, 200);
    trial_close(&trial);
    model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_find_the_enumerated_optimum),
        cmocka_unit_test(rounds_list_the_enumerated_best),
        cmocka_unit_test(rounds_agree_with_one_thread),
        cmocka_unit_test(a_proof_resumes_from_any_state_to_the_same_items),
        cmocka_unit_test(damaged_words_do_no_harm),
        cmocka_unit_test(a_proof_that_gives_up_claims_only_a_true_bound),
        cmocka_unit_test(countless_ties_fill_a_list_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
