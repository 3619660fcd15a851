#include "san/space/size_estimate.h"

#include "core/hash.h"
#include "san/language/limits.h"

/* Walks keep to one event for a run of steps, which carries them along a long queue. */
enum {
    POOL_SPACING = 32,
    MOST_RUN_BITS = 12,
    LAST_RUN_BITS = 5,
    SHORTEST_WALK = 16,
    LONGEST_WALK = 64
};

/* A space just within the limit is wrongly refused by at most one test in 70, and one of half that
 * size by one in a million. */
enum { EXPECTED_COLLISIONS = 14, FEW_COLLISIONS = 6 };

/* Counted in moves listed. */
static const double POOL_WORK = 2e7, WALKING_WORK = 6e7, MOST_WORK = 4e8;

enum { SAMPLED_STATES = 16 };
static const double MOST_MOVES_IN_ALL = 1e11;

static bool is_positive_constant(const struct san_model *model, uint32_t node) {
    return model->nodes[node].operation == SAN_CONSTANT && model->nodes[node].value > 0;
}

/* The local states that one automaton reaches whatever the others do. 0 without memory. */
static uint32_t count_free_states(const struct san_model *model, const struct san_body *body,
                                  uint32_t start) {
    uint32_t *queue = NULL, count = 0;
    bool *seen;
    if (NEW_ARRAY(seen, body->state_count) && NEW_ARRAY(queue, body->state_count))
        seen[queue[count++] = start] = true;
    for (uint32_t next = 0; next < count; next++)
        for (uint32_t i = body->first_arc[queue[next]]; i < body->first_arc[queue[next] + 1]; i++) {
            const struct san_arc *arc = &body->arcs[i];
            const struct san_event *event = &model->events[arc->event];
            if (!seen[arc->to] && !event->synchronises &&
                is_positive_constant(model, event->rate) &&
                is_positive_constant(model, arc->probability))
                seen[queue[count++] = arc->to] = true;
        }
    free(seen);
    free(queue);
    return count;
}

/* Every combination of such states is reachable, which bounds the space from below. Of each group,
 * only the members in its first occupied state are counted. */
static bool check_free_moves(const struct san_space *space, struct san_lister *lister) {
    const struct san_layout *layout = &space->layout;
    struct san_count least = san_count_of(1);
    san_unpack(layout, state_key(&space->states, 0), &lister->view);
    for (uint32_t g = 0; g < layout->group_count && least.exact; g++) {
        struct san_occupancy occupancy = lister->view.occupancies[layout->groups[g].offset];
        uint32_t states = count_free_states(layout->model, layout->groups[g].body, occupancy.state);
        if (states == 0)
            return out_of_memory(lister->error);
        least = san_count_product(least, san_arrangements(occupancy.count, states));
    }
    return san_count_value(least) <= (double)space->most_states ||
           san_refuse_size(space, "at least", least, lister->error);
}

struct random_walk {
    const struct san_space *space;
    struct san_lister *lister;
    uint64_t *key, draws;
    double work, steps;
    uint32_t event;
    uint64_t run; /* further steps by that event */
};

static uint64_t draw_below(struct random_walk *walk, uint64_t count) {
    return hash_mix(walk->draws++, 0) % count;
}

static void jump_into(struct random_walk *walk, const struct state_set *set) {
    memcpy(walk->key, state_key(set, draw_below(walk, set->count)), set->words * sizeof *walk->key);
    walk->run = 0;
}

static bool take_steps(struct random_walk *walk, uint32_t steps, uint32_t run_bits) {
    struct san_lister *lister = walk->lister;
    const struct san_layout *layout = &walk->space->layout;
    for (uint32_t step = 0; step < steps; step++) {
        if (!san_list_moves(lister, walk->key))
            return false;
        size_t count = lister->move_count, move = 0;
        walk->work += (double)(count * layout->words + layout->digit_count);
        walk->steps++;
        if (count == 0) {
            jump_into(walk, &walk->space->states);
            continue;
        }
        size_t first = draw_below(walk, count);
        while (move < count && lister->moves[(first + move) % count].arc->event != walk->event)
            move++;
        if (move == count || walk->run == 0) {
            move = 0;
            walk->event = lister->moves[first].arc->event;
            walk->run = 1 + draw_below(walk, (uint64_t)1 << draw_below(walk, run_bits));
        }
        walk->run--;
        memcpy(walk->key, san_target(lister, (first + move) % count),
               layout->words * sizeof *walk->key);
    }
    return true;
}

