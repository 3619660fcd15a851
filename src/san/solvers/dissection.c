#include "san/solvers/dissection.h"

#include <math.h>

enum { LARGEST_LEAF = 24, DEEPEST_CUT = 100, HUB_FACTOR = 10, LEAST_HUB_DEGREE = 50 };

struct dissection {
    struct san_elimination_plan *plan;
    double most_work;

    uint32_t *queue, *levels;
    uint32_t *level_sizes;
    uint64_t *stamps, stamp; /* of the search that last saw a state */
    bool *cut;               /* the state is a pivot of some front */
};

static bool list_moves_out(struct san_elimination_plan *plan) {
    const struct san_chain *chain = plan->chain;
    if (!NEW_IN(&plan->arena, plan->first_out, chain->count + 1) ||
        !NEW_IN(&plan->arena, plan->targets, chain->edge_count) ||
        !NEW_IN(&plan->arena, plan->rates, chain->edge_count))
        return false;
    for (size_t at = 0; at < chain->edge_count; at++)
        plan->first_out[chain->sources[at]]++;
    for (size_t state = 0; state < chain->count; state++)
        plan->first_out[state + 1] += plan->first_out[state];
    for (uint32_t state = (uint32_t)chain->count; state-- > 0;)
        for (size_t at = chain->first_edge[state]; at < chain->first_edge[state + 1]; at++) {
            size_t place = --plan->first_out[chain->sources[at]];
            plan->targets[place] = state;
            plan->rates[place] = chain->rates[at];
        }
    return true;
}

struct state_neighbours {
    const uint32_t *sources, *targets;
    size_t source_count, count;
};

static inline struct state_neighbours neighbours_of(const struct san_elimination_plan *plan,
                                                    uint32_t state) {
    const size_t *in = plan->chain->first_edge + state, *out = plan->first_out + state;
    return (struct state_neighbours){plan->chain->sources + *in, plan->targets + *out, in[1] - *in,
                                     in[1] - *in + out[1] - *out};
}

static inline uint32_t neighbour(struct state_neighbours list, size_t i) {
    return i < list.source_count ? list.sources[i] : list.targets[i - list.source_count];
}

/* Breadth first over what is not cut and has not this stamp. Returns how many states it queued. */
static uint32_t search_from(struct dissection *dissection, uint32_t start, uint32_t *queue) {
    uint64_t stamp = dissection->stamp, *stamps = dissection->stamps;
    uint32_t count = 1;
    stamps[queue[0] = start] = stamp;
    dissection->levels[start] = 0;
    for (uint32_t next = 0; next < count; next++) {
        struct state_neighbours list = neighbours_of(dissection->plan, queue[next]);
        for (size_t i = 0; i < list.count; i++) {
            uint32_t other = neighbour(list, i);
            if (stamps[other] == stamp || dissection->cut[other])
                continue;
            stamps[queue[count++] = other] = stamp;
            dissection->levels[other] = dissection->levels[queue[next]] + 1;
        }
    }
    return count;
}

/* The level of the search with the fewest states for the sizes of its two sides; 0 if none cuts. */
static uint32_t choose_level(struct dissection *dissection, uint32_t size) {
    uint32_t last = dissection->levels[dissection->queue[size - 1]], best = 0;
    uint32_t *sizes = memset(dissection->level_sizes, 0, (last + 1) * sizeof *sizes);
    for (uint32_t i = 0; i < size; i++)
        sizes[dissection->levels[dissection->queue[i]]]++;
    double best_score = INFINITY;
    for (uint32_t level = 1, before = 1; level < last; before += sizes[level++]) {
        double score = sizes[level] / ((double)before * (size - before - sizes[level]));
        if (score < best_score) {
            best_score = score;
            best = level;
        }
    }
    return best;
}

static bool leads_further(const struct dissection *dissection, uint32_t state) {
    struct state_neighbours list = neighbours_of(dissection->plan, state);
    for (size_t i = 0; i < list.count; i++)
        if (dissection->stamps[neighbour(list, i)] == dissection->stamp &&
            dissection->levels[neighbour(list, i)] > dissection->levels[state])
            return true;
    return false;
}

/* A state that nearly all others touch, such as a restart, would hide every small cut. */
static bool cut_hubs(struct dissection *dissection) {
    const struct san_chain *chain = dissection->plan->chain;
    size_t usual = 2 * chain->edge_count / chain->count;
    bool any = false;
    for (uint32_t state = 0; state < chain->count; state++)
        any |= dissection->cut[state] =
            neighbours_of(dissection->plan, state).count > HUB_FACTOR * usual + LEAST_HUB_DEGREE;
    return any;
}

