/* Which items a pass lets range, and how far. Those that the relaxation is least sure of go first.
 */
#pragma once

#include "methods/dp/best/pass.h"
#include "methods/dp/best/single_row.h"

struct region_item {
    double loss; /* of the relaxation for each copy that differs from its choice, rounded down */
    int64_t weight;
    uint32_t item;
};

/** Its values are those of the plain model. */
struct region {
    const struct model *plain;
    const int64_t *optimum; /* its counts */
    struct split split;
    double spare_value; /* of the room that the split leaves, at its ratio, and for rounding */
    struct region_item *order;
    struct ranging_item *ranging;
};

/** False if memory runs out. Call region_close either way. */
bool region_open(struct region *region, const struct model *plain, const int64_t *optimum);
void region_close(struct region *region);

#define WHOLE_REGION INT64_MAX

/** Gives `pass` what it works on: `size` items that the optimum takes, as many others, and a sample
 * of the rest, each with counts that a solution worth `least` may have. Returns true if all such
 * solutions lie within that. A larger size loses none of them. O(n). */
bool region_choose(const struct region *region, int64_t size, int64_t least,
                   struct listing_pass *pass);
