#include "backends/team.h"
#include "io/generate.h"
#include "io/pisinger.h"
#include "methods/classic/ranking.h"
#include "methods/dp/device_list.h"
#include "methods/dp/prove.h"
#include "methods/local_proof.h"
#include "support/proofs.h"

#include <stdlib.h>
#include <string.h>

static const unsigned MIXES[] = {ALL_PROGRAMMES,
                                 ALL_PROGRAMMES | USE_EAGERLY,
                                 USE_CORE,
                                 USE_CORE | USE_EAGERLY,
                                 USE_CORE | USE_REDUCTIONS | USE_EAGERLY,
                                 USE_TWO_LISTS,
                                 USE_TWO_LISTS | USE_REDUCTIONS};

static const struct solution NONE = {0};

static struct solution greedy(const struct instance *instance) {
    struct ranking ranking;
    struct solution solution = {.found = true};
    struct error error;
    assert_true(ranking_create(&ranking, instance, &error));
    assert_true(ranking_greedy(&ranking, instance, &solution.selection, &solution.value, &error));
    ranking_free(&ranking);
    return solution;
}

static void assert_every_mix_finds(const struct instance *instance, int64_t optimum,
                                   bool with_start) {
    for (size_t i = 0; i < COUNT_OF(MIXES); i++) {
        struct witness witness;
        witness_open(&witness, instance, (size_t)1 << 32);
        enum proof_end end = prove_single(instance, with_start ? greedy(instance) : NONE, MIXES[i],
                                          NULL, &witness.proof);
        assert_int_equal(end, PROOF_COMPLETE);
        witness_judge(&witness, end, optimum);
    }
}

static void every_programme_agrees_with_brute_force(void **state) {
    struct dice dice = {1};
    for (unsigned round = 0; round < 12000; round++) {
        struct instance instance =
            random_instance(&dice, round % SHAPE_COUNT, (uint32_t)roll(&dice, 0, 13));
        assert_every_mix_finds(&instance, brute_force(&instance), round % 2);
        instance_free(&instance);
    }
}

/* One of Pisinger's 13 classes or Jooken's, small enough for a table. */
static struct instance published_kind(struct dice *dice, unsigned round) {
    static const uint32_t kinds[] = {1, 2, 3, 4, 5, 6, 9, 11, 12, 13, 14, 15, 16, 0};
    uint32_t kind = kinds[round % COUNT_OF(kinds)], items = (uint32_t)roll(dice, 10, 70);
    struct pisinger_recipe pisinger = {kind, items, kind == 9 ? 10 : (uint32_t)roll(dice, 10, 600),
                                       (uint32_t)roll(dice, 1, 1000), 1000};
    struct jooken_recipe jooken = {
        items, (uint32_t)roll(dice, 2, 8), 20, roll(dice, 100, 30000), 0.2, 0.001, round};
    struct model model;
    struct error error;
    assert_true(kind ? pisinger_generate(&pisinger, &model, &error)
                     : jooken_generate(&jooken, &model, &error));
    struct instance instance = instance_from(&model);
    model_free(&model);
    return instance;
}

/* Scaling keeps the optimum's items, and takes the sums to the edge of 64 bits. */
static int64_t magnify(struct instance *instance) {
    struct constraint *constraint = &instance->constraints[0];
    int64_t values = 1, weights = constraint->capacity + 1;
    for (uint32_t i = 0; i < instance->items; i++)
        values += instance->values[i], weights += constraint->weights[i];
    for (uint32_t i = 0; i < instance->items; i++) {
        instance->values[i] *= INT64_MAX / values;
        constraint->weights[i] *= INT64_MAX / weights;
    }
    constraint->capacity = (constraint->capacity + 1) * (INT64_MAX / weights) - 1;
    return INT64_MAX / values;
}

static void every_programme_agrees_with_the_table(void **state) {
    struct dice dice = {2};
    for (unsigned round = 0; round < 1400; round++) {
        struct instance instance = published_kind(&dice, round);
        int64_t optimum = table_optimum(&instance);
        if (round % 3 == 0)
            optimum *= magnify(&instance);
        assert_every_mix_finds(&instance, optimum, round % 5 < 2);
        instance_free(&instance);
    }
}

static void an_early_stop_brackets_the_optimum(void **state) {
    struct dice dice = {3};
    unsigned ends[PROOF_OUT_OF_MEMORY + 1] = {0};
    for (unsigned round = 0; round < 1400; round++) {
        struct instance instance = published_kind(&dice, round);
        int64_t optimum = table_optimum(&instance);
        for (size_t i = 0; i < COUNT_OF(MIXES); i++) {
            struct witness witness;
            witness_open(&witness, &instance, (size_t)1 << roll(&dice, 8, 20));
            witness.calls_left = (unsigned)roll(&dice, 0, 30);
            enum proof_end end = prove_single(&instance, NONE, MIXES[i], NULL, &witness.proof);
            ends[end]++;
            witness_judge(&witness, end, optimum);
        }
        instance_free(&instance);
    }
    assert_true(ends[PROOF_STOPPED] > 50 && ends[PROOF_OUT_OF_MEMORY] > 500);
}

