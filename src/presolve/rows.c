#include "presolve/rows.h"

#include "core/arrays.h"
#include "core/hash.h"

struct row_reach {
    int64_t least, most;
};

static struct row_reach reach_of(const struct loose_row *row, const int64_t *upper) {
    struct row_reach reach = {0, 0};
    for (size_t i = 0; i < row->size; i++) {
        int64_t full = row->entries[i].coefficient * upper[row->entries[i].index];
        *(full < 0 ? &reach.least : &reach.most) += full;
    }
    return reach;
}

static void negate(struct loose_row *row) {
    for (size_t i = 0; i < row->size; i++)
        row->entries[i].coefficient *= -1;
    *row = (struct loose_row){row->entries, row->size, -row->high, -row->low};
}

/* With only a high limit, which the row can pass by `excess`: one step of any larger coefficient
 * is enough to make the row hold, and so would be a step of that size. */
static void cap_coefficients(struct loose_row *row, int64_t excess, const int64_t *upper) {
    for (struct entry *entry = row->entries; entry < row->entries + row->size; entry++) {
        if (entry->coefficient > excess)
            row->high -= (entry->coefficient - excess) * upper[entry->index];
        entry->coefficient = min_i64(max_i64(entry->coefficient, -excess), excess);
    }
}

static void divide_out(struct loose_row *row) {
    int64_t divisor = 0;
    for (size_t i = 0; i < row->size && divisor != 1; i++)
        divisor = common_divisor(llabs(row->entries[i].coefficient), divisor);
    if (divisor <= 1)
        return;
    for (size_t i = 0; i < row->size; i++)
        row->entries[i].coefficient /= divisor;
    row->low = -floor_divide(-row->low, divisor);
    row->high = floor_divide(row->high, divisor);
}

bool add_tightened(struct row_list *list, struct loose_row row, const int64_t *upper) {
    struct row_reach reach = reach_of(&row, upper);
    bool has_low = row.low > reach.least, has_high = row.high < reach.most;
    if (row.low > reach.most || row.high < reach.least || row.low > row.high)
        return false;
    if (!has_low && !has_high)
        return true;
    if (has_low != has_high) {
        int64_t excess = (int64_t)(has_high ? reach.most - row.high : row.low - reach.least);
        if (has_low)
            negate(&row);
        cap_coefficients(&row, excess, upper);
        has_low = false, has_high = true;
    }
    divide_out(&row);
    bool turned = row.entries[0].coefficient < 0; /* so that parallel rows become equal */
    if (turned)
        negate(&row);
    int64_t low = (turned ? has_high : has_low) ? (int64_t)row.low : NO_LOW;
    int64_t high = (turned ? has_low : has_high) ? (int64_t)row.high : NO_HIGH;
    row_list_commit(list, row.size, low, high);
    return low <= high;
}

static uint64_t hash_of(const struct entry *entries, struct listed_row row) {
    uint64_t hash = 0;
    for (size_t i = row.first; i < row.end; i++)
        hash = hash * 0x9e3779b97f4a7c15U + (uint64_t)entries[i].coefficient * 1000003 +
               entries[i].index;
    return hash_mix(hash, row.end - row.first);
}

static bool have_same_entries(const struct entry *entries, struct listed_row a,
                              struct listed_row b) {
    if (a.end - a.first != b.end - b.first)
        return false;
    for (size_t i = a.first, j = b.first; i < a.end; i++, j++)
        if (entries[i].index != entries[j].index ||
            entries[i].coefficient != entries[j].coefficient)
            return false;
    return true;
}

bool merge_parallel_rows(struct row_list *list, bool *infeasible, struct budget *budget) {
    size_t count = list->count, slot_count = 2 * count + 1;
    uint32_t *slots; /* a kept row's number plus 1 */
    if (!allocated(budget, NEW_ARRAY(slots, slot_count)))
        return false;
    spend(budget, 2 * list->entry_count + 16 * count);
    list->count = list->entry_count = 0;
    for (size_t number = 0; number < count; number++) {
        struct listed_row row = list->rows[number];
        size_t slot = hash_of(list->entries, row) % slot_count, size = row.end - row.first;
        while (slots[slot] && !have_same_entries(list->entries, list->rows[slots[slot] - 1], row))
            slot = (slot + 1) % slot_count;
        if (slots[slot]) {
            struct listed_row *twin = &list->rows[slots[slot] - 1];
            twin->low = max_i64(twin->low, row.low);
            twin->high = min_i64(twin->high, row.high);
            *infeasible |= twin->low > twin->high;
        } else {
            memmove(list->entries + list->entry_count, list->entries + row.first,
                    size * sizeof *list->entries);
            row_list_commit(list, size, row.low, row.high);
            slots[slot] = (uint32_t)list->count;
        }
    }
    free(slots);
    return true;
}
