#include "pareto/keyed.h"

enum { FEW = 12 };

/* Returns the pivot's place. The pivot is picked by a hash, as lattices defeat any fixed rule, and
 * the loop has no branch to mispredict. */
static size_t split(struct keyed *entries, size_t count) {
    size_t pick = (size_t)((count + entries[0].index) * 0x9E3779B97F4A7C15U >> 32) % count;
    struct keyed pivot = entries[pick];
    entries[pick] = entries[count - 1];
    size_t lesser = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        struct keyed entry = entries[i];
        entries[i] = entries[lesser];
        entries[lesser] = entry;
        lesser += keyed_before(entry, pivot);
    }
    entries[count - 1] = entries[lesser];
    entries[lesser] = pivot;
    return lesser;
}

static void sort_few(struct keyed *entries, size_t count) {
    for (size_t i = 1, at; i < count; i++) {
        struct keyed entry = entries[i];
        for (at = i; at > 0 && keyed_before(entry, entries[at - 1]); at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

void keyed_sort(struct keyed *entries, size_t count) {
    while (count > FEW) {
        size_t middle = split(entries, count);
        keyed_sort(entries + middle + 1, count - middle - 1);
        count = middle;
    }
    sort_few(entries, count);
}

void keyed_select(struct keyed *entries, size_t count, size_t nth) {
    while (count > 1) {
        size_t middle = split(entries, count);
        if (middle == nth)
            return;
        size_t passed = middle < nth ? middle + 1 : 0;
        count = middle < nth ? count - passed : middle;
        entries += passed;
        nth -= passed;
    }
}
