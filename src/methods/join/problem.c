#include "methods/join/problem.h"

#include "presolve/knapsack.h"

#include <math.h>

/* Each plane keeps some words for every item, and the simplex a dense inverse over the groups. */
enum { MOST_ITEMS = 100000, MOST_WEIGHTS = 4000000, MOST_GROUPS = 1000 };
static const double MOST_VALUE_SIZE = 0x1p88; /* so that its fixed-point sums fit */

struct sorting {
    struct join_problem *problem;
    int64_t *ranges;  /* by the model's items */
    uint32_t *places; /* of those among the open ones, or NO_INDEX */
    uint32_t resources[MOST_JOIN_ROWS];
};

/* A row's limits for the open items, which are absent if they cannot bind. */
struct limits {
    int128 low, high;
    bool has_low, has_high;
};

/* Only what fits a knapsack is known to add up within 63 bits. */
static void find_ranges(struct sorting *job) {
    const struct model *model = job->problem->model;
    for (uint32_t item = 0; item < model->items; item++) {
        job->ranges[item] = item_upper(model, item) - item_lower(model, item);
        job->places[item] = NO_INDEX;
        job->problem->infeasible |= job->ranges[item] < 0;
    }
    if (!has_knapsack_shape(model))
        return;
    for (const struct row *row = model->rows; row < model->rows + model->row_count; row++)
        for (uint32_t entry = 0; entry < row->size; entry++) {
            int64_t *range = &job->ranges[row_item(row, entry)];
            if (row->coefficients[entry] > 0)
                *range = min_i64(*range, row->high / row->coefficients[entry]);
        }
}

static struct limits limits_of(const struct sorting *job, const struct row *row) {
    int128 fixed = 0, least = 0, most = 0;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        uint32_t item = row_item(row, entry);
        int128 weight = row->coefficients[entry];
        fixed += weight * item_lower(job->problem->model, item);
        *(weight < 0 ? &least : &most) += weight * job->ranges[item];
    }
    struct limits limits = {row->low - fixed, row->high - fixed, false, false};
    limits.has_low = row->low != NO_LOW && limits.low > least;
    limits.has_high = row->high != NO_HIGH && limits.high < most;
    job->problem->infeasible |= row->low > row->high || (limits.has_low && limits.low > most) ||
                                (limits.has_high && limits.high < least);
    return limits;
}

static bool is_open_entry(const struct sorting *job, const struct row *row, uint32_t entry) {
    return row->coefficients[entry] != 0 && job->ranges[row_item(row, entry)] > 0;
}

/* A row that lets one of its items be taken, if no earlier group has any of them. */
static bool is_new_group(const struct sorting *job, const struct row *row, struct limits limits) {
    if (!limits.has_high)
        return false;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        uint32_t item = row_item(row, entry);
        int128 weight = row->coefficients[entry];
        if (is_open_entry(job, row, entry) &&
            (job->ranges[item] > 1 || job->places[item] != NO_INDEX || weight > limits.high ||
             2 * weight <= limits.high || (limits.has_low && weight < limits.low)))
            return false;
    }
    return true;
}

static void place_item(struct sorting *job, uint32_t item) {
    struct join_problem *problem = job->problem;
    job->places[item] = problem->items;
    problem->ranges[problem->items] = job->ranges[item];
    problem->origins[problem->items++] = item;
}

static void add_group(struct sorting *job, const struct row *row, bool takes_one) {
    struct join_problem *problem = job->problem;
    uint32_t first = problem->items;
    for (uint32_t entry = 0; entry < row->size; entry++)
        if (is_open_entry(job, row, entry))
            place_item(job, row_item(row, entry));
    problem->choices[problem->choice_count++] = (struct choice){first, problem->items, takes_one};
    problem->group_count++;
}

/* Returns false if there are too many resources. */
static bool sort_rows(struct sorting *job) {
    struct join_problem *problem = job->problem;
    const struct model *model = problem->model;
    for (uint32_t number = 0; number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        struct limits limits = limits_of(job, row);
        if (problem->infeasible || !(limits.has_low || limits.has_high))
            continue;
        if (is_new_group(job, row, limits)) {
            add_group(job, row, limits.has_low);
            continue;
        }
        if (problem->rows == MOST_JOIN_ROWS)
            return false;
        problem->low[problem->rows] = limits.has_low ? (int64_t)limits.low : NO_LOW;
        problem->high[problem->rows] = limits.has_high ? (int64_t)limits.high : NO_HIGH;
        job->resources[problem->rows++] = number;
    }
    for (uint32_t item = 0; item < model->items; item++)
        if (job->ranges[item] > 0 && job->places[item] == NO_INDEX) {
            problem->choices[problem->choice_count++] =
                (struct choice){problem->items, problem->items + 1, false};
            place_item(job, item);
        }
    return true;
}