/* Runs much longer than an automaton would pile the walks up at its ends. */
static uint32_t run_bits_for(const struct san_layout *layout) {
    uint32_t longest = 1, bits = 1;
    for (uint32_t i = 0; i < layout->digit_count; i++)
        longest = max_u32(longest, layout->digits[i].radix);
    while (bits < MOST_RUN_BITS && 32U << bits <= longest)
        bits++;
    return bits;
}

static bool keep_key(struct random_walk *walk, struct state_set *set) {
    return state_set_add(set, walk->key) || out_of_memory(walk->lister->error);
}

/* A birthday test. Two independent random walks in a space of N states end in the same one with a
 * chance of at least 1/N, so N is large if very many walks seldom collide. They start from a pool
 * of states that one long walk has visited. */
static bool check_collisions(const struct san_space *space, struct san_lister *lister,
                             uint32_t effort) {
    struct state_set pool = state_set_for(&space->layout), ends = pool;
    struct random_walk walk = {.space = space, .lister = lister};
    if (!NEW_IN(lister->arena, walk.key, space->layout.words))
        return out_of_memory(lister->error);
    size_t walks = (size_t)sqrt(2.0 * EXPECTED_COLLISIONS * (double)space->most_states) + 2,
           done = 0;
    uint32_t bits = run_bits_for(&space->layout);
    bool ok;
    jump_into(&walk, &space->states);
    do
        ok = take_steps(&walk, POOL_SPACING, bits) && keep_key(&walk, &pool);
    while (ok && walk.work < effort * POOL_WORK && pool.count < 4 * walks);
    double affordable = WALKING_WORK * walk.steps / (walk.work * (double)walks);
    uint32_t steps = effort * (uint32_t)fmin(fmax(affordable, SHORTEST_WALK), LONGEST_WALK);
    for (; ok && done < walks && done - ends.count <= FEW_COLLISIONS &&
           walk.work < effort * MOST_WORK;
         done++) {
        jump_into(&walk, &pool);
        ok = take_steps(&walk, steps, min_u32(bits, LAST_RUN_BITS + effort / 2)) &&
             keep_key(&walk, &ends);
    }
    bool seldom_collided = done == walks && done - ends.count <= FEW_COLLISIONS && walks > 1000;
    state_set_free(&pool);
    state_set_free(&ends);
    return ok &&
           (!seldom_collided || san_refuse_size(space, "by sampling more than",
                                                san_count_of(space->most_states), lister->error));
}

bool san_check_state_count(struct san_space *space, struct san_lister *lister, uint32_t effort) {
    return check_free_moves(space, lister) && check_collisions(space, lister, effort);
}

bool san_check_move_count(const struct san_space *space, const char *which, struct error *error) {
    const struct state_set *states = &space->states;
    if ((double)states->count * SAN_MOST_MOVES <= MOST_MOVES_IN_ALL)
        return true;
    struct arena arena = {0};
    struct san_lister lister;
    double moves = 0;
    bool ok = san_lister_open(&lister, &space->rules, &arena, error);
    for (size_t i = 0; ok && i < SAMPLED_STATES; i++) {
        ok = san_list_moves(&lister, state_key(states, hash_mix(i, 0) % states->count));
        moves += (double)(lister.move_count * states->count) / SAMPLED_STATES;
    }
    arena_free(&arena);
    return ok &&
           (moves <= MOST_MOVES_IN_ALL || FAIL(error, ERROR_INPUT,
                                               "%s: the model is too large: the moves between %s "
                                               "%zu states pass the limit of 1e11",
                                               space->layout.model->file, which, states->count));
}
