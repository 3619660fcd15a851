/* Two quick ways to show that a partly explored space is too large, without exploring it. */
#include "san/space.h"

/* Walks keep to one event for a run of steps, which carries them along a long queue. */
enum {
    POOL_SPACING = 32,
    MOST_RUN_BITS = 12,
    LAST_RUN_BITS = 5,
    SHORTEST_WALK = 16,
    LONGEST_WALK = 64
};

/* A space just within the limit may pass for a larger one, at most once in 70 looks. One of half
 * that size, once in a million. */
enum { EXPECTED_MEETINGS = 14, FEW_MEETINGS = 6 };

/* Counted in moves listed. */
static const double POOL_WORK = 2e7, WALKING_WORK = 6e7, MOST_WORK = 4e8;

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

/* Every combination of such states is reachable. Of a group it counts the first crowd. */
static bool check_free_moves(const struct san_space *space, struct san_walker *walker) {
    const struct san_layout *layout = &space->layout;
    struct san_count least = san_count_of(1);
    san_unpack(layout, state_key(&space->states, 0), &walker->view);
    for (uint32_t g = 0; g < layout->group_count && least.exact; g++) {
        struct san_crowd crowd = walker->view.crowds[layout->groups[g].offset];
        uint32_t states = count_free_states(layout->model, layout->groups[g].body, crowd.state);
        if (states == 0)
            return out_of_memory(walker->error);
        least = san_count_product(least, san_arrangements(crowd.count, states));
    }
    return san_count_value(least) <= (double)space->most_states ||
           san_refuse_size(space, "at least", least, walker->error);
}

struct rambler {
    const struct san_space *space;
    struct san_walker *walker;
    uint64_t *key, draws;
    double work, steps;
    uint32_t event;
    uint64_t run; /* further steps by that event */
};

static uint64_t draw_below(struct rambler *rambler, uint64_t count) {
    return san_mix(rambler->draws++, 0) % count;
}

static void jump_into(struct rambler *rambler, const struct state_set *set) {
    memcpy(rambler->key, state_key(set, draw_below(rambler, set->count)),
           set->words * sizeof *rambler->key);
    rambler->run = 0;
}

static bool walk(struct rambler *rambler, uint32_t steps, uint32_t run_bits) {
    struct san_walker *walker = rambler->walker;
    const struct san_layout *layout = &rambler->space->layout;
    for (uint32_t step = 0; step < steps; step++) {
        if (!san_list_moves(walker, rambler->key))
            return false;
        size_t count = walker->move_count, move = 0;
        rambler->work += (double)(count * layout->words + layout->digit_count);
        rambler->steps++;
        if (count == 0) {
            jump_into(rambler, &rambler->space->states);
            continue;
        }
        size_t first = draw_below(rambler, count);
        while (move < count && walker->moves[(first + move) % count].arc->event != rambler->event)
            move++;
        if (move == count || rambler->run == 0) {
            move = 0;
            rambler->event = walker->moves[first].arc->event;
            rambler->run = 1 + draw_below(rambler, (uint64_t)1 << draw_below(rambler, run_bits));
        }
        rambler->run--;
        memcpy(rambler->key, san_target(walker, (first + move) % count),
               layout->words * sizeof *rambler->key);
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

static bool keep_key(struct rambler *rambler, struct state_set *set) {
    return state_set_add(set, rambler->key) || out_of_memory(rambler->walker->error);
}

/* Two independent random walks in a space of N states end in the same one with a chance of at
 * least 1/N. So if very many seldom do, N is large. They start from a pool that one long walk
 * fills.
 */
static bool check_meetings(const struct san_space *space, struct san_walker *walker,
                           uint32_t effort) {
    struct state_set pool = state_set_for(&space->layout), ends = pool;
    struct rambler rambler = {.space = space, .walker = walker};
    if (!NEW_ARRAY(rambler.key, space->layout.words))
        return out_of_memory(walker->error);
    size_t walks = (size_t)sqrt(2.0 * EXPECTED_MEETINGS * (double)space->most_states) + 2, done = 0;
    uint32_t bits = run_bits_for(&space->layout);
    bool ok;
    jump_into(&rambler, &space->states);
    do
        ok = walk(&rambler, POOL_SPACING, bits) && keep_key(&rambler, &pool);
    while (ok && rambler.work < effort * POOL_WORK && pool.count < 4 * walks);
    double affordable = WALKING_WORK * rambler.steps / (rambler.work * (double)walks);
    uint32_t steps = effort * (uint32_t)fmin(fmax(affordable, SHORTEST_WALK), LONGEST_WALK);
    for (; ok && done < walks && done - ends.count <= FEW_MEETINGS &&
           rambler.work < effort * MOST_WORK;
         done++) {
        jump_into(&rambler, &pool);
        ok = walk(&rambler, steps, min_u32(bits, LAST_RUN_BITS + effort / 2)) &&
             keep_key(&rambler, &ends);
    }
    bool seldom_met = done == walks && done - ends.count <= FEW_MEETINGS && walks > 1000;
    state_set_free(&pool);
    state_set_free(&ends);
    free(rambler.key);
    return ok && (!seldom_met || san_refuse_size(space, "by sampling more than",
                                                 san_count_of(space->most_states), walker->error));
}

bool san_check_outlook(struct san_space *space, struct san_walker *walker, uint32_t effort) {
    return check_free_moves(space, walker) && check_meetings(space, walker, effort);
}
