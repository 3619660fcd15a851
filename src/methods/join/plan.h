/* One pass of the join, as every rank gets it: one block with no pointers. Kernels include this
 * too.
 *
 * A plane's flips are split into two **sides**. Each subset of the cheap side that is within the
 * budget is an **entry** of a table, and each such subset of the other side is a **query**. A query
 * looks for the entries that complete it to a solution. The table and the queries work on 32-bit
 * **lanes**, which are rounded so that no solution is lost, and what passes them is checked
 * exactly. */
#pragma once

#include "core/portable.h"

/* A kernel keeps lanes in registers by unrolling. A CPU's compiler makes vectors of the loop. */
#ifdef __CUDA_ARCH__
#define EACH_LANE _Pragma("unroll")
#else
#define EACH_LANE
#endif

/** A flip, and a sum of flips, is a vector of NARROW or WIDE lanes. */
enum {
    HASH_LANE,  /* of the rows that are equations */
    UNITS_LANE, /* the budget that is left, in the coarse units by which subsets are numbered */
    FIRST_LANE, /* these two are a flip's `first` and `end` within its side, and mean nothing in a
                   sum */
    END_LANE,
    COST_LANE,  /* an entry's cost, and the budget that a query has left */
    VALUE_LANE, /* this and the rest are limits of rows: an entry's use, and a query's room */
    NARROW = 16,
    WIDE = 32
};

enum {
    BUDGET_BITS = 15, /* of the cost lane */
    CELL_BITS = 16,   /* a row's lane is cut into cells of so many bits */
    GAP_BITS = 8,     /* slack is priced in units of so many bits, which exceed all the rounding */
    MOST_STEPS = 255, /* that a query can go down in one lane */
    MOST_DEPTH = 62,  /* the flips in a subset; with more, the subsets could not be numbered */
};

struct join_side {
    uint32_t flips;
    uint64_t subsets;
    uint64_t vectors, ways; /* offsets in the plan */
    int32_t empty[WIDE];    /* the vector of no flips */
};

/** A lane's number is the floor of the row's, times `factor`, over 2^shift. */
struct lane_scale {
    int64_t factor;
    int32_t shift, origin;
};

struct join_plan {
    uint64_t size;
    uint32_t width;
    struct join_side entries, queries;
    uint32_t cost_shift; /* from the cost lane to its byte in a signature */
    double query_work;   /* expected, in probes */
    /* By lane. */
    int32_t last[WIDE];        /* the end of its last cell */
    int32_t cell_prices[WIDE]; /* what the width of a cell costs as slack */
    uint32_t multipliers[WIDE];

    /* For the exact check, and for asking more than `to_beat`. */
    uint32_t rows, wanted;
    uint64_t exact; /* offset of each row's low and high room, and then of each flip's weights */
    int64_t to_beat;
    int128 base_value, budget, value_room;
    int32_t price_shift, budget_shift;
    struct lane_scale value_scale;
};

SHARED_INLINE const void *plan_part(const struct join_plan *plan, uint64_t offset) {
    return (const char *)plan + offset;
}

/** Within 2^30, which no sum of flips reaches. */
static inline int32_t scaled_to_lane(struct lane_scale scale, int128 number) {
    int128 scaled = number * scale.factor >> scale.shift, most = 1 << 30;
    return (int32_t)(scaled > most ? most : scaled < -most ? -most : scaled);
}

/** The query of no flips, if solutions must beat a value that is at least the plan's. */
static inline void empty_query(const struct join_plan *plan, int64_t to_beat,
                               int32_t vector[WIDE]) {
    int128 more = (int128)to_beat - plan->to_beat;
    int128 budget = plan->budget - more * ((int128)1 << plan->price_shift);
    for (int lane = 0; lane < WIDE; lane++)
        vector[lane] = plan->queries.empty[lane];
    vector[COST_LANE] = budget < 0 ? -1 : (int32_t)(budget >> plan->budget_shift);
    vector[VALUE_LANE] =
        scaled_to_lane(plan->value_scale, plan->value_room - more) - plan->value_scale.origin;
}
