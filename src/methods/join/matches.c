#include "methods/join/matches.h"

#include "methods/join/problem.h"
#include "methods/join/subsets.h"

static uint32_t add_flips(const struct join_plan *plan, const struct join_side *side,
                          uint64_t number, uint32_t offset, uint32_t *flips) {
    struct subset subset;
    int32_t sum[WIDE] = {0};
    find_subset(plan->width, numbering_of(plan, side), side->empty, number, &subset, sum);
    for (uint32_t place = 0; place < subset.depth; place++)
        flips[place] = offset + subset.flips[place];
    return subset.depth;
}

uint32_t flips_of_pair(const struct join_plan *plan, uint64_t query, uint64_t entry,
                       uint32_t flips[2 * MOST_DEPTH]) {
    uint32_t count = add_flips(plan, &plan->entries, entry, 0, flips);
    return count + add_flips(plan, &plan->queries, query, plan->entries.flips, flips + count);
}

bool check_pair(const struct join_plan *plan, struct valued_pair *pair, int64_t to_beat) {
    const int128 *rooms = plan_part(plan, plan->exact), *weights = rooms + 2 * (size_t)plan->rows;
    uint32_t flips[2 * MOST_DEPTH], count = flips_of_pair(plan, pair->query, pair->entry, flips);
    int128 value = plan->base_value;
    for (size_t row = 0; row < plan->rows; row++) {
        int128 total = 0;
        for (uint32_t place = 0; place < count; place++)
            total += weights[(size_t)flips[place] * plan->rows + row];
        if (total < rooms[2 * row] || total > rooms[2 * row + 1])
            return false;
        value += row == VALUE_ROW ? total : 0;
    }
    pair->value = (int64_t)value;
    return value > to_beat;
}

int compare_pairs(const void *left, const void *right) {
    const struct valued_pair *a = left, *b = right;
    if (a->query != b->query)
        return a->query < b->query ? -1 : 1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

static int compare_matches(const void *left, const void *right) {
    const struct valued_pair *a = left, *b = right;
    return a->value != b->value ? (a->value > b->value ? -1 : 1) : compare_pairs(a, b);
}

/* Two cells of a query may share a bucket, and so give a pair twice. */
static void keep_best(struct matches *matches) {
    size_t kept = 0;
    qsort(matches->list, matches->count, sizeof *matches->list, compare_matches);
    for (size_t i = 0; i < matches->count && kept < matches->plan->wanted; i++)
        if (kept == 0 || compare_pairs(&matches->list[kept - 1], &matches->list[i]) != 0)
            matches->list[kept++] = matches->list[i];
    matches->count = kept;
    if (kept == matches->plan->wanted) {
        matches->later_to_beat = matches->list[kept - 1].value;
        matches->to_beat = matches->later_to_beat - 1;
    }
}

void matches_offer(struct matches *matches, uint64_t query, uint64_t entry) {
    struct valued_pair pair = {0, query, entry};
    if (!check_pair(matches->plan, &pair, matches->to_beat) ||
        (matches->out_of_memory |= !GROW(matches->list, matches->room, matches->count + 1)))
        return;
    matches->list[matches->count++] = pair;
    if (matches->count >= 2 * (size_t)matches->plan->wanted - 1)
        keep_best(matches);
}

void matches_end(struct matches *matches, struct word_list *findings) {
    if (matches->count > 0)
        keep_best(matches);
    add_words(findings, matches->list, matches->count * PAIR_WORDS);
    findings->out_of_memory |= matches->out_of_memory;
    free(matches->list);
}
