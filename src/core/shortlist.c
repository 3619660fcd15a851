#include "core/shortlist.h"

#include "core/arrays.h"
#include "core/check.h"

/* Sorting waits until this part of the list is new, which keeps an offer at O(log wanted). */
enum { UNSORTED_PART = 8 };

/* At the first item where they differ, the one that takes more comes first. */
static int compare_items(const struct selection *a, const struct selection *b) {
    for (uint32_t place = 0; place < a->count && place < b->count; place++) {
        if (a->items[place] != b->items[place])
            return a->items[place] < b->items[place] ? -1 : 1;
        if (a->counts[place] != b->counts[place])
            return a->counts[place] > b->counts[place] ? -1 : 1;
    }
    return (a->count < b->count) - (a->count > b->count);
}

static int compare_solutions(const void *left, const void *right) {
    const struct solution *a = left, *b = right;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return compare_items(&a->selection, &b->selection);
}

static int compare_entries(const void *left, const void *right) {
    const struct listed_solution *a = left, *b = right;
    if (a->solution.value == b->solution.value && a->precedence != b->precedence)
        return a->precedence < b->precedence ? -1 : 1;
    return compare_solutions(&a->solution, &b->solution);
}

static void drop_repeats(struct shortlist *list) {
    qsort(list->entries, list->count, sizeof *list->entries, compare_solutions);
    size_t kept = 1;
    for (struct listed_solution *entry = list->entries + 1; entry < list->entries + list->count;
         entry++) {
        struct listed_solution *before = &list->entries[kept - 1];
        if (compare_solutions(&before->solution, &entry->solution) != 0) {
            list->entries[kept++] = *entry;
            continue;
        }
        before->precedence = min_u64(before->precedence, entry->precedence);
        solution_free(&entry->solution);
    }
    list->count = kept;
}

static bool has_one_precedence(const struct shortlist *list) {
    for (size_t i = 1; i < list->count; i++)
        if (list->entries[i].precedence != list->entries[0].precedence)
            return false;
    return true;
}

/* With one precedence a repeat sorts next to its twin, so only the new entries need sorting. */
static bool merge_new_entries(struct shortlist *list) {
    struct listed_solution *entries = list->entries, *merged;
    size_t old = 0, next = list->settled, count = 0;
    if (!has_one_precedence(list) || !NEW_ARRAY(merged, list->count))
        return false;
    qsort(entries + next, list->count - next, sizeof *entries, compare_solutions);
    for (; next < list->count; next++) {
        while (old < list->settled && compare_solutions(&entries[old], &entries[next]) <= 0)
            merged[count++] = entries[old++];
        if (count > 0 && compare_solutions(&merged[count - 1], &entries[next]) == 0)
            solution_free(&entries[next].solution);
        else
            merged[count++] = entries[next];
    }
    memmove(entries + count, entries + old, (list->settled - old) * sizeof *entries);
    memcpy(entries, merged, count * sizeof *entries);
    list->count = count + list->settled - old;
    free(merged);
    return true;
}

void shortlist_settle(struct shortlist *list) {
    if (list->count == list->settled)
        return;
    if (!merge_new_entries(list)) {
        drop_repeats(list);
        qsort(list->entries, list->count, sizeof *list->entries, compare_entries);
    }
    while (list->count > list->wanted)
        solution_free(&list->entries[--list->count].solution);
    list->settled = list->count;
}

bool shortlist_offer(struct shortlist *list, struct solution solution, uint64_t precedence) {
    struct listed_solution entry = {solution, precedence};
    const struct listed_solution *last = shortlist_last(list);
    bool is_wanted = !last || compare_entries(&entry, last) < 0;
    if (!is_wanted || !GROW(list->entries, list->room, list->count + 1) || !list->entries) {
        solution_free(&solution);
        return !is_wanted;
    }
    list->entries[list->count++] = entry;
    if (list->count - list->settled > list->settled / UNSORTED_PART)
        shortlist_settle(list);
    return true;
}

void shortlist_free(struct shortlist *list) {
    for (size_t i = 0; i < list->count; i++)
        solution_free(&list->entries[i].solution);
    free(list->entries);
    *list = (struct shortlist){.wanted = list->wanted};
}

void add_solution_words(struct word_list *words, const struct solution *solution) {
    const struct selection *selection = &solution->selection;
    add_word(words, (uint64_t)solution->value);
    add_word(words, selection->count);
    for (uint32_t i = 0; i < selection->count; i++)
        add_words(words, (int64_t[]){selection->items[i], selection_count(selection, i)}, 2);
}

bool read_solution_words(struct word_cursor *cursor, const struct model *model,
                         struct solution *solution) {
    struct selection *selection = &solution->selection;
    struct error ignored;
    *solution = (struct solution){.value = (int64_t)next_word(cursor)};
    uint64_t count = next_word(cursor);
    if (count > model->items || !selection_create(selection, (uint32_t)count, true, &ignored))
        return false;
    for (; selection->count < count; selection->count++) {
        selection->items[selection->count] = (uint32_t)min_u64(next_word(cursor), model->items);
        selection->counts[selection->count] = (int64_t)next_word(cursor);
    }
    if (!cursor->overrun && check_selection(model, selection, solution->value, NULL, &ignored))
        return solution->found = true;
    solution_free(solution);
    return false;
}

void add_shortlist_words(struct word_list *words, const struct shortlist *list) {
    add_word(words, list->count);
    for (size_t i = 0; i < list->count; i++) {
        add_word(words, list->entries[i].precedence);
        add_solution_words(words, &list->entries[i].solution);
    }
}

bool read_shortlist_words(struct word_cursor *cursor, const struct model *model,
                          struct shortlist *list) {
    for (uint64_t left = next_word(cursor); left > 0; left--) {
        uint64_t precedence = next_word(cursor);
        struct solution solution;
        if (!read_solution_words(cursor, model, &solution) ||
            !shortlist_offer(list, solution, precedence))
            return false;
    }
    shortlist_settle(list);
    return !cursor->overrun;
}
