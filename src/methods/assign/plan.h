/* All that an iteration of `assign` reads, beside its epoch. A decision is a job, and its choice is
 * a knapsack, from 1, or NOWHERE. */
#pragma once

#include "methods/population/trial.h"

enum { NOWHERE = 0, KNAPSACK_ROWS = 4 };

/** The worth of a choice that a job does not have. */
#define BARRED_WORTH (-0x1p80F)

/** An exchange drops one of so many sets of a knapsack's jobs, and adds one of so many others. */
enum { DROPPABLE = 7, DROP_SETS = VECTOR_WIDTH, ADDABLE = 14, ADD_SETS = 128 };

/** The places of a turn's candidates: those to drop, those to add, and one that is empty. */
enum { NO_CANDIDATE = DROPPABLE + ADDABLE, CANDIDATES };

enum { SET_SIZE = 3 };

struct __attribute__((aligned(4))) candidate_set {
    uint8_t places[SET_SIZE];
};

/** Worths are values in units of what a typical job's room costs. */
struct assign_plan {
    struct population_plan head;
    uint32_t knapsacks;
    uint32_t rows;  /* of each: 1, 2 or KNAPSACK_ROWS, with empty ones to make up the number */
    uint32_t turns; /* that the knapsacks take in an iteration */
    int64_t constant;
    /* The empty set is first. The counts are of those that so many candidates can make. */
    struct candidate_set drop_sets[DROP_SETS], add_sets[ADD_SETS];
    uint8_t drop_set_counts[DROPPABLE + 1], add_set_counts[ADDABLE + 1];
};

/** Jobs are padded to whole vectors. */
struct assign_arrays {
    float *worths;      /* by choice and job, less the price of the job's room */
    int32_t *loads;     /* by choice, row and job */
    int64_t *values;    /* by choice and job */
    int32_t *limits;    /* by choice and row */
    float *room_prices; /* likewise */
    float *job_prices;  /* from the relaxation */
    size_t size;
};

/** `block` is the plan itself, or NULL. */
SHARED_INLINE struct assign_arrays assign_arrays(const struct assign_plan *plan,
                                                 const void *block) {
    struct layout_cursor cursor = {block, sizeof *plan};
    size_t width = whole_vectors(plan->head.decisions), choices = plan->knapsacks + 1;
    struct assign_arrays arrays;
    LAY_OUT(&cursor, arrays.worths, choices * width);
    LAY_OUT(&cursor, arrays.loads, choices * plan->rows * width);
    LAY_OUT(&cursor, arrays.values, choices * width);
    LAY_OUT(&cursor, arrays.limits, choices * plan->rows);
    LAY_OUT(&cursor, arrays.room_prices, choices * plan->rows);
    LAY_OUT(&cursor, arrays.job_prices, width);
    arrays.size = cursor.size;
    return arrays;
}

/** Jobs that could leave or join a knapsack, or sets of them. */
struct job_sets {
    float *gains;
    int32_t *loads; /* by row and then by place */
};

struct assign_scratch {
    /* By job. */
    float *offers;     /* what a further holder would be paid for it */
    float *penalties;  /* for each holder too many or too few */
    uint32_t *holders; /* two choices, each plus 1 or else 0, in the halves */
    /* By choice. */
    int32_t *room;   /* and by row */
    uint16_t *order; /* those that take part come first */
    /* Of one exchange. */
    uint16_t *candidates;
    struct job_sets singles, add_sets;
    size_t size;
};

SHARED_INLINE struct assign_scratch assign_scratch(const struct assign_plan *plan, void *block) {
    struct layout_cursor cursor = {block, 0};
    uint32_t width = whole_vectors(plan->head.decisions);
    struct assign_scratch scratch;
    LAY_OUT(&cursor, scratch.candidates, CANDIDATES);
    LAY_OUT(&cursor, scratch.singles.gains, CANDIDATES);
    LAY_OUT(&cursor, scratch.add_sets.gains, ADD_SETS);
    LAY_OUT(&cursor, scratch.singles.loads, plan->rows * CANDIDATES);
    LAY_OUT(&cursor, scratch.add_sets.loads, plan->rows * ADD_SETS);
    LAY_OUT(&cursor, scratch.offers, width);
    LAY_OUT(&cursor, scratch.penalties, width);
    LAY_OUT(&cursor, scratch.holders, width);
    LAY_OUT(&cursor, scratch.room, (plan->knapsacks + 1) * plan->rows);
    LAY_OUT(&cursor, scratch.order, plan->knapsacks);
    scratch.size = cursor.size;
    return scratch;
}
