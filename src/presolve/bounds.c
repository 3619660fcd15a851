#include "presolve/bounds.h"

#include "core/arena.h"
#include "core/arrays.h"
#include "presolve/rows.h"

/* An item has two bounds, and a row's total two extremes. Each is measured outward: a lower bound
 * of -5 is 5 on the side DOWN, so that one piece of code serves both sides. */
enum bound_side { DOWN, UP };

#define FAR ((int128)1 << 126)

/* In place of the count of open terms, for an extreme that has nothing more to give. */
#define SPENT UINT32_MAX

struct loose_bound {
    bool wanted, open;   /* it was out of reach at the start; it still is */
    bool is_paired;      /* and so going this way may gain, whatever the item's own value */
    uint32_t rows_left;  /* that gain by going this way, and have not yet said how far */
    int64_t enough;      /* the furthest that any of the others has said */
    size_t first_reader; /* in `readers` */
};

/* Bound 2 x item + side, and extreme 2 x row + side. */
struct derivation {
    struct model *model;
    int64_t reach;
    uint32_t spare;
    struct loose_bound *bounds;
    uint32_t *readers;    /* bound by bound, the extremes that rest on it */
    uint32_t *open_terms; /* of each extreme */
    uint32_t *queue;      /* an extreme joins it with one open term left, and with none */
    size_t queued;
    bool lacks_memory;
};

static enum bound_side opposite(enum bound_side side) {
    return side == UP ? DOWN : UP;
}

static int128 outward(enum bound_side side, int64_t number) {
    return side == UP ? number : -(int128)number;
}

static int128 bound_at(const struct derivation *job, size_t bound) {
    return outward(bound % 2, (bound % 2 == UP ? job->model->upper : job->model->lower)[bound / 2]);
}

static bool has_limit(const struct row *row, enum bound_side side) {
    return side == UP ? row->high != NO_HIGH : row->low != NO_LOW;
}

static int128 limit_at(const struct row *row, enum bound_side side) {
    return outward(side, side == UP ? row->high : row->low);
}

static int128 size_of(const struct row *row, uint32_t entry) {
    return outward(row->coefficients[entry] > 0, row->coefficients[entry]);
}

/* The bound at which an entry takes its row's total furthest to that side. */
static size_t bound_behind(const struct row *row, uint32_t entry, enum bound_side side) {
    return 2 * (size_t)row_item(row, entry) +
           (row->coefficients[entry] > 0 ? side : opposite(side));
}

/* The record ends with the first step that makes bounds cross, as anything follows from that. */
static uint32_t first_crossed(const struct model *model) {
    if (model->step_count == 0)
        return NO_INDEX;
    uint32_t item = model->steps[model->step_count - 1].bound / 2;
    return item_lower(model, item) > item_upper(model, item) ? item : NO_INDEX;
}

static void record_step(struct derivation *job, size_t bound, uint32_t row) {
    struct model *model = job->model;
    if (GROW(model->steps, model->step_room, model->step_count + 1))
        model->steps[model->step_count++] = (struct bound_step){(uint32_t)bound, row};
    else
        job->lacks_memory = true;
}

/* `row` implies the bound, or is NO_INDEX. */
static void tighten(struct derivation *job, size_t bound, int128 found, uint32_t row) {
    struct loose_bound *loose = &job->bounds[bound];
    if (!loose->wanted || found > job->reach || found >= bound_at(job, bound))
        return;
    if (row != NO_INDEX && first_crossed(job->model) == NO_INDEX)
        record_step(job, bound, row);
    /* Bounds that cross by 1 are as infeasible as any, and keep the sums small. */
    int128 least = -bound_at(job, bound ^ 1) - 1;
    int64_t kept = (int64_t)(found > least ? found : least);
    kept = max_i64(kept, -INT64_MAX + 1);
    (bound % 2 == UP ? job->model->upper : job->model->lower)[bound / 2] = bound % 2 ? kept : -kept;
    for (size_t i = loose->first_reader; loose->open && i < loose[1].first_reader; i++)
        if (--job->open_terms[job->readers[i]] <= 1)
            job->queue[job->queued++] = job->readers[i];
    loose->open = false;
}

static bool is_favoured(const struct model *model, size_t bound) {
    for (uint32_t k = 0; k < model->objective_count; k++)
        if (outward(bound % 2, model->objectives[k].values[bound / 2]) > 0)
            return true;
    return false;
}

