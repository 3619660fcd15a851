#include "san/space/averages.h"

#include "san/space/symmetry.h"

enum { MOST_PIECES = 256, LEAST_PIECE = 4096 };

/* The ways to split a lumped state's replicas among finer groups, summed over all states. */
static const double MOST_SPLITS = 2e9;

struct result_sums {
    long double sum, size; /* of value times probability, and of its magnitude */
    double below_floor;    /* of the values' magnitudes, over states rarer than the floor */
};

/* Results that are averaged in one pass. Their layout splits the chain's groups into finer ones, as
 * far as the results tell replicas apart. */
struct result_batch {
    const struct san_space *space;
    const double *x;
    double floor;
    const uint32_t *roots;
    size_t root_count;
    struct arena arena;
    struct san_layout layout;
    struct san_program program;
    struct averager *averagers;
    size_t piece;
    struct result_sums *piece_sums; /* by piece, then by root */
};

struct averager {
    const struct result_batch *batch;
    struct san_view pool, view; /* the members still to place, and the fine groups so far */
    double *values, probability;
    struct result_sums *piece_sums;
};

static void add_state(struct averager *averager, const struct san_view *view, double share) {
    const struct result_batch *batch = averager->batch;
    san_evaluate(&batch->program, view, averager->values);
    for (size_t i = 0; i < batch->root_count; i++) {
        double value = averager->values[batch->roots[i]] * share;
        struct result_sums *sums = &averager->piece_sums[i];
        sums->sum += (long double)value * averager->probability;
        sums->size += (long double)fabs(value) * averager->probability;
        sums->below_floor += averager->probability < batch->floor ? fabs(value) : 0;
    }
}

static void fill_group(struct averager *averager, uint32_t g, long double log_share);

/* Fine group `g` takes `wanted` more members, from the pool's occupancies from `first` on. */
static void take_members(struct averager *averager, uint32_t g, uint32_t first, uint32_t wanted,
                         long double log_share) {
    if (wanted == 0) {
        fill_group(averager, g + 1, log_share);
        return;
    }
    const struct san_layout *coarse = &averager->batch->space->layout;
    const struct san_group *group = &averager->batch->layout.groups[g];
    uint32_t parent = coarse->group_of[*group->members], later = 0;
    struct san_occupancy *pool = averager->pool.occupancies + coarse->groups[parent].offset;
    for (uint32_t i = first; i < averager->pool.lengths[parent]; i++)
        later += pool[i].count;
    for (uint32_t i = first; later >= wanted; i++) {
        uint32_t there = pool[i].count;
        later -= there;
        for (uint32_t taken = wanted > later ? wanted - later : 1; taken <= min_u32(there, wanted);
             taken++) {
            averager->view.occupancies[group->offset + averager->view.lengths[g]++] =
                (struct san_occupancy){pool[i].state, taken};
            pool[i].count = there - taken;
            take_members(averager, g, i + 1, wanted - taken,
                         log_share + san_log_binomial(coarse, there, taken));
            averager->view.lengths[g]--;
        }
        pool[i].count = there;
    }
}

/* Tries every way to draw fine group `g` from the pool. Each has its hypergeometric probability. */
static void fill_group(struct averager *averager, uint32_t g, long double log_share) {
    const struct san_layout *coarse = &averager->batch->space->layout,
                            *fine = &averager->batch->layout;
    if (g == fine->group_count) {
        add_state(averager, &averager->view, (double)expl(log_share));
        return;
    }
    uint32_t parent = coarse->group_of[*fine->groups[g].members], left = 0;
    for (uint32_t i = 0; i < averager->pool.lengths[parent]; i++)
        left += averager->pool.occupancies[coarse->groups[parent].offset + i].count;
    take_members(averager, g, 0, fine->groups[g].size,
                 log_share - san_log_binomial(coarse, left, fine->groups[g].size));
}

static void sum_piece(void *context, size_t begin, size_t end, uint32_t member) {
    const struct result_batch *batch = context;
    const struct san_space *space = batch->space;
    struct averager averager = batch->averagers[member];
    averager.piece_sums = batch->piece_sums + begin / batch->piece * batch->root_count;
    for (size_t state = begin; state < end; state++) {
        averager.probability = batch->x[state];
        if (averager.probability == 0)
            continue;
        san_unpack(&space->layout, state_key(&space->states, state), &averager.pool);
        if (batch->layout.group_count == space->layout.group_count)
            add_state(&averager, &averager.pool, 1);
        else
            fill_group(&averager, 0, 0);
    }
}

