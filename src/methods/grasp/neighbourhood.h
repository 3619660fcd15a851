/* Neighbourhoods of a solution: a few items are set free, and the rest stay as they are. */
#pragma once

#include "methods/grasp/guide.h"
#include "methods/grasp/point.h"

struct free_items {
    const struct guide *guide;
    const struct point *point;
    struct generator *generator;
    uint32_t count, wanted;
    int64_t *lower, *upper;
    int64_t *least, *most; /* of each row's total */
    double *costs;         /* of changing each item, by the relaxation and by luck */
    struct heap_entry *heap;
    struct arena arena;
};

/** None is free at first. Call free_items_close either way. */
bool free_items_open(struct free_items *set, const struct guide *guide, const struct point *point,
                     uint32_t wanted, struct generator *generator);
void free_items_close(struct free_items *set);

/** The items that the relaxation is least sure of, with those that stand in their way. */
void free_doubtful(struct free_items *set);

/** The same, with far more doubt about the items of a few rows. */
void free_focused(struct free_items *set);

/** What is taken in some rows that touch each other, and what could take its place. */
void free_by_rows(struct free_items *set);

/** Path relinking: the items in which another solution differs, so that the neighbourhood holds
 * every path between the two. Doubtful items make up the number. */
void free_differing(struct free_items *set, const int64_t *other);
