#include "io/generate.h"
#include "io/pisinger.h"
#include "methods/classic/ranking.h"
#include "methods/dp/device_list.h"
#include "methods/dp/prove.h"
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

static void threads_and_a_card_that_fills_give_the_same_items(void **state) {
    static const struct device_lists card = {
        open_card, upload, download, extend_on_card, join_on_card, release_on_card, close_card};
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_programme_agrees_with_brute_force),
        cmocka_unit_test(every_programme_agrees_with_the_table),
        cmocka_unit_test(an_early_stop_brackets_the_optimum),
        cmocka_unit_test(threads_and_a_card_that_fills_give_the_same_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