/* A card made of host memory, which is full once a list passes a given length. */
static size_t card_states;
static unsigned card_extensions;

static struct device_context *open_card(int device) {
    return malloc(1);
}
static void close_card(struct device_context *dp) {
    free(dp);
}

/* It tries every pair, and fails now and then. */
static bool join_on_card(struct device_context *dp, struct state_run first, struct state_run second,
                         int64_t capacity, struct state best[2]) {
    (void)dp;
    if (first.count % 4 == 0)
        return false;
    for (const struct state *a = first.states; a < first.states + first.count; a++)
        for (const struct state *b = second.states; b < second.states + second.count; b++)
            if (b->weight <= capacity - a->weight &&
                a->value + b->value > best[0].value + best[1].value)
                best[0] = *a, best[1] = *b;
    return true;
}

static void release_on_card(struct buffer *buffer) {
    free(buffer->states);
    *buffer = (struct buffer){0};
}

static bool download(struct state *to, const struct state *states, size_t count) {
    return memcpy(to, states, count * sizeof *states) != NULL;
}

static bool upload(struct buffer *to, size_t first, const struct state *states, size_t count) {
    release_on_card(to);
    to->states = calloc(first + count + 1, sizeof *states);
    return download(to->states + first, states, count);
}

static bool extend_on_card(struct device_context *dp, struct buffer *list, size_t first,
                           size_t *count, const struct extension *extension, int64_t mark,
                           struct marked *marked) {
    if (*count > card_states)
        return false;
    const struct state *states = list->states + first;
    struct state *out = calloc(2 * *count + 1, sizeof *out);
    *count = merge_part(states, *extension, (struct cut){0, 0},
                        merge_end(states, *count, extension), out, SIZE_MAX);
    release_on_card(list);
    list->states = out;
    marked->count = count_within(out, *count, mark);
    marked->last = marked->count ? out[marked->count - 1] : (struct state){0, -1};
    card_extensions++;
    return true;
}

static const struct device_lists card = {open_card,    upload,          download,  extend_on_card,
                                         join_on_card, release_on_card, close_card};

static void threads_and_a_card_that_fills_give_the_same_items(void **state) {
    struct dice dice = {4};
    for (unsigned round = 0; round < 56; round++) {
        struct instance instance = published_kind(&dice, round);
        card_states = (size_t)roll(&dice, 0, 300);
        assert_same_proof(&instance, 3, NULL);
        assert_same_proof(&instance, 1, &card);
        instance_free(&instance);
    }
    assert_true(card_extensions > 500);
}

struct saved_proof {
    struct witness witness;
    struct word_list saves[MOST_SAVES];
};

static struct saved_proof *saved_proof_open(const struct instance *instance) {
    struct saved_proof *run = calloc(1, sizeof *run);
    witness_open(&run->witness, instance, (size_t)1 << 32);
    run->witness.saves = run->saves;
    return run;
}

static void saved_proof_close(struct saved_proof *run) {
    for (size_t i = 0; i < run->witness.save_count; i++)
        word_list_free(&run->saves[i]);
    solution_free(&run->witness.best);
    free(run);
}

static enum proof_end run_saving(struct saved_proof *run, unsigned programmes) {
    return prove_single(run->witness.instance, NONE, programmes, &card, &run->witness.proof);
}

static void assert_same_words(const struct word_list *a, const struct word_list *b) {
    assert_int_equal(a->count, b->count);
    assert_int_equal(memcmp(a->words, b->words, a->count * sizeof *a->words), 0);
}

/* It must do just the steps that were left, so it offers the same states from there on. */
static void assert_resumes(const struct saved_proof *whole, size_t save, unsigned programmes,
                           struct team *team, int device) {
    struct saved_proof *rest = saved_proof_open(whole->witness.instance);
    rest->witness.proof.saved = cursor_at_start(&whole->saves[save]);
    size_t left = whole->witness.save_count - save;
    rest->witness.unwritten_saves = left - 1;
    rest->witness.team = team;
    rest->witness.device = device;
    assert_int_equal(run_saving(rest, programmes), PROOF_COMPLETE);
    assert_int_equal(rest->witness.save_count, left);
    assert_same_words(&rest->saves[left - 1], &whole->saves[save + left - 1]);
    struct selection a = whole->witness.best.selection, b = rest->witness.best.selection;
    assert_int_equal(a.count, b.count);
    assert_memory_equal(a.items, b.items, a.count * sizeof *a.items);
    saved_proof_close(rest);
}

static unsigned eager_mix(unsigned round) {
    static const unsigned mixes[] = {ALL_PROGRAMMES, USE_CORE, USE_TWO_LISTS};
    return mixes[round % COUNT_OF(mixes)] | USE_EAGERLY;
}