static void stop_at_enough(struct derivation *job, size_t bound) {
    const struct loose_bound *loose = &job->bounds[bound];
    if (!loose->open || loose->rows_left > 0 || loose->is_paired || is_favoured(job->model, bound))
        return;
    int128 least = job->bounds[bound ^ 1].open ? 0 : -bound_at(job, bound ^ 1);
    tighten(job, bound, (loose->enough > least ? loose->enough : least) + job->spare, NO_INDEX);
}

/* At `need`, the row keeps its limit whatever the other items do. */
static void note_need(struct derivation *job, size_t bound, int128 need) {
    struct loose_bound *loose = &job->bounds[bound];
    if (need > loose->enough)
        loose->enough = need < INT64_MAX ? (int64_t)need : INT64_MAX;
    loose->rows_left--;
    stop_at_enough(job, bound);
}

/* The sum of the terms that are not open. False if it is too large to be of use. */
static bool sum_extreme(const struct derivation *job, const struct row *row, enum bound_side side,
                        int128 *sum) {
    *sum = 0;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        size_t bound = bound_behind(row, entry, side);
        *sum += job->bounds[bound].open ? 0 : size_of(row, entry) * bound_at(job, bound);
        if (*sum >= FAR || *sum <= -FAR)
            return false;
    }
    return true;
}

/* With all other terms at this extreme, an item can go only so far the other way before the total
 * passes the opposite limit, and need go only so far for it to keep the limit on this side. */
static void use_extreme(struct derivation *job, uint32_t extreme) {
    const struct row *row = &job->model->rows[extreme / 2];
    enum bound_side side = extreme % 2;
    uint32_t open = job->open_terms[extreme];
    int128 sum;
    if (open > 1 || !sum_extreme(job, row, side, &sum))
        return;
    if (open == 0)
        job->open_terms[extreme] = SPENT; /* it may be in the queue twice */
    for (uint32_t entry = 0; entry < row->size; entry++) {
        size_t own = bound_behind(row, entry, side), other = own ^ 1;
        int128 size = size_of(row, entry);
        if (size == 0 || !job->bounds[other].wanted || (open && !job->bounds[own].open))
            continue;
        int128 rest = open ? sum : sum - size * bound_at(job, own);
        if (has_limit(row, opposite(side)))
            tighten(job, other, floor_divide(limit_at(row, opposite(side)) + rest, size),
                    extreme / 2);
        if (!open && has_limit(row, side))
            note_need(job, other, -floor_divide(limit_at(row, side) - rest, size));
    }
}

static bool can_give_bounds(const struct derivation *job, const struct row *row,
                            enum bound_side side) {
    for (uint32_t entry = 0; entry < row->size; entry++)
        if (job->bounds[bound_behind(row, entry, opposite(side))].wanted)
            return true;
    return false;
}

static void count_terms(struct derivation *job, uint32_t extreme) {
    const struct row *row = &job->model->rows[extreme / 2];
    if (!can_give_bounds(job, row, extreme % 2)) {
        job->open_terms[extreme] = SPENT;
        return;
    }
    for (uint32_t entry = 0; entry < row->size; entry++) {
        size_t bound = bound_behind(row, entry, extreme % 2);
        if (row->coefficients[entry] == 0)
            continue;
        job->bounds[bound].first_reader += job->bounds[bound].open;
        job->open_terms[extreme] += job->bounds[bound].open;
        job->bounds[bound ^ 1].rows_left += has_limit(row, extreme % 2);
    }
}

/* Each list is filled from its end, where `first_reader` points beforehand. */
static void list_as_reader(struct derivation *job, uint32_t extreme) {
    const struct row *row = &job->model->rows[extreme / 2];
    for (uint32_t entry = 0; entry < row->size; entry++) {
        struct loose_bound *loose = &job->bounds[bound_behind(row, entry, extreme % 2)];
        if (row->coefficients[entry] != 0 && loose->open)
            job->readers[--loose->first_reader] = extreme;
    }
}