/* A part is in breadth-first order, so its last state is at its edge: a good start for levels. */
static void cut_part(struct dissection *dissection, const uint32_t *part, uint32_t size,
                     uint32_t depth) {
    uint32_t level = 0;
    if (size > LARGEST_LEAF && depth < DEEPEST_CUT) {
        dissection->stamp++;
        search_from(dissection, part[size - 1], dissection->queue);
        level = choose_level(dissection, size);
    }
    for (uint32_t i = 0; i < size; i++)
        dissection->cut[part[i]] = level == 0 || (dissection->levels[part[i]] == level &&
                                                  leads_further(dissection, part[i]));
}

static bool list_state(struct san_elimination_plan *plan, uint32_t state) {
    if (!GROW_IN(&plan->arena, plan->states, plan->state_room, plan->state_count + 1))
        return false;
    plan->states[plan->state_count++] = state;
    return true;
}

/* The part's states that are cut, then its neighbours outside it. */
static bool list_front(struct dissection *dissection, const uint32_t *part, uint32_t size,
                       struct san_front *front) {
    struct san_elimination_plan *plan = dissection->plan;
    uint64_t stamp = ++dissection->stamp;
    *front = (struct san_front){.first = plan->state_count};
    for (uint32_t i = 0; i < size; i++) {
        dissection->stamps[part[i]] = stamp;
        if (dissection->cut[part[i]] && !list_state(plan, part[i]))
            return false;
    }
    front->pivots = (uint32_t)(plan->state_count - front->first);
    for (uint32_t i = 0; i < size && size < plan->chain->count; i++) {
        struct state_neighbours list = neighbours_of(plan, part[i]);
        for (size_t k = 0; k < list.count; k++) {
            uint32_t other = neighbour(list, k);
            if (dissection->stamps[other] != stamp && !list_state(plan, other))
                return false;
            dissection->stamps[other] = stamp;
        }
    }
    front->size = (uint32_t)(plan->state_count - front->first);
    double all = front->size, rest = front->size - front->pivots;
    plan->work += (all * all * all - rest * rest * rest) / 3 + 4 * all * all;
    plan->numbers += (all * all - rest * rest + front->pivots) / 2;
    plan->largest_front = max_u32(plan->largest_front, front->size);
    return true;
}

/* Gathers each connected piece of what is not cut, in the order of a search. Every piece starts
 * with its only state of level 0. Returns their total size. */
static uint32_t gather_pieces(struct dissection *dissection, uint32_t *part, uint32_t size) {
    uint32_t gathered = 0;
    dissection->stamp++;
    for (uint32_t i = 0; i < size; i++)
        if (!dissection->cut[part[i]] && dissection->stamps[part[i]] != dissection->stamp)
            gathered += search_from(dissection, part[i], dissection->queue + gathered);
    memcpy(part, dissection->queue, gathered * sizeof *part);
    return gathered;
}

/* The part's pivots are already marked. */
static bool plan_part(struct dissection *dissection, uint32_t *part, uint32_t size,
                      uint32_t depth) {
    struct san_elimination_plan *plan = dissection->plan;
    struct san_front front;
    if (!list_front(dissection, part, size, &front))
        return false;
    uint32_t gathered =
        plan->work > dissection->most_work ? 0 : gather_pieces(dissection, part, size);
    for (uint32_t start = 0, end; start < gathered && plan->work <= dissection->most_work;
         start = end) {
        for (end = start + 1; end < gathered && dissection->levels[part[end]] > 0;)
            end++;
        cut_part(dissection, part + start, end - start, depth + 1);
        if (!plan_part(dissection, part + start, end - start, depth + 1))
            return false;
        front.children++;
    }
    if (!GROW_IN(&plan->arena, plan->fronts, plan->front_room, plan->front_count + 1))
        return false;
    plan->fronts[plan->front_count++] = front;
    return true;
}

bool san_dissect(struct san_elimination_plan *plan, const struct san_chain *chain,
                 double most_work) {
    *plan = (struct san_elimination_plan){.chain = chain};
    struct dissection dissection = {.plan = plan, .most_work = most_work, .stamp = 1};
    struct arena arena = {0};
    uint32_t count = (uint32_t)chain->count;
    uint32_t *order = NULL; /* each part of the chain is a stretch of it */
    bool ok = list_moves_out(plan) && NEW_IN(&arena, order, count) &&
              NEW_IN(&arena, dissection.queue, count) && NEW_IN(&arena, dissection.levels, count) &&
              NEW_IN(&arena, dissection.level_sizes, count) &&
              NEW_IN(&arena, dissection.stamps, count) && NEW_IN(&arena, dissection.cut, count);
    if (ok) {
        search_from(&dissection, 0, order);
        if (!cut_hubs(&dissection))
            cut_part(&dissection, order, count, 0);
        ok = plan_part(&dissection, order, count, 0);
    }
    arena_free(&arena);
    return ok;
}