static void a_proof_resumes_from_every_save_on_any_hardware(void **state) {
    struct dice dice = {5};
    struct error error;
    struct team *team = team_open(3, NULL, &error);
    size_t saves = 0;
    for (unsigned round = 0; round < 42; round++) {
        struct instance instance = published_kind(&dice, round);
        struct saved_proof *whole = saved_proof_open(&instance);
        card_states = (size_t)roll(&dice, 0, 300);
        whole->witness.device = round % 4 == 0 ? 0 : NO_DEVICE;
        assert_int_equal(run_saving(whole, eager_mix(round)), PROOF_COMPLETE);
        for (size_t save = 0; save < whole->witness.save_count; save++, saves++)
            assert_resumes(whole, save, eager_mix(round), saves % 500 == 0 ? team : NULL,
                           saves % 7 == 1 ? 0 : NO_DEVICE);
        saved_proof_close(whole);
        instance_free(&instance);
    }
    team_close(team);
    assert_true(saves > 1000);
}

static void a_stopped_proof_saves_the_step_that_it_has_reached(void **state) {
    struct dice dice = {6};
    unsigned stops = 0;
    for (unsigned round = 0; round < 84; round++) {
        struct instance instance = published_kind(&dice, round);
        struct saved_proof *whole = saved_proof_open(&instance), *cut = saved_proof_open(&instance);
        cut->witness.calls_left = (unsigned)roll(&dice, 2, 60);
        assert_int_equal(run_saving(whole, eager_mix(round)), PROOF_COMPLETE);
        size_t saves =
            run_saving(cut, eager_mix(round)) == PROOF_STOPPED ? cut->witness.save_count : 0;
        if (saves > 0)
            assert_same_words(&cut->saves[saves - 1], &whole->saves[saves - 1]);
        stops += saves > 0;
        saved_proof_close(whole);
        saved_proof_close(cut);
        instance_free(&instance);
    }
    assert_true(stops > 20);
}

static void a_proof_that_is_short_of_memory_saves_less_and_still_resumes(void **state) {
    struct dice dice = {7};
    unsigned shortened = 0;
    for (unsigned round = 0; round < 140; round++) {
        struct instance instance = published_kind(&dice, round);
        struct saved_proof *roomy = saved_proof_open(&instance),
                           *tight = saved_proof_open(&instance);
        tight->witness.proof.memory_limit = (size_t)roll(&dice, 8000, 60000);
        run_saving(roomy, eager_mix(0));
        run_saving(tight, eager_mix(0));
        size_t saves = tight->witness.save_count;
        shortened += saves > 0 && saves < roomy->witness.save_count;
        struct witness rest;
        witness_open(&rest, &instance, (size_t)1 << 32);
        rest.proof.saved = cursor_at_start(&tight->saves[saves - (saves > 0)]);
        enum proof_end end = prove_single(&instance, NONE, eager_mix(0), NULL, &rest.proof);
        assert_int_equal(end, PROOF_COMPLETE);
        witness_judge(&rest, end, roomy->witness.best.value);
        saved_proof_close(roomy);
        saved_proof_close(tight);
        instance_free(&instance);
    }
    assert_true(shortened > 10);
}

/* Only the checkpoint's CRC guards the lists' states, so false ones need only do no harm. */
static void false_words_make_a_proof_start_anew(void **state) {
    struct dice dice = {8};
    for (unsigned round = 0; round < 140; round++) {
        struct instance instance = published_kind(&dice, round);
        struct saved_proof *whole = saved_proof_open(&instance);
        run_saving(whole, eager_mix(round));
        for (size_t save = round % 16; save < whole->witness.save_count; save += 16) {
            struct word_list *words = &whole->saves[save];
            size_t place = (size_t)roll(&dice, 0, (int64_t)words->count - 1);
            bool is_cut = roll(&dice, 0, 4) == 0, is_seen = is_cut || place < 2 + words->words[1];
            words->words[place] ^= (uint64_t)1 << roll(&dice, 0, 1) * roll(&dice, 0, 61);
            struct local_proof local;
            local_proof_open(&local, EFFORT_FULL, NO_BRAKE, (size_t)1 << 32);
            local.proof.saved = (struct word_cursor){words->words, is_cut ? place : words->count};
            enum proof_end end =
                prove_single(&instance, NONE, eager_mix(round), NULL, &local.proof);
            assert_true(!is_seen ||
                        (end == PROOF_COMPLETE && local.best.value == whole->witness.best.value));
            local_proof_close(&local);
        }
        saved_proof_close(whole);
        instance_free(&instance);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_programme_agrees_with_brute_force),
        cmocka_unit_test(every_programme_agrees_with_the_table),
        cmocka_unit_test(an_early_stop_brackets_the_optimum),
        cmocka_unit_test(threads_and_a_card_that_fills_give_the_same_items),
        cmocka_unit_test(a_proof_resumes_from_every_save_on_any_hardware),
        cmocka_unit_test(a_stopped_proof_saves_the_step_that_it_has_reached),
        cmocka_unit_test(a_proof_that_is_short_of_memory_saves_less_and_still_resumes),
        cmocka_unit_test(false_words_make_a_proof_start_anew),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