static void set_weight(struct join_problem *problem, uint32_t item, uint32_t row, int64_t weight) {
    problem->weights[(size_t)item * problem->rows + row] = weight;
    problem->sizes[row] += fabs((double)weight) * (double)problem->ranges[item];
}

static void fill_weights(const struct sorting *job) {
    struct join_problem *problem = job->problem;
    const int64_t *values = problem->model->objectives[0].values;
    for (uint32_t resource = FIRST_RESOURCE; resource < problem->rows; resource++) {
        const struct row *row = &problem->model->rows[job->resources[resource]];
        for (uint32_t entry = 0; entry < row->size; entry++)
            if (is_open_entry(job, row, entry))
                set_weight(problem, job->places[row_item(row, entry)], resource,
                           row->coefficients[entry]);
    }
    for (uint32_t number = 0; number < problem->choice_count; number++) {
        struct choice choice = problem->choices[number];
        for (uint32_t item = choice.first; item < choice.end; item++) {
            set_weight(problem, item, VALUE_ROW, values[problem->origins[item]]);
            set_weight(problem, item, COUNT_ROW, !choice.takes_one && problem->ranges[item] == 1);
        }
    }
}

static void measure_values(struct join_problem *problem) {
    const struct model *model = problem->model;
    problem->constant = model->objectives[0].constant;
    for (uint32_t item = 0; model->lower && item < model->items; item++)
        problem->constant += model->objectives[0].values[item] * model->lower[item];
    int128 least = problem->constant;
    for (uint32_t item = 0; item < problem->items; item++)
        least += (int128)min_i64(item_weights(problem, item)[VALUE_ROW], 0) * problem->ranges[item];
    problem->least_value = least > INFEASIBLE_BOUND ? (int64_t)least : INFEASIBLE_BOUND + 1;
}

const char *join_problem_open(struct join_problem *problem, const struct model *model,
                              bool *failed) {
    *problem = (struct join_problem){model, .rows = FIRST_RESOURCE};
    struct sorting job = {.problem = problem};
    struct arena *arena = &problem->arena;
    if (has_pairs(model))
        return "pair values";
    if (model->items > MOST_ITEMS)
        return "over 100,000 items";
    if ((*failed =
             !(NEW_IN(arena, job.ranges, model->items) && NEW_IN(arena, job.places, model->items) &&
               NEW_IN(arena, problem->origins, model->items) &&
               NEW_IN(arena, problem->ranges, model->items) &&
               NEW_IN(arena, problem->choices, model->items))))
        return NULL;
    find_ranges(&job);
    if (!sort_rows(&job))
        return "over 256 rules beside its groups";
    if (problem->group_count > MOST_GROUPS)
        return "over 1,000 groups";
    if ((size_t)problem->items * (problem->rows - FIRST_RESOURCE) > MOST_WEIGHTS)
        return "over four million weights";
    if ((*failed = !NEW_IN(arena, problem->weights, (size_t)problem->items * problem->rows)))
        return NULL;
    fill_weights(&job);
    if (problem->sizes[VALUE_ROW] > MOST_VALUE_SIZE)
        return "values that add up past 88 bits";
    measure_values(problem);
    return NULL;
}

void join_problem_close(struct join_problem *problem) {
    arena_free(&problem->arena);
}

bool join_solution(const struct join_problem *problem, const int64_t *counts,
                   struct solution *solution) {
    const struct model *model = problem->model;
    int64_t *all;
    if (!NEW_ARRAY(all, model->items))
        return false;
    if (model->lower)
        memcpy(all, model->lower, model->items * sizeof *all);
    int128 value = problem->constant;
    for (uint32_t item = 0; item < problem->items; item++) {
        all[problem->origins[item]] += counts[item];
        value += (int128)item_weights(problem, item)[VALUE_ROW] * counts[item];
    }
    solution->value = (int64_t)value;
    solution->found =
        selection_from_counts(&solution->selection, all, model->items, &(struct error){0});
    free(all);
    return solution->found;
}
