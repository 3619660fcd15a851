/* The multifrontal method: each front gathers its own rates and its children's remainders. */
#include "san/solvers/direct.h"

#include "san/solvers/dense.h"
#include "san/solvers/dissection.h"

/* Wide numbers are this much slower. A plan of up to CHEAP_WORK is redone with them after any
 * underflow; a larger one only if its exit rates leave the range of a double. */
static const double WIDE_SLOWDOWN = 20, CHEAP_WORK = 2e8;

struct front_remainder {
    struct san_front front;
    struct san_numbers matrix;
};

struct sparse_elimination {
    const struct san_elimination_plan *plan;
    struct team *team;
    bool wide, in_range;
    uint32_t *places; /* of the states in the current front, plus 1 */
    struct front_remainder *remainders;
    size_t remainder_count;
    struct san_numbers columns; /* each pivot's exit rate, then the rates into it */
    size_t column_end;
};

static bool new_numbers(struct san_numbers *numbers, size_t count, bool wide) {
    *numbers = (struct san_numbers){0};
    return NEW_ARRAY(numbers->digits, count) && (!wide || NEW_ARRAY(numbers->scales, count));
}

static void free_numbers(struct san_numbers numbers) {
    free(numbers.digits);
    free(numbers.scales);
}

static inline void add_number(struct san_numbers matrix, size_t at, struct wide_float value) {
    if (matrix.scales)
        san_set_number(matrix, at,
                       wide_sum(san_number_at(matrix, at), wide_of(value.digits, value.scale)));
    else
        matrix.digits[at] += value.digits;
}

/* A move belongs to the front that eliminates the first of its two states. */
static void gather_rates(const struct sparse_elimination *elimination,
                         const struct san_front *front, struct san_numbers matrix) {
    const struct san_elimination_plan *plan = elimination->plan;
    const struct san_chain *chain = plan->chain;
    for (size_t pivot = 0; pivot < front->pivots; pivot++) {
        uint32_t state = plan->states[front->first + pivot];
        for (size_t at = chain->first_edge[state]; at < chain->first_edge[state + 1]; at++) {
            size_t from = elimination->places[chain->sources[at]];
            if (from > 0)
                add_number(matrix, (from - 1) * front->size + pivot,
                           (struct wide_float){chain->rates[at], 0});
        }
        for (size_t at = plan->first_out[state]; at < plan->first_out[state + 1]; at++) {
            size_t to = elimination->places[plan->targets[at]];
            if (to > front->pivots)
                add_number(matrix, pivot * front->size + to - 1,
                           (struct wide_float){plan->rates[at], 0});
        }
    }
}

static void take_remainder(struct sparse_elimination *elimination, size_t size,
                           struct san_numbers matrix) {
    struct front_remainder child = elimination->remainders[--elimination->remainder_count];
    const uint32_t *states = elimination->plan->states + child.front.first + child.front.pivots;
    size_t rest = child.front.size - child.front.pivots;
    for (size_t i = 0; i < rest; i++) {
        size_t row = (elimination->places[states[i]] - 1) * size;
        for (size_t j = 0; j < rest; j++)
            add_number(matrix, row + elimination->places[states[j]] - 1,
                       san_number_at(child.matrix, i * rest + j));
    }
    free_numbers(child.matrix);
}

/* The very last state has nowhere to go, and stays. */
static size_t pivots_to_eliminate(const struct san_front *front) {
    return front->pivots - (front->pivots == front->size);
}

static bool keep_results(struct sparse_elimination *elimination, const struct san_front *front,
                         struct san_numbers matrix) {
    size_t size = front->size, pivots = front->pivots, rest = size - pivots;
    for (size_t k = 0; k < pivots_to_eliminate(front); k++)
        for (size_t i = k; i < size; i++)
            san_set_number(elimination->columns, elimination->column_end++,
                           san_number_at(matrix, i * size + k));
    struct front_remainder *remainder = &elimination->remainders[elimination->remainder_count++];
    remainder->front = *front;
    if (!new_numbers(&remainder->matrix, rest * rest, elimination->wide))
        return false;
    for (size_t i = 0; i < rest; i++)
        for (size_t j = 0; j < rest; j++)
            if (i != j)
                san_set_number(remainder->matrix, i * rest + j,
                               san_number_at(matrix, (pivots + i) * size + pivots + j));
    return true;
}

