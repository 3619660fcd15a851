#include "support/listing.h"

#include "core/check.h"
#include "core/sort.h"
#include "support/general_case.h"

/* As an unsigned number that falls as the value rises. */
static uint64_t shortfall(int64_t value) {
    return (uint64_t)INT64_MAX - (uint64_t)value;
}

void assert_lists_the_best(const struct model *model, const struct shortlist *list) {
    struct word_list all = {0};
    for (struct enumeration each = {model}; next_solution(&each);)
        add_word(&all, shortfall(each.value));
    if (all.count > 0)
        qsort(all.words, all.count, sizeof *all.words, compare_u64);
    assert_int_equal(list->count, min_u64(all.count, list->wanted));
    assert_int_equal(list->settled, list->count);
    for (size_t i = 0; i < min_u64(list->count, all.count); i++) {
        const struct solution *solution = &list->entries[i].solution;
        assert_int_equal(shortfall(solution->value), all.words[i]);
        assert_true(check_selection(model, &solution->selection, solution->value, NULL,
                                    &(struct error){0}));
    }
    word_list_free(&all);
}
