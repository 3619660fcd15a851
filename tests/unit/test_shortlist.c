#include "core/shortlist.h"
#include "support/testing.h"

enum { ITEMS = 6, SUBSETS = 1 << ITEMS };

/* Item i is worth i / 2, so that many subsets tie. Item 0 is the highest bit. */
static struct solution subset(unsigned bits) {
    struct solution solution = {.found = true};
    int64_t counts[ITEMS];
    struct error error;
    for (int item = 0; item < ITEMS; item++) {
        counts[item] = bits >> (ITEMS - 1 - item) & 1;
        solution.value += counts[item] * (item / 2);
    }
    assert_true(selection_from_counts(&solution.selection, counts, ITEMS, &error));
    return solution;
}

static uint64_t precedence_of(unsigned bits) {
    return bits % 5 != 0;
}

static int64_t rank_of(const struct listed_solution *entry) {
    unsigned bits = 0;
    for (uint32_t i = 0; i < entry->solution.selection.count; i++)
        bits |= 1U << (ITEMS - 1 - entry->solution.selection.items[i]);
    assert_int_equal(entry->precedence, precedence_of(bits));
    return (entry->solution.value * 2 - (int64_t)entry->precedence) * SUBSETS + bits;
}

static struct shortlist shuffled_list(struct dice *dice, uint32_t wanted) {
    struct shortlist list = {wanted};
    unsigned step = 2 * (unsigned)roll(dice, 0, SUBSETS) + 1;
    for (unsigned turn = 0; turn < 2 * SUBSETS; turn++) {
        unsigned bits = turn * step % SUBSETS;
        assert_true(shortlist_offer(&list, subset(bits), turn < SUBSETS ? 1 : precedence_of(bits)));
    }
    shortlist_settle(&list);
    return list;
}

static void any_order_of_offers_leaves_the_best_distinct_ones(void **state) {
    struct dice dice = {1};
    struct shortlist all = shuffled_list(&dice, 1000);
    assert_int_equal(all.count, SUBSETS);
    assert_null(shortlist_last(&all));
    for (size_t i = 1; i < all.count; i++)
        assert_true(rank_of(&all.entries[i - 1]) > rank_of(&all.entries[i]));
    for (uint32_t wanted = 1; wanted <= SUBSETS; wanted++) {
        struct shortlist list = shuffled_list(&dice, wanted);
        assert_int_equal(list.count, wanted);
        for (size_t i = 0; i < wanted; i++)
            assert_int_equal(rank_of(&list.entries[i]), rank_of(&all.entries[i]));
        shortlist_free(&list);
    }
    shortlist_free(&all);
}

static void words_give_the_list_back_unless_they_are_wrong(void **state) {
    struct dice dice = {2};
    struct model model;
    struct error error;
    assert_true(model_create(&model, ITEMS, 1, &error));
    for (int item = 0; item < ITEMS; item++)
        model.objectives[0].values[item] = item / 2;
    struct shortlist list = shuffled_list(&dice, 9), again = {9};
    struct word_list words = {0};
    add_shortlist_words(&words, &list);
    struct word_cursor cursor = cursor_at_start(&words);
    assert_true(read_shortlist_words(&cursor, &model, &again));
    assert_int_equal(again.count, 9);
    for (size_t i = 0; i < again.count; i++)
        assert_int_equal(rank_of(&again.entries[i]), rank_of(&list.entries[i]));
    cursor = (struct word_cursor){words.words, words.count - 1, false};
    assert_false(read_shortlist_words(&cursor, &model, &again));
    words.words[2]++; /* the first value */
    cursor = cursor_at_start(&words);
    assert_false(read_shortlist_words(&cursor, &model, &again));
    word_list_free(&words);
    shortlist_free(&again);
    shortlist_free(&list);
    model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_of_offers_leaves_the_best_distinct_ones),
        cmocka_unit_test(words_give_the_list_back_unless_they_are_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
