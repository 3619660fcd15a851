/* The items that share each value of a column of text. An empty cell belongs to no group. */
#pragma once

#include "core/dictionary.h"
#include "core/names.h"
#include "io/text_span.h"

enum grouping {
    GROUP_EXACTLY,
    GROUP_ALIKE, /* whatever their letter case, their blanks and a final point or .0 */
    GROUP_LISTS, /* the same, for cells that list several values between commas */
};

/** All zeros is one that has not been made. Groups are numbered in order of first appearance. */
struct groups {
    enum grouping grouping;
    struct dictionary keys;
    struct names values;                  /* of each group, as first written */
    uint32_t *starts, *items;             /* the items of a group rise */
    uint32_t respelt_item, respelt_group; /* the first to be written otherwise, or NO_INDEX */
};

/** Some of the items, rising. */
struct item_list {
    const uint32_t *at;
    uint32_t count;
};

/** `cells` has one for each item. Linear. Call groups_free either way. */
bool groups_make(struct groups *groups, const struct names *cells, enum grouping grouping,
                 struct error *error);
void groups_free(struct groups *groups);

/** The group of a value, or NO_INDEX. */
uint32_t groups_find(const struct groups *groups, struct text_span value);

static inline struct item_list group_items(const struct groups *groups, uint32_t group) {
    uint32_t start = groups->starts[group];
    return (struct item_list){groups->items + start, groups->starts[group + 1] - start};
}