static bool open_derivation(struct derivation *job, struct arena *arena) {
    size_t bounds = 2 * (size_t)job->model->items, extremes = 2 * (size_t)job->model->row_count;
    if (!NEW_IN(arena, job->bounds, bounds + 1) || !NEW_IN(arena, job->open_terms, extremes) ||
        !NEW_IN(arena, job->queue, 2 * extremes))
        return false;
    for (size_t bound = 0; bound < bounds; bound++) {
        bool open = bound_at(job, bound) > job->reach;
        job->bounds[bound] = (struct loose_bound){open, open, .enough = INT64_MIN};
    }
    const struct pairs *pairs = &job->model->objectives[0].pairs;
    for (size_t i = 0; i < pairs->count; i++) {
        for (enum bound_side side = DOWN; side <= UP; side++) {
            job->bounds[2 * (size_t)pairs->at[i].first + side].is_paired = true;
            job->bounds[2 * (size_t)pairs->at[i].second + side].is_paired = true;
        }
    }
    for (uint32_t extreme = 0; extreme < extremes; extreme++)
        count_terms(job, extreme);
    for (size_t bound = 0; bound < bounds; bound++)
        job->bounds[bound + 1].first_reader += job->bounds[bound].first_reader;
    if (!NEW_IN(arena, job->readers, job->bounds[bounds].first_reader))
        return false;
    for (uint32_t extreme = 0; extreme < extremes; extreme++) {
        uint32_t open = job->open_terms[extreme];
        if (open > 0 && open != SPENT)
            list_as_reader(job, extreme);
        if (open <= 1)
            job->queue[job->queued++] = extreme;
    }
    return true;
}

bool derive_bounds(struct model *model, int64_t reach, uint32_t spare, struct error *error) {
    struct derivation job = {model, .reach = reach, .spare = spare};
    struct arena arena = {0};
    bool ok = open_derivation(&job, &arena);
    for (size_t bound = 0; ok && bound < 2 * (size_t)model->items; bound++)
        stop_at_enough(&job, bound);
    for (size_t next = 0; next < job.queued; next++)
        use_extreme(&job, job.queue[next]);
    arena_free(&arena);
    return (ok && !job.lacks_memory) || out_of_memory(error);
}

/* Those without which the row's total could get further from breaking its limit on that side. */
static void mark_bounds_of(const struct row *row, enum bound_side side, bool *needed) {
    for (uint32_t entry = 0; has_limit(row, side) && entry < row->size; entry++)
        needed[bound_behind(row, entry, opposite(side))] |= row->coefficients[entry] != 0;
}

static void mark_row(const struct model *model, uint32_t row, bool *marked, bool *needed) {
    marked[row] = true;
    mark_bounds_of(&model->rows[row], DOWN, needed);
    mark_bounds_of(&model->rows[row], UP, needed);
}

/* A step rests on earlier ones alone, so one pass backwards finds them all. A bound that no row
 * implied needs none, as going past it helps no row. */
bool mark_bounding_rows(const struct model *model, bool *marked, struct error *error) {
    uint32_t item = first_crossed(model);
    bool *needed;
    if (!NEW_ARRAY(needed, 2 * (size_t)model->items))
        return out_of_memory(error);
    if (item != NO_INDEX)
        needed[2 * (size_t)item + DOWN] = needed[2 * (size_t)item + UP] = true;
    for (uint32_t row = 0; row < model->row_count; row++)
        if (marked[row])
            mark_row(model, row, marked, needed);
    /* The steps that one row gave together are undone together, so that it is read once. */
    for (size_t end = model->step_count; end > 0;) {
        uint32_t row = model->steps[end - 1].row;
        bool used = false;
        for (; end > 0 && model->steps[end - 1].row == row; end--) {
            used |= needed[model->steps[end - 1].bound];
            needed[model->steps[end - 1].bound] = false;
        }
        if (used)
            mark_row(model, row, marked, needed);
    }
    free(needed);
    return true;
}

bool clamp_to_bounds(const struct model *model, const struct selection *selection,
                     struct selection *clamped, struct error *error) {
    int64_t *counts;
    if (!NEW_ARRAY(counts, model->items))
        return out_of_memory(error);
    for (uint32_t i = 0; i < selection->count; i++)
        counts[selection->items[i]] = selection_count(selection, i);
    for (uint32_t item = 0; item < model->items; item++)
        counts[item] =
            max_i64(min_i64(counts[item], item_upper(model, item)), item_lower(model, item));
    bool ok = selection_from_counts(clamped, counts, model->items, error);
    free(counts);
    return ok;
}

int64_t bound_without_rows(const struct model *model) {
    const struct objective *objective = &model->objectives[0];
    int128 sum = objective->constant;
    for (uint32_t item = 0; item < model->items && sum < INT64_MAX; item++) {
        int64_t value = objective->values[item];
        sum += (int128)value * (value > 0 ? item_upper(model, item) : item_lower(model, item));
    }
    return sum < INT64_MAX ? (int64_t)sum : INT64_MAX;
}
