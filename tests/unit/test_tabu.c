#include "methods/tabu/rules.h"
#include "methods/tabu/trajectory.h"
#include "support/tabu_case.h"

#include <stdlib.h>
#include <string.h>

/* A trajectory as docs/tabu.md tells it, with every overload summed row by row. */
struct plain {
    const struct pool *pool;
    const struct arm *arm;
    uint32_t slots[CORE], tags[CORE], hash;
    int32_t bytes[CORE][POOL_ROWS], scaled[POOL_ROWS];
    int64_t value, excess[POOL_ROWS];
    bool seen[SEEN_BITS];
    struct finding best;
};

static const int64_t *item_at(const struct plain *run, uint32_t position) {
    return pool_item(run->pool, run->pool->rows, run->arm->items[position]);
}

static void plain_swap(struct plain *run, struct swap swap) {
    uint32_t dropped = run->slots[swap.drop], added = run->slots[SIDE + swap.add];
    run->slots[swap.drop] = added;
    run->slots[SIDE + swap.add] = dropped;
    run->value += item_at(run, added)[0] - item_at(run, dropped)[0];
    run->hash ^= run->tags[added] ^ run->tags[dropped];
    for (uint32_t row = 0; row < run->pool->rows; row++)
        run->excess[row] += item_at(run, added)[1 + row] - item_at(run, dropped)[1 + row];
}

static void keep_if_feasible(struct plain *run) {
    for (uint32_t row = 0; row < run->pool->rows; row++)
        if (run->excess[row] > 0)
            return;
    if (run->value <= run->best.value)
        return;
    run->best.value = run->value;
    memset(run->best.taken, 0, sizeof run->best.taken);
    for (uint32_t slot = 0; slot < run->arm->inside; slot++)
        run->best.taken[run->slots[slot] / 64] |= (uint64_t)1 << run->slots[slot] % 64;
}

static int64_t swap_cost(const struct plain *run, struct swap swap, uint32_t inverse_penalty) {
    uint32_t dropped = run->slots[swap.drop], added = run->slots[SIDE + swap.add];
    int64_t overload = 0;
    for (uint32_t row = 0; row < run->pool->rows; row++)
        overload +=
            max_i64(0, run->scaled[row] + run->bytes[added][row] - run->bytes[dropped][row]);
    return OVERLOAD_COST * overload + merit_of(run->arm->worths[dropped], inverse_penalty) -
           merit_of(run->arm->worths[added], inverse_penalty);
}

static bool plain_move(struct plain *run, uint32_t inverse_penalty) {
    struct swap chosen = {0, 0};
    int64_t least = INT64_MAX;
    for (uint32_t add = 0; add < run->arm->outside; add++) {
        struct swap swap = {0, add};
        int64_t cost = INT64_MAX;
        for (uint32_t drop = 0; drop < run->arm->inside; drop++) {
            int64_t other = swap_cost(run, (struct swap){drop, add}, inverse_penalty);
            if (other < cost)
                cost = other, swap.drop = drop;
        }
        plain_swap(run, swap);
        keep_if_feasible(run);
        if (!run->seen[run->hash % SEEN_BITS] && cost < least)
            least = cost, chosen = swap;
        plain_swap(run, swap);
    }
    if (least < INT64_MAX)
        plain_swap(run, chosen);
    return least < INT64_MAX;
}

