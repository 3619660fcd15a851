#include "methods/dp/reduction.h"

#include "core/bits.h"

#include <stdlib.h>
#include <string.h>

bool dp_reduction_open(struct dp_reduction *reduction, const struct instance *instance) {
    const struct constraint *constraint = &instance->constraints[0];
    size_t room = (size_t)instance->items + 1;
    *reduction = (struct dp_reduction){instance,
                                       {malloc(room * sizeof(struct piece)), .value_step = 1},
                                       .fixed = calloc(2 * room, sizeof(bool)),
                                       .taken = malloc(2 * room * sizeof(bool)),
                                       .ids = instance->items};
    struct problem problem = reduction->problem;
    if (!problem.pieces || !reduction->fixed || !reduction->taken)
        return false;
    problem.capacity = constraint->capacity;
    for (uint32_t i = 0; i < instance->items; i++) {
        struct piece piece = {instance->values[i], constraint->weights[i], i, false};
        if (piece.value > 0 && piece.weight == 0) {
            reduction->fixed[i] = true;
            reduction->fixed_value += piece.value;
        } else if (piece.value > 0 && piece.weight <= problem.capacity) {
            problem.pieces[problem.count++] = piece;
            problem.total_value += piece.value;
        }
    }
    reduction->problem = problem;
    return true;
}

/* Drops the pieces whose value has been set to 0, and those that no longer fit. */
static void sweep(struct problem *problem) {
    uint32_t count = 0;
    problem->total_value = 0;
    for (uint32_t i = 0; i < problem->count; i++) {
        if (problem->pieces[i].value > 0 && problem->pieces[i].weight <= problem->capacity) {
            problem->total_value += problem->pieces[i].value;
            problem->pieces[count++] = problem->pieces[i];
        }
    }
    problem->count = count;
}

static void decide_by_relaxation(struct dp_reduction *reduction, int64_t best) {
    struct problem *problem = &reduction->problem;
    struct split split = split_pieces(problem, NULL);
    double allowed = allowed_loss(problem, &split, best - reduction->fixed_value);
    for (uint32_t i = 0; i < problem->count; i++) {
        struct piece *piece = &problem->pieces[i];
        if (loss_if_flipped(&split, *piece) <= allowed)
            continue;
        if (i < split.fitting) {
            reduction->fixed[piece->id] = true;
            reduction->fixed_value += piece->value;
            problem->capacity -= piece->weight;
        }
        piece->value = 0;
    }
    sweep(problem);
}

static int lighter_first(const void *left, const void *right) {
    const struct piece *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? 1 : -1;
    return a->value != b->value ? (a->value < b->value ? 1 : -1)
                                : (a->id > b->id) - (a->id < b->id);
}

static int higher_first(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a < b) - (a > b);
}

/* Some optimum takes a piece only with all those that are as light and as valuable, so a piece that
 * cannot fit with them can go. A Fenwick tree by value adds up their weights. */
static bool drop_dominated(struct problem *problem) {
    size_t count = problem->count;
    int64_t *values = calloc(2 * count + 1, sizeof *values), *sums = values + count;
    if (!values)
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] = problem->pieces[i].value;
    qsort(values, count, sizeof *values, higher_first);
    qsort(problem->pieces, count, sizeof *problem->pieces, lighter_first);
    for (struct piece *piece = problem->pieces; piece < problem->pieces + count; piece++) {
        size_t as_valuable = 0;
        for (size_t step = (size_t)1 << highest_bit(count); step > 0; step /= 2)
            if (as_valuable + step <= count && values[as_valuable + step - 1] >= piece->value)
                as_valuable += step;
        int64_t weight = piece->weight;
        for (size_t node = as_valuable; node > 0; node &= node - 1)
            weight += sums[node];
        for (size_t node = as_valuable; node <= count; node += node & -node)
            sums[node] += piece->weight;
        if (weight > problem->capacity)
            piece->value = 0;
    }
    free(values);
    sweep(problem);
    return true;
}

