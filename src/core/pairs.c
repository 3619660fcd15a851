#include "core/pairs.h"

#include "core/sort.h"

#include <stdlib.h>

static uint64_t key_of(const struct item_pair *pair) {
    return (uint64_t)pair->first << 32 | pair->second;
}

static int compare_pairs(const void *left, const void *right) {
    return compare_u64(&(uint64_t){key_of(left)}, &(uint64_t){key_of(right)});
}

static void sort_pairs(struct pairs *pairs) {
    bool rises = true;
    for (struct item_pair *pair = pairs->at; pair < pairs->at + pairs->count; pair++) {
        *pair = (struct item_pair){min_u32(pair->first, pair->second),
                                   max_u32(pair->first, pair->second), pair->value};
        rises &= pair == pairs->at || key_of(pair - 1) <= key_of(pair);
    }
    if (!rises)
        qsort(pairs->at, pairs->count, sizeof *pairs->at, compare_pairs);
}

bool settle_pairs(struct model *model, struct error *error) {
    struct objective *objective = &model->objectives[0];
    struct pairs *pairs = &objective->pairs;
    size_t kept = 0;
    if (pairs->count == 0)
        return true;
    sort_pairs(pairs);
    for (size_t next = 0; next < pairs->count;) {
        struct item_pair pair = pairs->at[next];
        bool is_linear = pair.first == pair.second && item_lower(model, pair.first) >= 0 &&
                         item_upper(model, pair.first) <= 1;
        int128 sum = is_linear ? objective->values[pair.first] : 0;
        for (; next < pairs->count && key_of(&pairs->at[next]) == key_of(&pair); next++)
            sum += pairs->at[next].value;
        if (sum > INT64_MAX || sum < -INT64_MAX)
            return FAIL(error, ERROR_INPUT, "the pair value of items %u and %u passes 63 bits",
                        pair.first + 1, pair.second + 1);
        if (is_linear)
            objective->values[pair.first] = (int64_t)sum;
        else if (sum != 0)
            pairs->at[kept++] = (struct item_pair){pair.first, pair.second, (int64_t)sum};
    }
    pairs->count = kept;
    return true;
}

static size_t count_before(struct pairs pairs, uint32_t item) {
    size_t low = 0, high = pairs.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pairs.at[middle].first < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct pairs pairs_from(struct pairs pairs, uint32_t item) {
    size_t start = count_before(pairs, item);
    return (struct pairs){pairs.at + start, count_before(pairs, item + 1) - start};
}
