#include "methods/dp/core.h"

#include "methods/dp/cardinality.h"
#include "methods/dp/journal.h"

enum { LEFT, RIGHT, SHORT_RUN = 12, REVIEW_GROWTH = 3 };

static const uint32_t NO_PARTNER = UINT32_MAX;

static void note_solution(struct core *core, int64_t value, struct state state, uint32_t partner) {
    if (value <= core->standing->best)
        return;
    core->standing->best = core->found.value = value;
    core->found.state = state;
    core->found.flips = core->history.count;
    core->found.partner = partner;
}

bool core_open(struct core *core, struct dp_context *dp, struct problem *problem,
               struct standing *standing) {
    struct runs runs[2];
    struct split split = split_pieces(problem, runs);
    *core = (struct core){dp,
                          problem,
                          standing,
                          split,
                          {{.unsorted = runs[LEFT]}, {.unsorted = runs[RIGHT]}},
                          .counted_at = -1,
                          .next_review = dp->eager ? 0 : 1000 + problem->count,
                          .found.value = -1};
    for (uint32_t i = 0; i < problem->count; i++)
        problem->pieces[i].in_core = false;
    struct state start = {split.weight, split.value};
    standing->bound = min_i64(standing->bound, split.bound);
    note_solution(core, split.value, start, NO_PARTNER);
    return list_open(dp, &core->list, start) && history_open(dp, &core->history);
}

static void sort_run(struct piece *pieces, uint32_t first, uint32_t end) {
    for (uint32_t i = first + 1; i < end; i++) {
        struct piece piece = pieces[i];
        uint32_t at = i;
        for (; at > first && ranks_before(piece, pieces[at - 1]); at--)
            pieces[at] = pieces[at - 1];
        pieces[at] = piece;
    }
}

/* Moves the run's pieces that are still worth flipping to its end that is nearest the break. */
static struct piece_run sift_run(const struct core *core, struct piece_run run, bool left,
                                 double allowed) {
    struct piece *pieces = core->problem->pieces;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < run.end - run.first; i++) {
        struct piece *piece = &pieces[left ? run.end - 1 - i : run.first + i];
        if (loss_if_flipped(&core->split, *piece) <= allowed) {
            struct piece *place = &pieces[left ? run.end - 1 - kept : run.first + kept],
                         moved = *place;
            *place = *piece;
            *piece = moved;
            kept++;
        }
    }
    return left ? (struct piece_run){run.end - kept, run.end}
                : (struct piece_run){run.first, run.first + kept};
}

/* Sorts the nearest few pieces of the side's nearest run. */
static void sort_further(struct core *core, int which, double allowed) {
    struct core_side *side = &core->sides[which];
    struct runs *runs = &side->unsorted;
    struct piece_run run = sift_run(core, runs->runs[--runs->count], which == LEFT, allowed);
    while (run.end - run.first > SHORT_RUN && runs->count + 2 <= MOST_RUNS) {
        uint32_t pivot = partition_pieces(core->problem->pieces, run.first, run.end);
        struct piece_run before = {run.first, pivot}, after = {pivot + 1, run.end};
        runs->runs[runs->count++] = which == LEFT ? before : after;
        runs->runs[runs->count++] = (struct piece_run){pivot, pivot + 1};
        run = which == LEFT ? after : before;
    }
    sort_run(core->problem->pieces, run.first, run.end);
    side->sorted = run;
}

/* The side's nearest piece that is worth flipping, or NULL. */
static struct piece *peek(struct core *core, int which) {
    struct core_side *side = &core->sides[which];
    double allowed = allowed_loss(core->problem, &core->split, core->standing->best);
    while (side->sorted.first < side->sorted.end || side->unsorted.count > 0) {
        if (side->sorted.first == side->sorted.end) {
            sort_further(core, which, allowed);
            continue;
        }
        struct piece *piece =
            &core->problem->pieces[which == LEFT ? side->sorted.end - 1 : side->sorted.first];
        if (!piece->in_core && loss_if_flipped(&core->split, *piece) <= allowed)
            return piece;
        if (which == LEFT)
            side->sorted.end--;
        else
            side->sorted.first++;
    }
    return NULL;
}

/* Spare room can be filled at the next outside ratio at best, and excess shed at the next inside.
 */
static struct extension plan_extension(struct core *core, struct state change) {
    const struct problem *problem = core->problem;
    const struct piece *inside = peek(core, LEFT), *outside = peek(core, RIGHT);
    double threshold = (double)next_value(problem, core->standing->best) - rounding_margin(problem);
    return (struct extension){change,
                              inside ? INT64_MAX : problem->capacity,
                              {problem->capacity, outside ? ratio_of(*outside) : 0,
                               inside ? ratio_of(*inside) : 0, threshold}};
}

