#include "methods/dp/two_lists.h"

#include "methods/dp/journal.h"

#include <math.h>
#include <stdlib.h>

enum { HEAVY, LIGHT };

static int heavier_first(const void *left, const void *right) {
    const struct piece *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return a->value != b->value ? (a->value < b->value ? 1 : -1)
                                : (a->id > b->id) - (a->id < b->id);
}

static double profit_of(const struct two_lists *lists, struct piece piece) {
    return fmax((double)piece.value - lists->ratio * (double)piece.weight, 0);
}

bool two_lists_open(struct two_lists *lists, struct dp_context *dp, struct problem problem) {
    *lists = (struct two_lists){dp, problem, split_pieces(&problem, NULL).ratio,
                                .left = {0, problem.count}};
    qsort(problem.pieces, problem.count, sizeof *problem.pieces, heavier_first);
    struct half *heavy = &lists->halves[HEAVY];
    for (uint32_t i = 0; i < problem.count; i++) {
        heavy->other_weight += problem.pieces[i].weight;
        heavy->other_profit += profit_of(lists, problem.pieces[i]);
    }
    lists->halves[LIGHT] = *heavy;
    lists->profit_error = 2 * (long double)rounding_margin(&problem) *
                          (1 + problem.count * LDBL_EPSILON / DBL_EPSILON);
    return list_open(dp, &heavy->list, (struct state){0, 0}) &&
           list_open(dp, &lists->halves[LIGHT].list, (struct state){0, 0});
}

bool two_lists_step(struct two_lists *lists, int64_t wanted) {
    /* The first two steps give each list a piece, so that recovery always gets smaller problems. */
    bool light = lists->left.first > 0 &&
                 (lists->left.end == lists->problem.count ||
                  lists->halves[LIGHT].list.count < lists->halves[HEAVY].list.count);
    struct half *half = &lists->halves[light];
    struct piece piece = lists->problem.pieces[light ? --lists->left.end : lists->left.first++];
    int64_t capacity = lists->problem.capacity;
    half->other_weight -= piece.weight;
    half->other_profit -= profit_of(lists, piece);
    double threshold = (double)((long double)wanted - half->other_profit - lists->profit_error);
    struct extension extension = {
        {piece.weight, piece.value}, capacity, {capacity, lists->ratio, lists->ratio, threshold}};
    struct marked roomy;
    lists->work += half->list.count + STEP_WORK;
    if (!journal_extend(lists->dp, &half->list, &extension, capacity - half->other_weight, &roomy))
        return false;
    /* Of the states that leave room for every other piece, only the best can matter. */
    list_drop_front(&half->list, roomy.count - (roomy.count > 0));
    return true;
}

/* States carry no record of their pieces. A state's own weight and value make a new problem of its
 * half, whose two lists are far shorter than the one that they stand for. */
static bool recover(struct dp_context *dp, struct piece *pieces, uint32_t count, struct state goal,
                    bool *taken) {
    struct problem part = {pieces, .capacity = goal.weight, .value_step = 1};
    int64_t weight = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (pieces[i].weight <= goal.weight) {
            part.total_value += pieces[i].value;
            weight += pieces[i].weight;
            struct piece piece = pieces[i];
            pieces[i] = pieces[part.count];
            pieces[part.count++] = piece;
        }
    }
    if (weight <= goal.weight) {
        for (uint32_t i = 0; i < part.count; i++)
            taken[pieces[i].id] = true;
        return true;
    }
    struct two_lists lists;
    int64_t value = -1;
    bool ok = two_lists_open(&lists, dp, part);
    while (ok && !two_lists_are_complete(&lists))
        ok = two_lists_step(&lists, goal.value);
    ok = ok && two_lists_finish(&lists, goal.value, taken, &value);
    two_lists_close(&lists);
    return ok && value >= goal.value;
}

bool two_lists_finish(struct two_lists *lists, int64_t wanted, bool *taken, int64_t *value) {
    struct state best[2] = {0};
    bool ok = journal_join(lists->dp, &lists->halves[HEAVY].list, &lists->halves[LIGHT].list,
                           lists->problem.capacity, best);
    two_lists_close(lists);
    *value = best[HEAVY].value + best[LIGHT].value;
    if (!ok || *value < wanted) {
        *value = -1;
        return ok;
    }
    struct piece *pieces = lists->problem.pieces;
    uint32_t middle = lists->left.first;
    return recover(lists->dp, pieces, middle, best[HEAVY], taken) &&
           recover(lists->dp, pieces + middle, lists->problem.count - middle, best[LIGHT], taken);
}

double two_lists_work_left(const struct two_lists *lists) {
    size_t shorter = min_u64(lists->halves[HEAVY].list.count, lists->halves[LIGHT].list.count);
    return (double)shorter * (lists->left.end - lists->left.first);
}

void two_lists_close(struct two_lists *lists) {
    list_close(lists->dp, &lists->halves[HEAVY].list);
    list_close(lists->dp, &lists->halves[LIGHT].list);
}
