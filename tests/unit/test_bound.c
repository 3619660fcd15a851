#include "methods/classic/bound.h"
#include "support/testing.h"

static void the_ranking_is_exact_and_stable(void **state) {
    struct dice dice = {1};
    for (int round = 0; round < 200; round++) {
        struct instance instance =
            random_instance(&dice, round % SHAPE_COUNT, (uint32_t)roll(&dice, 0, 2000));
        struct ranking ranking;
        struct error error;
        assert_true(ranking_create(&ranking, &instance, &error));
        for (uint32_t i = 1; i < ranking.count; i++) {
            struct ranked_item a = ranking.items[i - 1], b = ranking.items[i];
            int128 lead = (int128)a.value * b.weight - (int128)b.value * a.weight;
            assert_true(lead > 0 || (lead == 0 && ranking.origins[i - 1] < ranking.origins[i]));
        }
        ranking_free(&ranking);
        instance_free(&instance);
    }
}

static void the_optimum_lies_between_greedy_and_the_bound(void **state) {
    struct dice dice = {2};
    unsigned tight = 0, rounds = 6000;
    for (unsigned round = 0; round < rounds; round++) {
        struct instance instance =
            random_instance(&dice, round % SHAPE_COUNT, (uint32_t)roll(&dice, 0, 11));
        struct ranking ranking;
        struct selection selection;
        struct error error;
        int64_t greedy, optimum = brute_force(&instance);
        assert_true(ranking_create(&ranking, &instance, &error));
        assert_true(ranking_greedy(&ranking, &instance, &selection, &greedy, &error));
        assert_packs(&instance, &selection, greedy);
        assert_true(greedy <= optimum && optimum <= upper_bound(&ranking));
        tight += optimum == upper_bound(&ranking);
        selection_free(&selection);
        ranking_free(&ranking);
        instance_free(&instance);
    }
    assert_true(tight > rounds / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ranking_is_exact_and_stable),
        cmocka_unit_test(the_optimum_lies_between_greedy_and_the_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
