/* Two quick ways to show that a partly explored space is too large, without exploring it. */
#include "san/space.h"

enum { WALK_LENGTH = 48 };

/* A space that fits is taken for one that does not with a chance of e to the minus this. */
static const double EXPECTED_MEETINGS = 8;
static const double MOST_WALKING_WORK = 4e8;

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

static bool walk(const struct san_space *space, struct san_walker *walker, uint64_t number,
                 uint64_t *key, double *work) {
    size_t bytes = space->layout.words * sizeof *key;
    memcpy(key, state_key(&space->states, san_mix(number, 0) % space->states.count), bytes);
    for (uint64_t step = 1; step <= WALK_LENGTH; step++) {
        if (!san_list_moves(walker, key))
            return false;
        if (walker->move_count > 0)
            memcpy(key, san_target(walker, san_mix(number, step) % walker->move_count), bytes);
        *work += (double)(walker->move_count * space->layout.words + space->layout.digit_count);
    }
    return true;
}

/* Two independent random walks in a space of N states end in the same one with a chance of at
 * least 1/N. So if very many never do, N is large. */
static bool check_meetings(const struct san_space *space, struct san_walker *walker) {
    struct state_set ends = state_set_for(&space->layout);
    size_t walks = (size_t)sqrt(2 * EXPECTED_MEETINGS * (double)space->most_states) + 2, done = 0;
    uint64_t *key;
    double work = 0;
    bool ok = NEW_ARRAY(key, space->layout.words) || out_of_memory(walker->error);
    for (; ok && done < walks && ends.count == done && work < MOST_WALKING_WORK; done++)
        ok = walk(space, walker, done, key, &work) &&
             (state_set_add(&ends, key) || out_of_memory(walker->error));
    bool never_met = ends.count == walks;
    state_set_free(&ends);
    free(key);
    return ok && (!never_met || san_refuse_size(space, "by sampling more than",
                                                san_count_of(space->most_states), walker->error));
}

bool san_check_outlook(struct san_space *space, struct san_walker *walker) {
    return check_free_moves(space, walker) && check_meetings(space, walker);
}