/* Pairs each piece outside the core with its best state. That often fills the capacity exactly,
 * long before the core alone would. */
static void pair_with_outsiders(struct core *core, const struct state *states) {
    const struct problem *problem = core->problem;
    double allowed = allowed_loss(problem, &core->split, core->standing->best);
    for (uint32_t i = 0; i < problem->count && !is_settled(problem, *core->standing); i++) {
        struct piece piece = problem->pieces[i];
        if (piece.in_core || loss_if_flipped(&core->split, piece) > allowed)
            continue;
        int64_t sign = i < core->split.fitting ? -1 : 1;
        size_t count =
            count_within(states, core->list.count, less_by(problem->capacity, sign * piece.weight));
        if (count > 0)
            note_solution(core, states[count - 1].value + sign * piece.value, states[count - 1],
                          piece.id);
    }
}

/* Looks through the states for a tighter bound and a better solution. */
static bool survey(struct core *core, const struct promise *promise) {
    struct standing *standing = core->standing;
    const struct state *states = list_states(core->dp, &core->list);
    if (!states)
        return false;
    double most = -1;
    for (size_t i = 0; i < core->list.count; i++) {
        double bound = prospect(promise, states[i]);
        most = bound > most ? bound : most;
    }
    most += rounding_margin(core->problem);
    if (most < 0x1p62)
        standing->bound = min_i64(standing->bound, max_i64((int64_t)most, standing->best));
    pair_with_outsiders(core, states);
    return true;
}

static bool survey_or_recall(struct core *core, const struct promise *promise) {
    struct {
        struct standing standing;
        struct core_solution found;
    } outcome;
    if (!is_replaying(core->dp)) {
        bool ok = survey(core, promise);
        outcome.standing = *core->standing;
        outcome.found = core->found;
        return journal_note(core->dp, ok, &outcome, sizeof outcome);
    }
    if (!journal_recall(core->dp, &outcome, sizeof outcome) ||
        outcome.found.flips > core->history.count)
        return false;
    *core->standing = outcome.standing;
    core->found = outcome.found;
    return true;
}

/* What is worth doing only now and then, at rising counts of work. */
static bool review(struct core *core, const struct promise *promise) {
    struct standing *standing = core->standing;
    if (!survey_or_recall(core, promise))
        return false;
    core->next_review = core->dp->eager
                            ? 0
                            : min_u64(core->work * REVIEW_GROWTH,
                                      core->work + 64 * (core->list.count + core->problem->count));
    if (!is_settled(core->problem, *standing) && standing->best > core->counted_at &&
        core->work >= core->next_count) {
        standing->bound =
            min_i64(standing->bound,
                    max_i64(standing->best, cardinality_bound(core->dp, core->problem, &core->split,
                                                              standing->best)));
        core->counted_at = standing->best;
        core->next_count = core->dp->eager ? 0 : 30 * core->work;
    }
    return true;
}

bool core_step(struct core *core) {
    int which = core->history.count % 2 ? LEFT : RIGHT;
    struct piece *piece = peek(core, which);
    if (!piece)
        piece = peek(core, which = which == LEFT ? RIGHT : LEFT);
    if (!piece || core->list.count == 0) {
        core->standing->bound = core->standing->best;
        return true;
    }
    piece->in_core = true;
    int64_t sign = which == LEFT ? -1 : 1;
    struct state change = {sign * piece->weight, sign * piece->value};
    if (!history_add(core->dp, &core->history, &core->list, change, piece->id))
        return false;
    struct extension extension = plan_extension(core, change);
    struct marked feasible;
    core->work += core->list.count + STEP_WORK;
    if (!journal_extend(core->dp, &core->list, &extension, core->problem->capacity, &feasible))
        return false;
    note_solution(core, feasible.last.value, feasible.last, NO_PARTNER);
    return core->work < core->next_review || review(core, &extension.promise);
}

bool core_solution(const struct core *core, bool *taken) {
    for (uint32_t i = 0; i < core->problem->count; i++) {
        uint32_t id = core->problem->pieces[i].id;
        taken[id] = (i < core->split.fitting) != (id == core->found.partner);
    }
    return history_trace(core->dp, &core->history, core->found.flips, core->found.state, taken);
}

double core_work_left(const struct core *core) {
    return (double)core->list.count * (core->problem->count - core->history.count);
}

void core_close(struct core *core) {
    list_close(core->dp, &core->list);
    history_close(core->dp, &core->history);
}
