#include "master/span_set.h"

#include "core/arrays.h"

#include <string.h>

/* The first span that ends after `iteration`. */
static size_t first_ending_after(const struct span_set *set, uint64_t iteration) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (set->spans[middle].end > iteration)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool span_set_add(struct span_set *set, struct span span) {
    if (span_size(span) == 0)
        return true;
    if (!GROW(set->spans, set->room, set->count + 1))
        return false;
    set->total += span_size(span);
    size_t first = first_ending_after(set, span.first), end = first;
    if (first > 0 && set->spans[first - 1].end == span.first)
        span.first = set->spans[--first].first;
    if (end < set->count && set->spans[end].first == span.end)
        span.end = set->spans[end++].end;
    memmove(&set->spans[first + 1], &set->spans[end], (set->count - end) * sizeof span);
    set->spans[first] = span;
    set->count = set->count + 1 - (end - first);
    return true;
}

struct span span_set_gap(const struct span_set *set, struct span within) {
    size_t next = first_ending_after(set, within.first);
    if (next < set->count && set->spans[next].first <= within.first)
        within.first = min_u64(set->spans[next++].end, within.end);
    if (next < set->count)
        within.end = min_u64(within.end, set->spans[next].first);
    return within;
}

void span_set_free(struct span_set *set) {
    free(set->spans);
    *set = (struct span_set){0};
}

void span_set_write(struct word_writer *out, const struct span_set *set) {
    write_word(out, set->count);
    for (size_t i = 0; i < set->count; i++)
        write_words(out, (uint64_t[]){set->spans[i].first, set->spans[i].end}, 2);
}

bool span_set_read(struct word_reader *in, struct span within, struct span_set *set) {
    for (uint64_t left = read_word(in); left > 0; left--) {
        struct span span;
        span.first = read_word(in);
        span.end = read_word(in);
        if (span.first < within.first || span.end <= span.first || span.end > within.end ||
            !span_set_add(set, span))
            return false;
        within.first = span.end;
    }
    return true;
}