bool dp_reduction_decide(struct dp_reduction *reduction, int64_t best) {
    struct problem *problem = &reduction->problem;
    decide_by_relaxation(reduction, best);
    if (!drop_dominated(problem))
        return false;
    int64_t weight_step = 0, value_step = 0;
    for (uint32_t i = 0; i < problem->count; i++) {
        weight_step = common_divisor(weight_step, problem->pieces[i].weight);
        value_step = common_divisor(value_step, problem->pieces[i].value);
    }
    problem->capacity -= problem->capacity % max_i64(weight_step, 1);
    problem->value_step = max_i64(value_step, 1);
    return true;
}

static int by_ratio_then_lighter(const void *left, const void *right) {
    const struct piece *a = left, *b = right;
    int128 lead = (int128)a->value * b->weight - (int128)b->value * a->weight;
    return lead ? (lead > 0 ? -1 : 1) : lighter_first(left, right);
}

/* Bundles come out in the same order as their parts, so a queue beside the sorted pieces keeps all
 * of them in order. */
struct bundling {
    struct piece *next, *end, *queue, *queue_end;
};

static struct piece *first_waiting(struct bundling *waiting, bool take) {
    bool queued =
        waiting->queue < waiting->queue_end &&
        (waiting->next == waiting->end || by_ratio_then_lighter(waiting->queue, waiting->next) < 0);
    if (!queued && waiting->next == waiting->end)
        return NULL;
    struct piece **from = queued ? &waiting->queue : &waiting->next;
    return take ? (*from)++ : *from;
}

bool dp_reduction_bundle(struct dp_reduction *reduction) {
    struct problem *problem = &reduction->problem;
    uint32_t items = reduction->instance->items, count = 0;
    struct piece *queue = calloc(2 * (size_t)problem->count + 1, sizeof *queue),
                 *kept = queue + problem->count;
    reduction->bundles = calloc((size_t)problem->count + 1, sizeof *reduction->bundles);
    if (!queue || !reduction->bundles) {
        free(queue);
        return false;
    }
    qsort(problem->pieces, problem->count, sizeof *problem->pieces, by_ratio_then_lighter);
    struct bundling waiting = {problem->pieces, problem->pieces + problem->count, queue, queue};
    for (const struct piece *piece; (piece = first_waiting(&waiting, true)) != NULL;) {
        const struct piece *twin = count >= 2 ? &kept[count - 2] : NULL;
        if (twin && twin->weight == piece->weight && twin->value == piece->value) {
            reduction->bundles[reduction->ids - items][0] = kept[--count].id;
            reduction->bundles[reduction->ids - items][1] = piece->id;
            *waiting.queue_end++ =
                (struct piece){2 * piece->value, 2 * piece->weight, reduction->ids++, false};
        } else {
            kept[count++] = *piece;
        }
    }
    memcpy(problem->pieces, kept, count * sizeof *kept);
    problem->count = count;
    free(queue);
    sweep(problem);
    return true;
}

bool *dp_reduction_blank(struct dp_reduction *reduction) {
    return memset(reduction->taken, 0, reduction->ids * sizeof *reduction->taken);
}

bool dp_reduction_expand(struct dp_reduction *reduction, struct solution *solution) {
    const struct instance *instance = reduction->instance;
    bool *taken = reduction->taken;
    for (uint32_t id = 0; id < reduction->ids; id++)
        taken[id] |= reduction->fixed[id];
    for (uint32_t id = reduction->ids; id-- > instance->items;)
        for (int part = 0; part < 2 && taken[id]; part++)
            taken[reduction->bundles[id - instance->items][part]] = true;
    struct error ignored;
    if (!selection_from_flags(&solution->selection, taken, instance->items, &ignored))
        return false;
    solution->found = true;
    solution->value = 0;
    for (uint32_t i = 0; i < solution->selection.count; i++)
        solution->value += instance->values[solution->selection.items[i]];
    return true;
}

void dp_reduction_close(struct dp_reduction *reduction) {
    free(reduction->problem.pieces);
    free(reduction->fixed);
    free(reduction->taken);
    free(reduction->bundles);
}
