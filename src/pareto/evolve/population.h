/* All that a generation reads and writes. The arrays are in the memory of the machine that runs it.
 *
 * Solutions live in twice as many rows as the population has members, and are never moved: `order`
 * lists the members' rows and then the free ones, into which the children are born. Members and
 * children together are the candidates, and candidate i has row order[i]. */
#pragma once

#include "core/random.h"
#include "pareto/evolve/arithmetic.h"
#include "pareto/evolve/atomics.h"
#include "pareto/problem.h"

enum {
    CANDIDATE_BITS = 23,
    MAX_POPULATION = 1 << (CANDIDATE_BITS - 1),
    GENES_PER_DRAW = 8, /* rows are padded to a multiple of this */
    BLEND_LEVELS = 2048,
    FLAGS_PER_LOAD = 16, /* and `kept` to a multiple of this */
    LANES = 32,          /* partial sums over a segment, as a warp has them */
};

struct index_range {
    uint32_t begin, end;
};

/** Coordinate k of point i is coordinates[k * stride + i]. The set holds index[e], or with no index
 * e itself, for each e of a range that only the machine may know. */
struct point_set {
    const float *coordinates;
    uint32_t stride;
    const uint32_t *index;
    const struct index_range *range;
};

/** As ordered integers. Highs are inverted, so that both ends only ever fall. */
struct box {
    uint64_t lows[MAX_OBJECTIVES], highs[MAX_OBJECTIVES];
};

struct generation_state {
    uint32_t generation; /* 0 while the first population is made */
    float time_used;     /* as a share of the limit, in a run that has no last generation */
    struct index_range members, candidates;
    /* Of `ranked`: the fronts that it takes to fill the population, and the last of them. */
    struct index_range shortlist, contenders;
    struct index_range directions, new_directions, samples;
    struct box ideal; /* its lows */
    struct box member_box, shortlist_box;
    uint64_t extremes[MAX_OBJECTIVES];
    double intercepts[MAX_OBJECTIVES], system[MAX_OBJECTIVES][MAX_OBJECTIVES + 1];
};

/** Variables over which a benchmark sums one function. */
struct segment {
    uint32_t begin, end, function;
};

struct benchmark_tables {
    enum benchmark id;
    uint32_t segment_count;
    struct segment *segments;
    float *links, *frequencies; /* for each variable of an LSMOP problem */
};

/** A knapsack's row is a bit for each item, and in its last word the order that repairs it. */
struct packing_tables {
    uint32_t constraints, order_count;
    uint32_t *orders;              /* each has every item, best first */
    int64_t *weights, *capacities; /* all of an item's together */
    float *costs;                  /* likewise: its values, negated and scaled */
    int64_t *rooms;                /* scratch for each child */
};

/** The set whose shares of the hypervolume HypE is estimating. */
struct hype_set {
    struct point_set set;
    struct box *box;
    uint32_t *shares;
    bool for_mating;
};

struct population {
    enum pareto_method method;
    enum problem_kind kind;
    uint64_t seed;
    uint32_t size, rows, siblings; /* children of one mating */
    uint32_t objectives, variables, row_words;
    uint32_t direction_count, neighbour_count, sample_count;
    uint32_t adaptation_interval;
    uint32_t lanes;    /* elements that share one child in a wide step */
    bool is_initial;   /* there are no members yet */
    bool has_children; /* already, and so breeding only measures them */
    /* Of genes that are drawn near the middle, at first and by random search; or 0 for uniform. */
    float first_deviation, search_deviation;
    float mutation_gap;    /* turns a logarithm into the distance between mutations */
    float generation_cost; /* 1 over the last generation, or 0 */

    struct generation_state *state;
    void *genes;       /* floats from 0 to 1, or a knapsack's words */
    float *row_points; /* the objectives of each row, with a stride of `rows` */
    /* Of each row, in the tournaments for the second parent and for the first; more is better. */
    uint32_t *fitness, *closeness;
    uint8_t *kept; /* rows that survive */
    uint32_t *order, *parents;
    float *blends;
    float *parts; /* for each child: its segments' sums, or else its objectives */
    struct benchmark_tables benchmark;
    struct packing_tables packing;
    float *lower, *upper;
    float *trials; /* the children in an evaluator's units */

    /* For each candidate. */
    float *points, *units;
    uint32_t *dominators, *rank, *ranked, *front_sizes, *places, *shares;
    uint64_t *nearest, *keys;

    /* For each direction. Both kinds are unit vectors. */
    float *first_directions;
    float *directions;
    uint64_t *best, *gaps;
    uint32_t *crowd, *holder;
    uint32_t *neighbours;

    /* For HypE. */
    struct hype_set hype;
    float *samples;
    uint32_t *sample_weights;
    double *log_factorials;
};

enum purpose { FOR_MATING, FOR_CROSSING, FOR_MUTATION, FOR_TIES, FOR_SAMPLES, FOR_NORMAL_GENES };

SHARED_INLINE philox4x32_ctr_t draw_for(const struct population *p, uint32_t generation,
                                        enum purpose purpose, uint32_t element, uint32_t block) {
    return random_block(p->seed, (uint64_t)generation << 32 | element, purpose, block);
}

/** Whether children are drawn at random, and not bred. */
SHARED_INLINE bool draws_children(const struct population *p) {
    return p->is_initial || p->method == PARETO_RANDOM;
}

SHARED_INLINE bool varies_parents(const struct population *p) {
    return !draws_children(p) && !p->has_children;
}

SHARED_INLINE bool in_range(struct index_range range, uint32_t i) {
    return i >= range.begin && i < range.end;
}

SHARED_INLINE uint32_t member_of(const struct point_set *set, uint32_t entry) {
    return set->index ? set->index[entry] : entry;
}

SHARED_INLINE uint32_t mating_count(const struct population *p) {
    return (p->size + p->siblings - 1) / p->siblings;
}

SHARED_INLINE uint32_t child_row(const struct population *p, uint32_t child) {
    return p->order[p->state->members.end + child];
}

SHARED_INLINE float *genes_of(const struct population *p, uint32_t row) {
    return (float *)p->genes + (size_t)row * p->row_words;
}

SHARED_INLINE float box_low(const struct box *box, uint32_t k) {
    return unordered((uint32_t)box->lows[k]);
}

SHARED_INLINE float box_high(const struct box *box, uint32_t k) {
    return unordered(~(uint32_t)box->highs[k]);
}

SHARED_INLINE void box_include(struct box *box, uint32_t k, float x) {
    keep_least_of_all(&box->lows[k], ordered(x));
    keep_least_of_all(&box->highs[k], ~ordered(x));
}

/** How far objective k of a candidate is from the ideal point. */
SHARED_INLINE float excess(const struct population *p, uint32_t candidate, uint32_t k) {
    return p->points[k * p->rows + candidate] - box_low(&p->state->ideal, k);
}

/** In the units of a variable with these bounds. */
SHARED_INLINE float gene_value(float gene, float lower, float upper) {
    return (float)(lower + gene * ((double)upper - lower));
}