static struct finding plain_trajectory(const struct pool *pool, const struct arm *arm,
                                       uint64_t iteration) {
    static struct plain run;
    const struct arm_row *rows = arm_rows(arm);
    run = (struct plain){pool, arm, .value = arm->value, .best = {-1, iteration}};
    run.best.taken[0] = arm->inside < 64 ? ((uint64_t)1 << arm->inside) - 1 : UINT64_MAX;
    for (uint32_t position = 0; position < CORE; position++) {
        run.slots[position] = position;
        run.tags[position] = position_tags(pool->seed, iteration, position / 4).v[position % 4];
        for (uint32_t row = 0; row < pool->rows; row++) {
            run.bytes[position][row] = to_byte_scale(item_at(&run, position)[1 + row],
                                                     rows[row].shift, rows[row].multiplier);
            run.excess[row] = rows[row].excess;
        }
    }
    keep_if_feasible(&run);
    for (uint32_t number = 0; number < arm->kicks; number++)
        plain_swap(&run, kick(pool->seed, iteration, arm, number));
    struct steering steering = {arm->inverse_penalty, 0, arm->level};
    while (run.best.moves < arm->moves) {
        if (run.best.moves % MOVES_PER_MEMORY == 0)
            memset(run.seen, 0, sizeof run.seen);
        run.seen[run.hash % SEEN_BITS] = true;
        for (uint32_t row = 0; row < pool->rows; row++) {
            run.scaled[row] = to_byte_scale(run.excess[row], rows[row].shift, rows[row].multiplier);
            steering.overload += (uint32_t)max_i64(run.scaled[row], 0);
        }
        if (!plain_move(&run, steering.inverse_penalty))
            break;
        if (++run.best.moves % MOVES_PER_STEERING == 0)
            steer(&steering, arm->overload);
    }
    run.best.level = steering.level;
    return run.best;
}

static void tuned_trajectories_are_the_plain_one(void **state) {
    uint64_t moves = 0;
    for (uint64_t number = 0; number < 78; number++) {
        struct tabu_case sample = tabu_case_open(number);
        const struct pool *pool = sample.planner->pool;
        for (uint32_t i = 0; i < (pool->rows > 40 ? 1 : 6); i++) {
            const struct arm *arm = epoch_arm(sample.epoch, pool->rows, i);
            struct finding expected = plain_trajectory(pool, arm, i);
            struct finding found[] = {tabu_trajectory_portable(pool, arm, i),
                                      FASTEST(tabu_trajectory)(pool, arm, i)};
            assert_memory_equal(&found[0], &expected, sizeof expected);
            assert_memory_equal(&found[1], &expected, sizeof expected);
            moves += expected.moves;
        }
        tabu_case_close(&sample);
    }
    assert_true(moves > 10000);
}

static void assert_feasible(const struct tabu_case *sample, const struct tabu_elite *elite) {
    bool taken[256] = {0};
    for (uint32_t item = 0; item < sample->planner->pool->items; item++)
        taken[sample->planner->members[item]] = in_set(&elite->taken, item);
    struct solution solution;
    struct error error;
    assert_true(matrix_solution(&sample->matrix, &sample->instance, taken, &solution, &error));
    assert_packs(&sample->instance, &solution.selection, elite->value);
    assert_true(elite->value <= sample->planner->bound);
    solution_free(&solution);
}

static void every_elite_is_feasible_and_under_the_bound(void **state) {
    unsigned improved = 0;
    for (uint64_t number = 100; number < 178; number++) {
        struct tabu_case sample = tabu_case_open(number);
        struct learnt learnt;
        struct outcome *outcome = malloc(outcome_size(sample.epoch->outcome_words));
        learnt_begin(&learnt, sample.planner);
        int64_t start = learnt.elites[0].value;
        *outcome = (struct outcome){no_best(), 0};
        findings_clear(sample.epoch, outcome);
        tabu_run(sample.planner->pool, sample.epoch, sample.epoch->span, NO_TARGET, outcome);
        learnt_update(&learnt, sample.planner, sample.epoch, outcome);
        assert_true(learnt_is_sound(&learnt, sample.planner));
        assert_int_equal(learnt.elites[0].value, max_i64(start, outcome->best.score));
        free(outcome);
        for (size_t i = 0; i < learnt.elite_count; i++)
            assert_feasible(&sample, &learnt.elites[i]);
        improved += learnt.elites[0].value > start;
        tabu_case_close(&sample);
    }
    assert_true(improved > 30);
}

static void epochs_follow_each_other_and_never_shrink(void **state) {
    assert_int_equal(tabu_epoch_span(0).first, 0);
    for (uint64_t number = 1; number < 500; number++) {
        assert_int_equal(tabu_epoch_span(number).first, tabu_epoch_span(number - 1).end);
        assert_true(span_size(tabu_epoch_span(number)) >= span_size(tabu_epoch_span(number - 1)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tuned_trajectories_are_the_plain_one),
        cmocka_unit_test(every_elite_is_feasible_and_under_the_bound),
        cmocka_unit_test(epochs_follow_each_other_and_never_shrink),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