static bool sum_batch(struct result_batch *batch, struct team *team, struct san_average *averages) {
    struct arena *arena = &batch->arena;
    size_t count = batch->space->states.count;
    batch->piece = max_u64(divide_up(count, MOST_PIECES), LEAST_PIECE);
    size_t pieces = divide_up(count, batch->piece);
    if (!NEW_IN(arena, batch->piece_sums, pieces * batch->root_count) ||
        !NEW_IN(arena, batch->averagers, team_size(team)))
        return false;
    for (struct averager *averager = batch->averagers;
         averager < batch->averagers + team_size(team); averager++) {
        *averager =
            (struct averager){.batch = batch, .values = san_new_values(batch->layout.model, arena)};
        if (!averager->values || !san_view_open(&averager->pool, &batch->space->layout, arena) ||
            !san_view_open(&averager->view, &batch->layout, arena))
            return false;
    }
    team_for(team, count, batch->piece, sum_piece, batch);
    for (size_t i = 0; i < batch->root_count; i++) {
        struct result_sums total = {0};
        for (size_t piece = 0; piece < pieces; piece++) {
            const struct result_sums *sums = &batch->piece_sums[piece * batch->root_count + i];
            total = (struct result_sums){total.sum + sums->sum, total.size + sums->size,
                                         total.below_floor + sums->below_floor};
        }
        averages[i] = (struct san_average){(double)total.sum,
                                           total.below_floor * batch->floor > 10 * total.size};
    }
    return true;
}

/* An upper bound. The largest part of each group has no choice: it takes what the others leave. */
static double count_splits(const struct result_batch *batch) {
    const struct san_layout *coarse = &batch->space->layout, *fine = &batch->layout;
    long double log = logl((long double)batch->space->states.count);
    for (uint32_t parent = 0; parent < coarse->group_count; parent++) {
        long double largest = 0;
        for (const struct san_group *group = fine->groups; group < fine->groups + fine->group_count;
             group++)
            if (coarse->group_of[*group->members] == parent) {
                uint32_t occupancies =
                    min_u32(group->body->state_count, coarse->groups[parent].size);
                long double choices = san_arrangements(group->size, occupancies).log;
                log += choices;
                largest = fmaxl(largest, choices);
            }
        log -= largest;
    }
    return (double)expl(fminl(log, fine->product.log));
}

static bool average_batch(struct result_batch batch, const uint32_t *partition,
                          struct san_formula first, struct team *team, struct san_average *averages,
                          struct error *error) {
    const struct san_model *model = batch.space->layout.model;
    char count[SAN_COUNT_TEXT_SIZE];
    struct san_count reachable;
    bool ok = san_layout_open(&batch.layout, model, partition, &batch.arena, error);
    if (ok && batch.layout.group_count > batch.space->layout.group_count &&
        count_splits(&batch) > MOST_SPLITS)
        ok =
            san_count_reachable(batch.space, &reachable, error) &&
            (san_count_value(reachable) <= MOST_SPLITS ||
             SAN_FAIL(model, first.place, error,
                      "the model is too large: the result '%s' tells too many replicas apart to be "
                      "averaged over the %s states; split it into several",
                      san_name(model, first.name), san_count_text(reachable, count)));
    ok = ok &&
         san_program_open(&batch.program, &batch.layout, batch.roots, batch.root_count,
                          &batch.arena, error) &&
         (sum_batch(&batch, team, averages) || out_of_memory(error));
    arena_free(&batch.arena);
    return ok;
}

static bool refine_for(const struct result_batch *batch, uint32_t *partition, struct error *error) {
    const struct san_layout *layout = &batch->space->layout;
    memcpy(partition, layout->group_of, layout->model->automaton_count * sizeof *partition);
    return san_refine(layout->model, batch->roots, batch->root_count, partition, error);
}

bool san_average_results(const struct san_space *space, const double *x, double floor,
                         struct team *team, struct san_average *averages, struct error *error) {
    const struct san_model *model = space->layout.model;
    uint32_t *roots = NULL, *partition = NULL;
    if (model->result_count == 0)
        return true;
    bool ok =
        (NEW_ARRAY(roots, model->result_count) && NEW_ARRAY(partition, model->automaton_count)) ||
        out_of_memory(error);
    for (uint32_t i = 0; ok && i < model->result_count; i++)
        roots[i] = model->results[i].node;
    struct result_batch batch = {
        .space = space, .x = x, .floor = floor, .roots = roots, .root_count = model->result_count};
    ok = ok && refine_for(&batch, partition, error);
    if (ok &&
        memcmp(partition, space->layout.group_of, model->automaton_count * sizeof *partition) == 0)
        ok = average_batch(batch, partition, *model->results, team, averages, error);
    else
        for (uint32_t i = 0; ok && i < model->result_count; i++) {
            batch.roots = &roots[i];
            batch.root_count = 1;
            ok = refine_for(&batch, partition, error) &&
                 average_batch(batch, partition, model->results[i], team, &averages[i], error);
        }
    free(roots);
    free(partition);
    return ok;
}