static bool eliminate_front(struct sparse_elimination *elimination, const struct san_front *front) {
    const uint32_t *states = elimination->plan->states + front->first;
    struct san_numbers matrix;
    bool ok = new_numbers(&matrix, (size_t)front->size * front->size, elimination->wide);
    if (ok) {
        for (uint32_t i = 0; i < front->size; i++)
            elimination->places[states[i]] = i + 1;
        gather_rates(elimination, front, matrix);
        for (uint32_t i = 0; i < front->children; i++)
            take_remainder(elimination, front->size, matrix);
        for (uint32_t i = 0; i < front->size; i++)
            elimination->places[states[i]] = 0;
        elimination->in_range =
            san_eliminate(matrix, front->size, pivots_to_eliminate(front),
                          elimination->plan->work <= CHEAP_WORK, elimination->team);
        ok = keep_results(elimination, front, matrix);
    }
    free_numbers(matrix);
    return ok;
}

static struct wide_float column_entry(const struct sparse_elimination *elimination, size_t at) {
    struct wide_float number = san_number_at(elimination->columns, at);
    return wide_of(number.digits, number.scale);
}

/* Each state balances its flows with the states that were eliminated after it. */
static bool substitute_back(const struct sparse_elimination *elimination, double *x) {
    const struct san_elimination_plan *plan = elimination->plan;
    struct wide_float *weights, total = {1, 0};
    if (!NEW_ARRAY(weights, plan->chain->count))
        return false;
    const struct san_front *root = &plan->fronts[plan->front_count - 1];
    weights[plan->states[root->first + root->size - 1]] = total;
    for (size_t number = plan->front_count, at = elimination->column_end; number-- > 0;) {
        const struct san_front *front = &plan->fronts[number];
        const uint32_t *states = plan->states + front->first;
        for (size_t k = pivots_to_eliminate(front); k-- > 0;) {
            struct wide_float inflow = {0, 0};
            for (size_t i = front->size; --i > k;)
                inflow = wide_sum(
                    inflow, wide_product(weights[states[i]], column_entry(elimination, --at)));
            weights[states[k]] = wide_quotient(inflow, column_entry(elimination, --at));
            total = wide_sum(total, weights[states[k]]);
        }
    }
    for (size_t state = 0; state < plan->chain->count; state++)
        x[state] = wide_value(wide_quotient(weights[state], total));
    free(weights);
    return true;
}

static enum san_direct_status follow_plan(const struct san_elimination_plan *plan,
                                          struct san_budget budget, bool wide, struct team *team,
                                          double *x) {
    double numbers = plan->numbers + 3.0 * plan->largest_front * plan->largest_front;
    if (numbers * (wide ? 12 : 8) > budget.memory ||
        plan->work > (wide ? fmax(budget.work / WIDE_SLOWDOWN, 15 * CHEAP_WORK) : budget.work))
        return SAN_TOO_COSTLY;
    struct sparse_elimination elimination = {
        .plan = plan, .team = team, .wide = wide, .in_range = true};
    bool ok = NEW_ARRAY(elimination.places, plan->chain->count) &&
              NEW_ARRAY(elimination.remainders, plan->front_count) &&
              new_numbers(&elimination.columns, (size_t)plan->numbers, wide);
    for (size_t i = 0; ok && i < plan->front_count && elimination.in_range; i++)
        ok = eliminate_front(&elimination, &plan->fronts[i]);
    ok = ok && (!elimination.in_range || substitute_back(&elimination, x));
    for (size_t i = 0; i < elimination.remainder_count; i++)
        free_numbers(elimination.remainders[i].matrix);
    free(elimination.places);
    free(elimination.remainders);
    free_numbers(elimination.columns);
    if (!ok)
        return SAN_NO_MEMORY;
    return elimination.in_range ? SAN_SOLVED : follow_plan(plan, budget, true, team, x);
}

enum san_direct_status san_solve_directly(const struct san_chain *chain, struct san_budget budget,
                                          struct team *team, double *x) {
    /* The plan holds a second copy of the matrix, and a few numbers for each state. */
    budget.memory -= san_chain_bytes(chain) + 32.0 * (double)chain->count;
    if (budget.memory < 0)
        return SAN_TOO_COSTLY;
    struct san_elimination_plan plan;
    enum san_direct_status status = san_dissect(&plan, chain, budget.work)
                                        ? follow_plan(&plan, budget, false, team, x)
                                        : SAN_NO_MEMORY;
    arena_free(&plan.arena);
    return status;
}
